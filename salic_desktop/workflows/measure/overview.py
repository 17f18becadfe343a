"""All concepts side by side: which are worth the time, and running the most promising."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import NoPhotos, NothingToLearnFrom
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for, remember_names
from salic_desktop.store.concepts import HANDS_FREE, Concept
from salic_desktop.store.history import Changes
from salic_desktop.store.results import Outcome, Proposals, StoredModel
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking, forecasting
from salic_desktop.workflows.publish import proposing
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
    proposals: Proposals | None  # None while they are out of date


def standing(library: Library, concept: Concept) -> Standing:
    """From what is stored."""
    results, counts = library.results, library.concepts.label_counts(concept.id)
    has_seed = counts.yes + counts.no + counts.in_bulk > 0
    prediction = results.prediction(concept.id) if has_seed else None
    outcome = results.outcome(concept.id) if has_seed else None
    return Standing(
        concept,
        *counts,
        forecasting.expected_gain(prediction) if prediction else None,
        forecasting.expected_gain(prediction, outcome.answers) if prediction and outcome else None,
        Interval(outcome.gain, outcome.low, outcome.high) if outcome else None,
        results.proposals(concept.id),
    )


def ranked(standings: Iterable[Standing]) -> list[Standing]:
    """Highest predicted gain first."""
    return sorted(standings, key=lambda one: (-one.predicted.value if one.predicted else 1, one.concept.name.lower()))


def standings(library: Library) -> list[Standing]:
    return ranked(standing(library, concept) for concept in library.concepts.all())


def proposals_of(library: Library, concept: Concept, task: Task) -> Proposals:
    """The stored figures, or fresh ones where those are behind the labels. Nothing is written."""
    basis = library.results.basis(concept.id)
    try:
        return library.results.proposals(concept.id) or proposing.choose(library, concept, task).summary(
            concept.id, basis
        )
    except NoPhotos:
        return Proposals(concept.id, basis, 0)


def outdated(library: Library) -> list[Concept]:
    return [concept for concept in library.concepts.all() if library.results.proposals(concept.id) is None]


def update(library: Library, concept: Concept, task: Task) -> Changes:
    """Train the concept, and store its model, its proposals, and its predicted and measured gain."""
    results = library.results
    if results.proposals(concept.id):
        return Changes()
    remember_names(library, [concept])
    basis, loaded = results.basis(concept.id), library.loaded(task)
    if loaded.revision != library.meta.revision or library.concepts.get(concept.id) != concept:
        return Changes()
    model = report = None
    with contextlib.suppress(NothingToLearnFrom):
        classifier = loaded.pool.portable(learner_for(library, concept, task).fit.classifier)
        weights = classifier.weights.astype("<f4").tobytes()
        model = StoredModel(concept.id, basis, library.encoder, classifier.bias, weights)
        forecasting.ensure_prediction(library, concept, task)
        report = checking.measure(library, concept, task, by_round=False)
    choice = proposing.choose(library, concept, task)
    task.stop_if_cancelled()
    with library.transaction():
        if results.basis(concept.id) != basis:  # an answer came meanwhile
            return Changes()
        if model:
            results.save_model(model)
        results.forget_outcome(concept.id)
        if report:
            results.save_outcome(Outcome(concept.id, report.points[-1].answers, *report.points[-1].gain))
        results.save_proposals(choice.summary(concept.id, basis), np.array(choice.photos, "<i4").tobytes())
    return Changes(concept.id, results=True)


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
