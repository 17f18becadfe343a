"""What write-tags did to each sidecar, so that it can be undone. An entry counts only once its file has changed."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class SidecarWrite(NamedTuple):
    id: int | None
    batch: int
    photo: int
    path: str
    before: bytes | None  # None if the sidecar did not exist
    after_digest: str
    edits: tuple[Any, ...]
    unsettled: bool = True  # the file is being written or restored, and may be either way
    stuck: bool = False  # an undo has failed


WRITES = Table("sidecar_journal", SidecarWrite, ["id"])


class SidecarJournal:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest_batch(self) -> int:
        return int(self._db.value("SELECT max(batch) FROM sidecar_journal") or 0)

    def batches(self) -> list[int]:
        """The latest first."""
        return [batch for (batch,) in self._db.rows("SELECT DISTINCT batch FROM sidecar_journal ORDER BY 1 DESC")]

    def ids(self, batch: int) -> list[int]:
        """The latest first."""
        return [id for (id,) in self._db.rows("SELECT id FROM sidecar_journal WHERE batch = ? ORDER BY id DESC", batch)]

    def entries(self, ids: Iterable[int]) -> list[SidecarWrite]:
        return WRITES.select(self._db, "id IN (SELECT value FROM json_each(?)) ORDER BY id DESC", json.dumps(list(ids)))

    def unsettled(self) -> list[SidecarWrite]:
        return WRITES.select(self._db, "unsettled")

    def save(self, write: SidecarWrite) -> SidecarWrite:
        added = WRITES.save(self._db, write)
        return write if write.id else write._replace(id=added)

    def settle(self, write: SidecarWrite) -> None:
        self._db.write("UPDATE sidecar_journal SET unsettled = 0 WHERE id = ?", write.id)

    def forget(self, write: SidecarWrite) -> None:
        WRITES.delete(self._db, write.id)

    def created(self) -> set[int]:
        """The photos that this library made a sidecar for."""
        return {photo for (photo,) in self._db.rows("SELECT photo FROM sidecar_journal WHERE before IS NULL")}

    def of_photo(self, photo: int) -> list[SidecarWrite]:
        """The latest first."""
        return WRITES.select(self._db, "photo = ? ORDER BY id DESC", photo)
