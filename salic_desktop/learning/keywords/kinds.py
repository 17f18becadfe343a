"""Whether a keyword is a thing, a person or an occasion, from how it reads and from the photos that have it."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.occasions.occasions import Occasions
from salic_desktop.learning.people.faces import Faces
from salic_desktop.learning.people.identity import Identity
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import policy

MOST_COMPARED = 300  # photos; it bounds the work


class Kind(StrEnum):
    THING = "thing"
    PERSON = "person"
    OCCASION = "occasion"


class Reading(NamedTuple):
    """The chances that a word's meaning alone gives."""

    thing: float = 1 / 3
    person: float = 1 / 3
    occasion: float = 1 / 3


class Vocabulary(NamedTuple):
    directions: np.ndarray
    is_pet: np.ndarray  # an animal or a flower, which are called Bella and Daisy too
    is_human: np.ndarray


class KindGuesser:
    def __init__(
        self,
        pool: Pool,
        days: np.ndarray,
        occasions: Callable[[], Occasions],
        faces: Faces | None,
        vocabulary: Vocabulary | None,
    ) -> None:
        """`faces` is None until the owner has asked for them, and `vocabulary` if the encoder reads no text."""
        self._pool, self._days, self._occasions = pool, days, occasions
        self._faces, self._vocabulary = faces, vocabulary

    def __call__(self, rows: np.ndarray, reading: Reading, is_marked: bool = False) -> Kind:
        """`rows` have the keyword. It `is_marked` if a file gives it to a face."""
        if not len(rows):
            return Kind.THING
        if is_marked or self.is_name(rows, reading) or self._is_nickname(rows, reading):
            return Kind.PERSON
        return Kind.OCCASION if self._is_occasion(rows, reading) else Kind.THING

    def is_name(self, rows: np.ndarray, reading: Reading) -> bool:
        """Whether the word reads as one, and those photos do not say otherwise."""
        if not len(rows) or reading.person < policy.READS_AS_NAME or self._shows_a_pet(rows):
            return False
        if len(rows) < policy.RECURS_FROM:  # so few may all be seen from behind
            return True
        if self._faces is None:
            return self._shows_people(rows) or (reading.person >= policy.PLAIN_WORD and not self._are_alike(rows))
        return bool((self._faces.per_photo[rows] > 0).mean() >= policy.NAMED_WITH_FACES)

    def _is_nickname(self, rows: np.ndarray, reading: Reading) -> bool:
        """“Baby” and “wedding” also go with one face, for a while, but plainly mean something else."""
        faces = self._faces
        if faces is None or max(reading.thing, reading.occasion) >= policy.PLAIN_WORD or len(rows) < policy.RECURS_FROM:
            return False
        if (faces.per_photo[rows] > 0).mean() < policy.ONE_FACE:
            return False
        carries = np.isin(np.arange(self._pool.size), rows)
        identity = Identity(faces, carries, self._pool.keyworded, self._days)
        named = [carries[one.appearance.rows].sum() for one in identity.explaining[:2] if one.chance > 0.5]
        return sum(count for count in named if count >= policy.RECURS_FROM) >= policy.ONE_FACE * len(rows)

    def _shows_a_pet(self, rows: np.ndarray) -> bool:
        if self._vocabulary is None:
            return False
        return bool(self._vocabulary.is_pet[self._fits(rows, self._vocabulary).argmax(axis=1)].mean() > 0.5)

    def _shows_people(self, rows: np.ndarray) -> bool:
        """More than the library's photos do."""
        if (vocabulary := self._vocabulary) is None:
            return True
        own, usual = (self._fits(some, vocabulary) @ vocabulary.is_human for some in (rows, self._pool.sample_rows))
        return bool((own[:, None] > usual).mean() >= policy.SHOWS_PEOPLE)

    def _fits(self, rows: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
        directions = vocabulary.directions - vocabulary.directions.mean(axis=0)
        return self._pool.fits(rows[:: 1 + len(rows) // MOST_COMPARED], directions)

    def runs_of_days(self, rows: np.ndarray) -> tuple[int, int] | None:
        """How many runs those photos come in, and how many are dated. None if they are scattered, or mostly undated."""
        days = np.sort(self._days[rows])
        days = days[np.isfinite(days)]
        if 2 * len(days) < len(rows) or len(days) < 2:
            return None
        runs = 1 + int((np.diff(days) > 2 * policy.NEXT_DAY).sum())
        return (runs, len(days)) if len(days) >= policy.PHOTOS_TO_A_RUN * runs else None

    def _is_occasion(self, rows: np.ndarray, reading: Reading) -> bool:
        if (found := self.runs_of_days(rows)) is None:
            return False
        runs, dated = found
        occasions = self._occasions()
        its_own = np.unique(occasions.of[rows])
        # Each occasion is here for having one photo with the keyword, so only the others can tell.
        keyworded = occasions.count(self._pool.keyworded)[its_own].sum()
        agreement = (len(rows) - len(its_own) + 2) / (max(keyworded, len(rows)) - len(its_own) + 2)
        is_confined = runs <= policy.FEW_RUNS and dated >= 2 * policy.PHOTOS_TO_A_RUN * runs
        if reading.occasion >= 0.5:
            return agreement >= policy.USUAL_AGREEMENT / 2 or is_confined
        is_by_time = agreement >= policy.USUAL_AGREEMENT or (is_confined and reading.thing < 0.5)
        return is_by_time and len(rows) >= policy.RECURS_FROM and not self._is_in_the_picture(rows, occasions)

    def _is_in_the_picture(self, rows: np.ndarray, occasions: Occasions) -> bool:
        """Whether the pictures alone tell its photos from the rest of their occasions, or from all others."""
        beside = np.setdiff1d(np.flatnonzero(np.isin(occasions.of, occasions.of[rows])), rows)
        if len(beside) >= policy.RECURS_FROM and self._told_apart(rows, beside) >= policy.TOLD_APART:
            return True
        return self._told_apart(rows, self._pool.sample_rows, policy.LONGEST_ALBUM) >= policy.TOLD_FROM_ALL

    def _are_alike(self, rows: np.ndarray) -> bool:
        """As those of a boat or a teddy bear are, and a person's are not."""
        return self._told_apart(rows, self._pool.sample_rows, policy.NEXT_DAY) >= policy.TOLD_APART

    def _told_apart(self, rows: np.ndarray, others: np.ndarray, days_apart: float = -1) -> float:
        """The area under the ROC curve, by likeness to those `rows` that are more than so many days away."""
        rows, others = (some[:: 1 + len(some) // MOST_COMPARED] for some in (rows, others))
        pictures, days = self._pool.unit_rows(rows), self._days[rows]
        is_compared = ~(np.abs(days[:, None] - days) <= days_apart) & ~np.eye(len(rows), dtype=bool)
        if not is_compared.any():
            return 0.5
        own = (pictures @ pictures.T * is_compared).sum(axis=1) / np.maximum(is_compared.sum(axis=1), 1)
        return float((own[:, None] > self._pool.unit_rows(others) @ pictures.mean(axis=0)).mean())
