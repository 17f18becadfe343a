"""The library's faces in memory, and whose they are."""

from collections.abc import Iterable

import numpy as np

from salic_desktop.face_format import FACE, unpack
from salic_desktop.learning.evidence import NO_ROWS, joined_forms
from salic_desktop.learning.people.faces import Faces
from salic_desktop.learning.people.identity import Identity
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import drawn_boxes
from salic_desktop.photos.keyword_paths import are_namesakes, is_flat, leaf_of
from salic_desktop.photos.tags import KEYWORD_SOURCES
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept, Label
from salic_desktop.task import Task


def faces_of(library: Library, task: Task) -> Faces:
    """There are none until the owner has asked."""
    loaded = library.loaded(task)
    if loaded.faces is None:
        stored = list(library.faces.all())
        is_loaded = loaded.has(photo for photo, _, _ in stored)
        stored = [one for one, is_there in zip(stored, is_loaded, strict=True) if is_there]
        counts = np.array([len(packed) // FACE.itemsize for _, packed, _ in stored], int)
        firsts = (np.cumsum(counts) - counts).tolist()
        names = {
            first + place: name for first, one in zip(firsts, stored, strict=True) for place, name in one[2].items()
        }
        rows = np.repeat(loaded.rows(photo for photo, _, _ in stored), counts)
        loaded.faces = Faces(rows, unpack(b"".join(packed for _, packed, _ in stored)), names, loaded.pool.size)
    return loaded.faces


def carriers(library: Library, concept: Concept, task: Task) -> np.ndarray:
    """For each photo: has it the concept's keyword? Family|Anna is not Friends|Anna."""
    loaded, word = library.loaded(task), concept.word
    photos = set(library.tags.photos_with(joined_forms(word), 1))
    if not is_flat(concept.keyword):
        paths = [one for one in library.tags.paths_beside(word, KEYWORD_SOURCES) if fold(leaf_of(one[1])) == word]
        is_anothers = {text: are_namesakes(text, concept.keyword) for text in {text for _, text in paths}}
        photos -= {photo for photo, text in paths if is_anothers[text]}
        photos |= {photo for photo, text in paths if not is_anothers[text]} & set(library.tags.photos_with([word], 1))
    carries = np.zeros(loaded.pool.size, bool)
    carries[loaded.rows(photos)] = True
    return carries


def identity_of(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Identity:
    """By the concept's labels, or by those given."""
    loaded, basis = library.loaded(task), (concept, library.results.basis(concept.id))
    if labels is None and (kept := loaded.identities.get(concept.id)) and kept[0] == basis:
        return kept[1]
    given = list(relatives.labels(library, concept).values() if labels is None else labels)
    faces, carries, word = faces_of(library, task), carriers(library, concept, task), concept.word
    in_regions = [face for face, name in faces.names.items() if name == word and carries[faces.rows[face]]]
    in_boxes = [faces.in_box(row, box) for row, box in drawn_boxes(library, loaded, concept, given).items()]
    marked = np.concatenate([NO_ROWS, np.array(in_regions, int), *in_boxes])
    answers = loaded.labels(given).answered
    identity = Identity(faces, carries, loaded.pool.keyworded, loaded.whereabouts.days, answers, marked)
    if labels is None:
        loaded.identities[concept.id] = basis, identity
    return identity
