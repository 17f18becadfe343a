"""The library's vectors and tags, held in memory for the learner and loaded again when they change."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from salic_desktop.encoders.model_files import ModelMissing
from salic_desktop.encoders.registry import encoder_named
from salic_desktop.errors import SalicError
from salic_desktop.learning.evidence import BULK_WEIGHT, ORACLE_WEIGHT, PERSON_WEIGHT, Labels, Topic
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.pool import Pool
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import BULK, ORACLE, PERSON, Concept, Label
from salic_desktop.task import Task
from salic_desktop.workflows.library import Library

WEIGHTS = {PERSON: PERSON_WEIGHT, BULK: BULK_WEIGHT, ORACLE: ORACLE_WEIGHT}
LEARNERS_KEPT = 3
_loading = threading.Lock()


@dataclass
class Memory:
    revision: int
    photos: np.ndarray  # the id of each row of the pool, ascending
    pool: Pool
    overwritten: np.ndarray  # the rows that no file shows any more, which are never offered
    topics: dict[tuple[object, ...], Topic] = field(default_factory=dict)
    learners: dict[tuple[object, ...], Learner] = field(default_factory=dict)

    def has(self, photos: Iterable[int]) -> np.ndarray:
        """False for a photo imported since the pool was loaded."""
        return np.fromiter(photos, int) <= self.photos[-1]

    def rows(self, photos: Iterable[int]) -> np.ndarray:
        ids = np.fromiter(photos, int)
        return np.searchsorted(self.photos, ids[ids <= self.photos[-1]])

    def labels(self, stored: Iterable[Label]) -> Labels:
        known = [label for label in stored if label.photo <= self.photos[-1]]
        return Labels.of(
            self.rows(label.photo for label in known),
            [label.value for label in known],
            [_weight(label) for label in known],
            [label.round for label in known],
            [label.proposed for label in known],
        )


def _weight(label: Label) -> float:
    """The first labels all count in full: a lighter side would make nearly every photo seem to belong to the other."""
    return PERSON_WEIGHT if label.seen and label.round == 0 else WEIGHTS[label.source]


def load(library: Library, task: Task) -> Memory:
    with _loading:
        if library.memory is None or library.memory.revision != library.catalogue.revision:
            library.memory = None  # frees the old vectors before the new ones are read
            library.memory = _read(library, task)
        return library.memory


def _read(library: Library, task: Task) -> Memory:
    pictures = library.pictures
    with library.db.snapshot():
        revision, names, meanings = library.catalogue.revision, pictures.words(), pictures.meanings()
        links, overwritten = pictures.word_weights(), library.catalogue.photos_without_files()
        photos, vectors = pictures.vectors(lambda done, total: task.report("Loading photos", done, total))
    if not len(photos):
        raise SalicError("The library has no photos yet. Import a folder first.")
    used, columns = np.unique(links[:, 1], return_inverse=True)
    words = [names[int(word)] for word in used]
    places = np.searchsorted(photos, links[:, 0].astype(int)).astype(np.int32), columns.astype(np.int32)
    tags = sparse.csr_array((links[:, 2], places), shape=(len(photos), len(words)))
    del links, columns, places
    table = None
    if meanings and words:
        unknown = np.zeros_like(next(iter(meanings.values())))
        table = np.array([meanings.get(word, unknown) for word in words], np.float32)
    return Memory(revision, photos, Pool(vectors, tags, words, table), np.searchsorted(photos, overwritten))


def learner_for(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Learner:
    """The learner for the concept's labels, or for those given. It is trained when first asked."""
    memory = load(library, task)
    stored = tuple(sorted(library.concepts.labels(concept.id).values() if labels is None else labels))
    about = concept.name, concept.tags_for, concept.tags_against
    if about not in memory.topics:
        memory.topics[about] = topic_for(library, memory.pool, *about)
    learner = memory.learners.get((about, stored)) or Learner(memory.pool, memory.topics[about], memory.labels(stored))
    if labels is None:
        memory.learners = dict([*memory.learners.items(), ((about, stored), learner)][-LEARNERS_KEPT:])
    return learner


def topic_for(
    library: Library, pool: Pool, name: str, tags_for: Iterable[str] = (), tags_against: Iterable[str] = ()
) -> Topic:
    name = fold(name)
    meaning = _meaning(library, name) if pool.words else None
    named = [fold(tag) for tag in tags_for], [fold(tag) for tag in tags_against]
    return Topic.of(pool, name, meaning, *named, description_direction(library, f"a photo of {name}"))


def _meaning(library: Library, name: str) -> np.ndarray | None:
    """None without the language model, as in the demo: the name then matches tags by spelling alone."""
    if (known := library.pictures.meaning(name)) is not None:
        return known
    from salic_desktop.encoders.words import WordEncoder

    try:
        meaning = WordEncoder(library.settings.models(may_download=False), Task())(name)
    except ModelMissing:
        return None
    if library.db.writable:
        library.pictures.save_meanings([(name, meaning)])
    return meaning.astype(np.float16).astype(np.float32)  # as it will be read back


def description_direction(library: Library, text: str) -> np.ndarray | None:
    """Where pictures that fit the text lie, if the library's encoder can read."""
    reader = encoder_named(library.encoder).descriptions
    return None if reader is None else reader(library.settings.models(may_download=False), Task())(text)
