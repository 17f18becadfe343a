"""The survey of the owner's keywords as a scorer, for an adopted keyword. The keywords themselves vouch for it."""

from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords.survey import Candidates, Company, Survey
from salic_desktop.learning.keywords.trust import Trust
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.calibration import CERTAIN, Evidence
from salic_desktop.learning.tagging.scorers import NO_CHANCE, Sample, Scorer
from salic_desktop.learning.tagging.vouching import Verdict, verdict_on

BIN = 0.25  # log odds within which the keyworded photos are counted together


class SurveyScorer(Scorer):
    prior = policy.SURVEY_PRIOR

    def __init__(self, survey: Survey, keyword: int, labels: Labels, trust: Trust) -> None:
        self.survey, self.keyword, self.trust = survey, keyword, trust
        self.pool, self.labels = survey.pool, labels

    @cached_property
    def carries(self) -> np.ndarray:
        return self.survey.carries(self.keyword)

    @cached_property
    def _candidates(self) -> Candidates:
        return self.survey.candidates(self.keyword, self.labels.trusted)

    @cached_property
    def surveyed(self) -> np.ndarray:
        """The scores before the library's answers have shifted them."""
        scores = np.full(self.pool.size, NO_CHANCE, np.float32)
        scores[self._candidates.rows] = self._candidates.scores
        return scores

    @cached_property
    def scores(self) -> np.ndarray:
        """The shifts are for lacking the keyword."""
        scores, rows = self.surveyed.copy(), self._candidates.rows
        scores[rows] += self.trust.shifts[self.survey.companies[rows]] * ~self.carries[rows]
        return scores

    @cached_property
    def held_out(self) -> Labels:
        picked = self.labels.trusted[self.labels.trusted.proposed]
        return picked[self.scores[picked.rows] > NO_CHANCE]

    @property
    def region_direction(self) -> np.ndarray | None:
        """The mean of the photos that have it would point at the usual scenery."""
        return self.survey.fitting_meaning(self.keyword)

    def chances_before_answers(self, rows: np.ndarray) -> list[float | None]:
        return list(sigmoid(self.surveyed[rows]).tolist())

    def evidence(self, answered: np.ndarray) -> Evidence:
        """The owner writes a keyword at most as often as it is right, so this understates the share that is."""
        rows, scores = self._candidates
        is_test = self.survey.keyworded[rows] & ~np.isin(rows, answered)
        bins, places, counts = np.unique(np.round(scores[is_test] / BIN), return_inverse=True, return_counts=True)
        shares = np.bincount(places, self.carries[rows[is_test]], len(bins)) / counts
        weight = min(1, policy.MOST_OWNED / max(int(self.carries.sum()), 1))
        return Evidence(bins * BIN, shares, weight * counts, np.full(len(bins), CERTAIN))

    @property
    def overlooked(self) -> float:
        return self.survey.overlooked(self.keyword)

    def _own_sample(self, sample: Sample) -> int:
        return int((self.surveyed[sample.tested.rows] > 0).sum())

    def _is_borne_out(self, sample: Sample) -> bool:
        return self.trust.is_borne_out or self._own_sample(sample) >= policy.TRUST_ANSWERS

    def must_wait(self, likely: np.ndarray, sample: Sample) -> np.ndarray:
        """An occasion with no keywords may hold the neighbours' dog, which only this keyword's own answers can tell."""
        if not self._is_borne_out(sample):
            return np.ones(len(likely), bool)
        is_alone = self.survey.companies == Company.ALONE
        said = sample.nearly_proposed.values[is_alone[sample.nearly_proposed.rows]]
        if (verdict := verdict_on(said, sample.promise)) == Verdict.REFUTED:
            return is_alone[likely]
        return is_alone[likely] & (likely < sample.first_newcomer) & (verdict == Verdict.OPEN)

    def needs_more(self, sample: Sample) -> bool:
        """Until the library's keywords are borne out, each of the largest gives one short page."""
        return self._is_borne_out(sample) or self._own_sample(sample) < policy.TRUST_PER_KEYWORD - 2

    @property
    def is_outgrown(self) -> bool:
        """The answers say yes so much more often than the owner wrote it, that the keywords are a poor guide."""
        answers = self.labels.answered
        answers = answers[answers.proposed & ~self.carries[answers.rows]]
        forecast = sigmoid(self.surveyed[answers.rows])
        excess, deviation = (answers.values - forecast).sum(), (forecast @ (1 - forecast)) ** 0.5
        return bool(excess > max(policy.SURPRISE * deviation, policy.FAR_OFF * len(answers), policy.SHORT_PAGE / 2))
