"""The library as one concept sees it: each whole picture, together with the regions that bear most on the concept."""

from functools import cached_property

import numpy as np

from salic_desktop.learning.model.linear import Classifier, RegionTerm
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.regions import best_mean

SHORTLIST = 5000  # of a library larger than the pool's sample, the photos whose regions are read for a score
LIGHT_RIDGE = 1.0  # for a regression on scores, which hold far less noise than labels
BEYOND_ANY = 100.0  # deviations: as a boundary, it shortlists the best


class View:
    """Features are as wide as the pool's, and of the same size. With no focus or no regions, they are the pool's."""

    def __init__(self, pool: Pool, focus: np.ndarray | None = None, region_weight: float = 0) -> None:
        """`focus` is the direction that chooses each photo's regions."""
        self.pool, self.sample = pool, pool.sample
        self._regions, self._focus = pool.regions, focus if region_weight else None
        self._read: dict[int, np.ndarray] = {}  # the chosen regions of labelled photos, which are asked for often
        if self._regions and self._focus is not None:
            self.sample = best_mean(self._regions.kept["codes"], self._focus)
            self._centre = self.sample.mean(axis=0)
            self.sample -= self._centre
            self._on_regions = region_weight / _typical_length(self.sample)
            self.sample *= self._on_regions
            self.sample += pool.sample
            self._scale = 1 / _typical_length(self.sample)
            self.sample *= self._scale

    def of(self, rows: np.ndarray, focus: np.ndarray | None = None) -> np.ndarray:
        """Those photos' features, with their regions chosen by another `focus` if one is given."""
        if not self._regions or self._focus is None or not len(rows):
            return self.pool.features[rows]
        if focus is None:
            if new := [row for row in rows.tolist() if row not in self._read]:
                self._read.update(
                    zip(new, best_mean(self._regions.of(np.array(new))["codes"], self._focus), strict=True)
                )
            chosen = np.array([self._read[row] for row in rows.tolist()])
        else:
            chosen = best_mean(self._regions.of(rows)["codes"], focus)
        return self._scale * (self.pool.features[rows] + self._on_regions * (chosen - self._centre))

    def deviation(self, weights: np.ndarray) -> float:
        return float((self.sample @ weights.astype(np.float32)).std())

    def standardised(self, weights: np.ndarray) -> np.ndarray:
        """The direction, scaled so that its scores have a deviation of 1 over the library."""
        return weights / max(self.deviation(weights), 1e-9)

    def with_regions(self, linear: Classifier) -> Classifier:
        """The same classifier over the pool's own features and the photos' regions."""
        if not self._regions or self._focus is None:
            return linear
        weights = (self._scale * linear.weights).astype(np.float32)
        term = RegionTerm(self._focus, self._on_regions * weights)
        return Classifier(weights, linear.bias - float(self._centre @ term.weights), term)

    def without_regions(self, linear: Classifier) -> Classifier:
        """The log odds to expect of it from the pool's own features alone."""
        if self.sample is self.pool.sample:
            return linear
        pictures, scores = self.pool.sample, linear(self.sample)
        weights = self.pool.inverse(LIGHT_RIDGE) @ ((scores - scores.mean()) @ pictures)
        expected = Classifier(weights, 0)(pictures)
        # What the regions would add is unknown, which brings the log odds nearer to even (MacKay, 1992).
        sureness = float(1 + np.pi * (scores - expected).var() / 8) ** -0.5
        return Classifier(sureness * weights, sureness * float((scores - expected).mean()))


class Scan:
    """A classifier's scores of the whole library.

    In a large one, regions are read only for the photos that the whole picture leaves nearest the boundary. The others
    get the score to expect from their whole picture.
    """

    def __init__(self, view: View, linear: Classifier, boundary: float = 0) -> None:
        self._view, self._linear, self._boundary = view, linear, boundary
        self._classifier = view.with_regions(linear)
        self._is_partial = self._classifier.regions is not None and len(view.sample) < view.pool.size

    @cached_property
    def _rough(self) -> tuple[np.ndarray, float]:
        """The scores to expect, and how far from the boundary the shortlist reaches."""
        scores = self._view.without_regions(self._linear)(self._view.pool.features)
        return scores, float(np.partition(np.abs(scores - self._boundary), SHORTLIST)[SHORTLIST])

    @cached_property
    def scores(self) -> np.ndarray:
        pool = self._view.pool
        if self._classifier.regions is None or pool.regions is None:
            return self._linear(pool.features)
        if not self._is_partial:
            return self._linear(self._view.sample)
        scores, reach = self._rough[0].copy(), self._rough[1]
        rows = np.flatnonzero(np.abs(scores - self._boundary) < reach)[:SHORTLIST]
        scores[rows] = self._classifier(pool.features[rows], pool.regions.of(rows))
        return scores

    def by_another(self, linear: Classifier, focus: np.ndarray | None, rows: np.ndarray) -> np.ndarray:
        """A like classifier's scores of those rows, with no closer look than any other photo would have had."""
        view = self._view
        exact = linear(view.of(rows, focus))
        if not self._is_partial:
            return exact
        rough = view.without_regions(linear)(view.pool.features[rows])
        return np.where(np.abs(rough - self._boundary) < self._rough[1], exact, rough)


def _typical_length(rows: np.ndarray) -> np.float32:
    return np.float32(max(np.sqrt(np.einsum("ij,ij->", rows, rows) / len(rows)), 1e-6))


def fit_to(pool: Pool, direction: np.ndarray, region_weight: float) -> np.ndarray:
    """How well each photo or a part of it fits a description or an example, in deviations from the library's mean."""
    view = View(pool, direction.astype(np.float32), region_weight)
    return Scan(view, Classifier(view.standardised(direction), 0), boundary=BEYOND_ANY).scores
