"""The concept's own learner as a scorer. Only answers vouch for it."""

from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import NO_LABELS, Labels, Source
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.model.oracle import Naming, teach_oracle
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.scorers import Scorer
from salic_desktop.learning.tuning import DEFAULT


class LearnerScorer(Scorer):
    def __init__(self, learner: Learner) -> None:
        self.learner, self.pool, self.labels = learner, learner.pool, learner.labels

    @property
    def carries(self) -> np.ndarray:
        return self.learner.carries_name

    @cached_property
    def scores(self) -> np.ndarray:
        fit = self.learner.fit
        scores = fit.scores.copy()
        scores[fit.held_out.labels.rows] = fit.held_out.scores
        return scores + policy.COMPANY_SHARE * self._company(sigmoid(scores))

    def _company(self, chances: np.ndarray) -> np.ndarray:
        """The oracle's log odds, centred so that they reorder the doubtful photos and do not move the boundary."""
        answers = self.labels[self.labels.sources == Source.PERSON]
        odds = teach_oracle(self.pool, self.naming, chances, answers, NO_LABELS, DEFAULT).log_odds
        usual = np.average(odds, weights=chances * (1 - chances) * ~self.carries + 1e-12)
        return np.where(self.carries, 0, odds - usual)  # a keyword must not vouch for itself in the audit

    @property
    def held_out(self) -> Labels:
        return self.learner.fit.held_out.labels

    @property
    def naming(self) -> Naming:
        return self.learner.naming
