"""Library format 6: an edit says whether the keyword that it took off was the owner's."""

from salic_desktop.store.database import Database


def migrate(db: Database) -> None:
    db.write("ALTER TABLE keyword_edits ADD COLUMN was_owners INTEGER NOT NULL DEFAULT 1")
