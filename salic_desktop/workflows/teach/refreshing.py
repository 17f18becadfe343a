"""Keeping each concept's stored proposals up to date with its answers."""

import math
import time
from collections.abc import Sequence

from salic_desktop.library.handle import Library
from salic_desktop.library.learners import remember_names
from salic_desktop.library.surveys import trust_for
from salic_desktop.store.concepts import Concept
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.workflows.teach import proposing


def outdated(library: Library) -> list[Concept]:
    return [concept for concept in library.concepts.all() if library.results.proposals(concept.id) is None]


def refresh(library: Library, concepts: Sequence[Concept], task: Task, seconds: float = math.inf) -> Changes:
    """Store the proposals of as many as there is time for."""
    results, worked, deadline = library.results, [], time.monotonic() + seconds
    if all(results.proposals(concept.id) for concept in concepts):
        return Changes()
    if library.loaded(task).revision != library.meta.revision:
        return Changes()
    if any(concept.adopted for concept in concepts):
        results.note_trust(results.teaching_mark(), str(trust_for(library, task)))
    for concept in concepts:
        task.stop_if_cancelled()
        if not results.proposals(concept.id) and library.concepts.get(concept.id) == concept:
            basis, earlier = results.basis(concept.id), results.proposals_by_same_answers(concept.id)
            if not concept.adopted:
                remember_names(library, [concept])
            worked.append((concept.id, basis, proposing.choose(library, concept, task, earlier=earlier)))
            if time.monotonic() > deadline:
                break
    task.stop_if_cancelled()
    with library.transaction():
        for number, basis, proposed in worked:
            if results.basis(number) == basis:  # unless an answer came meanwhile
                results.save_proposals(proposed.summary(number, basis), proposed.photos, proposed.to_check)
    return Changes(worked[0][0] if len(worked) == 1 else None, concepts=len(worked) > 1, results=True)
