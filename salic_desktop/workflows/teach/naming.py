"""Faces that recur and have no name, and giving them one."""

from collections.abc import Sequence

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem, Undoable
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.people.faces import Appearance
from salic_desktop.learning.pointing import Box
from salic_desktop.library import kinds, people
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import spellings_of
from salic_desktop.photos.keyword_paths import is_flat, leaf_of
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import UnnamedFace
from salic_desktop.task import Task
from salic_desktop.workflows.teach import concepts, deciding

EXAMPLES = 4
MOSTLY = 0.5  # of a face's photos: a name that has so many is its name


def unnamed(library: Library, task: Task) -> list[UnnamedFace]:
    """The commonest first, numbered from 1."""
    if not library.meta.finds_faces:
        return []
    faces, photos = people.faces_of(library, task), library.loaded(task).photos
    named = np.concatenate([np.zeros(0, int), *(one.faces for one in _named(library, task))])
    found: list[UnnamedFace] = []
    for appearance in faces.worth_naming:
        if np.isin(appearance.faces, named).mean() < MOSTLY:
            merit = appearance.likeness * np.log(faces.pixels[appearance.faces])
            shown = appearance.faces[np.argsort(-merit, kind="stable")[:EXAMPLES]]
            examples, boxes = photos[faces.rows[shown]].tolist(), [list(faces.portrait(face)) for face in shown]
            found.append(UnnamedFace(len(found) + 1, len(appearance.rows), tuple(examples), tuple(boxes)))
            named = np.append(named, appearance.faces)
    return found


def _named(library: Library, task: Task) -> list[Appearance]:
    """By the concepts, and by the owner's names that are no concepts yet."""
    known, spellings = kinds.people_in(library, task), spellings_of(library)
    identities = [people.identity_of(library, concept, task) for concept in known]
    for word, rows in kinds.not_things(library, spellings, task):
        path = spellings.by_word[word]
        if kinds.of_keyword(library, path, rows, task) == Kind.PERSON and all(one.word != word for one in known):
            identities.append(people.identity_of(library, Concept(0, word, keyword=path), task, []))
    return [one.appearance for identity in identities for one in identity.explaining]


def give_names(library: Library, names: Sequence[tuple[UnnamedFace, str]], task: Task) -> None:
    """Each may be a new name or a known one, with its place in the hierarchy. A face's first example becomes a yes."""
    found = list(filter(None, (concepts.find(library, leaf_of(name)) for _, name in names)))
    for known in found:
        has_labels = library.concepts.label_counts(known.id).has_any or known.adopted
        if has_labels and kinds.kind_of(library, known, task) != Kind.PERSON:
            raise SalicError(Problem.NOT_A_PERSON(name=known.name))
    with library.history.step(Undoable.NAME_FACES(n=len(names))):
        for face, name in names:
            if (concept := concepts.find(library, leaf_of(name))) is None:
                concept = concepts.create(library, leaf_of(name))
                if not is_flat(name):
                    concepts.set_keyword(library, concept, name)
            concepts.set_kind(library, concept, Kind.PERSON)
            deciding.point_at(library, concepts.named(library, concept.name), face.examples[0], Box(*face.boxes[0]))
    library.results.save_unnamed_faces(unnamed(library, task))
