"""Finding the library's files from the names that a CSV gives them."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from salic_desktop.facts import Fact, Note
from salic_desktop.library.handle import Library
from salic_desktop.store.catalogue import File


@dataclass
class Matches:
    """Looks names up, and remembers those that match no photo or several."""

    library: Library
    within: Path | None = None
    unmatched: list[str | Fact] = field(default_factory=list)

    def __post_init__(self) -> None:
        # From the strictest reading to the loosest. The first under which a name matches anything decides.
        self._indexes: list[dict[str, list[File]]] = [defaultdict(list) for _ in range(3)]
        exact, caseless, bare = self._indexes
        roots = {id: path.as_posix().rstrip("/") for id, path in self.library.catalogue.roots().items()}
        start = self.within.resolve().as_posix().rstrip("/") + "/" if self.within else ""
        for file in self.library.catalogue.files():
            full = f"{roots[file.folder]}/{file.name}"
            if not full.startswith(start):
                continue
            relative = full.removeprefix(start) if start else file.name
            with_root = f"{(start.rstrip('/') or roots[file.folder]).rpartition('/')[2]}/{relative}"
            exact[_plain(relative)].append(file)
            for name in {relative, full, with_root}:
                caseless[_plain(name).lower()].append(file)
            bare[_plain(relative).lower().rpartition("/")[2]].append(file)

    def files(self, name: str, folder: str = "") -> list[File]:
        """Files that all show one photo, or none."""
        # Exports put an apostrophe before a name that a spreadsheet would run as a formula.
        names = [name, name.removeprefix("'")]
        for spelling in map(_plain, [f"{folder}/{one}" for one in names if folder] + names):
            for index, key in zip(self._indexes, (spelling, spelling.lower(), spelling.lower()), strict=True):
                if found := index.get(key):
                    photos = {file.photo for file in found}
                    if len(photos) == 1 and None not in photos:
                        return found
                    is_ambiguous = len(photos) > 1
                    self.unmatched.append(
                        Note.ROW_AMBIGUOUS(name=name, count=len(found)) if is_ambiguous else Note.ROW_SKIPPED(name=name)
                    )
                    return []
        self.unmatched.append(name)
        return []

    def complaint(self) -> Fact:
        return Note.ROWS_UNMATCHED(n=len(self.unmatched), names=self.unmatched)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
