"""Answering a search: from the owner's tags, what was written, and what has been taught."""

import functools
import re
from typing import NamedTuple

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import CAPTION, INFERRED_BRANCH, INFERRED_MARK, Tag, words
from salic_desktop.photos.text import UNSPACED, searchable
from salic_desktop.task import Task
from salic_desktop.workflows.browse import browsing, query
from salic_desktop.workflows.browse.query import Query, Term
from salic_desktop.workflows.browse.shelf import Shelf, shelf_of
from salic_desktop.workflows.teach import deciding, proposing

YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")  # a word of its own in Paris2019


class Matches(NamedTuple):
    shelf: Shelf
    places: np.ndarray  # one for each photo
    is_described: bool = False  # nothing matched, so they are the best fits to the text

    @property
    def photos(self) -> list[int]:
        return list(self.shelf.photos[self.places].tolist())


def find(library: Library, text: str, task: Task, may_be_behind: bool = False) -> Matches:
    """In natural order. Proposals that `may_be_behind` the latest answers are not worked out again."""
    shelf, parsed = shelf_of(library, task), query.parse(text)
    search = _Search(library, shelf, task, may_be_behind)
    found = search.matches(parsed)
    if not found.any():  # “rome 2019” may be a folder, although Rome is also a keyword
        found = search.matches(parsed, names_too=True)
    if found.any() or not len(shelf.photos) or not query.is_plain(parsed):
        return Matches(shelf, shelf.distinct(np.flatnonzero(found)))
    places = shelf.places_of(browsing.by_description(library, text, shelf.photos, task, only_clear=True))
    return Matches(shelf, places, bool(len(places)))


@functools.lru_cache
def _whole(text: str) -> re.Pattern[str]:
    """“cat” is in “black cat” and “cat_2”, but not in “cathedral”. Some scripts leave no space between words."""
    edge = rf"[^\W_{UNSPACED}]"
    before, after = (bool(re.match(edge, letter)) or not letter.isalpha() for letter in (text[:1], text[-1:]))
    return re.compile(f"(?<!{edge})" * before + re.escape(text) + f"(?!{edge})" * after)


class _Search:
    def __init__(self, library: Library, shelf: Shelf, task: Task, may_be_behind: bool) -> None:
        self._library, self._shelf, self._task, self._may_be_behind = library, shelf, task, may_be_behind
        self._said: dict[str, np.ndarray] = {}

    def matches(self, part: Query, names_too: bool = False) -> np.ndarray:
        """A bare word goes by the names of folders and files only if nothing else has it, or with `names_too`."""
        self._task.stop_if_cancelled()
        if isinstance(part, Term):
            text = searchable(part.text)
            return self._field(part.field, text) if part.field else self._word(text, names_too)
        if part.operator == "-":
            return ~self.matches(part.parts[0])
        if part.operator == "OR":
            return np.any([self.matches(one, names_too) for one in part.parts], 0)
        found = np.ones(len(self._shelf.photos), bool)
        for one in part.parts:
            if found.any():
                found &= self.matches(one, names_too)
        return found

    def _field(self, field: str, text: str) -> np.ndarray:
        shelf, tags = self._shelf, self._library.tags
        if field == query.UNTAGGED:
            return ~shelf.having(tags.photos_with_keywords() + tags.photos_written(tags.written_keywords()))
        if field == query.TAKEN:
            first, dots, last = text.partition("..")
            return self._taken(first, last if dots else first)
        if field == query.CAMERA:
            return np.array([text in camera for camera in shelf.cameras], bool)[shelf.camera_of]
        if field == query.FOLDER:
            return self._in_folder(text)
        if field == query.NAME:
            return np.array([text in name for name in shelf.names], bool)
        return shelf.having(self._tagged(text, least_weight=1))

    def _word(self, text: str, names_too: bool) -> np.ndarray:
        if text not in self._said:
            self._said[text] = self._shelf.having(self._tagged(text, 0) + self._taught(text) + self._captioned(text))
        if self._said[text].any() and not names_too:
            return self._said[text]
        # A part of a number, as in IMG_12, is how people look for a file.
        whole = re.compile(re.escape(text)) if text[-1:].isdigit() else _whole(text)
        in_name = np.array([text in name and bool(whole.search(name)) for name in self._shelf.names], bool)
        return self._said[text] | self._in_folder(text) | in_name

    def _captioned(self, text: str) -> list[int]:
        """For what the learner's words leave out of a caption: phrases, punctuation, and short or empty words."""
        if not text or text in words([Tag(text, CAPTION)]):
            return []
        captions = self._library.tags.captions_that_may_hold(text)
        return [photo for photo, caption in captions if _whole(text).search(searchable(caption))]

    def _tagged(self, text: str, least_weight: float) -> list[int]:
        tags = self._library.tags
        if "|" in text:  # a path: each level is a word of its own
            levels = [set(tags.photos_with(self._words(level.strip(), is_whole=True), 1)) for level in text.split("|")]
            owned = list(set.intersection(*levels))
        else:
            owned = tags.photos_with(self._words(text), least_weight)
        plain = {
            one: one.removeprefix(f"{INFERRED_BRANCH}|").removesuffix(INFERRED_MARK) for one in tags.written_keywords()
        }
        return owned + tags.photos_written(one for one in plain if _whole(text).search(searchable(plain[one])))

    def _words(self, text: str, is_whole: bool = False) -> set[str]:
        """Those that hold the text, or have a synonym that does."""
        match = _whole(text).fullmatch if is_whole else _whole(text).search
        found = {word for word in self._library.tags.words_that_may_hold(text) if match(searchable(word))}
        return found.union(*(words for synonym, words in self._library.meta.synonyms.items() if match(synonym)))

    def _taught(self, text: str) -> list[int]:
        library, photos = self._library, list[int]()
        for concept in library.concepts.all():
            if _whole(text).search(searchable(f"{concept.name}|{concept.keyword}")):
                is_at_hand = self._may_be_behind and library.results.latest_proposals(concept.id)
                stored = library.results.proposed_photos(concept.id)[0]
                proposed = stored if is_at_hand else proposing.current(library, concept, self._task).photos
                refused = {photo for photo, value in library.concepts.answered(concept.id).items() if not value}
                photos += set(proposed) - refused - deciding.still_blind(library, concept)
                photos += library.tags.photos_with([concept.word], 1)
        return photos

    def _in_folder(self, text: str) -> np.ndarray:
        whole = _whole(text.replace("\\", "/").strip("/"))
        folders = map(searchable, self._shelf.folders)
        fits = [bool(whole.search(folder) or whole.search(YEAR.sub(r" \g<0> ", folder))) for folder in folders]
        return np.array(fits, bool)[self._shelf.folder_of]

    def _taken(self, first: str, last: str) -> np.ndarray:
        """From the start of one year, month or day to the end of another."""
        try:
            start, end = np.datetime64(first or "0001"), np.datetime64(last or "9998")
        except ValueError as error:
            raise SalicError(Problem.NO_SUCH_DATE(date=first if first == last else f"{first}..{last}")) from error
        return (self._shelf.taken >= start) & (self._shelf.taken.astype(end.dtype) <= end)
