"""Linear classifiers, and the two small solvers that the default learner is built from."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.learning.scores import sigmoid

NEWTON_STEPS, NEWTON_TOLERANCE, NEWTON_MAX_MOVE = 30, 0.01, 3.0


@dataclass(frozen=True)
class Classifier:
    weights: np.ndarray
    bias: float

    def __call__(self, features: np.ndarray) -> np.ndarray:
        # Matching the types keeps numpy from copying the whole pool to 64 bits.
        return features @ self.weights.astype(features.dtype) + features.dtype.type(self.bias)


def ridge(features: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted least squares with a unit penalty, in the dual when there are fewer rows than columns."""
    root = np.sqrt(weights)
    scaled = features * root[:, None]
    if len(scaled) < scaled.shape[1]:
        return scaled.T @ np.linalg.solve(scaled @ scaled.T + np.eye(len(scaled)), root * targets)
    return np.linalg.solve(scaled.T @ scaled + np.eye(scaled.shape[1]), scaled.T @ (root * targets))


def logistic(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, mean: np.ndarray, deviation: np.ndarray
) -> np.ndarray:
    """The most probable coefficients of a logistic regression, under independent normal priors."""
    scaled, offset = features * deviation, features @ mean
    basis = None
    if 0 < len(scaled) < scaled.shape[1]:  # the answer lies in the span of the rows
        values, vectors = np.linalg.eigh(scaled @ scaled.T)
        roots = np.sqrt(np.maximum(values, 1e-9))
        basis, scaled = (vectors / roots, scaled), vectors * roots
    change = np.zeros(scaled.shape[1])
    for _ in range(NEWTON_STEPS if len(scaled) else 0):
        moved = scaled @ change
        p = sigmoid(offset + moved).clip(1e-6, 1 - 1e-6)
        step = ridge(scaled, moved + (labels - p) / (p * (1 - p)), weights * p * (1 - p)) - change
        move = np.abs(scaled @ step).max()
        change += step * min(1, NEWTON_MAX_MOVE / max(move, 1e-9))
        if move < NEWTON_TOLERANCE:
            break
    return mean + deviation * (change if basis is None else basis[0] @ change @ basis[1])
