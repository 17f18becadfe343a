"""The keyword that a concept writes: the owner's own, in their spelling and their place in the hierarchy."""

from collections import Counter
from functools import cached_property

from salic_desktop.learning.evidence import joined_forms
from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import KEYWORD_SOURCES, are_namesakes, leaf_of, marked_keyword, plain_keyword
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept


class Spellings:
    def __init__(self, library: Library, only: str = "") -> None:
        """It is quicker for `only` one word."""
        self._library, self._only = library, only

    @cached_property
    def _paths(self) -> list[str]:
        """To each level of each keyword, the commonest last. One in a hierarchy outranks a flat echo."""
        paths: Counter[str] = Counter()
        for text, count in self._library.tags.spellings(KEYWORD_SOURCES, self._only).items():
            levels = text.split("|")
            for depth in range(1, len(levels) + 1):
                paths["|".join(levels[:depth])] += count
        return sorted(paths, key=lambda path: ("|" in path, paths[path], path))

    @cached_property
    def by_word(self) -> dict[str, str]:
        return {fold(leaf_of(path)): path for path in self._paths}

    @cached_property
    def namesakes(self) -> dict[str, str]:
        """By folded path: the rarer keywords whose word also stands on another branch."""
        return {fold(path): path for path in self._paths if are_namesakes(path, self.by_word[fold(leaf_of(path))])}

    def owners_keyword(self, concept: Concept) -> str:
        if concept.keyword:
            return concept.keyword
        name = fold(concept.name)
        known = (self.by_word[word] for word in (name, *sorted(joined_forms(name))) if word in self.by_word)
        return next(known, plain_keyword(concept.name))

    def keyword(self, concept: Concept, is_marked: bool) -> str:
        return marked_keyword(concept.name) if is_marked else self.owners_keyword(concept)
