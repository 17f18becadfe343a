"""The default way to learn a concept: its seed page, its review rounds and its hands-free rounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.evidence import Batch, Labels, Source, Topic
from salic_desktop.learning.model.oracle import Oracle, teach_oracle
from salic_desktop.learning.model.picture_model import Fit, learn
from salic_desktop.learning.model.selection import distinct_best, for_review, score_pool
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import average_precision

NO_ROWS = np.zeros(0, int)
HANDS_FREE_ROUNDS, HANDS_FREE_PER_SIDE, FEWEST_LABELS = 5, 25, 3
POSITIVE_FLOOR, NEGATIVE_FLOOR = 0.65, 0.85  # on P(S|T)
SETTLED = 0.9995  # the correlation of successive classifiers' scores
TOLERATED_LOSS = 0.02  # in AP on the person's labels
LOW_TRUST = 0.3
SEED_NET = 0.08  # the share of the pool that likely positives are drawn from
INFORMATIVE_FLOOR = 0.5  # on P(S|V): further out, a tag that contradicts the picture is usually wrong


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
    DISAGREED = "disagreed"
    SETTLED = "settled"


@dataclass(frozen=True)
class Learner:
    """One concept at one moment. Everything it gives follows from these fields, with no randomness."""

    pool: Pool
    topic: Topic
    labels: Labels

    @cached_property
    def fit(self) -> Fit:
        return learn(self.pool, self.topic, self.labels)

    @cached_property
    def oracle(self) -> Oracle:
        return teach_oracle(self.pool, self.fit, self.labels)

    @cached_property
    def scored(self) -> Batch:
        return score_pool(self.pool, self.fit, self.oracle)

    @cached_property
    def carries_name(self) -> np.ndarray:
        """For each photo: does it have the concept's own keyword? A similar one is only evidence."""
        return self.pool.strongest(self.topic.own) == 1

    def plus(self, labels: Labels) -> "Learner":
        return Learner(self.pool, self.topic, self.labels[~np.isin(self.labels.rows, labels.rows)] + labels)

    @property
    def tags(self) -> Tags:
        if not self.pool.tagged.any():
            return Tags.NONE
        if self.fit.prior.trust >= LOW_TRUST:
            return Tags.USEFUL
        matching = self.pool.strongest(self.topic.relevance) > 0.5
        if np.delete(matching, self.labels.seen.rows).sum() < 10:
            return Tags.FEW_MATCH
        return Tags.MISLEADING

    def suggest(self, count: int, barred: np.ndarray = NO_ROWS, checks: np.ndarray = NO_ROWS) -> Batch:
        """Photos for a person to judge. One that only the oracle has labelled may be among them."""
        allowed = self._all_but(self.labels.seen.rows, barred, checks)
        return for_review(self.pool, self.fit, self.scored, self.labels, allowed, checks, count)

    def propose_seed(self, count: int, seed: int, barred: np.ndarray = NO_ROWS, checks: np.ndarray = NO_ROWS) -> Batch:
        """A broad sample of likely positives, half of them without the concept's word, and of likely negatives."""
        allowed = self._all_but(self.labels.seen.rows, barred, checks)
        luck = np.random.default_rng([seed, len(self.labels)]).random(self.pool.size)
        try:
            scores, scored = self.fit.scores, self.scored
        except NothingToLearnFrom:
            rows = distinct_best(self.pool, np.flatnonzero(allowed), luck, count, checks)
            return Batch(rows, np.zeros(len(rows), bool), *np.full((3, len(rows)), 0.5))
        named = self.pool.strongest(self.topic.relevance) > 0.9
        # A sample that is too pure teaches only the easy cases, so even a rare concept draws from a wide net.
        guess = max(count, SEED_NET * self.pool.size)
        likely = scores >= np.quantile(scores, max(0.6, 1 - guess / self.pool.size))
        likely |= named & (scores > np.quantile(scores, 0.7))
        unlikely = ~likely & ~named & (scores <= np.quantile(scores, 1 - min(0.5, self.fit.prevalence)))
        chosen, half = NO_ROWS, (count + 1) // 2
        for group, merit, until in (
            (likely & named, luck, half // 2),
            (likely, luck - named, half),
            (unlikely, luck, count),
        ):
            rows, shunned = np.setdiff1d(np.flatnonzero(allowed & group), chosen), np.append(checks, chosen)
            chosen = np.append(chosen, distinct_best(self.pool, rows, merit, until - len(chosen), shunned))
        return scored[chosen[np.argsort(-scores[chosen])]].on_side(likely)

    def _all_but(self, *excluded: np.ndarray) -> np.ndarray:
        allowed = np.ones(self.pool.size, bool)
        allowed[np.concatenate(excluded)] = False
        return allowed

    def oracle_batch(self, per_side: int, barred: np.ndarray = NO_ROWS, checks: np.ndarray = NO_ROWS) -> Batch:
        """Photos that the tags are sure enough of to label unseen. An untagged photo never is one."""
        scored = self.scored
        sure = scored.p_t >= np.where(scored.positive, POSITIVE_FLOOR, NEGATIVE_FLOOR)
        sure &= ~scored.positive | (self.fit.prior.photo_scores > 0)  # other tags only echo the classifier
        informative = scored.p_v > INFORMATIVE_FLOOR
        allowed = self._all_but(self.labels.rows, barred, checks) & self.pool.tagged & sure & informative
        positives = distinct_best(self.pool, np.flatnonzero(allowed & scored.positive), scored.p_vt, per_side, checks)
        # A missing tag is weak evidence, and negatives added on their own push real positives out.
        negatives = np.flatnonzero(allowed & ~scored.positive)
        rows = np.append(positives, distinct_best(self.pool, negatives, scored.p_vt, len(positives), checks))
        return scored[rows[np.argsort(-scored.p_vt[rows], kind="stable")]]


class HandsFree:
    """Iterating runs rounds and yields each one that is kept; `reason` then says why they stopped."""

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
            before, seen = self.learner, self.learner.labels.seen
            if before.fit.prior.trust < LOW_TRUST:
                self.reason = Stop.UNRELIABLE_TAGS
                return
            batch = before.oracle_batch(HANDS_FREE_PER_SIDE, self._barred, self._checks)
            if len(batch) < FEWEST_LABELS:
                self.reason = Stop.EXHAUSTED
                return
            number = before.labels.rounds.max(initial=0) + 1
            after = before.plus(Labels.of(batch.rows, batch.positive, rounds=number, sources=Source.ORACLE))
            was, now = (average_precision(seen.values, state.fit.scores[seen.rows]) for state in (before, after))
            if now < was - TOLERATED_LOSS:
                self.reason = Stop.DISAGREED
                return
            self.learner = after
            yield batch
            if np.corrcoef(before.fit.scores, after.fit.scores)[0, 1] > SETTLED:
                self.reason = Stop.SETTLED
                return
