"""Pairs of photos that may be one photo before and after an edit, for a person to settle."""

from typing import NamedTuple

from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class Doubt(NamedTuple):
    old: int
    new: int
    same: bool | None = None


DOUBTS = Table("doubts", Doubt, ["old", "new"])


class Doubts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, old: int, new: int) -> None:
        if old != new and DOUBTS.get(self._db, old, new) is None:
            DOUBTS.save(self._db, Doubt(old, new))

    def knows(self, old: int, new: int) -> bool:
        return DOUBTS.get(self._db, old, new) is not None

    def unsettled(self) -> list[Doubt]:
        return DOUBTS.select(self._db, "same IS NULL")

    def confirmed(self) -> list[Doubt]:
        return DOUBTS.select(self._db, "same")

    def earlier_versions(self, new: int) -> list[int]:
        """The photos that this one may be an edit of."""
        return [doubt.old for doubt in DOUBTS.select(self._db, "same IS NULL AND new = ?", new)]
