"""The library's contents as records, one for each file."""

from collections.abc import Iterator, Mapping
from typing import Any

from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import Tag, keywords
from salic_desktop.store.concepts import PERSON, Concept

Record = dict[str, Any]


def photos(library: Library) -> Iterator[Record]:
    tags, place = library.tags.by_file(), _Places(library)
    for file in library.catalogue.files():
        yield {
            "file": file.name,
            **place(file.folder),
            "tags": keywords(Tag(*tag) for tag in tags.get(file.id or 0, [])),
            "width": file.width,
            "height": file.height,
            "status": file.state,
            "taken": file.taken,
            "latitude": file.latitude,
            "longitude": file.longitude,
            **({"reason": file.problem} if file.problem else {}),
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


def labels(library: Library, concept: Concept) -> Iterator[Record]:
    stored = library.concepts.labels(concept.id).values()
    records = {one.photo: {"label": yes_or_no(one.value), "source": one.source, "round": one.round} for one in stored}
    return per_file(library, records)


def labels_and_checks(library: Library, concept: Concept) -> Iterator[Record]:
    """Also the check photos that a person answered."""
    yield from (record | {"purpose": "train"} for record in labels(library, concept))
    answered = (check for check in library.concepts.checks(concept.id) if check.answer)
    of_checks = {"source": PERSON, "round": "", "purpose": "check"}
    yield from per_file(library, {check.photo: {"label": yes_or_no(check.value), **of_checks} for check in answered})


def yes_or_no(value: bool | None) -> str:
    return "" if value is None else "yes" if value else "no"


class _Places:
    """Where a library has several folders, a record says which one its `file` is relative to."""

    def __init__(self, library: Library) -> None:
        self._folders = {id: str(path) for id, path in library.catalogue.roots().items()}

    def __call__(self, folder: int) -> Record:
        return {"folder": self._folders[folder]} if len(self._folders) > 1 else {}
