"""The concept's own learner as a scorer. Only answers vouch for it."""

from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.tagging.scorers import Scorer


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
        return scores

    @property
    def held_out(self) -> Labels:
        return self.learner.fit.held_out.labels
