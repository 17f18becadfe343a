"""Bringing a folder into the library, and bringing it up to date."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Fact, Note
from salic_desktop.library.handle import Library
from salic_desktop.library.importing_now import ImportingNow
from salic_desktop.library.parallel import in_parallel
from salic_desktop.photos import catalogues, passing_over, scan, tables
from salic_desktop.photos.names import is_raw
from salic_desktop.photos.tags import KEYWORD_SOURCES
from salic_desktop.store.catalogue import Folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import (
    catalogue_tags,
    encoding,
    file_tags,
    finding_faces,
    folders,
    following,
    ordering,
    recording,
)
from salic_desktop.workflows.ingest.reading import VERSION, Reader, Reading
from salic_desktop.workflows.sidecars import listening

COMMIT_EVERY, COMMIT_SECONDS = 32, 1.0
MANY = 100  # new photos, which are listed before they are read
FIRST_WORDS = 100  # whose meaning is read before the photos


@dataclass
class PassedOver:
    videos: int = 0
    in_cloud: int = 0  # photos that have not been read as they are now
    folders: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Options:
    folder_tags: bool | None = None
    everything: bool = False
    download: bool = False


@dataclass
class ImportReport:
    read: int = 0
    unchanged: int = 0
    missing: int = 0
    left: int = 0  # their folder is now passed over
    copies: int = 0
    skipped: int = 0
    tagged_from_csv: int = 0
    with_problems: int = 0  # read, but not wholly or not for sure
    in_doubt: int = 0
    passed_over: PassedOver = field(default_factory=PassedOver)
    notes: list[Fact] = field(default_factory=list)
    advice: Fact | None = None
    files_read: set[int] = field(default_factory=set)


def import_folder(
    library: Library,
    path: Path,
    task: Task,
    tags_file: Path | None = None,
    folder_tags: bool | None = None,
    download: bool = False,
) -> ImportReport:
    """Safe to stop at any point: running it again goes on from there."""
    is_catalogue = tags_file is not None and catalogues.is_catalogue(tags_file)
    if tags_file and is_catalogue:
        catalogues.read(tags_file)  # refuses one that cannot be used, before anything is stored
    tags = tables.read_tags(tags_file) if tags_file and not is_catalogue else None
    folder = folders.register(library, path)
    if tags_file and is_catalogue:
        catalogue_tags.add(library, tags_file)
    report = ImportReport(notes=[tags.note] if tags and tags.note else [])
    if tags is not None:
        file_tags.hold_csv(library, path, tags.rows)
    _update(library, [folder], task, report, _Options(folder_tags, download=download))
    report.advice = _about_catalogues(library, path) if report.read and not tags_file else None
    return report


def _about_catalogues(library: Library, folder: Path) -> Fact | None:
    if unread := [path for path in catalogues.near(folder.resolve()) if str(path) not in library.meta.catalogues]:
        return Note.CATALOGUE_NEARBY(unread=unread[0])
    return None if library.tags.files_with(KEYWORD_SOURCES) else Note.NO_KEYWORDS()


def rescan(library: Library, task: Task, everything: bool = False, download: bool = False) -> ImportReport:
    """`everything` reads each file again, however unchanged it looks. `download` also reads those in the cloud."""
    report = ImportReport()
    # The folders that are there go first, since one that is gone may turn up inside them.
    targets = sorted(library.catalogue.folders(), key=lambda folder: not folders.is_present(folder.path))
    _update(library, targets, task, report, _Options(everything=everything, download=download))
    return report


def passed_over(library: Library, targets: list[Folder]) -> PassedOver:
    """By their last scans."""
    stored = library.meta.passed_over
    each = [PassedOver(**stored.get(str(folder.id), {})) for folder in targets]
    names = [name for one in each for name in one.folders]
    return PassedOver(sum(one.videos for one in each), sum(one.in_cloud for one in each), names)


def _update(library: Library, targets: list[Folder], task: Task, report: ImportReport, options: _Options) -> None:
    was_unfinished, latest = library.meta.import_unfinished, library.pictures.latest()
    if not latest or library.meta.held_csv:
        library.meta.import_unfinished = True
    library.importing = importing = ImportingNow()
    try:
        for folder in targets:
            if folder.id in library.catalogue.roots():
                _update_folder(library, folder, task, report, options)
        following.follow_edits(library, task, {folder.id for folder in targets})
        library.fingerprints.recognise()
        library.overlay.catch_up()
        file_tags.restore_csv_tags(library, task)
        report.tagged_from_csv, unmatched = file_tags.apply_held_csv(library, task)
        if report.read or report.tagged_from_csv or was_unfinished:
            file_tags.back_up_csv_tags(library)
            library.catalogue.update_backups()
        if library.meta.catalogues:
            report.notes += catalogue_tags.read_all(library, task, again=bool(report.read or was_unfinished))
        report.notes += unmatched + encoding.encode_words(library, task)
        report.notes += listening.after_scan(library, task, None if was_unfinished else report.files_read)
    finally:
        library.importing = None
        importing.end()
        catalogues.forget()
        with contextlib.suppress(SalicError):  # whatever stopped the import is the news
            _note_arrivals(library, latest, bool(was_unfinished))
    report.notes += finding_faces.follow_scan(library, report.files_read, task)
    report.passed_over = passed_over(library, targets)
    report.missing = library.catalogue.count_missing()
    report.copies = library.catalogue.count_copies() if report.read else 0
    report.in_doubt = len(following.questions(library))
    library.meta.import_unfinished = False


def _note_arrivals(library: Library, latest: int, was_unfinished: bool) -> None:
    """Photos after `latest` have just come. A resumed import is no new one."""
    meta = library.meta
    if library.pictures.latest() == latest:
        return
    if latest and not was_unfinished:
        meta.imports = [*meta.imports, (latest + 1, time.time())]
    if not meta.imports or not library.concepts.all():  # there is no “last time” yet
        meta.seen_up_to = library.pictures.latest()


def _update_folder(library: Library, folder: Folder, task: Task, report: ImportReport, options: _Options) -> None:
    found = scan.scan(folder.path, task, folders.choice_of(library)) if folder.path.is_dir() else scan.Scan()
    folder = folders.absorb_moved(library, folder, found.photos, report.notes)
    if options.folder_tags is not None and options.folder_tags != folder.names_are_tags:
        folder = file_tags.use_folder_names(library, folder, options.folder_tags, task)
    known = library.catalogue.stamps(folder.id, VERSION + options.everything)
    listed = set(known)
    changed = [photo for photo in found.photos if known.pop(photo.path, None) != photo.stamp + photo.sidecar_stamp]
    # One that has gone to the cloud stays as it was last read.
    in_cloud = {*found.stubs, *(photo.path for photo in changed if photo.is_in_cloud and not options.download)}
    unread = len(in_cloud - listed)
    unread += sum(_has_news(library, folder, photo) for photo in changed if photo.path in in_cloud)
    changed = [photo for photo in changed if photo.path not in in_cloud]
    report.unchanged += len(found.photos) + len(found.stubs) - len(changed) - unread
    if changed:
        library.meta.import_unfinished = True
    unwanted = tuple(found.passed_over)
    leaving = [path for path in known if path.startswith(unwanted)]
    report.left += len(leaving)
    with library.transaction():
        library.catalogue.remove_files(folder.id, leaving)
        library.catalogue.mark_missing(folder.id, known.keys() - in_cloud)
        for path, reason in found.unreadable.items():
            recording.skip(library, folder, path, reason)
        names = [name[:-1] for name in unwanted if not passing_over.is_unremarkable(name)]
        library.meta.passed_over |= {str(folder.id): asdict(PassedOver(found.videos, unread, names))}
    report.skipped += len(found.unreadable)

    new = [photo for photo in changed if photo.path not in listed]
    # Where files have gone, the new ones are probably those, and reading them needs no encoding.
    if len(new) > MANY and len(known) < len(new) / 2:
        ordering.list_photos(library, folder, new, task)
        file_tags.apply_held_csv(library, task, keep=True)
        if library.meta.catalogues:
            catalogue_tags.read_all(library, task, again=True)
        encoding.encode_words(library, task, FIRST_WORDS)
    _read(library, Reader(library, folder, task, options.everything), changed, task, report)


def _has_news(library: Library, folder: Folder, photo: scan.Found) -> bool:
    file = library.catalogue.file_at(folder.id, photo.path)
    now = scan.sizes_and_times(photo.stamp, photo.sidecar_stamp)
    return file is not None and scan.sizes_and_times(file.stamp, file.sidecar_stamp) != now


def _read(library: Library, reader: Reader, changed: list[scan.Found], task: Task, report: ImportReport) -> None:
    folder, done = reader.folder, 0
    unread = library.catalogue.unread(folder.id) if changed else {}
    # RAW files go last, so that a pair is encoded from its developed half alone.
    late = {photo for photo in changed if is_raw(photo.path) and photo.path not in unread}
    for group in [photo for photo in changed if photo not in late], sorted(late):
        with in_parallel(library, reader.read, ordering.in_reading_order(library, group, unread)) as readings:
            for batch in _in_batches(readings, task, done, len(changed)):
                with library.transaction():
                    files = [recording.record(library, folder, reading) for reading in batch]
                    library.overlay.catch_up()
                report.files_read.update(file.id for file in files if file and file.id)
                if library.importing:
                    library.importing.stored(unread.get(reading.found.path, (None,))[0] for reading in batch)
                failures = sum(bool(reading.failure) for reading in batch)
                report.skipped += failures
                report.read += len(batch) - failures
                report.with_problems += sum(bool(reading.metadata.problems) for reading in batch)
                done += len(batch)


def _in_batches(readings: Iterator[Reading], task: Task, done: int, total: int) -> Iterator[list[Reading]]:
    """What has been read is handed over even if the rest fails or is cancelled."""
    batch, due = [], time.monotonic() + COMMIT_SECONDS
    try:
        for count, reading in enumerate(readings, done + 1):
            batch.append(reading)
            task.report(Doing.IMPORTING(), count, total)
            if len(batch) == COMMIT_EVERY or time.monotonic() > due:
                yield batch
                batch, due = [], time.monotonic() + COMMIT_SECONDS
    except (Exception, KeyboardInterrupt):
        yield batch
        raise
    yield batch
