"""Recording what a person says about photos. Each call is stored at once, as one step of undo."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos import tables
from salic_desktop.store.concepts import BULK, HANDS_FREE, ORACLE, PERSON, Concept, Suggestion
from salic_desktop.store.history import Step
from salic_desktop.workflows.ingest.file_names import Matches
from salic_desktop.workflows.teach import concepts


def page(library: Library, concept: Concept) -> list[Suggestion]:
    """The suggestions of the latest round."""
    latest = library.concepts.latest_round(concept.id)
    return library.concepts.suggestions(concept.id, latest.number) if latest else []


def undecided(library: Library, concept: Concept) -> list[Suggestion]:
    items = page(library, concept)
    labels = library.concepts.labels(concept.id, only=(item.photo for item in items))
    decided = {photo for photo, label in labels.items() if label.seen} | set(library.concepts.check_photos(concept.id))
    return [item for item in items if item.photo not in decided and not item.skipped]


def answer(library: Library, concept: Concept, values: Mapping[int, bool]) -> None:
    """A person's yes or no for each photo. For a check photo it is the check's answer, and trains nothing."""
    words = {"yes" if value else "no" for value in values.values()}
    name = f"Label {_photos(len(values))}" + (f" {words.pop()}" if len(words) == 1 else "")
    with library.history.step(f"{name} for “{concept.name}”") as step:
        _label(library, step, concept, values, PERSON)


def accept_rest(library: Library, concept: Concept) -> int:
    """Give the oracle's side to every undecided suggestion on the page, and return how many there were."""
    values = {item.photo: item.positive for item in undecided(library, concept)}
    with library.history.step(f"Accept {_photos(len(values))} for “{concept.name}”") as step:
        _label(library, step, concept, values, BULK)
    return len(values)


def skip(library: Library, concept: Concept, photos: Sequence[int]) -> None:
    """Leave undecided suggestions without a label, and do not suggest them again."""
    with library.history.step(f"Skip {_photos(len(photos))} for “{concept.name}”") as step:
        for item in undecided(library, concept):
            if item.photo in photos:
                step.put("suggestions", concept=concept.id, round=item.round, photo=item.photo, skipped=True)
                step.delete("labels", concept=concept.id, photo=item.photo)  # the oracle's, if it had one


def clear(library: Library, concept: Concept, photos: Sequence[int]) -> None:
    checks = set(library.concepts.check_photos(concept.id))
    with library.history.step(f"Clear the label of {_photos(len(photos))} for “{concept.name}”") as step:
        for photo in photos:
            step.delete("labels", concept=concept.id, photo=photo)
            if photo in checks:
                step.put("checks", concept=concept.id, photo=photo, value=None)


def roll_back(library: Library, concept: Concept, number: int) -> None:
    """Drop what the oracle added after round `number`. Every label that a person gave or accepted stays."""
    store = library.concepts
    with library.history.step(f"Roll “{concept.name}” back to round {number}") as step:
        labels = store.labels(concept.id).values()
        for label in labels:
            if label.round > number and label.source == ORACLE:
                step.delete("labels", concept=concept.id, photo=label.photo)
        kept = {label.photo for label in labels if label.seen}
        in_use = {label.round for label in labels if label.seen}
        for item in store.suggestions(concept.id):
            if item.round > number and (item.photo not in kept or item.round not in in_use):
                step.delete("suggestions", concept=concept.id, round=item.round, photo=item.photo)
        for later in store.rounds(concept.id):
            if later.number > number and later.number not in in_use:
                step.delete("rounds", concept=concept.id, number=later.number)
            elif later.number > number and later.kind == HANDS_FREE:  # its note counts labels that are now gone
                step.put("rounds", concept=concept.id, number=later.number, note="")


def set_blind(library: Library, blind: bool) -> None:
    """An answer counts as blind only if its round began in blind mode, and stayed in it until the answer."""
    with library.db.transaction():
        library.db.set_meta("blind", blind)
        if not blind:
            library.concepts.reveal_unanswered()


def read_labels(library: Library, path: Path, concept_name: str) -> tuple[dict[int, bool], list[str]]:
    """A CSV's answers by photo, and notes on the rows that were left out. Nothing is stored."""
    matches, values, lines, inferred = Matches(library), dict[int, bool](), dict[int, int](), 0
    concept = concepts.find(library, concept_name)
    stored = library.concepts.labels(concept.id) if concept else {}
    for row in tables.read_answers(path, concept_name):
        if not (files := matches.files(row.file, row.folder)) or not (photo := files[0].photo):
            continue
        is_correction = photo in stored and stored[photo].source != PERSON and stored[photo].value != row.value
        if row.source in (ORACLE, BULK) and not is_correction:
            inferred += 1
        elif values.setdefault(photo, row.value) != row.value:
            raise SalicError(f"{path.name}: lines {lines[photo]} and {row.line} disagree about {row.file}.")
        else:
            lines[photo] = row.line
    notes = [matches.complaint()] if matches.unmatched else []
    if inferred:
        notes.append(f"{inferred:,} rows from the oracle were left out; clear a row's source to make it yours.")
    if notes and not values:
        raise SalicError(f"{path.name} labels no photo of this library. {' '.join(notes)}")
    return values, notes


def answer_from_csv(library: Library, concept_name: str, path: Path) -> str:
    values, notes = read_labels(library, path, concept_name)
    if not values:
        notes.append(f"{path.name} has no row with a yes or a no for it.")
    with library.db.transaction():
        concept = concepts.find(library, concept_name) or concepts.create(library, concept_name)
        answer(library, concept, values)
    if checks := sum(photo in values for photo in library.concepts.check_photos(concept.id)):
        notes.append(f"{checks:,} are check photos, which measure and do not train.")
    return " ".join([f"Labelled {_photos(len(values))} for “{concept.name}”.", *notes])


def put_page(step: Step, concept: Concept, number: int, kind: str, items: Iterable[Suggestion], note: str) -> None:
    step.put("rounds", concept=concept.id, number=number, kind=kind, note=note)
    for position, item in enumerate(items):
        step.put("suggestions", concept=concept.id, position=position, **item._asdict())


def _label(library: Library, step: Step, concept: Concept, values: Mapping[int, bool], source: str) -> None:
    store = library.concepts
    latest, labels = store.latest_round(concept.id), store.labels(concept.id, only=values)
    checks = set(store.check_photos(concept.id))
    on_page = {item.photo: item for item in page(library, concept)}
    number = latest.number if latest else 0
    for photo, value in values.items():
        if photo in checks:
            step.put("checks", concept=concept.id, photo=photo, value=value)
            continue
        earlier = labels.get(photo)
        in_round = earlier.round if earlier and earlier.seen else number
        proposed = photo in on_page or (earlier is not None and earlier.proposed)
        step.put(
            "labels", concept=concept.id, photo=photo, value=value, source=source, round=in_round, proposed=proposed
        )
        if item := on_page.get(photo):
            step.put("suggestions", concept=concept.id, round=item.round, photo=photo, skipped=False)


def _photos(count: int) -> str:
    return "1 photo" if count == 1 else f"{count:,} photos"
