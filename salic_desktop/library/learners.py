"""A concept's learner: what its name means in this library, and its stored labels."""

from collections.abc import Iterable

import numpy as np

from salic_desktop.encoders.model_files import ModelMissing
from salic_desktop.encoders.registry import encoder_named
from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.pool import Pool
from salic_desktop.library.handle import Library
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept, Label
from salic_desktop.task import Task

LEARNERS_KEPT = 3


def learner_for(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Learner:
    """The learner for the concept's labels, or for those given. It is trained when first asked."""
    loaded = library.loaded(task)
    stored = tuple(sorted(library.concepts.labels(concept.id).values() if labels is None else labels))
    about = concept.name, concept.tags_for, concept.tags_against
    if about not in loaded.topics:
        loaded.topics[about] = topic_for(library, loaded.pool, *about)
    learner = loaded.learners.get((about, stored)) or Learner(loaded.pool, loaded.topics[about], loaded.labels(stored))
    if labels is None:
        loaded.learners = dict([*loaded.learners.items(), ((about, stored), learner)][-LEARNERS_KEPT:])
    return learner


def topic_for(
    library: Library, pool: Pool, name: str, tags_for: Iterable[str] = (), tags_against: Iterable[str] = ()
) -> Topic:
    name = fold(name)
    meaning = _meaning(library, name) if pool.words else None
    named = [fold(tag) for tag in tags_for], [fold(tag) for tag in tags_against]
    return Topic.of(pool, name, meaning, *named, description_direction(library, f"a photo of {name}"))


def remember_name(library: Library, concept: Concept) -> None:
    """Store what the concept's name means, so that training needs no language model again."""
    name = fold(concept.name)
    if library.tags.meaning(name) is None and (meaning := _meaning(library, name)) is not None:
        library.tags.save_meanings([(name, meaning)])


def _meaning(library: Library, name: str) -> np.ndarray | None:
    """None without the language model, as in the demo: the name then matches tags by spelling alone."""
    if (known := library.tags.meaning(name)) is not None:
        return known
    from salic_desktop.encoders.words import WordEncoder

    try:
        meaning = WordEncoder(library.settings.models(may_download=False), Task())(name)
    except ModelMissing:
        return None
    return meaning.astype(np.float16).astype(np.float32)  # as it will be read back


def description_direction(library: Library, text: str) -> np.ndarray | None:
    """Where pictures that fit the text lie, if the library's encoder can read."""
    reader = encoder_named(library.encoder).descriptions
    return None if reader is None else reader(library.settings.models(may_download=False), Task())(text)
