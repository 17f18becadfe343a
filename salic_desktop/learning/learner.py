"""The default way to learn a concept: its seed page, its review rounds and its hands-free rounds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import cast

import numpy as np

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.evidence import NO_ROWS, Batch, Labels, Source, Topic, reliability
from salic_desktop.learning.model.fitting import Fit, learn
from salic_desktop.learning.model.oracle import Naming, Oracle, teach_oracle
from salic_desktop.learning.model.picture_model import VAGUE
from salic_desktop.learning.model.selection import distinct_best, for_review, score_pool
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tuning import DEFAULT, Tuning

HANDS_FREE_ROUNDS, HANDS_FREE_PER_SIDE = 5, 10  # as long as five rounds that a person answers


class Tags(StrEnum):
    """What the learner makes of the library's tags for a concept."""

    USEFUL = "useful"
    NONE = "none"
    FEW_MATCH = "few match"
    MISLEADING = "misleading"


class Stop(StrEnum):
    """Why hands-free rounds ended."""

    LIMIT = "limit"
    UNRELIABLE_TAGS = "unreliable tags"
    EXHAUSTED = "exhausted"


@dataclass(frozen=True)
class Learner:
    """One concept at one moment. Everything it gives follows from these fields, with no randomness."""

    pool: Pool
    topic: Topic
    labels: Labels
    tuning: Tuning = DEFAULT

    @property
    def fit(self) -> Fit:
        # In Python 3.11 cached_property has one lock for all learners, so that no two could train at once.
        if "_fit" not in vars(self):
            vars(self)["_fit"] = learn(self.pool, self.topic, self.labels, self.tuning)
        return cast(Fit, vars(self)["_fit"])

    @cached_property
    def naming(self) -> Naming:
        topic, trust = self.topic, self.fit.tag_trust
        against = self.pool.strongest(topic.against) if topic.against.any() else 0
        return Naming(
            trust * self.fit.matches, against, trust * topic.relevance(self.tuning.synonym_floor) - topic.against
        )

    @cached_property
    def oracle(self) -> Oracle:
        tested, scores, _ = self.fit.held_out
        near_boundary = tested[(tested.rounds > 0) & (np.abs(scores) < VAGUE)]
        verdicts = sigmoid(self.fit.picture_scores)
        return teach_oracle(self.pool, self.naming, verdicts, self.labels.trusted, near_boundary, self.tuning)

    @cached_property
    def scored(self) -> Batch:
        return score_pool(self.fit, self.oracle, self.tuning)

    @cached_property
    def carries_name(self) -> np.ndarray:
        """For each photo: does it have the concept's own keyword? A similar one is only evidence."""
        return self.pool.strongest(self.topic.own) == 1

    def plus(self, labels: Labels) -> "Learner":
        return replace(self, labels=self.labels[~np.isin(self.labels.rows, labels.rows)] + labels)

    @property
    def tags(self) -> Tags:
        if not self.pool.tagged.any():
            return Tags.NONE
        if self.fit.tag_trust >= 0.5:
            return Tags.USEFUL
        return Tags.MISLEADING if np.delete(self.fit.matches, self.labels.seen.rows).sum() >= 3 else Tags.FEW_MATCH

    def suggest(self, count: int, barred: np.ndarray = NO_ROWS, checks: np.ndarray = NO_ROWS) -> Batch:
        """Photos for a person to judge. One that only the oracle has labelled may be among them."""
        allowed = self._all_but(self.labels.seen.rows, barred, checks)
        return for_review(self.pool, self.fit, self.scored, allowed, checks, count, self.tuning)

    def propose_seed(self, count: int, seed: int, barred: np.ndarray = NO_ROWS, checks: np.ndarray = NO_ROWS) -> Batch:
        """Likely positives and likely negatives, half and half, however rare or common the concept is."""
        rows = np.flatnonzero(self._all_but(self.labels.seen.rows, barred, checks))
        clocks = np.random.default_rng([seed, len(self.labels)]).exponential(size=self.pool.size)
        try:
            scores = self.fit.scores
        except NothingToLearnFrom:
            rows = distinct_best(self.pool, rows, -clocks, count, checks, self.tuning)
            return Batch(rows, np.zeros(len(rows), bool), *np.full((3, len(rows)), 0.5))
        ranks = np.empty(self.pool.size)
        ranks[np.argsort(-scores, kind="stable")] = np.arange(1, self.pool.size + 1)
        # Each tenfold step down the ranking gives as many: the surest, and near misses wherever the boundary lies.
        top = rows[ranks[rows] <= self.pool.size / 3]
        likely = distinct_best(self.pool, top, -clocks * (ranks + count / 4), (count + 1) // 2, checks, self.tuning)
        rest = np.setdiff1d(rows, top if len(rows) - len(top) >= count else likely)
        unlikely = distinct_best(self.pool, rest, -clocks, count - len(likely), np.append(checks, likely), self.tuning)
        chosen = np.append(likely, unlikely)
        return self.scored[chosen[np.argsort(ranks[chosen])]].on_side(np.isin(np.arange(self.pool.size), likely))

    def _all_but(self, *excluded: np.ndarray) -> np.ndarray:
        allowed = np.ones(self.pool.size, bool)
        allowed[np.concatenate(excluded)] = False
        return allowed

    def oracle_batch(self, per_side: int, barred: np.ndarray = NO_ROWS, checks: np.ndarray = NO_ROWS) -> Batch:
        """Photos that the tags are sure enough of to label unseen. An untagged photo never is one."""
        scored = self.scored
        usable = self._all_but(self.labels.rows, barred, checks) & (scored.p_v > 0) & self.pool.tagged
        usable &= scored.p_t >= max(self.tuning.sure_enough, 0.501)
        sides = (np.flatnonzero(usable & (scored.positive == side)) for side in (True, False))
        rows = np.concatenate(
            [distinct_best(self.pool, one, scored.p_vt, per_side, checks, self.tuning) for one in sides]
        )
        return scored[rows[np.argsort(-scored.p_vt[rows], kind="stable")]]


class HandsFree:
    """Iterating runs rounds and yields each one; `reason` then says why they stopped."""

    def __init__(
        self,
        learner: Learner,
        rounds: int = HANDS_FREE_ROUNDS,
        barred: np.ndarray = NO_ROWS,
        checks: np.ndarray = NO_ROWS,
    ) -> None:
        self.learner, self._rounds, self._barred, self._checks = learner, rounds, barred, checks
        self.reason = Stop.LIMIT

    def __iter__(self) -> Iterator[Batch]:
        for _ in range(self._rounds):
            if self.learner.tags != Tags.USEFUL:
                self.reason = Stop.UNRELIABLE_TAGS
                return
            if not len(batch := self.learner.oracle_batch(HANDS_FREE_PER_SIDE, self._barred, self._checks)):
                self.reason = Stop.EXHAUSTED
                return
            number = self.learner.labels.rounds.max(initial=0) + 1
            added = Labels.of(batch.rows, batch.positive, reliability(batch.p_t), number, sources=Source.ORACLE)
            self.learner = self.learner.plus(added)
            yield batch
