"""A concept's route from scores to proposals, from what the library has stored about it."""

import itertools
from typing import Any

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords.completion import Completion
from salic_desktop.learning.measure.promise import DEFAULT_PROMISE
from salic_desktop.learning.path import ROUND_EVERY, Path
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.library.loaded import Loaded
from salic_desktop.library.surveys import survey_for, trust_for
from salic_desktop.store.concepts import REVIEW, Concept
from salic_desktop.task import Task


def completion_for(library: Library, concept: Concept, task: Task) -> Completion | None:
    """For an adopted keyword, while the owner's use of it is a good guide. This trains nothing for the concept."""
    if not concept.adopted or concept.tags_for or concept.tags_against or concept.description or concept.carried:
        return None
    loaded, survey = library.loaded(task), survey_for(library, task)
    if (number := survey.numbers.get(concept.word)) is None or not survey.is_careful_with(number):
        return None
    labels = loaded.labels(relatives.labels(library, concept).values())
    completion = Completion(survey, number, labels, trust_for(library, task), **_stored(library, concept, loaded))
    return None if completion.is_outgrown else completion


def path_for(library: Library, concept: Concept, task: Task) -> Path:
    learner = learner_for(library, concept, task)
    used = set(learner.labels.seen.rounds.tolist())
    kinds = [one.kind for one in reversed(library.concepts.rounds(concept.id)) if one.number in used]
    since_round = len(list(itertools.takewhile(lambda kind: kind != REVIEW, kinds))) if REVIEW in kinds else ROUND_EVERY
    return Path(learner, since_round, **_stored(library, concept, library.loaded(task)))


def _stored(library: Library, concept: Concept, loaded: Loaded) -> dict[str, Any]:
    """The fields that every Route has."""
    store = library.concepts
    checks, second_looks = store.checks(concept.id), library.answers.second_looks(concept.id)
    answered = {check.photo: check.value for check in checks if check.value is not None}
    values = np.array(list(answered.values()), bool)[loaded.has(answered)]
    # An imported true label is not the person's to reconsider, and nor is an answer that others dispute.
    settled = [*(check.photo for check in checks if not check.answer), *store.disputed(concept.id)]
    return {
        "promise": concept.promise or DEFAULT_PROMISE,
        "threshold": concept.threshold,
        "checks": Labels.of(loaded.rows(answered), values, rounds=-1),
        "barred": loaded.rows([*store.skipped(concept.id), *settled]),
        "asked_twice": loaded.rows(second_looks),
        "reversals": sum(second_looks.values()),
        "unfinished": store.unfinished_sheets(concept.id),
        "imports": _later_imports(library, concept, loaded),
    }


def _later_imports(library: Library, concept: Concept, loaded: Loaded) -> list[range]:
    if not (imports := library.meta.imports):
        return []
    taught = library.answers.first_time(concept.id) or 0
    starts = np.searchsorted(loaded.photos, [first for first, when in imports if when > taught]).tolist()
    return [range(start, end) for start, end in itertools.pairwise([*starts, loaded.pool.size]) if start]
