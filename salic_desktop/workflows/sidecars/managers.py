"""Photo managers: which one the curator uses, and how written tags arrive there."""

import contextlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos import catalogues, sidecars
from salic_desktop.photos.names import XmpFinder, is_raw, suffix_of
from salic_desktop.wording import tr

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
    name: str
    steps: str  # that show the tags there
    warning: str = ""  # to be read before writing
    export: str = ""  # what it can take where it ignores sidecars

    def reads_sidecar_of(self, photo: str) -> bool:
        return not self.export or (self.id in ADOBE and is_raw(photo) and suffix_of(photo) != "dng")


_ALL = (
    Manager(
        DARKTABLE,
        "darktable",
        tr(
            "Photos that you add to darktable from now on show the tags at once. For those already there, turn on "
            "preferences → storage → “look for updated XMP files on startup”, start it again, select all in the "
            "list that appears, and choose “keep the XMP edit”. Do that before you edit them, or darktable writes "
            "over the tags."
        ),
        tr(
            "If darktable is set not to write sidecars, first select the photos there and choose history stack → "
            "“write sidecar files”, so that the sidecars hold your edits."
        ),
    ),
    Manager(
        DIGIKAM,
        "digiKam",
        tr(
            "In digiKam, turn on Settings → Configure digiKam → Metadata → Sidecars → “Read from sidecar files”. "
            "Then open Tools → Maintenance, tick only “Sync Metadata and Database”, and choose the direction from "
            "the files to the database."
        ),
        "digiKam's reread replaces ratings and captions that only its catalogue holds. Unless it writes them already, "
        "first tick each kind under Settings → Configure digiKam → Metadata → Behavior, choose “Write to XMP sidecar "
        "only” under Sidecars, and then run “Sync Metadata and Database” under Tools → Maintenance, from the database "
        "to the files.",
    ),
    Manager(
        IMMICH,
        "Immich",
        tr("In Immich, open Administration → Jobs, and under Sidecar Metadata run Discover and then Sync."),
    ),
    Manager(
        LIGHTROOM,
        "Lightroom Classic",
        tr(
            "In Lightroom, select the photos and choose Metadata → Read Metadata from Files. That replaces what "
            "its catalogue holds with what the files hold, so do it only if you saved their metadata before this "
            "write."
        ),
        tr(
            "First, in Lightroom, select the photos and choose Metadata → Save Metadata to Files, and then rescan "
            "here. Otherwise reading the tags back may lose edits that are only in its catalogue."
        ),
        EXIFTOOL,
    ),
    Manager(APPLE, "Apple Photos", "", export=OSXPHOTOS),
    Manager(BRIDGE, "Adobe Bridge", tr("In Bridge, choose View → Refresh in each folder."), export=EXIFTOOL),
    Manager(EMBEDDED_ONLY, "Windows Explorer", "", export=EXIFTOOL),
    Manager(
        OTHER,
        tr("Another, or none"),
        tr("Have your photo manager read the photos' metadata again, with XMP sidecars on."),
    ),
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
