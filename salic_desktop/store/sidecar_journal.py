"""What write-tags did to each sidecar, recorded before it is done, so that it can be undone."""

from typing import NamedTuple

from salic_desktop.store.database import Database


class SidecarWrite(NamedTuple):
    path: str
    concept: int
    photo: int
    tag: str
    added: bool
    before: bytes | None  # None if the sidecar did not exist
    after_digest: str


class SidecarJournal:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest_batch(self) -> int:
        return int(self._db.value("SELECT max(batch) FROM sidecar_writes") or 0)

    def record(self, batch: int, write: SidecarWrite) -> None:
        self._db.write("INSERT OR REPLACE INTO sidecar_writes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", batch, *write)

    def tags_written(self, concept: int) -> set[str]:
        return {tag for (tag,) in self._db.rows("SELECT DISTINCT tag FROM sidecar_writes WHERE concept = ?", concept)}

    def paths(self, batch: int) -> list[str]:
        return [path for (path,) in self._db.rows("SELECT path FROM sidecar_writes WHERE batch = ?", batch)]

    def entry(self, batch: int, path: str) -> SidecarWrite:
        sql = "SELECT * FROM sidecar_writes WHERE batch = ? AND path = ?"
        return SidecarWrite(*self._db.rows(sql, batch, path)[0][1:])

    def forget(self, batch: int, path: str) -> None:
        self._db.write("DELETE FROM sidecar_writes WHERE batch = ? AND path = ?", batch, path)
