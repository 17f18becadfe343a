"""What write-tags did to each sidecar, recorded before it is done, so that it can be undone."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class SidecarWrite(NamedTuple):
    batch: int
    path: str
    photo: int
    before: bytes | None  # None if the sidecar did not exist
    after_digest: str
    stuck: bool = False  # an undo has failed


class Kind(StrEnum):
    """Whose keyword an edit adds or removes."""

    CLAIMED = "claimed"  # the app's, with its entry in the sidecar's record
    RESTATED = "restated"  # the owner's, from a CSV or a catalogue
    UNRECORDED = "unrecorded"  # the app's, from before there was a record, or after another tool dropped it
    OWNERS = "owners"
    LEFT_OVER = "left over"  # the owner took it out, but their tool missed a list


class TagEdit(NamedTuple):
    concept: int
    tag: str
    added: bool
    kind: str = Kind.CLAIMED


WRITES = Table("sidecar_writes", SidecarWrite, ["batch", "path"])


class SidecarJournal:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest_batch(self) -> int:
        return int(self._db.value("SELECT max(batch) FROM sidecar_writes") or 0)

    def batches(self) -> list[int]:
        """The latest first."""
        return [batch for (batch,) in self._db.rows("SELECT DISTINCT batch FROM sidecar_writes ORDER BY 1 DESC")]

    def record(self, write: SidecarWrite, edits: Iterable[TagEdit]) -> None:
        sql = "INSERT OR REPLACE INTO sidecar_tags (batch, path, concept, tag, added, kind) VALUES (?, ?, ?, ?, ?, ?)"
        with self._db.transaction():
            WRITES.save(self._db, write)
            self._db.write_many(sql, [(write.batch, write.path, *edit) for edit in edits])

    def standing(self) -> dict[int, dict[tuple[int, str], set[str]]]:
        """By photo, each concept and tag that has been written and not removed since, with its sidecars' paths."""
        sql = """SELECT photo, concept, tag, added, path FROM sidecar_writes JOIN sidecar_tags USING (batch, path)
                 WHERE kind NOT IN (?, ?) ORDER BY batch"""
        written: dict[int, dict[tuple[int, str], set[str]]] = defaultdict(dict)
        for photo, concept, tag, added, path in self._db.rows(sql, Kind.OWNERS, Kind.LEFT_OVER):
            if added:
                written[photo].setdefault((concept, tag), set()).add(path)
            else:
                written[photo].pop((concept, tag), None)
        return written

    def made_and_left(self, digest: str, photo: int) -> bool:
        """Whether this library made a sidecar for the photo, and wrote the content with this digest last."""
        sql = """SELECT 1 FROM sidecar_writes AS last JOIN sidecar_writes AS first USING (path)
                 WHERE last.photo = ? AND last.after_digest = ? AND first.before IS NULL"""
        return bool(self._db.value(sql, photo, digest))

    def paths(self, batch: int) -> list[str]:
        return [path for (path,) in self._db.rows("SELECT path FROM sidecar_writes WHERE batch = ?", batch)]

    def entry(self, batch: int, path: str) -> tuple[SidecarWrite, list[TagEdit]]:
        (write,) = WRITES.select(self._db, "batch = ? AND path = ?", batch, path)
        sql = "SELECT concept, tag, added, kind FROM sidecar_tags WHERE batch = ? AND path = ?"
        rows = self._db.rows(sql, batch, path)
        return write, [TagEdit(concept, tag, bool(added), kind) for concept, tag, added, kind in rows]

    def mark_stuck(self, write: SidecarWrite) -> None:
        WRITES.save(self._db, write._replace(stuck=True))

    def forget(self, batch: int, path: str) -> None:
        WRITES.delete(self._db, batch, path)
