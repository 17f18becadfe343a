"""Actual gain in hindsight: the AP that each classifier can be expected to have on new photos like the library's.

An answered photo has its answer for truth, and a score from a classifier that was trained without it. Every other
photo has its calibrated chance. Nothing here knows the predicted gain.
"""

from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.model.fitting import FOLDS
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import log_odds, ranked_average_precision, sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.calibration import SCORE_GRID
from salic_desktop.learning.tagging.proposals import Proposals

WORLDS = 40  # sets of true labels that are drawn, to see how far the gain varies
Z_90 = 1.645


class Hindsight:
    def __init__(self, proposals: Proposals, seed: Labels, truths: Labels) -> None:
        """`truths` are imported true labels, which nothing was trained on."""
        self._proposals, self._seed, self._truths = proposals, seed, truths
        labels = proposals.scorer.labels.seen
        is_used = np.ones(proposals.scorer.pool.size, bool)
        is_used[labels.rows[~labels.proposed]] = False  # picked by hand, so never scored without their label
        self._rows = np.flatnonzero(is_used)

    @property
    def has_enough(self) -> bool:
        """Whether the answers have tested the chances that stand in for the truth."""
        proposals = self._proposals
        tests = proposals.calibration.evidence.weights.sum() + len(self._truths)
        # One answer there speaks for a whole face or occasion.
        is_vouched_for = proposals.questions is not None and proposals.count > 0
        has_matches = self._worlds.sum(axis=1).mean() >= policy.FEWEST_MATCHES_FOR_GAIN
        return bool((tests >= policy.FEWEST_FOR_GAIN or is_vouched_for) and has_matches)

    @cached_property
    def _worlds(self) -> np.ndarray:
        """Worlds × photos: whether each shows the concept, under curves drawn by how well they fit the answers."""
        proposals, random = self._proposals, np.random.default_rng(0)
        calibration, scores, answers = proposals.calibration, proposals.scores, proposals.answers
        curves = calibration.curves
        drawn = calibration.draw(WORLDS)
        worlds = np.empty((WORLDS, len(self._rows)), bool)
        for world, curve, slips, hidden in zip(
            worlds, curves(SCORE_GRID)[drawn], curves.slips[drawn], curves.hidden[drawn], strict=True
        ):
            chances = np.interp(scores, SCORE_GRID, curve)
            chances += hidden * chances.mean() * (1 - chances)
            odds = log_odds(chances) + policy.KEYWORD_ODDS * proposals.scorer.carries
            odds[answers.rows] += np.where(answers.values, -slips, slips)
            chances = sigmoid(odds)
            chances[self._truths.rows] = self._truths.values
            world[:] = (random.random(len(chances)) < chances)[self._rows]
        return worlds

    def _precisions(self, scores: np.ndarray) -> np.ndarray:
        """The AP in each world."""
        order = np.argsort(-scores[self._rows], kind="stable")
        return np.array([ranked_average_precision(world[order].astype(np.float32)) for world in self._worlds])

    @cached_property
    def _first(self) -> np.ndarray:
        return self._precisions(_first_scores(self._proposals.scorer.pool, self._seed))

    @property
    def first_ap(self) -> float:
        return float(self._first.mean())

    def gain(self, scores: np.ndarray) -> Interval:
        """With a 90% interval."""
        return self._interval(self._precisions(scores) - self._first)

    def foreseen(self, scores: np.ndarray, settled: np.ndarray) -> Interval:
        """The gain to expect once answers have put the `settled` rows where they belong, in each world."""
        is_settled, precisions = np.isin(self._rows, settled), []
        for world in self._worlds:
            later = np.where(is_settled, np.where(world, np.inf, -np.inf), scores[self._rows])
            precisions.append(ranked_average_precision(world[np.argsort(-later, kind="stable")].astype(np.float32)))
        return self._interval(np.array(precisions) - self._first)

    def _interval(self, gains: np.ndarray) -> Interval:
        matches = self._worlds.sum(axis=1).mean()
        value = float(gains.mean())
        reach = Z_90 * np.sqrt(
            gains.var() + policy.NEW_PHOTOS_DOUBT**2 / max(matches, 1) + (policy.BLIND_SPOTS * (abs(value) + 0.1)) ** 2
        )
        return Interval(*np.clip([value, value - reach, value + reach], -self.first_ap, 1 - self.first_ap).tolist())


def _first_scores(pool: Pool, seed: Labels) -> np.ndarray:
    """Of plain logistic regression on the seed. The seed's own photos are scored without their fold."""
    scores = labels_only(pool, seed)(pool.features)
    folds = np.argsort(np.argsort(seed.values, kind="stable")) % FOLDS
    for fold in np.unique(folds) if len(seed) > FOLDS else ():
        held, others = seed.rows[folds == fold], labels_only(pool, seed[folds != fold])(pool.features)
        # By rank, since a classifier with fewer labels has scores on another scale.
        scores[held] = np.sort(scores)[np.searchsorted(np.sort(others), others[held]).clip(max=pool.size - 1)]
    return scores
