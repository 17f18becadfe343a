"""A concept's actual gain, round by round, from the answers that it already has."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.facts import Doing
from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.measure.hindsight import Hindsight
from salic_desktop.learning.tagging import policy
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import remember_names
from salic_desktop.library.tagging import proposals_for, scorer_for
from salic_desktop.store.concepts import PERSON, Concept, Label
from salic_desktop.store.history import Changes
from salic_desktop.store.results import Outcome
from salic_desktop.task import Task
from salic_desktop.workflows.measure import forecasting

MOST_POINTS = 10  # each takes a training


@dataclass(frozen=True)
class GainPoint:
    round: int
    answers: int  # beyond the seed
    gain: Interval


@dataclass(frozen=True)
class GainReport:
    first_ap: float
    points: list[GainPoint]  # the last is for the classifier as it is now


def measure(library: Library, concept: Concept, task: Task, by_round: bool = True) -> GainReport | None:
    """Found by training again on the labels up to each round. None while it is too early to tell."""
    loaded, seed = library.loaded(task), forecasting.seed_labels(library, concept)
    if not len(seed_rows := loaded.labels(seed)):
        return None
    truths, proposals = library.concepts.truths(concept.id), proposals_for(library, concept, task)
    true_values = np.array(list(truths.values()), bool)[loaded.has(truths)]
    hindsight = Hindsight(proposals, seed_rows, Labels.of(loaded.rows(truths), true_values))
    try:
        now = _gain(library, concept, task, hindsight) if hindsight.has_enough else None
    except NothingToLearnFrom:
        return None
    if now is None or (now.high - now.low > policy.WIDEST_GAIN and now.low < 0 < now.high):
        return None
    labels, seed_round = list(relatives.labels(library, concept).values()), max(label.round for label in seed)
    numbers = sorted({label.round for label in labels if label.round >= seed_round})
    spaced = np.linspace(0, len(numbers) - 1, min(len(numbers), MOST_POINTS)).round().astype(int)
    points = []
    for number in task.each(Doing.MEASURING_GAIN(), [numbers[index] for index in spaced] if by_round else numbers[-1:]):
        so_far = [label for label in labels if label.round <= number]
        with contextlib.suppress(NothingToLearnFrom):
            gain = now if number == numbers[-1] else _gain(library, concept, task, hindsight, so_far)
            points.append(GainPoint(number, sum(label.source == PERSON for label in {*so_far} - {*seed}), gain))
    return GainReport(hindsight.first_ap, points)


def _gain(
    library: Library, concept: Concept, task: Task, hindsight: Hindsight, labels: list[Label] | None = None
) -> Interval:
    return hindsight.gain(scorer_for(library, concept, task, labels).new_photo_scores)


def update(library: Library, concepts: Sequence[Concept], task: Task) -> Changes:
    """Store the predicted and the actual gain of those that have been answered since they were last measured."""
    results, changed = library.results, []
    for concept in concepts:
        task.stop_if_cancelled()
        basis, stored = results.basis(concept.id), results.outcome(concept.id)
        if (stored and stored.basis == basis) or not library.concepts.label_counts(concept.id).has_any:
            continue
        remember_names(library, [concept])
        forecasting.ensure_prediction(library, concept, task)
        if report := measure(library, concept, task, by_round=False):
            results.save_outcome(Outcome(concept.id, report.points[-1].answers, *report.points[-1].gain, basis))
        else:
            results.forget_outcome(concept.id)
        changed.append(concept.id)
    return Changes(changed[0] if len(changed) == 1 else None, concepts=len(changed) > 1, results=bool(changed))
