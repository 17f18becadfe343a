"""All concepts side by side: which are worth the time, and running the most promising."""

from collections.abc import Iterable
from dataclasses import dataclass

from salic_desktop.learning.measure.checks import Interval
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import HANDS_FREE, Concept
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking, forecasting
from salic_desktop.workflows.teach import rounds

NONE_WAITING = "No concept is waiting: each needs three labels on each side, and no earlier hands-free run."


@dataclass(frozen=True)
class Standing:
    concept: Concept
    yes: int
    no: int
    in_bulk: int
    from_oracle: int
    predicted: Interval | None  # hands-free
    predicted_for_effort: Interval | None  # for the answers behind `actual`
    actual: Interval | None


def standing(library: Library, concept: Concept) -> Standing:
    """From what is stored."""
    store = library.concepts
    prediction, outcome = store.prediction(concept.id), store.outcome(concept.id)
    return Standing(
        concept,
        *store.label_counts(concept.id),
        forecasting.expected_gain(prediction) if prediction else None,
        forecasting.expected_gain(prediction, outcome.answers) if prediction and outcome else None,
        Interval(*outcome[1:]) if outcome else None,
    )


def ranked(standings: Iterable[Standing]) -> list[Standing]:
    """Highest predicted gain first."""
    return sorted(standings, key=lambda one: (-one.predicted.value if one.predicted else 1, one.concept.name.lower()))


def standings(library: Library) -> list[Standing]:
    return ranked(standing(library, concept) for concept in library.concepts.all())


def refresh(library: Library, task: Task, but: Concept | None = None) -> None:
    """Bring the stored predictions and measured gains up to date."""
    for concept in library.concepts.all():
        task.stop_if_cancelled()
        if concept != but:
            forecasting.ensure_prediction(library, concept, task)
            checking.measure(library, concept, task, by_round=False)


def enhance_top(library: Library, count: int, task: Task) -> list[tuple[Concept, rounds.RunReport]]:
    """Run hands-free on the `count` concepts with the highest predicted gain that have not had a run."""
    for concept in library.concepts.all():
        forecasting.ensure_prediction(library, concept, task)
    waiting = [
        one.concept
        for one in standings(library)
        if one.predicted and all(past.kind != HANDS_FREE for past in library.concepts.rounds(one.concept.id))
    ]
    return [(concept, rounds.run_hands_free(library, concept, task)) for concept in waiting[:count]]
