"""What write-tags did to each sidecar, recorded before it is done, so that it can be undone."""

from collections.abc import Iterable
from typing import NamedTuple

from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class SidecarWrite(NamedTuple):
    batch: int
    path: str
    photo: int
    before: bytes | None  # None if the sidecar did not exist
    after_digest: str


class TagEdit(NamedTuple):
    concept: int
    tag: str
    added: bool


WRITES = Table("sidecar_writes", SidecarWrite, ["batch", "path"])


class SidecarJournal:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest_batch(self) -> int:
        return int(self._db.value("SELECT max(batch) FROM sidecar_writes") or 0)

    def record(self, write: SidecarWrite, edits: Iterable[TagEdit]) -> None:
        sql = "INSERT OR REPLACE INTO sidecar_tags (batch, path, concept, tag, added) VALUES (?, ?, ?, ?, ?)"
        with self._db.transaction():
            WRITES.save(self._db, write)
            self._db.write_many(sql, [(write.batch, write.path, *edit) for edit in edits])

    def tags_written(self, concept: int) -> set[str]:
        return {tag for (tag,) in self._db.rows("SELECT DISTINCT tag FROM sidecar_tags WHERE concept = ?", concept)}

    def paths(self, batch: int) -> list[str]:
        return [path for (path,) in self._db.rows("SELECT path FROM sidecar_writes WHERE batch = ?", batch)]

    def entry(self, batch: int, path: str) -> tuple[SidecarWrite, list[TagEdit]]:
        (write,) = WRITES.select(self._db, "batch = ? AND path = ?", batch, path)
        rows = self._db.rows("SELECT concept, tag, added FROM sidecar_tags WHERE batch = ? AND path = ?", batch, path)
        return write, [TagEdit(concept, tag, bool(added)) for concept, tag, added in rows]

    def forget(self, batch: int, path: str) -> None:
        WRITES.delete(self._db, batch, path)
