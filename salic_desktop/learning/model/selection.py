"""Choosing a batch: rank by Eq. 4, then thin the ranking so that the photos differ."""

import numpy as np

from salic_desktop.learning.evidence import Batch, Labels
from salic_desktop.learning.model.oracle import Oracle
from salic_desktop.learning.model.picture_model import WEIGHT_VARIANCE, Fit
from salic_desktop.learning.pool import NEAR_DUPLICATE, Pool
from salic_desktop.learning.scores import MAX_P_T, MAX_P_V, confidence, fuse, informativeness

MARGIN = 5.5  # in log odds
STEERED_P_V = 0.65  # the cap on Eq. 6 when tags are reliable: the lower it is, the more they count in Eq. 4
STEERING_PHOTOS = 1000  # with fewer tagged photos, few are both informative and well tagged
SMALLEST_SIDE = 0.3
SHORTLIST_FACTOR, CHUNK = 3, 128
LABEL_NOISE = 5.0
RECENT_LABELS = 400


def score_pool(pool: Pool, fit: Fit, oracle: Oracle) -> Batch:
    """Every photo's side and three scores, in pool order."""
    steering = oracle.reliability * min(1, pool.tagged.sum() / min(STEERING_PHOTOS, pool.size / 2))
    p_v = np.minimum(informativeness(fit.scores.astype(float) / MARGIN), MAX_P_V + steering * (STEERED_P_V - MAX_P_V))
    positive = np.where(oracle.p_positive == 0.5, fit.scores > 0, oracle.p_positive > 0.5)
    p_t = np.minimum(confidence(oracle.p_positive, positive), MAX_P_T)
    return Batch(np.arange(pool.size), positive, p_v, p_t, fuse(p_v, p_t))


def for_review(pool: Pool, fit: Fit, scored: Batch, labels: Labels, allowed: np.ndarray, shunned: np.ndarray,
               count: int) -> Batch:  # fmt: skip
    """`count` photos, or all that are left. No near-duplicate of a `shunned` row is among them."""
    # Eq. 4 ties under the cap and beyond the margin; nearness to the boundary then decides.
    merit = scored.p_vt - 1e-9 * np.abs(fit.scores)
    sides = [
        distinct_best(pool, np.flatnonzero(allowed & side), merit, SHORTLIST_FACTOR * count, shunned)
        for side in (scored.positive, ~scored.positive)
    ]
    least = int(SMALLEST_SIDE * count)
    both = np.concatenate(sides)
    positives = int(np.clip(scored.positive[both[np.argsort(-merit[both])[:count]]].sum(), least, count - least))
    positives = min(max(positives, count - len(sides[1])), len(sides[0]))
    quotas = [positives, count - positives]
    shortlist = np.concatenate([rows[: SHORTLIST_FACTOR * quota] for rows, quota in zip(sides, quotas, strict=True)])
    chosen = _most_novel(pool, scored[shortlist], labels.seen.rows[-RECENT_LABELS:], quotas)
    return scored[chosen[np.argsort(-merit[chosen], kind="stable")]]


def distinct_best(pool: Pool, rows: np.ndarray, merit: np.ndarray, count: int, shunned: np.ndarray) -> np.ndarray:
    """The best `count` rows, passing over near-duplicates of a better one or of a `shunned` one."""
    chosen: list[int] = []
    taken = pool.unit_rows(shunned)
    while len(rows) and len(chosen) < count:
        best = np.argpartition(-merit[rows], CHUNK)[:CHUNK] if len(rows) > CHUNK else np.arange(len(rows))
        chunk, rows = np.sort(rows[best]), np.delete(rows, best)
        chunk = chunk[np.argsort(-merit[chunk], kind="stable")]
        units = pool.unit_rows(chunk)
        free, alike = ~(units @ taken.T > NEAR_DUPLICATE).any(axis=1), units @ units.T > NEAR_DUPLICATE
        for index in range(len(chunk)):
            if free[index]:
                free[index + 1 :] &= ~alike[index, index + 1 :]
        chosen += chunk[free].tolist()
        taken = np.vstack([taken, units[free]])
    return np.array(chosen[:count], int)


def _most_novel(pool: Pool, shortlist: Batch, labelled: np.ndarray, quotas: list[int]) -> np.ndarray:
    """Greedily, the photos that the labelled ones and those already chosen explain least."""
    candidates, known = pool.features[shortlist.rows].astype(float), pool.features[labelled].astype(float)
    noise, shared = LABEL_NOISE / WEIGHT_VARIANCE, known @ candidates.T
    explained = shared.T @ np.linalg.solve(known @ known.T + noise * np.eye(len(known)), shared)
    covariance, units = candidates @ candidates.T - explained, pool.unit_rows(shortlist.rows)
    variance, left = covariance.diagonal() + noise, np.where(shortlist.positive, *quotas)
    factors, chosen = np.zeros((sum(quotas), len(shortlist))), list[int]()  # a Cholesky factor, a row per choice
    while (left > 0).any():
        best, done = int(np.argmax(np.where(left > 0, variance * (shortlist.p_vt + 1e-6), -1))), len(chosen)
        factors[done] = (covariance[best] - factors[:done, best] @ factors[:done]) / np.sqrt(variance[best])
        variance -= factors[done] ** 2
        chosen.append(best)
        left[shortlist.positive == shortlist.positive[best]] -= 1
        left[units @ units[best] > NEAR_DUPLICATE] = left[best] = 0
    return shortlist.rows[chosen]
