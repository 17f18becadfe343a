"""Each keyword's and concept's kind: the curator's word for it, or else the app's guess."""

import functools
from collections.abc import Iterator

import numpy as np

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.encoders.subjects import common_subjects
from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem, together
from salic_desktop.learning.keywords.kinds import Kind, KindGuesser, Reading, Vocabulary
from salic_desktop.library import people
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings, spellings_of
from salic_desktop.library.word_kinds import reading_of
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import PERSON, Concept
from salic_desktop.task import Task

MOST_GUESSED = 2000  # the commonest keywords. A rarer one is guessed when it becomes a concept
FEWEST_SIBLINGS, MOST_SIBLINGS = 2, 20
HUMANS = {"portrait", "group photo", "selfie", "child"}
PETS = {"dog", "cat", "horse", "cow", "sheep", "goat", "pig", "chicken", "duck", "bird", "rabbit", "turtle", "flower"}


def kind_of(library: Library, concept: Concept, task: Task) -> Kind:
    if concept.kind:
        return Kind(concept.kind)
    if concept.description or concept.tags_for or concept.carried:  # the curator has said what to look for
        return Kind.THING
    loaded, path = library.loaded(task), concept.keyword or concept.name
    if path not in loaded.kinds:
        if not len(rows := np.flatnonzero(people.carriers(library, concept, task))):
            return _by_examples(library, concept, task)
        return of_keyword(library, path, rows, task)
    return loaded.kinds[path]


def _by_examples(library: Library, concept: Concept, task: Task) -> Kind:
    """A new name is a person if its first examples say so. A few examples are often of one day, whatever they show."""
    labels = library.concepts.labels(concept.id).values()
    photos = [one.photo for one in labels if one.value and one.source == PERSON and not one.round]
    reading = _reading(library, concept.word)
    return Kind.PERSON if _guesser(library, task).is_name(library.loaded(task).rows(photos), reading) else Kind.THING


def of_keyword(library: Library, path: str, rows: np.ndarray, task: Task) -> Kind:
    loaded = library.loaded(task)
    if path not in loaded.kinds:
        word = fold(leaf_of(path))
        is_marked = word in people.faces_of(library, task).named if library.meta.finds_faces else False
        guess = _guesser(library, task)
        kind = guess(rows, _among_siblings(library, path, task), is_marked)
        if kind == Kind.THING and guess.runs_of_days(rows) and _stands_among_occasions(library, path, guess, task):
            kind = Kind.OCCASION
        loaded.kinds[path] = kind
    return loaded.kinds[path]


def not_things(library: Library, spellings: Spellings, task: Task) -> Iterator[tuple[str, np.ndarray]]:
    """The words of the owner's keywords that are people or occasions, each with the rows that have it."""
    pool = library.loaded(task).pool
    carried = (pool.tags == 1).tocsc()
    for column in np.argsort(-np.diff(carried.indptr), kind="stable")[:MOST_GUESSED]:
        task.stop_if_cancelled()
        word, rows = pool.words[column], carried.indices[carried.indptr[column] : carried.indptr[column + 1]]
        if word in spellings.by_word and of_keyword(library, spellings.by_word[word], rows, task) != Kind.THING:
            yield word, rows


def people_in(library: Library, task: Task) -> list[Concept]:
    concepts = library.concepts.all() if library.meta.finds_faces else []
    return [concept for concept in concepts if kind_of(library, concept, task) == Kind.PERSON]


def require_thing(library: Library, concept: Concept, task: Task) -> None:
    """For what only a classifier of whole pictures can do."""
    if (kind := kind_of(library, concept, task)) == Kind.THING:
        return
    is_no_thing = Problem.IS_A_PERSON if kind == Kind.PERSON else Problem.IS_AN_OCCASION
    raise SalicError(together(is_no_thing(name=concept.name), Problem.ONLY_FOR_THINGS()))


def _guesser(library: Library, task: Task) -> KindGuesser:
    loaded, text = library.loaded(task), encoder_named(library.encoder).descriptions
    faces = people.faces_of(library, task) if library.meta.finds_faces else None
    vocabulary = _vocabulary(text.name) if text else None
    return KindGuesser(loaded.pool, loaded.whereabouts.days, lambda: loaded.occasions, faces, vocabulary)


def _siblings(library: Library, path: str, task: Task) -> list[str]:
    loaded, (above, _, word) = library.loaded(task), fold(path).rpartition("|")
    if not above:
        return []
    if loaded.children is None:
        loaded.children = spellings_of(library).children
    return [other for other in loaded.children.get(above, [])[:MOST_SIBLINGS] if other != word]


def _among_siblings(library: Library, path: str, task: Task) -> Reading:
    """“Rose” is a person beside Anna and Paul, whatever their parent is called."""
    own = _reading(library, fold(leaf_of(path)))
    siblings = [_reading(library, other) for other in _siblings(library, path, task)]
    return Reading(*np.mean([own, np.mean(siblings, axis=0)], axis=0)) if len(siblings) >= FEWEST_SIBLINGS else own


def _stands_among_occasions(library: Library, path: str, guess: KindGuesser, task: Task) -> bool:
    """“Castles” on two photos is a trip, if most keywords beside it prove to be trips by their own photos."""
    loaded = library.loaded(task)
    theirs = [
        guess(loaded.rows(set(library.tags.photos_with([word], 1))), _reading(library, word))
        for word in _siblings(library, path, task)
    ]
    return 2 * theirs.count(Kind.OCCASION) > len(theirs)


def _reading(library: Library, word: str) -> Reading:
    return reading_of(library.tags.meaning(word))


@functools.cache
def _vocabulary(text_model: str) -> Vocabulary:
    names, vectors = common_subjects(text_model)
    return Vocabulary(vectors, np.isin(names, list(PETS)), np.isin(names, list(HUMANS)))
