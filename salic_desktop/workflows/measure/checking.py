"""Check photos: a sample that nothing trains on, by which any two classifiers can be compared."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Fact, Note, Problem, Undoable, together
from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.measure.checks import Interval, Measurement, Rankings, draw_checks
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.tuning import DEFAULT
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.concepts import Check, Concept, Truth
from salic_desktop.task import Task
from salic_desktop.workflows.measure import forecasting
from salic_desktop.workflows.teach import deciding, label_files

FIRST_CHECKS, TOP_UP, CHECKS_FROM_TRUTH = 60, 30, 150
FEWEST_CHECKS = 10
LARGEST_SPARED_ROUND = 60


@dataclass(frozen=True)
class CheckedSample:
    """Scores any classifier on a concept's check photos."""

    rows: np.ndarray  # the photos that the checks speak for
    rankings: Rankings
    measurement: Measurement
    checks: int

    def gain(self, pool_scores: np.ndarray) -> Interval:
        return self.measurement.gain(pool_scores[self.rows])


class CannotCheck(SalicError):
    pass


class _NoneLeft(CannotCheck):
    pass


def _seed(library: Library, concept: Concept, task: Task) -> Labels:
    seed = library.loaded(task).labels(forecasting.seed_labels(library, concept))
    if not seed.has_both_sides:
        raise CannotCheck(Problem.NO_SEED())
    return seed


def _rankings(library: Library, concept: Concept, task: Task) -> tuple[np.ndarray, Rankings]:
    loaded, learner = library.loaded(task), learner_for(library, concept, task)
    seed = _seed(library, concept, task)
    truths = library.concepts.truths(concept.id)
    rows = np.setdiff1d(loaded.rows(truths) if truths else np.arange(loaded.pool.size), learner.labels.rows)
    if not len(rows):
        raise CannotCheck(Problem.ALL_LABELLED())
    seed_scores = labels_only(loaded.pool, seed)(loaded.pool.features)
    return rows, Rankings(seed_scores[rows], learner.fit.picture_scores[rows], learner.fit.prevalence)


def draw(library: Library, concept: Concept, task: Task, count: int | None = None) -> int:
    """Set more photos aside for checking, and return how many. Imported true labels answer them at once."""
    task.report(Doing.CHOOSING_CHECKS())
    loaded, (rows, rankings) = library.loaded(task), _rankings(library, concept, task)
    existing, truths = library.concepts.checks(concept.id), library.concepts.truths(concept.id)
    on_page = deciding.undecided(library, concept)
    # An open round is about to be labelled, and so to leave the checks' population. Sparing a huge one would skew it.
    spared = [one.photo for one in on_page if len(on_page) <= LARGEST_SPARED_ROUND]
    taken = np.flatnonzero(np.isin(rows, loaded.rows([one.photo for one in existing] + spared)))
    if count is None:
        count = CHECKS_FROM_TRUTH if truths else TOP_UP if existing else FIRST_CHECKS
        count = min(count, max(FEWEST_CHECKS, (loaded.pool.size - len(existing)) // 3))  # leaves some to learn from
    chosen, chances = draw_checks(rankings, taken, count, library.meta.seed)
    if not len(chosen):
        raise _NoneLeft(Problem.NOTHING_TO_CHECK())
    photos = loaded.photos[rows[chosen]].tolist()
    beliefs = proposals_for(library, concept, task).probabilities(rows[chosen]).tolist()
    task.stop_if_cancelled()
    with library.history.step(Undoable.DRAW_CHECKS(name=concept.name)) as step:
        labelled = library.concepts.labels(concept.id)
        drawn = zip(photos, chances.tolist(), beliefs, strict=True)
        for position, (photo, chance, belief) in enumerate(drawn, len(existing)):
            if photo not in labelled:
                step.put(Check(concept.id, photo, position, chance, truths.get(photo), probability=belief))
        new_checks = loaded.pool.unit_rows(rows[chosen])
        for item in on_page:
            is_twin = (loaded.pool.unit_rows(loaded.rows([item.photo])) @ new_checks.T > DEFAULT.near_duplicate).any()
            if is_twin and item.photo not in labelled and not item.purpose:
                step.delete(item)
    return len(photos)


def import_truth(library: Library, concept: Concept, path: Path, task: Task) -> Fact:
    """Keep true labels where the learner cannot see them, and draw check photos from among them."""
    values, notes = label_files.read_labels(library, path, concept.name)
    _seed(library, concept, task)  # fails, before anything is stored, if there is no seed
    overruled = 0
    with library.history.step(Undoable.IMPORT_TRUTH(name=concept.name)) as step:
        for photo, value in values.items():
            step.put(Truth(concept.id, photo, value))
        for check in library.concepts.checks(concept.id):
            if check.photo in values and not check.answer:
                step.put(check._replace(value=values[check.photo]))
            elif values.get(check.photo, check.value) != check.value:
                overruled += 1
    if overruled:
        notes.append(Note.OWN_CHECKS_STAND(n=overruled))
    try:
        drawn = draw(library, concept, task)
    except _NoneLeft:
        drawn = 0
    kept = Note.TRUTH_KEPT(n=len(values))
    return together(kept, Note.CHECKS_DRAWN(n=drawn), *notes)


def checked_sample(library: Library, concept: Concept, task: Task) -> CheckedSample | None:
    """None until enough check photos, of both sides, are answered."""
    checks, loaded = library.concepts.checks(concept.id), library.loaded(task)
    in_pool = loaded.has(check.photo for check in checks)
    answered = [check for check, known in zip(checks, in_pool, strict=True) if known and check.value is not None]
    if len(answered) < FEWEST_CHECKS or not loaded.labels(forecasting.seed_labels(library, concept)).has_both_sides:
        return None
    rows, rankings = _rankings(library, concept, task)
    check_rows = loaded.rows(check.photo for check in answered)
    inside = np.isin(check_rows, rows)
    values, chances = (
        np.array(column)[inside] for column in ([c.value for c in answered], [c.chance for c in answered])
    )
    if inside.sum() < FEWEST_CHECKS or not values.any():
        return None
    measurement = Measurement(rankings, np.searchsorted(rows, check_rows[inside]), values, chances)
    return CheckedSample(rows, rankings, measurement, len(values))
