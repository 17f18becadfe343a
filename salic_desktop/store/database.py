"""Opening a library file safely, and the connections and transactions on it."""

import contextlib
import hashlib
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import sqlite_utils
from filelock import FileLock, Timeout

from salic_desktop.atomic import replacing
from salic_desktop.errors import SalicError
from salic_desktop.places import own_folder
from salic_desktop.store import schema

FETCH_ROWS = 500

# Without these a numpy scalar binds as a blob, and silently matches nothing.
sqlite3.register_adapter(np.int32, int)
sqlite3.register_adapter(np.int64, int)
sqlite3.register_adapter(np.bool_, int)
sqlite3.register_adapter(np.float32, float)


class Database:
    """Any thread may read; writers take turns; only one process may have the file open for writing."""

    def __init__(self, path: Path, writable: bool) -> None:
        self.path, self.writable = path.resolve(), writable
        # Path.as_uri would name a Windows share as a host, which SQLite refuses.
        self._uri = (
            f"file://{'' if self.path.as_posix()[0] == '/' else '/'}{quote(os.fsencode(self.path.as_posix()), '/:')}"
        )
        self._connections: dict[int, sqlite_utils.Database] = {}
        self._writer = threading.RLock()
        self._lock: FileLock | None = None
        self._ready = False
        try:
            with self._explained():
                self._open()
        except BaseException:
            self.close()
            raise

    @staticmethod
    def create(path: Path, meta: dict[str, Any]) -> None:
        with replacing(path) as scratch:
            scratch.touch()  # names a missing or read-only folder better than SQLite does
            db = sqlite_utils.Database(scratch, execute_plugins=False)
            try:
                db.execute("PRAGMA page_size = 8192")
                db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
                _migrate(db, 0)
                db.table("meta").insert_all({"key": key, "value": value} for key, value in meta.items())
            except sqlite3.Error as error:
                raise _explanation(error, path) from error
            finally:
                db.close()

    def _open(self) -> None:
        if not self.path.is_file():
            raise SalicError(f"There is no library at {self.path}. Make one by importing a folder.")
        if self.writable:
            self._lock_out_other_writers()
        version = self._version()
        if version > len(schema.MIGRATIONS):
            raise SalicError(f"{self.path.name} was made by a newer SALIC Desktop (format {version}). Update the app.")
        if version < len(schema.MIGRATIONS):
            if not self.writable:
                Database(self.path, writable=True).close()
                return
            with replacing(self.path.with_name(f"{self.path.name}.format-{version}.backup")) as backup:
                self._db.execute("VACUUM INTO ?", [str(backup)])
            _migrate(self._db, version)
        if self.writable:
            self._db.enable_wal()
        self._ready = True

    def _version(self) -> int:
        # An immutable connection cannot roll back or checkpoint, so a file that is not ours stays untouched.
        foreign = SalicError(f"{self.path.name} is not a SALIC library, or is too damaged to be recognised.")
        with contextlib.closing(sqlite3.connect(f"{self._uri}?immutable=1", uri=True)) as untouched:
            untouched.execute("PRAGMA writable_schema = ON")  # tolerates a file cut short by a crash
            try:
                application, version = (untouched.execute(f"PRAGMA {name}").fetchone()[0] for name in _IDENTITY)
            except sqlite3.DatabaseError as error:
                raise foreign from error
        if application != schema.APPLICATION_ID:
            raise foreign
        return int(version if version > len(schema.MIGRATIONS) else self.value("PRAGMA user_version"))

    def _lock_out_other_writers(self) -> None:
        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            raise SalicError(f"{self.path.name} or its folder is read-only. Copy it to a folder that you can write to.")
        # The lock lives elsewhere, so that a closed library is a single file.
        name = hashlib.sha256(os.fsencode(self.path)).hexdigest()
        lock = FileLock(own_folder("cache") / "locks" / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise SalicError(f"{self.path.name} is in use by another window or command. Close that first.") from error
        self._lock = lock

    @property
    def _db(self) -> sqlite_utils.Database:
        thread = threading.get_ident()
        if thread not in self._connections:
            # Shared only so that close() can reach a finished thread's connection.
            connection = sqlite3.connect(f"{self._uri}?mode=rw", 15, check_same_thread=False, uri=True)
            self._connections[thread] = db = sqlite_utils.Database(connection, execute_plugins=False)
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = FULL")
            db.execute(f"PRAGMA query_only = {int(not self.writable)}")
        return self._connections[thread]

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise _explanation(error, self.path) from error

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self._writer, self._explained(), self._db.atomic():
            yield

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one state of the library, whatever is written meanwhile."""
        with self._explained(), self._db.atomic():
            yield

    def write(self, sql: str, *parameters: object) -> int:
        """Run one statement, and return the id of the row that it inserted."""
        with self._writer, self._explained():
            return self._db.execute(sql, parameters).lastrowid or 0

    def write_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self.transaction():
            self._db.conn.executemany(sql, rows)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, parameters).fetchall()

    def records(self, sql: str, *parameters: object) -> list[dict[str, Any]]:
        with self._explained():
            return list(self._db.query(sql, parameters))

    def batches(self, sql: str, *parameters: object) -> Iterator[list[Any]]:
        with self._explained():
            cursor = self._db.execute(sql, parameters)
            while batch := cursor.fetchmany(FETCH_ROWS):
                yield batch

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def set_meta(self, key: str, value: object) -> None:
        self.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def release_thread(self, thread: int | None = None) -> None:
        """Close the connection of this thread, or of one that has ended."""
        if db := self._connections.pop(thread or threading.get_ident(), None):
            db.close()

    def close(self) -> None:
        while len(self._connections) > 1:
            self._connections.popitem()[1].close()
        for db in self._connections.values():
            # Out of WAL mode the file opens on read-only media too. It stays in it while another process reads.
            if self._ready and self.writable:
                with contextlib.suppress(sqlite3.Error):
                    db.execute("PRAGMA busy_timeout = 0")
                    db.disable_wal()
            db.close()
        self._connections.clear()
        if self._lock:
            self._lock.release()


_IDENTITY = "application_id", "user_version"


def _migrate(db: sqlite_utils.Database, version: int) -> None:
    with db.atomic():
        for script in schema.MIGRATIONS[version:]:
            db.executescript(script)
        db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")


def _explanation(error: sqlite3.Error, path: Path) -> SalicError:
    damaged = "is damaged. Restore it from a backup; this app has not changed it"
    causes = {
        sqlite3.SQLITE_FULL: "cannot grow because the disk is full. Free some space; earlier work is safe",
        sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full, failing or unplugged. Earlier work is safe",
        sqlite3.SQLITE_READONLY: "or its folder is read-only",
        sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that it and its folder can be read and written",
        sqlite3.SQLITE_BUSY: "is in use by another program. Close that first",
        sqlite3.SQLITE_CORRUPT: damaged,
        sqlite3.SQLITE_NOTADB: damaged,
    }
    cause = causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"gave an unexpected error: {error}")
    return SalicError(f"{path.name} {cause}.")
