"""Renaming, moving and merging keywords. Concepts, answers and promises follow."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem, Undoable
from salic_desktop.learning.tagging.policy import DEFAULT_PROMISE
from salic_desktop.library import photo_keywords, stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.library.photo_keywords import OnPhoto
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos.keyword_paths import is_below, is_flat, is_same, leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import PERSON, Concept, Label
from salic_desktop.store.database import new_id
from salic_desktop.store.history import Changes, Step
from salic_desktop.store.merging import in_place_of
from salic_desktop.workflows.teach import concepts, deciding, editing


class Conflicts(StrEnum):
    """Which answer stands on a photo where the two concepts' differ."""

    YES = "yes"
    NO = "no"
    ASK = "ask"  # neither, so a round may ask again


@dataclass(frozen=True)
class Renaming:
    """What it would do."""

    old: str
    new: str
    photos: dict[int, OnPhoto]  # whose own keywords change
    written: int  # further photos, whose written tag changes
    concepts: list[tuple[Concept, str, Concept | None]]  # each with its new keyword, and any concept that has that
    is_merge: bool
    conflicts: int
    basis: str

    @property
    def is_move(self) -> bool:
        return leaf_of(self.old) == leaf_of(self.new)

    def is_current(self, library: Library) -> bool:
        return self.basis == library.results.teaching_mark()

    def moved(self, keyword: str) -> str | None:
        return _moved(keyword, self.old, self.new)


def _moved(keyword: str, old: str, new: str) -> str | None:
    """None for one that is not on that branch."""
    parts, depth = keyword.split("|"), old.count("|") + 1
    return "|".join([new, *parts[depth:]]) if is_same("|".join(parts[:depth]), old) else None


def preview(library: Library, keyword: str, path: str) -> Renaming:
    basis = library.results.teaching_mark()
    old, photos = _find(library, editing.parse(library, keyword))
    new, spellings = editing.parse(library, path), Spellings(library, fold(leaf_of(old)))
    if is_below(new, old):
        raise SalicError(Problem.BELOW_ITSELF(old=old))
    existing = next((one for one in Spellings(library, fold(leaf_of(new))).paths if is_same(one, new)), None)
    new = existing if existing and not is_same(old, new) else new
    keywords = {concept: spellings.owners_keyword(concept) for concept in library.concepts.all()}
    staying = {concept: its for concept, its in keywords.items() if not _moved(its, old, new)}
    moves, conflicts, written = [], 0, set[int]()
    for concept in keywords.keys() - staying:
        target = _moved(keywords[concept], old, new) or ""
        heir = next((one for one, its in staying.items() if _is_its_keyword(one, its, target)), None)
        moves.append((concept, target, heir))
        conflicts += len(_differing(library, concept, heir)) if heir else 0
        written |= library.sidecars_seen.written(concept.id)
    is_merge = bool(existing and not is_same(old, new)) or any(heir for *_, heir in moves)
    return Renaming(old, new, photos, len(written - photos.keys()), sorted(moves), is_merge, conflicts, basis)


def _is_its_keyword(concept: Concept, keyword: str, wanted: str) -> bool:
    return is_same(keyword, wanted) or (not concept.keyword and is_same(concept.name, leaf_of(wanted)))


def _find(library: Library, keyword: str) -> tuple[str, dict[int, OnPhoto]]:
    """Its whole path, and the photos that have it or one below it. A bare word will do if only one path ends in it."""
    word = fold(leaf_of(keyword))
    photos = photo_keywords.of(library, set(library.tags.photos_with([word], 1)))
    texts = {text for its in photos.values() for text in its.owners}
    texts |= {concept.keyword or concept.name for concept in library.concepts.all()}
    branches = {"|".join(text.split("|")[:depth]) for text in texts for depth in range(1, text.count("|") + 2)}
    found = sorted(one for one in branches if is_same(one, keyword))
    if not found and is_flat(keyword):
        found = sorted({fold(one): one for one in branches if fold(leaf_of(one)) == word}.values())
        if len(found) > 1:
            raise SalicError(Problem.SEVERAL_BRANCHES(keyword=keyword, names=found))
    if not found:
        raise SalicError(Problem.NO_SUCH_KEYWORD(keyword=keyword))
    is_on_branch = {text: bool(_moved(text, found[0], "any")) for text in texts}
    return found[0], {photo: its for photo, its in photos.items() if any(map(is_on_branch.get, its.owners))}


def _differing(library: Library, first: Concept, second: Concept) -> list[int]:
    theirs = library.concepts.answered(second.id)
    return [photo for photo, value in library.concepts.answered(first.id).items() if theirs.get(photo, value) != value]


def rename(library: Library, planned: Renaming, conflicts: Conflicts | None = None) -> Changes:
    """As one step of undo. The sidecars follow at the next write."""
    if planned.conflicts and conflicts is None:
        raise SalicError(Problem.ANSWERS_CONFLICT(old=planned.old, new=planned.new, conflicts=planned.conflicts))
    targets = {text: planned.moved(text) for text in {text for its in planned.photos.values() for text in its.owners}}
    moved = {text: target for text, target in targets.items() if target and target != text}
    gaining = defaultdict(list)
    for its in planned.photos.values():
        for target in {moved[text] for text in its.owners if text in moved}.difference(set(its.owners) - moved.keys()):
            gaining[target].append(its)
    name, refused = leaf_of(planned.old), _refused(library, planned, moved)
    naming_it = [one.id for one in library.concepts.all() if fold(name) in (*one.tags_for, *one.tags_against)]
    is_word_gone = bool(naming_it) and planned.photos.keys() >= set(library.tags.photos_with([fold(name)], 1))
    doing = Undoable.MERGE if planned.is_merge else Undoable.MOVE if planned.is_move else Undoable.RENAME
    with library.history.step(doing(name=name)) as step:
        editing.take_off(library, step, planned.photos, moved)
        if is_flat(planned.old) and not is_same(planned.old, planned.new):
            editing.keep_off(library, step, planned.old, editing.lacking(planned.photos, planned.old))
        for target, photos in gaining.items():
            editing.put_on(library, step, target, photos)
        for target, refusing in refused.items():
            editing.keep_off(library, step, target, refusing)
        if planned.is_merge:
            for target in sorted({*moved.values(), *(target for _, target, _ in planned.concepts)}):
                step.put(library.keyword_edits.reserve(target, True, ())._replace(undone=False))
        for concept, target, heir in planned.concepts:
            if heir:
                _merge(library, step, concept, heir._replace(keyword=target), conflicts)
            else:
                step.put(_renamed(library, concept, target))
        for concept in filter(None, map(library.concepts.get, naming_it)):
            step.put(_with_renamed_tag(concept, fold(name), fold(leaf_of(planned.new)), is_word_gone))
    return replace(step.changes, concept=None, concepts=True)


def _refused(library: Library, planned: Renaming, moved: Mapping[str, str]) -> dict[str, dict[int, OnPhoto]]:
    """For each new keyword, the photos that the owner had taken the old one off."""
    if is_same(planned.old, planned.new):
        return {}
    photos = {target: {photo for photo, _ in stored_tags.removals(library, old)} for old, target in moved.items()}
    for concept, target, _ in planned.concepts:
        old = _moved(target, planned.new, planned.old) or ""
        photos[target] = stored_tags.removed_by_owner(library, concept, old)
    return {target: _lacking(library, target, some - planned.photos.keys()) for target, some in photos.items() if some}


def _lacking(library: Library, keyword: str, photos: set[int]) -> dict[int, OnPhoto]:
    """Those that neither have it nor were answered yes."""
    for concept, _ in editing.concepts_with(library, keyword):
        photos = photos - {photo for photo, value in library.concepts.answered(concept.id).items() if value}
    return editing.lacking(photo_keywords.of(library, photos), keyword)


def _with_renamed_tag(concept: Concept, old: str, new: str, is_old_gone: bool) -> Concept:
    def renamed(words: tuple[str, ...], opposite: tuple[str, ...]) -> tuple[str, ...]:
        kept = [word for word in words if word != old or not is_old_gone]
        return tuple(dict.fromkeys([*kept, new] if old in words and new not in opposite else kept))

    pro, contra = concept.tags_for, concept.tags_against
    return concept._replace(tags_for=renamed(pro, contra), tags_against=renamed(contra, pro))


def _renamed(library: Library, concept: Concept, keyword: str) -> Concept:
    """Its name follows, unless the curator chose another, or the new one is taken."""
    name = leaf_of(keyword)[: concepts.MAX_NAME]
    follows = concept.word == concept.name.lower() and concepts.find(library, name) in (None, concept)
    return concept._replace(keyword=keyword, name=name if follows else concept.name)


def _merge(library: Library, step: Step, concept: Concept, heir: Concept, conflicts: Conflicts | None) -> None:
    """Its answers teach the heir, but do not test it: another classifier picked their photos."""
    store, differing = library.concepts, set(_differing(library, concept, heir))
    known = store.answered(heir.id)
    for photo in store.answered(concept.id).keys() - known:
        verdict = store.verdict(concept.id, photo)
        if verdict and (given := library.answers.get(verdict.answer)):
            library.answers.add(copy := given._replace(id=new_id(), concept=heir.id))
            label = Label(heir.id, photo, bool(verdict.value), PERSON, 0, answer=copy.id)
            step.put(in_place_of(store.verdict(heir.id, photo), label))
    if conflicts == Conflicts.ASK:
        deciding.clear(library, heir, sorted(differing))
    elif differing:
        deciding.answer(library, heir, dict.fromkeys(differing, conflicts == Conflicts.YES), Purpose.SETTLE)
    promises = [one.promise or DEFAULT_PROMISE for one in (concept, heir)]
    promise = max(promises) if concept.promise or heir.promise else None
    step.put(heir._replace(promise=promise, adopted=heir.adopted or concept.adopted, boxes=concept.boxes | heir.boxes))
    step.put(concept._replace(deleted=True, heir=heir.uid))
