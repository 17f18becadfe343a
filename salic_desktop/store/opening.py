"""Making and opening a library file safely: its format, its one writer, and its migration."""

import contextlib
import os
import shutil
import tempfile
import time
import weakref
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock, Timeout

from salic_desktop.atomic import replacing
from salic_desktop.errors import LibraryLost, SalicError
from salic_desktop.facts import Problem
from salic_desktop.store import formats, leftovers
from salic_desktop.store.database import Database

SQLITE_MAGIC = b"SQLite format 3\0"
LOCK_PATIENCE = 0.2  # seconds; a reader holds the lock for a moment after a crash


class WriterLock:
    """It lies beside the library, where every user and machine that can write the library sees it."""

    def __init__(self, library: Path, patience: float = LOCK_PATIENCE) -> None:
        if not is_writable(library):
            raise SalicError(Problem.CANNOT_LOCK(name=library.name))
        self._path = library.with_name(f".{library.name}.lock")
        self._lock = FileLock(self._path, thread_local=False)
        try:
            self._lock.acquire(timeout=patience)
        except Timeout as error:
            raise SalicError(Problem.LIBRARY_IN_USE(name=library.name)) from error

    def close(self) -> None:
        if self._lock.is_locked:
            with contextlib.suppress(OSError):  # Windows removes it only once it is released
                self._path.unlink()
            self._lock.release()


def is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def is_library(path: Path) -> bool:
    header = leftovers.header_of(path)
    return header.startswith(SQLITE_MAGIC) and int.from_bytes(header[68:72]) == formats.APPLICATION_ID


def check_format(path: Path) -> int:
    """From the header alone, so that a file that is not ours stays untouched."""
    if not path.is_file():
        raise LibraryLost(path, Problem.NO_LIBRARY(path=path))
    if not is_library(path):
        raise LibraryLost(path, Problem.NOT_A_LIBRARY(name=path.name))
    return _known(path, int.from_bytes(leftovers.header_of(path)[60:64]))


def _known(path: Path, version: int) -> int:
    if not 0 < version < 1000:
        raise LibraryLost(path, Problem.LIBRARY_DAMAGED(name=path.name))
    if version > len(formats.MIGRATIONS):
        raise SalicError(Problem.LIBRARY_TOO_NEW(name=path.name, version=version))
    return version


def create(path: Path, meta: Mapping[str, object]) -> None:
    with replacing(path) as scratch:
        scratch.touch()  # names a missing or read-only folder better than SQLite does
        leftovers.discard_foreign(scratch)
        with contextlib.closing(Database(scratch, writable=True, durable=False)) as db:
            db.rows("PRAGMA page_size = 8192")
            db.rows(f"PRAGMA application_id = {formats.APPLICATION_ID}")
            _migrate(db, 0)
            for key, value in meta.items():
                db.set_meta(key, value)
        leftovers.discard_foreign(path)


def open_to_write(path: Path) -> Database:
    """The caller holds the writer's lock."""
    check_format(path)
    leftovers.discard_foreign(path)
    db = Database(path, writable=True)
    try:
        version = _known(path, db.value("PRAGMA user_version"))
        db.rows("PRAGMA journal_mode = DELETE")
        if version < len(formats.MIGRATIONS):
            with replacing(path.with_name(f"{path.name}.format-{version}.backup")) as backup:
                db.copy_to(backup)
            _migrate(db, version)
    except BaseException:
        db.close()
        raise
    return db


def open_to_read(path: Path, may_upgrade: bool = True) -> Database:
    """An older library is upgraded: in place if it may be, and otherwise as a temporary copy."""
    is_current = check_format(path) == len(formats.MIGRATIONS)
    if (leftovers.beside(path) or not is_current) and (may_upgrade or is_current) and (lock := _lock_if_free(path)):
        with contextlib.closing(lock):
            open_to_write(path).close()
    db = Database(path, writable=False)
    if _known(path, db.value("PRAGMA user_version")) == len(formats.MIGRATIONS):
        return db
    with contextlib.closing(db):
        return temporary_copy(db)


def _lock_if_free(path: Path) -> WriterLock | None:
    try:
        return WriterLock(path, patience=0)
    except SalicError:
        return None


def temporary_copy(original: Database) -> Database:
    """In the present format, for reading."""
    folder = Path(tempfile.mkdtemp(prefix="salic-"))
    original.copy_to(folder / original.path.name)
    db = Database(folder / original.path.name, writable=True, durable=False)
    weakref.finalize(db, shutil.rmtree, folder, ignore_errors=True)
    _migrate(db, db.value("PRAGMA user_version"))
    db.writable = False
    db.reconnect()
    return db


def _migrate(db: Database, version: int) -> None:
    db.rows("PRAGMA foreign_keys = OFF")  # or rebuilding a table would delete the rows that refer to it
    with db.transaction():
        for migrate in formats.MIGRATIONS[version:]:
            migrate(db)
        db.write(f"PRAGMA user_version = {len(formats.MIGRATIONS)}")
    db.rows("PRAGMA foreign_keys = ON")


def set_aside(path: Path) -> Path:
    """Rename a library file out of the way, with its journals."""
    when = time.strftime("%Y-%m-%d %H.%M.%S")
    names = (f"{path.stem} (set aside {when}{f' {number}' if number else ''}){path.suffix}" for number in range(1000))
    aside = next(other for other in map(path.with_name, names) if not other.exists())
    for leftover in leftovers.beside(path):
        leftover.rename(aside.with_name(aside.name + leftover.name.removeprefix(path.name)))
    return path.rename(aside)
