"""What is kept of each photo and word for the learner and the window: thumbnails and vectors."""

import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from salic_desktop.store.database import Database

STORED = np.dtype("<f2")


def _packed(vector: np.ndarray) -> bytes:
    return vector.astype(STORED).tobytes()


def _unpacked(blobs: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(blobs), STORED).reshape(len(blobs), -1).astype(np.float32)


class Pictures:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM photos"))

    def with_pixels(self, pixels: str) -> int | None:
        return self._db.value("SELECT id FROM photos WHERE pixels = ?", pixels)

    def add(self, pixels: str, thumbnail: bytes, vector: np.ndarray) -> int:
        photo = self._db.write("INSERT INTO photos VALUES (NULL, ?)", pixels)
        self.save_thumbnail(photo, thumbnail)
        self._db.write("INSERT INTO vectors VALUES (?, ?)", photo, _packed(vector))
        return photo

    def supersede(self, old: int, new: int) -> None:
        """Give the old photo, which has the labels, the new one's picture and files."""
        self._db.write("UPDATE photos SET pixels = (SELECT pixels FROM photos WHERE id = ?) WHERE id = ?", new, old)
        self._db.write("UPDATE photos SET pixels = '' WHERE id = ?", new)
        self._db.write("UPDATE files SET photo = ? WHERE photo = ?", old, new)
        self._db.write("DELETE FROM next_vectors WHERE photo = ?", old)
        for table, column in ("thumbnails", "jpeg"), ("vectors", "vector"):
            self._db.write(f"REPLACE INTO {table} SELECT ?, {column} FROM {table} WHERE photo = ?", old, new)

    def save_thumbnail(self, photo: int, jpeg: bytes) -> None:
        self._db.write("INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", photo, jpeg)

    def thumbnail(self, photo: int) -> bytes:
        return bytes(self._db.value("SELECT jpeg FROM thumbnails WHERE photo = ?", photo) or b"")

    def vector(self, photo: int) -> np.ndarray:
        return _unpacked([self._db.value("SELECT vector FROM vectors WHERE photo = ?", photo)])[0]

    def vectors(self, progress: Callable[[int, int], object]) -> tuple[np.ndarray, np.ndarray]:
        """Every photo's id, ascending, and its vector. Call inside a snapshot."""
        count, width = self.count(), (self._db.value("SELECT length(vector) FROM vectors LIMIT 1") or 0) // 2
        ids, matrix, done = np.empty(count, np.int64), np.empty((count, width), np.float32), 0
        for photos, vectors in self.vector_batches():
            progress(done, count)
            ids[done : done + len(photos)], matrix[done : done + len(photos)] = photos, vectors
            done += len(photos)
        return ids, matrix

    def vector_batches(self) -> Iterator[tuple[list[int], np.ndarray]]:
        for batch in self._db.batches("SELECT photo, vector FROM vectors ORDER BY photo"):
            yield [photo for photo, _ in batch], _unpacked([vector for _, vector in batch])

    def word_weights(self) -> np.ndarray:
        """Rows of photo, word and weight. Copies of a photo pool their words."""
        sql = """SELECT photo, word, max(weight) FROM files JOIN file_words ON file = files.id
                 WHERE photo IS NOT NULL GROUP BY photo, word"""
        values = itertools.chain.from_iterable(itertools.chain.from_iterable(self._db.batches(sql)))
        return np.fromiter(values, np.float32).reshape(-1, 3)  # exact for ids up to 16 million

    def words(self) -> dict[int, str]:
        return dict(self._db.rows("SELECT id, text FROM words"))

    def words_without_meaning(self, limit: int) -> list[str]:
        """Those among the `limit` commonest words that have no vector yet."""
        sql = """SELECT text FROM words WHERE text NOT IN (SELECT text FROM meanings) AND id IN (
                     SELECT word FROM file_words GROUP BY word ORDER BY count(*) DESC, word LIMIT ?)"""
        return [text for (text,) in self._db.rows(sql, limit)]

    def meaning(self, text: str) -> np.ndarray | None:
        blob = self._db.value("SELECT vector FROM meanings WHERE text = ?", text)
        return None if blob is None else _unpacked([blob])[0]

    def meanings(self) -> dict[str, np.ndarray]:
        return {text: np.frombuffer(blob, STORED) for text, blob in self._db.rows("SELECT * FROM meanings")}

    def save_meanings(self, meanings: Iterable[tuple[str, np.ndarray]]) -> None:
        rows = [(text, _packed(vector)) for text, vector in meanings]
        self._db.write_many("INSERT OR REPLACE INTO meanings VALUES (?, ?)", rows)

    def begin_encoder(self, encoder: str) -> list[int]:
        """The photos still to encode. Their new vectors wait apart, so two encoders' never mix."""
        with self._db.transaction():
            if self._db.meta("next_encoder") != encoder:
                self._db.write("DELETE FROM next_vectors")
                self._db.set_meta("next_encoder", encoder)
        return [id for (id,) in self._db.rows("SELECT id FROM photos EXCEPT SELECT photo FROM next_vectors")]

    def save_next_vectors(self, vectors: Iterable[tuple[int, np.ndarray]]) -> None:
        rows = [(photo, _packed(vector)) for photo, vector in vectors]
        self._db.write_many("INSERT OR REPLACE INTO next_vectors VALUES (?, ?)", rows)

    def finish_encoder(self) -> None:
        self._db.write("DELETE FROM vectors")
        self._db.write("INSERT INTO vectors SELECT * FROM next_vectors")
        self._db.write("DELETE FROM next_vectors")
        self._db.set_meta("encoder", self._db.meta("next_encoder"))
        self._db.set_meta("next_encoder", None)
