"""A concept's learner: what its name means in this library, and its stored labels."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from salic_desktop.encoders.model_files import ModelMissing
from salic_desktop.encoders.registry import encoder_named
from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.pool import Pool
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept, Label
from salic_desktop.task import Task

LEARNERS_KEPT = 3
PHRASES = "a photo of {}", "a photo with {} in it"  # a thing may be the subject, or a detail


def learner_for(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Learner:
    """The learner for the concept's labels, or for those given. It is trained when first asked."""
    loaded = library.loaded(task)
    stored = tuple(sorted(relatives.labels(library, concept).values() if labels is None else labels))
    words = concept.name, concept.tags_for, concept.tags_against, concept.description, concept.keyword
    carried = concept.carried.get(library.encoder)
    if (about := (*words, carried and tuple(carried))) not in loaded.topics:
        direction = loaded.pool.direction(np.array(carried, np.float32)) if carried else None
        loaded.topics[about] = replace(topic_for(library, loaded.pool, *words), carried=direction)
    if (learner := loaded.learners.get((about, stored))) is None:
        sureness = library.concepts.sureness(concept.id)
        learner = Learner(loaded.pool, loaded.topics[about], loaded.labels(stored, sureness))
    if labels is None:
        loaded.learners = dict([*loaded.learners.items(), ((about, stored), learner)][-LEARNERS_KEPT:])
    return learner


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
        name = fold(concept.name)
        if library.tags.meaning(name) is None and (meaning := _meaning(library, name)) is not None:
            library.tags.save_meanings([(name, meaning)])
        subjects.append(fold(concept.description) or name)
    encoder = encoder_named(library.encoder).name
    unknown = [subject for subject in subjects if library.tags.description(encoder, subject) is None]
    for subject, direction in zip(unknown, _directions(library, unknown), strict=True):
        if direction is not None:
            library.tags.save_description(encoder, subject, direction)


def _as_stored(vector: np.ndarray) -> np.ndarray:
    return vector.astype(np.float16).astype(np.float32)


def _meaning(library: Library, name: str) -> np.ndarray | None:
    """None without the language model, as in the demo: the name then matches tags by spelling alone."""
    if (known := library.tags.meaning(name)) is not None:
        return known
    from salic_desktop.encoders.words import WordEncoder

    try:
        return _as_stored(WordEncoder(library.settings.models(may_download=False), Task())(name))
    except ModelMissing:
        return None


def _directions(library: Library, subjects: list[str]) -> list[np.ndarray | None]:
    """Where pictures that fit each text lie. None if the encoder cannot read, or its model is not on this machine."""
    encoder = encoder_named(library.encoder)
    found = [library.tags.description(encoder.name, subject) for subject in subjects]
    if encoder.descriptions and any(one is None for one in found):
        with contextlib.suppress(ModelMissing):
            read = encoder.descriptions(library.settings.models(may_download=False), Task())
            for place, text in enumerate(subjects):
                if found[place] is None:
                    found[place] = _as_stored(np.mean([read(phrase.format(text)) for phrase in PHRASES], axis=0))
    return found
