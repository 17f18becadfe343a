"""The concept's own learner as a scorer. Only answers vouch for it."""

from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import NO_LABELS, Labels
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.model.oracle import Naming, group_scores
from salic_desktop.learning.scores import log_odds
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.scorers import Sample, Scorer
from salic_desktop.learning.tagging.vouching import Verdict, verdict_on
from salic_desktop.learning.tuning import DEFAULT


def _as_picked(scores: np.ndarray, rounds: np.ndarray) -> np.ndarray:
    """An earlier classifier picked these as likely. One that now scores far below its page is likelier than it seems.

    Left as they are, such photos would make the unseen ones with those low scores look better than they are.
    """
    raised = scores.copy()
    for page in (rounds == number for number in np.unique(rounds[rounds > 0])):
        raised[page] += policy.PICKED_PULL * np.maximum(np.median(scores[page]) - scores[page], 0)
    return raised


class LearnerScorer(Scorer):
    def __init__(self, learner: Learner, ceiling: float | None = None) -> None:
        """For a keyword that nothing seems to predict, `ceiling` is how often it is on even its likeliest photos."""
        self.learner, self.pool, self.labels, self._ceiling = learner, learner.pool, learner.labels, ceiling

    @property
    def is_blind_guess(self) -> bool:
        picked = self.labels.answered[self.labels.answered.proposed]
        return self._ceiling is not None and picked.values.sum() < policy.FEWEST_TO_VOUCH

    @property
    def carries(self) -> np.ndarray:
        return self.learner.carries_name

    @cached_property
    def scores(self) -> np.ndarray:
        fit = self.learner.fit
        scores = fit.scores.copy()
        scores[fit.held_out.labels.rows] = _as_picked(fit.held_out.scores, fit.held_out.labels.rounds)
        if self.is_blind_guess:
            highest = log_odds(min(self._ceiling or 0, policy.BLIND_GUESS) + 1 / self.pool.size)
            scores -= max(scores[~self.carries].max(initial=highest) - highest, 0)
        return scores

    @property
    def new_photo_scores(self) -> np.ndarray:
        """Of the model that it would export, which knows no tags or albums."""
        fit = self.learner.fit
        scores = fit.picture_scores.copy()
        scores[fit.held_out.labels.rows] = fit.held_out.picture_scores
        return scores

    @property
    def held_out(self) -> Labels:
        return self.learner.fit.held_out.labels

    @property
    def naming(self) -> Naming:
        return self.learner.naming

    @property
    def region_direction(self) -> np.ndarray | None:
        return term.focus if (term := self.learner.fit.classifier.regions) else None

    def _is_elsewhere(self, answers: Labels) -> np.ndarray:
        """For each photo: is the concept rarer in its folder, event and place than in the library?"""
        return group_scores(self.pool, self.carries, answers, DEFAULT) < 0

    def must_wait(self, likely: np.ndarray, sample: Sample) -> np.ndarray:
        """Where a keyword goes by the album, as a place does, only answers can tell another album's look-alikes."""
        by_keywords = self._is_elsewhere(NO_LABELS)
        said = sample.nearly_proposed.values[by_keywords[sample.nearly_proposed.rows]]
        if verdict_on(said, sample.promise) == Verdict.VOUCHED:
            return np.zeros(len(likely), bool)
        return (by_keywords & self._is_elsewhere(self.labels.answered))[likely]
