"""From any scorer's scores and a person's answers to proposals: the cut, its figures, and each photo's probability."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import NO_LABELS, NO_ROWS, Labels, Source
from salic_desktop.learning.model.oracle import Oracle, teach_oracle
from salic_desktop.learning.model.picture_model import VAGUE
from salic_desktop.learning.scores import logit, sigmoid
from salic_desktop.learning.tagging import newcomers, policy
from salic_desktop.learning.tagging.calibration import CERTAIN, Calibration, Evidence, pretested_curves, untested_curves
from salic_desktop.learning.tagging.scorers import NO_CHANCE, Questions, Sample, Scorer
from salic_desktop.learning.tuning import DEFAULT


@dataclass(frozen=True)
class Proposals:
    scorer: Scorer
    promise: float = policy.DEFAULT_PROMISE
    threshold: float | None = None  # set by hand, it takes the place of the promise
    checks: Labels = NO_LABELS  # answered, and never trained on
    barred: np.ndarray = field(default_factory=lambda: NO_ROWS)  # never to be shown
    asked_twice: np.ndarray = field(default_factory=lambda: NO_ROWS)
    reversed: np.ndarray = field(default_factory=lambda: NO_ROWS)  # those whose second answer differed
    unfinished: Sequence[int] = ()  # the numbers of the rounds that were not answered whole
    imports: Sequence[range] = ()  # the rows of each import since the concept was first taught

    @property
    def scores(self) -> np.ndarray:
        return self.scorer.scores

    @cached_property
    def answers(self) -> Labels:
        return self.scorer.labels.answered + self.checks

    @cached_property
    def confirmed(self) -> np.ndarray:
        rows = self.answers.rows[self.answers.values]
        return rows[~self.scorer.carries[rows]]

    @cached_property
    def tested(self) -> Labels:
        """On a page that is unfinished or accepted in bulk, a person has answered only the mistakes: no sample."""
        labels, tested = self.scorer.labels, self.scorer.held_out
        partial = np.append(labels.rounds[labels.sources == Source.BULK], self.unfinished)
        tested = tested[~np.isin(tested.rounds, partial)] + self.checks
        return tested[~self.scorer.carries[tested.rows]]

    @cached_property
    def candidates(self) -> np.ndarray:
        """The rows that may yet get the keyword, best first. A yes accepted in bulk is still only the oracle's."""
        is_open, accepted = ~self.scorer.carries & (self.scores > NO_CHANCE), self.scorer.labels.trusted
        is_open[self.answers.rows] = is_open[accepted.rows[~accepted.values]] = False
        rows = np.flatnonzero(is_open)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    def _is_nearly_proposed(self, rows: np.ndarray) -> np.ndarray:
        return self.scores[rows] > logit(min(self.promise, policy.HIGHEST_PROMISE)) - policy.NEARLY_PROPOSED

    @cached_property
    def sample(self) -> Sample:
        first_newcomer = min((rows.start for rows in self.imports), default=self.scorer.pool.size)
        return Sample(
            self.tested, self.tested[self._is_nearly_proposed(self.tested.rows)], self.promise, first_newcomer
        )

    @cached_property
    def withheld(self) -> np.ndarray:
        """Likely photos for which the answers so far do not speak. They wait for a look."""
        likely = self.candidates[self.scores[self.candidates] > policy.WORTH_WITHHOLDING]
        if self.threshold is not None or not len(likely):
            return NO_ROWS
        known, pool = np.append(np.flatnonzero(self.scorer.carries), self.confirmed), self.scorer.pool
        is_new = newcomers.unchecked(pool, self.imports, likely, known, self.sample.nearly_proposed, self.promise)
        return likely[is_new | self.scorer.must_wait(likely, self.sample)]

    @cached_property
    def unseen(self) -> np.ndarray:
        """The rows that could be proposed, best first."""
        return self.candidates[~np.isin(self.candidates, self.withheld)]

    def _as_evidence(self, answers: Labels, weights: np.ndarray) -> Evidence:
        leads = 1 + np.isin(answers.rows, self.asked_twice) - 2 * np.isin(answers.rows, self.reversed)
        # Someone who goes looking for examples knows what they have found, whatever its score.
        leads = np.where(answers.proposed, leads, CERTAIN)
        return Evidence(self.scores[answers.rows], answers.values, weights, leads)

    @cached_property
    def calibration(self) -> Calibration:
        scorer, answered = self.scorer, self.answers[~self.scorer.carries[self.answers.rows]]
        answered = replace(answered, proposed=answered.proposed & (self.scores[answered.rows] > NO_CHANCE))
        return Calibration(
            self.scores[self.unseen],
            scorer.evidence(self.answers.rows) + self._as_evidence(self.tested, self.tested.weights),
            self._as_evidence(answered, np.ones(len(answered))),
            float(sigmoid(self.scores[self.withheld]).sum()) + scorer.overlooked,
            pretested_curves(scorer.prior) if scorer.prior else untested_curves(),
            scorer.prior.sampling if scorer.prior else policy.UNTESTED_SAMPLING,
            int((~scorer.carries).sum()),
        )

    def probabilities(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """That each photo shows the concept, before its own answer. This is the one figure that the app ever gives."""
        return self.calibration.chances_at(self.scores[rows])

    @cached_property
    def count(self) -> int:
        """How many photos are proposed unseen."""
        if self.threshold is not None:
            return int((self.calibration.chances >= self.threshold).sum())
        return self.calibration.count_for(self.promise)

    @cached_property
    def supported(self) -> int:
        """How many would be, wherever the answers had come from."""
        return self.calibration.supported(self.promise)[-1]

    @property
    def is_vouched_for(self) -> bool:
        """Whether the figures rest on answers from among the proposals."""
        return not self.count or self.calibration.is_sampled(self.count)

    def oracle(self, other_yeses: sparse.csr_array | None = None) -> Oracle:
        scorer = self.scorer
        near_boundary = self.tested[np.abs(self.scores[self.tested.rows]) < VAGUE]
        return teach_oracle(
            scorer.pool, scorer.naming, sigmoid(self.scores), self.answers, near_boundary, DEFAULT, other_yeses
        )

    def askable(self, rows: np.ndarray) -> np.ndarray:
        return rows[~np.isin(rows, self.barred)]

    @cached_property
    def to_check(self) -> np.ndarray:
        """The withheld photos that a sample could vouch for."""
        return self.askable(self.withheld[self._is_nearly_proposed(self.withheld)])

    @cached_property
    def questions(self) -> Questions | None:
        """The most rewarding first, if the scorer knows better than the ranking what to ask."""
        is_open, is_proposed = np.zeros((2, self.scorer.pool.size), bool)
        is_open[self.askable(self.candidates)] = is_proposed[self.unseen[: self.count]] = True
        questions = self.scorer.questions(is_open, is_proposed, self.probabilities)
        return None if questions is None else questions[np.argsort(-questions.worth, kind="stable")]

    @cached_property
    def waiting(self) -> int:
        """How many photos would be proposed, if only a sample of them had been answered."""
        if self.threshold is not None or self.promise >= policy.ONLY_CONFIRMED:
            return 0
        likely = 0 if self.count else self.calibration.likely(self.promise)
        likely += int((self.scores[self.to_check] > logit(self.promise)).sum())
        return likely if likely > policy.FEW_PROPOSALS else 0

    @cached_property
    def slips(self) -> np.ndarray:
        """Answers so unlikely that they are worth asking once more, the least likely first."""
        tested = self.tested[~np.isin(self.tested.rows, np.append(self.asked_twice, self.barred))]
        chances = self.calibration.weights @ self.calibration.chances_of_slips(
            self._as_evidence(tested, tested.weights)
        )
        chances *= np.where(tested.values, 1, policy.COST_OF_WRONG_NO)
        order = np.argsort(-chances, kind="stable")
        return tested.rows[order[chances[order] >= policy.WORTH_ASKING_AGAIN]]
