"""What each oracle says of a concept's photos: a person, the tags, the classifier, the name, or imported truth."""

from dataclasses import replace

import numpy as np

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.facts import Problem
from salic_desktop.learning.model.fitting import FOLDS
from salic_desktop.learning.model.view import fit_to
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.photos.text import fold
from salic_desktop.store.answers import Answer
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.teach import annotators, deciding
from salic_desktop.workflows.teach.annotators import CLASSIFIER, MACHINES, NAME, TAGS, TRUTH

Verdicts = dict[int, bool]


def available(library: Library) -> list[str]:
    people = [annotators.shown_as(name) for name in library.answers.annotators() or [""]]
    has_truth = any(library.concepts.has_truths(concept.id) for concept in library.concepts.all())
    can_read = encoder_named(library.encoder).descriptions is not None
    machines = {TAGS: True, CLASSIFIER: True, NAME: can_read, TRUTH: has_truth}
    return people + [machine for machine, is_there in machines.items() if is_there]


def named(library: Library, name: str) -> str:
    offered = available(library)
    for oracle in *offered, *MACHINES, annotators.CURATOR:
        if fold(oracle) == fold(name):
            return oracle
    raise SalicError(Problem.NO_SUCH_ORACLE(name=name, names=offered))


def answers_of(library: Library, concept: Concept, oracle: str, blind_only: bool = False) -> dict[int, Answer]:
    """A person's. Those on a blind round that is still open stay out, or they would show what the others think."""
    given = library.answers.standing(concept.id).get("" if oracle == annotators.CURATOR else oracle, {})
    hidden = deciding.still_blind(library, concept)
    return {photo: one for photo, one in given.items() if photo not in hidden and (one.blind or not blind_only)}


def verdicts(library: Library, concept: Concept, oracle: str, task: Task, blind_only: bool = False) -> Verdicts:
    if oracle == TRUTH:
        return library.concepts.truths(concept.id)
    if oracle not in MACHINES:
        return {photo: bool(one.value) for photo, one in answers_of(library, concept, oracle, blind_only).items()}
    try:
        return {TAGS: _tags, CLASSIFIER: _classifier, NAME: _name}[oracle](library, concept, task)
    except NothingToLearnFrom:
        return {}


def _tags(library: Library, concept: Concept, task: Task) -> Verdicts:
    """The side that they offered in a round, or else the one that they take before any answer. No tags, no side."""
    loaded = library.loaded(task)
    chances = learner_for(library, concept, task, labels=[]).oracle.p_positive[loaded.pool.tagged]
    said = dict(zip(loaded.photos[loaded.pool.tagged].tolist(), (chances > 0.5).tolist(), strict=True))
    offered = (item for item in library.concepts.suggestions(concept.id) if item.round)
    return said | {item.photo: view[0] for item in offered if (view := item.oracles_view)}


def _classifier(library: Library, concept: Concept, task: Task) -> Verdicts:
    """A labelled photo is judged by a classifier that was trained without it. Most have had one already."""
    learner = learner_for(library, concept, task)
    scores, labels, held_out = learner.fit.scores.copy(), learner.labels, learner.fit.held_out
    scores[held_out.labels.rows] = held_out.impartial_scores
    rest = labels[~np.isin(labels.rows, held_out.labels.rows)]
    folds = np.argsort(np.argsort(rest.values, kind="stable")) % FOLDS
    for fold_number in np.unique(folds):
        task.stop_if_cancelled()
        rows = rest.rows[folds == fold_number]
        scores[rows] = replace(learner, labels=labels[~np.isin(labels.rows, rows)]).fit.scores[rows]
    return dict(zip(library.loaded(task).photos.tolist(), (scores > 0).tolist(), strict=True))


def _name(library: Library, concept: Concept, task: Task) -> Verdicts:
    """It only ranks, so it says yes to as many photos as the classifier thinks there are."""
    learner = learner_for(library, concept, task)
    if learner.topic.description is None:
        return {}
    scores = fit_to(learner.pool, learner.topic.description, learner.tuning.region_weight)
    is_yes = scores > np.quantile(scores, 1 - learner.fit.prevalence)
    return dict(zip(library.loaded(task).photos.tolist(), is_yes.tolist(), strict=True))
