"""A file's tags with the owner's edits laid over them. A removed tag is kept under another source, for undo."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from salic_desktop.photos.keyword_paths import covers, is_flat, is_same, leaf_of, levels, passes_through, without_echoes
from salic_desktop.photos.tags import (
    CSV,
    EMBEDDED,
    KEYWORD_SOURCES,
    REMOVED,
    SIDECAR,
    TYPED,
    WRITTEN,
    Tag,
    from_sources,
    is_among,
    owners,
)

EDITABLE = {*KEYWORD_SOURCES, WRITTEN}


class OwnersEdit(NamedTuple):
    """What the owner last did about one keyword on one photo."""

    keyword: str
    added: bool
    time: int  # milliseconds since 1970
    in_sidecar: bool = True
    is_undoing: bool = False  # it only takes back an edit that had been written
    was_written: bool = False
    since: int = 0  # when they first edited it there


def as_read(tags: Iterable[Tag]) -> list[Tag]:
    return [Tag(text, source.removeprefix(REMOVED)) for text, source in tags if source != TYPED]


def with_edits(tags: Sequence[Tag], edits: Sequence[OwnersEdit]) -> list[Tag]:
    if not (edits := [edit for edit in edits if not _is_spent(edit, tags)]):
        return list(tags)
    keywords = [tag for tag in tags if tag.source in EDITABLE]
    paths = [tag for tag in keywords if not is_flat(tag.text)]
    hidden = {tag for tag in paths if _is_edited_away(tag, edits)}
    apps = set(keywords).difference(owners(tags))
    for tag in (tag for tag in keywords if is_flat(tag.text)):
        # Tools repeat each path's levels as flat keywords, which stay and go with the paths.
        echoed = {path for path in paths if _is_echo(tag, path) and (tag in apps or path not in apps)}
        if echoed <= hidden and (echoed or _is_edited_away(tag, edits)):
            hidden.add(tag)
    typed = [Tag(text, TYPED) for edit in edits if edit.added for text in (edit.keyword, leaf_of(edit.keyword))]
    return [Tag(tag.text, REMOVED + tag.source) if tag in hidden else tag for tag in tags] + list(dict.fromkeys(typed))


def is_reversed(edit: OwnersEdit, earlier: Sequence[Tag], now: Sequence[Tag]) -> bool:
    """Whether the opposite has been done inside the photo, between two readings of it."""
    before, after = (without_echoes(from_sources(owners(tags), EMBEDDED)) for tags in (earlier, now))
    if edit.added:
        # A photo that has lost all its keywords has been stripped, which says nothing about any one of them.
        return levels(edit.keyword) in map(levels, before) and bool(after) and not covers(after, edit.keyword)
    # A photo manager that still had it in its catalogue may only have saved that.
    was_known = is_among(edit.keyword, from_sources(earlier, *KEYWORD_SOURCES))
    return levels(edit.keyword) in map(levels, after) and not was_known


def _is_spent(edit: OwnersEdit, tags: Sequence[Tag]) -> bool:
    """Taking back what was typed says nothing against a tag that the app has written since."""
    return edit.is_undoing and not edit.added and levels(edit.keyword) in map(levels, from_sources(tags, WRITTEN))


def _is_echo(flat: Tag, path: Tag) -> bool:
    return path.source == flat.source and passes_through(path.text, flat.text)


def _is_edited_away(tag: Tag, edits: Sequence[OwnersEdit]) -> bool:
    """A keyword that is typed takes the place of any other spelling of it, and of the app's claim to it."""
    for edit in edits:
        if is_same(edit.keyword, tag.text):
            if edit.added:
                return tag.source == WRITTEN or tag.text != edit.keyword
            if edit.is_undoing and tag.source == CSV:
                return False  # what was typed here cannot have got there
            return edit.in_sidecar or tag.source not in (SIDECAR, WRITTEN)
    return False
