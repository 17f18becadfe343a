"""The library's contents as records, one for each file."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import as_tag, keywords, written
from salic_desktop.store.concepts import PERSON, Concept
from salic_desktop.workflows.teach import annotators

Record = dict[str, Any]
ANSWER_COLUMNS = ["concept", "file", "label", "annotator", "time", "seconds", "blind", "purpose", "source", "round"]
ANSWER_COLUMNS += ["side", "p_v", "p_t", "p_vt", "probability", "standing"]


def photos(library: Library) -> Iterator[Record]:
    tags, place = library.tags.by_file(), _Places(library)
    for file in library.catalogue.files():
        its_own = list(map(as_tag, tags.get(file.id or 0, ())))
        yield {
            "file": file.name,
            **place(file.folder),
            "tags": keywords(its_own) if its_own else [],
            "written": written(its_own) if its_own else [],
            "width": file.width,
            "height": file.height,
            "status": file.state,
            "taken": file.taken,
            "latitude": file.latitude,
            "longitude": file.longitude,
            **({"reason": str(file.problem)} if file.problem else {}),
        }


def per_file(library: Library, by_photo: Mapping[int, Record]) -> Iterator[Record]:
    """Each photo's record, for every file that shows it."""
    place = _Places(library)
    for file in library.catalogue.files():
        if file.photo and file.photo in by_photo:
            yield {"file": file.name, **place(file.folder), **by_photo[file.photo]}


def per_photo(library: Library, by_photo: Mapping[int, Record]) -> Iterator[Record]:
    """Each photo's record once, in the order given, under the name of one of its files."""
    place = _Places(library)
    for photo, record in by_photo.items():
        for file in library.catalogue.files_of(photo)[:1]:
            yield {"file": file.name, **place(file.folder), **record}


def files_of(library: Library, photos: Sequence[int]) -> Iterator[Record]:
    """Every file of each, in the order given."""
    place = _Places(library)
    return ({"file": file.name, **place(file.folder)} for photo in photos for file in library.catalogue.files_of(photo))


def labels(library: Library, concept: Concept) -> Iterator[Record]:
    stored = relatives.labels(library, concept).values()
    records = {one.photo: {"label": yes_or_no(one.value), "source": one.source, "round": one.round} for one in stored}
    return per_file(library, records)


def labels_and_checks(library: Library, concept: Concept) -> Iterator[Record]:
    """Also the check photos that a person answered."""
    yield from (record | {"purpose": "train"} for record in labels(library, concept))
    answered = (check for check in library.concepts.checks(concept.id) if check.answer)
    of_checks = {"source": PERSON, "round": "", "purpose": "check"}
    yield from per_file(library, {check.photo: {"label": yes_or_no(check.value), **of_checks} for check in answered})


def answers(library: Library) -> Iterator[Record]:
    """The whole log, oldest first within each concept. Changed, undone and deleted ones are not `standing`."""
    standing, place, store = library.answers.in_force(), _Places(library), library.concepts
    for concept in *store.all(), *store.deleted():
        for answer in library.answers.of(concept.id):
            photo = library.pictures.present_id(answer.photo)
            files = library.catalogue.files_of(photo) or library.catalogue.every_file_of(photo)
            when = (
                ""
                if answer.time is None
                else datetime.fromtimestamp(answer.time, UTC).isoformat(timespec="milliseconds")
            )
            yield answer._asdict() | {
                "concept": concept.name,
                "file": files[0].name if files else "",
                "folder": place(files[0].folder).get("folder") if files else "",
                "label": yes_or_no(answer.value),
                "annotator": annotators.shown_as(answer.annotator),
                "time": when,
                "blind": yes_or_no(answer.blind),
                "side": yes_or_no(answer.side),
                "standing": yes_or_no(answer.id in standing),
            }


def yes_or_no(value: bool | None) -> str:
    return "" if value is None else "yes" if value else "no"


class _Places:
    """Where a library has several folders, a record says which one its `file` is relative to."""

    def __init__(self, library: Library) -> None:
        self._folders = {id: str(path) for id, path in library.catalogue.roots().items()}

    def __call__(self, folder: int) -> Record:
        return {"folder": self._folders.get(folder, "")} if len(self._folders) > 1 else {}
