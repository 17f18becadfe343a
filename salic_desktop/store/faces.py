"""The faces found in each photo. No backup, history or other table holds any part of them."""

import json
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from salic_desktop.face_format import unpack
from salic_desktop.store.database import Database


class StoredFaces:
    def __init__(self, db: Database) -> None:
        self._db = db

    def unsearched(self) -> list[int]:
        """The photos that have a readable file, and have not been searched for faces."""
        sql = """SELECT photo FROM vectors WHERE photo BETWEEN ?1 AND ?2
                 AND NOT EXISTS (SELECT 1 FROM faces WHERE faces.photo = vectors.photo)
                 AND EXISTS (SELECT 1 FROM files WHERE files.photo = vectors.photo AND status = 'ok')"""
        return [photo for rows in self._db.slices("photos", sql, size=2000) for (photo,) in rows]

    def save(self, photo: int, faces: np.ndarray, names: Mapping[int, str]) -> None:
        """`names` are from the file's face regions, by each face's place."""
        sql = "INSERT OR REPLACE INTO faces (photo, packed, names) VALUES (?, ?, ?)"
        self._db.write(sql, photo, faces.tobytes(), json.dumps(sorted(names.items())) if names else "")

    def of(self, photo: int) -> tuple[np.ndarray, dict[int, str]]:
        rows = self._db.rows("SELECT packed, names FROM faces WHERE photo = ?", photo)
        packed, names = rows[0] if rows else (b"", "")
        return unpack(packed), _names(names)

    def all(self) -> Iterator[tuple[int, bytes, dict[int, str]]]:
        """For each photo that has any."""
        sql = "SELECT photo, packed, names FROM faces WHERE photo BETWEEN ?1 AND ?2 AND length(packed) ORDER BY photo"
        for rows in self._db.slices("photos", sql, size=2000):
            yield from ((photo, packed, _names(names)) for photo, packed, names in rows)

    def among_files(self, files: Iterable[int]) -> list[int]:
        """The photos of those files that have faces."""
        sql = """SELECT DISTINCT photo FROM files JOIN faces USING (photo)
                 WHERE id IN (SELECT value FROM json_each(?)) AND length(packed)"""
        return [photo for (photo,) in self._db.rows(sql, json.dumps(list(files)))]

    def count(self) -> tuple[int, int]:
        """The bytes of all faces, and the photos that have any."""
        sql = "SELECT total(length(packed)), count(*) FROM faces WHERE photo BETWEEN ?1 AND ?2 AND length(packed)"
        parts = [rows[0] for rows in self._db.slices("photos", sql, size=5000)]
        return int(sum(size for size, _ in parts)), sum(photos for _, photos in parts)

    def forget(self) -> None:
        """Every connection overwrites what it deletes, so nothing is left in the file's free pages."""
        with self._db.transaction():
            self._db.write("DELETE FROM faces")
            self._db.write("DELETE FROM subjects WHERE box != '[]'")
            self._db.write("DELETE FROM unnamed_faces")
            self._db.note_photos_changed()


def _names(stored: str) -> dict[int, str]:
    return dict(json.loads(stored)) if stored else {}
