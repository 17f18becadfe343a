"""Making, finding, renaming, deleting and restoring concepts."""

import itertools
from collections.abc import Iterable
from typing import Any

from salic_desktop.errors import SalicError
from salic_desktop.facts import Fact, Problem, Undoable
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.tagging.policy import HIGHEST_PROMISE, LOWEST_PROMISE, ONLY_CONFIRMED
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos.text import fold, tidy
from salic_desktop.store.concepts import Concept
from salic_desktop.store.history import Changes

MAX_NAME, MAX_KEYWORD = 200, 1000


def find(library: Library, name: str) -> Concept | None:
    return next((concept for concept in library.concepts.all() if fold(concept.name) == fold(name)), None)


def named(library: Library, name: str) -> Concept:
    if concept := find(library, name):
        return concept
    known = [concept.name for concept in library.concepts.all()]
    raise SalicError(Problem.NO_SUCH_CONCEPT(name=name, known=known))


def create(
    library: Library, name: str, tags_for: Iterable[str] = (), tags_against: Iterable[str] = (), description: str = ""
) -> Concept:
    name, (pro, contra) = free_name(library, name), _named_tags(tags_for, tags_against)
    with library.history.step(Undoable.CREATE(name=name)) as step:
        concept = library.concepts.reserve(name)._replace(deleted=False, tags_for=pro, tags_against=contra)
        step.put(concept := concept._replace(description=_short(description), keyword=_place_of(library, name)))
    return concept


def _place_of(library: Library, name: str) -> str:
    """Its path, if the library has it in a hierarchy: that makes it a child of the concepts above."""
    spelling = Spellings(library, fold(name)).by_word.get(fold(name), "")
    return spelling if "|" in spelling else ""


def edit(
    library: Library,
    concept: Concept,
    name: str,
    tags_for: Iterable[str],
    tags_against: Iterable[str],
    description: str = "",
) -> Changes:
    name, (pro, contra) = free_name(library, name, concept), _named_tags(tags_for, tags_against)
    follows_name = name != concept.name and not concept.adopted and concept.word == concept.name.lower()
    return _change(
        library,
        concept,
        Undoable.EDIT(name=concept.name) if name == concept.name else Undoable.RENAME(name=concept.name),
        keyword=_place_of(library, name) if follows_name else concept.keyword,
        name=name,
        tags_for=pro,
        tags_against=contra,
        description=_short(description),
    )


def _named_tags(tags_for: Iterable[str], tags_against: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    pro, contra = (tuple(filter(None, dict.fromkeys(map(fold, tags)))) for tags in (tags_for, tags_against))
    if both := set(pro) & set(contra):
        raise SalicError(Problem.FOR_AND_AGAINST(tag=min(both)))
    return pro, contra


def _short(description: str) -> str:
    """A few English words for the encoder to read, where the name means nothing to it."""
    if len(description := tidy(description)) > MAX_NAME:
        raise SalicError(Problem.DESCRIPTION_TOO_LONG(most=MAX_NAME))
    return description


def delete(library: Library, concept: Concept) -> Changes:
    return _change(library, concept, Undoable.DELETE(name=concept.name), deleted=True)


def deleted_named(library: Library, name: str) -> Concept:
    deleted = library.concepts.deleted()
    for concept in deleted:
        if fold(concept.name) == fold(name):
            return concept
    known = list(dict.fromkeys(concept.name for concept in deleted))
    raise SalicError(Problem.NO_SUCH_DELETED(name=name, known=known))


def restore(library: Library, concept: Concept, name: str | None = None) -> Concept:
    """Bring a deleted concept back with all its labels. If another has taken its name, it is numbered."""
    numbered = (f"{concept.name} ({number})" for number in itertools.count(2))
    free = next(one for one in itertools.chain([concept.name], numbered) if not find(library, one))
    restored = concept._replace(deleted=False, heir=0, name=free_name(library, name) if name else free)
    with library.history.step(Undoable.RESTORE(name=concept.name)) as step:
        step.put(restored)
    return restored


def set_keyword(library: Library, concept: Concept, keyword: str) -> Changes:
    """Levels are separated by |. With none, it goes back to the library's own spelling of its name."""
    keyword = "|".join(filter(None, map(tidy, keyword.split("|"))))
    if len(keyword) > MAX_KEYWORD:
        raise SalicError(Problem.KEYWORD_TOO_LONG(most=MAX_KEYWORD))
    return _change(library, concept, Undoable.SET_KEYWORD(name=concept.name), keyword=keyword)


def set_exclusive_group(library: Library, concept: Concept, group: str) -> Changes:
    return _change(library, concept, Undoable.SET_GROUP(name=concept.name), exclusive_group=fold(_short(group)))


def set_kind(library: Library, concept: Concept, kind: Kind | None) -> Changes:
    """With none, it goes back to the app's guess."""
    return _change(library, concept, Undoable.SET_KIND(name=concept.name), kind=str(kind or ""))


def set_threshold(library: Library, concept: Concept, threshold: float) -> Changes:
    if not 0 < threshold < 1:
        raise SalicError(Problem.BAD_THRESHOLD())
    return _change(library, concept, Undoable.SET_THRESHOLD(name=concept.name), threshold=threshold)


def set_promise(library: Library, concept: Concept, promise: float) -> Changes:
    """It takes the place of any threshold."""
    check_promise(promise)
    return _change(library, concept, Undoable.SET_PROMISE(name=concept.name), promise=promise, threshold=None)


def check_promise(promise: float) -> None:
    if not LOWEST_PROMISE <= promise <= HIGHEST_PROMISE and promise != ONLY_CONFIRMED:
        raise SalicError(Problem.BAD_PROMISE(lowest=LOWEST_PROMISE, highest=HIGHEST_PROMISE))


def _change(library: Library, concept: Concept, step_name: Fact, **fields: Any) -> Changes:
    with library.history.step(step_name) as step:
        step.put((library.concepts.get(concept.id) or concept)._replace(**fields))
    return step.changes


def free_name(library: Library, name: str, own: Concept | None = None) -> str:
    name = tidy(name)
    if not name or len(name) > MAX_NAME:
        raise SalicError(Problem.BAD_NAME(most=MAX_NAME))
    if (other := find(library, name)) and (own is None or other.id != own.id):
        raise SalicError(Problem.NAME_TAKEN(name=other.name))
    return name
