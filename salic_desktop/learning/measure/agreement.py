"""How far two oracles agree."""

from typing import NamedTuple

import numpy as np

from salic_desktop.learning.measure.checks import Interval

RELIABILITY_EDGES = np.linspace(0.5, 1, 6)
DRAWS, CONFIDENCE = 4000, 0.95


class Bin(NamedTuple):
    stated: float
    right: float
    photos: int


def _cells(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How many are no for both, yes for the second alone, yes for the first alone, and yes for both."""
    return np.bincount(2 * first.astype(int) + second.astype(int), minlength=4)


def _kappa(cells: np.ndarray) -> np.ndarray:
    neither, second, first, both = np.moveaxis(cells, -1, 0)
    by_chance = (both + first) * (first + neither) + (both + second) * (second + neither)
    return 2 * (both * neither - first * second) / by_chance


def cohens_kappa(first: np.ndarray, second: np.ndarray) -> float | None:
    """None where chance alone would give full agreement."""
    cells = _cells(first, second)
    return None if max(cells[0], cells[3]) == len(first) else float(_kappa(cells))


def with_intervals(first: np.ndarray, second: np.ndarray) -> tuple[Interval | None, Interval | None]:
    """The share that agree, and kappa. The 95% intervals are from the four cells' posterior under Jeffreys' prior."""
    if not len(first):
        return None, None
    draws = np.random.default_rng(0).dirichlet(_cells(first, second) + 0.5, DRAWS)

    def around(value: float, drawn: np.ndarray) -> Interval:
        low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
        return Interval(value, min(low, value), max(high, value))

    kappa = cohens_kappa(first, second)
    share = around(float((first == second).mean()), draws[:, 0] + draws[:, 3])
    return share, None if kappa is None else around(kappa, _kappa(draws))


def reliability_diagram(stated: np.ndarray, right: np.ndarray) -> list[Bin]:
    bins = np.digitize(stated, RELIABILITY_EDGES[1:-1])
    groups = (bins == index for index in np.unique(bins))
    return [Bin(float(stated[group].mean()), float(right[group].mean()), int(group.sum())) for group in groups]
