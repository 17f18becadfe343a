"""Library format 5: faces, the kinds of keyword, and the owner's edits."""

from salic_desktop.store.database import Database

SCRIPT = """
CREATE TABLE faces (photo INTEGER PRIMARY KEY REFERENCES photos, packed BLOB NOT NULL, names TEXT NOT NULL) STRICT;
CREATE TABLE unnamed_faces (
    number INTEGER PRIMARY KEY,
    photos INTEGER NOT NULL,
    examples TEXT NOT NULL,
    boxes TEXT NOT NULL
) STRICT;
CREATE TABLE subjects (
    concept INTEGER NOT NULL REFERENCES concepts,
    photo INTEGER NOT NULL REFERENCES photos,
    box TEXT NOT NULL,
    photos TEXT NOT NULL,
    PRIMARY KEY (concept, photo)
) STRICT;

CREATE TABLE keyword_edits (
    id INTEGER PRIMARY KEY,
    made INTEGER NOT NULL,
    time INTEGER NOT NULL,
    keyword TEXT NOT NULL,
    added INTEGER NOT NULL,
    in_sidecar INTEGER NOT NULL,
    undone INTEGER NOT NULL,
    was_written INTEGER NOT NULL,
    pixels TEXT NOT NULL
) STRICT;
CREATE TABLE unapplied_edits (id INTEGER PRIMARY KEY) STRICT;

ALTER TABLE concepts ADD COLUMN heir INTEGER NOT NULL DEFAULT 0;
ALTER TABLE concepts ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE keywords ADD COLUMN kind TEXT NOT NULL DEFAULT 'thing';
ALTER TABLE proposals ADD COLUMN kind TEXT NOT NULL DEFAULT 'thing';
-- These are worked out again.
DELETE FROM proposals;
DELETE FROM meta WHERE key = 'surveyed_revision';
"""


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
