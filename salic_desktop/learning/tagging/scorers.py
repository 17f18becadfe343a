"""What the loop needs from whatever gives a concept its scores. docs/contributing.md says how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import NO_ROWS, Columns, Labels
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.model.oracle import Naming
from salic_desktop.learning.pointing import Box
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.calibration import NO_EVIDENCE, Evidence

NO_CHANCE = -100.0  # the score of a photo that is neither to be proposed nor shown


class Sample(NamedTuple):
    """The answers so far, for a scorer that holds some photos back."""

    tested: Labels  # all that test the scores
    nearly_proposed: Labels  # those of them on photos that were nearly or wholly proposed
    promise: float
    first_newcomer: int  # the first row of the imports since the concept was taught


@dataclass(frozen=True, eq=False)
class Questions(Columns):
    worth: np.ndarray  # the right tags that each answer is expected to bring
    is_sample: np.ndarray  # it is there to vouch for photos that look sure already

    @classmethod
    def of(cls, rows: np.ndarray, worth: np.ndarray | float, is_sample: bool = False) -> "Questions":
        return cls(rows, np.full(len(rows), worth, float), np.full(len(rows), is_sample))


class Subject(NamedTuple):
    """What a card asks about, where that is not simply its photo."""

    face: Box | None = None
    rows: np.ndarray = NO_ROWS  # of its occasion, in order


class Scorer(ABC):
    """One concept at one moment. Rows are the pool's."""

    pool: Pool
    labels: Labels
    kind = Kind.THING
    prior: policy.Prior | None = None  # if its scores are calibrated before any answer, and so need fewer

    @property
    def is_surveyed(self) -> bool:
        """Whether it rests on the owner's keywords as a whole, which every adopted keyword's answers test."""
        return self.prior is policy.SURVEY_PRIOR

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
    def new_photo_scores(self) -> np.ndarray:
        """What gain is measured on."""
        return self.scores

    @property
    def is_blind_guess(self) -> bool:
        """Nothing has been seen to predict the concept, so it gets no looks unless the curator asks."""
        return False

    @property
    def naming(self) -> Naming:
        """For the oracle."""
        return Naming(self.carries)

    @property
    def region_direction(self) -> np.ndarray | None:
        """Along which a region speaks for the concept, if a part of a picture can."""
        return None

    def chances_before_answers(self, rows: np.ndarray) -> list[float | None]:
        """For a surveyed keyword: what the library's answers on those rows will be held against."""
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

    def questions(
        self, is_open: np.ndarray, is_proposed: np.ndarray, probabilities: Callable[[], np.ndarray]
    ) -> Questions | None:
        """Where one answer speaks for many photos: all that is worth asking, among the photos that are open."""
        return None

    def subjects(self, rows: np.ndarray) -> list[Subject]:
        return [Subject()] * len(rows)
