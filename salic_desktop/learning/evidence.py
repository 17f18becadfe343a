"""What the learner is told about one concept, and what it answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import confidence, fuse

UNRELATED, SYNONYM = 0.35, 0.9  # the cosines at which a word starts to count, and counts in full
PART_OF_TAG = 0.7
PLURAL_ENDINGS = [("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men")]
PLURAL_ENDINGS += [(end, f"{end}es") for end in ("s", "x", "z", "ch", "sh", "o")]


class Source(IntEnum):
    PERSON = 0
    BULK = 1  # the oracle's side, which a person accepted for a whole page
    ORACLE = 2


WEIGHTS = np.array([1.0, 0.3, 0.01])  # by source


@dataclass(frozen=True)
class Columns:
    """Arrays of equal length, selected together."""

    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, column.name)[chosen] for column in fields(self)))

    def __add__(self, other: Self) -> Self:
        names = [column.name for column in fields(self)]
        return type(self)(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))


@dataclass(frozen=True)
class Labels(Columns):
    values: np.ndarray
    weights: np.ndarray
    rounds: np.ndarray  # 0 for the seed
    proposed: np.ndarray  # picked by the learner, and not by someone looking for an example
    sources: np.ndarray

    @classmethod
    def of(
        cls,
        rows: ArrayLike,
        values: ArrayLike,
        weights: ArrayLike | None = None,
        rounds: ArrayLike = 0,
        proposed: ArrayLike = False,
        sources: ArrayLike = Source.PERSON,
    ) -> Self:
        """Without `weights`, a label weighs as its source does."""
        if weights is None:
            # The first labels all count in full: a lighter side would make nearly every photo seem to be of the other.
            in_seed = np.equal(rounds, 0) & np.not_equal(sources, Source.ORACLE)
            weights = np.where(in_seed, 1, WEIGHTS[np.asarray(sources, int)])
        columns = (rows, int), (values, bool), (weights, float), (rounds, int), (proposed, bool), (sources, int)
        return cls(*(np.full(np.size(rows), column, kind) for column, kind in columns))

    @property
    def seen(self) -> Self:
        """Those that a person gave, or at least looked over."""
        return self[self.sources != Source.ORACLE]

    @property
    def seed(self) -> Self:
        return self[self.rounds == 0]

    @property
    def has_both_sides(self) -> bool:
        return bool(self.values.any() and not self.values.all())


@dataclass(frozen=True)
class Batch(Columns):
    """Suggestions, best first."""

    positive: np.ndarray
    p_v: np.ndarray
    p_t: np.ndarray
    p_vt: np.ndarray

    def on_side(self, positive: np.ndarray) -> "Batch":
        """The same photos and scores, for the sides that `positive` gives every row of the pool."""
        p_t = confidence(self.p_t, positive[self.rows] == self.positive)
        return Batch(self.rows, positive[self.rows], self.p_v, p_t, fuse(self.p_v, p_t))


@dataclass(frozen=True)
class Topic:
    """How each word of the pool bears on a concept, judged by the words alone."""

    relevance: np.ndarray  # 0 to 1
    named: np.ndarray  # the name's own spellings, and the words that the curator named as counting for
    own: np.ndarray  # the concept's own keyword: its name, however its words are joined
    against: np.ndarray  # the words that the curator named as counting against
    description: np.ndarray | None = None  # a picture direction, from an encoder that reads text

    @classmethod
    def of(
        cls,
        pool: Pool,
        name: str,
        meaning: np.ndarray | None = None,
        tags_for: Sequence[str] = (),
        tags_against: Sequence[str] = (),
        description: np.ndarray | None = None,
    ) -> Self:
        """`name` and the named tags are in lower case, like the pool's words."""
        relevance = ((pool.similarity(meaning) - UNRELATED) / (SYNONYM - UNRELATED)).clip(0, 1)
        joined = {joint.join(re.split(r"[\s_-]+", name)) for joint in ("", " ", "_", "-")} | {name}
        spellings = {form for word in joined for form in _singular_and_plural(word)}
        own = np.array([word in joined for word in pool.words], bool)
        within = re.compile(rf"\b{re.escape(name)}\b")
        against = np.array([word in tags_against for word in pool.words], bool)
        named = np.array([word in spellings or word in tags_for for word in pool.words], bool) & ~against
        contains = np.array([name in word and bool(within.search(word)) for word in pool.words], bool)
        relevance = np.maximum.reduce([relevance, named, PART_OF_TAG * contains]) * ~against
        return cls(relevance, named, own, against, None if description is None else pool.direction(description))


def _singular_and_plural(word: str) -> set[str]:
    """Some are no word at all, and match nothing."""
    forms = {word}
    for one, many in PLURAL_ENDINGS:
        if word.endswith(one):
            forms.add(word.removesuffix(one) + many)
        if word.endswith(many):
            forms.add(word.removesuffix(many) + one)
    return forms
