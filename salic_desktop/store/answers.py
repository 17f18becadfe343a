"""Everything that a person has said about a photo. The log only grows: a label or a check names the answer in force."""

from enum import StrEnum
from typing import NamedTuple

from salic_desktop.store.concepts import OF_PHOTO, PERSON
from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class Purpose(StrEnum):
    """Why the photo was before the person. Format 1 left some “unknown”."""

    EXAMPLE = "example"
    ROUND = "round"
    CHECK = "check"
    BROWSE = "browse"
    AUDIT = "audit"
    CORRECTION = "correction"
    TEACH = "teach"
    MEASURE = "measure"
    CONFIRM = "confirm"  # in the preview of a write
    AGAIN = "again"  # the first answer looked like a slip
    MANAGER = "manager"  # the owner took a written keyword out of a sidecar, or put it back
    SETTLE = "settle"  # a disagreement between annotators
    EDIT = "edit"  # the owner added or removed the keyword here
    FILE = "file"  # from a CSV, for a photo that the app had not asked about


class Answer(NamedTuple):
    id: int
    concept: int
    photo: int
    value: bool | None  # None clears the label
    source: str
    purpose: str
    annotator: str = ""  # empty for the curator
    time: float | None = None  # seconds since 1970
    seconds: float | None = None  # that the person took
    round: int | None = None
    # What the app believed when it asked.
    blind: bool = False
    probability: float | None = None
    chance: float | None = None
    side: bool | None = None
    p_v: float | None = None
    p_t: float | None = None
    p_vt: float | None = None


ANSWERS = Table("answers", Answer, ["id"], backed_up=True)


class Answers:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, answer: Answer) -> None:
        ANSWERS.save(self._db, answer)

    def get(self, answer: int | None) -> Answer | None:
        return ANSWERS.get(self._db, answer)

    def last_said(self, answer: int | None) -> float:
        """When a person last gave that answer in the app, or repeated it. 0 if never."""
        sql = """SELECT max(later.time) FROM answers first JOIN answers later USING (concept, photo, value, annotator)
                 WHERE first.id = ?1 AND later.purpose != ?2 AND (later.id = ?1 OR later.time > first.time)"""
        return float(self._db.value(sql, answer, Purpose.MANAGER) or 0)

    def of(self, concept: int) -> list[Answer]:
        return ANSWERS.select(self._db, "concept = ? ORDER BY time", concept)

    def second_looks(self, concept: int) -> dict[int, bool]:
        """For each photo that was asked about again: did the answer change?"""
        sql = """concept = ?1 AND photo IN (SELECT photo FROM answers WHERE concept = ?1 AND purpose = ?2)
                 ORDER BY time"""
        first, changed = dict[int, bool | None](), dict[int, bool]()
        for answer in ANSWERS.select(self._db, sql, concept, Purpose.AGAIN):
            if answer.purpose == Purpose.AGAIN:
                changed[answer.photo] = answer.value != first.get(answer.photo)
            else:
                first[answer.photo] = answer.value
        return changed

    def on(self, concept: int, photo: int) -> list[Answer]:
        return ANSWERS.select(self._db, "concept = ? AND photo = ? ORDER BY time", concept, photo)

    def mention(self, photo: int) -> bool:
        return ANSWERS.first(self._db, OF_PHOTO, photo) is not None

    def annotators(self) -> list[str]:
        return [name for (name,) in self._db.rows("SELECT DISTINCT annotator FROM answers ORDER BY 1")]

    def first_time(self, concept: int) -> float | None:
        return self._db.value("SELECT min(coalesce(time, 0)) FROM answers WHERE concept = ?", concept)

    def standing(self, concept: int) -> dict[str, dict[int, Answer]]:
        """What each annotator says now, by photo. Settling a disagreement is nobody's own opinion."""
        tables = "labels", "checks", "opinions"
        ids = " UNION ".join(f"SELECT photo, answer FROM {table} WHERE concept = ?1" for table in tables)
        photos = {answer: photo for photo, answer in self._db.rows(ids, concept)}
        found: dict[str, dict[int, Answer]] = {}
        for answer in self.of(concept):
            if answer.id in photos and answer.source == PERSON and answer.purpose != Purpose.SETTLE:
                found.setdefault(answer.annotator, {})[photos[answer.id]] = answer
        return found

    def ids(self) -> set[int]:
        return {answer for (answer,) in self._db.rows("SELECT id FROM answers")}

    def in_force(self) -> set[int]:
        """The ids of those behind the present labels, checks and opinions."""
        sql = """SELECT answer FROM (SELECT concept, answer FROM labels UNION ALL SELECT concept, answer FROM checks
                                     UNION ALL SELECT concept, answer FROM opinions)
                 WHERE answer IS NOT NULL AND concept IN (SELECT id FROM concepts WHERE NOT deleted)"""
        return {answer for (answer,) in self._db.rows(sql)}
