"""One regression of every keyword on the pictures and groups of the keyworded photos.

No photo's score owes anything to its own keywords, so the keyworded photos test it as well as teach it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from salic_desktop.learning.pool import Pool

PENALTY = 1.0
# Variances, beside a keyword's own of 1: of a group's level, and of how its pictures differ in what they mean.
GROUP_LEVEL, GROUP_SLOPE = 0.5, 0.8
SMALLEST_BLOCK, LARGEST_BLOCK = 60, 300
CONSTANT = 3.0  # the feature that carries the bias, large so that it is hardly penalised
CHUNK = 4000


class Scores(NamedTuple):
    """For a block's photos × keywords. Each is about 0 for no, and about 1 for yes."""

    outside: np.ndarray  # from the other blocks alone, as for a photo of an occasion with no keywords
    inside: np.ndarray  # also from the block's other photos
    company: np.ndarray  # for each photo, how many of its groups' others are known


class Regression:
    def __init__(self, pool: Pool, carried: sparse.csr_array, keyworded: np.ndarray) -> None:
        """`carried` is photos × keywords, and `keyworded` marks the photos that have any keyword at all."""
        self._pool, self._carried, self._keyworded = pool, carried, keyworded
        self.blocks = list(_blocks(pool))
        self.block_of = np.empty(pool.size, np.int32)
        for number, rows in enumerate(self.blocks):
            self.block_of[rows] = number
        width, known = pool.features.shape[1] + 1, np.flatnonzero(keyworded)
        gram, sums = PENALTY * np.eye(width), np.zeros((carried.shape[1], width), np.float32)
        for rows in np.split(known, range(CHUNK, len(known), CHUNK)):
            features = self._features(rows)
            gram += features.T @ features
            sums += carried[rows].T @ features
        self._inverse = np.linalg.inv(gram).astype(np.float32)
        self._weights = self._inverse @ sums.T

    def _features(self, rows: np.ndarray) -> np.ndarray:
        features = np.full((len(rows), self._pool.features.shape[1] + 1), CONSTANT, np.float32)
        features[:, :-1] = self._pool.features[rows] / self._pool.lengths[rows, None]
        return features

    def scores(self, block: int, keywords: slice = slice(None), answers: np.ndarray | None = None) -> Scores:
        """`answers` has 1, 0 or NaN for each of the block's photos, and outranks the keywords."""
        rows = self.blocks[block]
        features, is_keyworded = self._features(rows), self._keyworded[rows]
        values = self._carried[rows].toarray()[:, keywords]
        is_answered = np.zeros(len(rows), bool) if answers is None else ~np.isnan(answers)
        known = np.flatnonzero(is_keyworded | is_answered)
        own, among = known[is_keyworded[known]], is_keyworded[known]

        # Taking the block's own photos back out of the regression has a closed form.
        influence = features @ (self._inverse @ features[known].T)
        removal = influence[:, among] @ np.linalg.inv(np.eye(len(own), dtype=np.float32) - influence[own][:, among])
        fitted = features @ self._weights[:, keywords]
        outside = fitted - removal @ (values[own] - fitted[own])

        # They then come back as a Gaussian process, in which photos of one group have more in common.
        together = self._together(rows, known)
        likeness = features[:, :-1] @ features[known, :-1].T
        kernel = influence + removal @ influence[own] + together * (GROUP_LEVEL + GROUP_SLOPE * likeness)
        if answers is not None:
            values[is_answered] = answers[is_answered, None]
        precision = np.linalg.inv(kernel[known] + np.eye(len(known), dtype=np.float32))
        amounts = precision @ (values[known] - outside[known])
        inside = outside + kernel @ amounts
        inside[known] = values[known] - amounts / precision.diagonal()[:, None]
        if not self._pool.groupings:  # a loose heap of photos is all one occasion
            return Scores(outside, inside, np.full(len(rows), np.inf))
        together[known, np.arange(len(known))] = 0
        return Scores(outside, inside, together.sum(axis=1))

    def _together(self, rows: np.ndarray, known: np.ndarray) -> np.ndarray:
        """Rows × known: of the groupings that place both photos, the share that puts them in one group."""
        shared, placed = np.zeros((2, len(rows), len(known)), np.float32)
        for groups in (grouping[rows] for grouping in self._pool.groupings):
            are_placed = np.outer(groups >= 0, groups[known] >= 0)
            shared += are_placed & (groups[:, None] == groups[known])
            placed += are_placed
        return shared / np.maximum(placed, 1)


def _blocks(pool: Pool) -> Iterator[np.ndarray]:
    """Runs of photos, cut where a group ends if at all possible: a folder for choice, and then an event."""
    keys = [*pool.groupings, np.arange(pool.size)]
    order = np.lexsort(keys[::-1])
    ends = [np.flatnonzero(np.diff(key[order], append=-2)) + 1 for key in pool.groupings]
    start = 0
    while start < pool.size:
        shortest, longest = min(start + SMALLEST_BLOCK, pool.size), min(start + LARGEST_BLOCK, pool.size)
        cuts = (int(places[np.searchsorted(places, shortest)]) for places in ends)
        end = next((cut for cut in cuts if cut <= longest), longest)
        yield order[start:end]
        start = end
