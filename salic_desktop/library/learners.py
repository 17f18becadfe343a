"""A concept's learner: what its name means in this library, and its stored labels."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from salic_desktop.encoders.model_files import ModelMissing
from salic_desktop.encoders.registry import encoder_named
from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.pointing import Box
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging.policy import READS_AS_NAME
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.library.loaded import Loaded
from salic_desktop.library.word_kinds import reading_of
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept, Label
from salic_desktop.task import Task

LEARNERS_KEPT = 3


def learner_for(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Learner:
    """The learner for the concept's labels, or for those given. It is trained when first asked."""
    loaded = library.loaded(task)
    stored = tuple(sorted(relatives.labels(library, concept).values() if labels is None else labels))
    words = concept.name, concept.tags_for, concept.tags_against, concept.description, concept.keyword
    carried = concept.carried.get(library.encoder)
    boxes = drawn_boxes(library, loaded, concept, stored)
    if (about := (*words, carried and tuple(carried), *boxes.items())) not in loaded.topics:
        topic = topic_for(library, loaded.pool, *words)
        boxed = loaded.pool.regions.direction_of(boxes) if boxes and loaded.pool.regions else None
        if boxed is not None and _is_only_a_name(library, concept):
            topic = replace(topic, description=None)
        loaded.topics[about] = replace(
            topic,
            carried=loaded.pool.direction(np.array(carried, np.float32)) if carried else None,
            boxed=boxed,
            boxed_rows=tuple(boxes),
        )
    if (learner := loaded.learners.get((about, stored))) is None:
        sureness = library.concepts.sureness(concept.id)
        learner = Learner(loaded.pool, loaded.topics[about], loaded.labels(stored, sureness))
    if labels is None:
        loaded.learners = dict([*loaded.learners.items(), ((about, stored), learner)][-LEARNERS_KEPT:])
    return learner


def _is_only_a_name(library: Library, concept: Concept) -> bool:
    """What the encoder reads into “Bello” would only draw the learner away from a box."""
    return not concept.description and reading_of(_meaning(library, fold(concept.name))).person >= READS_AS_NAME


def drawn_boxes(library: Library, loaded: Loaded, concept: Concept, labels: Iterable[Label]) -> dict[int, Box]:
    """By row. A box counts while its photo's label is a yes."""
    drawn = {library.pictures.with_pixels(pixels): Box(*box) for pixels, box in concept.boxes.items()}
    photos = [label.photo for label in labels if label.value and label.photo in drawn]
    return {row: drawn[int(loaded.photos[row])] for row in loaded.rows(photos).tolist()}


def topic_for(
    library: Library,
    pool: Pool,
    name: str,
    tags_for: Iterable[str] = (),
    tags_against: Iterable[str] = (),
    description: str = "",
    keyword: str = "",
) -> Topic:
    name = fold(name)
    meaning = _meaning(library, name) if pool.words else None
    named = [fold(tag) for tag in tags_for], [fold(tag) for tag in tags_against]
    direction = _directions(library, [fold(description) or name])[0]
    return Topic.of(pool, name, meaning, *named, direction, fold(leaf_of(keyword)))


def remember_names(library: Library, concepts: Iterable[Concept]) -> None:
    """Store what their names mean to the language model and to the encoder, so that training loads neither."""
    subjects = []
    for concept in concepts:
        kept_meaning(library, name := fold(concept.name))
        subjects.append(fold(concept.description) or name)
    if text := encoder_named(library.encoder).descriptions:
        unknown = [subject for subject in subjects if library.tags.description(text.name, subject) is None]
        for subject, direction in zip(unknown, _directions(library, unknown), strict=True):
            if direction is not None:
                library.tags.save_description(text.name, subject, direction)


def kept_meaning(library: Library, name: str) -> np.ndarray | None:
    """It is stored, if the library can be written."""
    is_new, meaning = library.tags.meaning(name) is None, _meaning(library, name)
    if is_new and meaning is not None and library.db.writable:
        library.tags.save_meanings([(name, meaning)])
    return meaning


def _as_stored(vector: np.ndarray) -> np.ndarray:
    return vector.astype(np.float16).astype(np.float32)


def _meaning(library: Library, name: str) -> np.ndarray | None:
    """None without the language model, as in the demo: the name then matches tags by spelling alone."""
    if (known := library.tags.meaning(name)) is not None:
        return known
    try:
        return _as_stored(
            encoder_named(library.encoder).meanings(library.settings.models(may_download=False), Task())(name)
        )
    except ModelMissing:
        return None


def _directions(library: Library, subjects: list[str]) -> list[np.ndarray | None]:
    """Where pictures that fit each text lie. None if the encoder cannot read, or its model is not on this machine."""
    if (model := encoder_named(library.encoder).descriptions) is None:
        return [None] * len(subjects)
    found = [library.tags.description(model.name, subject) for subject in subjects]
    if any(one is None for one in found):
        with contextlib.suppress(ModelMissing):
            read = model.load(library.settings.models(may_download=False), Task())
            for place, text in enumerate(subjects):
                if found[place] is None:
                    found[place] = _as_stored(model.direction_of(text, read))
    return found
