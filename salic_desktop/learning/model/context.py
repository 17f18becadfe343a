"""What a photo's surroundings say: its own keywords, and the other photos of its folder, event and place.

Each photo is left out of its own group's count, so nothing vouches for itself.
"""

import numpy as np

from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import log_odds


def diligence(verdicts: np.ndarray, matches: np.ndarray, tagged: np.ndarray) -> float:
    """The share of tagged photos showing the concept on which the owner wrote its word."""
    return float(verdicts @ matches / (verdicts @ tagged + 1))


def with_own_words(verdicts: np.ndarray, matches: np.ndarray, tagged: np.ndarray) -> np.ndarray:
    """The verdicts once each photo's own word, or the lack of it on a tagged photo, is counted."""
    written = np.float32(diligence(verdicts, matches, tagged)) * tagged
    known = verdicts * (1 - written) / (1 - verdicts * written)
    return known + matches * (1 - known)


def from_keywords(verdicts: np.ndarray, matches: np.ndarray, tagged: np.ndarray) -> np.ndarray:
    """The log odds against a photo that has other keywords and not this one. A careful owner makes it nearly a no."""
    return np.float32(np.log1p(-diligence(verdicts, matches, tagged))) * tagged * (1 - matches)


def from_groups(pool: Pool, known: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """How much likelier the concept is in each photo's group than in the library, in log odds.

    The groupings often say the same thing, so each photo takes their mean, weighted by how well each is borne out.
    """
    overall = float(np.clip(np.average(known, weights=shares), 1e-4, 1 - 1e-4))
    total, credit = np.zeros(pool.size, np.float32), np.full(pool.size, 1e-9, np.float32)
    for grouping in pool.groupings:
        rows = np.flatnonzero(grouping >= 0)
        groups, weights, values = grouping[rows], shares[rows], known[rows]
        sizes, sums = np.bincount(groups, weights), np.bincount(groups, weights * values)
        if (alike := _likeness_within(sizes, sums, float(weights @ values**2))) > 0:
            doubt = (1 - alike) / alike  # a group is averaged with this many ordinary photos
            share = (sums[groups] - weights * values + doubt * overall) / (sizes[groups] - weights + doubt)
            total[rows] += alike * (log_odds(share) - log_odds(overall))
            credit[rows] += alike
    return total / credit


def _likeness_within(sizes: np.ndarray, sums: np.ndarray, squares: float) -> float:
    """The intraclass correlation, less twice its standard error under chance: 0 for shuffled groups."""
    sizes, sums = sizes[sizes > 0], sums[sizes > 0]
    count, groups = sizes.sum(), len(sizes)
    if groups < 2 or count - groups < 2:
        return 0.0
    between = ((sums**2 / sizes).sum() - sums.sum() ** 2 / count) / (groups - 1)
    within = max((squares - (sums**2 / sizes).sum()) / (count - groups), 1e-9)
    excess = between - within * (1 + 2 * np.sqrt(2 / (groups - 1)))
    typical = (count - (sizes**2).sum() / count) / (groups - 1)
    return float(np.clip(excess / (max(excess, 0) + typical * within), 0, 0.9))
