"""Putting up a concept's next round: the photos most worth a person's time, each with its side and three scores."""

import zlib
from collections.abc import Sequence

import numpy as np

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.facts import Doing, Note, Problem, Undoable
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.pointing import Box, point
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import next_round
from salic_desktop.learning.tagging.next_round import Reason, Stage
from salic_desktop.learning.tagging.scorers import Scorer
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import kind_of
from salic_desktop.library.learners import remember_names
from salic_desktop.library.loaded import Loaded
from salic_desktop.library.tagging import oracle_for, proposals_for
from salic_desktop.store.concepts import HANDS_FREE, REVIEW, SEED, Concept, Round, Suggestion
from salic_desktop.store.results import CardSubject
from salic_desktop.task import Task
from salic_desktop.workflows.teach import annotators, deciding, pages


def open_page(library: Library, concept: Concept) -> list[Suggestion]:
    """What is left to answer. A hands-free round asks nothing."""
    shown = deciding.current_round(library, concept)
    return deciding.undecided(library, concept) if shown and shown.kind != HANDS_FREE else []


def next_page(library: Library, concept: Concept, task: Task, count: int | None = None, blind: bool = False) -> Stage:
    """Unless the concept is done."""
    if count is not None and not 1 <= count <= pages.MOST_PHOTOS:
        raise SalicError(Problem.BAD_PAGE_SIZE(most=pages.MOST_PHOTOS))
    if library.sitting.repeats:
        return Stage.UNDER_WAY if annotators.turn_page(library, concept) else Stage.DONE
    task.report(Doing.CHOOSING_PHOTOS())
    remember_names(library, [] if concept.adopted else [concept])
    is_thing = library.importing or kind_of(library, concept, task) == Kind.THING
    if is_thing and not (concept.adopted and proposals_for(library, concept, task).scorer.is_surveyed):
        pages.prepared(library, concept, task)
    try:
        stage, note = next_round.stage(proposals_for(library, concept, task)), ""
        items = [] if stage == Stage.DONE else _scored_items(library, concept, task, count)
    except NothingToLearnFrom:
        stage, note, items = (
            Stage.EXAMPLES,
            Note.NOTHING_MATCHES().stored,
            _unscored_items(library, concept, task, count),
        )
    task.stop_if_cancelled()
    latest = library.concepts.latest_round(concept.id)
    if stage == Stage.EXAMPLES and (latest is None or latest.kind == SEED):
        pages.put_examples(library, concept, items, note)
    elif items:
        with library.history.step(Undoable.NEXT_ROUND(name=concept.name)) as step:
            number = pages.open_round(library, step, concept)
            numbered = (item._replace(round=number, blind=blind and item.purpose != Reason.AGAIN) for item in items)
            deciding.put_page(step, Round(concept.id, number, REVIEW, note), numbered)
    return stage


def _seed(library: Library, concept: Concept) -> int:
    """Each concept has its own draws, or one unlucky sample would flatter them all."""
    return zlib.crc32(concept.name.encode(), library.meta.seed)


def _scored_items(library: Library, concept: Concept, task: Task, count: int | None) -> list[Suggestion]:
    proposals, oracle = proposals_for(library, concept, task), oracle_for(library, concept, task).log_odds
    cards, reasons = next_round.next_round(proposals, oracle, count, _seed(library, concept))
    items = pages.suggestions(library.loaded(task), concept, cards, 0, proposals.probabilities(cards.rows))
    library.results.save_subjects(_subjects(library.loaded(task), concept, proposals.scorer, cards.rows))
    boxes = _boxes(proposals.scorer, cards.rows)
    chances = proposals.scorer.chances_before_answers(cards.rows)
    return [
        item._replace(purpose=reason, chance=chance, oracle=float(sigmoid(odds)) if odds else None, box=box or ())
        for item, reason, chance, odds, box in zip(items, reasons, chances, oracle[cards.rows], boxes, strict=True)
    ]


def _subjects(loaded: Loaded, concept: Concept, scorer: Scorer, rows: np.ndarray) -> list[CardSubject]:
    return [
        CardSubject(concept.id, photo, tuple(subject.face or ()), tuple(loaded.photos[subject.rows].tolist()))
        for photo, subject in zip(loaded.photos[rows].tolist(), scorer.subjects(rows), strict=True)
    ]


def _boxes(scorer: Scorer, rows: np.ndarray) -> Sequence[Box | None]:
    regions, direction = scorer.pool.regions, scorer.region_direction
    return point(regions.of(rows), direction) if regions and direction is not None else [None] * len(rows)


def _unscored_items(library: Library, concept: Concept, task: Task, count: int | None) -> list[Suggestion]:
    cards, _ = next_round.any_photos(proposals_for(library, concept, task), count, _seed(library, concept))
    return [
        item._replace(purpose=Reason.EXAMPLE) for item in pages.suggestions(library.loaded(task), concept, cards, 0)
    ]
