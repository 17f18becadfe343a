"""The regions of a pool's photos. A large library's stay on disk, and are read for the photos that matter."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np

from salic_desktop.learning.pointing import Box, vector_within
from salic_desktop.region_format import PACKED, WIDTH, means, products, unpack

BEST = 2  # regions that speak for a photo: one alone is too often a fluke, and more drown a small thing
FEW = 200  # photos that are enough to tell what is usual
PIECE = 500  # photos that are unpacked at once


def best_mean(codes: np.ndarray, focus: np.ndarray) -> np.ndarray:
    """For each photo, the mean of the regions that lie furthest along `focus`."""
    result = np.empty((len(codes), len(focus)), np.float32)
    for start in range(0, len(codes), PIECE):
        piece = codes[start : start + PIECE]
        chosen = np.argpartition(-products(piece, focus), BEST, axis=1)[:, :BEST]
        result[start : start + PIECE] = means(piece[np.arange(len(piece))[:, None], chosen])
    return result


def as_packed(stored: Iterable[bytes]) -> np.ndarray:
    """A photo that has none, as just after a change of encoder, gets blank ones."""
    joined = bytearray()  # a join would hold them all twice
    for one in stored:
        joined += one or bytes(PACKED.itemsize)
    return np.frombuffer(joined, PACKED)


class Regions:
    def __init__(self, read: Callable[[np.ndarray], np.ndarray], kept: np.ndarray) -> None:
        """`read` gives the packed regions of any rows. Those of the `kept` rows, ascending, stay in memory."""
        self.of = read
        self._kept_rows = kept

    @cached_property
    def kept(self) -> np.ndarray:
        return self.of(self._kept_rows)

    @cached_property
    def usual(self) -> tuple[np.ndarray, float]:
        """The library's mean region, and how far a region usually lies from it."""
        some = unpack(self.kept["codes"][:: 1 + len(self.kept) // FEW]).reshape(-1, WIDTH)
        centre = some.mean(axis=0)
        return centre, max(float(np.linalg.norm(some - centre, axis=1).mean()), 1e-6)

    def direction_of(self, boxes: Mapping[int, Box]) -> np.ndarray:
        """How what is in those rows' boxes differs from the library's usual region."""
        packed = self.of(np.array(list(boxes)))
        return np.mean(list(map(vector_within, packed, boxes.values())), axis=0) - self.usual[0]
