"""A concept's guided path, from what the library has stored about it."""

import itertools

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.measure.promise import DEFAULT_PROMISE
from salic_desktop.learning.path import ROUND_EVERY, Path
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.store.concepts import REVIEW, Concept
from salic_desktop.task import Task


def path_for(library: Library, concept: Concept, task: Task) -> Path:
    store, loaded, learner = library.concepts, library.loaded(task), learner_for(library, concept, task)
    checks = store.checks(concept.id)
    answered = {check.photo: check.value for check in checks if check.value is not None}
    second_looks = library.answers.second_looks(concept.id)
    # An imported true label is not the person's to reconsider.
    settled = [check.photo for check in checks if not check.answer]
    used = set(learner.labels.seen.rounds.tolist())
    kinds = [one.kind for one in reversed(store.rounds(concept.id)) if one.number in used]
    since_round = len(list(itertools.takewhile(lambda kind: kind != REVIEW, kinds))) if REVIEW in kinds else ROUND_EVERY
    return Path(
        learner,
        concept.promise or DEFAULT_PROMISE,
        concept.threshold,
        Labels.of(loaded.rows(answered), np.array(list(answered.values()), bool)[loaded.has(answered)], rounds=-1),
        loaded.rows([*store.skipped(concept.id), *settled]),
        loaded.rows(second_looks),
        sum(second_looks.values()),
        since_round,
        store.unfinished_sheets(concept.id),
    )
