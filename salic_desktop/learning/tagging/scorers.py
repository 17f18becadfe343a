"""What the loop needs from whatever gives a concept its scores. docs/contributing.md says how to add one."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.model.oracle import Naming
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging.calibration import NO_EVIDENCE, Evidence

NO_CHANCE = -100.0  # the score of a photo that is neither to be proposed nor shown


class Sample(NamedTuple):
    """The answers so far, for a scorer that holds some photos back."""

    tested: Labels  # all that test the scores
    nearly_proposed: Labels  # those of them on photos that were nearly or wholly proposed
    promise: float
    first_newcomer: int  # the first row of the imports since the concept was taught


class Scorer(ABC):
    """One concept at one moment. Rows are the pool's."""

    pool: Pool
    labels: Labels
    is_pretested = False  # its scores were calibrated on the library before any answer, and so need fewer

    @property
    @abstractmethod
    def carries(self) -> np.ndarray:
        """For each photo: has it the keyword already?"""

    @property
    @abstractmethod
    def scores(self) -> np.ndarray:
        """Log odds. Where it can be helped, no photo's score has been raised by its own label."""

    @property
    @abstractmethod
    def held_out(self) -> Labels:
        """The answers on photos that the app picked, whose scores owe nothing to them."""

    @property
    def naming(self) -> Naming:
        """For the oracle."""
        return Naming(self.carries)

    @property
    def region_direction(self) -> np.ndarray | None:
        """Along which a region speaks for the concept, if a part of a picture can."""
        return None

    def chances_before_answers(self, rows: np.ndarray) -> list[float | None]:
        """For a pretested scorer: what the library's answers on those rows will be held against."""
        return [None] * len(rows)

    def evidence(self, answered: np.ndarray) -> Evidence:
        """What tests the scores with no answer, from other rows than those `answered`."""
        return NO_EVIDENCE

    @property
    def overlooked(self) -> float:
        """How many matches are expected among the photos with no chance."""
        return 0

    def must_wait(self, likely: np.ndarray, sample: Sample) -> np.ndarray:
        """For each of those rows: is it of a kind that the answers so far do not speak for?"""
        return np.zeros(len(likely), bool)

    def needs_more(self, sample: Sample) -> bool:
        """Whether more answers of this concept's would help to release the photos that wait."""
        return True
