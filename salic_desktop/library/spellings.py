"""The keyword that a concept writes: the owner's own, in their spelling and their place in the hierarchy."""

from collections import Counter
from functools import cached_property

from salic_desktop.learning.evidence import joined_forms
from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import KEYWORD_SOURCES, marked_keyword, plain_keyword
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept


class Spellings:
    def __init__(self, library: Library, only: str = "") -> None:
        """It is quicker for `only` one word."""
        self._library, self._only = library, only

    @cached_property
    def by_word(self) -> dict[str, str]:
        """For each level of each keyword, folded: its commonest path. One in a hierarchy outranks a flat echo."""
        paths: Counter[str] = Counter()
        for text, count in self._library.tags.spellings(KEYWORD_SOURCES, self._only).items():
            levels = text.split("|")
            for depth in range(1, len(levels) + 1):
                paths["|".join(levels[:depth])] += count
        ranked = sorted(paths, key=lambda path: ("|" in path, paths[path], path))
        return {fold(path.rpartition("|")[2]): path for path in ranked}

    def owners_keyword(self, concept: Concept) -> str:
        if concept.keyword:
            return concept.keyword
        name = fold(concept.name)
        known = (self.by_word[word] for word in (name, *sorted(joined_forms(name))) if word in self.by_word)
        return next(known, plain_keyword(concept.name))

    def keyword(self, concept: Concept, is_marked: bool) -> str:
        return marked_keyword(concept.name) if is_marked else self.owners_keyword(concept)
