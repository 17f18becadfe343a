"""Concepts and what has been recorded about them. Changes that a person can undo go through history.py."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from salic_desktop.facts import Fact
from salic_desktop.store.database import Database, new_id
from salic_desktop.store.table import Table

PERSON, BULK, ORACLE = "person", "bulk", "oracle"
SEED, REVIEW, HANDS_FREE = "seed", "review", "hands-free"
# The purposes of a round's photos that count as evidence. “confirm” is from library format 3, and has no real scores.
SAMPLED = "purpose IN ('teach', 'measure', 'confirm')"


class Concept(NamedTuple):
    id: int
    name: str
    tags_for: tuple[str, ...] = ()
    tags_against: tuple[str, ...] = ()
    threshold: float | None = None
    deleted: bool = False
    uid: int = 0
    description: str = ""
    promise: float | None = None  # the share of its tags that must be right; 1 for confirmed photos only
    keyword: str = ""  # the tag that it writes, if that is not the library's own spelling of its name
    exclusive_group: str = ""  # a photo shows at most one concept of a group
    adopted: bool = False  # it began as one of the owner's keywords
    carried: dict[str, list[float]] = {}  # noqa: RUF012  (another library's classifier, by its encoder)
    boxes: dict[str, list[float]] = {}  # noqa: RUF012  (where the curator pointed, by the digest of the picture)
    kind: str = ""  # thing, person or occasion, where the curator has overruled the app's guess
    heir: int = 0  # the uid of the concept that it was merged into, which answers for its written tags

    def __hash__(self) -> int:
        return hash((self.id, self.name))

    @property
    def word(self) -> str:
        """What its keyword is among the learner's words."""
        return (self.keyword.rpartition("|")[2] or self.name).lower()

    @property
    def above(self) -> list[str]:
        return self.keyword.lower().split("|")[:-1]


class Relations(NamedTuple):
    """By the hierarchy of the keywords, and by exclusive groups."""

    parents: list[Concept]
    children: list[Concept]
    rivals: list[Concept]


class Label(NamedTuple):
    """What training is told about a photo now."""

    concept: int
    photo: int
    value: bool
    source: str
    round: int
    proposed: bool = False  # it was given on a page of suggestions
    answer: int | None = None  # None for the oracle's

    @property
    def seen(self) -> bool:
        """A person gave it, or looked it over."""
        return self.source != ORACLE


class Round(NamedTuple):
    concept: int
    number: int
    kind: str
    note: str = ""  # a stored fact

    @property
    def remark(self) -> Fact | None:
        return Fact.from_stored(self.note)


class Suggestion(NamedTuple):
    concept: int
    round: int
    photo: int
    position: int
    positive: bool
    p_v: float
    p_t: float
    p_vt: float
    skipped: bool = False
    blind: bool = False
    probability: float | None = None  # the classifier's, when it was suggested
    purpose: str = ""  # why it is there; empty in the paper's own rounds, whose side is the oracle's
    chance: float | None = None  # for an adopted keyword: that the owner would have written it
    oracle: float | None = None  # that it shows the concept, by its company alone; None if it has none
    box: tuple[float, ...] = ()  # the part of the picture that speaks most for the concept, if one does

    @property
    def has_scores(self) -> bool:
        return self.purpose not in ("confirm", "check")

    @property
    def oracles_view(self) -> tuple[bool, float] | None:
        """The oracle's own side and how sure it is of that, if it took one."""
        if self.purpose:
            return None if self.oracle is None else (self.oracle > 0.5, max(self.oracle, 1 - self.oracle))
        return (self.positive, self.p_t) if self.round and self.p_t > 0.5 else None


class Check(NamedTuple):
    concept: int
    photo: int
    position: int
    chance: float  # of being this photo, in the one draw that picked it
    value: bool | None = None
    answer: int | None = None  # None where an imported true label gave the value
    probability: float | None = None  # the classifier's, when it was drawn


class Truth(NamedTuple):
    concept: int
    photo: int
    value: bool


class Opinion(NamedTuple):
    """An annotator's answer for a photo whose label is another's."""

    concept: int
    photo: int
    annotator: str
    value: bool
    answer: int


CONCEPTS = Table("concepts", Concept, ["id"], backed_up=True)
LABELS = Table("labels", Label, ["concept", "photo"], backed_up=True)
ROUNDS = Table("rounds", Round, ["concept", "number"], backed_up=True)
SUGGESTIONS = Table("suggestions", Suggestion, ["concept", "round", "photo"], backed_up=True)
CHECKS = Table("checks", Check, ["concept", "photo"], backed_up=True)
OPINIONS = Table("opinions", Opinion, ["concept", "photo", "annotator"], backed_up=True)
TRUTHS = Table("truths", Truth, ["concept", "photo"], backed_up=True)

# These tables' keys start with the concept, so this lets a search by photo use them.
OF_PHOTO = "concept IN (SELECT id FROM concepts) AND photo = ?"


class LabelCounts(NamedTuple):
    yes: int  # a person's
    no: int
    in_bulk: int
    from_oracle: int

    @property
    def has_any(self) -> bool:
        """That a person gave or looked over."""
        return self.yes + self.no + self.in_bulk > 0


class Concepts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Concept]:
        return CONCEPTS.select(self._db, "NOT deleted")

    def each_adopted(self) -> Iterator[Concept]:
        """Each is read only when it is reached."""
        ids = self._db.rows("SELECT id FROM concepts WHERE adopted AND NOT deleted")
        return filter(None, (self.get(id) for (id,) in ids))

    def deleted(self) -> list[Concept]:
        """Those with labels first, and then the newest."""
        order = "EXISTS (SELECT 1 FROM labels WHERE concept = concepts.id) DESC, id DESC"
        return CONCEPTS.select(self._db, f"deleted ORDER BY {order}")

    def get(self, concept: int) -> Concept | None:
        return CONCEPTS.first(self._db, "id = ? AND NOT deleted", concept)

    def reserve(self, name: str, uid: int | None = None) -> Concept:
        """A concept that is still hidden. Rows are never removed, so what refers to one stays valid."""
        with self._db.transaction():
            number = self._db.value("SELECT coalesce(max(id), 0) + 1 FROM concepts")
            CONCEPTS.save(self._db, concept := Concept(number, name, deleted=True, uid=uid or new_id()))
        return concept

    def labels(self, concept: int, only: Iterable[int] | None = None) -> dict[int, Label]:
        if only is None:
            labels = LABELS.select(self._db, "concept = ?", concept)
        else:
            condition = "concept = ? AND photo IN (SELECT value FROM json_each(?))"
            labels = LABELS.select(self._db, condition, concept, json.dumps(list(map(int, only))))
        return {label.photo: label for label in labels}

    def answered(self, concept: int) -> dict[int, bool]:
        """What a person has said, one by one."""
        sql = """SELECT photo, value FROM labels WHERE concept = ?1 AND source = ?2
                 UNION ALL SELECT photo, value FROM checks WHERE concept = ?1 AND answer IS NOT NULL"""
        return {photo: bool(value) for photo, value in self._db.rows(sql, concept, PERSON)}

    def others_yeses(self, concept: int) -> list[tuple[int, int]]:
        """Concept and photo, for a person's yeses to every other concept."""
        sql = """SELECT concept, photo FROM labels WHERE value AND source = ?
                 AND concept IN (SELECT id FROM concepts WHERE NOT deleted AND id != ?)"""
        return self._db.rows(sql, PERSON, concept)

    def count_looks(self) -> int:
        sql = """SELECT (SELECT count(*) FROM labels WHERE concept = concepts.id AND source = ?)
                 + (SELECT count(answer) FROM checks WHERE concept = concepts.id) FROM concepts WHERE NOT deleted"""
        return sum(count for (count,) in self._db.rows(sql, PERSON))

    def surveyed_answers(self) -> list[tuple[int, int, float, bool]]:
        """Concept, photo, the survey's chance and the answer, from adopted keywords' finished rounds."""
        sql = f"""SELECT concept, suggestions.round, photo, chance, iif(source = ?, value, NULL)
                 FROM suggestions LEFT JOIN labels USING (concept, photo) WHERE chance IS NOT NULL AND NOT skipped
                 AND {SAMPLED} AND concept IN (SELECT id FROM concepts WHERE NOT deleted)"""
        rows = self._db.rows(sql, PERSON)
        unfinished = {(concept, number) for concept, number, *_, value in rows if value is None}
        return [(row[0], *row[2:]) for row in rows if row[:2] not in unfinished]

    def opinions(self, concept: int, photo: int | None = None) -> list[Opinion]:
        if photo is None:
            return OPINIONS.select(self._db, "concept = ?", concept)
        return OPINIONS.select(self._db, "concept = ? AND photo = ?", concept, photo)

    def opinions_on(self, photo: int) -> list[Opinion]:
        """In every concept."""
        return OPINIONS.select(self._db, OF_PHOTO, photo)

    def disputed(self, concept: int) -> list[int]:
        """The photos on which annotators differ, and that nobody has settled."""
        sql = """SELECT DISTINCT opinions.photo FROM opinions
                 LEFT JOIN labels USING (concept, photo) LEFT JOIN checks USING (concept, photo)
                 JOIN answers ON answers.id = coalesce(checks.answer, labels.answer)
                 WHERE opinions.concept = ? AND opinions.value != answers.value
                 AND purpose NOT IN ('settle', 'manager')"""
        return [photo for (photo,) in self._db.rows(sql, concept)]

    def relations(self, concept: Concept) -> Relations:
        sql = "NOT deleted AND id != ?1 AND (?2 OR instr(keyword, '|') OR exclusive_group != '')"
        others = CONCEPTS.select(self._db, sql, concept.id, "|" in concept.keyword)
        return Relations(
            [other for other in others if other.word in concept.above],
            [other for other in others if concept.word in other.above],
            [other for other in others if other.exclusive_group and other.exclusive_group == concept.exclusive_group],
        )

    def verdict(self, concept: int, photo: int) -> Label | Check | None:
        return CHECKS.get(self._db, concept, photo) or LABELS.get(self._db, concept, photo)

    def verdicts_on(self, photo: int) -> list[Label | Check | Truth]:
        """In every concept."""
        return [
            *LABELS.select(self._db, OF_PHOTO, photo),
            *CHECKS.select(self._db, OF_PHOTO, photo),
            *TRUTHS.select(self._db, OF_PHOTO, photo),
        ]

    def was_suggested(self, photo: int) -> bool:
        sql = "SELECT 1 FROM suggestions WHERE (concept, round) IN (SELECT concept, number FROM rounds) AND photo = ?"
        return bool(self._db.value(sql, photo))

    def label_counts(self, concept: int) -> LabelCounts:
        sql = """SELECT count(*), count(*) FILTER (WHERE source = ?2), count(*) FILTER (WHERE value AND source = ?2),
                 count(*) FILTER (WHERE source = ?3) FROM labels WHERE concept = ?1"""
        every, given, yes, in_bulk = self._db.rows(sql, concept, PERSON, BULK)[0]
        return LabelCounts(yes, given - yes, in_bulk, every - given - in_bulk)

    def rounds(self, concept: int) -> list[Round]:
        return ROUNDS.select(self._db, "concept = ? ORDER BY number", concept)

    def round(self, concept: int, number: int) -> Round | None:
        return ROUNDS.get(self._db, concept, number)

    def latest_round(self, concept: int) -> Round | None:
        return ROUNDS.first(self._db, "concept = ? ORDER BY number DESC", concept)

    def set_round_note(self, concept: int, number: int, note: str) -> None:
        with self._db.transaction():
            if stored := ROUNDS.get(self._db, concept, number):
                ROUNDS.save(self._db, stored._replace(note=note))

    def suggestions(self, concept: int, round: int | None = None) -> list[Suggestion]:
        if round is None:
            return SUGGESTIONS.select(self._db, "concept = ? ORDER BY round, position", concept)
        return SUGGESTIONS.select(self._db, "concept = ? AND round = ? ORDER BY position", concept, round)

    def sureness(self, concept: int) -> dict[int, float]:
        """For each label that a person did not give, the P(S|T) that it was suggested with."""
        sql = """SELECT photo, p_t FROM labels JOIN suggestions USING (concept, round, photo)
                 WHERE concept = ? AND source != ?"""
        return dict(self._db.rows(sql, concept, PERSON))

    def unfinished_rounds(self, concept: int) -> list[int]:
        sql = f"""SELECT DISTINCT round FROM suggestions WHERE concept = ?1 AND {SAMPLED} AND NOT skipped
                 AND photo NOT IN (SELECT photo FROM labels WHERE concept = ?1 AND source = ?2)"""
        return [number for (number,) in self._db.rows(sql, concept, PERSON)]

    def reveal_unanswered(self) -> None:
        unanswered = "blind AND (concept, photo) NOT IN (SELECT concept, photo FROM labels WHERE source = ?)"
        with self._db.transaction():
            for item in SUGGESTIONS.select(self._db, unanswered, PERSON):
                SUGGESTIONS.save(self._db, item._replace(blind=False))

    def skipped(self, concept: int) -> list[int]:
        sql = "SELECT photo FROM suggestions WHERE concept = ? AND skipped"
        return [photo for (photo,) in self._db.rows(sql, concept)]

    def checks(self, concept: int) -> list[Check]:
        return CHECKS.select(self._db, "concept = ? ORDER BY position", concept)

    def check_photos(self, concept: int) -> list[int]:
        return [check.photo for check in self.checks(concept)]

    def truths(self, concept: int) -> dict[int, bool]:
        rows = self._db.rows("SELECT photo, value FROM truths WHERE concept = ?", concept)
        return {photo: bool(value) for photo, value in rows}

    def has_truths(self, concept: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM truths WHERE concept = ? LIMIT 1", concept))
