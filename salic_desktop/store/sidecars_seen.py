"""What the app last saw of its own keywords in each sidecar, and so which photos have each concept's tag written."""

import json
from collections import defaultdict
from collections.abc import Iterable

from salic_desktop.store.database import Database


class SidecarsSeen:
    """A sidecar goes by its photo's file and by its `ending`, such as “.jpg.xmp”, which survive a renaming."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, file: int | None) -> dict[str, str]:
        return dict(self._db.rows("SELECT ending, seen FROM sidecars_seen WHERE file = ?", file))

    def by_file(self) -> dict[int, dict[str, str]]:
        found: dict[int, dict[str, str]] = defaultdict(dict)
        for rows in self._db.slices(
            "files", "SELECT file, ending, seen FROM sidecars_seen WHERE file BETWEEN ?1 AND ?2"
        ):
            for file, ending, seen in rows:
                found[file][ending] = seen
        return found

    def files(self) -> set[int]:
        return {file for (file,) in self._db.rows("SELECT DISTINCT file FROM sidecars_seen")}

    def save(self, file: int | None, ending: str, seen: str, written: set[int]) -> None:
        """Within a transaction. `written` are the concepts whose tag it has, in place of those that it had."""
        self._db.write("INSERT OR REPLACE INTO sidecars_seen (file, ending, seen) VALUES (?, ?, ?)", file, ending, seen)
        sql = "INSERT INTO written (concept, file, ending) VALUES (?, ?, ?)"
        self._db.write_many(sql, [(concept, file, ending) for concept in written])

    def forget(self, file: int | None, ending: str) -> None:
        self._db.write("DELETE FROM sidecars_seen WHERE file = ? AND ending = ?", file, ending)

    def pass_on(self, gone: int | None, heir: int | None) -> None:
        self._db.write("UPDATE OR IGNORE sidecars_seen SET file = ? WHERE file = ?", heir, gone)

    def written(self, concept: int) -> set[int]:
        """The photos."""
        sql = "SELECT json_group_array(photo) FROM written JOIN files ON file = id WHERE concept = ? AND status = 'ok'"
        return set(json.loads(self._db.value(sql, concept)))

    def among(self, photos: Iterable[int]) -> set[int]:
        """Those of the photos in whose sidecars the app has had a keyword."""
        sql = """SELECT photo FROM files JOIN sidecars_seen ON file = id
                 WHERE photo IN (SELECT value FROM json_each(?))"""
        return {photo for (photo,) in self._db.rows(sql, json.dumps(list(map(int, photos))))}
