"""Answers that concepts share: through the hierarchy of their keywords, and within an exclusive group."""

from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import PERSON, Concept, Label


def implied(library: Library, concept: Concept) -> dict[int, bool]:
    """A yes for a child is a yes. A no for a parent, or a yes for a rival, is a no. If they clash, neither counts."""
    store = library.concepts
    relations = store.relations(concept)

    def said(concepts: list[Concept], wanted: bool) -> set[int]:
        return {photo for other in concepts for photo, value in _agreed(library, other).items() if value == wanted}

    yes, no = said(relations.children, True), said(relations.parents, False) | said(relations.rivals, True)
    return dict.fromkeys(yes - no, True) | dict.fromkeys(no - yes, False)


def _agreed(library: Library, concept: Concept) -> dict[int, bool]:
    """An answer that another annotator disputes is not passed on."""
    answers = library.concepts.answered(concept.id)
    disputed = set(library.concepts.disputed(concept.id)) if answers else set()
    return {photo: value for photo, value in answers.items() if photo not in disputed}


def answered(library: Library, concept: Concept) -> dict[int, bool]:
    """An answer for the concept itself outranks an implied one."""
    return implied(library, concept) | library.concepts.answered(concept.id)


def labels(library: Library, concept: Concept) -> dict[int, Label]:
    """Its own, and those that are implied. A check photo stays out of training."""
    own = library.concepts.labels(concept.id)
    if shared := implied(library, concept):
        taken = {photo for photo, label in own.items() if label.source == PERSON}
        taken.update(library.concepts.check_photos(concept.id))
        own |= {photo: Label(concept.id, photo, shared[photo], PERSON, 0) for photo in shared.keys() - taken}
    return own
