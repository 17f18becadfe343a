"""Library format 1."""

from salic_desktop.store.database import Database

SCRIPT = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY) STRICT;
CREATE TABLE folders (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, names_are_tags INTEGER NOT NULL) STRICT;
CREATE TABLE photos (id INTEGER PRIMARY KEY, pixels TEXT NOT NULL) STRICT;
CREATE INDEX photos_by_pixels ON photos (pixels);
CREATE TABLE thumbnails (photo INTEGER PRIMARY KEY REFERENCES photos, jpeg BLOB NOT NULL) STRICT;
CREATE TABLE vectors (photo INTEGER PRIMARY KEY REFERENCES photos, vector BLOB NOT NULL) STRICT;
CREATE TABLE next_vectors (photo INTEGER PRIMARY KEY REFERENCES photos, vector BLOB NOT NULL) STRICT;
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folders,
    path TEXT NOT NULL,
    photo INTEGER REFERENCES photos,
    status TEXT NOT NULL CHECK (status IN ('ok', 'missing', 'skipped')),
    reason TEXT NOT NULL,
    width INTEGER,
    height INTEGER,
    digest TEXT NOT NULL,
    stamp TEXT NOT NULL,
    sidecar_stamp TEXT NOT NULL,
    UNIQUE (folder, path)
) STRICT;
CREATE INDEX files_by_photo ON files (photo, status);
CREATE INDEX files_by_digest ON files (digest);
CREATE TABLE tags (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    source TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (file, source, text)
) STRICT, WITHOUT ROWID;
CREATE TABLE words (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE meanings (text TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT;
CREATE TABLE file_words (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    word INTEGER NOT NULL REFERENCES words,
    weight REAL NOT NULL,
    PRIMARY KEY (file, word)
) STRICT, WITHOUT ROWID;
CREATE INDEX file_words_by_word ON file_words (word);
CREATE TABLE concepts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    tags_for TEXT NOT NULL,
    tags_against TEXT NOT NULL,
    threshold REAL,
    deleted INTEGER NOT NULL
) STRICT;
CREATE TABLE labels (
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    value INTEGER NOT NULL,
    source TEXT NOT NULL CHECK (source IN ('person', 'bulk', 'oracle')),
    round INTEGER NOT NULL,
    proposed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (concept, photo)
) STRICT, WITHOUT ROWID;
CREATE TABLE rounds (
    concept INTEGER NOT NULL REFERENCES concepts,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('seed', 'review', 'hands-free')),
    note TEXT NOT NULL,
    PRIMARY KEY (concept, number)
) STRICT, WITHOUT ROWID;
CREATE TABLE suggestions (
    concept INTEGER NOT NULL REFERENCES concepts,
    round INTEGER NOT NULL,
    photo INTEGER NOT NULL REFERENCES photos,
    position INTEGER NOT NULL,
    positive INTEGER NOT NULL,
    p_v REAL NOT NULL,
    p_t REAL NOT NULL,
    p_vt REAL NOT NULL,
    skipped INTEGER NOT NULL,
    blind INTEGER NOT NULL,
    PRIMARY KEY (concept, round, photo)
) STRICT, WITHOUT ROWID;
CREATE TABLE checks (
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    position INTEGER NOT NULL,
    chance REAL NOT NULL,
    value INTEGER,
    PRIMARY KEY (concept, photo)
) STRICT, WITHOUT ROWID;
CREATE TABLE truths (
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    value INTEGER NOT NULL,
    PRIMARY KEY (concept, photo)
) STRICT, WITHOUT ROWID;
CREATE TABLE predictions (
    id INTEGER PRIMARY KEY,
    concept INTEGER NOT NULL REFERENCES concepts,
    seed TEXT NOT NULL,
    features TEXT NOT NULL,
    forecasts TEXT NOT NULL
) STRICT;
CREATE TRIGGER predictions_stand BEFORE UPDATE ON predictions
BEGIN SELECT RAISE(ABORT, 'a prediction is never rewritten'); END;
CREATE TABLE outcomes (
    concept INTEGER PRIMARY KEY REFERENCES concepts,
    answers INTEGER NOT NULL,
    gain REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL
) STRICT;
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    undone INTEGER NOT NULL,
    changes TEXT NOT NULL
) STRICT;
CREATE TABLE sidecar_writes (
    batch INTEGER NOT NULL,
    path TEXT NOT NULL,
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    tag TEXT NOT NULL,
    added INTEGER NOT NULL,
    before BLOB,
    after_digest TEXT NOT NULL,
    PRIMARY KEY (batch, path)
) STRICT;
"""


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
