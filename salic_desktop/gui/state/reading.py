"""What the window shows of the current concept, read in one go on any thread."""

from typing import NamedTuple

from salic_desktop.facts import Fact
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import PERSON, Concept, Label, Round, Suggestion
from salic_desktop.workflows.browse.subjects import Subject, subjects_of
from salic_desktop.workflows.teach import deciding


class Reading(NamedTuple):
    wanted: int  # the concept that was asked for. If it is gone, another stands in
    undo_names: tuple[Fact | None, Fact | None]
    concept: Concept | None
    labels: dict[int, Label]
    checks: dict[int, bool | None]
    round: Round | None
    page: list[Suggestion]
    subjects: dict[int, Subject]
    undecided: set[int]


def read(library: Library, wanted: int) -> Reading:
    store, names = library.concepts, library.history.names()
    if (concept := store.get(wanted) or next(iter(store.all()), None)) is None:
        return Reading(wanted, names, None, {}, {}, None, [], {}, set())
    checks = {check.photo: check.value for check in store.checks(concept.id)}
    if library.sitting.repeats:  # what the others said stays out of sight
        own = deciding.own_answers(library, concept)
        checks = {photo: own[photo].value if photo in own else None for photo in checks}
        given = ((photo, one) for photo, one in own.items() if photo not in checks)
        labels = {photo: Label(one.concept, photo, bool(one.value), PERSON, one.round or 0) for photo, one in given}
    else:
        labels = relatives.labels(library, concept)
    shown, page = deciding.current_round(library, concept), deciding.page(library, concept)
    undecided = {item.photo for item in deciding.undecided(library, concept)}
    return Reading(wanted, names, concept, labels, checks, shown, page, subjects_of(library, page), undecided)
