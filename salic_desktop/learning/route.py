"""From scores and answers to proposals: where a concept stands, and which photos are worth a person's next looks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.learner import NO_ROWS
from salic_desktop.learning.measure import newcomers
from salic_desktop.learning.measure.promise import (
    DEFAULT_PROMISE,
    HIGHEST_PROMISE,
    ONLY_CONFIRMED,
    Evidence,
    Outlook,
)
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import logit, sigmoid

PAGE = 20  # the looks that “a page” means below
FULL_PAGE = 24  # six by four is what a laptop can show whole
SAMPLE_SHARE, TOP_UP_SHARE = 0.45, 0.1  # of a sheet that tests the proposals: until they are vouched for, and after
MANY = 150  # proposals
SLIP_RATE, SLIP_RATE_WEIGHT, WORTH_ASKING = 0.01, 30, 0.12
NO_CHANCE, WORTH_CHECKING = -100.0, -1.0  # log odds


class Prospect(NamedTuple):
    looks: int
    gain: float  # right tags for each look


class Stage(StrEnum):
    EXAMPLES = "examples"
    ROUND = "round"
    CONFIRM = "confirm"
    DONE = "done"


def _no_labels() -> Labels:
    return Labels.of([], [])


@dataclass(frozen=True, kw_only=True)
class Route(ABC):
    """What follows once a concept's photos have scores, and some answers test them."""

    promise: float = DEFAULT_PROMISE
    threshold: float | None = None  # set by hand, it takes the place of the promise
    checks: Labels = field(default_factory=_no_labels)  # answered, and never trained on
    barred: np.ndarray = field(default_factory=lambda: NO_ROWS)  # never to be shown
    asked_twice: np.ndarray = field(default_factory=lambda: NO_ROWS)
    reversals: int = 0  # second answers that differed from the first
    unfinished: Sequence[int] = ()  # the numbers of the sheets that were not answered whole
    imports: Sequence[range] = ()  # the rows of each import since the concept was first taught

    @property
    @abstractmethod
    def pool(self) -> Pool: ...

    @property
    @abstractmethod
    def labels(self) -> Labels: ...

    @property
    @abstractmethod
    def carries(self) -> np.ndarray:
        """For each photo: has it the keyword already?"""

    @property
    @abstractmethod
    def scores(self) -> np.ndarray:
        """Log odds. Where it can be helped, no photo's score has been raised by its own label."""

    @property
    @abstractmethod
    def held_out(self) -> Labels:
        """The answers on photos that the app picked, whose scores owe nothing to them."""

    @property
    @abstractmethod
    def outlook(self) -> Outlook: ...

    @property
    @abstractmethod
    def stage(self) -> Stage: ...

    @cached_property
    def answers(self) -> Labels:
        return self.labels[self.labels.sources == Source.PERSON] + self.checks

    @cached_property
    def confirmed(self) -> np.ndarray:
        rows = self.answers.rows[self.answers.values]
        return rows[~self.carries[rows]]

    @cached_property
    def _open(self) -> np.ndarray:
        """The rows that may yet get the keyword, best first. A yes accepted in bulk is still only the oracle's."""
        is_open, accepted = ~self.carries & (self.scores > NO_CHANCE), self.labels.trusted
        is_open[self.answers.rows] = is_open[accepted.rows[~accepted.values]] = False
        rows = np.flatnonzero(is_open)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    @cached_property
    def withheld(self) -> np.ndarray:
        """Likely photos for which the answers so far do not speak. They wait for a look."""
        likely = self._open[self.scores[self._open] > WORTH_CHECKING]
        if self.threshold is not None or not len(likely):
            return NO_ROWS
        return likely[self._is_unchecked(likely)]

    def _is_unchecked(self, likely: np.ndarray) -> np.ndarray:
        known = np.append(np.flatnonzero(self.carries), self.confirmed)
        return newcomers.unchecked(self.pool, self.imports, likely, known, self._sample, self.promise)

    def _is_nearly_proposed(self, rows: np.ndarray) -> np.ndarray:
        return self.scores[rows] > logit(min(self.promise, HIGHEST_PROMISE)) - 1

    @property
    def _sample(self) -> Labels:
        return self.tested[self._is_nearly_proposed(self.tested.rows)]

    @cached_property
    def unseen(self) -> np.ndarray:
        """The rows that could be proposed, best first."""
        return self._open[~np.isin(self._open, self.withheld)]

    @cached_property
    def tested(self) -> Labels:
        """On a page that is unfinished or accepted in bulk, a person has answered only the mistakes: no sample."""
        labels, tested = self.labels, self.held_out
        partial = np.append(labels.rounds[labels.sources == Source.BULK], self.unfinished)
        tested = tested[~np.isin(tested.rounds, partial)] + self.checks
        return tested[~self.carries[tested.rows]]

    @property
    def _answered_evidence(self) -> Evidence:
        return Evidence(self.scores[self.tested.rows], self.tested.values, self.tested.weights)

    @property
    def _expected_withheld(self) -> float:
        return float(sigmoid(self.scores[self.withheld]).sum())

    @cached_property
    def count(self) -> int:
        """How many photos are proposed unseen."""
        if self.threshold is not None:
            return int((self.outlook.scores >= logit(self.threshold)).sum())
        return self.outlook.count_for(self.promise)

    @property
    def is_vouched_for(self) -> bool:
        """Whether the figures rest on answers from among the proposals."""
        return not self.count or self.outlook.is_sampled(self.count)

    @cached_property
    def _askable_withheld(self) -> np.ndarray:
        return self.withheld[~np.isin(self.withheld, self.barred)]

    @cached_property
    def to_check(self) -> np.ndarray:
        """The withheld photos that a sample could vouch for."""
        return self._askable_withheld[self._is_nearly_proposed(self._askable_withheld)]

    @property
    def waiting(self) -> int:
        """How many photos would be proposed, if only a sample of them had been answered."""
        if self.threshold is not None or self.promise >= ONLY_CONFIRMED:
            return 0
        likely = 0 if self.count else self.outlook.likely(self.promise)
        likely += int((self.scores[self.to_check] > logit(self.promise)).sum())
        return likely if likely > PAGE else 0

    @cached_property
    def slips(self) -> np.ndarray:
        """Answers so unlikely that they are worth asking once more, the least likely first."""
        tested = self.tested[~np.isin(self.tested.rows, np.append(self.asked_twice, self.barred))]
        odds = self.scores[tested.rows] * np.where(tested.values, -1, 1)
        rate = (self.reversals + SLIP_RATE * SLIP_RATE_WEIGHT) / (len(self.asked_twice) + SLIP_RATE_WEIGHT)
        # A wrong yes is written into a file, and a wrong no only loses one tag.
        chances = sigmoid(odds + logit(rate)) * np.where(tested.values, 1, 0.3)
        order = np.argsort(-chances, kind="stable")
        return tested.rows[order[chances[order] >= WORTH_ASKING]]

    @cached_property
    def _askable(self) -> np.ndarray:
        """Places in `unseen`."""
        return np.flatnonzero(~np.isin(self.unseen, self.barred))

    def _next_finds(self, count: int) -> float:
        """How many of the best so many photos that are not proposed are expected to be right."""
        beyond_the_cut = self.outlook.chances[self._askable[self._askable >= self.count][:count]]
        return float(np.sort(np.append(beyond_the_cut, sigmoid(self.scores[self._askable_withheld])))[-count:].sum())

    def sheet(self, count: int, seed: int) -> np.ndarray:
        return self._sheet(count, seed, self._start(count))

    def _start(self, count: int) -> int:
        """A few likely photos are simply confirmed. Of many, those at the cut say most about where it belongs."""
        return self._to_sample if self.count or (self._askable < self._to_sample).sum() > 2 * count else 0

    def _sheet(self, count: int, seed: int, start: int) -> np.ndarray:
        """Likely slips, a random sample of what is or could be proposed, and then the best from a place in `unseen`."""
        slips = self.slips[: max(1, count // 4)]
        waiting = self.to_check[np.argsort(self._clocks(seed, len(self.to_check)))[: count - len(slips)]]
        room, askable = count - len(slips) - len(waiting), self._askable
        within = askable[askable < self._to_sample]
        sample = within[np.argsort(self._clocks(seed, len(within)))[: round(self._sample_share * room)]]
        rest, room = np.setdiff1d(askable, sample), room - len(sample)
        first = max(min(int(np.searchsorted(rest, start)), len(rest) - room), 0)
        best = np.append(self.unseen[rest[first:][:room]], np.setdiff1d(self._askable_withheld, self.to_check))
        best = best[np.argsort(-self.scores[best], kind="stable")[:room]]
        return np.concatenate([waiting, self.unseen[np.sort(sample)], best, slips])

    @property
    def _sample_share(self) -> float:
        # Among many proposals a sample tightens the bound, and so admits more photos than the same looks would find.
        is_settled = 0 < self.count == self._to_sample < MANY and self.is_vouched_for
        return TOP_UP_SHARE if is_settled else SAMPLE_SHARE

    @cached_property
    def _to_sample(self) -> int:
        """The proposals, or those that are nearest to being proposed."""
        if self.threshold is not None or self.promise >= ONLY_CONFIRMED:
            return self.count
        supported = self.outlook.supported(self.promise)[-1]
        return supported if self.count else (supported + self.outlook.likely(self.promise)) // 2

    def _clocks(self, seed: int, count: int) -> np.ndarray:
        return np.random.default_rng([seed, len(self.answers)]).exponential(size=count)

    @property
    @abstractmethod
    def prospect(self) -> Prospect:
        """What the next page is expected to bring."""

    def _gain_from(self, rows: np.ndarray) -> float:
        """For each look: the right tags that it confirms or lets be proposed, if the answers come as expected."""
        outlook, is_left = self.outlook, ~np.isin(self.unseen, rows)
        is_first = ~np.isin(rows, self.slips)
        chances = outlook.chances_at(self.scores[rows]) * is_first
        later = replace(
            outlook,
            scores=outlook.scores[is_left],
            evidence=outlook.evidence + Evidence(self.scores[rows], chances, is_first),
            confirmed=outlook.confirmed + float(chances.sum()),
        )
        count_then = int(is_left[: self.count].sum()) if self.threshold else later.count_for(self.promise)
        gain = chances.sum() + later.chances[:count_then].sum() - outlook.chances[: self.count].sum()
        # The bound moves in steps, so one page may seem to lose what the next wins back.
        return float(max(gain, chances.sum() / 2) / max(len(rows), 1))
