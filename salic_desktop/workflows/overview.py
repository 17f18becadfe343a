"""All concepts side by side: which are worth the time, and running the most promising."""

from dataclasses import dataclass

from salic_desktop.learning.checks import Interval
from salic_desktop.store.concepts import HANDS_FREE, PERSON, Concept
from salic_desktop.task import Task
from salic_desktop.workflows import checking, forecasting, rounds
from salic_desktop.workflows.library import Library

NONE_WAITING = "No concept is waiting: each needs three labels on each side, and no earlier hands-free run."


@dataclass(frozen=True)
class Standing:
    concept: Concept
    yes: int
    no: int
    from_oracle: int  # accepted in bulk, or not seen at all
    predicted: Interval | None  # hands-free
    predicted_for_effort: Interval | None  # for the answers behind `actual`
    actual: Interval | None


def standings(library: Library) -> list[Standing]:
    """From what is stored, highest predicted gain first."""
    store, found = library.concepts, []
    for concept in store.all():
        counts, prediction, outcome = (
            store.label_counts(concept.id),
            store.prediction(concept.id),
            store.outcome(concept.id),
        )
        yes, no = (
            sum(n for (source, value), n in counts.items() if source == PERSON and value == side)
            for side in (True, False)
        )
        found.append(
            Standing(
                concept,
                yes,
                no,
                sum(counts.values()) - yes - no,
                forecasting.expected_gain(prediction) if prediction else None,
                forecasting.expected_gain(prediction, outcome.answers) if prediction and outcome else None,
                Interval(*outcome[1:]) if outcome else None,
            )
        )
    return sorted(found, key=lambda one: (-one.predicted.value if one.predicted else 1, one.concept.name.lower()))


def refresh(library: Library, task: Task) -> list[Standing]:
    for concept in library.concepts.all():
        task.stop_if_cancelled()
        forecasting.ensure_prediction(library, concept, task)
        checking.measure(library, concept, task, by_round=False)
    return standings(library)


def enhance_top(library: Library, count: int, task: Task) -> list[tuple[Concept, rounds.RunReport]]:
    """Run hands-free on the `count` concepts with the highest predicted gain that have not had a run."""
    for concept in library.concepts.all():
        forecasting.ensure_prediction(library, concept, task)
    waiting = [
        standing.concept
        for standing in standings(library)
        if standing.predicted and all(past.kind != HANDS_FREE for past in library.concepts.rounds(standing.concept.id))
    ]
    return [(concept, rounds.run_hands_free(library, concept, task)) for concept in waiting[:count]]
