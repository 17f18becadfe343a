"""Which digests of pixels go with which file's bytes.

Backups and copies name a photo by its pixels, and an update of a decoder can change those by a rounding. The bytes of
its file then still say which photo it is.
"""

from salic_desktop.store.database import Database
from salic_desktop.store.keyword_edits import KeywordEdits

WAITING = "waiting_fingerprints"  # in `meta`: those from a backup or a copy, whose files have yet to be found
GIVEN_OR_WAITING = f"""(
    SELECT json_extract(value, '$[0]') AS digest, json_extract(value, '$[1]') AS pixels FROM (
        SELECT value FROM json_each(?)
        UNION SELECT value FROM json_each((SELECT value FROM meta WHERE key = '{WAITING}'))
    )
)"""


class Fingerprints:
    """Each is a pair of digests: of a file, and of pixels that its photo has had. They travel as one JSON array."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> str:
        sql = f"""SELECT json_group_array(json_array(digest, pixels)) FROM (
                      SELECT digest, appearances.pixels FROM files JOIN appearances USING (photo) WHERE digest != ''
                      UNION ALL SELECT digest, pixels FROM {GIVEN_OR_WAITING})"""
        return str(self._db.value(sql, "[]"))

    def recognise(self, given: str = "[]") -> None:
        """Our photos take on the pixels that their files had elsewhere, and with them any edits that name those."""
        new = f"""SELECT theirs.pixels, photo FROM {GIVEN_OR_WAITING} AS theirs JOIN files USING (digest)
                  WHERE photo IS NOT NULL AND theirs.pixels NOT IN (SELECT pixels FROM appearances)"""
        lacking = f"""SELECT nullif(json_group_array(json_array(digest, pixels)), '[]') FROM {GIVEN_OR_WAITING}
                      WHERE digest NOT IN (SELECT digest FROM files)"""
        with self._db.transaction():
            if appearances := self._db.rows(new, given):
                self._db.write_many("INSERT OR IGNORE INTO appearances (pixels, photo) VALUES (?, ?)", appearances)
                KeywordEdits(self._db).note_all_unapplied()
            if (waiting := self._db.value(lacking, given)) != self._db.meta(WAITING):
                self._db.set_meta(WAITING, waiting)
