"""The connection to a library file, and its transactions.

The journal is a rollback journal, so that every commit is in the file itself and a network share is safe. A reader then
holds up the writer, so all threads take turns on one connection, and a long read is made of short ones. Only a thread
that must never wait, as the window's, reads through one of its own.
"""

import contextlib
import os
import secrets
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import sqlite_utils

from salic_desktop.errors import LibraryLost, SalicError
from salic_desktop.facts import Problem

PAGE_ROWS = 500  # read in one turn
COPIED_PAGES = 500  # copied in one turn
BUSY_SECONDS = 15
UNSPILT_PAGES = 8000  # that a transaction may change before it shuts readers out

# Without these a numpy scalar binds as a blob, and silently matches nothing.
sqlite3.register_adapter(np.int32, int)
sqlite3.register_adapter(np.int64, int)
sqlite3.register_adapter(np.bool_, int)
sqlite3.register_adapter(np.float32, float)


def new_id() -> int:
    return secrets.randbits(63)


class Database:
    def __init__(self, path: Path, writable: bool, durable: bool = True) -> None:
        """Unless `durable`, a commit does not wait for the disk: it survives a crash, but not a power cut."""
        self.path, self.writable, self._durable = path.resolve(), writable, durable
        self.watch: Callable[[bool], None] | None = None  # called before each access, with whether it writes
        self.after_commit: Callable[[list[Hashable]], None] | None = None  # gets what `note` was given
        self._turn = threading.RLock()
        self._noted: dict[Hashable, None] = {}
        self._has_written = self._changed_photos = self._edited_tags = False
        self._holder: int | None = None  # the thread whose turn it is
        self._impatient: tuple[int, sqlite_utils.Database] | None = None  # a thread, and its own connection
        self._db = self._connect(writable)

    def never_keep_this_thread_waiting(self) -> None:
        """From now on it reads what has been committed, and waits for nothing but the end of a commit."""
        self._impatient = threading.get_ident(), self._connect(writable=False)

    def _connect(self, writable: bool) -> sqlite_utils.Database:
        # Path.as_uri would name a Windows share as a host, which SQLite refuses.
        name = quote(os.fsencode(self.path.as_posix()), "/:")
        with self._explained():
            uri = f"file://{'' if name[0] == '/' else '/'}{name}?mode=rw"
            connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, check_same_thread=False, uri=True)
            try:
                db = sqlite_utils.Database(connection, execute_plugins=False)
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")  # so that faces can be deleted beyond recovery
                db.execute("PRAGMA fullfsync = ON")  # or a commit on macOS may not survive a power cut
                db.execute(f"PRAGMA cache_spill = {UNSPILT_PAGES}")
                db.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'OFF'}")
                db.execute(f"PRAGMA query_only = {int(not writable)}")
            except BaseException:
                connection.close()
                raise
        return db

    def reconnect(self) -> None:
        """To the file that is now at the path."""
        with self._turn:
            self._db.close()
            self._db = self._connect(self.writable)
            if self._impatient:  # the old one closes once its thread has let go of it
                self._impatient = self._impatient[0], self._connect(writable=False)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if explanation := _explanation(error, self.path):
                raise explanation from error
            raise  # a mistake in this app's own SQL

    @contextlib.contextmanager
    def turn(self, writing: bool = False) -> Iterator[None]:
        """No other thread uses the library meanwhile."""
        with self._turn, self._explained():
            before, self._holder = self._holder, threading.get_ident()
            try:
                if self.watch:
                    self.watch(writing)
                yield
            finally:
                self._holder = before

    @property
    def in_transaction(self) -> bool:
        return self._db.conn.in_transaction

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self.turn(writing=True):
            if self.in_transaction:
                with self._db.atomic():
                    yield
                return
            self._noted = {}
            self._has_written = self._changed_photos = self._edited_tags = False
            with self._db.atomic():
                yield
                if self._has_written:
                    self._mark()
            if self._has_written and self.after_commit:
                self.after_commit(list(self._noted))

    def _begin_writing(self) -> None:
        if not self._has_written:
            self._has_written = True
            # Puts the file's header first in the journal, where it shows which file a leftover journal belongs to.
            self._db.execute(f"PRAGMA user_version = {self.value('PRAGMA user_version')}")

    def _mark(self) -> None:
        """The marks tell this state of the library, and of what a person gave, from every other."""
        self.set_meta("mark", mark := new_id())
        if self._noted:
            self.set_meta("given_mark", mark)
        if self._changed_photos:
            self.set_meta("revision", (self.meta("revision") or 0) + 1)
        if self._edited_tags and not self._changed_photos:
            for key in "revision", "edited_revisions":
                self.set_meta(key, (self.meta(key) or 0) + 1)

    def note(self, row: Hashable) -> None:
        """This transaction has changed something that the backups hold."""
        self._begin_writing()
        self._noted[row] = None

    def note_photos_changed(self) -> None:
        """This transaction has changed photos, tags or vectors."""
        self._changed_photos = True

    def note_tags_edited(self) -> None:
        """This transaction has changed tags alone, so that files and vectors need not be read again."""
        self._edited_tags = True

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        with self._turn, self._explained() if self._is_mid_transaction() else self.transaction():
            self._begin_writing()
            yield

    def _is_mid_transaction(self) -> bool:
        try:
            return self.in_transaction
        except sqlite3.ProgrammingError:  # closed, which the watch explains
            return False

    def write(self, sql: str, *parameters: object) -> int:
        """Run one statement, and return the id of the row that it inserted."""
        with self._writing():
            return self._db.execute(sql, parameters).lastrowid or 0

    def write_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self._writing():
            self._db.conn.executemany(sql, rows)

    def run_script(self, script: str) -> None:
        with self._writing():
            self._db.executescript(script)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        if (own := self._impatient) and own[0] == threading.get_ident() != self._holder:
            with contextlib.suppress(sqlite3.Error):  # the usual way mends or explains it
                return own[1].execute(sql, parameters).fetchall()
        with self.turn():
            return self._db.execute(sql, parameters).fetchall()

    def records(self, sql: str, *parameters: object) -> list[dict[str, Any]]:
        with self.turn():
            return list(self._db.query(sql, parameters))

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def slices(self, table: str, sql: str, *parameters: object, size: int = PAGE_ROWS) -> Iterator[list[Any]]:
        """A query's rows for each run of `table`'s ids, whose first and last it takes as ?1 and ?2."""
        for first in range(1, (self.value(f"SELECT max(id) FROM {table}") or 0) + 1, size):
            if rows := self.rows(sql, first, first + size - 1, *parameters):
                yield rows

    def is_sound(self) -> bool:
        return bool(self.value("PRAGMA quick_check(1)") == "ok")

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def set_meta(self, key: str, value: object) -> None:
        self.write("INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)", key, value)

    def copy_to(self, target: Path, progress: Callable[[int, int], object] | None = None) -> None:
        """With `progress`, other threads get their turns meanwhile, and what they write is in the copy."""

        def pause(_status: int, left: int, total: int) -> None:
            if progress:
                self._turn.release()
                try:
                    progress(total - left, total)
                    threading.Event().wait(0.001)
                finally:
                    self._turn.acquire()

        target.touch()  # names a missing or read-only folder better than SQLite does
        with self.turn(), contextlib.closing(sqlite3.connect(target)) as copy:
            self._db.conn.backup(copy, pages=COPIED_PAGES, progress=pause)

    def close_own_connection(self) -> None:
        """That of the thread which is never kept waiting. If another thread asks, it closes once it is let go of."""
        own, self._impatient = self._impatient, None
        if own and own[0] == threading.get_ident():
            own[1].close()

    def close(self) -> None:
        with self._turn:
            self._db.close()
            self.close_own_connection()


def _explanation(error: sqlite3.Error, path: Path) -> SalicError | None:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return LibraryLost(path, Problem.LIBRARY_DAMAGED(name=path.name))
    name = path.name
    match code:
        case sqlite3.SQLITE_FULL:
            problem = Problem.DISK_FULL(name=name)
        case sqlite3.SQLITE_IOERR:
            problem = Problem.DISK_FAILING(name=name)
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            problem = Problem.LIBRARY_READ_ONLY(name=name)
        case sqlite3.SQLITE_CANTOPEN:
            problem = Problem.LIBRARY_UNOPENABLE(name=name)
        case sqlite3.SQLITE_BUSY:
            problem = Problem.LIBRARY_BUSY(name=name)
        case _:
            return None
    return SalicError(problem)
