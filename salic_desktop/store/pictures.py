"""Photos: which pixels each has had, and its thumbnail, vector and regions."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.store.database import PAGE_ROWS, Database, new_id

STORED = np.dtype("<f2")
MOST_WAITING = 20  # batches of vectors that have been read, and not yet put in their place
ENCODED = {"vectors": "vector", "regions": "packed"}  # the tables that an encoder fills, each with its column


def packed(vector: np.ndarray) -> bytes:
    return vector.astype(STORED).tobytes()


def _as_stored(blobs: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(blobs), STORED).reshape(len(blobs), -1)


def unpacked(blobs: list[bytes]) -> np.ndarray:
    return _as_stored(blobs).astype(np.float32)


class Pictures:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        """Of the photos that have a vector."""
        sql = "SELECT count(*) FROM vectors WHERE photo BETWEEN ?1 AND ?2"
        return sum(rows[0][0] for rows in self._db.slices("photos", sql, size=2000))

    def has_at_least(self, count: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM vectors LIMIT 1 OFFSET ?", count - 1))

    def is_empty(self) -> bool:
        return not self.has_at_least(1)

    def latest(self) -> int:
        return int(self._db.value("SELECT max(id) FROM photos") or 0)

    def add(self) -> int:
        """Rows are never removed, so an id never comes to mean another photo."""
        return self._db.write("INSERT INTO photos DEFAULT VALUES")

    def present_id(self, photo: int) -> int:
        """Its own, unless it turned out to be another photo."""
        return int(self._db.value("SELECT same_as FROM photos WHERE id = ?", photo) or photo)

    def with_pixels(self, pixels: str) -> int | None:
        return self.by_pixels([pixels]).get(pixels)

    def by_pixels(self, pixels: Iterable[str]) -> dict[str, int]:
        """The photo of each that the library knows."""
        sql = "SELECT pixels, photo FROM appearances WHERE pixels IN (SELECT value FROM json_each(?))"
        return dict(self._db.rows(sql, json.dumps(list(pixels))))

    def appearances(self, photo: int) -> list[str]:
        return [pixels for (pixels,) in self._db.rows("SELECT pixels FROM appearances WHERE photo = ?", photo)]

    def appearances_of(self, photos: Iterable[int]) -> list[tuple[int, str]]:
        """Photo and pixels, also of the earlier photos that a person said were the same."""
        sql = """WITH RECURSIVE versions (photo, version) AS (
                     SELECT value, value FROM json_each(?)
                     UNION SELECT photo, old FROM versions JOIN doubts ON new = version AND same
                 ) SELECT versions.photo, pixels FROM versions JOIN appearances ON appearances.photo = version
                 ORDER BY version = versions.photo"""
        return self._db.rows(sql, json.dumps(list(map(int, photos))))

    def with_any_of(self, pixels: Iterable[str]) -> list[int]:
        """The photos that have looked so, and any that may be their later versions."""
        sql = """WITH RECURSIVE versions (photo) AS (
                     SELECT photo FROM appearances WHERE pixels IN (SELECT value FROM json_each(?))
                     UNION SELECT new FROM versions JOIN doubts ON old = photo
                 ) SELECT photo FROM versions"""
        return [photo for (photo,) in self._db.rows(sql, json.dumps(list(pixels)))]

    def add_appearance(self, photo: int, pixels: str) -> None:
        self._db.write("INSERT OR IGNORE INTO appearances (pixels, photo) VALUES (?, ?)", pixels, photo)

    def merge(self, old: int, new: int, keep_picture: bool) -> None:
        """The new photo, about which nobody has said anything, is the old one."""
        with self._db.transaction():
            self._db.note_photos_changed()
            for table in "files", "appearances", "suggestions", "sidecar_journal":
                self._db.write(f"UPDATE OR IGNORE {table} SET photo = ? WHERE photo = ?", old, new)
            self._db.write("UPDATE photos SET same_as = ?1 WHERE id = ?2 OR same_as = ?2", old, new)
            if not keep_picture and self.is_encoded(new):
                self.copy_picture(new, old)
            self._delete(new, "faces", *ENCODED, *(f"next_{table}" for table in ENCODED))

    def _delete(self, photo: int, *tables: str) -> None:
        for table in tables:
            self._db.write(f"DELETE FROM {table} WHERE photo = ?", photo)

    def _save_encoded(self, prefix: str, photo: int, vector: np.ndarray, regions: bytes) -> None:
        self._db.write(f"INSERT OR REPLACE INTO {prefix}vectors (photo, vector) VALUES (?, ?)", photo, packed(vector))
        if regions:
            self._db.write(f"INSERT OR REPLACE INTO {prefix}regions (photo, packed) VALUES (?, ?)", photo, regions)

    def save_picture(self, photo: int, thumbnail: bytes, vector: np.ndarray, regions: bytes = b"") -> None:
        with self._db.transaction():
            self._db.note_photos_changed()
            if self.is_encoded(photo):
                self._note_vectors_replaced()
            self.save_thumbnail(photo, thumbnail)
            self._save_encoded("", photo, vector, regions)
            self._delete(photo, "faces", *(f"next_{table}" for table in ENCODED))

    def copy_picture(self, source: int, target: int) -> None:
        self.save_picture(target, self.thumbnail(source), self.vector(source), *self.regions([source]))

    def _note_vectors_replaced(self) -> None:
        self._db.set_meta("replaced_vectors", new_id())

    def save_thumbnail(self, photo: int, jpeg: bytes) -> None:
        self._db.write("INSERT OR REPLACE INTO thumbnails (photo, jpeg) VALUES (?, ?)", photo, jpeg)

    def thumbnail(self, photo: int) -> bytes:
        """Empty for a photo that came from a backup and has not been found since."""
        return bytes(self._db.value("SELECT jpeg FROM thumbnails WHERE photo = ?", photo) or b"")

    def is_encoded(self, photo: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM vectors WHERE photo = ?", photo))

    def vector(self, photo: int) -> np.ndarray:
        return unpacked([self._db.value("SELECT vector FROM vectors WHERE photo = ?", photo)])[0]

    def regions(self, photos: Sequence[int]) -> Iterator[bytes]:
        """In that order. Empty for a photo that has none."""
        sql = "SELECT photo, packed FROM regions WHERE photo IN (SELECT value FROM json_each(?))"
        for start in range(0, len(photos), PAGE_ROWS):
            found = dict(self._db.rows(sql, json.dumps(run := photos[start : start + PAGE_ROWS])))
            yield from (found.get(photo, b"") for photo in run)

    def width(self) -> int:
        return int(self._db.value("SELECT length(vector) FROM vectors LIMIT 1") or 0) // STORED.itemsize

    def sample(self, count: int) -> np.ndarray:
        """Vectors spread evenly over the library: all of them, if it has no more than `count`."""
        sql = "SELECT vector FROM vectors WHERE photo IN (SELECT value FROM json_each(?))"
        ids = np.arange(1, self.latest() + 1)[:: -(-self.latest() // count) if self.has_at_least(count + 1) else 1]
        runs = (json.dumps(ids[start : start + PAGE_ROWS].tolist()) for start in range(0, len(ids), PAGE_ROWS))
        return unpacked([vector for run in runs for (vector,) in self._db.rows(sql, run)])

    def vectors(
        self,
        progress: Callable[[int, int], object],
        without: Sequence[int] = (),
        reduce: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The encoded photos' ids, ascending, and their vectors, each batch reduced as it is read."""
        room, unwanted, done = self.latest(), np.array(without, int), 0
        ids, matrix = np.empty(room, int), np.empty((0, 0), np.float32)
        with ThreadPoolExecutor(1) as widening:  # which takes as long as the reading, and can use another core
            copies = []
            for photos, vectors in self.vector_batches():
                progress(min(photos[0], room), room)
                kept = ~np.isin(photos, unwanted) & np.less_equal(photos, room)  # an import may add some meanwhile
                rows = reduce(vectors[kept].astype(np.float32)) if reduce else vectors[kept]
                matrix = matrix if len(matrix) else np.empty((room, rows.shape[1]), np.float32)
                ids[done : done + len(rows)] = np.array(photos)[kept]
                copies.append(widening.submit(np.copyto, matrix[done : done + len(rows)], rows))
                done += len(rows)
                while len(copies) > MOST_WAITING:
                    copies.pop(0).result()
        return ids[:done], matrix[:done]

    def encoded(self) -> np.ndarray:
        """The ids, ascending."""
        sql = "SELECT photo FROM vectors WHERE photo BETWEEN ?1 AND ?2 ORDER BY photo"
        return np.array([photo for rows in self._db.slices("photos", sql, size=2000) for (photo,) in rows], int)

    def vector_batches(self) -> Iterator[tuple[list[int], np.ndarray]]:
        """In 16 bits, as they are stored."""
        sql = "SELECT photo, vector FROM vectors WHERE photo BETWEEN ?1 AND ?2 ORDER BY photo"
        encoder = self._db.meta("encoder")
        for rows in self._db.slices("photos", sql):
            if self._db.meta("encoder") != encoder:
                raise SalicError(Problem.ENCODER_JUST_CHANGED())
            yield [photo for photo, _ in rows], _as_stored([vector for _, vector in rows])

    def begin_encoder(self, encoder: str) -> list[int]:
        """The photos still to encode. Their new vectors wait apart, so two encoders' never mix."""
        with self._db.transaction():
            if self._db.meta("next_encoder") != encoder:
                for table in ENCODED:
                    self._db.write(f"DELETE FROM next_{table}")
                self._db.set_meta("next_encoder", encoder)
        sql = """SELECT photo FROM vectors WHERE photo BETWEEN ?1 AND ?2
                 AND NOT EXISTS (SELECT 1 FROM next_vectors WHERE next_vectors.photo = vectors.photo)"""
        return [photo for rows in self._db.slices("photos", sql) for (photo,) in rows]

    def save_next(self, encoded: Sequence[tuple[int, np.ndarray, bytes]]) -> None:
        """Each photo with its vector and regions."""
        with self._db.transaction():
            for one in encoded:
                self._save_encoded("next_", *one)

    def finish_encoder(self) -> None:
        with self._db.transaction():
            self._db.note_photos_changed()
            self._note_vectors_replaced()
            for table, column in ENCODED.items():
                self._db.write(f"DROP TABLE {table}")
                self._db.write(f"ALTER TABLE next_{table} RENAME TO {table}")
                columns = f"photo INTEGER PRIMARY KEY REFERENCES photos, {column} BLOB NOT NULL"
                self._db.write(f"CREATE TABLE next_{table} ({columns}) STRICT")
            self.set_encoder(self._db.meta("next_encoder"))
            self._db.set_meta("next_encoder", None)

    def set_encoder(self, encoder: str) -> None:
        """Only while there are no vectors of another. The language model goes with it, so words are read again."""
        with self._db.transaction():
            if encoder != self._db.meta("encoder"):
                self._db.write("DELETE FROM meanings")
                self._db.set_meta("encoder", encoder)
