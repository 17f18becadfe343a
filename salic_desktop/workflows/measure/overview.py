"""All concepts side by side: which are worth the time, and running the most promising."""

import contextlib
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for, remember_names
from salic_desktop.library.surveys import trust_for
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.concepts import HANDS_FREE, Concept
from salic_desktop.store.history import Changes
from salic_desktop.store.results import Outcome, ProposalSummary, StoredModel
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking, forecasting
from salic_desktop.workflows.teach import proposing, rounds

NONE_WAITING = "No concept is waiting: each needs three labels on each side, and no earlier hands-free run."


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
    has_seed = counts.yes + counts.no + counts.in_bulk > 0
    prediction = results.prediction(concept.id) if has_seed else None
    outcome = results.outcome(concept.id) if has_seed else None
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


def outdated(library: Library) -> list[Concept]:
    return [concept for concept in library.concepts.all() if library.results.proposals(concept.id) is None]


class _Worked(NamedTuple):
    concept: Concept
    basis: str
    choice: proposing.Proposed
    model: StoredModel | None = None
    report: checking.GainReport | None = None


def update(library: Library, concept: Concept, task: Task) -> Changes:
    return update_some(library, [concept], task)


def update_some(library: Library, concepts: Sequence[Concept], task: Task, seconds: float = math.inf) -> Changes:
    """Store the proposals of as many as there is time for, with the model and the gain of any that has a learner."""
    results, worked, deadline = library.results, [], time.monotonic() + seconds
    if (
        all(results.proposals(concept.id) for concept in concepts)
        or library.loaded(task).revision != library.meta.revision
    ):
        return Changes()
    if any(concept.adopted for concept in concepts):
        results.note_trust(results.teaching_mark(), str(trust_for(library, task)))
    for concept in concepts:
        task.stop_if_cancelled()
        if not results.proposals(concept.id) and library.concepts.get(concept.id) == concept:
            worked.append(_work_out(library, concept, task))
            if time.monotonic() > deadline:
                break
    task.stop_if_cancelled()
    with library.transaction():
        for concept, basis, choice, model, report in worked:
            if results.basis(concept.id) == basis:  # unless an answer came meanwhile
                results.save_proposals(choice.summary(concept.id, basis), choice.photos, choice.to_check)
                results.forget_outcome(concept.id)
                if model:
                    results.save_model(model)
                if report:
                    results.save_outcome(Outcome(concept.id, report.points[-1].answers, *report.points[-1].gain))
    return Changes(worked[0].concept.id if len(worked) == 1 else None, concepts=len(worked) > 1, results=True)


def _work_out(library: Library, concept: Concept, task: Task) -> _Worked:
    basis, store = library.results.basis(concept.id), library.concepts
    has_learner = not concept.adopted or store.checks(concept.id)
    if has_learner or (store.labels(concept.id) and not proposals_for(library, concept, task).scorer.is_pretested):
        remember_names(library, [concept])
        with contextlib.suppress(NothingToLearnFrom):
            classifier = library.loaded(task).pool.portable(learner_for(library, concept, task).fit.classifier)
            weights = classifier.weights.astype("<f4").tobytes()
            model = StoredModel(concept.id, basis, library.encoder, classifier.bias, weights)
            forecasting.ensure_prediction(library, concept, task)
            report = checking.measure(library, concept, task, by_round=False)
            return _Worked(concept, basis, proposing.choose(library, concept, task), model, report)
    return _Worked(concept, basis, proposing.choose(library, concept, task))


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
