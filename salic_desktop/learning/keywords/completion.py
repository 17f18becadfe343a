"""The route of an adopted keyword: the survey gives the scores, and the owner's own keywords vouch for them."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords.survey import Candidates, Setting, Survey
from salic_desktop.learning.keywords.trust import FEWEST_ANSWERS, KEYWORD_WEIGHT, Trust
from salic_desktop.learning.measure.newcomers import FEWEST_SAMPLED, is_refuted
from salic_desktop.learning.measure.promise import Evidence, Outlook, tested_curves
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.route import FULL_PAGE, NO_CHANCE, TOP_UP_SHARE, Prospect, Route, Stage
from salic_desktop.learning.scores import sigmoid

SHORT_PAGE, FULL_FAVOUR = 12, 1.1  # a full page is less of an interruption
MOST_OWNED = 150  # more photos than this with the keyword add no certainty, since their mistakes come by the album
FEWEST = 0, 2, 0  # the whole library has tested the scores, so a few of its own among the proposals will do
BIN = 0.25  # log odds within which the keyworded photos are counted together
LEAST_CHANCE = 0.1  # of the photos on a page that is worth showing
SURPRISE, FAR_OFF = 3.0, 0.25  # deviations, and the share of the answers, by which they must miss their forecast


@dataclass(frozen=True)
class Completion(Route):
    survey: Survey
    keyword: int
    given: Labels
    trust: Trust

    @property
    def pool(self) -> Pool:
        return self.survey.pool

    @property
    def labels(self) -> Labels:
        return self.given

    @cached_property
    def carries(self) -> np.ndarray:
        return self.survey.carries(self.keyword)

    @cached_property
    def held_out(self) -> Labels:
        picked = self.given.trusted[self.given.trusted.proposed]
        return picked[self.scores[picked.rows] > NO_CHANCE]

    @cached_property
    def _candidates(self) -> Candidates:
        return self.survey.candidates(self.keyword, self.given.trusted)

    @cached_property
    def surveyed(self) -> np.ndarray:
        """The scores before the library's answers have shifted them."""
        scores = np.full(self.pool.size, NO_CHANCE, np.float32)
        scores[self._candidates.rows] = self._candidates.scores
        return scores

    @cached_property
    def scores(self) -> np.ndarray:
        scores, rows = self.surveyed.copy(), self._candidates.rows
        scores[rows] += self.trust.shifts[self.survey.settings[rows]]
        return scores

    @cached_property
    def _owners_evidence(self) -> Evidence:
        """The owner writes a keyword at most as often as it is right, so this errs on the safe side."""
        rows, scores = self._candidates
        is_test = self.survey.keyworded[rows] & ~np.isin(rows, self.answers.rows)
        bins, places, counts = np.unique(np.round(scores[is_test] / BIN), return_inverse=True, return_counts=True)
        shares = np.bincount(places, self.carries[rows[is_test]], len(bins)) / counts
        weight = min(1, MOST_OWNED / max(int(self.carries.sum()), 1))
        return Evidence(bins * BIN, shares, weight * counts)

    @cached_property
    def outlook(self) -> Outlook:
        beyond = self._expected_withheld + self.survey.overlooked(self.keyword)
        evidence = self._owners_evidence + self._answered_evidence
        return Outlook(self.scores[self.unseen], evidence, len(self.confirmed), beyond, tested_curves(), FEWEST)

    @cached_property
    def _own_sample(self) -> int:
        return int((self.surveyed[self.tested.rows] > 0).sum())

    @property
    def _is_borne_out(self) -> bool:
        return self.trust.is_borne_out or self._own_sample >= FEWEST_ANSWERS

    def _is_unchecked(self, likely: np.ndarray) -> np.ndarray:
        """An occasion with no keywords may hold the neighbours' dog, which only this keyword's own answers can tell."""
        if not self._is_borne_out:
            return np.ones(len(likely), bool)
        first_newcomer = min((rows.start for rows in self.imports), default=self.pool.size)
        is_alone = self.survey.settings == Setting.ALONE
        said = self._sample.values[is_alone[self._sample.rows]]
        waits = super()._is_unchecked(likely)
        if is_refuted(said, self.promise):
            return waits | is_alone[likely]
        return waits | (is_alone[likely] & (likely < first_newcomer) & (len(said) < FEWEST_SAMPLED))

    @property
    def _sample_share(self) -> float:
        return TOP_UP_SHARE * (self.count > FULL_PAGE and len(self._sample) < FEWEST_SAMPLED)

    @cached_property
    def stage(self) -> Stage:
        is_spent = self._next_finds(SHORT_PAGE) < LEAST_CHANCE * SHORT_PAGE
        return Stage.DONE if is_spent and not len(self.slips) and not len(self.to_check) else Stage.CONFIRM

    @cached_property
    def _best_page(self) -> tuple[float, int, int]:
        """Its gain, size and start. Answers on doubtful photos may vouch for the surer ones above them."""
        likely = max(self.outlook.likely(self.promise), self.count)
        pages = itertools.product((SHORT_PAGE, FULL_PAGE), {self.count, (self.count + likely) // 2, likely})
        gains = ((self._gain_from(self._sheet(size, 0, start)), size, start) for size, start in pages)
        return max(gains, key=lambda page: page[0] * (FULL_FAVOUR if page[1] == FULL_PAGE else 1))

    def _start(self, count: int) -> int:
        return self._best_page[2]

    @cached_property
    def prospect(self) -> Prospect:
        if self.stage == Stage.DONE:
            return Prospect(0, 0)
        if not len(self.to_check):
            return Prospect(self._best_page[1], self._best_page[0])
        # Until the library's keywords are borne out, each of the largest gives a few answers.
        is_wanted = self._is_borne_out or self._own_sample < KEYWORD_WEIGHT - 2
        unlocked = is_wanted * self.waiting / FULL_PAGE
        return Prospect(SHORT_PAGE, self._gain_from(self._sheet(SHORT_PAGE, 0, self.count)) + unlocked)

    @property
    def is_outgrown(self) -> bool:
        """The answers say yes so much more often than the owner wrote it, that the keywords are a poor guide."""
        forecast, values = sigmoid(self.surveyed[self.answers.rows]), self.answers.values
        was_picked = self.answers.proposed & ~self.carries[self.answers.rows]
        excess, variance = (values - forecast) @ was_picked, (forecast * (1 - forecast)) @ was_picked
        return bool(excess > max(SURPRISE * variance**0.5, FAR_OFF * was_picked.sum(), SHORT_PAGE / 2))
