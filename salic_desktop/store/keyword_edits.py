"""The log of keywords that the owner has added or removed in the app. library/overlay.py lays it over their tags."""

import json
import time
from collections.abc import Iterable
from typing import NamedTuple

from salic_desktop.store.database import Database, new_id
from salic_desktop.store.table import Table


class KeywordEdit(NamedTuple):
    """One keyword on any number of photos. They go by their pixels, so that a backup needs nothing else."""

    id: int
    made: int  # milliseconds since 1970, which put the log in order
    time: int  # the same, of when it was last made or undone
    keyword: str
    added: bool
    in_sidecar: bool  # for a removal: a sidecar had it then. Otherwise one that gets it later is the owner's news
    pixels: tuple[str, ...]  # with none, it only says that another keyword was merged into this one
    undone: bool = False
    was_written: bool = False  # so that undoing it has something to take back there
    was_owners: bool = True  # for a removal. Otherwise undoing it must not give the photos a keyword of the owner's


KEYWORD_EDITS = Table("keyword_edits", KeywordEdit, ["id"], backed_up=True)


class KeywordEdits:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[KeywordEdit]:
        return KEYWORD_EDITS.select(self._db, "NOT undone OR was_written ORDER BY made")

    def undone_merges(self) -> list[KeywordEdit]:
        return KEYWORD_EDITS.select(self._db, "undone AND was_written AND pixels = '[]'")

    def ids(self) -> set[int]:
        return {number for (number,) in self._db.rows("SELECT id FROM keyword_edits")}

    @property
    def mark(self) -> object:
        """Changes whenever the log does."""
        return self._db.meta("edits_mark")

    def _now(self) -> int:
        return max(time.time_ns() // 10**6, self.latest_time() + 1)

    def reserve(
        self, keyword: str, added: bool, pixels: Iterable[str], in_sidecar: bool = True, was_owners: bool = True
    ) -> KeywordEdit:
        """One that is still undone, so that a step of history can make it and take it back."""
        now = self._now()
        edit = KeywordEdit(new_id(), now, now, keyword, added, in_sidecar, tuple(pixels), True, was_owners=was_owners)
        KEYWORD_EDITS.save(self._db, edit)
        return edit

    def save(self, edit: KeywordEdit) -> None:
        """Outside the history."""
        KEYWORD_EDITS.save(self._db, edit)
        self._note_changed(edit.id)

    def note_toggled(self, number: int) -> None:
        """It has just been made, undone or redone. Undoing a written removal puts the keyword in the sidecars."""
        sql = "UPDATE keyword_edits SET time = ?, in_sidecar = in_sidecar OR (was_written AND was_owners) WHERE id = ?"
        self._db.write(sql, self._now(), number)
        self._note_changed(number)

    def _note_changed(self, number: int) -> None:
        self._db.write("INSERT OR IGNORE INTO unapplied_edits (id) VALUES (?)", number)
        self._db.set_meta("edits_mark", new_id())

    def note_all_unapplied(self) -> None:
        self._db.write("INSERT OR IGNORE INTO unapplied_edits (id) SELECT id FROM keyword_edits")

    def take_unapplied(self) -> set[str]:
        """The pixels of the photos whose stored tags are behind the log."""
        rows = self._db.rows("SELECT pixels FROM unapplied_edits JOIN keyword_edits USING (id)")
        if rows:
            self._db.write("DELETE FROM unapplied_edits")
        return {pixels for (packed,) in rows for pixels in json.loads(packed)}

    def pixels_edited_since(self, time: int) -> dict[str, bool]:
        """With whether any of those edits adds a keyword, or takes off one that a sidecar had."""
        sql = """SELECT value, max(added OR in_sidecar) FROM keyword_edits, json_each(pixels)
                 WHERE time > ? AND (NOT undone OR was_written) GROUP BY value"""
        return {pixels: bool(is_for_sidecar) for pixels, is_for_sidecar in self._db.rows(sql, time)}

    def latest_time(self) -> int:
        return int(self._db.value("SELECT max(time) FROM keyword_edits") or 0)

    def note_written(self) -> None:
        """To sidecars, or to an export that will change the photos themselves."""
        with self._db.transaction():
            for edit in KEYWORD_EDITS.select(self._db, "NOT undone AND NOT was_written"):
                KEYWORD_EDITS.save(self._db, edit._replace(was_written=True))
                self._db.set_meta("edits_mark", new_id())
