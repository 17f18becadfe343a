"""Photo managers: which one the curator uses, and how written tags arrive there."""

import contextlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos import catalogues, sidecars
from salic_desktop.photos.names import XmpFinder, is_raw, suffix_of

DIGIKAM, DARKTABLE, LIGHTROOM = "digikam", "darktable", "lightroom"
IMMICH, APPLE, EMBEDDED_ONLY, OTHER = "immich", "apple", "embedded", "other"
BRIDGE = "bridge"
ADOBE = LIGHTROOM, BRIDGE
EXIFTOOL, OSXPHOTOS = "exiftool", "osxphotos"
SAMPLE = 40
# Tools write each other's keyword lists too, so these are marks that only their own maker leaves.
SIGNS = {
    DARKTABLE: b"darktable:xmp_version",
    DIGIKAM: b"digiKam:PickLabel",
    LIGHTROOM: b"Photoshop Lightroom",
}


@dataclass(frozen=True)
class Manager:
    id: str
    name: str = ""
    export: str = ""  # what it can take where it ignores sidecars

    def reads_sidecar_of(self, photo: str) -> bool:
        return not self.export or (self.id in ADOBE and is_raw(photo) and suffix_of(photo) != "dng")


_ALL = (
    Manager(DARKTABLE, "darktable"),
    Manager(DIGIKAM, "digiKam"),
    Manager(IMMICH, "Immich"),
    Manager(LIGHTROOM, "Lightroom Classic", EXIFTOOL),
    Manager(APPLE, "Apple Photos", OSXPHOTOS),
    Manager(BRIDGE, "Adobe Bridge", EXIFTOOL),
    Manager(EMBEDDED_ONLY, "Windows Explorer", EXIFTOOL),
    Manager(OTHER),
)
MANAGERS = {manager.id: manager for manager in _ALL}


def of(library: Library) -> Manager:
    """The one that the curator named, or else a guess."""
    return MANAGERS[library.meta.manager or _guess(library)]


def remember(library: Library, manager: str, is_marked: bool) -> None:
    if (library.meta.manager, library.meta.marked_style) != (manager, is_marked):
        library.meta.manager, library.meta.marked_style = manager, is_marked
        library.catalogue.update_backups()


def _guess(library: Library) -> str:
    folders = library.catalogue.folders()
    nearby = (path for folder in folders for path in catalogues.near(folder.path))
    for path in *map(Path, library.meta.catalogues), *nearby:
        return LIGHTROOM if path.suffix == ".lrcat" else DIGIKAM if path.name.startswith("digikam") else DARKTABLE
    found, xmp_of = Counter[str](), XmpFinder()
    for file in (file for folder in folders for file in library.catalogue.sample_of(folder.id, SAMPLE)):
        for path in xmp_of(library.locate(file)):
            with contextlib.suppress(OSError, SalicError):
                content = sidecars.read_bytes(path)
                is_ours = b"salic:Origin" in content and SIGNS[DARKTABLE] not in content
                found.update(manager for manager, sign in SIGNS.items() if sign in content and not is_ours)
    return next((manager for manager, _ in found.most_common(1)), OTHER)
