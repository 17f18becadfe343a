"""Keeping every file's stored tags in step with the log of the owner's edits."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from salic_desktop.photos.edited_tags import OwnersEdit, as_read, with_edits
from salic_desktop.photos.keyword_paths import Levels, leaf_of, levels
from salic_desktop.photos.tags import KEYWORD_SOURCES, MARKS, REMOVED, TYPED, Tag, words
from salic_desktop.photos.text import fold
from salic_desktop.store.contents import Store
from salic_desktop.store.keyword_edits import KeywordEdit
from salic_desktop.store.tags import Revision

ByKeyword = dict[Levels, OwnersEdit]


class _Log(NamedTuple):
    mark: object
    edits: list[KeywordEdit]
    by_pixels: dict[str, list[KeywordEdit]]


class Overlay:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept = _Log(None, [], {})
        self._reversals: dict[tuple[str, bool], list[str]] = defaultdict(list)

    @property
    def _log(self) -> _Log:
        if (mark := self._store.keyword_edits.mark) != self._kept.mark:
            edits, by_pixels = self._store.keyword_edits.all(), defaultdict(list)
            for edit in edits:
                for pixels in edit.pixels:
                    by_pixels[pixels].append(edit)
            self._kept = _Log(mark, edits, dict(by_pixels))
        return self._kept

    def of(self, photo: int | None) -> list[OwnersEdit]:
        return self.of_each([photo]).get(photo, []) if photo else []

    def of_each(self, photos: Iterable[int]) -> dict[int, list[OwnersEdit]]:
        """For those that have any."""
        if not (by_pixels := self._log.by_pixels):
            return {}
        logs: dict[int, list[KeywordEdit]] = defaultdict(list)
        for photo, pixels in self._store.pictures.appearances_of(photos):
            logs[photo] += by_pixels.get(pixels, ())
        known: dict[tuple[int, ...], list[OwnersEdit]] = {}  # most photos share their edits with many others
        for log in logs.values():
            if (key := tuple(edit.id for edit in log)) not in known:
                known[key] = _standing(log)
        return {photo: known[tuple(edit.id for edit in log)] for photo, log in logs.items() if log}

    def all(self) -> dict[int, list[OwnersEdit]]:
        return self.of_each(self._store.pictures.with_any_of(self._log.by_pixels))

    def removals_of(self, word: str) -> dict[int, OwnersEdit]:
        """By photo: those that stand, of keywords that end in that word."""
        removals = (edit for edit in self._log.edits if not edit.added and fold(leaf_of(edit.keyword)) == word)
        pixels = {one for edit in removals for one in edit.pixels}
        return {
            photo: edit
            for photo, edits in self.of_each(self._store.pictures.with_any_of(pixels)).items()
            for edit in edits
            if not edit.added and not edit.is_undoing and fold(leaf_of(edit.keyword)) == word
        }

    def note_reversed(self, edit: OwnersEdit, pixels: str) -> None:
        """What the owner did later in another program counts as their latest edit, from the next `catch_up`."""
        self._reversals[edit.keyword, not edit.added].append(pixels)

    def catch_up(self) -> None:
        store = self._store
        with store.transaction():
            while self._reversals:
                (keyword, added), some = self._reversals.popitem()
                logged = store.keyword_edits.reserve(keyword, added, some)
                store.keyword_edits.save(logged._replace(undone=False, was_written=True))
            if not (pixels := store.keyword_edits.take_unapplied()):
                return
            photos = store.pictures.with_any_of(pixels)
            edits, revisions = self.of_each(photos), {}
            revision_for = functools.cache(_revision)  # most files differ only in tags that the edits do not concern
            for (photo, file), stored in store.tags.of_photos(photos).items():
                its = tuple(edits.get(photo, ()))
                if any(revision := revision_for(_concerned(stored, its), its)):
                    revisions[file] = revision
            store.tags.revise(revisions)


def _concerned(stored: Sequence[tuple[str, str]], edits: Sequence[OwnersEdit]) -> tuple[tuple[str, str], ...]:
    """Without the keywords that share no word with any edit, standing or undone."""
    in_play = {word for edit in edits for word in levels(edit.keyword)}
    for text, source in stored:
        if source in MARKS:  # which bear on other keywords too
            return tuple(stored)
        if source == TYPED or source.startswith(REMOVED):
            in_play.update(levels(text))
    return tuple(tag for tag in stored if tag[1] not in KEYWORD_SOURCES or not in_play.isdisjoint(levels(tag[0])))


def _revision(rows: Sequence[tuple[str, str]], edits: Sequence[OwnersEdit]) -> Revision:
    stored = list(map(Tag._make, rows))
    edited = with_edits(as_read(stored), edits)
    before, after, words_before, words_after = frozenset(stored), frozenset(edited), words(stored), words(edited)
    lost_words, gained_words = words_before.keys() - words_after.keys(), words_after.items() - words_before.items()
    return Revision(before - after, after - before, frozenset(lost_words), frozenset(gained_words))


def _standing(log: Sequence[KeywordEdit]) -> list[OwnersEdit]:
    """The latest for each keyword. One that was written and then undone stands as its opposite, if none came before.

    Undoing the removal of the app's own tag leaves it to the app to write that again.
    """
    standing: ByKeyword = {}
    for edit in sorted(log, key=lambda one: one.made):
        before = standing.get(key := levels(edit.keyword))
        time, since = (max(edit.time, before.time), before.since) if before else (edit.time, edit.made)
        if not edit.undone:
            standing[key] = OwnersEdit(
                edit.keyword, edit.added, time, edit.in_sidecar, was_written=edit.was_written, since=since
            )
        elif before:
            standing[key] = before._replace(time=time, in_sidecar=before.in_sidecar or edit.added)
        elif edit.was_owners:
            standing[key] = OwnersEdit(
                edit.keyword, not edit.added, time, is_undoing=True, was_written=True, since=since
            )
    return list(standing.values())
