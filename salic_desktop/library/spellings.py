"""The keyword that a concept writes: the owner's own, in their spelling and their place in the hierarchy."""

import weakref
from collections import Counter
from functools import cached_property

from salic_desktop.learning.evidence import joined_forms
from salic_desktop.library.handle import Library
from salic_desktop.photos.keyword_paths import are_namesakes, is_flat, leaf_of
from salic_desktop.photos.tags import KEYWORD_SOURCES, marked_keyword, plain_keyword
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept


class Spellings:
    def __init__(self, library: Library, only: str = "") -> None:
        """It is quicker for `only` one word."""
        self._library, self._only = library, only
        self._having: dict[str, int] = {}

    @cached_property
    def _counted(self) -> tuple[Counter[str], Counter[str]]:
        return self._library.tags.spellings(KEYWORD_SOURCES, self._only)

    @property
    def _counts(self) -> Counter[str]:
        return self._counted[0]

    @property
    def owned(self) -> Counter[str]:
        """As `photos`, but without the tags that the app wrote."""
        return self.photos - self._counted[1]

    def having(self, word: str) -> int:
        """How many files have it from the owner, at any level of a keyword."""
        if word not in self._having:
            self._having[word] = self._library.tags.count_keyworded(word)
        return self._having[word]

    @cached_property
    def above_others(self) -> Counter[str]:
        """By word: how often it stands above a finer keyword."""
        above: Counter[str] = Counter()
        for text, count in self._counts.items():
            above.update(dict.fromkeys(fold(text).split("|")[:-1], count))
        return above

    @cached_property
    def paths(self) -> list[str]:
        """To each level of each keyword, the commonest last. A flat word counts only where it is no echo of a path."""
        paths, echoes = Counter[str](), Counter[str]()
        for text, count in self._counts.items():
            levels = text.split("|")
            for depth in range(2, len(levels) + 1):
                paths["|".join(levels[:depth])] += count
            paths[levels[0]] += count
            echoes.update(dict.fromkeys(levels[1:], count))
        return sorted(paths, key=lambda path: (paths[path] - echoes[path], "|" in path, path))

    @cached_property
    def photos(self) -> Counter[str]:
        """How many files have each keyword itself, in its commonest spelling. Echoes of paths do not count."""
        merged, spelt, echoes = Counter[str](), dict[str, str](), Counter[str]()
        for text, count in self._counts.most_common():
            merged[spelt.setdefault(fold(text), text)] += count
            if not is_flat(text):
                echoes[fold(leaf_of(text))] += count
        bare = {
            text: count - echoes[fold(text)] - self.above_others[fold(text)]
            for text, count in merged.items()
            if is_flat(text)
        }
        return +Counter({**merged, **bare})

    @cached_property
    def by_word(self) -> dict[str, str]:
        return {fold(leaf_of(path)): path for path in self.paths}

    @cached_property
    def namesakes(self) -> dict[str, str]:
        """By folded path: the rarer keywords whose word also stands on another branch."""
        usual = {fold(leaf_of(path)): path for path in self.paths if not is_flat(path)}
        return {fold(path): path for path in self.paths if are_namesakes(path, usual.get(fold(leaf_of(path)), path))}

    @property
    def children(self) -> dict[str, list[str]]:
        """By folded path: the words directly below it, the commonest first."""
        below: dict[str, list[str]] = {}
        for path in reversed(self.paths):
            above, _, word = fold(path).rpartition("|")
            below.setdefault(above, []).append(word)
        return below

    def owners_keyword(self, concept: Concept) -> str:
        if concept.keyword:
            return concept.keyword
        name = fold(concept.name)
        known = (self.by_word[word] for word in (name, *sorted(joined_forms(name))) if word in self.by_word)
        return next(known, plain_keyword(concept.name))

    def keyword(self, concept: Concept, is_marked: bool) -> str:
        return marked_keyword(concept.name) if is_marked else self.owners_keyword(concept)


_kept: weakref.WeakKeyDictionary[Library, tuple[int, Spellings]] = weakref.WeakKeyDictionary()


def spellings_of(library: Library) -> Spellings:
    """Of all its words, counted once for each state of its tags."""
    revision = library.meta.revision
    if library not in _kept or _kept[library][0] != revision:
        _kept[library] = revision, Spellings(weakref.proxy(library))
    return _kept[library][1]
