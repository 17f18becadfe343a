"""Automatic backups of all that a person gave, kept apart from the library.

Each is itself a small library: the concepts and answers, the names of the photos that they speak of, and every photo's
digests, with no thumbnails or vectors. The latest follows every commit. The others are earlier states of it.
"""

import contextlib
import hashlib
import os
import shutil
import time
from collections.abc import Hashable
from datetime import date
from pathlib import Path
from typing import Any

from salic_desktop.atomic import replacing
from salic_desktop.errors import LibraryLost
from salic_desktop.places import own_folder
from salic_desktop.store import fingerprints, opening
from salic_desktop.store.answers import ANSWERS
from salic_desktop.store.catalogue import CATALOGUE, FILES
from salic_desktop.store.concepts import CHECKS, CONCEPTS, LABELS, OPINIONS, ROUNDS, SUGGESTIONS, TRUTHS
from salic_desktop.store.contents import Store
from salic_desktop.store.database import Database
from salic_desktop.store.doubts import DOUBTS
from salic_desktop.store.keyword_edits import KEYWORD_EDITS
from salic_desktop.store.owners_edits import REMOVALS
from salic_desktop.store.results import PREDICTIONS
from salic_desktop.store.table import Key, Table

LATEST, HOURLY, BEFORE_REMOVAL, SET_APART = "latest", "hourly", "before-removal", "set-apart"
KEPT = 3  # of each kind; and of the hourly ones, also the last of as many earlier days
HOUR = 3600
MANY_REMOVED = 5  # labels changed or taken away with no new one between: perhaps a wrong file, or a held Ctrl+Z
MOST_ROW_BY_ROW = 2000  # more changes than this are quicker to copy afresh

GIVEN: list[Table[Any]] = [
    CONCEPTS,
    ANSWERS,
    LABELS,
    ROUNDS,
    SUGGESTIONS,
    CHECKS,
    TRUTHS,
    OPINIONS,
    PREDICTIONS,
    DOUBTS,
    REMOVALS,
    KEYWORD_EDITS,
]
KEPT_META: tuple[str, ...] = "encoder", "seed", "csv_tags", "waiting_csv_tags", "current_concept", "uid"
KEPT_META += "manager", "marked_style", "catalogues", "best_was_offered"
KEPT_META += "edits_mark", "refused_merges", "folder_patterns"


def folder_of(library: Path) -> Path:
    """Named by the library's path, since a damaged or deleted file can tell nothing else."""
    mark = hashlib.sha256(os.fsencode(library.resolve())).hexdigest()[:8]
    return own_folder("data") / "backups" / f"{library.stem[:60]}-{mark}"


def listed(library: Path, kind: str = "") -> list[Path]:
    """The newest first."""
    paths = folder_of(library).glob(f"{kind}*.backup")
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.stem == LATEST), reverse=True)


def kind_of(backup: Path) -> str:
    return backup.stem.partition(" ")[0]


class Backups:
    def __init__(self, store: Store) -> None:
        self._store, self._library = store, store.path
        self.latest = folder_of(store.path) / f"{LATEST}.backup"
        self._copy: Store | None = None  # the latest, while it is known to match the library
        self._removed = 0
        self._before_removals: dict[tuple[Table[Any], Key], Any] = {}  # the rows as they were when that run began
        self._next_hourly = max((path.stat().st_ctime for path in listed(store.path, HOURLY)), default=0) + HOUR

    def catch_up(self) -> tuple[Path, int] | None:
        """If the latest backup has answers that the library lacks, it is set apart and returned with their number."""
        apart = None
        # One that is absent or damaged is made again.
        with contextlib.suppress(LibraryLost), Store(opening.open_to_write(self.latest)) as latest:
            if latest.meta.backed_up_mark == self._store.meta.given_mark and latest.db.is_sound():
                self._copy = Store(_connect(self.latest))
                return None
            edits = {edit.id for edit in latest.keyword_edits.all()} - self._store.keyword_edits.ids()
            if lacking := len(latest.answers.in_force() - self._store.answers.ids()) + len(edits):
                apart = self._keep_earlier(SET_APART), lacking
            elif (
                latest.meta.csv_tags.keys()
                - self._store.meta.csv_tags.keys()
                - self._store.meta.waiting_csv_tags.keys()
            ):
                self._keep_earlier(SET_APART)
        self._copy_afresh()
        return apart

    def follow(self, noted: list[Hashable]) -> None:
        """Make the changes of the commit that has just ended."""
        rows: list[tuple[Table[Any], Key]] = [row for row in noted if isinstance(row, tuple)]
        copy = self._copy
        if copy is not None:
            self._keep_earlier_if_due(copy, rows)
        self._copy = None  # until it matches again
        if copy is None or CATALOGUE in noted or len(rows) > MOST_ROW_BY_ROW:
            if copy is not None:
                copy.close()
            self._copy_afresh()
            return
        with copy.transaction():
            for table, key in rows:
                self._copy_row(copy, table, key)
            copy.meta.backed_up_mark = self._store.meta.given_mark
            copy.db.set_meta("edits_mark", self._store.keyword_edits.mark)
        self._copy = copy

    def _copy_row(self, copy: Store, table: Table[Any], key: Key) -> None:
        record = table.get(self._store.db, *key)
        if record is None:
            table.delete(copy.db, *key)
            return
        photo = getattr(record, "photo", None)
        if photo and not copy.db.value("SELECT 1 FROM photos WHERE id = ?", photo):
            copy.db.write("INSERT INTO photos (id) VALUES (?)", photo)
            for pixels in self._store.pictures.appearances(photo):
                copy.pictures.add_appearance(photo, pixels)
            for file in self._store.catalogue.every_file_of(photo):
                # The backup may still have another photo at this path, if an import is under way.
                copy.db.write(
                    "UPDATE files SET status = 'replaced' WHERE folder = ? AND path = ?", file.folder, file.path
                )
                copy.catalogue.save_file(file._replace(id=None, reader=0, compared=False))
        table.save(copy.db, record)

    def _copy_afresh(self) -> None:
        db = self._store.db
        if not db.value("SELECT 1 FROM concepts") and not (db.meta("csv_tags") or db.meta("edits_mark")):
            return
        self.latest.parent.mkdir(parents=True, exist_ok=True)
        meta = {key: db.meta(key) for key in KEPT_META} | {"backed_up_mark": self._store.meta.given_mark}
        meta[fingerprints.WAITING] = self._store.fingerprints.all()
        flags = dict.fromkeys(("is_automatic_backup", "import_unfinished"), 1)
        with replacing(self.latest) as scratch, db.turn():
            opening.create(scratch, meta | flags)
            with contextlib.closing(Database(scratch, writable=True, durable=False)) as copy:
                _fill(copy, db)
        self._copy = Store(_connect(self.latest))

    def _keep_earlier_if_due(self, copy: Store, rows: list[tuple[Table[Any], Key]]) -> None:
        if time.time() >= self._next_hourly:
            self._keep_earlier(HOURLY)
            self._next_hourly = time.time() + HOUR
        removed = added = 0
        for table, key in rows:
            if table in (LABELS, CHECKS):
                before, after = table.get(copy.db, *key), table.get(self._store.db, *key)
                if before and before.answer:
                    removed += after is None or after.value != before.value
                else:
                    added += bool(after and after.answer)
        if added:
            self._removed, self._before_removals = 0, {}
        if self._removed < MANY_REMOVED <= self._removed + removed:
            self._wind_back(self._keep_earlier(BEFORE_REMOVAL))
        elif self._removed < MANY_REMOVED and (removed or self._removed):
            self._before_removals = {row: row[0].get(copy.db, *row[1]) for row in rows} | self._before_removals
        self._removed += removed

    def _wind_back(self, kept: Path) -> None:
        """To before the first removal of the run."""
        changed = kept.stat().st_mtime_ns
        with Store(_connect(kept)) as backup, backup.transaction():
            for (table, key), record in self._before_removals.items():
                if record is None:
                    table.delete(backup.db, *key)
                else:
                    table.save(backup.db, record)
        os.utime(kept, ns=(changed, changed))

    def _keep_earlier(self, kind: str) -> Path:
        changed = self.latest.stat().st_mtime_ns
        when = time.strftime("%Y-%m-%d %H.%M.%S", time.localtime(changed // 10**9))
        kept = self.latest.with_name(f"{kind} {when}.{changed // 1000 % 10**6:06}.backup")
        with replacing(kept) as scratch:
            shutil.copy2(self.latest, scratch)
        older = listed(self._library, kind)[KEPT:]
        last_of_day = {date.fromtimestamp(path.stat().st_mtime): path for path in reversed(older)}
        spared = list(last_of_day.values())[-KEPT:] if kind == HOURLY else []
        for path in set(older) - {kept, *spared}:
            path.unlink()
        return kept

    def close(self) -> None:
        if self._copy:
            self._copy.close()
            self._copy = None


def _connect(backup: Path) -> Database:
    db = Database(backup, writable=True, durable=False)
    db.rows("PRAGMA foreign_keys = OFF")  # rows arrive in the order of their first change
    return db


def _fill(copy: Database, library: Database) -> None:
    judged = "photo IN (SELECT id FROM main.photos)"
    mentions = " UNION ".join(f"SELECT photo FROM main.{table.name}" for table in GIVEN if "photo" in table.fields)
    files = ", ".join(column for column in FILES.columns.values() if column not in ("reader", "compared"))
    copy.rows("PRAGMA foreign_keys = OFF")
    copy.rows("ATTACH ? AS library", str(library.path))
    with copy.transaction():
        for table in GIVEN:
            columns = ", ".join(row["name"] for row in copy.records(f"PRAGMA main.table_info({table.name})"))
            copy.write(f"INSERT INTO main.{table.name} ({columns}) SELECT {columns} FROM library.{table.name}")
        copy.write(f"INSERT INTO main.photos (id) {mentions}")
        copy.write("DELETE FROM main.doubts WHERE same IS NULL")  # a rescan raises them again
        for side in "old", "new":
            copy.write(f"INSERT OR IGNORE INTO main.photos (id) SELECT {side} FROM main.doubts")
        for name, columns, condition in (
            ("folders", "id, path, names_are_tags", "1"),
            ("appearances", "pixels, photo", judged),
            ("files", files, judged),
        ):
            copy.write(f"INSERT INTO main.{name} ({columns}) SELECT {columns} FROM library.{name} WHERE {condition}")
