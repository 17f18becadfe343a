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

PLURAL_ENDINGS = [("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men")]
PLURAL_ENDINGS += [(end, f"{end}es") for end in ("s", "x", "z", "ch", "sh", "o")]
# Of the best cosine. “Motorcycle” is as like “bicycle” as “Fahrrad” is, but an owner with both means two things.
NEARLY_AS_ALIKE = 0.75


class Source(IntEnum):
    PERSON = 0
    BULK = 1  # the oracle's side, which a person accepted for a whole page
    ORACLE = 2


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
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
        weights: ArrayLike = 1.0,
        rounds: ArrayLike = 0,
        proposed: ArrayLike | None = None,
        sources: ArrayLike = Source.PERSON,
    ) -> Self:
        """Unless `proposed` says otherwise, the learner picked all but those of round 0."""
        proposed = np.not_equal(rounds, 0) if proposed is None else proposed
        columns = (rows, int), (values, bool), (weights, float), (rounds, int), (proposed, bool), (sources, int)
        return cls(*(np.full(np.size(rows), column, kind) for column, kind in columns))

    @property
    def answered(self) -> Self:
        """A person's own."""
        return self[self.sources == Source.PERSON]

    @property
    def trusted(self) -> Self:
        """A person's own, and those accepted in bulk on a page where they answered too, and so were looking."""
        was_looking = np.isin(self.rounds, self.answered.rounds) | (self.rounds == 0)
        return self[(self.sources == Source.PERSON) | ((self.sources == Source.BULK) & was_looking)]

    @property
    def seen(self) -> Self:
        """Those that a person gave, or at least looked over."""
        return self[self.sources != Source.ORACLE]

    @property
    def seed(self) -> Self:
        seen = self.seen
        return seen[seen.rounds <= last_seed_round(seen.rounds, seen.values)]

    @property
    def has_both_sides(self) -> bool:
        return bool(self.values.any() and not self.values.all())


NO_ROWS, NO_LABELS = np.zeros(0, int), Labels.of([], [])


def last_seed_round(rounds: np.ndarray, values: np.ndarray) -> int:
    """The seed is the first page's answers. Hand-picked examples of one side alone wait for the page after them."""
    first = int(rounds.min()) if len(rounds) else 0
    is_one_sided = len(set(values[rounds == first].tolist())) == 1
    return int(rounds[rounds > 0].min(initial=rounds.max())) if first == 0 and is_one_sided else first


def reliability(p_t: ArrayLike) -> np.ndarray:
    """The weight of a label that is right with this probability: none for a coin toss, and all for a certainty."""
    return np.maximum(2 * np.asarray(p_t) - 1, 0)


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

    likeness: np.ndarray  # in meaning, to the name: a cosine
    named: np.ndarray  # the name's own spellings, and the words that the curator named as counting for
    own: np.ndarray  # the concept's own keyword: its name, however its words are joined
    against: np.ndarray  # the words that the curator named as counting against
    description: np.ndarray | None = None  # a picture direction, from an encoder that reads text
    carried: np.ndarray | None = None  # the weights of a classifier from another library
    boxed: np.ndarray | None = None  # the direction of what the curator has drawn boxes around
    boxed_rows: tuple[int, ...] = ()  # the photos that those are on

    @classmethod
    def of(
        cls,
        pool: Pool,
        name: str,
        meaning: np.ndarray | None = None,
        tags_for: Sequence[str] = (),
        tags_against: Sequence[str] = (),
        description: np.ndarray | None = None,
        keyword: str = "",
    ) -> Self:
        """`name`, the named tags and any `keyword` other than the name are in lower case, like the pool's words."""
        joined = joined_forms(keyword or name)
        spellings = {form for word in joined | joined_forms(name) for form in singular_and_plural(word)}
        own = np.array([word in joined for word in pool.words], bool)
        against = np.array([word in tags_against for word in pool.words], bool)
        named = np.array([word in spellings or word in tags_for for word in pool.words], bool) & ~against
        direction = None if description is None else pool.direction(description)
        return cls(pool.similarity(meaning), named, own, against, direction)

    def relevance(self, synonym_floor: float) -> np.ndarray:
        """From 0 to 1, for each word."""
        floor = max(synonym_floor, NEARLY_AS_ALIKE * self.likeness.max(initial=0))
        alike = ((self.likeness - floor) / max(1 - floor, 1e-9)).clip(0, 1)
        return np.maximum(alike, self.named) * ~self.against


def joined_forms(name: str) -> set[str]:
    return {joint.join(re.split(r"[\s_-]+", name)) for joint in ("", " ", "_", "-")} | {name}


def singular_and_plural(word: str) -> set[str]:
    """Some are no word at all, and match nothing."""
    forms = {word}
    for one, many in PLURAL_ENDINGS:
        if word.endswith(one):
            forms.add(word.removesuffix(one) + many)
        if word.endswith(many):
            forms.add(word.removesuffix(many) + one)
    return forms
