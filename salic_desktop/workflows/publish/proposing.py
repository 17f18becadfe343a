"""Which photos a concept would tag."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.learning.scores import logit
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.store.concepts import PERSON, Concept
from salic_desktop.task import Task
from salic_desktop.wording import counted
from salic_desktop.workflows.measure import checking

DEFAULT_THRESHOLD = 0.8


@dataclass(frozen=True)
class Choice:
    """The photos that a threshold would tag, least sure first."""

    photos: list[int]
    precision: float | None  # None without check photos
    recall: float | None
    is_taught: bool = True

    def __str__(self) -> str:
        if not self.is_taught:
            return "Adds no tags. Answer some photos yourself first, and say yes to at least one."
        adds = f"Adds {counted(len(self.photos), 'tag')}"
        if not self.photos:
            return f"{adds}."
        if self.precision is None or self.recall is None:
            return f"{adds}. Answer some check photos to see how many are right."
        precision, recall = min(self.precision, 0.99), min(self.recall, 0.99)  # a sample cannot show perfection
        return f"{adds}, about {precision:.0%} right, and finds about {recall:.0%} of the photos that lack it."


def choose(library: Library, concept: Concept, task: Task, threshold: float | None = None) -> Choice:
    """A person's answer outranks the classifier, and a photo that its owner tagged needs no second tag."""
    store = library.concepts
    labels = store.labels(concept.id).values()
    # Tags and the oracle alone are no evidence that a photo which nobody saw deserves a tag.
    if not any(one.source == PERSON for one in labels) or not any(one.seen and one.value for one in labels):
        return Choice([], None, None, is_taught=False)
    loaded, learner = library.loaded(task), learner_for(library, concept, task)
    scores = learner.fit.scores
    above = scores >= logit(threshold or concept.threshold or DEFAULT_THRESHOLD)
    # A yes accepted in bulk is still the oracle's, and must pass the threshold.
    answers = {one.photo: one.value for one in labels if one.source == PERSON or (one.seen and not one.value)}
    answers |= {check.photo: check.value for check in store.checks(concept.id) if check.value is not None}
    answered, lacks_tag = np.zeros(len(scores), bool), ~learner.carries_name
    answered[loaded.rows(answers)] = True
    chosen = above.copy()
    chosen[loaded.rows(answers)] = np.array(list(answers.values()), bool)[loaded.has(answers)]
    rows = np.flatnonzero(chosen & lacks_tag)
    photos = loaded.photos[rows[np.lexsort((scores[rows], answered[rows]))]].tolist()
    if sample := checking.checked_sample(library, concept, task):
        return Choice(photos, *sample.measurement.precision_and_recall(above[sample.rows], lacks_tag[sample.rows]))
    return Choice(photos, None, None)
