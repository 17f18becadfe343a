"""Undo and redo. One operation is one transaction and one named step, kept in the library."""

import contextlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from salic_desktop.facts import Fact
from salic_desktop.store.concepts import (
    CHECKS,
    CONCEPTS,
    LABELS,
    OPINIONS,
    ROUNDS,
    SUGGESTIONS,
    TRUTHS,
    Check,
    Concept,
    Concepts,
    Truth,
)
from salic_desktop.store.database import Database
from salic_desktop.store.doubts import DOUBTS, Doubt
from salic_desktop.store.keyword_edits import KEYWORD_EDITS, KeywordEdit, KeywordEdits
from salic_desktop.store.pictures import Pictures
from salic_desktop.store.results import Results
from salic_desktop.store.table import Table

UNDOABLE: list[Table[Any]] = [CONCEPTS, LABELS, ROUNDS, SUGGESTIONS, CHECKS, TRUTHS, OPINIONS, DOUBTS, KEYWORD_EDITS]
BY_NAME = {table.name: table for table in UNDOABLE}
BY_RECORD = {table.record: table for table in UNDOABLE}
STEPS_KEPT = 1000

Edit = tuple[Any, Any]  # a record as it was and as it became; None where there was none


@dataclass(frozen=True)
class Changes:
    """What an operation changed."""

    concept: int | None = None  # the first that it touched
    photos: tuple[int, ...] = ()  # whose labels, checks or suggestions changed
    concepts: bool = False  # more than those photos: concepts, rounds or pages
    files: bool = False
    keywords: bool = False  # the owner's, by an edit
    results: bool = False  # models, proposals or gain


class Step:
    """Changes records, remembering each as it was and as it became."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.edits: list[Edit] = []

    def put(self, record: Any) -> None:
        """Insert it, or replace the record with its key."""
        table = BY_RECORD[type(record)]
        if (before := table.get(self._db, *table.key_of(record))) != record:
            table.save(self._db, record)
            self.edits.append((before, record))

    def delete(self, record: Any) -> None:
        table = BY_RECORD[type(record)]
        if before := table.get(self._db, *table.key_of(record)):
            table.delete(self._db, *table.key_of(record))
            self.edits.append((before, None))

    @property
    def changes(self) -> Changes:
        return _changes(self.edits)


class History:
    def __init__(self, db: Database) -> None:
        self._db, self._results, self._pictures = db, Results(db), Pictures(db)
        self._open: Step | None = None
        self.after_keyword_edits: Callable[[], object] = lambda: None

    @contextlib.contextmanager
    def step(self, name: Fact) -> Iterator[Step]:
        """One that is opened within another is part of that."""
        with self._db.transaction():
            if self._open:
                yield self._open
                return
            step = self._open = Step(self._db)
            try:
                yield step
            finally:
                self._open = None
            if step.edits:
                self._db.write("DELETE FROM history WHERE undone")
                sql = "INSERT INTO history (name, undone, changes) VALUES (?, 0, ?)"
                latest = self._db.write(sql, name.stored, _packed(step.edits))
                self._db.write("DELETE FROM history WHERE id <= ?", latest - STEPS_KEPT)
                self._outdate_results(step.edits)

    def _next(self, undone: bool) -> tuple[int, str] | None:
        sql = f"SELECT id, name FROM history WHERE undone = ? ORDER BY id {'ASC' if undone else 'DESC'} LIMIT 1"
        return next(iter(self._db.rows(sql, undone)), None)

    def names(self) -> tuple[Fact | None, Fact | None]:
        """The names of the steps that undo and redo would take."""
        back, forward = self._next(undone=False), self._next(undone=True)
        return Fact.from_stored(back[1]) if back else None, Fact.from_stored(forward[1]) if forward else None

    def forget(self) -> None:
        self._db.write("DELETE FROM history")

    def undo(self) -> Changes:
        return self._travel(forward=False)

    def redo(self) -> Changes:
        return self._travel(forward=True)

    def _travel(self, forward: bool) -> Changes:
        with self._db.transaction():
            if not (step := self._next(undone=forward)):
                return Changes()
            edits = _unpacked(self._db.value("SELECT changes FROM history WHERE id = ?", step[0]))
            if forward:
                edits = [self._apply(before, after) for before, after in edits]
            else:
                edits = [self._apply(after, before)[::-1] for before, after in reversed(edits)][::-1]
            sql = "UPDATE history SET undone = ?, changes = ? WHERE id = ?"
            self._db.write(sql, not forward, _packed(edits), step[0])
            self._outdate_results(edits)
        return _changes(edits)

    def _apply(self, old: Any, new: Any) -> Edit:
        """Returns what it really did: a record may have gained a note, say, outside any step."""
        old, new = self._for_present_photo(old), self._for_present_photo(new)
        table = BY_RECORD[type(old or new)]
        key = table.key_of(old or new)
        present = table.get(self._db, *key)
        if new is None:
            table.delete(self._db, *key)
            return present or old, None
        if old and present:
            differing = (field for field in table.fields if getattr(old, field) != getattr(new, field))
            new = present._replace(**{field: getattr(new, field) for field in differing})
        table.save(self._db, new)
        return present, new

    def _for_present_photo(self, record: Any) -> Any:
        if hasattr(record, "photo"):
            return record._replace(photo=self._pictures.present_id(record.photo))
        return record

    def _outdate_results(self, edits: list[Edit]) -> None:
        records = [before or after for before, after in edits]
        log, toggled = KeywordEdits(self._db), [record.id for record in records if isinstance(record, KeywordEdit)]
        for number in toggled:
            log.note_toggled(number)
        if has_doubts := any(isinstance(record, Doubt) for record in records):
            log.note_all_unapplied()  # they reach a photo's later version only while it is said to be the same
        if toggled or has_doubts:
            self.after_keyword_edits()
        store, touched = Concepts(self._db), set(map(_concept_of, records)) - {0}
        # Answers are shared with relatives, and an edit may have made or ended a relation.
        versions = {one for edit in edits for one in edit if isinstance(one, Concept)}
        versions |= set(filter(None, map(store.get, touched - {one.id for one in versions})))
        related = {other.id for one in versions for group in store.relations(one) for other in group}
        for concept in touched | related:
            self._results.outdate(concept)
        for concept in {record.concept for record in records if isinstance(record, Check | Truth)}:
            self._results.forget_outcome(concept)


def _concept_of(record: Any) -> int:
    return record.id if isinstance(record, Concept) else getattr(record, "concept", 0)


def _changes(edits: list[Edit]) -> Changes:
    records = [before or after for before, after in edits]
    photos = [record.photo for record in records if hasattr(record, "photo")]
    concepts = list(dict.fromkeys(filter(None, map(_concept_of, records))))
    is_wide = len(photos) < len(records) or len(concepts) > 1
    has_edits = any(isinstance(record, KeywordEdit) for record in records)
    first = concepts[0] if concepts and not has_edits else None  # an edit is not about the concept that it teaches
    return Changes(first, tuple(dict.fromkeys(photos)), concepts=is_wide, keywords=has_edits)


def _packed(edits: list[Edit]) -> str:
    def fields(record: Any) -> dict[str, Any] | None:
        if isinstance(record, KeywordEdit):  # only `undone` ever differs, and its photos may be thousands
            record = record._replace(pixels=())
        return None if record is None else record._asdict()

    return json.dumps([(BY_RECORD[type(old or new)].name, fields(old), fields(new)) for old, new in edits])


def _unpacked(packed: str) -> list[Edit]:
    return [
        (old and BY_NAME[name].from_fields(old), new and BY_NAME[name].from_fields(new))
        for name, old, new in json.loads(packed)
    ]
