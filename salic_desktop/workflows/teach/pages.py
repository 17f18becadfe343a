"""What every kind of page needs: a learner that is up to date, a number, and stored suggestions."""

import numpy as np

from salic_desktop.facts import Undoable
from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.learner import Learner
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for, remember_names
from salic_desktop.library.loaded import Loaded
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import REVIEW, SEED, Concept, Round, Suggestion
from salic_desktop.store.history import Step
from salic_desktop.task import Task
from salic_desktop.workflows.teach import deciding

TAGGED_FIRST = 24
MOST_PHOTOS = 1000


def prepared(library: Library, concept: Concept, task: Task) -> tuple[Learner, Loaded]:
    """While an import runs, it first reads the concept's labelled photos, and some that carry its word."""
    remember_names(library, [concept])
    if importing := library.importing:
        library.loaded(task)
        words = fold(concept.name), *concept.tags_for
        tagged = sorted(set(library.tags.photos_with(words)))
        wanted = [*library.concepts.labels(concept.id), *tagged[:: 1 + len(tagged) // TAGGED_FIRST]]
        importing.read_first([photo for photo in wanted if not library.pictures.is_encoded(photo)], task)
    loaded = library.loaded(task, afresh=True)
    return learner_for(library, concept, task), loaded


def off_limits(library: Library, concept: Concept, loaded: Loaded) -> tuple[np.ndarray, np.ndarray]:
    """The rows that were skipped, and those of the check photos."""
    checks = library.concepts.check_photos(concept.id)
    return loaded.rows(library.concepts.skipped(concept.id)), loaded.rows(checks)


def open_round(library: Library, step: Step, concept: Concept) -> int:
    """The next round's number. A page on which nothing was decided gives up its own."""
    latest = library.concepts.latest_round(concept.id)
    if latest is None or latest.kind != REVIEW:
        return latest.number + 1 if latest else 1
    labelled = any(label.round == latest.number for label in library.concepts.labels(concept.id).values())
    if labelled or any(item.skipped for item in deciding.page(library, concept)):
        return latest.number + 1
    _drop_page(library, step, concept, latest.number)
    return latest.number


def put_examples(library: Library, concept: Concept, items: list[Suggestion], note: str = "") -> None:
    """Round 0's page, in place of the one that was there."""
    with library.history.step(Undoable.PROPOSE_EXAMPLES(name=concept.name)) as step:
        _drop_page(library, step, concept, 0)
        deciding.put_page(step, Round(concept.id, 0, SEED, note), items)


def _drop_page(library: Library, step: Step, concept: Concept, number: int) -> None:
    for item in library.concepts.suggestions(concept.id, number):
        if not item.skipped:
            step.delete(item)


def suggestions(
    loaded: Loaded, concept: Concept, batch: Batch, number: int, probabilities: np.ndarray | None = None
) -> list[Suggestion]:
    beliefs = [None] * len(batch) if probabilities is None else probabilities.tolist()
    scores = np.column_stack([batch.p_v, batch.p_t, batch.p_vt]).tolist()
    return [
        Suggestion(concept.id, number, photo, place, bool(batch.positive[place]), *scores[place])._replace(
            probability=beliefs[place]
        )
        for place, photo in enumerate(loaded.photos[batch.rows].tolist())
    ]
