"""Library format 2: a log of answers, photos that keep their identity, stored models, and many tags to a write."""

import hashlib
import json
import zlib
from typing import Any

from salic_desktop.store.database import Database

SCRIPT = """
CREATE TABLE new_folders (
    id INTEGER PRIMARY KEY,
    path TEXT UNIQUE,  -- NULL once removed from the library
    names_are_tags INTEGER NOT NULL
) STRICT;
INSERT INTO new_folders (id, path, names_are_tags) SELECT id, path, names_are_tags FROM folders;
DROP TABLE folders;
ALTER TABLE new_folders RENAME TO folders;

CREATE TABLE new_files (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folders,
    path TEXT NOT NULL,
    photo INTEGER REFERENCES photos,
    status TEXT NOT NULL CHECK (status IN ('ok', 'missing', 'skipped', 'replaced', 'removed')),
    reason TEXT NOT NULL,
    width INTEGER,
    height INTEGER,
    digest TEXT NOT NULL,
    stamp TEXT NOT NULL,
    sidecar_stamp TEXT NOT NULL,
    pixels TEXT NOT NULL DEFAULT '',
    taken TEXT,  -- local time, as 2019-07-14T10:22:31 with any fraction
    latitude REAL,
    longitude REAL,
    camera TEXT NOT NULL DEFAULT '',
    reader INTEGER NOT NULL DEFAULT 0,  -- the version of the code that read it; an older one is read again
    compared INTEGER NOT NULL DEFAULT 0  -- a replaced file has been compared with the one that took its place
) STRICT;
INSERT INTO new_files (id, folder, path, photo, status, reason, width, height, digest, stamp, sidecar_stamp, pixels)
SELECT id, folder, path, photo, status, reason, width, height, digest, stamp, sidecar_stamp,
       coalesce((SELECT pixels FROM photos WHERE photos.id = files.photo), '')
FROM files;
UPDATE new_files
SET status = 'replaced', reason = '', path = substr(path, 1, length(path) - length(' (replaced ' || id || ')'))
WHERE status = 'missing' AND stamp = '' AND path LIKE '% (replaced ' || id || ')';
DROP TABLE files;
ALTER TABLE new_files RENAME TO files;
CREATE UNIQUE INDEX files_by_path ON files (folder, path, iif(status IN ('replaced', 'removed'), id, 0));
CREATE INDEX files_by_photo ON files (photo, status);
CREATE INDEX files_by_digest ON files (digest);

CREATE TABLE appearances (pixels TEXT PRIMARY KEY, photo INTEGER NOT NULL REFERENCES photos) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO appearances (pixels, photo) SELECT pixels, id FROM photos WHERE pixels != '';
CREATE INDEX appearances_by_photo ON appearances (photo);
DROP INDEX photos_by_pixels;
ALTER TABLE photos DROP COLUMN pixels;
ALTER TABLE photos ADD COLUMN same_as INTEGER REFERENCES photos;
INSERT INTO meta (key, value) SELECT 'followed_up_to', coalesce(max(id), 0) FROM photos;
INSERT INTO meta (key, value) SELECT 'followed_up_to_file', coalesce(max(id), 0) FROM files;
CREATE TABLE doubts (
    old INTEGER NOT NULL REFERENCES photos,
    new INTEGER NOT NULL REFERENCES photos,
    same INTEGER,  -- NULL until the person has said
    PRIMARY KEY (old, new)
) STRICT, WITHOUT ROWID;
CREATE TABLE descriptions (
    encoder TEXT NOT NULL,
    text TEXT NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (encoder, text)
) STRICT;

ALTER TABLE concepts ADD COLUMN uid INTEGER NOT NULL DEFAULT 0;  -- the same in every copy of the library
ALTER TABLE concepts ADD COLUMN description TEXT NOT NULL DEFAULT '';
ALTER TABLE concepts ADD COLUMN keyword TEXT NOT NULL DEFAULT '';
ALTER TABLE concepts ADD COLUMN promise REAL;
ALTER TABLE concepts ADD COLUMN parent INTEGER REFERENCES concepts;
ALTER TABLE concepts ADD COLUMN exclusive_group TEXT NOT NULL DEFAULT '';

CREATE TABLE answers (
    id INTEGER PRIMARY KEY,  -- random, so that copies of a library can be merged
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    value INTEGER,  -- NULL clears the label
    source TEXT NOT NULL,
    purpose TEXT NOT NULL,
    annotator TEXT NOT NULL DEFAULT '',
    time REAL,
    seconds REAL,
    round INTEGER,
    blind INTEGER NOT NULL DEFAULT 0,
    probability REAL,
    chance REAL,
    side INTEGER,
    p_v REAL,
    p_t REAL,
    p_vt REAL
) STRICT;
CREATE INDEX answers_by_concept ON answers (concept, photo);
ALTER TABLE labels ADD COLUMN answer INTEGER REFERENCES answers;
ALTER TABLE checks ADD COLUMN answer INTEGER REFERENCES answers;
ALTER TABLE checks ADD COLUMN probability REAL;
ALTER TABLE suggestions ADD COLUMN probability REAL;
ALTER TABLE suggestions ADD COLUMN purpose TEXT NOT NULL DEFAULT '';
ALTER TABLE suggestions ADD COLUMN chance REAL;

CREATE TABLE new_rounds (
    concept INTEGER NOT NULL REFERENCES concepts,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (concept, number)
) STRICT, WITHOUT ROWID;
INSERT INTO new_rounds (concept, number, kind, note) SELECT concept, number, kind, note FROM rounds;
DROP TABLE rounds;
ALTER TABLE new_rounds RENAME TO rounds;

CREATE TABLE revisions (concept INTEGER PRIMARY KEY REFERENCES concepts, number INTEGER NOT NULL) STRICT;
CREATE TABLE models (
    concept INTEGER PRIMARY KEY REFERENCES concepts,
    basis TEXT NOT NULL,  -- the revisions of the concept and of the photos that it was trained at
    encoder TEXT NOT NULL,
    bias REAL NOT NULL,
    weights BLOB NOT NULL
) STRICT;
CREATE TABLE proposals (
    concept INTEGER PRIMARY KEY REFERENCES concepts,
    basis TEXT NOT NULL,
    total INTEGER NOT NULL,
    precision REAL,
    precision_low REAL,
    recall REAL,
    done INTEGER NOT NULL,
    photos BLOB NOT NULL
) STRICT;

CREATE TABLE sidecar_tags (
    batch INTEGER NOT NULL,
    path TEXT NOT NULL,
    concept INTEGER NOT NULL REFERENCES concepts,
    tag TEXT NOT NULL,
    added INTEGER NOT NULL,
    PRIMARY KEY (batch, path, tag),
    FOREIGN KEY (batch, path) REFERENCES sidecar_writes ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
INSERT INTO sidecar_tags (batch, path, concept, tag, added) SELECT batch, path, concept, tag, added FROM sidecar_writes;
ALTER TABLE sidecar_writes DROP COLUMN concept;
ALTER TABLE sidecar_writes DROP COLUMN tag;
ALTER TABLE sidecar_writes DROP COLUMN added;
"""

Row = dict[str, Any]


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
    for concept in db.records("SELECT id, name FROM concepts"):
        db.write("UPDATE concepts SET uid = ? WHERE id = ?", _stable_id(concept["id"], concept["name"]), concept["id"])
    for table, columns in ("labels", "source, round, proposed"), ("checks", "chance"):
        for row in db.records(f"SELECT concept, photo, value, {columns} FROM {table}"):
            sql = f"UPDATE {table} SET answer = ? WHERE concept = ? AND photo = ?"
            db.write(sql, _log_answer(db, table, row), row["concept"], row["photo"])
    sql = """SELECT pixels, json_group_array(DISTINCT text) FROM files JOIN tags ON file = files.id
             WHERE source = 'csv' GROUP BY pixels"""
    if from_csv := {pixels: json.loads(texts) for pixels, texts in db.rows(sql)}:
        db.set_meta("csv_tags", zlib.compress(json.dumps(from_csv).encode()))
    for (step,) in db.rows("SELECT id FROM history"):
        changes = json.loads(db.value("SELECT changes FROM history WHERE id = ?", step))
        for table, *versions in changes:
            for row in filter(None, versions):
                _upgrade_remembered(db, table, row)
        db.write("UPDATE history SET changes = ? WHERE id = ?", json.dumps(changes), step)


def _upgrade_remembered(db: Database, table: str, row: Row) -> None:
    """A row as undo keeps it."""
    if table in ("labels", "checks"):
        row["answer"] = _log_answer(db, table, row)
    elif table == "concepts":
        row["uid"] = db.value("SELECT uid FROM concepts WHERE id = ?", row["id"])
        row |= {name: json.loads(row[name]) for name in ("tags_for", "tags_against")}


def _log_answer(db: Database, table: str, row: Row) -> int | None:
    """The answer behind a label or a check, if a person gave it. Format 1 did not keep its time."""
    key = row["concept"], row["photo"]
    answer = {"concept": row["concept"], "photo": row["photo"], "value": row["value"]}
    if table == "checks":
        if row["value"] in (None, db.value("SELECT value FROM truths WHERE concept = ? AND photo = ?", *key)):
            return None
        answer |= {"source": "person", "purpose": "check", "blind": 1, "chance": row["chance"]}
    elif row["source"] == "oracle":
        return None
    else:
        sql = """SELECT positive AS side, p_v, p_t, p_vt, blind FROM suggestions
                 WHERE concept = ? AND photo = ? AND round = ?"""
        shown = db.records(sql, *key, row["round"])
        purpose = "unknown" if not shown else "round" if row["round"] else "example"
        answer |= {"source": row["source"], "purpose": purpose, "round": row["round"]} | (shown[0] if shown else {})
    concept = db.value("SELECT uid FROM concepts WHERE id = ?", row["concept"])
    pixels = db.value("SELECT pixels FROM appearances WHERE photo = ?", row["photo"]) or row["photo"]
    answer["id"] = _stable_id(concept, pixels, table, row["value"], answer["source"])
    sql = f"INSERT OR IGNORE INTO answers ({', '.join(answer)}) VALUES ({', '.join('?' * len(answer))})"
    db.write(sql, *answer.values())
    return int(answer["id"])


def _stable_id(*facts: object) -> int:
    """Two copies of a library that are upgraded apart still know each other's answers."""
    return int.from_bytes(hashlib.sha256(json.dumps(facts).encode()).digest()[:8]) >> 1
