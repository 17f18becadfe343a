"""How many of a concept's proposals are right, from answers that the classifier had not trained on.

A curve turns a photo's score into its chance of showing the concept. Many curves are weighed by how well they
foretell those answers, and a promise must hold under most of that weight.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import policy

# How finely the sums are worked out. They change no figure by more than its rounding.
CURVES, PRETESTED_CURVES, BANDS, STEPS_IN_A_BAND = 3000, 300, 120, 12


class Evidence(NamedTuple):
    """Answers on photos that lack the keyword, each with a score that owes nothing to the answer."""

    scores: np.ndarray
    values: np.ndarray  # 1 for yes; or the share of yes, where a row stands for several photos
    weights: np.ndarray  # the frames of a burst count as one photo

    def __add__(self, other: "Evidence") -> "Evidence":  # type: ignore[override]
        return Evidence(*map(np.concatenate, zip(self, other, strict=True)))


NO_EVIDENCE = Evidence(np.zeros(0), np.zeros(0), np.zeros(0))


class Figures(NamedTuple):
    precision: float
    precision_low: float
    recall: float
    missing: float
    missing_high: float


class Curves(NamedTuple):
    shift: np.ndarray
    slope_below: np.ndarray
    slope_above: np.ndarray
    errors: np.ndarray  # the share of even the surest photos that are wrong
    outcome: np.ndarray  # a normal deviate, for what the photos turn out to be
    bands: int = BANDS  # how finely the ranking is cut

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Curves × scores."""
        scores = scores.astype(np.float32)
        odds = self.shift + scores * np.where(scores < 0, self.slope_below, self.slope_above)
        return ((1 - self.errors) * sigmoid(odds)).clip(1e-6, 1 - 1e-6)


@cache
def untested_curves() -> Curves:
    """A fixed sample of the prior, so that the same answers always give the same figures."""
    shift, slope, bend, errors, outcome = np.random.default_rng(0).standard_normal((5, CURVES, 1), np.float32)
    below = np.exp(policy.STEEPER_BELOW + policy.UNTESTED_SLOPE * slope + policy.BEND_BELOW * bend)
    above = np.exp(policy.UNTESTED_SLOPE * slope - policy.BEND_ABOVE * bend)
    errors = sigmoid(policy.SURE_ERRORS + policy.SURE_ERRORS_DOUBT * errors)
    return Curves(policy.UNTESTED_SHIFT * shift, below, above, errors, outcome)


@cache
def pretested_curves() -> Curves:
    """For scores that have been calibrated on the whole library already, so that one concept departs less."""
    half = np.random.default_rng(0).standard_normal((3, PRETESTED_CURVES // 2, 1), np.float32)
    shift, slope, outcome = np.concatenate([half, -half], axis=1)
    # Averaging shifted curves flattens them, so each is steeper by as much, and their mean is the calibration.
    slope = np.exp(policy.PRETESTED_SLOPE * slope) * (1 + np.pi * policy.PRETESTED_SHIFT**2 / 8) ** 0.5
    return Curves(policy.PRETESTED_SHIFT * shift, slope, slope, np.zeros_like(shift), outcome, BANDS // 3)


@dataclass(frozen=True)
class Calibration:
    """For the photos that lack the keyword. Proposing `count` means the best so many of the unseen ones."""

    scores: np.ndarray  # of the unseen photos, descending
    evidence: Evidence
    confirmed: float
    beyond: float = 0  # how many more are expected among photos that cannot be proposed
    curves: Curves = field(default_factory=untested_curves)
    fewest: policy.Sampling = policy.UNTESTED_SAMPLING

    @cached_property
    def _weights(self) -> np.ndarray:
        chances = self.curves(self.evidence.scores)
        _, values, counts = self.evidence
        fit = np.log(chances) @ (values * counts) + np.log1p(-chances) @ ((1 - values) * counts)
        weights = np.exp(fit - fit.max())
        return weights / weights.sum()

    @cached_property
    def _edges(self) -> np.ndarray:
        """Counts at which the figures are worked out: every one at first, and then ever further apart."""
        size = len(self.scores)
        by_rank = np.geomspace(1, max(size, 1), self.curves.bands).round().astype(int)
        by_score = np.searchsorted(-self.scores, np.linspace(-6, 6, self.curves.bands))
        return np.unique(np.concatenate([[0, size], by_rank.clip(max=size), by_score]))

    @cached_property
    def _band_chances(self) -> np.ndarray:
        return self.curves(self.scores[(self._edges[:-1] + self._edges[1:]) // 2])

    @cached_property
    def chances(self) -> np.ndarray:
        """For each unseen photo, that it shows the concept."""
        return np.repeat(self._weights @ self._band_chances, np.diff(self._edges))

    def chances_at(self, scores: np.ndarray) -> np.ndarray:
        return self._weights @ self.curves(scores)

    @cached_property
    def _right(self) -> np.ndarray:
        """Curves × edges: how many of the best so many are right."""
        chances, sizes = self._band_chances, np.diff(self._edges)
        expected, variance = (np.cumsum(part * sizes, axis=1) for part in (chances, chances * (1 - chances)))
        spread = np.sqrt(variance + (policy.MISFIT * expected) ** 2)
        return np.pad((expected + self.curves.outcome * spread).clip(0, self._edges[1:]), [(0, 0), (1, 0)])

    def is_sampled(self, count: int) -> bool:
        """Whether enough answers came from among the best `count`. The surest half cannot speak for the other."""
        scores, _, weights = self.evidence
        is_within = scores >= self.scores[count - 1]
        in_lower_half = is_within & (scores <= self.scores[count // 2]) if count > policy.FEW_PROPOSALS else is_within
        counts = np.array([weights.sum(), weights @ is_within, weights @ in_lower_half])
        return bool((counts >= self.fewest).all())

    def likely(self, promise: float) -> int:
        """The most that would keep the promise on average: what more answers could yet vouch for."""
        precision = (self.confirmed + np.cumsum(self.chances)) / (self.confirmed + np.arange(1, len(self.scores) + 1))
        return int(np.flatnonzero((precision >= promise) & (self.chances >= policy.LEAST_LIKELY)).max(initial=-1) + 1)

    def count_for(self, promise: float) -> int:
        """The most that can be proposed under the promise."""
        return next((count for count in self.supported(promise)[::-1] if count and self.is_sampled(count)), 0)

    def supported(self, promise: float) -> list[int]:
        """The counts that keep it by the curves alone, wherever the answers came from."""
        if promise >= policy.ONLY_CONFIRMED:
            return [0]
        most = self.likely(promise)
        coarse = self._keeping(self._edges, promise, most)
        band_end = self._edges[self._edges > coarse[-1]].min(initial=self._edges[-1])
        fine = np.unique(np.linspace(coarse[-1], band_end, STEPS_IN_A_BAND).astype(int))
        return coarse + self._keeping(fine, promise, most)[1:]

    def _keeping(self, counts: np.ndarray, promise: float, most: int) -> list[int]:
        is_kept = np.floor(self.confirmed + self._right_among(counts)) >= promise * (self.confirmed + counts) - 1e-6
        is_supported = (self._weights @ is_kept >= policy.CONFIDENCE) & (counts <= most)
        return list(counts[is_supported | (counts == 0)].tolist())

    def _right_among(self, counts: np.ndarray) -> np.ndarray:
        """Curves × counts, which may lie between the edges."""
        places = np.interp(counts, self._edges, np.arange(len(self._edges)))
        before, after = self._right[:, np.floor(places).astype(int)], self._right[:, np.ceil(places).astype(int)]
        return before + (after - before) * (places % 1)

    def figures(self, count: int) -> Figures:
        """Of the confirmed photos and the best `count` together."""
        right = self._right_among(np.array([count]))[:, 0]
        beyond = self.beyond * np.exp(policy.BEYOND_DOUBT * self.curves.outcome[:, 0])
        found, missing = self.confirmed + right, np.maximum(self._right[:, -1] - right, 0) + beyond
        total = self.confirmed + count
        precision, recall = found / total if total else np.ones(len(found)), found / np.maximum(found + missing, 1e-9)
        return Figures(
            self._mean(precision),
            # Photos come whole: with one of ten in doubt, the bound is nine in ten.
            float(np.floor(self._low(found) + 1e-6) / total) if total else 1.0,
            self._mean(recall),
            self._mean(missing),
            -self._low(-missing),
        )

    def _mean(self, values: np.ndarray) -> float:
        return round(float(self._weights @ values), 6)

    def _low(self, values: np.ndarray) -> float:
        order = np.argsort(values)
        return float(values[order[np.searchsorted(np.cumsum(self._weights[order]), 1 - policy.CONFIDENCE)]])
