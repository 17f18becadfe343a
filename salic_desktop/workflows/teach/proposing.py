"""Which photos a concept would tag, and what can honestly be said of them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from salic_desktop.errors import NoPhotos, NothingToLearnFrom
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.tagging import next_round
from salic_desktop.learning.tagging.calibration import Figures
from salic_desktop.learning.tagging.next_round import PagePlan, Stage
from salic_desktop.learning.tagging.policy import FULL_PAGE
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.library.surveys import survey_for, trust_for
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import ProposalSummary
from salic_desktop.task import Task

UNTRIED_TAGS_PER_LOOK = 1.0  # for each look at a concept that nothing is known about: the curator asked for it
NO_LOOKS = PagePlan(0, 0)  # unless the curator opens the concept
LITTLE_CHANGE = 0.05  # in how many photos are proposed, or wait
FIRST_LOOKS = 120  # in which a concept's own learner finds about as many photos as the survey thinks are lacking


@dataclass(frozen=True)
class Proposed:
    """Photos that lack the keyword: first those that nobody saw, least sure first, and then the confirmed ones."""

    name: str
    photos: list[int]
    unseen: int = 0
    figures: Figures | None = None  # None while no answers speak for the photos
    stage: Stage = Stage.EXAMPLES
    waiting: int = 0  # likely photos that a sample has yet to vouch for
    to_check: list[int] = field(default_factory=list)  # those that are held back until then
    next_page: PagePlan = PagePlan(FULL_PAGE, UNTRIED_TAGS_PER_LOOK)  # noqa: RUF009
    trust: str = ""  # in the owner's keywords, if it follows from them
    kind: Kind = Kind.THING
    needs_faces: bool = False

    def summary(self, concept: int, basis: str) -> ProposalSummary:
        counts, figures = (len(self.photos), self.unseen, self.waiting), tuple(self.figures or ())
        basis = f"{basis} {self.trust}".strip()
        return ProposalSummary(concept, basis, self.stage, *counts, figures, *self.next_page, self.kind)

    @classmethod
    def stored(cls, library: Library, concept: Concept, summary: ProposalSummary) -> "Proposed":
        photos, to_check = library.results.proposed_photos(concept.id)
        stage, next_page = Stage(summary.stage), PagePlan(summary.looks, summary.tags_per_look)
        facts = summary.unseen, figures_of(summary), stage, summary.waiting, to_check, next_page
        return cls(concept.name, photos, *facts, "", Kind(summary.kind), needs_faces(library, summary.kind))

    def without(self, photos: Collection[int]) -> "Proposed":
        unseen = sum(photo not in photos for photo in self.photos[: self.unseen])
        return replace(self, photos=[photo for photo in self.photos if photo not in photos], unseen=unseen)


def needs_faces(library: Library, kind: str) -> bool:
    return kind == Kind.PERSON and not library.meta.finds_faces


def whole_percent(share: float) -> int:
    """Rounded down: a sample cannot show perfection."""
    return math.floor(100 * share + 1e-6)


def roughly(count: float) -> int:
    return round(float(f"{count:.2g}"))


def figures_of(summary: ProposalSummary) -> Figures | None:
    return Figures(*summary.figures) if summary.figures else None


def precision_of(summary: ProposalSummary) -> tuple[float | None, float | None]:
    """The estimate and its lower bound."""
    if summary.total and (figures := figures_of(summary)):
        return figures.precision, figures.precision_low
    return None, None


def choose(
    library: Library,
    concept: Concept,
    task: Task,
    threshold: float | None = None,
    promise: float | None = None,
    earlier: ProposalSummary | None = None,
) -> Proposed:
    """By the concept's own promise or threshold, unless one is given. A person's answer outranks both.

    `earlier` is from the same answers, before photos or tags changed.
    """
    if threshold or promise:
        concept = concept._replace(threshold=threshold, promise=promise)
    proposals, photos = proposals_for(library, concept, task), library.loaded(task).photos
    scorer = proposals.scorer
    if concept.adopted and not (scorer.prior or concept.threshold or len(scorer.labels)):
        return Proposed(
            concept.name, [], next_page=NO_LOOKS if scorer.is_blind_guess else _untried(library, concept, task)
        )
    confirmed = photos[proposals.confirmed].tolist()
    try:
        unseen = photos[proposals.unseen[: proposals.count][::-1]].tolist()
    except NothingToLearnFrom:
        return Proposed(
            concept.name, confirmed, next_page=PagePlan(FULL_PAGE, UNTRIED_TAGS_PER_LOOK / (1 + len(proposals.answers)))
        )
    stage = next_round.stage(proposals)
    has_figures = proposals.is_vouched_for and stage != Stage.EXAMPLES and not needs_faces(library, scorer.kind)
    trust = str(trust_for(library, task)) if scorer.is_surveyed else ""
    proposed = Proposed(
        concept.name,
        unseen + confirmed,
        len(unseen),
        proposals.calibration.figures(proposals.count) if has_figures else None,
        stage,
        proposals.waiting,
        photos[proposals.to_check].tolist(),
        NO_LOOKS if scorer.is_blind_guess else _plan(proposals, stage, trust, earlier),
        trust,
        scorer.kind,
        needs_faces(library, scorer.kind),
    )
    return proposed.without({*library.concepts.disputed(concept.id), *stored_tags.removed_by_owner(library, concept)})


def _plan(proposals: Proposals, stage: Stage, trust: str, earlier: ProposalSummary | None) -> PagePlan:
    """It only orders the keywords, and is half the work. So it is kept where new photos or edits changed little."""
    if earlier and earlier.looks and (earlier.stage, earlier.trust) == (stage, trust):
        counts = (proposals.count, earlier.unseen), (proposals.waiting, earlier.waiting)
        if any(map(any, counts)) and all(abs(now - then) <= LITTLE_CHANGE * then for now, then in counts):
            return PagePlan(earlier.looks, earlier.tags_per_look)
    return next_round.plan(proposals)


def _untried(library: Library, concept: Concept, task: Task) -> PagePlan:
    survey = survey_for(library, task)
    number = survey.numbers.get(concept.word)
    return PagePlan(FULL_PAGE, (FULL_PAGE if number is None else survey.qualities[number].lacking + 1) / FIRST_LOOKS)


def current(library: Library, concept: Concept, task: Task) -> Proposed:
    """The stored one, or a fresh one where that is behind the labels. Nothing is written."""
    with library.db.turn():
        if summary := library.results.proposals(concept.id):
            return Proposed.stored(library, concept, summary)
    try:
        return choose(library, concept, task)
    except NoPhotos:
        return Proposed(concept.name, [])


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
) -> dict[Concept, Proposed]:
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
