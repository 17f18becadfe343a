"""Undo and redo. One operation is one transaction and one named step, kept in the library."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from salic_desktop.store.database import Database

KEYS = {
    "concepts": ("id",),
    "labels": ("concept", "photo"),
    "rounds": ("concept", "number"),
    "suggestions": ("concept", "round", "photo"),
    "checks": ("concept", "photo"),
    "truths": ("concept", "photo"),
}
STEPS_KEPT = 1000

Row = dict[str, Any]


class Step:
    """Changes rows, remembering each as it was and as it became."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.changes: list[tuple[str, Row | None, Row | None]] = []

    def put(self, table: str, **values: Any) -> None:
        """Insert a row, or change the given columns of the row with this key."""
        before = self._find(table, values)
        _apply(self._db, table, before, (before or {}) | values)
        if (after := self._find(table, values)) != before:
            self.changes.append((table, before, after))

    def delete(self, table: str, **key: Any) -> None:
        if before := self._find(table, key):
            _apply(self._db, table, before, None)
            self.changes.append((table, before, None))

    def _find(self, table: str, key: Row) -> Row | None:
        where, parameters = _where(table, key)
        return next(iter(self._db.records(f"SELECT * FROM {table} WHERE {where}", *parameters)), None)


class History:
    def __init__(self, db: Database) -> None:
        self._db = db

    @contextlib.contextmanager
    def step(self, name: str) -> Iterator[Step]:
        with self._db.transaction():
            step = Step(self._db)
            yield step
            if step.changes:
                self._db.write("DELETE FROM history WHERE undone")
                latest = self._db.write("INSERT INTO history VALUES (NULL, ?, 0, ?)", name, json.dumps(step.changes))
                self._db.write("DELETE FROM history WHERE id <= ?", latest - STEPS_KEPT)

    def _next(self, undone: bool) -> tuple[int, str] | None:
        sql = f"SELECT id, name FROM history WHERE undone = ? ORDER BY id {'ASC' if undone else 'DESC'} LIMIT 1"
        return next(iter(self._db.rows(sql, undone)), None)

    def names(self) -> tuple[str | None, str | None]:
        """The names of the steps that undo and redo would take."""
        back, forward = self._next(undone=False), self._next(undone=True)
        return back[1] if back else None, forward[1] if forward else None

    def undo(self) -> list[Row]:
        """Take the last step back, and return the rows that it touched."""
        return self._travel(forward=False)

    def redo(self) -> list[Row]:
        return self._travel(forward=True)

    def _travel(self, forward: bool) -> list[Row]:
        with self._db.transaction():
            if not (step := self._next(undone=forward)):
                return []
            changes = json.loads(self._db.value("SELECT changes FROM history WHERE id = ?", step[0]))
            for table, before, after in changes if forward else reversed(changes):
                _apply(self._db, table, *((before, after) if forward else (after, before)))
            self._db.write("UPDATE history SET undone = ? WHERE id = ?", not forward, step[0])
        return [before or after for _, before, after in changes]


def _where(table: str, row: Row) -> tuple[str, list[Any]]:
    return " AND ".join(f"{column} = ?" for column in KEYS[table]), [row[column] for column in KEYS[table]]


def _apply(db: Database, table: str, old: Row | None, new: Row | None) -> None:
    if new is None:
        assert old is not None
        where, parameters = _where(table, old)
        db.write(f"DELETE FROM {table} WHERE {where}", *parameters)
    else:
        assignments = ", ".join(f"{column} = excluded.{column}" for column in new)
        sql = f"INSERT INTO {table} ({', '.join(new)}) VALUES ({', '.join('?' * len(new))})"
        db.write(f"{sql} ON CONFLICT DO UPDATE SET {assignments}", *new.values())
