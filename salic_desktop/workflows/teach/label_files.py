"""A person's answers from a CSV."""

from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.facts import Fact, Note, Problem, together
from salic_desktop.library.file_names import Matches
from salic_desktop.library.handle import Library
from salic_desktop.photos import tables
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import BULK, ORACLE, PERSON
from salic_desktop.workflows.teach import concepts, deciding


def read_labels(library: Library, path: Path, concept_name: str) -> tuple[dict[int, bool], list[Fact]]:
    """A CSV's answers by photo, and notes on the rows that were left out. Nothing is stored."""
    matches, values, lines, inferred = Matches(library), dict[int, bool](), dict[int, int](), 0
    concept = concepts.find(library, concept_name)
    stored = library.concepts.labels(concept.id) if concept else {}
    for row in tables.read_answers(path, concept_name):
        if not (files := matches.files(row.file, row.folder)) or not (photo := files[0].photo):
            continue
        is_correction = photo in stored and stored[photo].source != PERSON and stored[photo].value != row.value
        if row.source in (ORACLE, BULK) and not is_correction:
            inferred += 1
        elif values.setdefault(photo, row.value) != row.value:
            raise SalicError(Problem.LINES_DISAGREE(name=path.name, lines=lines[photo], line=row.line, file=row.file))
        else:
            lines[photo] = row.line
    notes = [matches.complaint()] if matches.unmatched else []
    if inferred:
        notes.append(Note.ORACLE_ROWS_LEFT_OUT(n=inferred))
    if notes and not values:
        raise SalicError(together(Problem.LABELS_NO_PHOTO(name=path.name), *notes))
    return values, notes


def answer_from_csv(library: Library, concept_name: str, path: Path, settles: bool = False) -> Fact:
    known = concepts.named(library, concept_name) if settles else concepts.find(library, concept_name)
    values, notes = read_labels(library, path, concept_name)
    if not values:
        notes.append(Note.NO_ROW_FOR_IT(name=path.name))
    with library.transaction():
        concept = known or concepts.create(library, concept_name)
        deciding.answer(library, concept, values, Purpose.SETTLE if settles else Purpose.FILE)
    if checks := sum(photo in values for photo in library.concepts.check_photos(concept.id)):
        notes.append(Note.SOME_ARE_CHECKS(n=checks))
    if disputed := len(values.keys() & set(library.concepts.disputed(concept.id))):
        notes.append(Note.SOME_ARE_DISPUTED(n=disputed))
    return together(Note.LABELLED(n=len(values), name=concept.name), *notes)
