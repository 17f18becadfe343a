"""Everything that a person has said about a photo. The log only grows: a label or a check names the answer in force."""

from enum import StrEnum
from typing import NamedTuple

from salic_desktop.store.concepts import OF_PHOTO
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
    CONFIRM = "confirm"
    AGAIN = "again"  # the first answer looked like a slip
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

    def mention(self, photo: int) -> bool:
        return ANSWERS.first(self._db, OF_PHOTO, photo) is not None

    def ids(self) -> set[int]:
        return {answer for (answer,) in self._db.rows("SELECT id FROM answers")}

    def in_force(self) -> set[int]:
        """The ids of those behind the present labels and checks."""
        sql = """SELECT answer FROM (SELECT concept, answer FROM labels UNION ALL SELECT concept, answer FROM checks)
                 WHERE answer IS NOT NULL AND concept IN (SELECT id FROM concepts WHERE NOT deleted)"""
        return {answer for (answer,) in self._db.rows(sql)}
