"""Recording what a person says about photos. Each call is stored at once, as one step of undo."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from salic_desktop.facts import Fact, Undoable
from salic_desktop.learning.pointing import Box
from salic_desktop.library.handle import Library
from salic_desktop.photos.keyword_paths import is_same
from salic_desktop.photos.text import fold
from salic_desktop.store.answers import Answer, Purpose
from salic_desktop.store.concepts import (
    BULK,
    HANDS_FREE,
    ORACLE,
    PERSON,
    REVIEW,
    Check,
    Concept,
    Label,
    Opinion,
    Round,
    Suggestion,
)
from salic_desktop.store.database import new_id
from salic_desktop.store.history import Changes, Step
from salic_desktop.store.merging import in_place_of

Beliefs = Mapping[int, float | None]
NONE_SHOWN: Beliefs = {}
RULINGS = Purpose.SETTLE, Purpose.MANAGER  # these become the label, whoever gave the one before


def current_round(library: Library, concept: Concept) -> Round | None:
    """The latest, unless the annotator is repeating an earlier one."""
    number = library.sitting.rounds.get(concept.id)
    store = library.concepts
    return store.latest_round(concept.id) if number is None else store.round(concept.id, number)


def page(library: Library, concept: Concept) -> list[Suggestion]:
    shown = current_round(library, concept)
    return library.concepts.suggestions(concept.id, shown.number) if shown else []


def own_answers(library: Library, concept: Concept) -> dict[int, Answer]:
    return library.answers.standing(concept.id).get(library.sitting.annotator, {})


def purpose_of(item: Suggestion) -> str:
    return item.purpose or (Purpose.ROUND if item.round else Purpose.EXAMPLE)


def undecided(library: Library, concept: Concept) -> list[Suggestion]:
    items = page(library, concept)
    if library.sitting.repeats:
        done = {*own_answers(library, concept), *library.sitting.skipped.get(concept.id, ())}
        return [item for item in items if item.photo not in done and not item.skipped]
    labels = library.concepts.labels(concept.id, only=(item.photo for item in items))
    decided = {photo for photo, label in labels.items() if label.seen} | set(library.concepts.check_photos(concept.id))
    decided -= {item.photo for item in items if _awaits_answer(library, item)}
    return [item for item in items if item.photo not in decided and not item.skipped]


def still_blind(library: Library, concept: Concept) -> set[int]:
    """The photos of a blind round, until all of it has been answered."""
    shown = current_round(library, concept)
    is_open = library.meta.blind and shown and shown.kind == REVIEW and undecided(library, concept)
    return {item.photo for item in page(library, concept)} if is_open else set()


def _awaits_answer(library: Library, item: Suggestion) -> bool:
    """A round may ask about a photo that was accepted in bulk, or that has been answered once."""
    if not item.purpose:
        return False
    verdict = library.concepts.verdict(item.concept, item.photo)
    given = library.answers.get(verdict.answer) if verdict else None
    if given is None or given.source != PERSON:
        return not (isinstance(verdict, Check) and verdict.value is not None)
    return item.purpose == Purpose.AGAIN and given.purpose != Purpose.AGAIN


def answer(
    library: Library,
    concept: Concept,
    values: Mapping[int, bool],
    purpose: Purpose = Purpose.BROWSE,
    shown: Beliefs = NONE_SHOWN,
) -> Changes:
    """A person's yes or no for each photo. For a check photo it is the check's answer, and trains nothing.

    `purpose` is for the photos that the app has not asked about, and so are the probabilities that were `shown`.
    """
    with library.history.step(_step_name(concept, set(values.values()), len(values), purpose)) as step:
        _record(library, step, concept, values, PERSON, purpose, shown)
    return step.changes


def point_at(library: Library, concept: Concept, photo: int, box: Box) -> Changes:
    """A yes for the photo, with the place of the thing."""
    with library.history.step(Undoable.POINT(name=concept.name)) as step:
        for pixels in library.pictures.appearances(photo)[:1]:  # none until it has been read
            step.put(concept._replace(boxes=concept.boxes | {pixels: [round(edge, 3) for edge in box]}))
        _record(library, step, concept, {photo: True}, PERSON, Purpose.BROWSE)
    return step.changes


def answer_many(library: Library, said: Mapping[Concept, Mapping[int, bool]], purpose: Purpose, name: Fact) -> Changes:
    with library.history.step(name) as step:
        for concept, values in said.items():
            _record(library, step, concept, values, PERSON, purpose)
    return step.changes


def accept_rest(library: Library, concept: Concept) -> Changes:
    """Give the oracle's side to every undecided suggestion of one of the paper's rounds. The loop's need a look."""
    values = {item.photo: item.positive for item in undecided(library, concept) if not item.purpose}
    with library.history.step(Undoable.ACCEPT(n=len(values), name=concept.name)) as step:
        _record(library, step, concept, values, BULK, Purpose.ROUND)
    return step.changes


def confirm(library: Library, concept: Concept, looked_at: Collection[int]) -> Changes:
    """The person has looked these over, and says that each undecided one is on the side that the page shows."""
    values = {item.photo: item.positive for item in undecided(library, concept) if item.photo in looked_at}
    with library.history.step(Undoable.CONFIRM(n=len(values), name=concept.name)) as step:
        _record(library, step, concept, values, PERSON, Purpose.CONFIRM)
    return step.changes


def confirm_occasion(
    library: Library, concept: Concept, photo: int, struck: Collection[int], looked_at: Collection[int]
) -> Changes:
    """A no for each exception, and a yes for the card and the others that were looked at.

    If the card's own photo is an exception, another takes its place.
    """
    subject = library.results.subjects(concept.id, [photo])[photo]
    kept = [one for one in subject.photos if one not in struck]
    labels = library.concepts.labels(concept.id, only=subject.photos)
    has_keyword = set(library.tags.photos_with([concept.word], 1))
    card = photo if photo in kept or not kept else min(kept, key=lambda one: (one in labels, one in has_keyword))
    with library.history.step(Undoable.CONFIRM_OCCASION(name=concept.name)) as step:
        if card != photo:
            for item in (item for item in page(library, concept) if item.photo == photo):
                _record(library, step, concept, {photo: None}, PERSON, Purpose.CORRECTION)
                step.delete(item)
                step.put(item._replace(photo=card))
            library.results.save_subjects([subject._replace(photo=card)])
        values = dict.fromkeys(set(looked_at) - has_keyword, True) | dict.fromkeys(struck, False) | {card: bool(kept)}
        _record(library, step, concept, values, PERSON, Purpose.BROWSE)
    return step.changes


def skip(library: Library, concept: Concept, photos: Sequence[int]) -> Changes:
    """Leave undecided suggestions without a label, and do not suggest them again."""
    if library.sitting.repeats:  # the page is another's, and stays as it was
        library.sitting.skipped.setdefault(concept.id, set()).update(photos)
        return Changes(concept.id, tuple(photos))
    with library.history.step(Undoable.SKIP(n=len(photos), name=concept.name)) as step:
        items = [item for item in undecided(library, concept) if item.photo in photos]
        for item in items:
            step.put(item._replace(skipped=True))
        for label in library.concepts.labels(concept.id, only=(item.photo for item in items)).values():
            if not label.seen:
                step.delete(label)
    return step.changes


def clear(library: Library, concept: Concept, photos: Sequence[int]) -> Changes:
    with library.history.step(Undoable.CLEAR(n=len(photos), name=concept.name)) as step:
        _record(library, step, concept, dict.fromkeys(photos), PERSON, Purpose.CORRECTION)
    return step.changes


def roll_back(library: Library, concept: Concept, number: int) -> Changes:
    """Drop what the oracle added after round `number`. Every label and skip that a person gave stays."""
    store = library.concepts
    with library.history.step(Undoable.ROLL_BACK(name=concept.name, number=number)) as step:
        labels, items = store.labels(concept.id).values(), store.suggestions(concept.id)
        for label in labels:
            if label.round > number and label.source == ORACLE:
                step.delete(label)
        kept = {label.photo for label in labels if label.seen}
        in_use = {label.round for label in labels if label.seen} | {item.round for item in items if item.skipped}
        for item in items:
            if item.round > number and not item.skipped and (item.photo not in kept or item.round not in in_use):
                step.delete(item)
        for later in store.rounds(concept.id):
            if later.number > number and later.number not in in_use:
                step.delete(later)
            elif later.number > number and later.kind == HANDS_FREE:  # its note counts labels that are now gone
                step.put(later._replace(note=""))
    return step.changes


def set_blind(library: Library, blind: bool) -> Changes:
    """An answer counts as blind only if its round began in blind mode, and stayed in it until the answer."""
    with library.transaction():
        library.meta.blind = blind
        if not blind:
            library.concepts.reveal_unanswered()
    return Changes()


def put_page(step: Step, round: Round, items: Iterable[Suggestion]) -> None:
    step.put(round)
    for item in items:
        step.put(item)


def _record(
    library: Library,
    step: Step,
    concept: Concept,
    given: Mapping[int, bool | None],
    source: str,
    purpose: Purpose,
    shown: Beliefs = NONE_SHOWN,
) -> None:
    store = library.concepts
    values = {library.pictures.present_id(photo): value for photo, value in given.items()}
    sitting = library.sitting
    seconds = (
        sitting.seconds_each(len(values)) if purpose not in (Purpose.FILE, Purpose.MANAGER, Purpose.EDIT) else None
    )
    latest, labels = current_round(library, concept), store.labels(concept.id, only=values)
    checks = {check.photo: check for check in store.checks(concept.id)}
    on_page = {item.photo: item for item in page(library, concept)}
    # What the owner did to a file counts unless an answer is later, so there even a repeated answer is news.
    contested = library.sidecars_seen.among(values) | library.owners_edits.among(values) if source == PERSON else set()
    for photo, value in values.items():
        said = Answer(new_id(), concept.id, photo, value, source, purpose, sitting.annotator, time.time(), seconds)
        earlier, item = labels.get(photo), None if purpose in (*RULINGS, Purpose.EDIT) else on_page.get(photo)
        if _stands_aside(library, step, checks.get(photo) or earlier, said, item):
            continue
        is_second = item is not None and item.purpose == Purpose.AGAIN
        is_again = is_second and value is not None and _awaits_answer(library, on_page[photo])
        is_again |= purpose == Purpose.SETTLE or (photo in contested and value is not None)
        if check := checks.get(photo):
            asked_as = purpose if purpose in RULINGS else Purpose.AGAIN if is_second else Purpose.CHECK
            _answer_check(library, step, check, said._replace(purpose=asked_as), is_again)
            continue
        is_same = (earlier.value, earlier.source) == (value, source) if earlier else value is None
        if is_same and not is_again:
            if earlier and source == PERSON and not item and purpose != Purpose.FILE:
                library.answers.add(said._replace(round=earlier.round))  # a sidecar not yet seen may contest it
            continue
        # A photo that was accepted in bulk, and is now answered in a round, belongs to that round's sample.
        keeps_round = (
            earlier is not None and earlier.seen and not (item and item.purpose in (Purpose.TEACH, Purpose.MEASURE))
        )
        in_round = earlier.round if earlier and keeps_round else latest.number if latest else 0
        said = _as_suggested(said, item) if item else said._replace(probability=shown.get(photo))
        library.answers.add(said._replace(round=in_round))
        if value is None:
            step.delete(earlier)
            continue
        was_proposed = item is not None or (earlier is not None and earlier.proposed)
        step.put(Label(concept.id, photo, value, source, in_round, was_proposed, said.id))
        if item:
            step.put(item._replace(skipped=False))
    for photo in (photo for photo, value in values.items() if value is None):
        _promote_opinion(library, step, concept, photo)
    if source == PERSON and purpose not in (Purpose.EDIT, Purpose.MANAGER):
        _put_back(library, step, concept, {photo for photo, value in values.items() if value})


def _put_back(library: Library, step: Step, concept: Concept, yeses: set[int]) -> None:
    """A yes takes back the owner's removal of the keyword here."""
    removals = library.overlay.removals_of(fold(concept.word)) if yeses else {}
    for photo in yeses & removals.keys():
        if is_same(keyword := removals[photo].keyword, concept.keyword or concept.name):
            edit = library.keyword_edits.reserve(keyword, True, library.pictures.appearances(photo)[:1])
            step.put(edit._replace(undone=False))


def _stands_aside(
    library: Library, step: Step, verdict: Label | Check | None, said: Answer, item: Suggestion | None
) -> bool:
    """Nobody's answer overwrites another's: where the label is someone else's, this is kept beside it as an opinion."""
    held = library.answers.get(verdict.answer) if verdict else None
    if held is None or held.source != PERSON:
        return False
    opinions = library.concepts.opinions(said.concept, said.photo)
    own = next((opinion for opinion in opinions if opinion.annotator == said.annotator), None)
    if said.purpose in RULINGS:
        if held.purpose != Purpose.SETTLE and (said.purpose == Purpose.SETTLE or held.annotator != said.annotator):
            step.put(Opinion(said.concept, said.photo, held.annotator, bool(held.value), held.id))
        return False
    if held.annotator == said.annotator and not (held.purpose == Purpose.SETTLE and library.sitting.repeats):
        return False
    if said.source == PERSON and said.value != (own and own.value):
        said = _as_suggested(said, item)._replace(round=item.round) if item else said
        library.answers.add(said._replace(blind=bool(library.meta.blind and item and item.round)))
        if said.value is None:
            step.delete(own)
        else:
            step.put(Opinion(said.concept, said.photo, said.annotator, said.value, said.id))
    return True


def _promote_opinion(library: Library, step: Step, concept: Concept, photo: int) -> None:
    """Once a label has been cleared, another annotator's answer takes its place."""
    verdict = library.concepts.verdict(concept.id, photo)
    for opinion in library.concepts.opinions(concept.id, photo)[:1] if verdict is None or verdict.value is None else []:
        given = library.answers.get(opinion.answer)
        label = Label(concept.id, photo, opinion.value, PERSON, (given and given.round) or 0, answer=opinion.answer)
        step.delete(opinion)
        step.put(in_place_of(verdict, label))


def _answer_check(library: Library, step: Step, check: Check, said: Answer, is_again: bool) -> None:
    if said.value != check.value or (said.value is not None and not check.answer) or is_again:
        asked = said._replace(blind=True, probability=check.probability, chance=check.chance)
        library.answers.add(asked)
        step.put(check._replace(value=said.value, answer=None if said.value is None else said.id))


def _as_suggested(said: Answer, item: Suggestion) -> Answer:
    said = said._replace(purpose=purpose_of(item), probability=item.probability)
    if not item.has_scores:
        return said
    return said._replace(blind=item.blind, side=item.positive, p_v=item.p_v, p_t=item.p_t, p_vt=item.p_vt)


def _step_name(concept: Concept, said: set[bool], count: int, purpose: Purpose) -> Fact:
    if purpose == Purpose.SETTLE:
        return Undoable.SETTLE(n=count, name=concept.name)
    if said == {True}:
        return Undoable.LABEL_YES(n=count, name=concept.name)
    if said == {False}:
        return Undoable.LABEL_NO(n=count, name=concept.name)
    return Undoable.LABEL(n=count, name=concept.name)
