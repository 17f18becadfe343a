"""Bringing a folder into the library, and bringing it up to date."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos import scan, tables
from salic_desktop.photos.text import is_storable, storable
from salic_desktop.store.catalogue import File, Folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import encoding, file_tags, folders
from salic_desktop.workflows.ingest.reading import Reader, Reading, in_parallel

COMMIT_EVERY = 32
SAME_PHOTO_EDITED, SAME_EXPOSURE = 0.8, 0.5  # cosines: of a file before and after, and of a RAW and its JPEG
OVERWRITTEN = "another picture was saved over it"


@dataclass
class ImportReport:
    read: int = 0
    unchanged: int = 0
    missing: int = 0
    copies: int = 0
    skipped: int = 0
    tagged_from_csv: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = (
            (self.read, "read"),
            (self.unchanged, "unchanged"),
            (self.skipped, "skipped"),
            (self.missing, "missing"),
        )
        summary = ", ".join(f"{count:,} {word}" for count, word in counts if count) or "none found"
        copies = [f"Copies, each shown as one photo with its twin: {self.copies:,}."] * bool(self.copies)
        tagged = [f"The tags file tagged {self.tagged_from_csv:,}."] * bool(self.tagged_from_csv)
        return " ".join([f"Files: {summary}.", *tagged, *copies, *self.notes])


def import_folder(
    library: Library, path: Path, task: Task, tags_csv: Path | None = None, folder_tags: bool | None = None
) -> ImportReport:
    """Safe to stop at any point: running it again goes on from there."""
    rows = tables.read_tags(tags_csv) if tags_csv else None
    folder = folders.register(library, path)
    if rows is not None:
        file_tags.hold_csv(library, path, rows)
    report = ImportReport()
    if folder_tags is not None and folder_tags != folder.names_are_tags:
        folder = file_tags.use_folder_names(library, folder, folder_tags, task)
    _update(library, [folder], task, report)
    return report


def rescan(library: Library, task: Task) -> ImportReport:
    report = ImportReport()
    _update(library, library.catalogue.folders(), task, report)
    return report


def _update(library: Library, targets: list[Folder], task: Task, report: ImportReport) -> None:
    library.db.set_meta("import_unfinished", 1)
    try:
        for folder in targets:
            _update_folder(library, folder, task, report)
    finally:
        if report.read:
            library.catalogue.touch()
    _settle_replaced(library)
    report.tagged_from_csv, unmatched = file_tags.apply_held_csv(library, task)
    report.notes += unmatched + encoding.encode_words(library, task)
    report.missing = library.catalogue.status_counts().get("missing", 0)
    report.copies = library.catalogue.count_copies() if report.read else 0
    library.db.set_meta("import_unfinished", 0)


def _settle_replaced(library: Library) -> None:
    """A photo whose file was overwritten stays listed, as missing, only while it has a label and no other file."""
    with library.db.transaction():
        for file in library.catalogue.replaced_files():
            assert file.photo is not None
            heir = next((other for other in library.catalogue.files_of(file.photo) if other.status == "ok"), None)
            heir = heir or _edited_version(library, file)
            if heir:
                file_tags.inherit_csv_tags(library, heir, file)
            if heir or not library.concepts.is_judged(file.photo):
                library.catalogue.forget_file(file.id)
                library.catalogue.touch()


def _edited_version(library: Library, old: File) -> File | None:
    """The file now at the old one's path, once its picture has been made the old photo's, if it is an edit of it.

    Only a finished scan can tell an edit from the next frame of a burst that was renamed into its place.
    """
    new, pictures = library.catalogue.file_at(old.folder, old.path.rpartition(" (replaced")[0]), library.pictures
    if old.reason != OVERWRITTEN or not (new and new.photo and old.photo) or library.concepts.is_judged(new.photo):
        return None
    if pictures.vector(old.photo) @ pictures.vector(new.photo) < SAME_PHOTO_EDITED:
        return None
    pictures.supersede(old.photo, new.photo)
    return new._replace(photo=old.photo)


def is_unfinished(library: Library) -> bool:
    return bool(library.db.meta("import_unfinished"))


def _update_folder(library: Library, folder: Folder, task: Task, report: ImportReport) -> None:
    found = scan.scan(folder.path, task) if folder.path.is_dir() else scan.Scan()
    known = library.catalogue.stamps(folder.id)
    changed = [photo for photo in found.photos if known.pop(photo.path, None) != photo.stamp + photo.sidecar_stamp]
    report.unchanged += len(found.photos) - len(changed)
    found.unreadable |= {
        photo.path: "its name is not valid Unicode" for photo in changed if not is_storable(photo.path)
    }
    with library.db.transaction():
        library.catalogue.mark_missing(folder.id, known)
        for path, reason in found.unreadable.items():
            _skip(library, folder, storable(path), reason)
    report.skipped += len(found.unreadable)

    # RAW files go last, so that a pair is encoded from its developed half.
    changed = sorted((photo for photo in changed if is_storable(photo.path)), key=lambda photo: scan.is_raw(photo.path))
    if not changed:
        return
    reader = Reader(library, folder, task)
    with in_parallel(library, reader.read, changed) as readings:
        for done in range(0, len(changed), COMMIT_EVERY):
            batch = []
            try:
                for reading in itertools.islice(readings, COMMIT_EVERY):
                    batch.append(reading)
                    task.report("Importing photos", done + len(batch), len(changed))
            finally:
                with library.db.transaction():
                    for reading in batch:
                        _record(library, folder, reading, report)


def _skip(library: Library, folder: Folder, path: str, reason: str) -> None:
    """A file that was readable before keeps its photo, and with it its labels."""
    before = library.catalogue.file_at(folder.id, path) or File(None, folder.id, path, None, "")
    library.catalogue.save_file(before._replace(status="skipped", reason=reason))


def _record(library: Library, folder: Folder, reading: Reading, report: ImportReport) -> None:
    found, catalogue = reading.found, library.catalogue
    if reading.failure:
        _skip(library, folder, found.path, reading.failure)
        report.skipped += 1
        return
    before = catalogue.file_at(folder.id, found.path)
    photo = _photo_for(library, folder, reading, before)
    # A file that turns up under a new name takes over its old record, and so its tags from a CSV.
    gone = next((file for file in catalogue.files_of(photo) if _has_moved(library, file, reading)), None)
    inherited = catalogue.tags(gone.id) if gone else []
    if before and before.photo in (photo, None):
        inherited += catalogue.tags(before.id)
    if gone:
        catalogue.forget_file(gone.id)
    if before and before.photo not in (photo, None):  # its old photo may yet turn up under another name
        path, reason = f"{before.path} (replaced {before.id})", OVERWRITTEN if reading.photo is None else ""
        catalogue.save_file(before._replace(path=path, status="missing", reason=reason, stamp=""))
        before = None
    file = File(
        before.id if before else None,
        folder.id,
        found.path,
        photo,
        "ok",
        "; ".join(reading.problems),
        *reading.size,
        reading.digest,
        found.stamp,
        found.sidecar_stamp,
    )
    file = file._replace(id=catalogue.save_file(file))
    file_tags.save_read_tags(library, folder, file, reading.tags, inherited)
    report.read += 1


def _has_moved(library: Library, file: File, reading: Reading) -> bool:
    path = library.locate(file)
    if path == reading.path or scan.is_raw(file.path) != scan.is_raw(reading.found.path):
        return False
    # A copy on an unplugged drive has not moved.
    root = library.catalogue.roots()[file.folder]
    return (file.status == "missing" or not path.exists()) and root.is_dir() and any(root.iterdir())


def _photo_for(library: Library, folder: Folder, reading: Reading, before: File | None) -> int:
    """The photo that this file shows: one already known if at all possible, so that its labels carry over."""
    pictures = library.pictures
    if before and before.photo and before.digest == reading.digest:
        return before.photo
    if known := reading.photo or pictures.with_pixels(reading.pixels):
        return known
    if reading.vector is None:
        raise SalicError(f"{reading.found.path} changed while it was being imported. Import again.")
    stem = reading.found.path.rpartition(".")[0]
    for other in library.catalogue.files_named_like(folder.id, stem):
        is_pair = other.path.rpartition(".")[0] == stem and scan.is_raw(other.path) != scan.is_raw(reading.found.path)
        if is_pair and other.photo and pictures.vector(other.photo) @ reading.vector > SAME_EXPOSURE:
            return other.photo
    return pictures.add(reading.pixels, reading.thumbnail, reading.vector)
