"""How far the oracle and a person agree."""

from typing import NamedTuple

import numpy as np

RELIABILITY_EDGES = np.linspace(0.5, 1, 6)


class Bin(NamedTuple):
    stated: float
    right: float
    photos: int


def cohens_kappa(first: np.ndarray, second: np.ndarray) -> float | None:
    """None where chance alone would give full agreement."""
    if not len(first):
        return None
    by_chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return None if by_chance == 1 else float(((first == second).mean() - by_chance) / (1 - by_chance))


def reliability_diagram(stated: np.ndarray, right: np.ndarray) -> list[Bin]:
    bins = np.digitize(stated, RELIABILITY_EDGES[1:-1])
    groups = (bins == index for index in np.unique(bins))
    return [Bin(float(stated[group].mean()), float(right[group].mean()), int(group.sum())) for group in groups]
