"""A file's tags as the library holds them. Marks keep what the app wrote from ever passing for the owner's."""

from collections.abc import Iterator

from salic_desktop.library.handle import Library
from salic_desktop.photos.edited_tags import as_read, with_edits
from salic_desktop.photos.keyword_paths import are_namesakes, covers, is_flat, is_same, leaf_of, without_echoes
from salic_desktop.photos.tags import (
    CATALOGUE,
    EMBEDDED,
    IMPLIED,
    KEYWORD_SOURCES,
    SIDECAR,
    TAKEN_OUT,
    WRITTEN,
    Tag,
    from_sources,
    is_among,
    is_marked,
    keywords,
    tidied,
    words,
)
from salic_desktop.photos.text import fold
from salic_desktop.store.catalogue import File
from salic_desktop.store.concepts import Concept
from salic_desktop.store.owners_edits import Removal


def of(library: Library, file: File) -> list[Tag]:
    return [Tag(*tag) for tag in library.tags.of(file.id)]


def unedited(library: Library, file: File) -> list[Tag]:
    """As they were read, whatever the owner has added or removed here."""
    return as_read(of(library, file))


def save(
    library: Library,
    file: File,
    tags: list[Tag],
    *,
    is_complete: bool,
    stored: list[Tag] | None = None,
    earlier: list[Tag] | None = None,
    edited_at: float | None = None,
) -> None:
    """If it `is_complete`, every place that may hold a written keyword has just been read.

    `earlier` are its tags under a former name. With `edited_at`, the owner then removed any keyword that has gone.
    """
    assert file.id is not None
    stored, tags = of(library, file) if stored is None else stored, tidied(as_read(tags))
    earlier = as_read(earlier or stored)
    if any(tag.source in (WRITTEN, IMPLIED) for tag in tags):
        tags = list(dict.fromkeys([*tags, *_marks_of_moved(earlier, tags)]))
        tags = _without_spent_marks(tags) if is_complete else tags
    if edited_at and file.photo and not set(earlier).issubset(tags):
        present = from_sources(tags, *KEYWORD_SOURCES)
        for keyword in without_echoes(keywords(earlier)):
            if not covers(present, keyword):
                library.owners_edits.add(Removal(file.photo, keyword, fold(leaf_of(keyword)), edited_at))
    tags = with_edits(tags, library.overlay.of(file.photo))
    if set(tags) != set(stored):
        library.tags.replace(file.id, tags, words(tags))


def _marks_of_moved(earlier: list[Tag], tags: list[Tag]) -> Iterator[Tag]:
    """A written keyword that the owner moves to another branch is still one that the app inferred."""
    if all(is_flat(tag.text) for tag in tags):
        return
    for mark in (text for text, source in tags if source == WRITTEN and Tag(text, TAKEN_OUT) not in earlier):
        for source in SIDECAR, EMBEDDED, CATALOGUE:
            before, now = from_sources(earlier, source), from_sources(tags, source)
            new = [text for text in now if not is_flat(text) and not any(is_same(text, old) for old in before)]
            moved = [text for text in new if is_same(leaf_of(text), leaf_of(mark)) and not is_same(text, mark)]
            if not moved:
                continue
            is_gone_by_record = source == SIDECAR and Tag(mark, TAKEN_OUT) in tags
            is_gone = is_gone_by_record or not any(is_same(text, mark) for text in without_echoes(now))
            if is_gone and (is_among(mark, before) if earlier else is_gone_by_record):
                yield from (Tag(text, WRITTEN) for text in moved)
                yield from (
                    Tag(level, IMPLIED) for text in moved for level in text.split("|")[:-1] if level not in before
                )


def _without_spent_marks(tags: list[Tag]) -> list[Tag]:
    """Once a written keyword has gone from everywhere, it is the owner's if it comes back."""
    present = from_sources(tags, *KEYWORD_SOURCES)
    alive = {text for text, source in tags if source == WRITTEN and (is_marked(text) or is_among(text, present))}
    above = {level for mark in alive for level in mark.split("|")[:-1]}
    return [tag for tag in tags if tag.text in {WRITTEN: alive, IMPLIED: above}.get(tag.source, [tag.text])]


def removed_by_owner(library: Library, concept: Concept, keyword: str = "") -> set[int]:
    """The photos that the owner took the concept's keyword off, and has not said yes to since."""
    answered = library.concepts.answered(concept.id)
    each = removals(library, keyword or concept.keyword or concept.name)
    return {photo for photo, time in each if photo not in answered or _last_said(library, concept, photo) <= time}


def removals(library: Library, keyword: str) -> list[tuple[int, float]]:
    """Each photo that the owner took the keyword off, here or elsewhere, with the time."""
    word = fold(leaf_of(keyword))
    elsewhere = (one for one in library.owners_edits.of_word(word) if not are_namesakes(one.keyword, keyword))
    # A move takes the word off one branch, and says nothing against it on another.
    here = ((photo, one) for photo, one in library.overlay.removals_of(word).items() if is_same(one.keyword, keyword))
    return [*((one.photo, one.time) for one in elsewhere), *((photo, one.time / 1000) for photo, one in here)]


def _last_said(library: Library, concept: Concept, photo: int) -> float:
    verdict = library.concepts.verdict(concept.id, photo)
    answer = library.answers.get(verdict.answer) if verdict else None
    return max(answer.time or 0, library.answers.last_said(answer.id)) if answer else 0
