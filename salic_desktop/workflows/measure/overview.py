"""All concepts side by side: which are worth the time, and running the most promising."""

from collections.abc import Iterable
from dataclasses import dataclass

from salic_desktop.facts import Doing
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import kind_of
from salic_desktop.library.learners import remember_names
from salic_desktop.store.concepts import HANDS_FREE, Concept
from salic_desktop.store.results import ProposalSummary
from salic_desktop.task import Task
from salic_desktop.workflows.measure import forecasting, gains
from salic_desktop.workflows.teach import paper_rounds, refreshing


@dataclass(frozen=True)
class ConceptSummary:
    concept: Concept
    yes: int
    no: int
    in_bulk: int
    from_oracle: int
    predicted: Interval | None  # hands-free
    predicted_for_effort: Interval | None  # for the answers behind `actual`
    actual: Interval | None
    proposals: ProposalSummary | None  # the latest, which may be behind the labels


def standing(library: Library, concept: Concept) -> ConceptSummary:
    """From what is stored."""
    results, counts = library.results, library.concepts.label_counts(concept.id)
    prediction = results.prediction(concept.id) if counts.has_any or concept.adopted else None
    outcome = results.outcome(concept.id) if counts.has_any else None
    return ConceptSummary(
        concept,
        *counts,
        forecasting.expected_gain(prediction) if prediction else None,
        forecasting.expected_gain(prediction, outcome.answers) if prediction and outcome else None,
        Interval(outcome.gain, outcome.low, outcome.high) if outcome else None,
        results.latest_proposals(concept.id),
    )


def ranked(standings: Iterable[ConceptSummary]) -> list[ConceptSummary]:
    """Highest predicted gain first."""
    return sorted(standings, key=lambda one: (-one.predicted.value if one.predicted else 1, one.concept.name.lower()))


def standings(library: Library) -> list[ConceptSummary]:
    return ranked(standing(library, concept) for concept in library.concepts.all())


def update(library: Library, concept: Concept, task: Task) -> None:
    """Store its proposals and its gain."""
    refreshing.refresh(library, [concept], task)
    gains.update(library, [concept], task)


def enhance_top(library: Library, count: int, task: Task) -> list[tuple[Concept, paper_rounds.RunReport]]:
    """Run hands-free on the `count` concepts with the highest predicted gain that have not had a run."""
    remember_names(library, library.concepts.all())
    for concept in task.each(Doing.PREDICTING_GAIN(), library.concepts.all()):
        forecasting.ensure_prediction(library, concept, task)
    waiting = [
        one.concept
        for one in standings(library)
        if one.predicted
        and kind_of(library, one.concept, task) == Kind.THING
        and all(past.kind != HANDS_FREE for past in library.concepts.rounds(one.concept.id))
    ]
    return [(concept, paper_rounds.run_hands_free(library, concept, task)) for concept in waiting[:count]]
