"""A concept's learner: what its name means in this library, and its stored labels."""

import contextlib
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
    about = concept.name, concept.tags_for, concept.tags_against, concept.description
    if about not in loaded.topics:
        loaded.topics[about] = topic_for(library, loaded.pool, *about)
    learner = loaded.learners.get((about, stored)) or Learner(loaded.pool, loaded.topics[about], loaded.labels(stored))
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
) -> Topic:
    name = fold(name)
    meaning = _meaning(library, name) if pool.words else None
    named = [fold(tag) for tag in tags_for], [fold(tag) for tag in tags_against]
    return Topic.of(pool, name, meaning, *named, _directions(library, [_prompt(name, description)])[0])


def remember_names(library: Library, concepts: Iterable[Concept]) -> None:
    """Store what their names mean to the language model and to the encoder, so that training loads neither."""
    prompts = []
    for concept in concepts:
        name = fold(concept.name)
        if library.tags.meaning(name) is None and (meaning := _meaning(library, name)) is not None:
            library.tags.save_meanings([(name, meaning)])
        prompts.append(_prompt(name, concept.description))
    encoder = encoder_named(library.encoder).name
    unknown = [prompt for prompt in prompts if library.tags.description(encoder, prompt) is None]
    for prompt, direction in zip(unknown, _directions(library, unknown), strict=True):
        if direction is not None:
            library.tags.save_description(encoder, prompt, direction)


def _prompt(name: str, description: str) -> str:
    return f"a photo of {fold(description) or name}"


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


def _directions(library: Library, prompts: list[str]) -> list[np.ndarray | None]:
    """Where pictures that fit each text lie. None if the encoder cannot read, or its model is not on this machine."""
    encoder = encoder_named(library.encoder)
    found = [library.tags.description(encoder.name, prompt) for prompt in prompts]
    if encoder.descriptions and any(one is None for one in found):
        with contextlib.suppress(ModelMissing):
            read = encoder.descriptions(library.settings.models(may_download=False), Task())
            found = [_as_stored(read(text)) if one is None else one for text, one in zip(prompts, found, strict=True)]
    return found
