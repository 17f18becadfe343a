"""Folders, files and their tags. Several files may show one photo."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from salic_desktop.store.database import Database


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
    reason: str = ""
    width: int | None = None
    height: int | None = None
    digest: str = ""
    stamp: str = ""
    sidecar_stamp: str = ""


class Catalogue:
    def __init__(self, db: Database) -> None:
        self._db = db

    @property
    def revision(self) -> int:
        """Grows whenever photos, tags or vectors change."""
        return int(self._db.meta("revision") or 0)

    def touch(self) -> None:
        self._db.set_meta("revision", self.revision + 1)

    def folders(self) -> list[Folder]:
        return [Folder(id, Path(path), bool(names)) for id, path, names in self._db.rows("SELECT * FROM folders")]

    def roots(self) -> dict[int, Path]:
        return {folder.id: folder.path for folder in self.folders()}

    def add_folder(self, path: Path) -> Folder:
        return Folder(self._db.write("INSERT INTO folders VALUES (NULL, ?, 0)", str(path)), path, False)

    def update_folder(self, folder: Folder) -> None:
        sql = "UPDATE folders SET path = ?, names_are_tags = ? WHERE id = ?"
        self._db.write(sql, str(folder.path), folder.names_are_tags, folder.id)

    def absorb_folder(self, outer: Folder, inner: Folder) -> None:
        """Make `inner`'s files belong to the folder that contains it."""
        prefix = f"{inner.path.relative_to(outer.path).as_posix()}/"
        self._db.write("UPDATE files SET folder = ?, path = ? || path WHERE folder = ?", outer.id, prefix, inner.id)
        self._db.write("DELETE FROM folders WHERE id = ?", inner.id)

    def _files(self, condition: str, *parameters: object) -> list[File]:
        return [File(*row) for row in self._db.rows(f"SELECT * FROM files WHERE {condition}", *parameters)]

    def files(self) -> Iterator[File]:
        for batch in self._db.batches("SELECT * FROM files ORDER BY folder, path"):
            yield from (File(*row) for row in batch)

    def file_at(self, folder: int, path: str) -> File | None:
        return next(iter(self._files("folder = ? AND path = ?", folder, path)), None)

    def files_of(self, photo: int) -> list[File]:
        return self._files("photo = ? ORDER BY status != 'ok', id", photo)

    def files_with_digest(self, digest: str) -> list[File]:
        return self._files("digest = ? AND photo IS NOT NULL", digest)

    def files_named_like(self, folder: int, stem: str) -> list[File]:
        # "/" is the character after ".", so the range holds every "stem.something".
        return self._files("folder = ? AND path > ? AND path < ? AND status = 'ok'", folder, f"{stem}.", f"{stem}/")

    def replaced_files(self) -> list[File]:
        return self._files("status = 'missing' AND stamp = '' AND photo IS NOT NULL")

    def photos_without_files(self) -> list[int]:
        return [id for (id,) in self._db.rows("SELECT id FROM photos EXCEPT SELECT photo FROM files")]

    def files_with_problems(self) -> list[File]:
        return self._files("status != 'ok' OR reason != '' ORDER BY status DESC, path")

    def stamps(self, folder: int) -> dict[str, str]:
        """What each file looked like when last read; empty for one that must be read again."""
        sql = "SELECT path, iif(status != 'skipped', stamp || sidecar_stamp, '') FROM files WHERE folder = ?"
        return dict(row for batch in self._db.batches(sql, folder) for row in batch)

    def status_counts(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT status, count(*) FROM files GROUP BY status"))

    def count_copies(self) -> int:
        return int(self._db.value("SELECT count(photo) - count(DISTINCT photo) FROM files WHERE status = 'ok'"))

    def save_file(self, file: File) -> int:
        if file.id is None:
            return self._db.write(f"INSERT INTO files VALUES ({', '.join('?' * len(file))})", *file)
        columns = ", ".join(f"{name} = ?" for name in File._fields[1:])
        self._db.write(f"UPDATE files SET {columns} WHERE id = ?", *file[1:], file.id)
        return file.id

    def forget_file(self, file: int | None) -> None:
        self._db.write("DELETE FROM files WHERE id = ?", file)

    def mark_missing(self, folder: int, paths: Iterable[str]) -> None:
        """These are gone and any others are back. A file that never gave a photo is forgotten."""
        listed = "folder = ?1 AND path IN (SELECT value FROM json_each(?2))"
        parameters = folder, json.dumps(list(paths))
        self._db.write(
            f"UPDATE files SET status = 'ok' WHERE status = 'missing' AND folder = ?1 AND NOT ({listed})", *parameters
        )
        self._db.write(f"DELETE FROM files WHERE {listed} AND photo IS NULL", *parameters)
        self._db.write(
            f"UPDATE files SET status = 'missing', reason = '' WHERE {listed} AND status != 'missing'", *parameters
        )

    def tags(self, file: int | None) -> list[tuple[str, str]]:
        """(text, source) pairs."""
        return self._db.rows("SELECT text, source FROM tags WHERE file = ? ORDER BY source, text", file)

    def set_tags(self, file: int, tags: Iterable[tuple[str, str]], words: Mapping[str, float]) -> None:
        for table in "tags", "file_words":
            self._db.write(f"DELETE FROM {table} WHERE file = ?", file)
        for text, source in tags:
            self._db.write("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", file, source, text)
        for word, weight in words.items():
            self._db.write("INSERT OR IGNORE INTO words (text) VALUES (?)", word)
            self._db.write("INSERT INTO file_words SELECT ?, id, ? FROM words WHERE text = ?", file, weight, word)

    def tags_by_file(self) -> dict[int, list[tuple[str, str]]]:
        tags = defaultdict(list)
        for batch in self._db.batches("SELECT file, text, source FROM tags"):
            for file, text, source in batch:
                tags[file].append((text, source))
        return tags

    def word_counts(self) -> list[tuple[str, int]]:
        sql = """SELECT text, uses FROM words JOIN (SELECT word, count(*) AS uses FROM file_words GROUP BY word)
                 ON word = id ORDER BY uses DESC, text"""
        return self._db.rows(sql)

    def photos_with_word(self, start: str) -> list[int]:
        sql = """SELECT DISTINCT photo FROM files JOIN file_words ON file = files.id
                 WHERE photo IS NOT NULL AND word IN (
                     SELECT id FROM words WHERE instr(' ' || text, ' ' || ?))"""
        return [photo for (photo,) in self._db.rows(sql, start)]

    def photo_paths(self) -> Iterator[tuple[int, str]]:
        for batch in self._db.batches("SELECT photo, path FROM files WHERE photo IS NOT NULL ORDER BY folder, path"):
            yield from batch
