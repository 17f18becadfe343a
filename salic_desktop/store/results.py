"""What has been worked out about each concept, kept so that listing them trains nothing."""

from typing import Any, NamedTuple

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


class StoredModel(NamedTuple):
    concept: int
    basis: str
    encoder: str
    bias: float
    weights: bytes  # little-endian float32, over the encoder's vectors


class Proposals(NamedTuple):
    """The figures. The photos themselves are read apart, since a listing needs none."""

    concept: int
    basis: str
    total: int
    precision: float | None = None
    precision_low: float | None = None
    recall: float | None = None
    done: bool = False


PREDICTIONS = Table("predictions", Prediction, ["id"], backed_up=True)
OUTCOMES = Table("outcomes", Outcome, ["concept"])
MODELS = Table("models", StoredModel, ["concept"])
PROPOSALS = Table("proposals", Proposals, ["concept"])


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

    def model(self, concept: int) -> StoredModel | None:
        """The latest one, which may be behind the labels."""
        return MODELS.first(self._db, "concept = ? AND encoder = ?", concept, self._db.meta("encoder"))

    def save_model(self, model: StoredModel) -> None:
        MODELS.save(self._db, model)

    def proposals(self, concept: int) -> Proposals | None:
        """None unless they are up to date."""
        return PROPOSALS.first(self._db, "concept = ? AND basis = ?", concept, self.basis(concept))

    def proposed_photos(self, concept: int) -> bytes:
        """Their ids as little-endian int32, least sure first."""
        return bytes(self._db.value("SELECT photos FROM proposals WHERE concept = ?", concept) or b"")

    def save_proposals(self, proposals: Proposals, photos: bytes) -> None:
        columns = [*PROPOSALS.columns.values(), "photos"]
        sql = f"INSERT OR REPLACE INTO proposals ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        self._db.write(sql, *proposals, photos)
