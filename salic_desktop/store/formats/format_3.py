"""Library format 3: the owner's keywords in sidecars, adopted keywords, and several annotators."""

from salic_desktop.store.database import Database, new_id

SCRIPT = """
ALTER TABLE files ADD COLUMN orientation INTEGER;  -- a sidecar's, which outranks the photo's own
ALTER TABLE sidecar_writes ADD COLUMN stuck INTEGER NOT NULL DEFAULT 0;  -- an undo has failed
CREATE INDEX sidecar_writes_by_photo ON sidecar_writes (photo);
CREATE INDEX sidecar_writes_by_path ON sidecar_writes (path);
ALTER TABLE sidecar_tags ADD COLUMN kind TEXT NOT NULL DEFAULT 'unrecorded';
CREATE INDEX tags_written ON tags (text) WHERE source = 'written';
CREATE INDEX tags_taken_out ON tags (source) WHERE source = 'taken out';

ALTER TABLE concepts ADD COLUMN adopted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE concepts ADD COLUMN carried TEXT NOT NULL DEFAULT '{}';  -- another library's classifier, by its encoder
DROP TABLE proposals;  -- they are worked out again
CREATE TABLE proposals (
    concept INTEGER PRIMARY KEY REFERENCES concepts,
    basis TEXT NOT NULL,
    stage TEXT NOT NULL,
    total INTEGER NOT NULL,
    unseen INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    figures TEXT NOT NULL,
    looks INTEGER NOT NULL,
    gain REAL NOT NULL,
    photos BLOB NOT NULL,
    to_check BLOB NOT NULL
) STRICT;
CREATE TABLE keywords (
    word TEXT PRIMARY KEY,
    spelling TEXT NOT NULL,
    photos INTEGER NOT NULL,
    predicted REAL,
    lacking REAL NOT NULL,
    learnable INTEGER NOT NULL,
    examples TEXT NOT NULL
) STRICT;
CREATE TABLE milestones (looks INTEGER PRIMARY KEY, found REAL NOT NULL, gain REAL NOT NULL) STRICT;

CREATE TABLE opinions (
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    annotator TEXT NOT NULL,
    value INTEGER NOT NULL,
    answer INTEGER NOT NULL REFERENCES answers,
    PRIMARY KEY (concept, photo, annotator)
) STRICT, WITHOUT ROWID;
"""


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
    db.set_meta("uid", new_id())
    db.set_meta("seen_up_to", db.value("SELECT max(id) FROM photos"))
    if db.value("SELECT 1 FROM concepts WHERE NOT deleted"):  # Keywords has come before the other tabs
        db.set_meta("current_tab", (db.meta("current_tab") or 0) + 1)
