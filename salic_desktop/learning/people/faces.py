"""A library's faces, and the sets of them that look like one person at one age."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salic_desktop.learning.pointing import Box
from salic_desktop.learning.tagging import policy

MOST_COMPARED = 4000  # faces that stand for a larger library when looking for those that recur
REFINEMENTS = 2


@dataclass(frozen=True, eq=False)
class Appearance:
    """One person at one age, as far as their face alone can tell. It has at most one face in a photo."""

    total: np.ndarray  # the sum of its faces' vectors
    faces: np.ndarray
    rows: np.ndarray
    likeness: np.ndarray  # of each of those faces to the others' mean

    @cached_property
    def centre(self) -> np.ndarray:
        return self.total / max(float(np.linalg.norm(self.total)), 1e-9)

    @property
    def is_loose(self) -> bool:
        """Dogs, profiles and blurred faces gather too, but never as closely as one person's faces."""
        return bool(self.likeness.mean() < policy.LOOSE_APPEARANCE)

    def is_same_as(self, other: "Appearance") -> bool:
        return bool(self.centre @ other.centre >= policy.SAME_APPEARANCE)


class Faces:
    def __init__(self, rows: np.ndarray, packed: np.ndarray, names: Mapping[int, str], pool_size: int) -> None:
        """`rows` has each face's photo, ascending. `names` are those that the files' own regions give, by face."""
        self.rows, self.names, self.pool_size = rows, names, pool_size
        self.vectors = packed["vector"].astype(np.float32)
        self.boxes, self.pixels = packed["box"].astype(np.float32), packed["pixels"].astype(np.float32)
        self.named = set(names.values())
        self.per_photo = np.bincount(rows, minlength=pool_size)

    def within(self, rows: np.ndarray) -> np.ndarray:
        is_wanted = np.zeros(self.pool_size, bool)
        is_wanted[rows] = True
        return np.flatnonzero(is_wanted[self.rows])

    def best_of_each_photo(self, faces: np.ndarray, merit: np.ndarray) -> np.ndarray:
        """Places in `faces`, since nobody is twice in a photo."""
        order = np.lexsort((-merit, self.rows[faces]))
        return order[np.unique(self.rows[faces[order]], return_index=True)[1]]

    def in_box(self, row: int, box: Box) -> np.ndarray:
        """The face of that photo which is nearest the middle of the box, if one is in it."""
        faces = self.within(np.array([row]))
        middles = (self.boxes[faces, :2] + self.boxes[faces, 2:]) / 2
        is_inside = ((middles > box[:2]) & (middles < box[2:])).all(axis=1)
        distances = np.linalg.norm(middles - np.add(box[:2], box[2:]) / 2, axis=1)
        return faces[is_inside][np.argsort(distances[is_inside])[:1]]

    def portrait(self, face: int) -> Box:
        """The part of its picture that shows the whole head. It has the picture's own shape."""
        corner, end = self.boxes[face, :2], self.boxes[face, 2:]
        side = min(policy.HEAD_ROOM * float((end - corner).max()), 1)
        left, top = ((corner + end - side) / 2).clip(0, 1 - side).tolist()
        return Box(*(round(edge, 3) for edge in (left, top, left + side, top + side)))

    def leaders(self, faces: np.ndarray, most: int, fewest: int = 1) -> np.ndarray:
        """One face for each set of at least `fewest` that look alike, the largest set first."""
        are_alike = self.vectors[faces] @ self.vectors[faces].T >= policy.SAME_FACE
        counts, is_left, chosen = are_alike.sum(axis=1), np.ones(len(faces), bool), list[int]()
        for place in np.lexsort((-self.pixels[faces], -counts)):
            if len(chosen) < most and is_left[place] and (are_alike[place] & is_left).sum() >= fewest:
                chosen.append(faces[place])
                is_left &= ~are_alike[place]
        return np.array(chosen, int)

    def appearances(self, seeds: np.ndarray) -> list[Appearance]:
        """Each seed vector gathers the faces that are like it. Their mean is a better guide, and gathers again."""
        found: list[Appearance] = []
        for _ in range(REFINEMENTS if len(seeds) else 0):
            found = [self._gathered(cosines) for cosines in seeds @ self.vectors.T]
            seeds = np.array([one.centre for one in found])
        distinct: list[Appearance] = []
        for one in (part for whole in found for part in self._parted(whole)):
            if len(one.faces) and not any(map(one.is_same_as, distinct)):
                distinct.append(one)
        return distinct

    def _gathered(self, cosines: np.ndarray) -> Appearance:
        near = np.flatnonzero(cosines >= policy.SAME_FACE)
        return self._of(near[self.best_of_each_photo(near, cosines[near])])

    def _parted(self, whole: Appearance) -> list[Appearance]:
        """Two sisters gather as one. They fall apart along the direction in which their faces differ most."""
        if len(whole.faces) < 2 * policy.FEWEST_TO_PART:
            return [whole]
        vectors = self.vectors[whole.faces]
        centred = vectors - vectors.mean(axis=0)
        is_first = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
        for _ in range(REFINEMENTS + 1):
            first, second = self._of(whole.faces[is_first]), self._of(whole.faces[~is_first])
            is_first = vectors @ first.centre > vectors @ second.centre
        are_large = min(len(first.faces), len(second.faces)) >= policy.FEWEST_TO_PART
        return [first, second] if are_large and first.centre @ second.centre < policy.TWO_APPEARANCES else [whole]

    def _of(self, faces: np.ndarray) -> Appearance:
        total = self.vectors[faces].sum(axis=0)
        others = total - self.vectors[faces]
        likeness = np.einsum("ij,ij->i", self.vectors[faces], others) / np.linalg.norm(others, axis=1).clip(0.1)
        return Appearance(total, faces, self.rows[faces], likeness)

    @cached_property
    def recurring(self) -> list[Appearance]:
        """The commonest first. Small faces all look somewhat alike, and so lead nothing."""
        clear = np.flatnonzero(self.pixels >= policy.CLEAR_FACE)
        sample = np.sort(np.random.default_rng(0).permutation(clear)[:MOST_COMPARED])
        found = self.appearances(self.vectors[self.leaders(sample, policy.MOST_RECURRING, policy.RECURS_FROM)])
        return sorted((one for one in found if len(one.rows) >= policy.RECURS_FROM), key=lambda one: -len(one.rows))

    @property
    def worth_naming(self) -> list[Appearance]:
        clear = (one for one in self.recurring if np.median(self.pixels[one.faces]) >= policy.CLEAR_FACE)
        return [one for one in clear if not one.is_loose]
