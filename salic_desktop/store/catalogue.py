"""Folders and files. Several files may show one photo."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from salic_desktop.facts import Cause, Fact
from salic_desktop.store.database import PAGE_ROWS, Database
from salic_desktop.store.table import Table

OK, MISSING, SKIPPED = "ok", "missing", "skipped"
# These two have left their paths. They are kept so that a photo which comes back finds its tags.
REPLACED, REMOVED = "replaced", "removed"
AT_ITS_PATH = "status IN ('ok', 'missing', 'skipped')"
# A replaced file is listed only while it is all that shows for a label.
LISTED = f"""({AT_ITS_PATH} OR status = 'replaced'
    AND NOT EXISTS (SELECT 1 FROM files AS other WHERE other.photo = files.photo AND other.{AT_ITS_PATH})
    AND (EXISTS (SELECT 1 FROM labels WHERE concept IN (SELECT id FROM concepts) AND photo = files.photo)
         OR EXISTS (SELECT 1 FROM checks WHERE concept IN (SELECT id FROM concepts) AND photo = files.photo)))"""
CATALOGUE = "catalogue"  # noted when the backups' folders and files are out of date


class Folder(NamedTuple):
    id: int
    path: Path
    names_are_tags: bool


class File(NamedTuple):
    id: int | None
    folder: int
    path: str
    photo: int | None
    status: str
    reason: str = ""  # a stored fact
    width: int | None = None
    height: int | None = None
    digest: str = ""
    stamp: str = ""
    sidecar_stamp: str = ""
    pixels: str = ""
    taken: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    camera: str = ""
    reader: int = 0
    compared: bool = False
    orientation: int | None = None  # a sidecar's

    @property
    def name(self) -> str:
        """As listings give it. A replaced file must not go by the name of the one that took its place."""
        return f"{self.path} (replaced {self.id})" if self.status == REPLACED else self.path

    @property
    def is_unread(self) -> bool:
        """It was listed from its header, and its photo has no picture yet."""
        return self.photo is not None and not self.digest

    @property
    def state(self) -> str:
        return MISSING if self.status == REPLACED else self.status

    @property
    def problem(self) -> Fact | None:
        return Cause.REPLACED() if self.status == REPLACED else Fact.from_stored(self.reason)


FILES = Table("files", File, ["id"])


class Catalogue:
    def __init__(self, db: Database) -> None:
        self._db = db

    def folders(self) -> list[Folder]:
        rows = self._db.rows("SELECT id, path, names_are_tags FROM folders WHERE path IS NOT NULL ORDER BY id")
        return [Folder(id, Path(path), bool(names)) for id, path, names in rows]

    def roots(self) -> dict[int, Path]:
        return {folder.id: folder.path for folder in self.folders()}

    def add_folder(self, path: Path) -> Folder:
        with self._db.transaction():
            self._db.note(CATALOGUE)
            added = self._db.write("INSERT INTO folders (path, names_are_tags) VALUES (?, 0)", str(path))
        return Folder(added, path, False)

    def update_folder(self, folder: Folder) -> None:
        sql = "UPDATE folders SET path = ?, names_are_tags = ? WHERE id = ?"
        with self._db.transaction():
            self._db.note(CATALOGUE)
            self._db.write(sql, str(folder.path), folder.names_are_tags, folder.id)

    def absorb_folder(self, outer: Folder, inner: Folder, prefix: str) -> None:
        """Make `inner`'s files belong to `outer`, under `prefix`. One whose path is taken there counts as replaced."""
        taken = f"""SELECT 1 FROM files AS other
                    WHERE other.folder = ?1 AND other.path = ?2 || files.path AND other.{AT_ITS_PATH}"""
        places = outer.id, prefix, inner.id
        with self._db.transaction():
            self._db.note(CATALOGUE)
            self._db.write(f"UPDATE files SET status = 'replaced' WHERE folder = ?3 AND EXISTS ({taken})", *places)
            self._db.write("UPDATE files SET folder = ?1, path = ?2 || path WHERE folder = ?3", *places)
            self._db.write("DELETE FROM folders WHERE id = ?", inner.id)

    def remove_folder(self, folder: Folder) -> None:
        with self._db.transaction():
            self._db.note(CATALOGUE)
            self._db.note_photos_changed()
            self._db.write("DELETE FROM files WHERE folder = ? AND photo IS NULL", folder.id)
            self._db.write("UPDATE files SET status = 'removed' WHERE folder = ?", folder.id)
            self._db.write("UPDATE folders SET path = NULL WHERE id = ?", folder.id)

    def _in_path_order(self, columns: str, condition: str) -> Iterator[tuple]:
        """Rows of folder, path and the columns. A page ends on a whole path, which replaced files may share."""
        last = 0, ""
        while True:
            sql = "SELECT folder, path FROM files WHERE (folder, path) > (?, ?) ORDER BY folder, path LIMIT 1 OFFSET ?"
            end = next(iter(self._db.rows(sql, *last, PAGE_ROWS)), None)
            within = "(folder, path) > (?, ?)" + (" AND (folder, path) <= (?, ?)" if end else "")
            sql = f"SELECT folder, path, {columns} FROM files WHERE {within} AND {condition} ORDER BY folder, path"
            yield from self._db.rows(sql, *last, *(end or ()))
            if end is None:
                return
            last = end

    def files(self) -> Iterator[File]:
        """Those that are listed."""
        return (File(*row[2:]) for row in self._in_path_order(", ".join(FILES.columns.values()), LISTED))

    def photo_paths(self) -> Iterator[tuple[int, str]]:
        return ((photo, path) for _, path, photo in self._in_path_order("photo", f"photo IS NOT NULL AND {LISTED}"))

    def browsed(self) -> Iterator[tuple[int, str, int, str | None, str]]:
        """Each listed file's folder, path, photo, capture time and camera."""
        return self._in_path_order("photo, taken, camera", f"photo IS NOT NULL AND {LISTED}")

    def cameras(self) -> set[str]:
        sql = "SELECT DISTINCT camera FROM files WHERE id BETWEEN ?1 AND ?2 AND camera != ''"
        return {camera for rows in self._db.slices("files", sql, size=10_000) for (camera,) in rows}

    def surroundings(self) -> np.ndarray:
        """A row for each file: its photo, numbers for its directory and camera, its time in days, and its place."""
        sql = f"""SELECT photo, folder, path, camera, julianday(taken), latitude, longitude FROM files
                  WHERE id BETWEEN ?1 AND ?2 AND +photo IS NOT NULL AND {AT_ITS_PATH} ORDER BY id"""
        directories, cameras, pages = dict[tuple[int, str], int](), dict[str, int](), [np.zeros((0, 6))]
        for rows in self._db.slices("files", sql):
            photos, folders, paths, their_cameras, *times_and_places = zip(*rows, strict=True)
            parents = zip(folders, [path.rpartition("/")[0] for path in paths], strict=True)
            in_directory = [directories.setdefault(parent, len(directories)) for parent in parents]
            by_camera = [cameras.setdefault(camera, len(cameras)) for camera in their_cameras]
            pages.append(np.array([photos, in_directory, by_camera, *times_and_places], float).T)
        return np.concatenate(pages)

    def stamps(self, folder: int, reader: int) -> dict[str, str]:
        """What each file looked like when last read; empty for one that must be read again."""
        sql = f"""SELECT path, iif(status != 'skipped' AND reader >= ?4, stamp || sidecar_stamp, '') FROM files
                  WHERE id BETWEEN ?1 AND ?2 AND +folder = ?3 AND {AT_ITS_PATH}"""
        return dict(row for rows in self._db.slices("files", sql, folder, reader, size=2000) for row in rows)

    def sample_of(self, folder: int, count: int) -> list[File]:
        """Readable files, spread evenly over the folder."""
        condition = f"folder = ? AND photo IS NOT NULL AND {AT_ITS_PATH}"
        ids = [id for (id,) in self._db.rows(f"SELECT id FROM files WHERE {condition}", folder)]
        chosen = json.dumps(ids[:: max(1, len(ids) // count)])
        return FILES.select(self._db, "id IN (SELECT value FROM json_each(?))", chosen)

    def sample_with_sidecars(self, count: int) -> list[tuple[int, str, int]]:
        """The folder, path and photo of files that had a sidecar when they were read, spread over the library."""
        sql = """SELECT folder, path, photo FROM files
                 WHERE id BETWEEN ?1 AND ?2 AND status = 'ok' AND instr(sidecar_stamp, ';')"""
        rows = [row for rows in self._db.slices("files", sql, size=5000) for row in rows]
        return rows[:: max(1, len(rows) // count)]

    def files_with_ids(self, ids: Iterable[int]) -> list[File]:
        ids, listed = sorted(ids), "id IN (SELECT value FROM json_each(?))"
        runs = (json.dumps(ids[start : start + PAGE_ROWS]) for start in range(0, len(ids), PAGE_ROWS))
        return [file for run in runs for file in FILES.select(self._db, listed, run)]

    def latest_file(self) -> int:
        return int(self._db.value("SELECT max(id) FROM files") or 0)

    def file_at(self, folder: int, path: str) -> File | None:
        return FILES.first(self._db, f"folder = ? AND path = ? AND {AT_ITS_PATH}", folder, path)

    def files_of(self, photo: int) -> list[File]:
        """Those that are listed, readable ones first."""
        return FILES.select(self._db, f"photo = ? AND {LISTED} ORDER BY status != 'ok', id", photo)

    def every_file_of(self, photo: int) -> list[File]:
        """Replaced and removed ones too; the newest first."""
        return FILES.select(self._db, "photo = ? ORDER BY status != 'ok', id DESC", photo)

    def photo_with_digest(self, digest: str) -> int | None:
        return self._db.value("SELECT photo FROM files WHERE digest = ? AND photo IS NOT NULL", digest)

    def files_named_like(self, folder: int, stem: str) -> list[File]:
        # "/" is the character after ".", so the range holds every "stem.something".
        condition = "folder = ? AND path > ? AND path < ? AND status = 'ok'"
        return FILES.select(self._db, condition, folder, f"{stem}.", f"{stem}/")

    def _where(self, condition: str) -> list[File]:
        sql = f"SELECT id FROM files WHERE id BETWEEN ?1 AND ?2 AND {condition}"
        return self.files_with_ids(id for rows in self._db.slices("files", sql, size=5000) for (id,) in rows)

    def files_of_photos_after(self, photo: int) -> list[File]:
        return self._where(f"status = 'ok' AND photo > {int(photo)}")

    def files_to_compare(self) -> list[File]:
        return self._where("status = 'replaced' AND NOT compared")

    def lost_files(self) -> list[File]:
        """Of photos that no readable file shows."""
        shown = "SELECT 1 FROM files AS other WHERE other.photo = files.photo AND other.status = 'ok'"
        return self._where(f"status IN ('missing', 'replaced') AND NOT EXISTS ({shown})")

    def files_with_problems(self) -> list[File]:
        files = self._where(f"(status != 'ok' OR reason != '') AND {LISTED}")
        return sorted(files, key=lambda file: ([SKIPPED, OK, MISSING].index(file.state), file.path))

    def unlisted_photos(self) -> list[int]:
        sql = f"""SELECT id FROM photos WHERE id BETWEEN ?1 AND ?2
                  AND NOT EXISTS (SELECT 1 FROM files WHERE photo = photos.id AND {LISTED})"""
        return [id for rows in self._db.slices("photos", sql, size=2000) for (id,) in rows]

    def count_missing(self) -> int:
        sql = f"""SELECT count(*) FROM files
                  WHERE id BETWEEN ?1 AND ?2 AND status IN ('missing', 'replaced') AND {LISTED}"""
        return sum(rows[0][0] for rows in self._db.slices("files", sql, size=5000))

    def count_unread(self) -> int:
        """Files that are listed, but have not been decoded and encoded."""
        return int(self._db.value("SELECT count(*) FROM files WHERE digest = '' AND status = 'ok'"))

    def count_photos_after(self, photo: int) -> int:
        return int(self._db.value("SELECT count(DISTINCT photo) FROM files WHERE photo > ? AND status = 'ok'", photo))

    def count_readable(self) -> int:
        return int(self._db.value("SELECT count(*) FROM files INDEXED BY files_by_photo WHERE status = 'ok'"))

    def unread(self, folder: int) -> dict[str, tuple[int, bool]]:
        """By path: each one's photo, and whether it has tags."""
        sql = """SELECT path, photo, EXISTS (SELECT 1 FROM file_words WHERE file = files.id AND weight = 1) FROM files
                 WHERE id BETWEEN ?1 AND ?2 AND +folder = ?3 AND +digest = '' AND status = 'ok'"""
        rows = (row for rows in self._db.slices("files", sql, folder, size=2000) for row in rows)
        return {path: (photo, bool(tagged)) for path, photo, tagged in rows}

    def count_copies(self) -> int:
        sql = "SELECT count(*) - count(DISTINCT photo) FROM files WHERE photo BETWEEN ?1 AND ?2 AND status = 'ok'"
        return sum(rows[0][0] for rows in self._db.slices("photos", sql, size=5000))

    def save_file(self, file: File) -> File:
        with self._db.transaction():
            added = FILES.save(self._db, file)
            if file.status != SKIPPED:  # which is tried again at every scan
                self._db.note_photos_changed()
        return file if file.id else file._replace(id=added)

    def save_stamps(self, file: File) -> None:
        """It has been read again, and nothing that is learnt from has changed."""
        FILES.save(self._db, file)

    def remove_files(self, folder: int, paths: Iterable[str]) -> None:
        """They leave the library. Their photos' labels and tags wait, in case they are read again."""
        listed = f"folder = ?1 AND path IN (SELECT value FROM json_each(?2)) AND {AT_ITS_PATH}"
        if paths := list(paths):
            with self._db.transaction():
                self._db.note(CATALOGUE)
                self._db.note_photos_changed()
                self._db.write(f"DELETE FROM files WHERE {listed} AND photo IS NULL", folder, json.dumps(paths))
                self._db.write(f"UPDATE files SET status = 'removed' WHERE {listed}", folder, json.dumps(paths))

    def forget_file(self, file: int | None) -> None:
        with self._db.transaction():
            self._db.note_photos_changed()
            self._db.write("DELETE FROM files WHERE id = ?", file)

    def mark_missing(self, folder: int, paths: Iterable[str]) -> None:
        """These are gone and any others are back. A file that never gave a photo is forgotten."""
        listed = "folder = ?1 AND path IN (SELECT value FROM json_each(?2))"
        parameters = folder, json.dumps(list(paths))
        with self._db.transaction():
            back = f"status = 'missing' AND folder = ?1 AND NOT ({listed})"
            self._db.write(f"UPDATE files SET status = 'ok' WHERE {back}", *parameters)
            self._db.write(f"DELETE FROM files WHERE {listed} AND photo IS NULL", *parameters)
            gone = f"{listed} AND status IN ('ok', 'skipped')"
            self._db.write(f"UPDATE files SET status = 'missing', reason = '' WHERE {gone}", *parameters)

    def update_backups(self) -> None:
        """After files have been read: the backups name each judged photo's files."""
        with self._db.transaction():
            self._db.note(CATALOGUE)
