"""Predicting a concept's gain from its seed, once, and keeping the prediction."""

import csv
import functools
import hashlib

import numpy as np

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.evidence import NO_LABELS, NO_ROWS, last_seed_round
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.measure import forecast
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.measure.forecast import ANSWER_COUNTS, FEWEST_PER_SIDE, PAPER_FEATURES, Runs
from salic_desktop.learning.measure.hindsight import Hindsight
from salic_desktop.learning.tagging import policy
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import kind_of
from salic_desktop.library.learners import learner_for
from salic_desktop.library.tagging import proposals_with
from salic_desktop.shipped import resource
from salic_desktop.store.concepts import PERSON, Concept, Label
from salic_desktop.store.results import Prediction
from salic_desktop.task import Task

GAIN_TABLE = "gain-runs.csv"
SEED_SIZE, STAND_INS = "seed_size", 10  # the second is for each side
LOCAL_WEIGHT = 4  # one of the library's own concepts counts as this many shipped runs


def seed_labels(library: Library, concept: Concept) -> list[Label]:
    """What gain is measured from: the first page's answers, with any examples from before it."""
    given = [label for label in library.concepts.labels(concept.id).values() if label.seen]
    last = last_seed_round(np.array([one.round for one in given], int), np.array([one.value for one in given], bool))
    return sorted(label for label in given if label.round <= last)


def ensure_prediction(library: Library, concept: Concept, task: Task) -> Prediction | None:
    """The stored prediction, made if need be. It follows the seed until a later round begins, and then stands."""
    stored, latest = library.results.prediction(concept.id), library.concepts.latest_round(concept.id)
    seed = seed_labels(library, concept)
    if kind_of(library, concept, task) != Kind.THING:
        return _foreseen(library, concept, task, seed, stored)
    size = len(seed) if _is_enough([label.value for label in seed]) else 0
    if stored and stored.features and latest and latest.number > 0 and stored.features.get(SEED_SIZE, size) >= size:
        return stored
    seed = seed if size else _seed_from_keywords(library, concept, task)
    about = [(one.photo, one.value, one.source) for one in seed], concept.name, concept.tags_for, concept.tags_against
    digest = hashlib.sha256(repr((*about, library.meta.revision)).encode()).hexdigest()[:16]
    if stored and stored.seed == digest:
        return stored
    is_whole = size and size == len(library.concepts.labels(concept.id))
    learner = (
        learner_for(library, concept, task, None if is_whole else [label._replace(round=0) for label in seed])
        if seed
        else None
    )
    if learner is None or not _is_enough(learner.labels.values.tolist()):  # some photos may be away just now
        return None
    try:
        features = forecast.seed_features(learner) | {SEED_SIZE: size}
    except NothingToLearnFrom:
        return None
    records = [*_shipped_runs(), *_own_runs(library, concept)]
    forecasts = {
        str(answers): list(forecast.forecast(Runs.of(records, answers), features)) for answers in ANSWER_COUNTS
    }
    as_paper = None
    if all(name in features for name in PAPER_FEATURES):
        as_paper = float(
            forecast.predict_as_paper(Runs.of(records, 0), np.array([[features[name] for name in PAPER_FEATURES]]))[0]
        )
    prediction = Prediction(None, concept.id, digest, features, {**forecasts, "paper": as_paper})
    return library.results.add_prediction(prediction)


def _foreseen(
    library: Library, concept: Concept, task: Task, seed: list[Label], stored: Prediction | None
) -> Prediction | None:
    """The shipped runs are all of things. A person's or an occasion's follows from what is in doubt after the seed."""
    digest = f"{kind_of(library, concept, task)} {[(one.photo, one.value) for one in seed]}"
    digest = hashlib.sha256(digest.encode()).hexdigest()[:16]
    if not seed or (stored and stored.seed == digest):
        return stored if seed else None
    first = proposals_with(library, concept, task, seed)
    hindsight, scorer = Hindsight(first, library.loaded(task).labels(seed), NO_LABELS), first.scorer
    asked = NO_ROWS if first.questions is None else first.questions.rows
    settled = [
        subject.rows if len(subject.rows) else [row] for row, subject in zip(asked, scorer.subjects(asked), strict=True)
    ]
    forecasts = {
        str(count): list(hindsight.foreseen(scorer.scores, np.concatenate([NO_ROWS, *settled[:count]])))
        for count in ANSWER_COUNTS
    }
    return library.results.add_prediction(Prediction(None, concept.id, digest, {}, {**forecasts, "paper": None}))


def _is_enough(values: list[bool]) -> bool:
    """A few of each side, or a whole page of one."""
    return min(values.count(True), values.count(False)) >= FEWEST_PER_SIDE or len(values) >= policy.SHORT_PAGE


def _seed_from_keywords(library: Library, concept: Concept, task: Task) -> list[Label]:
    """Until an adopted keyword has had a page, the owner's own photos stand in for one. They are never stored."""
    if not concept.adopted:
        return []
    loaded, random = library.loaded(task), np.random.default_rng(library.meta.seed)
    carries = np.isin(loaded.photos, library.tags.photos_with([concept.word], 1))
    sides = {True: loaded.photos[carries], False: loaded.photos[loaded.pool.tagged & ~carries]}
    drawn = {value: random.permutation(photos)[:STAND_INS].tolist() for value, photos in sides.items()}
    return sorted(Label(concept.id, photo, value, PERSON, 0) for value, photos in drawn.items() for photo in photos)


def expected_gain(prediction: Prediction, answers: int = 0) -> Interval:
    """Hands-free for no answers. Beyond the largest count that was trained on, it stays level."""
    counts = [count for count in ANSWER_COUNTS if str(count) in prediction.forecasts]
    table = np.array([prediction.forecasts[str(count)] for count in counts])
    return Interval(*(float(np.interp(answers, counts, column)) for column in table.T))


@functools.cache
def _shipped_runs() -> list[dict[str, object]]:
    with resource(GAIN_TABLE).open(encoding="utf-8", newline="") as table:
        return [dict(row) for row in csv.DictReader(table)]


def _own_runs(library: Library, but: Concept) -> list[dict[str, object]]:
    records: list[dict[str, object]] = []
    for concept in library.concepts.all():
        prediction, outcome = library.results.prediction(concept.id), library.results.outcome(concept.id)
        if prediction and prediction.features and outcome and concept.id != but.id:
            nearest = min(ANSWER_COUNTS, key=lambda count: abs(count - outcome.answers))
            about = {"collection": "this library", "concept": f"#{concept.id}"}
            records += [{**about, **prediction.features, f"gain_{nearest}": outcome.gain}] * LOCAL_WEIGHT
    return records
