"""Several people's answers in one library: who is answering, the pages that they repeat, and their disagreements."""

from collections.abc import Mapping

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.library.handle import Library
from salic_desktop.library.sitting import Sitting
from salic_desktop.photos.text import fold, tidy
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import HANDS_FREE, Concept
from salic_desktop.store.history import Changes
from salic_desktop.workflows.teach import deciding

CURATOR = "curator"  # whoever has given no name
TAGS, CLASSIFIER, NAME, TRUTH = MACHINES = "tags", "classifier", "name", "truth"
MAX_NAME = 100


def shown_as(annotator: str) -> str:
    return annotator or CURATOR


def known_as(library: Library, name: str) -> str:
    """As it is stored. “ann” is the Ann who has answered before."""
    if fold(name) in MACHINES:
        raise SalicError(Problem.ANNOTATOR_IS_ORACLE(name=name))
    if len(name := tidy(name)) > MAX_NAME:
        raise SalicError(Problem.ANNOTATOR_TOO_LONG(most=MAX_NAME))
    earlier = (other for other in library.answers.annotators() if fold(other) == fold(name))
    return "" if fold(name) == CURATOR else next(earlier, name)


def sit(library: Library, name: str, repeats: bool = False) -> Changes:
    library.sitting = Sitting(known_as(library, name), repeats)
    for concept in library.concepts.all() if repeats else []:
        turn_page(library, concept)
    return Changes(concepts=True)


def turn_page(library: Library, concept: Concept) -> bool:
    """To the first page on which others have answered a photo that this annotator has not, if there is one."""
    sitting, standing = library.sitting, library.answers.standing(concept.id)
    own = standing.pop(sitting.annotator, {})
    wanted = {photo for answers in standing.values() for photo in answers} - own.keys()
    asked = {one.number for one in library.concepts.rounds(concept.id) if one.kind != HANDS_FREE}
    for item in library.concepts.suggestions(concept.id):
        if item.round in asked and item.photo in wanted and item.photo not in sitting.skipped.get(concept.id, ()):
            sitting.rounds[concept.id] = item.round
            return True
    return False


def disagreements(library: Library, concept: Concept) -> dict[int, dict[str, bool]]:
    """The queue: for each photo, what each annotator said."""
    if not (photos := library.concepts.disputed(concept.id)):
        return {}
    standing = library.answers.standing(concept.id).items()
    return {
        photo: {shown_as(name): bool(said[photo].value) for name, said in standing if photo in said} for photo in photos
    }


def count_disagreements(library: Library) -> int:
    return sum(len(library.concepts.disputed(concept.id)) for concept in library.concepts.all())


def settle(library: Library, concept: Concept, values: Mapping[int, bool]) -> Changes:
    """These become the labels. Everyone's own answer is kept for the comparisons."""
    return deciding.answer(library, concept, values, Purpose.SETTLE)
