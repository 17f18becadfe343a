"""How likely each occasion is to be a keyword's, from what it shares with those that are.

Each cue's rate is learnt for the keyword. So “the same place in another year” comes to mean yes for a cabin, and no
for a trip.
"""

import numpy as np

from salic_desktop.learning.occasions.occasions import Occasions
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import policy

YEAR = 365.2425
MOST_KNOWN = 200  # bounds the work


def chances_by_cues(occasions: Occasions, pool: Pool, verdicts: np.ndarray) -> np.ndarray:
    """`verdicts` has the chance that each occasion's own keywords and answers give it, and NaN where it has none."""
    known = np.flatnonzero(verdicts > 0.5)
    known = known[:: 1 + len(known) // MOST_KNOWN]
    chances = np.full(len(verdicts), policy.NO_CUE)
    if not len(known):
        return chances
    cues, is_elsewhere = _cues(occasions, pool, known)
    is_tested, hits = np.isfinite(verdicts), np.nan_to_num(verdicts)
    for name, applies in cues.items():
        for group, factor in (applies & ~is_elsewhere, 1), (applies & is_elsewhere, policy.ELSEWHERE):
            # No occasion's own verdict counts towards its chance.
            others_hits, others = hits[group].sum() - hits[group], is_tested[group].sum() - is_tested[group]
            rates = (others_hits + policy.CUE_STRENGTH * factor * policy.CUES[name]) / (others + policy.CUE_STRENGTH)
            chances[group] = np.maximum(chances[group], np.minimum(rates, policy.SUREST_CUE))
    return chances


def _cues(occasions: Occasions, pool: Pool, known: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Which occasions each cue applies to, and which lie far from every known one. Matrices are occasions × known."""
    is_other = np.arange(len(occasions.sizes))[:, None] != known
    starts, ends = occasions.starts[:, None], occasions.ends[:, None]
    after, before = starts - occasions.ends[known], occasions.starts[known] - ends
    gaps = np.where(is_other, np.maximum(after, before), np.nan)
    distances = np.where(is_other, _distances(occasions.points, occasions.points[known]), np.nan)
    is_another_time = is_other & ~(gaps <= policy.LONGEST_ALBUM)
    is_soon = gaps <= 2 * policy.NEXT_DAY
    apart = ((starts + ends) - (starts + ends)[known, 0]) / 2
    days_off = np.abs(apart - YEAR * np.round(apart / YEAR))
    is_small_folder = np.bincount(occasions.folders + 1)[occasions.folders + 1] <= policy.MOST_IN_A_FOLDER
    returns = (is_another_time & (distances <= policy.SAME_AREA)).any(axis=1)
    cues = {
        "between": (gaps <= 0).any(axis=1)
        | ((is_soon & (apart > 0)).any(axis=1) & (is_soon & (apart < 0)).any(axis=1)),
        "next day": (gaps <= policy.NEXT_DAY).any(axis=1),
        "soon": is_soon.any(axis=1),
        "folder": (is_other & (occasions.folders[:, None] == occasions.folders[known])).any(axis=1) & is_small_folder,
        "spot": (is_another_time & (distances <= policy.SAME_SPOT)).any(axis=1) & ~occasions.is_at_home,
        "area": returns & ~occasions.is_at_home,
        "home": returns & occasions.is_at_home,
        "anniversary": (is_another_time & (days_off <= policy.NEXT_DAY)).any(axis=1),
        "look": _looks_alike(occasions, pool, known, is_another_time),
    }
    return cues, np.fmin.reduce(distances, axis=1) > policy.SAME_AREA


def _distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = np.square(points).sum(axis=1)[:, None] + np.square(others).sum(axis=1) - 2 * points @ others.T
    return np.sqrt(np.maximum(squares, 0))


def _looks_alike(occasions: Occasions, pool: Pool, known: np.ndarray, is_compared: np.ndarray) -> np.ndarray:
    """By their mean pictures. It is the only cue for a return with no position."""
    means = occasions.mean_pictures(pool)
    return (is_compared & (means @ means[known].T >= policy.ALIKE_OCCASIONS)).any(axis=1)
