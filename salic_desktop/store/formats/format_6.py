"""Library format 6: whose keyword an edit took off, and an index for searching captions."""

from salic_desktop.store.database import Database

SCRIPT = """
ALTER TABLE keyword_edits ADD COLUMN was_owners INTEGER NOT NULL DEFAULT 1;
CREATE INDEX tags_captions ON tags (file) WHERE source IN ('caption', 'catalogue caption');
"""


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
