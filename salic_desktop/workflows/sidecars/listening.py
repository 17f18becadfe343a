"""A written keyword that the owner takes out of a sidecar, in their photo manager, is a no."""

from collections import defaultdict
from collections.abc import Mapping

from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import is_same_keyword, marked_keyword
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Concept
from salic_desktop.wording import counted
from salic_desktop.workflows.teach import deciding


def note(library: Library, said: Mapping[Concept, Mapping[int, bool]]) -> None:
    if said:
        deciding.answer_many(library, said, Purpose.MANAGER, "Answers from the photo manager")


def note_from_rescan(library: Library) -> list[str]:
    """Each counts once, so that an undo or a later yes stands. Returns notes for the curator."""
    said: dict[Concept, dict[int, bool]] = defaultdict(dict)
    concepts = library.concepts.all()
    for photo, keyword in library.tags.taken_out():
        for concept in concepts:
            if is_same_keyword(concept.keyword or concept.name, keyword) or keyword == marked_keyword(concept.name):
                is_known = any(answer.purpose == Purpose.MANAGER for answer in library.answers.on(concept.id, photo))
                verdict = library.concepts.verdict(concept.id, photo)
                if not is_known and (verdict is None or verdict.value is not False):
                    said[concept][photo] = False
    note(library, said)
    count = counted(sum(map(len, said.values())), "written keyword was", "written keywords were")
    return [f"{count} taken out in another program, which counts as a no. Undo takes that back."] if said else []
