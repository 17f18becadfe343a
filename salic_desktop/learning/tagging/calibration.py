"""How many of a concept's proposals are right, from answers that the classifier had not trained on.

A curve turns a photo's score into its chance of showing the concept, and says how often the person slips. Many curves
are weighed by how well they foretell those answers, and a promise must hold under most of that weight.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.scores import logit, sigmoid
from salic_desktop.learning.tagging import policy

# How finely the sums are worked out.
CURVES, PRETESTED_CURVES, BANDS, STEPS_IN_A_BAND = 3000, 400, 120, 12
SCORE_GRID = np.sinh(np.linspace(-4, 4, 161))  # log odds, closest together near the boundary
CERTAIN = 20  # as a lead: no person's slip is behind it


class Evidence(NamedTuple):
    """Answers on photos that lack the keyword, each with a score that owes nothing to the answer."""

    scores: np.ndarray
    values: np.ndarray  # 1 for yes; or the share of yes, where a row stands for several photos
    weights: np.ndarray  # the frames of a burst count as one photo
    leads: np.ndarray  # how many more times that answer was given than the other: 1, or 0 or 2 after a second look

    def __add__(self, other: "Evidence") -> "Evidence":  # type: ignore[override]
        return Evidence(*map(np.concatenate, zip(self, other, strict=True)))


NO_EVIDENCE = Evidence(*np.zeros((4, 0)))


class Figures(NamedTuple):
    precision: float
    precision_low: float
    recall: float
    recall_low: float
    missing: float
    missing_low: float
    missing_high: float


class Curves(NamedTuple):
    """Each field is a column, with a row for each curve."""

    shift: np.ndarray
    slope_below: np.ndarray
    slope_above: np.ndarray
    errors: np.ndarray  # the share of even the surest photos that are wrong
    slips: np.ndarray  # the log odds that an answer is wrong
    hidden: np.ndarray  # matches that the scores give no sign of, for each one that they do
    outcome: np.ndarray  # a normal deviate, for what the photos turn out to be
    misfit: float
    missing_misfit: float
    misfit_answers: int = 0  # none where the library has tested their shape
    bands: int = BANDS  # how finely the ranking is cut

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Curves × scores."""
        scores = scores.astype(np.float32)
        odds = self.shift + scores * np.where(scores < 0, self.slope_below, self.slope_above)
        return ((1 - self.errors) * sigmoid(odds)).clip(1e-6, 1 - 1e-6)

    def slip_chances(self, leads: np.ndarray) -> np.ndarray:
        return sigmoid(self.slips * leads.astype(np.float32)).clip(1e-12)


def _slips(deviates: np.ndarray) -> np.ndarray:
    return np.minimum(logit(policy.SLIP_RATE) + policy.SLIP_RATE_DOUBT * deviates, logit(policy.MOST_SLIPS)).astype(
        np.float32
    )


@cache
def untested_curves() -> Curves:
    """A fixed sample of the prior, so that the same answers always give the same figures."""
    shift, slope, bend, errors, outcome, slips, hidden = np.random.default_rng(0).standard_normal(
        (7, CURVES, 1), np.float32
    )
    return Curves(
        policy.UNTESTED_SHIFT * shift,
        np.exp(policy.STEEPER_BELOW + policy.UNTESTED_SLOPE * slope + policy.BEND_BELOW * bend),
        np.exp(policy.UNTESTED_SLOPE * slope - policy.BEND_ABOVE * bend),
        sigmoid(policy.SURE_ERRORS + policy.SURE_ERRORS_DOUBT * errors),
        _slips(slips),
        policy.HIDDEN * np.exp(policy.HIDDEN_DOUBT * hidden),
        outcome,
        policy.MISFIT,
        policy.MISSING_MISFIT,
        policy.MISFIT_ANSWERS,
    )


@cache
def pretested_curves(prior: policy.Prior) -> Curves:
    """For scores that are calibrated already, so that one concept departs less."""
    half = np.random.default_rng(0).standard_normal((5, PRETESTED_CURVES // 2, 1), np.float32)
    shift, slope, outcome, slips, hidden = np.concatenate([half, -half], axis=1)
    errors = prior.errors * np.exp(np.roll(shift, 1))  # another curve's deviate is as good as a new one
    # Averaging shifted curves flattens them, so each is steeper by as much, and their mean is the calibration.
    slope = np.exp(prior.slope * slope) * (1 + np.pi * prior.shift**2 / 8) ** 0.5
    hidden = policy.HIDDEN * np.exp(policy.HIDDEN_DOUBT * hidden)
    return Curves(
        prior.shift * shift,
        slope,
        slope,
        errors,
        _slips(slips),
        hidden,
        outcome,
        policy.PRETESTED_MISFIT,
        policy.PRETESTED_MISSING_MISFIT,
        bands=BANDS // 3,
    )


@dataclass(frozen=True)
class Calibration:
    """For the photos that lack the keyword. Proposing `count` means the best so many of the unseen ones."""

    scores: np.ndarray  # of the unseen photos, descending
    evidence: Evidence
    answered: Evidence  # every answer, each weighing 1, whether or not it tests the scores
    beyond: float = 0  # how many more are expected among photos that cannot be proposed
    curves: Curves = field(default_factory=untested_curves)
    fewest: policy.Sampling = policy.UNTESTED_SAMPLING
    lacking: float = np.inf  # how many photos lack the keyword at all

    @cached_property
    def weights(self) -> np.ndarray:
        """Of each curve."""
        scores, values, counts, leads = self.evidence
        chances, slips = self.curves(scores), self.curves.slip_chances(leads)
        says_yes = chances + slips * (1 - 2 * chances)
        fit = np.log(says_yes) @ (values * counts) + np.log1p(-says_yes) @ ((1 - values) * counts)
        slip = sigmoid(self.curves.slips[:, 0])
        differs = 2 * slip * (1 - slip)  # that a second look gives the other answer
        fit += (leads == 0).sum() * np.log(differs) + (leads == 2).sum() * np.log1p(-differs)
        weights = np.exp(fit - fit.max())
        return weights / weights.sum()

    @cached_property
    def _mean_curve(self) -> np.ndarray:
        return self.weights @ self.curves(SCORE_GRID)

    def chances_at(self, scores: np.ndarray) -> np.ndarray:
        """That a photo with each score shows the concept."""
        return np.interp(scores, SCORE_GRID, self._mean_curve)

    @cached_property
    def chances(self) -> np.ndarray:
        """For each unseen photo."""
        return self.chances_at(self.scores)

    def chances_of_slips(self, answers: Evidence) -> np.ndarray:
        """Curves × answers."""
        chances, slips = self.curves(answers.scores), self.curves.slip_chances(answers.leads)
        as_said = np.where(answers.values > 0, chances, 1 - chances)
        return (1 - as_said) * slips / ((1 - as_said) * slips + as_said * (1 - slips))

    @cached_property
    def confirmed(self) -> float:
        return float(self.answered.values @ self.answered.weights)

    @cached_property
    def _slipped(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each curve: the wrong yeses to expect, their variance, and the wrong noes."""
        chances, (_, values, counts, _) = self.chances_of_slips(self.answered), self.answered
        return (
            chances @ (values * counts),
            (chances * (1 - chances)) @ (values * counts),
            chances @ ((1 - values) * counts),
        )

    @cached_property
    def _edges(self) -> np.ndarray:
        """Counts at which the figures are worked out: every one at first, and then ever further apart."""
        size = len(self.scores)
        by_rank = np.geomspace(1, max(size, 1), self.curves.bands).round().astype(int)
        by_score = np.searchsorted(-self.scores, np.linspace(-6, 6, self.curves.bands))
        return np.unique(np.concatenate([[0, size], by_rank.clip(max=size), by_score]))

    @cached_property
    def _expected(self) -> tuple[np.ndarray, np.ndarray]:
        """Curves × edges: how many of the best so many unseen photos should be right, and the variance of that."""
        chances = self.curves(self.scores[(self._edges[:-1] + self._edges[1:]) // 2])
        sums = (np.cumsum(part * np.diff(self._edges), axis=1) for part in (chances, chances * (1 - chances)))
        expected, variance = (np.pad(part, [(0, 0), (1, 0)]) for part in sums)
        misfit = self.curves.misfit**2 * (
            1 + self.curves.misfit_answers / max(self.evidence.weights.sum(), policy.FULL_PAGE)
        )
        return expected, variance + misfit * expected**2

    def _right(self, counts: np.ndarray) -> np.ndarray:
        """Curves × counts: how many are right, of the confirmed photos and the best so many together."""
        places = np.interp(counts, self._edges, np.arange(len(self._edges)))
        before, after = np.floor(places).astype(int), np.ceil(places).astype(int)
        expected, variance = (
            part[:, before] + (part[:, after] - part[:, before]) * (places % 1) for part in self._expected
        )
        wrong_yeses, their_variance, _ = self._slipped
        right = self.confirmed - wrong_yeses[:, None] + expected
        right += self.curves.outcome * np.sqrt(variance + their_variance[:, None])
        # Photos come whole, and no more can be right than there are.
        return np.minimum(np.round(right), self.confirmed + counts).clip(0)

    def is_sampled(self, count: int) -> bool:
        """Whether enough answers came from among the best `count`."""
        scores, _, weights, _ = self.evidence
        is_within = scores >= self.scores[count - 1]
        in_lower_half = is_within & (scores <= self.scores[count // 2]) if count > policy.FEW_PROPOSALS else is_within
        counts = np.array([weights.sum(), weights @ is_within, weights @ in_lower_half])
        return bool((counts >= self.fewest).all())

    @cached_property
    def _mean_precisions(self) -> np.ndarray:
        """Of the confirmed photos with the best one, two, three… unseen ones."""
        right = self.confirmed - self.weights @ self._slipped[0] + np.cumsum(self.chances)
        return right / (self.confirmed + np.arange(1, len(self.scores) + 1))

    def likely(self, promise: float) -> int:
        """The most that would keep the promise on average: what more answers could yet vouch for."""
        is_kept = (self._mean_precisions >= promise) & (self.chances >= policy.LEAST_LIKELY)
        return int(np.flatnonzero(is_kept).max(initial=-1) + 1)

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
        counts = counts[counts <= most]
        is_kept = self._right(counts) >= promise * (self.confirmed + counts) - 1e-6
        return list(counts[(self.weights @ is_kept >= policy.CONFIDENCE) | (counts == 0)].tolist())

    def figures(self, count: int) -> Figures:
        """Of the confirmed photos and the best `count` together."""
        found, total = self._right(np.array([count]))[:, 0], self.confirmed + count
        precision = found / total if total else np.ones(len(found))
        drawn = self.draw(len(self.weights))
        missing = self._missing(count, drawn, len(self.scores))
        # Below the lowest answer the curve is a guess, which proves no photo missing.
        reached = int((self.scores >= self.evidence.scores.min(initial=np.inf)).sum())
        shown_missing = self._missing(count, drawn, max(reached, count))
        recall = found[drawn] / np.maximum(found[drawn] + missing, 1e-9)
        doubt = 1 - policy.CONFIDENCE
        return Figures(
            round(float(self.weights @ precision), 6),
            self._quantile(precision, doubt),
            float(np.median(recall)),
            float(np.quantile(recall, doubt)),
            float(np.median(missing)),
            float(np.quantile(shown_missing, doubt)),
            float(np.quantile(missing, 1 - doubt)),
        )

    def draw(self, count: int) -> np.ndarray:
        """So many curves, each as often as its weight says."""
        drawn = np.searchsorted(np.cumsum(self.weights), (np.arange(count) + 0.5) / count)
        return drawn.clip(max=len(self.weights) - 1)

    def _missing(self, count: int, drawn: np.ndarray, end: int) -> np.ndarray:
        """Among the unseen photos from `count` to `end`.

        Answers say nothing of the hidden share or the outcome, so a curve that is drawn often meets many of each.
        """
        expected, outcome = self._expected[0][drawn], self.curves.outcome[:, 0]
        proposed, last = np.interp([count, end], self._edges, np.arange(len(self._edges))).round().astype(int)
        in_sight = expected[:, last] - expected[:, proposed] + self._slipped[2][drawn] + self.beyond
        easing = (policy.MISSING_ANSWERS / max(len(self.answered.scores), policy.MISSING_ANSWERS)) ** 0.5
        in_sight *= np.exp(-self.curves.missing_misfit * easing * outcome)
        missing = in_sight + self.curves.hidden[:, 0] * (self.confirmed + expected[:, proposed] + in_sight)
        return np.clip(missing - outcome * np.sqrt(missing), 0, self.lacking - self.confirmed - count)

    def _quantile(self, values: np.ndarray, share: float) -> float:
        order = np.argsort(values)
        return float(values[order[np.searchsorted(np.cumsum(self.weights[order]), share)]])
