"""A library's vectors and tags, held in memory for the learner."""

import functools
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.errors import NoPhotos
from salic_desktop.facts import Doing
from salic_desktop.learning import groups
from salic_desktop.learning.evidence import Labels, Source, Topic, reliability
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.keywords.survey import Survey
from salic_desktop.learning.keywords.trust import Trust
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.occasions.occasions import Occasions, Whereabouts
from salic_desktop.learning.people.faces import Faces
from salic_desktop.learning.people.identity import Identity
from salic_desktop.learning.pool import REDUCTION_SAMPLE, WIDE, Pool, Reduction
from salic_desktop.learning.regions import as_packed
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.store.concepts import BULK, ORACLE, PERSON, Concept, Label
from salic_desktop.store.contents import Store
from salic_desktop.store.pictures import Pictures
from salic_desktop.task import Task

SAMPLE_VALUES = 250_000_000  # a gigabyte
FEWEST_EXTENDED, MOST_EXTENDED, GROWTH = 10_000, 300_000, 1.2
SOURCES = {PERSON: Source.PERSON, BULK: Source.BULK, ORACLE: Source.ORACLE}


class ProposalsKey(NamedTuple):
    concept: Concept
    answers: str  # changes with every answer that bears on it


@dataclass
class Loaded:
    revision: int
    files_revision: int
    photos: np.ndarray  # the id of each row of the pool, ascending
    pool: Pool
    whereabouts: Whereabouts
    replaced_vectors: int = 0
    first_size: int = 0  # when its vectors were last read whole
    topics: dict[tuple[object, ...], Topic] = field(default_factory=dict)
    learners: dict[tuple[object, ...], Learner] = field(default_factory=dict)
    proposals: dict[ProposalsKey, Proposals] = field(default_factory=dict)
    trust: tuple[str, Trust] | None = None  # with the mark of the answers that it is from
    survey: Survey | None = None
    faces: Faces | None = None
    identities: dict[int, tuple[object, Identity]] = field(default_factory=dict)  # by concept, each with its basis
    kinds: dict[str, Kind] = field(default_factory=dict)  # by keyword
    children: dict[str, list[str]] | None = None  # of each branch of the keywords
    surveying: threading.Lock = field(default_factory=threading.Lock)

    @functools.cached_property
    def occasions(self) -> Occasions:
        return Occasions(self.whereabouts)

    def has_same_files(self, store: Store) -> bool:
        return self.files_revision == store.meta.files_revision

    def can_be_extended(self, store: Store) -> bool:
        """While the library has not grown much, so that its principal axes still hold, and memory allows a copy."""
        is_worth_it = FEWEST_EXTENDED <= self.first_size <= MOST_EXTENDED
        is_same = store.meta.replaced_vectors == self.replaced_vectors
        return is_worth_it and is_same and not store.pictures.has_at_least(round(GROWTH * self.first_size))

    def _look_up(self, photos: Iterable[int]) -> tuple[np.ndarray, np.ndarray]:
        ids = np.fromiter(photos, int)
        rows = np.searchsorted(self.photos, ids).clip(max=len(self.photos) - 1)
        return rows, self.photos[rows] == ids

    def has(self, photos: Iterable[int]) -> np.ndarray:
        """False for a photo that had no vector when the pool was loaded."""
        return self._look_up(photos)[1]

    def rows(self, photos: Iterable[int]) -> np.ndarray:
        """Of those that it has."""
        rows, found = self._look_up(photos)
        return rows[found]

    def labels(self, stored: Iterable[Label], sureness: Mapping[int, float] | None = None) -> Labels:
        """`sureness` has the P(S|T) of the photos that were suggested, which is how far an oracle's label counts."""
        labels, sureness = list(stored), sureness or {}
        rows, found = self._look_up(label.photo for label in labels)
        return Labels.of(
            rows,
            [label.value for label in labels],
            weights=reliability([1 if one.source == PERSON else sureness.get(one.photo, 1) for one in labels]),
            rounds=[label.round for label in labels],
            proposed=[label.proposed for label in labels],
            sources=[SOURCES[label.source] for label in labels],
        )[found]


def read_into_memory(store: Store, task: Task, earlier: Loaded | None = None) -> Loaded:
    """The vectors that an `earlier` one has are not read again."""
    with store.db.turn():
        revisions, replaced = (store.meta.revision, store.meta.files_revision), store.meta.replaced_vectors
    if earlier and earlier.files_revision == revisions[1]:
        pool = earlier.pool.with_tags(*_tags(store, earlier.photos))
        return Loaded(
            *revisions, earlier.photos, pool, earlier.whereabouts, replaced, earlier.first_size, faces=earlier.faces
        )
    photos, vectors, reduction = _more_vectors(store, earlier) if earlier else _all_vectors(store, task)
    if not len(photos):
        raise NoPhotos
    has_regions, whereabouts = encoder_named(store.meta.encoder).has_regions, _whereabouts(store, photos)
    read_regions = functools.partial(_regions, store.pictures, photos) if has_regions else None
    pool = Pool(vectors, *_tags(store, photos), reduction, _groupings(whereabouts), read_regions)
    return Loaded(*revisions, photos, pool, whereabouts, replaced, earlier.first_size if earlier else len(photos))


def _tags(store: Store, photos: np.ndarray) -> tuple[sparse.csr_array, list[str], np.ndarray | None]:
    """Photos × words, the words, and their meanings."""
    of_photos, of_words, weights = store.tags.word_weights()
    names, meanings = store.tags.words(), store.tags.meanings()
    is_encoded = np.isin(of_photos, photos)
    used, columns = np.unique(of_words[is_encoded], return_inverse=True)
    words = [names[word] for word in used.tolist()]
    places = np.searchsorted(photos, of_photos[is_encoded]).astype(np.int32), columns.astype(np.int32)
    tags = sparse.csr_array((weights[is_encoded], places), shape=(len(photos), len(words)))
    if not (meanings and words):
        return tags, words, None
    unknown = np.zeros_like(next(iter(meanings.values())))
    return tags, words, np.array([meanings.get(word, unknown) for word in words], np.float32)


def _regions(pictures: Pictures, photos: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return as_packed(pictures.regions(photos[rows].tolist()))


def _all_vectors(store: Store, task: Task) -> tuple[np.ndarray, np.ndarray, Reduction | None]:
    width, reduction = store.pictures.width(), None
    if width > WIDE:
        reduction = Reduction.of(store.pictures.sample(min(REDUCTION_SAMPLE, SAMPLE_VALUES // width)))
    photos, vectors = store.pictures.vectors(
        lambda done, total: task.report(Doing.LOADING_PHOTOS(), done, total),
        store.catalogue.unlisted_photos(),
        reduction,
    )
    return photos, vectors, reduction


def _more_vectors(store: Store, earlier: Loaded) -> tuple[np.ndarray, np.ndarray, Reduction | None]:
    photos, reduction = (
        np.setdiff1d(store.pictures.encoded(), store.catalogue.unlisted_photos()),
        earlier.pool.reduced_by,
    )
    vectors = np.empty((len(photos), earlier.pool.features.shape[1]), np.float32)
    earlier.pool.as_given(np.searchsorted(earlier.photos, photos), vectors)
    if len(new := np.flatnonzero(~earlier.has(photos))):
        read = np.array([store.pictures.vector(photo) for photo in photos[new].tolist()])
        vectors[new] = reduction(read) if reduction else read
    return photos, vectors, reduction


def _whereabouts(store: Store, photos: np.ndarray) -> Whereabouts:
    """A photo with several files goes by its first."""
    files = store.catalogue.surroundings()
    _, rows, firsts = np.intersect1d(photos, files[:, 0], return_indices=True)
    facts = np.full((len(photos), files.shape[1]), np.nan)
    facts[rows] = files[firsts]
    folders, cameras = np.nan_to_num(facts[:, 1:3], nan=-1).astype(int).T
    return Whereabouts(folders, cameras, *facts[:, 3:].T)


def _groupings(photos: Whereabouts) -> list[np.ndarray]:
    every = photos.folders, groups.events(photos.days), groups.places(photos.latitudes, photos.longitudes)
    return [grouping.astype(np.int32) for grouping in every if grouping.max() > 0]
