"""Whether a word reads as a thing, a name or an occasion, from its meaning alone."""

import functools

import numpy as np

from salic_desktop.learning.keywords.kinds import Reading
from salic_desktop.shipped import WORD_KINDS, resource


def reading_of(meaning: np.ndarray | None) -> Reading:
    if meaning is None or (table := _tables().get(str(len(meaning)))) is None:
        return Reading()
    weights = np.exp(table @ np.append(meaning, 1))
    return Reading(*(weights / weights.sum()).tolist())


@functools.cache
def _tables() -> dict[str, np.ndarray]:
    with np.load(resource(WORD_KINDS)) as tables:
        return {width: table.astype(float) for width, table in tables.items()}
