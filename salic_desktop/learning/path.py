"""The guided path of one concept: first examples, rounds while they pay, and confirm sheets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.measure.forecast import FEWEST_PER_SIDE
from salic_desktop.learning.measure.promise import ONLY_CONFIRMED, Outlook
from salic_desktop.learning.model.selection import distinct_best
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.route import FULL_PAGE, PAGE, Prospect, Route, Stage

FEWEST_ANSWERS = 12  # before the classifier is worth more than examples
ROUNDS_PAY_FROM, ROUND_EVERY = 400, 3  # photos still missing; and the pages from one round to the next
FEWEST_FINDS = 0.3  # a page that is expected to find fewer is not worth it
PATIENCE, SMALL_PART = 200, 0.02  # after so many looks, neither is one that finds this part of the whole


@dataclass(frozen=True)
class Path(Route):
    """The route on which the concept's own learner gives the scores, and only answers vouch for them."""

    learner: Learner
    pages_since_round: int = ROUND_EVERY

    @property
    def pool(self) -> Pool:
        return self.learner.pool

    @property
    def labels(self) -> Labels:
        return self.learner.labels

    @property
    def carries(self) -> np.ndarray:
        return self.learner.carries_name

    @property
    def held_out(self) -> Labels:
        return self.learner.fit.held_out.labels

    @cached_property
    def scores(self) -> np.ndarray:
        fit = self.learner.fit
        scores = fit.scores.copy()
        scores[fit.held_out.labels.rows] = fit.held_out.scores
        return scores

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.scores[self.unseen], self._answered_evidence, len(self.confirmed), self._expected_withheld)

    @cached_property
    def stage(self) -> Stage:
        if not len(self._askable):
            return Stage.CONFIRM if len(self.slips) or len(self._askable_withheld) else Stage.DONE
        if len(self.labels.trusted) < FEWEST_ANSWERS:
            return Stage.EXAMPLES
        chances, finds = self.outlook.chances, self._next_finds(PAGE)
        is_small_part = len(self.answers) >= PATIENCE and finds < SMALL_PART * (len(self.confirmed) + chances.sum())
        is_spent = finds < FEWEST_FINDS or (is_small_part and not self.waiting and not len(self.to_check))
        if is_spent and self.is_vouched_for and not len(self.slips) and len(self.answers) >= 2 * PAGE:
            return Stage.DONE
        out_of_reach = chances[max(self.count, self.outlook.likely(self.promise)) :].sum()
        pays = out_of_reach >= ROUNDS_PAY_FROM and self.promise < ONLY_CONFIRMED and not len(self.to_check)
        return Stage.ROUND if pays and self.pages_since_round >= ROUND_EVERY - 1 else Stage.CONFIRM

    @cached_property
    def prospect(self) -> Prospect:
        if self.stage == Stage.DONE:
            return Prospect(0, 0)
        if self.stage == Stage.EXAMPLES:
            return Prospect(FULL_PAGE, float(self.outlook.chances.sum()) / (6 * FULL_PAGE))
        # Those that wait for a sample take about three pages to vouch for.
        return Prospect(FULL_PAGE, self._gain_from(self.sheet(FULL_PAGE, 0)) + self.waiting / (3 * FULL_PAGE))

    def examples(self, count: int, seed: int) -> np.ndarray:
        """Each tenfold step down the ranking gives as many, so some lie near the boundary wherever it is."""
        rows, merit = self._open[~np.isin(self._open, self.barred)], np.zeros(self.pool.size)
        merit[rows] = -self._clocks(seed, len(rows)) * (np.arange(len(rows)) + count / 4)
        chosen = distinct_best(self.pool, rows, merit, count, self.checks.rows, self.learner.tuning)
        chosen = chosen[np.argsort(-self.scores[chosen], kind="stable")] if len(chosen) else rows[:count]
        # Gain is measured from a seed with both sides, so a common concept gets a few sure negatives as well.
        wanted = min(FEWEST_PER_SIDE + 1, count // 5) - int((self.scores[chosen] < -1).sum())
        unlikely = np.setdiff1d(rows[-len(rows) // 4 :], chosen)
        unlikely = unlikely[np.argsort(self._clocks(seed, len(unlikely)))[: max(wanted, 0)]]
        return np.append(chosen[len(unlikely) :], unlikely)
