"""A library as the learner sees it: picture features, tags, and what is the same for every concept."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from salic_desktop.learning.model.linear import Classifier
from salic_desktop.learning.regions import Regions

SAMPLE = 10_000  # photos that stand for a larger library, so that training takes no longer there
WIDE, REDUCED_WIDTH = 768, 512  # wider vectors are reduced to their principal axes
REDUCTION_SAMPLE = 5000


@dataclass(frozen=True)
class Reduction:
    centre: np.ndarray
    axes: np.ndarray  # width × fewer

    @classmethod
    def of(cls, vectors: np.ndarray) -> "Reduction":
        centre = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        return cls(centre, _principal_axes(_sample(vectors, REDUCTION_SAMPLE) - centre))

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.axes - self.centre @ self.axes


class Pool:
    def __init__(
        self,
        vectors: np.ndarray,
        tags: sparse.csr_array,
        words: Sequence[str],
        meanings: np.ndarray | None = None,
        reduced_by: Reduction | None = None,
        groupings: Sequence[np.ndarray] = (),
        read_regions: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> None:
        """`vectors` (float32, photos × width) is centred in place: a large library has no room for a copy.

        `tags` is photos × words with weights up to 1. `meanings` has a row per word, zero where unknown.
        `reduced_by` says that the vectors have been reduced already, so that they never had to be held whole.
        Each grouping, such as by folder or by event, numbers every photo's group from 0, with -1 for none.
        `read_regions` gives the packed regions of any rows, if the encoder has them.
        """
        self.size = len(vectors)
        self._set_tags(tags, words, meanings)
        self.centre = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        vectors -= self.centre
        self._axes, self.reduced_by, self._shift = None, reduced_by, self.centre
        if reduced_by:
            self.centre, self._axes = reduced_by.centre + reduced_by.axes @ self.centre, reduced_by.axes
        elif vectors.shape[1] > WIDE:
            self._axes = Reduction.of(vectors).axes
            vectors = vectors @ self._axes
        self.features = vectors
        self._scale = max(float(np.sqrt(np.square(_sample(self.features, 5000)).sum(axis=1).mean())), 1e-6)
        self.features /= self._scale
        self.groupings = groupings
        self.sample_rows = _sample(np.arange(self.size), SAMPLE)
        self.sample = np.ascontiguousarray(_sample(self.features, SAMPLE))
        self.regions = Regions(read_regions, self.sample_rows) if read_regions else None
        self._inverses: dict[float, np.ndarray] = {}

    def _set_tags(self, tags: sparse.csr_array, words: Sequence[str], meanings: np.ndarray | None) -> None:
        self.tags, self.words, self._meanings = tags, words, meanings
        self.tagged = np.diff(tags.indptr) > 0
        self.word_counts = np.bincount(tags.indices, tags.data, len(words))
        for derived in "keyworded", "tagged_centre", "bag":
            self.__dict__.pop(derived, None)

    def with_tags(self, tags: sparse.csr_array, words: Sequence[str], meanings: np.ndarray | None) -> "Pool":
        """The same pictures."""
        (other := copy.copy(self))._set_tags(tags, words, meanings)
        return other

    def as_given(self, rows: np.ndarray, out: np.ndarray) -> None:
        """Those rows of the vectors that it was made from. It must not have reduced them itself."""
        np.take(self.features, rows, axis=0, out=out, mode="clip")
        out *= self._scale
        out += self._shift

    @cached_property
    def keyworded(self) -> np.ndarray:
        """For each photo: has it a keyword, and not only a caption or a folder's name?"""
        return self.strongest(np.ones(len(self.words))) == 1

    def fits(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """Those photos × `vectors`: their products, as if the photos had been neither centred nor reduced."""
        return self.features[rows] @ self.direction(vectors).T * np.float32(self._scale) + vectors @ self.centre

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """Other photos' vectors, as features of this pool."""
        centred = vectors - self.centre
        return (centred if self._axes is None else centred @ self._axes) / np.float32(self._scale)

    def direction(self, vector: np.ndarray) -> np.ndarray:
        return vector if self._axes is None else vector @ self._axes

    def portable(self, classifier: Classifier) -> Classifier:
        """The same classifier over the encoder's own vectors."""
        weights = classifier.weights if self._axes is None else self._axes @ classifier.weights.astype(np.float32)
        weights = weights / self._scale
        return Classifier(
            weights.astype(np.float32), classifier.bias - float(self.centre @ weights), classifier.regions
        )

    def scores(self, classifier: Classifier) -> np.ndarray:
        """Of every photo, reading all their regions if it needs them."""
        if not (classifier.regions and self.regions):
            return classifier(self.features)
        pieces = np.array_split(np.arange(self.size), 1 + self.size // SAMPLE)
        return np.concatenate([classifier(self.features[rows], self.regions.of(rows)) for rows in pieces])

    def unit_rows(self, rows: np.ndarray) -> np.ndarray:
        chosen = self.features[rows]
        return chosen / np.maximum(np.linalg.norm(chosen, axis=1, keepdims=True), 1e-9)

    @cached_property
    def _covariance(self) -> np.ndarray:
        return self.sample.T @ self.sample / len(self.sample)

    @cached_property
    def tagged_centre(self) -> np.ndarray:
        return self.tagged.astype(np.float32) @ self.features / max(int(self.tagged.sum()), 1)

    def inverse(self, penalty: float) -> np.ndarray:
        """Solves a ridge regression over the sample."""
        if penalty not in self._inverses:
            gram = self._covariance.astype(float) * len(self.sample)
            self._inverses[penalty] = np.linalg.inv(gram + penalty * np.eye(len(gram))).astype(np.float32)
        return self._inverses[penalty]

    def freedom(self, penalty: float) -> float:
        """That regression's degrees of freedom."""
        return len(self._covariance) - penalty * float(np.trace(self.inverse(penalty)))

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.features, self.features)) + 1e-9

    @cached_property
    def _likeness_to_previous(self) -> np.ndarray:
        lengths = self.lengths
        return np.einsum("ij,ij->i", self.features[1:], self.features[:-1]) / (lengths[1:] * lengths[:-1])

    def bursts(self, near_duplicate: float) -> np.ndarray:
        """Numbers each run of near-duplicates. A camera's frames lie next to each other."""
        return np.append(0, np.cumsum(self._likeness_to_previous <= near_duplicate))

    def burst_shares(self, near_duplicate: float) -> np.ndarray:
        """What each photo counts for, so that a burst counts as one."""
        bursts = self.bursts(near_duplicate)
        return (1 / np.bincount(bursts)).astype(np.float32)[bursts]

    @cached_property
    def bag(self) -> sparse.csr_array:
        """The tags, scaled so that a photo with many does not outweigh one with few."""
        counts = np.diff(self.tags.indptr)
        data = self.tags.data / np.sqrt(np.repeat(counts, counts), dtype=np.float32)
        return sparse.csr_array((data, self.tags.indices, self.tags.indptr), shape=self.tags.shape)

    def strongest(self, word_values: np.ndarray) -> np.ndarray:
        """For each photo, the largest weighted value among its tags; 0 if it has none."""
        result = np.zeros(self.size, np.float32)
        if self.tags.nnz:
            weighted = self.tags.data * word_values.astype(np.float32)[self.tags.indices]
            result[self.tagged] = np.maximum.reduceat(weighted, self.tags.indptr[:-1][self.tagged])
        return result

    def meanings_of(self, words: Sequence[str]) -> np.ndarray | None:
        return None if self._meanings is None else self._meanings[list(map(self.words.index, words))]

    def similarity(self, meaning: np.ndarray | None) -> np.ndarray:
        """The cosine of each word with `meaning`, once what all the words share is taken away."""
        if meaning is None or self._meanings is None:
            return np.zeros(len(self.words))
        known = self._meanings.any(axis=1)
        # A handful of words says little about what words share, so the centre shrinks towards none.
        centre = self._meanings.sum(axis=0) / np.float32(known.sum() + 20)
        target = (meaning - centre).astype(np.float32)
        lengths = np.sqrt(np.maximum(1 - 2 * self._meanings @ centre + centre @ centre, 1e-9))
        return known * (self._meanings @ target - centre @ target) / (lengths * np.linalg.norm(target))


def _sample(rows: np.ndarray, limit: int) -> np.ndarray:
    return rows[:: max(1, -(-len(rows) // limit))]


def _principal_axes(centred: np.ndarray) -> np.ndarray:
    """From photos × photos where that is the smaller: a Fisher vector's width × width would not fit in memory."""
    is_dual = len(centred) < centred.shape[1]
    values, vectors = np.linalg.eigh(centred @ centred.T if is_dual else centred.T @ centred)
    kept = np.flatnonzero(values >= 1e-5 * values[-1])[::-1][:REDUCED_WIDTH]
    if is_dual:
        return centred.T @ (vectors[:, kept] / np.sqrt(np.maximum(values[kept], 1e-12))).astype(np.float32)
    return np.ascontiguousarray(vectors[:, kept])
