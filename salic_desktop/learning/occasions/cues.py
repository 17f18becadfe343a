"""How likely each occasion is to be a keyword's, from what it shares with those that are.

Each cue's rate is learnt for the keyword. So “the same place in another year” comes to mean yes for a cabin, and no
for a trip.
"""

import numpy as np

from salic_desktop.learning.occasions.occasions import Occasions
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import policy

YEAR = 365.2425
SAME_VISIT = "between", "next day", "soon", "folder"
ANOTHER_VISIT = "spot", "area", "home", "anniversary", "look"
MOST_KNOWN = 200  # bounds the work


def chances_by_cues(occasions: Occasions, pool: Pool, verdicts: np.ndarray) -> np.ndarray:
    """`verdicts` is 1 or 0 where an occasion's own keywords and answers speak, and otherwise NaN."""
    known = np.flatnonzero(verdicts > 0.5)
    known = known[:: 1 + len(known) // MOST_KNOWN]
    chances = np.full(len(verdicts), policy.NO_CUE)
    if not len(known):
        return chances
    cues, is_elsewhere = _cues(occasions, pool, known)
    for family in SAME_VISIT, ANOTHER_VISIT:
        groups = [(cues[name] & ~is_elsewhere, policy.CUES[name]) for name in family]
        groups += [(cues[name] & is_elsewhere, policy.ELSEWHERE * policy.CUES[name]) for name in family]
        chances = np.maximum(chances, _rates(groups, verdicts, family is ANOTHER_VISIT))
    return np.minimum(chances, policy.SUREST_CUE)


def _rates(groups: list[tuple[np.ndarray, float]], verdicts: np.ndarray, is_return: bool) -> np.ndarray:
    """Each occasion goes by the best cue that applies to it, and tests only that.

    Otherwise every day at home would get credit for the Christmases that the date explains.
    """
    is_tested, hits = np.isfinite(verdicts), np.nan_to_num(verdicts)
    rates, is_left = np.zeros(len(verdicts)), np.ones(len(verdicts), bool)

    def counts(group: np.ndarray, expected: float) -> tuple[float, float]:
        group = group & is_left
        return hits[group].sum() + policy.CUE_STRENGTH * expected, is_tested[group].sum() + policy.CUE_STRENGTH

    while groups:
        group, expected = groups.pop(int(np.argmax([np.divide(*counts(*one)) for one in groups])))
        all_hits, all_tests = counts(group, expected)
        group = group & is_left
        first = is_return and hits[group].sum() >= 2  # two visits show one return, and not two
        rates[group] = (all_hits - first - hits[group]) / (
            all_tests - first - is_tested[group]
        )  # without its own verdict
        is_left &= ~group
    return rates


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
