"""Making, finding, renaming and deleting concepts."""

import json
from collections.abc import Iterable

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos.text import fold, tidy
from salic_desktop.store.concepts import Concept

MAX_NAME = 200


def find(library: Library, name: str) -> Concept | None:
    return next((concept for concept in library.concepts.all() if fold(concept.name) == fold(name)), None)


def named(library: Library, name: str) -> Concept:
    if concept := find(library, name):
        return concept
    known = ", ".join(concept.name for concept in library.concepts.all()) or "none yet"
    raise SalicError(f"There is no concept “{name}”. The library has: {known}.")


def create(library: Library, name: str, tags_for: Iterable[str] = (), tags_against: Iterable[str] = ()) -> Concept:
    name, named_tags = _free_name(library, name), _named_tags(tags_for, tags_against)
    with library.history.step(f"New concept “{name}”") as step:
        step.put("concepts", id=library.concepts.reserve(name), deleted=False, **named_tags)
    return named(library, name)


def edit(library: Library, concept: Concept, name: str, tags_for: Iterable[str], tags_against: Iterable[str]) -> None:
    name = _free_name(library, name, concept)
    with library.history.step(f"{'Edit' if name == concept.name else 'Rename'} “{concept.name}”") as step:
        step.put("concepts", id=concept.id, name=name, **_named_tags(tags_for, tags_against))


def _named_tags(tags_for: Iterable[str], tags_against: Iterable[str]) -> dict[str, str]:
    pro, contra = ([tag for tag in dict.fromkeys(map(fold, tags)) if tag] for tags in (tags_for, tags_against))
    if both := set(pro) & set(contra):
        raise SalicError(f"“{min(both)}” cannot count both for and against.")
    return {"tags_for": json.dumps(pro), "tags_against": json.dumps(contra)}


def delete(library: Library, concept: Concept) -> None:
    with library.history.step(f"Delete “{concept.name}”") as step:
        step.put("concepts", id=concept.id, deleted=True)


def set_threshold(library: Library, concept: Concept, threshold: float) -> None:
    if not 0 < threshold < 1:
        raise SalicError("The threshold is a probability between 0 and 1.")
    with library.history.step(f"Threshold of “{concept.name}”") as step:
        step.put("concepts", id=concept.id, threshold=threshold)


def _free_name(library: Library, name: str, own: Concept | None = None) -> str:
    name = tidy(name)
    if not name or len(name) > MAX_NAME:
        raise SalicError(f"A concept needs a name of 1 to {MAX_NAME} characters.")
    if (other := find(library, name)) and (own is None or other.id != own.id):
        raise SalicError(f"There is already a concept “{other.name}”.")
    return name
