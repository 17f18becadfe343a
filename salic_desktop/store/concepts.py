"""Concepts and what has been recorded about them. Changes that a person can undo go through history.py."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from salic_desktop.store.database import Database

PERSON, BULK, ORACLE = "person", "bulk", "oracle"
SEED, REVIEW, HANDS_FREE = "seed", "review", "hands-free"


class Concept(NamedTuple):
    id: int
    name: str
    tags_for: tuple[str, ...]
    tags_against: tuple[str, ...]
    threshold: float | None


class Label(NamedTuple):
    photo: int
    value: bool
    source: str
    round: int
    proposed: bool  # it was given on a page of suggestions

    @property
    def seen(self) -> bool:
        """A person gave it, or looked it over."""
        return self.source != ORACLE


class Round(NamedTuple):
    number: int
    kind: str
    note: str


class Suggestion(NamedTuple):
    round: int
    photo: int
    positive: bool
    p_v: float
    p_t: float
    p_vt: float
    skipped: bool = False
    blind: bool = False


class Check(NamedTuple):
    photo: int
    chance: float  # of being this photo, in the one draw that picked it
    value: bool | None


class Prediction(NamedTuple):
    seed: str  # a digest of the labels that it was made from
    features: dict[str, float]
    forecasts: dict[str, Any]


class Outcome(NamedTuple):
    answers: int
    gain: float
    low: float
    high: float


class Concepts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Concept]:
        rows = self._db.rows("SELECT id, name, tags_for, tags_against, threshold FROM concepts WHERE NOT deleted")
        return [
            Concept(id, name, tuple(json.loads(pro)), tuple(json.loads(contra)), threshold)
            for id, name, pro, contra, threshold in rows
        ]

    def get(self, concept: int) -> Concept | None:
        return next((found for found in self.all() if found.id == concept), None)

    def reserve(self, name: str) -> int:
        """A concept that is still hidden. Rows are never removed, so what refers to one stays valid."""
        return self._db.write("INSERT INTO concepts VALUES (NULL, ?, '[]', '[]', NULL, 1)", name)

    def labels(self, concept: int, only: Iterable[int] | None = None) -> dict[int, Label]:
        sql = "SELECT photo, value, source, round, proposed FROM labels WHERE concept = ?"
        if only is None:
            rows = self._db.rows(sql, concept)
        else:
            listed = json.dumps(list(map(int, only)))
            rows = self._db.rows(f"{sql} AND photo IN (SELECT value FROM json_each(?))", concept, listed)
        return {photo: Label(photo, bool(yes), source, round, bool(asked)) for photo, yes, source, round, asked in rows}

    def is_judged(self, photo: int) -> bool:
        sql = "SELECT 1 FROM labels WHERE photo = ?1 UNION ALL SELECT 1 FROM checks WHERE photo = ?1 LIMIT 1"
        return bool(self._db.value(sql, photo))

    def label_counts(self, concept: int) -> tuple[int, int, int, int]:
        """The person's yeses, their noes, those accepted in bulk, and the oracle's."""
        sql = """SELECT count(*), count(*) FILTER (WHERE source = ?2), count(*) FILTER (WHERE value AND source = ?2),
                 count(*) FILTER (WHERE source = ?3) FROM labels WHERE concept = ?1"""
        every, given, yes, in_bulk = self._db.rows(sql, concept, PERSON, BULK)[0]
        return yes, given - yes, in_bulk, every - given - in_bulk

    def rounds(self, concept: int) -> list[Round]:
        sql = "SELECT number, kind, note FROM rounds WHERE concept = ? ORDER BY number"
        return [Round(*row) for row in self._db.rows(sql, concept)]

    def latest_round(self, concept: int) -> Round | None:
        sql = "SELECT number, kind, note FROM rounds WHERE concept = ? ORDER BY number DESC LIMIT 1"
        return next((Round(*row) for row in self._db.rows(sql, concept)), None)

    def set_round_note(self, concept: int, number: int, note: str) -> None:
        self._db.write("UPDATE rounds SET note = ? WHERE concept = ? AND number = ?", note, concept, number)

    def suggestions(self, concept: int, round: int | None = None) -> list[Suggestion]:
        first, last = (0, 1 << 62) if round is None else (round, round)
        sql = """SELECT round, photo, positive, p_v, p_t, p_vt, skipped, blind FROM suggestions
                 WHERE concept = ? AND round BETWEEN ? AND ? ORDER BY round, position"""
        return [
            Suggestion(round, photo, bool(positive), p_v, p_t, p_vt, bool(skipped), bool(blind))
            for round, photo, positive, p_v, p_t, p_vt, skipped, blind in self._db.rows(sql, concept, first, last)
        ]

    def reveal_unanswered(self) -> None:
        answered = "SELECT concept, photo FROM labels WHERE source = ?"
        self._db.write(f"UPDATE suggestions SET blind = 0 WHERE blind AND (concept, photo) NOT IN ({answered})", PERSON)

    def skipped(self, concept: int) -> list[int]:
        sql = "SELECT photo FROM suggestions WHERE concept = ? AND skipped"
        return [photo for (photo,) in self._db.rows(sql, concept)]

    def checks(self, concept: int) -> list[Check]:
        rows = self._db.rows("SELECT photo, chance, value FROM checks WHERE concept = ? ORDER BY position", concept)
        return [Check(photo, chance, None if value is None else bool(value)) for photo, chance, value in rows]

    def check_photos(self, concept: int) -> list[int]:
        return [check.photo for check in self.checks(concept)]

    def truths(self, concept: int) -> dict[int, bool]:
        rows = self._db.rows("SELECT photo, value FROM truths WHERE concept = ?", concept)
        return {photo: bool(value) for photo, value in rows}

    def has_truths(self, concept: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM truths WHERE concept = ? LIMIT 1", concept))

    def prediction(self, concept: int) -> Prediction | None:
        """The latest one."""
        sql = "SELECT seed, features, forecasts FROM predictions WHERE concept = ? ORDER BY id DESC LIMIT 1"
        for seed, features, forecasts in self._db.rows(sql, concept):
            return Prediction(seed, json.loads(features), json.loads(forecasts))
        return None

    def add_prediction(self, concept: int, prediction: Prediction) -> None:
        seed, features, forecasts = prediction
        sql = "INSERT INTO predictions VALUES (NULL, ?, ?, ?, ?)"
        self._db.write(sql, concept, seed, json.dumps(features), json.dumps(forecasts))

    def outcome(self, concept: int) -> Outcome | None:
        rows = self._db.rows("SELECT answers, gain, low, high FROM outcomes WHERE concept = ?", concept)
        return Outcome(*rows[0]) if rows else None

    def set_outcome(self, concept: int, outcome: Outcome | None) -> None:
        if outcome is None:
            self._db.write("DELETE FROM outcomes WHERE concept = ?", concept)
        else:
            self._db.write("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?)", concept, *outcome)
