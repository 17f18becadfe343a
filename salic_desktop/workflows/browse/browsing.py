"""Looking through the library: by score, likeness and description, and the tag audit."""

import contextlib
import functools
from dataclasses import dataclass

import numpy as np

from salic_desktop.encoders.model_files import ModelFolder, ModelMissing
from salic_desktop.encoders.registry import Describe, encoder_named
from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.measure.audit import doubtful_tags
from salic_desktop.learning.model.view import fit_to
from salic_desktop.learning.pointing import Box
from salic_desktop.learning.tuning import DEFAULT
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.library.tagging import oracle_for, proposals_for
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.teach import deciding, proposing

AUDIT_LENGTH, PLOTTED = 200, 1500
PART_WEIGHT = 3.0  # of a photo's regions beside its whole picture, where only a part is sought
CLEAR_FIT, MOST_DESCRIBED = 2.0, 200  # deviations above the library's mean, and photos


def _ordered(library: Library, photos: np.ndarray, scores: np.ndarray, task: Task) -> np.ndarray:
    loaded = library.loaded(task)
    known = loaded.has(photos)
    return np.append(photos[known][np.argsort(-scores[loaded.rows(photos)], kind="stable")], photos[~known])


def by_score(library: Library, concept: Concept, photos: np.ndarray, task: Task) -> np.ndarray:
    """The photos of an open blind round go last, or their places would give their sides away."""
    scores = proposals_for(library, concept, task).scores.copy()
    scores[library.loaded(task).rows(deciding.still_blind(library, concept))] = -np.inf
    return _ordered(library, photos, scores, task)


def by_likeness(library: Library, examples: list[int], photos: np.ndarray, task: Task) -> np.ndarray:
    loaded = library.loaded(task)
    features, lengths = loaded.pool.features, loaded.pool.lengths
    return _ordered(
        library, photos, features @ loaded.pool.unit_rows(loaded.rows(examples)).sum(axis=0) / lengths, task
    )


def by_part(library: Library, example: int, box: Box, photos: np.ndarray, task: Task) -> np.ndarray:
    """Those with a region like what is in the box come first."""
    loaded = library.loaded(task)
    if not loaded.pool.regions or not len(rows := loaded.rows([example])):
        return by_likeness(library, [example], photos, task)
    direction = loaded.pool.regions.direction_of({int(rows[0]): box})
    return _ordered(library, photos, fit_to(loaded.pool, direction, PART_WEIGHT), task)


def by_description(library: Library, text: str, photos: np.ndarray, task: Task, only_clear: bool = False) -> np.ndarray:
    """None of them, if the encoder cannot read."""
    if not (read := _text_tower(library.encoder, library.settings.models(may_download=False))):
        return photos[:0]
    loaded = library.loaded(task)
    scores = fit_to(loaded.pool, loaded.pool.direction(read(text)), DEFAULT.region_weight)
    if only_clear:
        return _ordered(library, np.intersect1d(photos, loaded.photos[scores >= CLEAR_FIT]), scores, task)[
            :MOST_DESCRIBED
        ]
    return _ordered(library, photos, scores, task)


@functools.lru_cache(maxsize=1)
def _text_tower(encoder: str, models: ModelFolder) -> Describe | None:
    """Kept once a description has been typed, since more will follow. None without its model, as in the demo."""
    with contextlib.suppress(ModelMissing):
        if text := encoder_named(encoder).descriptions:
            return text.load(models, Task())
    return None


def audit(library: Library, concept: Concept, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """Photos that probably lack the concept's tag, and those that probably carry it wrongly; surest first."""
    loaded = library.loaded(task)
    settled = loaded.rows(
        [
            *library.concepts.check_photos(concept.id),
            *library.sidecars_seen.written(concept.id),
            *deciding.still_blind(library, concept),
        ]
    )
    missing, wrong = doubtful_tags(proposals_for(library, concept, task), AUDIT_LENGTH, settled)
    return loaded.photos[missing], loaded.photos[wrong]


@dataclass(frozen=True, eq=False)
class ConceptScores:
    """What the app makes of a concept just now, for the window to explain."""

    photos: np.ndarray
    probability: np.ndarray
    pulls: dict[str, float]
    p_v: np.ndarray  # of a sample of the pool, in one of the paper's own rounds
    p_t: np.ndarray
    proposed: proposing.Proposed

    def probability_of(self, photo: int) -> float | None:
        row = int(np.searchsorted(self.photos, photo))
        return float(self.probability[row]) if row < len(self.photos) and self.photos[row] == photo else None


def concept_scores(library: Library, concept: Concept, task: Task) -> ConceptScores | None:
    loaded, page = library.loaded(task), deciding.page(library, concept)
    try:
        probabilities = proposals_for(library, concept, task).probabilities()
    except NothingToLearnFrom:
        return None
    p_v = p_t = np.zeros(0)
    if page and not page[0].purpose:
        sample = learner_for(library, concept, task).scored[:: 1 + loaded.pool.size // PLOTTED]
        p_v, p_t = sample.p_v, sample.p_t
    pulls = dict(zip(loaded.pool.words, oracle_for(library, concept, task).word_pulls.tolist(), strict=True))
    return ConceptScores(loaded.photos, probabilities, pulls, p_v, p_t, proposing.current(library, concept, task))
