"""Keywords of their own that the owner has taken off a photo. The app does not put them back unasked."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class Removal(NamedTuple):
    photo: int
    keyword: str
    word: str  # its last level, folded
    time: float


REMOVALS = Table("removed_keywords", Removal, ["photo", "keyword"], backed_up=True)


class OwnersEdits:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, removal: Removal) -> None:
        """The later of two stands."""
        known = REMOVALS.get(self._db, removal.photo, removal.keyword)
        if known is None or known.time < removal.time:
            REMOVALS.save(self._db, removal)

    def all(self) -> list[Removal]:
        return REMOVALS.select(self._db)

    def of_word(self, word: str) -> list[Removal]:
        return REMOVALS.select(self._db, "word = ?", word)

    def of_photo(self, photo: int) -> list[Removal]:
        return REMOVALS.select(self._db, "photo = ?", photo)

    def among(self, photos: Iterable[int]) -> set[int]:
        sql = "SELECT photo FROM removed_keywords WHERE photo IN (SELECT value FROM json_each(?))"
        return {photo for (photo,) in self._db.rows(sql, json.dumps(list(map(int, photos))))}
