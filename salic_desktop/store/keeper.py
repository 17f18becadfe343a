"""Looking after a library that is open for writing: its backups, and noticing when its file is tampered with."""

import contextlib
import time
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from salic_desktop.atomic import replacing
from salic_desktop.errors import LibraryLost, LibraryOverwritten, SalicError, cause_of
from salic_desktop.facts import Fact, Note, Problem, Undoable, together
from salic_desktop.store import copies, leftovers, merging, opening
from salic_desktop.store.backups import Backups
from salic_desktop.store.contents import Store
from salic_desktop.store.database import Database

STILL_SECONDS, MOST_WAITS = 0.3, 200  # for another program to finish writing the file


class Notice(NamedTuple):
    fact: Fact
    backup: Path | None = None  # that has answers to bring back


class _Stamp(NamedTuple):
    inode: int
    size: int
    changed: int


class Keeper:
    def __init__(self, store: Store, tell: Callable[[Notice], object]) -> None:
        """`tell` may be called on any thread."""
        self._store, self._path, self._tell = store, store.path, tell
        self._backups, self._backups_failed = Backups(store), False
        self._overwritten: SalicError | None = None
        self._is_checking = False
        self._adopt_file()
        with self._minding_backups():
            if found := self._backups.catch_up():
                note = Note.BACKUP_HAS_MORE(n=found[1], name=self._path.name)
                self._tell(Notice(note, found[0]))
        store.db.watch, store.db.after_commit = self._check, self._committed

    @property
    def is_overwritten(self) -> bool:
        return self._overwritten is not None

    def check(self) -> None:
        """Look at the file, as every read and write does by itself."""
        with self._store.db.turn():
            pass

    def close(self) -> None:
        try:
            if not self._overwritten:
                with self._store.db.turn(writing=True):
                    pass
        except (SalicError, OSError) as error:
            self._tell(Notice(cause_of(error)))
        finally:
            self._backups.close()

    def _stamp(self) -> _Stamp | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)

    def _adopt_file(self) -> None:
        self._left_as, self._mark = self._stamp(), self._store.meta.mark

    def _committed(self, noted: list[Hashable]) -> None:
        with self._unwatched():
            stamp, self._mark = self._stamp(), self._store.meta.mark
            if stamp and self._left_as and stamp.inode == self._left_as.inode:
                self._left_as = stamp
            if noted:
                with self._minding_backups():
                    self._backups.follow(noted)

    @contextlib.contextmanager
    def _unwatched(self) -> Iterator[None]:
        was_checking, self._is_checking = self._is_checking, True
        try:
            yield
        finally:
            self._is_checking = was_checking

    @contextlib.contextmanager
    def _minding_backups(self) -> Iterator[None]:
        """The answer is safe in the library, so a backup that fails must not look as if the answer had."""
        try:
            yield
        except (SalicError, OSError) as error:
            if isinstance(error, LibraryLost) and error.path == self._path:
                raise
            if not self._backups_failed:
                self._tell(Notice(Note.BACKUP_FAILED(cause=cause_of(error))))
            self._backups_failed = True

    def _check(self, writing: bool) -> None:
        if self._overwritten:
            raise self._overwritten
        if self._is_checking or self._store.db.in_transaction or self._stamp() == self._left_as:
            return
        if not self._path.parent.is_dir():
            if writing:
                raise SalicError(Problem.LIBRARY_FOLDER_GONE(name=self._path.name))
            return
        with self._unwatched():
            self._mend()

    def _mend(self) -> None:
        db, stamp = self._store.db, self._stamp()
        for _ in range(MOST_WAITS):
            time.sleep(STILL_SECONDS)
            if stamp == (stamp := self._stamp()):
                break
        is_another_file = stamp is None or self._left_as is None or stamp.inode != self._left_as.inode
        if self._has_our_mark(None):  # only touched, or written again as it was
            db.reconnect()
            self._adopt_file()
        elif is_another_file and self._has_our_mark(db):
            self._put_ours_back()
        else:
            self._rebuild()

    def _has_our_mark(self, db: Database | None) -> bool:
        """Of our own connection, or else of whatever is at the path."""
        with contextlib.suppress(SalicError, OSError):
            if db:
                return bool((db.meta("mark") or 0) == self._mark)
            opening.check_format(self._path)
            with Store(Database(self._path, writable=False)) as found:
                return found.meta.mark == self._mark
        return False

    def _put_ours_back(self) -> None:
        """The file was deleted or replaced, but the connection still reaches all of ours."""
        with replacing(self._path) as scratch:
            self._store.db.copy_to(scratch)
            aside = opening.set_aside(self._path) if self._path.exists() else None
            leftovers.discard_foreign(self._path)
        self._store.db.reconnect()
        self._adopt_file()
        note = Note.DELETED_WHILE_OPEN(name=self._path.name)
        if aside:
            note = Note.REPLACED_WHILE_OPEN(name=self._path.name, other=aside.name)
            with contextlib.suppress(SalicError), copies.open_backup(aside) as other:
                is_ours_too = merging.shares_photos(self._store, other)
                if is_ours_too and (count := merging.merge(self._store, other, Undoable.BRING_IN_COPY())):
                    note = together(note, Note.COPY_HAD_MORE(n=count))
        self._tell(Notice(note))

    def _rebuild(self) -> None:
        """The file was written over, so ours is gone. Photos may have other ids now, so this handle must end."""
        self._overwritten = LibraryOverwritten(Problem.OVERWRITTEN(name=self._path.name))
        self._store.db.close()
        self._backups.close()
        if self._backups.latest.exists():
            with copies.open_backup(self._backups.latest) as latest:
                outcome = self._put_answers_back(latest)
            self._overwritten = LibraryOverwritten(together(self._overwritten.fact, outcome))
        raise self._overwritten

    def _put_answers_back(self, latest: Store) -> Fact:
        with contextlib.suppress(SalicError):
            if copies.is_sound(self._path):
                with Store(opening.open_to_write(self._path)) as found:
                    if merging.shares_photos(found, latest):
                        merging.merge(found, latest, Undoable.PUT_BACK_OVERWRITTEN(), their_settings=True)
                        return Note.ANSWERS_PUT_BACK()
        aside = copies.install(latest, self._path)
        return together(
            Note.ANSWERS_PUT_BACK_WITHOUT_PHOTOS(),
            aside and Note.OTHER_FILE_KEPT(name=aside.name),
        )
