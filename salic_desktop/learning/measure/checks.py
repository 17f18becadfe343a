"""Actual gain from a few check photos: which to ask about, and what their answers say of the whole library."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.scores import sigmoid

SHARE_FOR_AP, SHARE_UNIFORM = 0.3, 0.1  # of the draws; the rest go where the two classifiers disagree
DRAW_SLOPE = 1.3
# A constant, the classifiers' mean score, and their difference: neither classifier is presumed the better.
EXPECTED, UNCERTAINTY = np.array([0, 2.5, 0]), np.array([2, 1.2, 2])
CORRECTION = 0.8  # a little under 1 trades a small bias for less noise
Z_90 = 1.7  # the normal 1.645, widened because the variance is itself estimated


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Rankings:
    """Two classifiers' scores over the photos that neither was trained on."""

    seed: np.ndarray
    now: np.ndarray
    prevalence: float

    def features(self) -> np.ndarray:
        seed, now = ((scores - scores.mean()) / max(scores.std(), 1e-9) for scores in (self.seed, self.now))
        mean = (seed + now) / 2
        return np.column_stack([np.ones(len(mean)), mean - np.quantile(mean, 1 - self.prevalence), now - seed])


def draw_checks(rankings: Rankings, taken: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows in random order, and for each the chance that any one draw had of being that row.

    Chances follow how far a photo's label could move the gain, and no photo has none.
    """
    guess = sigmoid(DRAW_SLOPE * rankings.features()[:, 1])
    doubt = np.sqrt(guess * (1 - guess))
    before, after = _expected_ap(guess, rankings.seed)[1], _expected_ap(guess, rankings.now)[1]
    parts = (1 - SHARE_FOR_AP, abs(after - before) * doubt), (SHARE_FOR_AP, abs(after) * doubt)
    size = sum(share * part / max(part.sum(), 1e-12) for share, part in parts) + np.full(
        len(guess), SHARE_UNIFORM / len(guess)
    )
    free = np.setdiff1d(np.arange(len(size)), taken)
    count = min(count, len(free))
    # Exponential order sampling: the photos whose clocks ring before the first one left out.
    random = np.random.default_rng([seed, len(taken)])
    clocks = random.exponential(size=len(free)) / size[free]
    order = np.argsort(clocks)
    deadline = clocks[order[count]] if count < len(free) else np.inf
    rows = random.permutation(free[order[:count]])
    return rows, -np.expm1(-size[rows] * deadline) / max(count, 1)


class Measurement:
    """A smooth model of the labels, corrected by the check photos' inverse-probability-weighted errors."""

    def __init__(self, rankings: Rankings, rows: np.ndarray, values: np.ndarray, chances: np.ndarray) -> None:
        features = rankings.features()
        self._rankings, self._rows = rankings, rows
        self._truth = sigmoid(features @ logistic(features[rows], values, np.ones(len(rows)), EXPECTED, UNCERTAINTY))
        expected = self._truth[rows]
        self._errors = values - expected
        self._error_variance = (self._errors**2 + expected * (1 - expected)) / 2
        self._truth[rows] = values
        # How many unchecked photos each check photo speaks for.
        self._others = np.maximum(1 / (len(rows) * chances) - 1, 0) * (len(rows) < len(features))
        self._seed_ap = _expected_ap(self._truth, rankings.seed)

    def _corrected(self, value: float, influence: np.ndarray, lowest: float) -> Interval:
        pulls = influence[self._rows] * self._others
        value += CORRECTION * float(pulls @ self._errors)
        reach = Z_90 * float(np.sqrt(pulls**2 @ self._error_variance))
        return Interval(*np.clip([value, value - reach, value + reach], lowest, 1).tolist())

    def average_precision(self, scores: np.ndarray) -> Interval:
        return self._corrected(*_expected_ap(self._truth, scores), lowest=0)

    def gain(self, scores: np.ndarray) -> Interval:
        value, influence = _expected_ap(self._truth, scores)
        return self._corrected(value - self._seed_ap[0], influence - self._seed_ap[1], lowest=-1)


def _expected_ap(truth: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """AP, and its derivative by each photo's probability of being positive."""
    order = np.argsort(-scores, kind="stable")
    ranked, ranks = truth[order], np.arange(1, len(truth) + 1)
    precision, total = (np.cumsum(ranked) - ranked + 1) / ranks, max(float(ranked.sum()), 1e-9)
    value = float(ranked @ precision) / total
    lift_below = np.cumsum((ranked / ranks)[::-1])[::-1] - ranked / ranks
    influence = np.empty(len(truth))
    influence[order] = (precision + lift_below - value) / total
    return value, influence
