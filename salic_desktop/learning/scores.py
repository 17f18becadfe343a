"""The SALIC paper's equations, and average precision."""

import numpy as np
from numpy.typing import ArrayLike

MAX_P_V = 0.99  # at 1, Eq. 4 would ignore the tags
MAX_P_T = 0.999


def sigmoid(x: ArrayLike) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(x))


def logit(p: float) -> float:
    return float(np.log(p / (1 - p)))


def log_odds(chances: np.ndarray | float) -> np.ndarray:
    """Finite even for a certainty."""
    clipped = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def informativeness(margin: ArrayLike) -> np.ndarray:
    """P(S|V), Eq. 6: 1 on the hyperplane, and 0 from the edge of the margin outwards."""
    return np.maximum(0, 1 - np.abs(margin))


def platt(tag_margin: ArrayLike, a: float, b: float) -> np.ndarray:
    """P(S|T) for the positive side, Eq. 8."""
    return sigmoid(-(a * np.asarray(tag_margin) + b))


def confidence(p_positive: ArrayLike, positive: ArrayLike) -> np.ndarray:
    """P(S|T) for the given side: Eq. 8 for a positive, and its complement, Eq. 9, for a negative."""
    return np.where(positive, p_positive, 1 - np.asarray(p_positive))


def fuse(p_v: ArrayLike, p_t: ArrayLike) -> np.ndarray:
    """P(S|V,T), Eq. 4 with P(S) = 0.5. Where one input is 0 and the other 1 it is 0/0, and taken as 0."""
    v, t = np.asarray(p_v, float), np.asarray(p_t, float)
    select, dismiss = v * t, (1 - v) * (1 - t)
    return select / np.where(select > 0, select + dismiss, 1)


def average_precision(positives: np.ndarray, scores: np.ndarray) -> float:
    """`positives` may hold probabilities, which gives the AP to expect."""
    return float(ranked_average_precision(np.asarray(positives, float)[np.argsort(-scores, kind="stable")]))


def ranked_average_precision(positives: np.ndarray) -> np.ndarray:
    """The same along the last axis, which is already in rank order."""
    found = np.cumsum(positives, axis=-1)
    precision = (found - positives + 1) / np.arange(1, positives.shape[-1] + 1)
    return (positives * precision).sum(axis=-1) / np.maximum(positives.sum(axis=-1), 1e-12)
