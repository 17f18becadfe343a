"""A person's answers from a CSV."""

from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.library.file_names import Matches
from salic_desktop.library.handle import Library
from salic_desktop.photos import tables
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import BULK, ORACLE, PERSON
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.teach import concepts, deciding


def read_labels(library: Library, path: Path, concept_name: str) -> tuple[dict[int, bool], list[str]]:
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
            raise SalicError(
                tr(
                    "{name}: lines {lines} and {line} disagree about {file}.",
                    name=path.name,
                    lines=lines[photo],
                    line=row.line,
                    file=row.file,
                )
            )
        else:
            lines[photo] = row.line
    notes = [matches.complaint()] if matches.unmatched else []
    if inferred:
        notes.append(
            tr(
                "{inferred:,} rows from the oracle were left out; clear a row's source to make it yours.",
                inferred=inferred,
            )
        )
    if notes and not values:
        raise SalicError(f"{path.name} labels no photo of this library. {' '.join(notes)}")
    return values, notes


def answer_from_csv(library: Library, concept_name: str, path: Path, settles: bool = False) -> str:
    known = concepts.named(library, concept_name) if settles else concepts.find(library, concept_name)
    values, notes = read_labels(library, path, concept_name)
    if not values:
        notes.append(tr("{name} has no row with a yes or a no for it.", name=path.name))
    with library.transaction():
        concept = known or concepts.create(library, concept_name)
        deciding.answer(library, concept, values, Purpose.SETTLE if settles else Purpose.FILE)
    if checks := sum(photo in values for photo in library.concepts.check_photos(concept.id)):
        notes.append(tr("{checks:,} are check photos, which measure and do not train.", checks=checks))
    if disputed := len(values.keys() & set(library.concepts.disputed(concept.id))):
        notes.append(tr("On {disputed:,} another annotator differs. Both answers are kept.", disputed=disputed))
    return " ".join(
        [
            trn(
                len(values), "Labelled 1 photo for “{name}”.", "Labelled {n:,} photos for “{name}”.", name=concept.name
            ),
            *notes,
        ]
    )
