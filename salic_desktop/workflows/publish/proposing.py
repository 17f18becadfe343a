"""Which photos a concept would tag, and what can honestly be said of them."""

import math
from dataclasses import dataclass

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.measure.promise import Figures
from salic_desktop.learning.path import Stage
from salic_desktop.library.handle import Library
from salic_desktop.library.paths import path_for
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import Proposals
from salic_desktop.task import Task
from salic_desktop.wording import counted


@dataclass(frozen=True)
class Choice:
    """Photos that lack the keyword: first those that nobody saw, least sure first, and then the confirmed ones."""

    name: str
    photos: list[int]
    unseen: int = 0
    figures: Figures | None = None  # None while no answers speak for the photos
    stage: Stage = Stage.EXAMPLES
    waiting: int = 0  # likely photos that a sample has yet to vouch for

    def summary(self, concept: int, basis: str) -> Proposals:
        figures, stored = self.figures, Proposals(concept, basis, len(self.photos), done=self.stage == Stage.DONE)
        if figures and self.photos:
            stored = stored._replace(precision=figures.precision, precision_low=figures.precision_low)
        elif self.photos and not self.unseen:
            stored = stored._replace(precision=1.0, precision_low=1.0)
        return stored._replace(recall=figures and figures.recall)

    def __str__(self) -> str:
        return " ".join(filter(None, (self._found, self._right, self._missing)))

    @property
    def _found(self) -> str:
        if self.photos:
            return f"Found {counted(len(self.photos), 'more photo')} of {self.name}."
        return f"Found no more photos of {self.name}." if self.stage == Stage.DONE else "No tags to add yet."

    @property
    def _right(self) -> str:
        if not self.unseen:
            return "You confirmed each one." if self.photos else ""
        if self.figures is None:
            return "Too few of them have been checked to say how many are right."
        # Rounded down: a sample cannot show perfection.
        low, likely = (math.floor(100 * share + 1e-6) for share in (self.figures.precision_low, self.figures.precision))
        return f"At least {low}% are right" + (f", probably {likely}%." if likely > low else ".")

    @property
    def _missing(self) -> str:
        if self.stage == Stage.EXAMPLES:
            return "It needs your answers on a first page of examples."
        if self.figures is None:
            return ""
        missing, most = _roughly(self.figures.missing), _roughly(self.figures.missing_high)
        left = f"About {missing:,} may still be missing" if missing else "Probably none is missing"
        needs = " Confirming a sample will add many." * bool(self.waiting)
        return left + (f", or as many as {most:,}." if most > missing else ".") + needs


def _roughly(count: float) -> int:
    return round(float(f"{count:.2g}"))


def choose(
    library: Library, concept: Concept, task: Task, threshold: float | None = None, promise: float | None = None
) -> Choice:
    """By the concept's own promise or threshold, unless one is given. A person's answer outranks both."""
    if threshold or promise:
        concept = concept._replace(threshold=threshold, promise=promise)
    path, photos = path_for(library, concept, task), library.loaded(task).photos
    confirmed = photos[path.confirmed].tolist()
    try:
        unseen = photos[path.unseen[: path.count][::-1]].tolist()
    except NothingToLearnFrom:
        return Choice(concept.name, confirmed)
    figures = path.outlook.figures(path.count) if path.is_vouched_for and path.stage != Stage.EXAMPLES else None
    return Choice(concept.name, unseen + confirmed, len(unseen), figures, path.stage, path.waiting)
