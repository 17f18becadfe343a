"""Looking through the library: search, likeness, the tag audit, and concepts worth learning."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from salic_desktop.encoders.model_files import ModelFolder, ModelMissing
from salic_desktop.encoders.registry import Describe, encoder_named
from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.measure.audit import doubtful_tags
from salic_desktop.learning.model.linear import Classifier
from salic_desktop.learning.scores import sigmoid
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.publish import proposing

AUDIT_LENGTH = 200
FEWEST_TAGGED, IDEAS_CONSIDERED, SAME_IDEA = 8, 300, 0.7


def search(library: Library, text: str, task: Task) -> np.ndarray:
    """Photos in path order, each with every word of `text` in a tag, its file name or its folder."""
    terms = fold(text).split()
    tagged = [library.tags.photos_with_word(term) for term in terms]

    def matching() -> Iterator[int]:
        for index, (photo, path) in enumerate(library.catalogue.photo_paths()):
            if index % 5000 == 0:
                task.stop_if_cancelled()
            if all(photo in having or term in fold(path) for term, having in zip(terms, tagged, strict=True)):
                yield photo

    return np.fromiter(dict.fromkeys(matching()), int)


def _ordered(library: Library, photos: np.ndarray, scores: np.ndarray, task: Task) -> np.ndarray:
    loaded = library.loaded(task)
    known = loaded.has(photos)
    return np.append(photos[known][np.argsort(-scores[loaded.rows(photos)], kind="stable")], photos[~known])


def by_score(library: Library, concept: Concept, photos: np.ndarray, task: Task) -> np.ndarray:
    return _ordered(library, photos, learner_for(library, concept, task).fit.scores, task)


def by_likeness(library: Library, examples: list[int], photos: np.ndarray, task: Task) -> np.ndarray:
    loaded = library.loaded(task)
    features, lengths = loaded.pool.features, loaded.pool.lengths
    return _ordered(
        library, photos, features @ loaded.pool.unit_rows(loaded.rows(examples)).sum(axis=0) / lengths, task
    )


def by_description(library: Library, text: str, photos: np.ndarray, task: Task) -> np.ndarray:
    if not (read := _text_tower(library.encoder, library.settings.models(may_download=False))):
        return photos[:0]
    pool = library.loaded(task).pool
    return _ordered(library, photos, Classifier(pool.direction(read(text)), 0)(pool.features), task)


@functools.lru_cache(maxsize=1)
def _text_tower(encoder: str, models: ModelFolder) -> Describe | None:
    """Kept once a description has been typed, since more will follow. None without its model, as in the demo."""
    with contextlib.suppress(ModelMissing):
        if load := encoder_named(encoder).descriptions:
            return load(models, Task())
    return None


def audit(library: Library, concept: Concept, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """Photos that probably lack the concept's tag, and those that probably carry it wrongly; surest first."""
    loaded = library.loaded(task)
    checks = loaded.rows(library.concepts.check_photos(concept.id))
    missing, wrong = doubtful_tags(learner_for(library, concept, task), AUDIT_LENGTH, checks)
    return loaded.photos[missing], loaded.photos[wrong]


def has_tags(library: Library, task: Task) -> bool:
    return bool(library.loaded(task).pool.tagged.any())


def concept_ideas(library: Library, task: Task, count: int = 8) -> list[tuple[str, int]]:
    """Common tags whose photos look alike, so that they can be learnt, each unlike the others."""
    pool = library.loaded(task).pool
    common = np.argsort(-pool.word_counts, kind="stable")[:IDEAS_CONSIDERED]
    common = common[(pool.word_counts[common] >= FEWEST_TAGGED) & (pool.word_counts[common] < pool.size / 2)]
    columns, counts = pool.tags[:, common], pool.word_counts[common]
    means = (columns.T @ pool.features) / counts[:, None]
    # The mean of n unrelated photos has a squared length of about 1/n.
    coherence = np.maximum((means**2).sum(axis=1) - 1 / counts, 0)
    directions = means / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), 1e-9)
    taken, chosen = {fold(concept.name) for concept in library.concepts.all()}, list[int]()
    for index in np.argsort(-coherence * np.sqrt(counts), kind="stable"):
        is_new = pool.words[common[index]] not in taken and (directions[chosen] @ directions[index] < SAME_IDEA).all()
        if is_new and coherence[index] > 0.03 and len(chosen) < count:
            chosen.append(index)
    return [(pool.words[common[index]], round(counts[index])) for index in chosen]


@dataclass(frozen=True, eq=False)
class Insight:
    """What the learner makes of a concept just now, for the window to explain."""

    photos: np.ndarray
    probability: np.ndarray
    pulls: dict[str, float]
    p_v: np.ndarray  # of a sample of the pool
    p_t: np.ndarray
    choice: proposing.Choice

    def probability_of(self, photo: int) -> float | None:
        row = int(np.searchsorted(self.photos, photo))
        return float(self.probability[row]) if row < len(self.photos) and self.photos[row] == photo else None


def insight(library: Library, concept: Concept, task: Task) -> Insight | None:
    loaded, learner = library.loaded(task), learner_for(library, concept, task)
    try:
        scores = learner.fit.scores
    except NothingToLearnFrom:
        return None
    sample = learner.scored[:: 1 + loaded.pool.size // 1500]
    pulls = dict(zip(loaded.pool.words, learner.oracle.word_pulls.tolist(), strict=True))
    return Insight(
        loaded.photos, sigmoid(scores), pulls, sample.p_v, sample.p_t, proposing.choose(library, concept, task)
    )
