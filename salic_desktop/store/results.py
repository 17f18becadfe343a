"""What has been worked out about each concept, kept so that listing them trains nothing."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from salic_desktop.store.database import Database
from salic_desktop.store.table import Table


class Prediction(NamedTuple):
    id: int | None
    concept: int
    seed: str  # a digest of the labels that it was made from
    features: dict[str, float]
    forecasts: dict[str, Any]


class Outcome(NamedTuple):
    concept: int
    answers: int
    gain: float
    low: float
    high: float
    basis: str = ""


class ProposalSummary(NamedTuple):
    """The figures. The photos themselves are read apart, since a listing needs none."""

    concept: int
    basis: str
    stage: str
    total: int = 0
    unseen: int = 0
    waiting: int = 0
    figures: tuple[float, ...] = ()
    looks: int = 0  # on its next page
    tags_per_look: float = 0  # right ones, expected there
    kind: str = "thing"

    @property
    def trust(self) -> str:
        return self.basis.partition(" ")[2]


class Keyword(NamedTuple):
    """One of the owner's, or an idea from the shipped vocabulary, which no photo has."""

    word: str
    spelling: str
    photos: int
    predicted: float | None
    lacking: float
    learnable: bool
    examples: tuple[int, ...]
    is_parent: bool = False  # it nearly always stands above a finer keyword, as People does
    kind: str = "thing"


class UnnamedFace(NamedTuple):
    """One that recurs, and that no keyword or concept accounts for."""

    number: int
    photos: int
    examples: tuple[int, ...]
    boxes: tuple[list[float], ...]  # where it is in each of those


class CardSubject(NamedTuple):
    """What a card asks about, where that is a face or a whole occasion."""

    concept: int
    photo: int
    box: tuple[float, ...] = ()
    photos: tuple[int, ...] = ()


class Milestone(NamedTuple):
    """Where the whole library stood when a page was chosen."""

    looks: int
    found: float  # right tags, by the figures of that time
    tags_per_look: float  # predicted for that page


PREDICTIONS = Table("predictions", Prediction, ["id"], backed_up=True)
OUTCOMES = Table("outcomes", Outcome, ["concept"])
PROPOSALS = Table("proposals", ProposalSummary, ["concept"])
KEYWORDS = Table("keywords", Keyword, ["word"])
UNNAMED_FACES = Table("unnamed_faces", UnnamedFace, ["number"])
SUBJECTS = Table("subjects", CardSubject, ["concept", "photo"])
MILESTONES = Table("milestones", Milestone, ["looks"])


class Results:
    def __init__(self, db: Database) -> None:
        self._db = db

    def basis(self, concept: int) -> str:
        """Changes whenever something does that the concept's results follow from."""
        revision = self._db.value("SELECT number FROM revisions WHERE concept = ?", concept)
        return f"{revision or 0}:{self._db.meta('revision') or 0}"

    def outdate(self, concept: int) -> None:
        sql = "INSERT INTO revisions (concept, number) VALUES (?, 1) ON CONFLICT DO UPDATE SET number = number + 1"
        self._db.write(sql, concept)
        if (stored := self.latest_proposals(concept)) and stored.kind == "person":  # a face is only one person's
            self._db.write("UPDATE proposals SET basis = '' WHERE kind = 'person'")

    def prediction(self, concept: int) -> Prediction | None:
        """The latest one."""
        return PREDICTIONS.first(self._db, "concept = ? ORDER BY id DESC", concept)

    def add_prediction(self, prediction: Prediction) -> Prediction:
        return prediction._replace(id=PREDICTIONS.save(self._db, prediction._replace(id=None)))

    def outcome(self, concept: int) -> Outcome | None:
        return OUTCOMES.get(self._db, concept)

    def save_outcome(self, outcome: Outcome) -> None:
        OUTCOMES.save(self._db, outcome)

    def forget_outcome(self, concept: int) -> None:
        if self.outcome(concept):
            OUTCOMES.delete(self._db, concept)

    def teaching_mark(self) -> str:
        """Changes with any concept's basis."""
        return f"{self._db.value('SELECT total(number) FROM revisions')}:{self._db.meta('revision') or 0}"

    def note_trust(self, mark: str, trust: str) -> None:
        """How far the owner's keywords were borne out at that mark. Adopted keywords' proposals follow from it."""
        if self._db.meta("trust") != (noted := f"{mark} {trust}"):
            self._db.set_meta("trust", noted)

    def is_current(self, proposals: ProposalSummary) -> bool:
        basis, trust = proposals.basis.partition(" ")[0], proposals.trust
        is_trust_current = not trust or self._db.meta("trust") == f"{self.teaching_mark()} {trust}"
        return basis == self.basis(proposals.concept) and is_trust_current

    def latest_proposals(self, concept: int) -> ProposalSummary | None:
        """They may be behind the labels."""
        return PROPOSALS.get(self._db, concept)

    def proposals(self, concept: int) -> ProposalSummary | None:
        """None unless they are up to date."""
        latest = self.latest_proposals(concept)
        return latest if latest and self.is_current(latest) else None

    def proposals_by_same_answers(self, concept: int) -> ProposalSummary | None:
        """They may be behind the photos and tags."""
        latest, answers = self.latest_proposals(concept), self.basis(concept).partition(":")[0]
        return latest if latest and latest.basis.partition(":")[0] == answers else None

    def proposed_photos(self, concept: int) -> tuple[list[int], list[int]]:
        """The proposals, least sure first; and the likely photos that wait for a look."""
        blobs = next(
            iter(self._db.rows("SELECT photos, to_check FROM proposals WHERE concept = ?", concept)), (b"", b"")
        )
        return np.frombuffer(blobs[0], "<i4").tolist(), np.frombuffer(blobs[1], "<i4").tolist()

    def save_proposals(self, proposals: ProposalSummary, photos: list[int], to_check: list[int]) -> None:
        columns = [*PROPOSALS.columns.values(), "photos", "to_check"]
        sql = f"INSERT OR REPLACE INTO proposals ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        values = (json.dumps(value) if isinstance(value, tuple) else value for value in proposals)
        self._db.write(sql, *values, *(np.array(ids, "<i4").tobytes() for ids in (photos, to_check)))

    def keywords(self) -> list[Keyword]:
        """As of the last survey."""
        return KEYWORDS.select(self._db)

    def save_keywords(self, keywords: Iterable[Keyword]) -> None:
        with self._db.transaction():
            self._db.write("DELETE FROM keywords")
            for keyword in keywords:
                KEYWORDS.save(self._db, keyword)

    def unnamed_faces(self) -> list[UnnamedFace]:
        return UNNAMED_FACES.select(self._db)

    def save_unnamed_faces(self, faces: list[UnnamedFace]) -> None:
        if faces != self.unnamed_faces():
            with self._db.transaction():
                self._db.write("DELETE FROM unnamed_faces")
                for face in faces:
                    UNNAMED_FACES.save(self._db, face)

    def subjects(self, concept: int, photos: Iterable[int]) -> dict[int, CardSubject]:
        condition = "concept = ? AND photo IN (SELECT value FROM json_each(?))"
        return {one.photo: one for one in SUBJECTS.select(self._db, condition, concept, json.dumps(list(photos)))}

    def save_subjects(self, subjects: Iterable[CardSubject]) -> None:
        with self._db.transaction():
            for subject in subjects:
                if subject.box or subject.photos:
                    SUBJECTS.save(self._db, subject)
                elif SUBJECTS.get(self._db, subject.concept, subject.photo):  # the concept was of another kind then
                    SUBJECTS.delete(self._db, subject.concept, subject.photo)

    def milestones(self) -> list[Milestone]:
        return MILESTONES.select(self._db, "1 ORDER BY looks")

    def add_milestone(self, milestone: Milestone) -> None:
        """Any beyond it were undone."""
        with self._db.transaction():
            self._db.write("DELETE FROM milestones WHERE looks > ?", milestone.looks)
            MILESTONES.save(self._db, milestone)
