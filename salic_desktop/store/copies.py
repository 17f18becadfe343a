"""Making a whole copy of a library, and putting a copy or an automatic backup in a library's place."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from salic_desktop.atomic import replacing
from salic_desktop.errors import LibraryLost, SalicError
from salic_desktop.facts import Problem
from salic_desktop.store import leftovers, opening
from salic_desktop.store.contents import Store
from salic_desktop.store.database import Database

Progress = Callable[[int, int], object]


def write_copy(store: Store, target: Path, progress: Progress) -> None:
    with replacing(target) as scratch:
        store.db.copy_to(scratch, progress)
        with Store(Database(scratch, writable=True)) as copy:
            _require_sound(copy, store.path)
            copy.db.rows("INSERT OR REPLACE INTO meta (key, value) VALUES ('copied_at_mark', ?)", copy.meta.mark)


def is_untouched_copy(path: Path) -> bool:
    """Made by `write_copy`, and never worked in since."""
    with contextlib.suppress(SalicError), open_backup(path) as copy:
        return copy.meta.copied_at_mark == copy.meta.mark
    return False


def open_backup(path: Path) -> Store:
    if not path.is_file():
        raise SalicError(Problem.NO_BACKUP(path=path))
    return Store(opening.open_to_read(path.resolve(), may_upgrade=False))


def is_sound(path: Path) -> bool:
    """The caller holds the writer's lock."""
    with contextlib.suppress(LibraryLost), Store(opening.open_to_write(path)) as store:
        _require_sound(store, path)
        return True
    return False


def install(backup: Store, path: Path, progress: Progress | None = None) -> Path | None:
    """Returns where the file that was there has been set aside. The caller holds the writer's lock."""
    with replacing(path) as scratch:
        backup.db.copy_to(scratch, progress)
        with Store(Database(scratch, writable=True)) as copy:
            _require_sound(copy, backup.path)
            if copy.meta.is_automatic_backup:
                copy.meta.waiting_csv_tags = copy.meta.waiting_csv_tags | copy.meta.csv_tags
                copy.meta.is_automatic_backup = False
        aside = opening.set_aside(path) if path.exists() else None
        leftovers.discard_foreign(path)
    return aside


def _require_sound(store: Store, named: Path) -> None:
    with contextlib.suppress(LibraryLost):
        if store.db.is_sound():
            return
    raise LibraryLost(named, Problem.LIBRARY_DAMAGED(name=named.name))
