"""What each card of a round asks about, where that is a face or a whole occasion."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import Suggestion

MOST_READ = 20  # of an occasion's photos, for its dates and folder


class Subject(NamedTuple):
    box: tuple[float, ...] = ()
    photos: tuple[int, ...] = ()
    first: str = ""  # days, as 2019-07-14
    last: str = ""
    folder: str = ""

    @property
    def facts(self) -> dict[str, object]:
        return {"photos": len(self.photos), "first": self.first, "last": self.last, "folder": self.folder}


def subjects_of(library: Library, page: Sequence[Suggestion]) -> dict[int, Subject]:
    stored = library.results.subjects(page[0].concept, (item.photo for item in page)) if page else {}
    return {photo: _occasion(library, one.photos) if one.photos else Subject(one.box) for photo, one in stored.items()}


def _occasion(library: Library, photos: tuple[int, ...]) -> Subject:
    read = {*photos[:: 1 + len(photos) // MOST_READ], photos[-1]}
    files = [file for photo in read for file in library.catalogue.files_of(photo)[:1]]
    days = sorted(file.taken[:10] for file in files if file.taken) or [""]
    roots = library.catalogue.roots()
    folders = Counter(file.path.rpartition("/")[0] or roots[file.folder].name for file in files)
    return Subject((), photos, days[0], days[-1], max(folders, key=folders.__getitem__, default=""))
