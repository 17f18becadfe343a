"""Backups: making a whole copy, listing the automatic ones, and putting one back."""

import contextlib
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import LibraryLost, SalicError
from salic_desktop.library.handle import Library
from salic_desktop.store import backups, copies, merging, opening
from salic_desktop.store.contents import Store
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.publish.exporting import refuse_to_overwrite

KINDS = {
    backups.LATEST: tr("the latest"),
    backups.HOURLY: tr("earlier"),
    backups.BEFORE_REMOVAL: tr("before labels were changed or removed"),
    backups.SET_APART: tr("before the library was replaced"),
}


class Backup(NamedTuple):
    path: Path
    time: datetime
    kind: str
    concepts: int
    answers: int


def automatic(library: Path) -> list[Backup]:
    """Those that can be read, the newest first."""
    found = []
    for path in backups.listed(library):
        try:
            with copies.open_backup(path) as backup:
                counts = len(backup.concepts.all()), len(backup.answers.in_force())
        except LibraryLost:
            continue
        when = datetime.fromtimestamp(path.stat().st_mtime).replace(microsecond=0)
        found.append(Backup(path, when, KINDS.get(backups.kind_of(path), ""), *counts))
    return found


def back_up(library: Library, target: Path, task: Task) -> None:
    if target.resolve() == library.path or not copies.is_untouched_copy(target):
        refuse_to_overwrite(library, target)
        if target.is_file() and opening.is_library(target):
            raise SalicError(
                tr("{target} is a library that has been worked in, and will not be replaced.", target=target)
            )
    furthest = 0

    def report(done: int, total: int) -> None:
        nonlocal furthest
        furthest = max(furthest, done)
        # SQLite starts again whenever another process commits.
        task.report(tr("Copying the library") if done == furthest else tr("Starting again, as it changed"), done, total)

    copies.write_copy(library, target, report)


def restore(library: Path, backup: Path, task: Task) -> str:
    """Make the library, which is closed, as the backup has it."""
    library = library.resolve()
    if library == backup.resolve():
        raise SalicError(tr("A library cannot be restored from itself."))
    if library.exists() and not (library.suffix == ".salic" or backups.listed(library) or opening.is_library(library)):
        raise SalicError(tr("{library} is not a library, and will not be replaced.", library=library))
    if not library.parent.is_dir():
        raise SalicError(tr("There is no folder {parent}.", parent=library.parent))
    with copies.open_backup(backup) as source:
        with contextlib.closing(opening.WriterLock(library)):
            if not (source.meta.is_automatic_backup and copies.is_sound(library)):
                return _install(source, library, task)
        # An automatic backup has no pictures, so a sound library keeps its own. Opening it may renew the backups.
        kept = Store(opening.temporary_copy(source.db))
    with kept, Library(library) as opened:
        merging.replace(opened, kept, tr("Restore a backup"))
        return trn(
            _answers(opened),
            "The concepts are as the backup had them, with 1 answer. Undo takes this back.",
            "The concepts are as the backup had them, with {n:,} answers. Undo takes this back.",
        )


def _install(source: Store, library: Path, task: Task) -> str:
    aside = copies.install(source, library, lambda done, total: task.report(tr("Copying the backup"), done, total))
    return sentences(
        trn(
            _answers(source),
            "Restored {name}, with 1 answer.",
            "Restored {name}, with {n:,} answers.",
            name=library.name,
        ),
        source.meta.is_automatic_backup and tr("Rescan it to read the photos again."),
        aside and tr("The file that was there is kept as “{name}”.", name=aside.name),
    )


def merge_into(library: Path, backup: Path) -> str:
    """For a library that is closed. The backup is read first, since opening the library may renew it."""
    with copies.open_backup(backup) as source:
        kept = Store(opening.temporary_copy(source.db)) if source.meta.is_automatic_backup else None
    with kept or copies.open_backup(backup) as source, Library(library) as opened:
        return _merge(opened, source)


def bring_back(library: Library, backup: Path) -> str:
    with copies.open_backup(backup) as source:
        return _merge(library, source)


def _merge(library: Library, source: Store) -> str:
    """Add the backup's answers that the library lacks, and keep its own."""
    count = merging.merge(library, source, tr("Bring back a backup's answers"), revive=True)
    brought = trn(count, "Brought back 1 answer.", "Brought back {n:,} answers.")
    return sentences(brought, library.meta.import_unfinished and tr("Rescan to find their photos."))


def _answers(store: Store) -> int:
    return len(store.answers.in_force())
