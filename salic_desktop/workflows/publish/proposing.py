"""Which photos a concept would tag, and what can honestly be said of them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from salic_desktop.errors import NoPhotos, NothingToLearnFrom
from salic_desktop.learning.measure.promise import Figures
from salic_desktop.learning.route import FULL_PAGE, Prospect, Stage
from salic_desktop.library import relatives, stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.library.paths import completion_for, path_for
from salic_desktop.library.surveys import survey_for
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import Proposals
from salic_desktop.task import Task
from salic_desktop.wording import counted

UNTRIED_GAIN = 1.0  # for each look at a concept that nothing is known about: the curator asked for it
FIRST_LOOKS = 120  # in which a concept's own learner finds about as many photos as the survey thinks are lacking


@dataclass(frozen=True)
class Choice:
    """Photos that lack the keyword: first those that nobody saw, least sure first, and then the confirmed ones."""

    name: str
    photos: list[int]
    unseen: int = 0
    figures: Figures | None = None  # None while no answers speak for the photos
    stage: Stage = Stage.EXAMPLES
    waiting: int = 0  # likely photos that a sample has yet to vouch for
    to_check: list[int] = field(default_factory=list)  # those that are held back until then
    prospect: Prospect = Prospect(FULL_PAGE, UNTRIED_GAIN)  # noqa: RUF009
    trust: str = ""  # in the owner's keywords, if it follows from them

    def summary(self, concept: int, basis: str) -> Proposals:
        counts, figures = (len(self.photos), self.unseen, self.waiting), tuple(self.figures or ())
        return Proposals(concept, f"{basis} {self.trust}".strip(), self.stage, *counts, figures, *self.prospect)

    @classmethod
    def stored(cls, library: Library, concept: Concept, summary: Proposals) -> "Choice":
        photos, to_check = library.results.proposed_photos(concept.id)
        stage, prospect = Stage(summary.stage), Prospect(summary.looks, summary.gain)
        return cls(
            concept.name, photos, summary.unseen, figures_of(summary), stage, summary.waiting, to_check, prospect
        )

    def without(self, photos: Collection[int]) -> "Choice":
        unseen = sum(photo not in photos for photo in self.photos[: self.unseen])
        return replace(self, photos=[photo for photo in self.photos if photo not in photos], unseen=unseen)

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
        low, likely = whole_percent(self.figures.precision_low), whole_percent(self.figures.precision)
        return f"At least {low}% are right" + (f", probably {likely}%." if likely > low else ".")

    @property
    def _missing(self) -> str:
        if self.stage == Stage.EXAMPLES:
            return "To find more, it needs your answers on a page of examples."
        if self.figures is None:
            return ""
        missing, most = roughly(self.figures.missing), roughly(self.figures.missing_high)
        left = f"About {missing:,} may still be missing" if missing else "Probably none is missing"
        needs = " Confirming a sample will add many." if self.waiting else ""
        return left + (f", or as many as {most:,}." if most > missing else ".") + needs


def whole_percent(share: float) -> int:
    """Rounded down: a sample cannot show perfection."""
    return math.floor(100 * share + 1e-6)


def roughly(count: float) -> int:
    return round(float(f"{count:.2g}"))


def figures_of(summary: Proposals) -> Figures | None:
    return Figures(*summary.figures) if summary.figures else None


def precision_of(summary: Proposals) -> tuple[float | None, float | None]:
    """The estimate and its lower bound."""
    if summary.total and (figures := figures_of(summary)):
        return figures.precision, figures.precision_low
    return (1.0, 1.0) if summary.total and not summary.unseen else (None, None)


def choose(
    library: Library, concept: Concept, task: Task, threshold: float | None = None, promise: float | None = None
) -> Choice:
    """By the concept's own promise or threshold, unless one is given. A person's answer outranks both."""
    if threshold or promise:
        concept = concept._replace(threshold=threshold, promise=promise)
    completion, photos = completion_for(library, concept, task), library.loaded(task).photos
    if concept.adopted and not (completion or concept.threshold or relatives.labels(library, concept)):
        return Choice(concept.name, [], prospect=_untried(library, concept, task))
    route = completion or path_for(library, concept, task)
    confirmed = photos[route.confirmed].tolist()
    try:
        unseen = photos[route.unseen[: route.count][::-1]].tolist()
    except NothingToLearnFrom:
        return Choice(concept.name, confirmed, prospect=Prospect(FULL_PAGE, UNTRIED_GAIN / (1 + len(route.answers))))
    figures = route.outlook.figures(route.count) if route.is_vouched_for and route.stage != Stage.EXAMPLES else None
    choice = Choice(concept.name, unseen + confirmed, len(unseen), figures, route.stage, route.waiting)
    choice = replace(choice, to_check=photos[route.to_check].tolist(), prospect=route.prospect)
    choice = choice.without({*library.concepts.disputed(concept.id), *stored_tags.removed_by_owner(library, concept)})
    return replace(choice, trust=str(completion.trust)) if completion else choice


def _untried(library: Library, concept: Concept, task: Task) -> Prospect:
    survey = survey_for(library, task)
    number = survey.numbers.get(concept.word)
    return Prospect(FULL_PAGE, (FULL_PAGE if number is None else survey.qualities[number].lacking + 1) / FIRST_LOOKS)


def current(library: Library, concept: Concept, task: Task) -> Choice:
    """The stored one, or a fresh one where that is behind the labels. Nothing is written."""
    with library.db.turn():
        if summary := library.results.proposals(concept.id):
            return Choice.stored(library, concept, summary)
    try:
        return choose(library, concept, task)
    except NoPhotos:
        return Choice(concept.name, [])


def pending(library: Library, concept: Concept, photos: Sequence[int]) -> list[int]:
    """Those whose sidecars do not have the tag yet, as far as the library has seen."""
    written = library.sidecars_seen.written(concept.id)
    return [photo for photo in photos if photo not in written]


def for_writing(
    library: Library,
    concepts: Sequence[Concept],
    task: Task,
    threshold: float | None = None,
    promise: float | None = None,
) -> dict[Concept, Choice]:
    """No photo is tagged unseen that has, or would get, the keyword of a concept that excludes it."""
    choices = {}
    for concept in concepts:
        is_own_rule = not (threshold or promise)
        choice = current(library, concept, task) if is_own_rule else choose(library, concept, task, threshold, promise)
        rivals = library.concepts.relations(concept).rivals
        taken = set(library.tags.photos_with((rival.word for rival in rivals), 1))
        taken.update(photo for rival in rivals for photo in current(library, rival, task).photos)
        choices[concept] = choice.without(taken.intersection(choice.photos[: choice.unseen]))
    return choices
