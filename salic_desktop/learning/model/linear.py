"""Linear classifiers, and the small solvers that the default learner is built from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.regions import best_mean
from salic_desktop.learning.scores import sigmoid

NEWTON_STEPS, NEWTON_TOLERANCE, NEWTON_MAX_MOVE = 30, 0.01, 3.0
STEP_TOLERANCE = 0.05  # a rough step will do, since the next one corrects it
LARGEST_DIRECT = 300  # unknowns; past it, forming and factoring the matrix costs more time and memory than iterating


class RegionTerm(NamedTuple):
    focus: np.ndarray  # chooses a photo's best regions
    weights: np.ndarray  # score their mean


@dataclass(frozen=True)
class Classifier:
    weights: np.ndarray
    bias: float
    regions: RegionTerm | None = None

    def __call__(self, features: np.ndarray, packed_regions: np.ndarray | None = None) -> np.ndarray:
        # Matching the types keeps numpy from copying the whole pool to 64 bits.
        scores = features @ self.weights.astype(features.dtype) + features.dtype.type(self.bias)
        if self.regions is None:
            return scores
        if packed_regions is None:
            raise ValueError("This classifier needs the photos' regions too.")
        return scores + best_mean(packed_regions["codes"], self.regions.focus) @ self.regions.weights


def in_working_precision(features: np.ndarray) -> np.ndarray:
    """64 bits for a direct solve. Iterating needs only the 32 that the pool has."""
    return features.astype(float) if min(features.shape) <= LARGEST_DIRECT else features


def solve_iteratively(times: Callable[[np.ndarray], np.ndarray], right: np.ndarray, tolerance: float) -> np.ndarray:
    """Conjugate gradients, for a positive definite matrix that is known only by its product with a vector."""
    # Imported here because it is slow to load, and few labels do not need it.
    from scipy.sparse.linalg import LinearOperator, cg

    return np.asarray(cg(LinearOperator((len(right),) * 2, times, dtype=right.dtype), right, rtol=tolerance)[0])


def ridge(features: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted least squares with a unit penalty."""
    return _solve_penalised(features, weights, (weights * targets) @ features)


def _solve_penalised(features: np.ndarray, weights: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Solves (FᵀWF + I) x = right."""
    scaled = features * np.sqrt(weights)[:, None]
    return np.linalg.solve(scaled.T @ scaled + np.eye(len(right)), right)


def _newton_step(features: np.ndarray, weights: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The same system, but solved only roughly where it is large."""
    if len(right) <= LARGEST_DIRECT:
        return _solve_penalised(features, weights, right)
    weights, right = weights.astype(features.dtype), right.astype(features.dtype)
    return solve_iteratively(lambda x: (weights * (features @ x)) @ features + x, right, STEP_TOLERANCE)


def logistic(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, mean: np.ndarray, deviation: np.ndarray
) -> np.ndarray:
    """The most probable coefficients of a logistic regression, under independent normal priors."""
    features = in_working_precision(features)
    scaled, offset = features * deviation.astype(features.dtype), Classifier(mean, 0)(features)
    basis = None
    if 0 < len(scaled) < min(scaled.shape[1], LARGEST_DIRECT + 1):  # the answer lies in the span of the rows
        values, vectors = np.linalg.eigh(scaled @ scaled.T)
        roots = np.sqrt(np.maximum(values, 1e-9))
        basis, scaled = (vectors / roots, scaled), vectors * roots
    change, odds = np.zeros(scaled.shape[1]), offset.astype(float)
    for _ in range(NEWTON_STEPS if len(scaled) else 0):
        p = sigmoid(odds).clip(1e-6, 1 - 1e-6)
        gradient = (weights * (labels - p)).astype(scaled.dtype) @ scaled - change
        step = _newton_step(scaled, weights * p * (1 - p), gradient)
        moves = scaled @ step
        move = float(np.abs(moves).max())
        share = min(1, NEWTON_MAX_MOVE / max(move, 1e-9))
        change, odds = change + share * step, odds + share * moves
        if move < NEWTON_TOLERANCE:
            break
    return mean + deviation * (change if basis is None else basis[0] @ change @ basis[1])


def log_evidence(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, mean: np.ndarray, deviation: np.ndarray
) -> float:
    """How well that model, with those priors, foretells the labels: Laplace's approximation."""
    coefficients = logistic(features, labels, weights, mean, deviation)
    odds, scaled = features @ coefficients, features * deviation
    fit = -weights @ np.logaddexp(0, np.where(labels, -odds, odds))
    departure = np.square((coefficients - mean) / np.maximum(deviation, 1e-9)).sum()
    scaled *= np.sqrt(weights * sigmoid(odds) * sigmoid(-odds))[:, None]
    return float(fit - departure / 2 - np.linalg.slogdet(scaled @ scaled.T + np.eye(len(scaled)))[1] / 2)
