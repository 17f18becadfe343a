"""Rows in and out as named records. A table's statements all come from its record's fields."""

import json
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from salic_desktop.store.database import Database

Record = TypeVar("Record", bound=tuple[Any, ...])
Key = tuple[Any, ...]


class Table(Generic[Record]):
    def __init__(self, name: str, record: type[Record], key: Sequence[str], backed_up: bool = False) -> None:
        self.name, self.record, self._key, self._backed_up = name, record, tuple(key), backed_up
        self.fields: tuple[str, ...] = record._fields  # type: ignore[attr-defined]
        # Undo remembers fields, so a renamed column needs only its entry here.
        self.columns = {field: field for field in self.fields}

    @cached_property
    def _readers(self) -> list[tuple[int, Callable[[Any], Any]]]:
        """For the fields that SQLite has no type for."""
        readers: list[tuple[int, Callable[[Any], Any]]] = []
        for place, hint in enumerate(typing.get_type_hints(self.record).values()):
            if hint in (bool, bool | None):
                readers.append((place, bool))
            elif container := typing.get_origin(hint) in (tuple, dict) and typing.get_origin(hint):
                readers.append((place, _container_reader(container)))
        return readers

    def _read(self, row: Sequence[Any]) -> Record:
        values = list(row)
        for place, read in self._readers:
            if values[place] is not None:
                values[place] = read(values[place])
        return self.record(*values)

    def from_fields(self, fields: Mapping[str, Any]) -> Record:
        """Fields that have been added since take their defaults, and those that are gone are passed over."""
        record = self.record(**{name: value for name, value in fields.items() if name in self.fields})
        return self._read(record)

    def key_of(self, record: Record) -> Key:
        return tuple(getattr(record, field) for field in self._key)

    @property
    def _by_key(self) -> str:
        return " AND ".join(f"{self.columns[field]} = ?" for field in self._key)

    def select(self, db: Database, condition: str = "1", *parameters: object) -> list[Record]:
        sql = f"SELECT {', '.join(self.columns.values())} FROM {self.name} WHERE {condition}"
        return list(map(self._read, db.rows(sql, *parameters)))

    def first(self, db: Database, condition: str, *parameters: object) -> Record | None:
        return next(iter(self.select(db, f"{condition} LIMIT 1", *parameters)), None)

    def get(self, db: Database, *key: object) -> Record | None:
        return self.first(db, self._by_key, *key)

    def save(self, db: Database, record: Record) -> int:
        """Insert it, or update the row with its key. Returns the id of a new row."""
        columns = list(self.columns.values())
        sql = f"""INSERT INTO {self.name} ({", ".join(columns)}) VALUES ({", ".join("?" * len(columns))})
                  ON CONFLICT ({", ".join(self.columns[field] for field in self._key)})
                  DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in columns)}"""
        values = (json.dumps(value) if isinstance(value, tuple | dict) else value for value in record)
        if not self._backed_up:
            return db.write(sql, *values)
        with db.transaction():
            row = db.write(sql, *values)
            key = self.key_of(record)
            db.note((self, (row,) if key == (None,) else key))
        return row

    def delete(self, db: Database, *key: object) -> None:
        with db.transaction():
            db.write(f"DELETE FROM {self.name} WHERE {self._by_key}", *key)
            if self._backed_up:
                db.note((self, key))


def _container_reader(container: type) -> Callable[[Any], Any]:
    return lambda value: container(json.loads(value) if isinstance(value, str) else value)
