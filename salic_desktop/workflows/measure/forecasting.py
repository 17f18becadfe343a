"""Predicting a concept's gain from its seed, once, and keeping the prediction."""

import csv
import functools
import hashlib

import numpy as np

from salic_desktop.learning.evidence import last_seed_round
from salic_desktop.learning.measure import forecast
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.measure.forecast import ANSWER_COUNTS, FEATURES, FEWEST_PER_SIDE, Runs
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.shipped import resource
from salic_desktop.store.concepts import Concept, Label
from salic_desktop.store.results import Prediction
from salic_desktop.task import Task

GAIN_TABLE = "gain-runs.csv"
LOCAL_WEIGHT = 4  # one of the library's own concepts counts as this many shipped runs


def seed_labels(library: Library, concept: Concept) -> list[Label]:
    """What gain is measured from: the labels from before the first round, or as soon after as has both sides."""
    given = [label for label in library.concepts.labels(concept.id).values() if label.seen]
    last = last_seed_round(np.array([one.round for one in given], int), np.array([one.value for one in given], bool))
    return sorted(label for label in given if label.round <= last)


def ensure_prediction(library: Library, concept: Concept, task: Task) -> Prediction | None:
    """The stored prediction, made if need be. Until the first round a changed seed gets a new one; then it stands."""
    store = library.concepts
    stored, latest = library.results.prediction(concept.id), store.latest_round(concept.id)
    if stored and latest and latest.number > 0:
        return stored
    seed = seed_labels(library, concept)
    positives = sum(label.value for label in seed)
    about = (
        [(label.photo, label.value, label.source) for label in seed],
        concept.name,
        concept.tags_for,
        concept.tags_against,
        library.meta.revision,
    )
    digest = hashlib.sha256(repr(about).encode()).hexdigest()[:16]
    if stored and stored.seed == digest:
        return stored
    if min(positives, len(seed) - positives) < FEWEST_PER_SIDE:
        return None
    whole = len(seed) == len(store.labels(concept.id))
    learner = learner_for(library, concept, task, None if whole else [label._replace(round=0) for label in seed])
    if min(learner.labels.values.sum(), (~learner.labels.values).sum()) < FEWEST_PER_SIDE:
        return None  # some of the seed's photos are not in the library just now
    features = forecast.seed_features(learner)
    records = [*_shipped_runs(), *_own_runs(library, concept)]
    forecasts = {
        str(answers): list(forecast.forecast(Runs.of(records, answers), features)) for answers in ANSWER_COUNTS
    }
    row = np.array([[features[name] for name in FEATURES]])
    as_paper = float(forecast.predict_as_paper(Runs.of(records, 0), row)[0])
    prediction = Prediction(None, concept.id, digest, features, {**forecasts, "paper": as_paper})
    return library.results.add_prediction(prediction)


def expected_gain(prediction: Prediction, answers: int = 0) -> Interval:
    """Hands-free for no answers. Beyond the largest count that was trained on, it stays level."""
    table = np.array([prediction.forecasts[str(count)] for count in ANSWER_COUNTS])
    return Interval(*(float(np.interp(answers, ANSWER_COUNTS, column)) for column in table.T))


@functools.cache
def _shipped_runs() -> list[dict[str, object]]:
    with resource(GAIN_TABLE).open(encoding="utf-8", newline="") as table:
        return [dict(row) for row in csv.DictReader(table)]


def _own_runs(library: Library, but: Concept) -> list[dict[str, object]]:
    records: list[dict[str, object]] = []
    for concept in library.concepts.all():
        prediction, outcome = library.results.prediction(concept.id), library.results.outcome(concept.id)
        if prediction and outcome and concept.id != but.id:
            nearest = min(ANSWER_COUNTS, key=lambda count: abs(count - outcome.answers))
            about = {"collection": "this library", "concept": f"#{concept.id}"}
            records += [{**about, **prediction.features, f"gain_{nearest}": outcome.gain}] * LOCAL_WEIGHT
    return records
