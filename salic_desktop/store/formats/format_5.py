"""Library format 5: faces, and the kinds of keyword."""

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

ALTER TABLE concepts ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE keywords ADD COLUMN kind TEXT NOT NULL DEFAULT 'thing';
ALTER TABLE proposals ADD COLUMN kind TEXT NOT NULL DEFAULT 'thing';
-- These are worked out again.
DELETE FROM proposals;
DELETE FROM meta WHERE key = 'surveyed_revision';
"""


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
