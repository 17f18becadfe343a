"""Each file's tags, and the words that the learner reads in them."""

import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from salic_desktop.store.catalogue import LISTED
from salic_desktop.store.database import Database
from salic_desktop.store.pictures import STORED, packed, unpacked


class Revision(NamedTuple):
    lost_tags: frozenset[tuple[str, str]]
    gained_tags: frozenset[tuple[str, str]]
    lost_words: frozenset[str]
    gained_words: frozenset[tuple[str, float]]  # each with its weight, which may be all that is new


class Tags:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, file: int | None) -> list[tuple[str, str]]:
        """(text, source) pairs."""
        return self._db.rows("SELECT text, source FROM tags WHERE file = ? ORDER BY source, text", file)

    def replace(self, file: int, tags: Iterable[tuple[str, str]], words: Mapping[str, float]) -> None:
        with self._db.transaction():
            self._db.write("DELETE FROM tags WHERE file = ?", file)
            sql = "INSERT OR IGNORE INTO tags (file, text, source) VALUES (?, ?, ?)"
            self._db.write_many(sql, [(file, text, source) for text, source in tags])
            sql = "SELECT text, weight FROM file_words JOIN words ON word = id WHERE file = ?"
            if dict(self._db.rows(sql, file)) == words:
                return
            self._db.note_photos_changed()
            self._db.write("DELETE FROM file_words WHERE file = ?", file)
            self._db.write_many("INSERT OR IGNORE INTO words (text) VALUES (?)", [(word,) for word in words])
            sql = "INSERT INTO file_words (file, word, weight) SELECT ?, id, ? FROM words WHERE text = ?"
            self._db.write_many(sql, [(file, weight, word) for word, weight in words.items()])

    def of_photos(
        self, photos: Iterable[int], listed_only: bool = False
    ) -> dict[tuple[int, int], list[tuple[str, str]]]:
        """By photo and file."""
        sql = f"""SELECT photo, id, text, source FROM files LEFT JOIN tags ON file = id
                  WHERE photo IN (SELECT value FROM json_each(?)) AND {LISTED if listed_only else 1}"""
        found: dict[tuple[int, int], list[tuple[str, str]]] = {}
        for photo, file, text, source in self._db.rows(sql, json.dumps(list(map(int, photos)))):
            its = found.setdefault((photo, file), [])
            if source:
                its.append((text, source))
        return found

    def revise(self, revisions: Mapping[int, Revision]) -> None:
        """By file, after the owner's edits. They change few of a file's rows, so only those are written."""
        if not revisions:
            return
        db, each = self._db, sorted(revisions.items())
        with db.transaction():
            db.note_tags_edited()
            sql = "DELETE FROM tags WHERE (file, text, source) = (?, ?, ?)"
            db.write_many(sql, [(file, *tag) for file, one in each for tag in one.lost_tags])
            sql = "INSERT OR IGNORE INTO tags (file, text, source) VALUES (?, ?, ?)"
            db.write_many(sql, [(file, *tag) for file, one in each for tag in one.gained_tags])
            gained = {word for _, one in each for word, _ in one.gained_words}
            db.write_many("INSERT OR IGNORE INTO words (text) VALUES (?)", [(word,) for word in sorted(gained)])
            sql = "SELECT text, id FROM words WHERE text IN (SELECT value FROM json_each(?))"
            ids = dict(db.rows(sql, json.dumps([*gained, *{word for _, one in each for word in one.lost_words}])))
            sql = "DELETE FROM file_words WHERE (file, word) = (?, ?)"
            db.write_many(sql, [(file, ids.get(word)) for file, one in each for word in one.lost_words])
            sql = "INSERT OR REPLACE INTO file_words (file, word, weight) VALUES (?, ?, ?)"
            db.write_many(sql, [(file, ids[word], weight) for file, one in each for word, weight in one.gained_words])

    def photos_with_keywords(self) -> list[int]:
        sql = """SELECT json_group_array(photo) FROM files WHERE id BETWEEN ?1 AND ?2 AND photo IS NOT NULL
                 AND EXISTS (SELECT 1 FROM file_words WHERE file = files.id AND weight = 1)"""
        return [photo for rows in self._db.slices("files", sql, size=5000) for photo in json.loads(rows[0][0])]

    def by_file(self) -> dict[int, list[tuple[str, str]]]:
        tags = defaultdict(list)
        for rows in self._db.slices("files", "SELECT file, text, source FROM tags WHERE file BETWEEN ?1 AND ?2"):
            for file, text, source in rows:
                tags[file].append((text, source))
        return tags

    def by_pixels(self, source: str) -> Iterator[tuple[str, str]]:
        """(pixels, text) for every tag from that source."""
        sql = """SELECT pixels, text FROM files JOIN tags ON file = files.id
                 WHERE files.id BETWEEN ?1 AND ?2 AND source = ?3"""
        return itertools.chain.from_iterable(self._db.slices("files", sql, source))

    def spellings(self, sources: Iterable[str], word: str = "") -> tuple[Counter[str], Counter[str]]:
        """How many files have each text, and in how many of their sidecars it is the app's own.

        Both are counted at once, since a write changes both. With a `word`, only some files that have it are counted.
        """
        is_the_apps = """source = 'sidecar' AND EXISTS (SELECT 1 FROM tags AS mark
                         WHERE mark.file = tags.file AND mark.text = tags.text AND mark.source = 'written')"""
        counting = f"SELECT text, count(DISTINCT file), sum(iif({is_the_apps}, 1, 0)) FROM tags"
        if word:
            sql = f"""{counting} WHERE source IN (SELECT value FROM json_each(?))
                      AND file IN (SELECT file FROM file_words JOIN words ON word = id WHERE words.text = ? LIMIT 500)
                      GROUP BY text"""
            parts: Iterable[list] = [self._db.rows(sql, json.dumps(list(sources)), word)]
        else:
            sql = (
                f"{counting} WHERE file BETWEEN ?1 AND ?2 AND source IN (SELECT value FROM json_each(?3)) GROUP BY text"
            )
            parts = self._db.slices("files", sql, json.dumps(list(sources)), size=5000)
        having, the_apps = Counter[str](), Counter[str]()
        for text, files, written in itertools.chain.from_iterable(parts):
            having[text] += files
            the_apps[text] += written
        return having, the_apps

    def files_with(self, sources: Iterable[str]) -> set[int]:
        sql = """SELECT DISTINCT file FROM tags WHERE file BETWEEN ?1 AND ?2
                 AND source IN (SELECT value FROM json_each(?3))"""
        return {
            file for rows in self._db.slices("files", sql, json.dumps(list(sources)), size=5000) for (file,) in rows
        }

    def files_marked(self, mark: str) -> set[int]:
        """The source is spelt out, so that SQLite can use that mark's own index."""
        assert mark in ("written", "taken out")
        return set(json.loads(self._db.value(f"SELECT json_group_array(file) FROM tags WHERE source = '{mark}'")))

    def count_keyworded(self, word: str) -> int:
        """The files that have it as a keyword, or as a level of one."""
        sql = "SELECT count(*) FROM words JOIN file_words ON word = id WHERE text = ? AND weight >= 1"
        return int(self._db.value(sql, word))

    def word_counts(self) -> list[tuple[str, int]]:
        """The commonest first."""
        sql = """SELECT text, (SELECT count(*) FROM file_words WHERE word = words.id) FROM words
                 WHERE id BETWEEN ?1 AND ?2"""
        counts = (row for rows in self._db.slices("words", sql, size=50) for row in rows if row[1])
        return sorted(counts, key=lambda row: (-row[1], row[0]))

    def words_that_may_hold(self, part: str) -> list[str]:
        """Those that do, and all that are not ASCII, since they may once their accents are off."""
        sql = """SELECT text FROM words WHERE id BETWEEN ?1 AND ?2
                 AND (instr(text, ?3) OR length(text) != length(CAST(text AS BLOB)))"""
        return [word for rows in self._db.slices("words", sql, part, size=10_000) for (word,) in rows]

    def captions_that_may_hold(self, part: str) -> list[tuple[int, str]]:
        """Likewise, each with its photo."""
        sql = """SELECT photo, text FROM tags INDEXED BY tags_captions JOIN files ON file = files.id
                 WHERE file BETWEEN ?1 AND ?2 AND source IN ('caption', 'catalogue caption') AND photo IS NOT NULL
                 AND (instr(lower(text), ?3) OR length(text) != length(CAST(text AS BLOB)))"""
        return [row for rows in self._db.slices("files", sql, part, size=5000) for row in rows]

    def photos_with(self, words: Iterable[str], least_weight: float = 0) -> list[int]:
        sql = """SELECT json_group_array(photo)
                 FROM words JOIN file_words ON word = words.id JOIN files ON file = files.id
                 WHERE words.text = ? AND weight >= ? AND photo IS NOT NULL"""
        return [photo for word in words for photo in json.loads(self._db.value(sql, word, least_weight))]

    def some_photos_with(self, word: str, count: int, text: str | None = None) -> list[int]:
        """With a `text`, only those that have the word in that very keyword, and not as the end of a longer path."""
        sql = """SELECT DISTINCT photo FROM words JOIN file_words ON word = words.id JOIN files ON file = files.id
                 WHERE words.text = ?1 AND weight = 1 AND status = 'ok'
                 AND (?3 IS NULL OR EXISTS (SELECT 1 FROM tags WHERE tags.file = files.id AND tags.text = ?3)
                      AND NOT EXISTS (SELECT 1 FROM tags WHERE tags.file = files.id AND source NOT LIKE 'removed %'
                                      AND substr(tags.text, -length(?3) - 1) = '|' || ?3))
                 LIMIT ?2"""
        return [photo for (photo,) in self._db.rows(sql, word, count, text)]

    def paths_beside(self, word: str, sources: Iterable[str]) -> list[tuple[int, str]]:
        """Photo and text, for the hierarchical keywords of the files that have that word."""
        sql = """SELECT photo, tags.text FROM words JOIN file_words ON word = words.id JOIN tags USING (file)
                 JOIN files ON file = files.id WHERE words.text = ? AND instr(tags.text, '|')
                 AND source IN (SELECT value FROM json_each(?)) AND photo IS NOT NULL"""
        return self._db.rows(sql, word, json.dumps(list(sources)))

    def written_keywords(self) -> list[str]:
        return [text for (text,) in self._db.rows("SELECT DISTINCT text FROM tags WHERE source = 'written'")]

    def photos_written(self, keywords: Iterable[str]) -> list[int]:
        sql = """SELECT json_group_array(photo) FROM tags JOIN files ON file = id WHERE source = 'written' AND text = ?1
                 AND file NOT IN (SELECT file FROM tags WHERE source = 'taken out' AND text = ?1)"""
        return [photo for keyword in keywords for photo in json.loads(self._db.value(sql, keyword))]

    def word_weights(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Photos, words and weights, in order. Copies of a photo pool their words, and the greatest weight counts."""
        # As one number for each link and one row for each slice, since making rows takes most of the time.
        sql = f"""SELECT group_concat((photo << 36) + (word << 10) + CAST(round(weight * 1000) AS INTEGER))
                  FROM files JOIN file_words ON file = files.id WHERE photo BETWEEN ?1 AND ?2 AND {LISTED}"""
        texts = (rows[0][0] for rows in self._db.slices("photos", sql, size=2000))
        parts = [np.fromstring(text, np.int64, sep=",") for text in texts if text]
        links = np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))
        links = links[np.diff(links >> 10, append=-1) != 0]
        return links >> 36, (links >> 10) % 2**26, (links % 2**10 / 1000).astype(np.float32)

    def words(self) -> dict[int, str]:
        sql = "SELECT id, text FROM words WHERE id BETWEEN ?1 AND ?2"
        return dict(itertools.chain.from_iterable(self._db.slices("words", sql, size=5000)))

    def words_without_meaning(self, limit: int) -> list[str]:
        """Those among the `limit` commonest words that have no vector yet."""
        known = {text for (text,) in self._db.rows("SELECT text FROM meanings")}
        if known.issuperset(self.words().values()):
            return []
        return [word for word, _ in self.word_counts()[:limit] if word not in known]

    def meaning(self, text: str) -> np.ndarray | None:
        blob = self._db.value("SELECT vector FROM meanings WHERE text = ?", text)
        return None if blob is None else unpacked([blob])[0]

    def meanings(self) -> dict[str, np.ndarray]:
        sql = "SELECT text, vector FROM words JOIN meanings USING (text) WHERE id BETWEEN ?1 AND ?2"
        return {text: np.frombuffer(blob, STORED) for rows in self._db.slices("words", sql) for text, blob in rows}

    def description(self, encoder: str, text: str) -> np.ndarray | None:
        blob = self._db.value("SELECT vector FROM descriptions WHERE encoder = ? AND text = ?", encoder, text)
        return None if blob is None else unpacked([blob])[0]

    def save_description(self, encoder: str, text: str, vector: np.ndarray) -> None:
        sql = "INSERT OR REPLACE INTO descriptions (encoder, text, vector) VALUES (?, ?, ?)"
        self._db.write(sql, encoder, text, packed(vector))

    def save_meanings(self, meanings: Iterable[tuple[str, np.ndarray]]) -> None:
        rows = [(text, packed(vector)) for text, vector in meanings]
        with self._db.transaction():
            self._db.write_many("INSERT OR REPLACE INTO meanings (text, vector) VALUES (?, ?)", rows)
            if any(self._db.value("SELECT 1 FROM words WHERE text = ?", text) for text, _ in rows):
                self._db.note_photos_changed()
