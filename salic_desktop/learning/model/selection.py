"""Choosing a batch: rank by Eq. 4, give each kind of photo its share, and pass over near-duplicates."""

import numpy as np

from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.model.fitting import Fit
from salic_desktop.learning.model.oracle import Oracle
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import MAX_P_T, MAX_P_V, confidence, fuse, informativeness
from salic_desktop.learning.tuning import Tuning

CHUNK = 128  # this bounds the work, and hardly changes the choice
LEAST_INSIDE = 0.05  # of the library


def margin_of(fit: Fit, tuning: Tuning) -> float:
    """In log odds. Like an SVM's, it widens where the sides lie far apart, and so is never empty."""
    return max(tuning.margin, float(np.quantile(np.abs(fit.picture_scores), LEAST_INSIDE)))


def score_pool(fit: Fit, oracle: Oracle, tuning: Tuning) -> Batch:
    """Every photo's side and three scores, in pool order."""
    p_v = np.minimum(informativeness(fit.picture_scores.astype(float) / margin_of(fit, tuning)), MAX_P_V)
    positive = np.where(oracle.p_positive == 0.5, fit.scores > 0, oracle.p_positive > 0.5)
    p_t = np.minimum(confidence(oracle.p_positive, positive), MAX_P_T)
    return Batch(np.arange(len(p_v)), positive, p_v, p_t, fuse(p_v, p_t))


def for_review(
    pool: Pool,
    fit: Fit,
    scored: Batch,
    allowed: np.ndarray,
    shunned: np.ndarray,
    count: int,
    tuning: Tuning,
) -> Batch:
    """`count` photos, or all that are left. No near-duplicate of a `shunned` row is among them."""
    merit = scored.p_vt + 1e-9 * (1e3 - np.abs(fit.picture_scores))  # Eq. 4 ties at the cap and beyond the margin
    least = int(tuning.smallest_side * count)
    chosen = np.zeros(0, int)

    def take(group: np.ndarray, in_all: int) -> np.ndarray:
        """More from the group, until it has so many of the batch."""
        wanted = min(in_all - int(group[chosen].sum()), count - len(chosen))
        if wanted <= 0:
            return chosen
        rows = np.setdiff1d(np.flatnonzero(allowed & group), chosen)
        return np.append(chosen, distinct_best(pool, rows, merit, wanted, np.append(shunned, chosen), tuning))

    # With a P(S|T) of 0.5, untagged photos would never win, and the mistakes among them would never be seen.
    untagged_share = min(1 - float(pool.tagged.mean()), 1 - 2 * tuning.smallest_side)
    everything = np.ones(pool.size, bool)
    for group, in_all in (
        (~pool.tagged, round(untagged_share * count)),
        (scored.positive, least),
        (~scored.positive, least),
        (everything, count),
    ):
        chosen = take(group, in_all)
    return scored[chosen[np.argsort(-merit[chosen], kind="stable")]]


def distinct_best(
    pool: Pool, rows: np.ndarray, merit: np.ndarray, count: int, shunned: np.ndarray, tuning: Tuning
) -> np.ndarray:
    """The best `count` rows, passing over near-duplicates of a better one or of a `shunned` one."""
    chosen: list[int] = []
    taken = pool.unit_rows(shunned)
    while len(rows) and len(chosen) < count:
        best = np.argpartition(-merit[rows], CHUNK)[:CHUNK] if len(rows) > CHUNK else np.arange(len(rows))
        chunk, rows = np.sort(rows[best]), np.delete(rows, best)
        chunk = chunk[np.argsort(-merit[chunk], kind="stable")]
        units = pool.unit_rows(chunk)
        free = ~(units @ taken.T > tuning.near_duplicate).any(axis=1)
        alike = units @ units.T > tuning.near_duplicate
        for index in range(len(chunk)):
            if free[index]:
                free[index + 1 :] &= ~alike[index, index + 1 :]
        chosen += chunk[free].tolist()
        taken = np.vstack([taken, units[free]])
    return np.array(chosen[:count], int)
