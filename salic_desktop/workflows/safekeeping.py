"""Backups: making a whole copy, listing the automatic ones, and putting one back."""

import contextlib
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import LibraryLost, SalicError
from salic_desktop.facts import Doing, Fact, Note, Problem, Undoable, together
from salic_desktop.library.handle import Library
from salic_desktop.store import backups, copies, merging, opening
from salic_desktop.store.contents import Store
from salic_desktop.task import Task
from salic_desktop.workflows.publish.exporting import refuse_to_overwrite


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
        found.append(Backup(path, when, backups.kind_of(path), *counts))
    return found


def back_up(library: Library, target: Path, task: Task) -> None:
    if target.resolve() == library.path or not copies.is_untouched_copy(target):
        refuse_to_overwrite(library, target)
        if target.is_file() and opening.is_library(target):
            raise SalicError(Problem.WILL_NOT_REPLACE_LIBRARY(target=target))
    furthest = 0

    def report(done: int, total: int) -> None:
        nonlocal furthest
        furthest = max(furthest, done)
        # SQLite starts again whenever another process commits.
        task.report(Doing.COPYING_LIBRARY() if done == furthest else Doing.COPYING_AGAIN(), done, total)

    copies.write_copy(library, target, report)


def restore(library: Path, backup: Path, task: Task) -> Fact:
    """Make the library, which is closed, as the backup has it."""
    library = library.resolve()
    if library == backup.resolve():
        raise SalicError(Problem.RESTORED_FROM_ITSELF())
    if library.exists() and not (library.suffix == ".salic" or backups.listed(library) or opening.is_library(library)):
        raise SalicError(Problem.WILL_NOT_REPLACE_FILE(library=library))
    if not library.parent.is_dir():
        raise SalicError(Problem.NO_PARENT_FOLDER(parent=library.parent))
    with copies.open_backup(backup) as source:
        with contextlib.closing(opening.WriterLock(library)):
            if not (source.meta.is_automatic_backup and copies.is_sound(library)):
                return _install(source, library, task)
        # An automatic backup has no pictures, so a sound library keeps its own. Opening it may renew the backups.
        kept = Store(opening.temporary_copy(source.db))
    with kept, Library(library) as opened:
        merging.replace(opened, kept, Undoable.RESTORE_BACKUP())
        return Note.CONCEPTS_RESTORED(n=_answers(opened))


def _install(source: Store, library: Path, task: Task) -> Fact:
    aside = copies.install(source, library, lambda done, total: task.report(Doing.COPYING_BACKUP(), done, total))
    return together(
        Note.LIBRARY_RESTORED(n=_answers(source), name=library.name),
        source.meta.is_automatic_backup and Note.RESCAN_TO_READ(),
        aside and Note.EARLIER_FILE_KEPT(name=aside.name),
    )


def merge_into(library: Path, backup: Path) -> Fact:
    """For a library that is closed. The backup is read first, since opening the library may renew it."""
    with copies.open_backup(backup) as source:
        kept = Store(opening.temporary_copy(source.db)) if source.meta.is_automatic_backup else None
    with kept or copies.open_backup(backup) as source, Library(library) as opened:
        return _merge(opened, source)


def bring_back(library: Library, backup: Path) -> Fact:
    with copies.open_backup(backup) as source:
        return _merge(library, source)


def _merge(library: Library, source: Store) -> Fact:
    """Add the backup's answers that the library lacks, and keep its own."""
    count = merging.merge(library, source, Undoable.BRING_BACK(), revive=True)
    brought = Note.BROUGHT_BACK(n=count)
    return together(brought, library.meta.import_unfinished and Note.RESCAN_TO_FIND())


def _answers(store: Store) -> int:
    return len(store.answers.in_force())
