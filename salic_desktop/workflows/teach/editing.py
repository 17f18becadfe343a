"""The owner's own edits: adding a keyword to photos, and taking one off. Each call is one step of undo."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from salic_desktop.errors import SalicError
from salic_desktop.facts import Fact, Problem, Undoable
from salic_desktop.library import photo_keywords
from salic_desktop.library.handle import Library
from salic_desktop.library.photo_keywords import OnPhoto
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos.keyword_paths import is_flat, is_same, leaf_of, levels
from salic_desktop.photos.tags import SIDECAR, Tag, tidied
from salic_desktop.photos.text import fold, tidy
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Concept
from salic_desktop.store.history import Changes, Step
from salic_desktop.task import Task
from salic_desktop.workflows.teach import deciding, refreshing
from salic_desktop.workflows.teach.concepts import MAX_KEYWORD

MOST_ANSWERED = 100  # of the photos of one edit. The others teach as keywords do, which is far quicker


class _Removal(NamedTuple):
    spellings: set[str]
    concepts: list[tuple[Concept, str, set[int]]]  # each with its keyword, and the photos that it proposes
    photos: set[int]  # that it changes


def _typed_levels(text: str) -> list[str]:
    return text.replace("›", "|").split("|")


def _parts(library: Library, text: str, separator: str) -> list[str]:
    """Unless the library has a keyword that is spelt with it."""
    if separator not in text:
        return [text]
    words = {fold(level) for level in _typed_levels(text) if separator in level}
    is_known = library.tags.photos_with(sorted(words), 1) or any(one.word in words for one in library.concepts.all())
    return [text] if is_known else text.split(separator)


def keywords_in(library: Library, text: str) -> list[str]:
    """Several, typed at once. Commas part them only where there is no semicolon."""
    parts = text.split(";") if ";" in text else _parts(library, text, ",")
    if not (keywords := [one for one in parts if one.strip()]):
        raise SalicError(Problem.BAD_KEYWORD(most=MAX_KEYWORD))
    return keywords


def parse(library: Library, text: str) -> str:
    """A keyword as typed. Levels are parted by |, by the › that the window shows, or by > between spaces."""
    parts = (part for level in _typed_levels(text) for part in _parts(library, level, " > "))
    keyword = "|".join(filter(None, map(tidy, parts)))
    if not levels(keyword) or len(keyword) > MAX_KEYWORD:
        raise SalicError(Problem.BAD_KEYWORD(most=MAX_KEYWORD))
    if Tag(keyword, SIDECAR) not in tidied([Tag(keyword, SIDECAR)]):
        raise SalicError(Problem.KEYWORD_RESERVED(keyword=keyword))
    return keyword


def in_owners_spelling(library: Library, text: str) -> str:
    """“dog” is Animals|Dog, if that is how the library has it."""
    keyword = parse(library, text)
    spellings = Spellings(library, fold(leaf_of(keyword)))
    known = [
        *spellings.by_word.values(),
        *spellings.namesakes.values(),
        *(one.keyword for one in library.concepts.all()),
    ]
    if same := next((one for one in known if one and is_same(one, keyword)), None):
        return same
    return next((one for one in known if one and is_flat(keyword) and is_same(leaf_of(one), keyword)), keyword)


def edit(
    library: Library,
    photos: Collection[int],
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    task: Task | None = None,
) -> Changes:
    """A keyword that is removed may be the owner's, written or proposed. A bare word stands for any path to it.

    With a `task`, proposals that are out of date are worked out again. Otherwise they are as the curator saw them.
    """
    added = [in_owners_spelling(library, text) for text in add]
    removed = [parse(library, text) for text in remove]
    if both := [one for one in added if any(_names(other, one) for other in removed)]:
        raise SalicError(Problem.ADDED_AND_REMOVED(keyword=both[0]))
    found = photo_keywords.of(library, photos)
    if unread := len(set(photos)) - len(found):
        raise SalicError(Problem.NOT_READ_YET(n=unread))
    if task:
        refreshing.refresh(library, [one for keyword in removed for one, _ in concepts_with(library, keyword)], task)
    removals = [_removal(library, found, keyword) for keyword in removed]
    touched = {photo for photo, its in found.items() if not all(map(its.has, added))}
    touched.update(photo for removal in removals for photo in removal.photos)
    with library.history.step(_step_name(added, removed, len(touched))) as step:
        for keyword, removal in zip(removed, removals, strict=True):
            if is_flat(keyword):
                by_path = {photo: its for photo, its in found.items() if not removal.spellings.isdisjoint(its.owners)}
                keep_off(library, step, keyword, lacking(by_path, keyword))
            take_off(library, step, found, removal.spellings)
            for concept, path, proposed in removal.concepts:
                had = [photo for photo, its in found.items() if its.has(path) or its.has_written(path)]
                _teach(library, concept, had, False, proposed)
        for keyword in added:
            put_on(library, step, keyword, [its for its in found.values() if not its.has(keyword)])
            for concept, path in concepts_with(library, keyword):
                _teach(library, concept, list(found) if is_same(path, keyword) else [], True)
    return replace(step.changes, concept=None, concepts=bool(step.edits))


def _names(typed: str, keyword: str) -> bool:
    return is_same(typed, keyword) or (is_flat(typed) and is_same(typed, leaf_of(keyword)))


def _removal(library: Library, found: Mapping[int, OnPhoto], keyword: str) -> _Removal:
    present = {one for its in found.values() for one in (*its.owners, *its.written)}
    spellings = {one for one in present if _names(keyword, one)}
    concepts = [
        (concept, path, found.keys() & set(library.results.proposed_photos(concept.id)[0]))
        for concept, path in concepts_with(library, keyword)
    ]
    having = {photo for photo, its in found.items() if not spellings.isdisjoint((*its.owners, *its.written))}
    return _Removal(spellings, concepts, having.union(*(proposed for *_, proposed in concepts)))


def _step_name(added: Sequence[str], removed: Sequence[str], photos: int) -> Fact:
    if len(added) + len(removed) != 1:
        return Undoable.EDIT_KEYWORDS(n=photos)
    if added:
        return Undoable.ADD_KEYWORD(n=photos, name=leaf_of(added[0]))
    return Undoable.REMOVE_KEYWORD(n=photos, name=leaf_of(removed[0]))


def put_on(library: Library, step: Step, keyword: str, photos: Iterable[OnPhoto]) -> None:
    if pixels := [one.pixels for one in photos]:
        step.put(library.keyword_edits.reserve(keyword, True, pixels)._replace(undone=False))


def take_off(library: Library, step: Step, photos: Mapping[int, OnPhoto], keywords: Collection[str]) -> None:
    """Each spelling apart, so that an undo brings each back as it was."""
    pixels = defaultdict(list)
    for its in photos.values():
        for keyword in {*its.owners, *its.written}.intersection(keywords):
            pixels[keyword, keyword in its.in_sidecar, keyword in its.owners].append(its.pixels)
    for (keyword, in_sidecar, was_owners), some in pixels.items():
        step.put(library.keyword_edits.reserve(keyword, False, some, in_sidecar, was_owners)._replace(undone=False))


def lacking(photos: Mapping[int, OnPhoto], keyword: str) -> dict[int, OnPhoto]:
    return {photo: its for photo, its in photos.items() if not (its.has(keyword) or its.has_written(keyword))}


def keep_off(library: Library, step: Step, keyword: str, photos: Mapping[int, OnPhoto]) -> None:
    """They lack it, and are not to be given it unasked. A file may still list it beside a path that has its word."""
    removals = library.overlay.removals_of(fold(leaf_of(keyword))) if photos else {}
    unwritten = {photo for photo, one in removals.items() if one.in_sidecar and not one.was_written}
    pixels = defaultdict(list)
    for photo, its in photos.items():
        pixels[photo in unwritten or any(is_same(one, keyword) for one in its.in_sidecar)].append(its.pixels)
    for in_sidecar, some in pixels.items():
        edit = library.keyword_edits.reserve(keyword, False, some, in_sidecar, was_owners=False)
        step.put(edit._replace(undone=False))


def concepts_with(library: Library, keyword: str) -> list[tuple[Concept, str]]:
    spellings = Spellings(library, fold(leaf_of(keyword)))
    paths = ((concept, spellings.owners_keyword(concept)) for concept in library.concepts.all())
    return [(concept, path) for concept, path in paths if _names(keyword, path)]


def _teach(library: Library, concept: Concept, photos: Sequence[int], value: bool, also: Collection[int] = ()) -> None:
    """An earlier answer that says otherwise is always replaced."""
    answered = library.concepts.answered(concept.id)
    differing = [photo for photo in photos if answered.get(photo, value) != value]
    chosen = [*photos[:: 1 + len(photos) // (MOST_ANSWERED + 1)], *differing, *also]
    deciding.answer(library, concept, dict.fromkeys(chosen, value), Purpose.EDIT)
