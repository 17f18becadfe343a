"""The guided path: where a concept stands, and which photos are worth a person's next looks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.learner import NO_ROWS, Learner
from salic_desktop.learning.measure.forecast import FEWEST_PER_SIDE
from salic_desktop.learning.measure.promise import DEFAULT_PROMISE, ONLY_CONFIRMED, Evidence, Outlook
from salic_desktop.learning.model.selection import distinct_best
from salic_desktop.learning.scores import logit, sigmoid

PAGE = 20  # the looks that “a page” means below
FEWEST_ANSWERS = 12  # before the classifier is worth more than examples
ROUNDS_PAY_FROM, ROUND_EVERY = 400, 3  # photos still missing; and the pages from one round to the next
SAMPLE_SHARE, TOP_UP_SHARE = 0.45, 0.1  # of a sheet that tests the proposals: until they are vouched for, and after
MANY = 150  # proposals
FEWEST_FINDS = 0.3  # a page that is expected to find fewer is not worth it
PATIENCE, SMALL_PART = 200, 0.02  # after so many looks, neither is one that finds this part of the whole
SLIP_RATE, SLIP_RATE_WEIGHT, WORTH_ASKING = 0.01, 30, 0.12


class Stage(StrEnum):
    EXAMPLES = "examples"
    ROUND = "round"
    CONFIRM = "confirm"
    DONE = "done"


def _no_labels() -> Labels:
    return Labels.of([], [])


@dataclass(frozen=True)
class Path:
    learner: Learner
    promise: float = DEFAULT_PROMISE
    threshold: float | None = None  # set by hand, it takes the place of the promise
    checks: Labels = field(default_factory=_no_labels)  # answered, and never trained on
    barred: np.ndarray = field(default_factory=lambda: NO_ROWS)  # never to be shown
    asked_twice: np.ndarray = field(default_factory=lambda: NO_ROWS)
    reversals: int = 0  # second answers that differed from the first
    pages_since_round: int = ROUND_EVERY
    unfinished: Sequence[int] = ()  # the numbers of the sheets that were not answered whole

    @cached_property
    def answers(self) -> Labels:
        labels = self.learner.labels
        return labels[labels.sources == Source.PERSON] + self.checks

    @cached_property
    def confirmed(self) -> np.ndarray:
        rows = self.answers.rows[self.answers.values]
        return rows[~self.learner.carries_name[rows]]

    @cached_property
    def scores(self) -> np.ndarray:
        """Where it can be helped, no photo's score has been raised by its own label."""
        fit = self.learner.fit
        scores = fit.scores.copy()
        scores[fit.held_out.labels.rows] = fit.held_out.scores
        return scores

    @cached_property
    def unseen(self) -> np.ndarray:
        """The rows that could be proposed, best first. A yes accepted in bulk is still only the oracle's."""
        is_open, accepted = ~self.learner.carries_name, self.learner.labels.trusted
        is_open[self.answers.rows] = is_open[accepted.rows[~accepted.values]] = False
        rows = np.flatnonzero(is_open)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    @cached_property
    def _tested(self) -> Labels:
        """On a page that is unfinished or accepted in bulk, a person has answered only the mistakes: no sample."""
        labels, tested = self.learner.labels, self.learner.fit.held_out.labels
        partial = np.append(labels.rounds[labels.sources == Source.BULK], self.unfinished)
        tested = tested[~np.isin(tested.rounds, partial)] + self.checks
        return tested[~self.learner.carries_name[tested.rows]]

    @cached_property
    def outlook(self) -> Outlook:
        evidence = Evidence(self.scores[self._tested.rows], self._tested.values, self._tested.weights)
        return Outlook(self.scores[self.unseen], evidence, len(self.confirmed))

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

    @property
    def waiting(self) -> int:
        """How many photos would be proposed, if only a sample of them had been answered."""
        by_promise = self.threshold is None and self.promise < ONLY_CONFIRMED
        likely = self.outlook.likely(self.promise) if by_promise and not self.count else 0
        return likely if likely > PAGE else 0

    @cached_property
    def slips(self) -> np.ndarray:
        """Answers so unlikely that they are worth asking once more, the least likely first."""
        tested = self._tested[~np.isin(self._tested.rows, np.append(self.asked_twice, self.barred))]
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

    @cached_property
    def stage(self) -> Stage:
        if not len(self._askable):
            return Stage.CONFIRM if len(self.slips) else Stage.DONE
        if len(self.learner.labels.trusted) < FEWEST_ANSWERS:
            return Stage.EXAMPLES
        chances = self.outlook.chances
        finds = chances[self._askable[self._askable >= self.count][:PAGE]].sum()
        is_small_part = len(self.answers) >= PATIENCE and finds < SMALL_PART * (len(self.confirmed) + chances.sum())
        is_spent = finds < FEWEST_FINDS or (is_small_part and not self.waiting)
        if is_spent and self.is_vouched_for and not len(self.slips) and len(self.answers) >= 2 * PAGE:
            return Stage.DONE
        out_of_reach = chances[max(self.count, self.outlook.likely(self.promise)) :].sum()
        pays = out_of_reach >= ROUNDS_PAY_FROM and self.promise < ONLY_CONFIRMED
        return Stage.ROUND if pays and self.pages_since_round >= ROUND_EVERY - 1 else Stage.CONFIRM

    def examples(self, count: int, seed: int) -> np.ndarray:
        """Each tenfold step down the ranking gives as many, so some lie near the boundary wherever it is."""
        rows, merit = self.unseen[self._askable], np.zeros(self.learner.pool.size)
        merit[rows] = -self._clocks(seed, len(rows)) * (np.arange(len(rows)) + count / 4)
        chosen = distinct_best(self.learner.pool, rows, merit, count, self.checks.rows, self.learner.tuning)
        chosen = chosen[np.argsort(-self.scores[chosen], kind="stable")] if len(chosen) else rows[:count]
        # Gain is measured from a seed with both sides, so a common concept gets a few sure negatives as well.
        wanted = min(FEWEST_PER_SIDE + 1, count // 5) - int((self.scores[chosen] < -1).sum())
        unlikely = np.setdiff1d(rows[-len(rows) // 4 :], chosen)
        unlikely = unlikely[np.argsort(self._clocks(seed, len(unlikely)))[: max(wanted, 0)]]
        return np.append(chosen[len(unlikely) :], unlikely)

    def sheet(self, count: int, seed: int) -> np.ndarray:
        """Likely slips, a random sample of what is or could be proposed, and then the best of the rest."""
        slips = self.slips[: max(1, count // 4)]
        room, askable = count - len(slips), self._askable
        within = askable[askable < self._to_sample]
        # Among many proposals a sample tightens the bound, and so admits more photos than the same looks would find.
        is_settled = 0 < self.count == self._to_sample < MANY and self.is_vouched_for
        share = TOP_UP_SHARE if is_settled else SAMPLE_SHARE
        sample = within[np.argsort(self._clocks(seed, len(within)))[: round(share * room)]]
        rest = np.setdiff1d(askable, sample)
        # A few likely photos are simply confirmed. Of many, those at the cut say most about where it belongs.
        start = int(np.searchsorted(rest, self._to_sample if self.count or len(within) > 2 * count else 0))
        start = max(min(start, len(rest) - (room - len(sample))), 0)
        places = np.sort(np.append(sample, rest[start:][: room - len(sample)]))
        return np.append(self.unseen[places], slips)

    @cached_property
    def _to_sample(self) -> int:
        """The proposals, or those that are nearest to being proposed."""
        if self.threshold is not None or self.promise >= ONLY_CONFIRMED:
            return self.count
        supported = self.outlook.supported(self.promise)[-1]
        return supported if self.count else (supported + self.outlook.likely(self.promise)) // 2

    def _clocks(self, seed: int, count: int) -> np.ndarray:
        return np.random.default_rng([seed, len(self.answers)]).exponential(size=count)
