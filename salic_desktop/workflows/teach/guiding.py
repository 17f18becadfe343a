"""The guided path's next page: first examples, a round while rounds pay, or a confirm sheet."""

import contextlib

import numpy as np

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import next_round, policy
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.learning.tagging.policy import FULL_PAGE
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tagging.survey_scorer import SurveyScorer
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.library.loaded import Loaded
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import HANDS_FREE, REVIEW, SEED, SHEET, Concept, Round, Suggestion
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking, forecasting
from salic_desktop.workflows.teach import annotators, deciding, pages, rounds

NO_SCORES = 0.5, 0.5, 0.5
CHECK_SHARE, CHECKS_WANTED = 0.15, 15  # of a sheet, and in all


def open_page(library: Library, concept: Concept) -> list[Suggestion]:
    """What is left to answer. A hands-free round asks nothing."""
    shown = deciding.current_round(library, concept)
    return deciding.undecided(library, concept) if shown and shown.kind != HANDS_FREE else []


def next_page(library: Library, concept: Concept, task: Task, count: int | None = None, blind: bool = False) -> Stage:
    """Puts up the page that is most worth a person's time, unless the concept is done."""
    if count is not None and not 1 <= count <= rounds.MAX_BATCH:
        raise SalicError(f"A page has 1 to {rounds.MAX_BATCH:,} photos.")
    if library.sitting.repeats:
        return Stage.CONFIRM if annotators.turn_page(library, concept) else Stage.DONE
    task.report("Choosing the next photos")
    if concept.adopted and (surveyed := proposals_for(library, concept, task)).scorer.is_pretested:
        if (stage := next_round.stage(surveyed)) != Stage.DONE:
            _put_keyword_sheet(
                library, concept, task, surveyed, min(count or FULL_PAGE, next_round.plan(surveyed).looks)
            )
        return stage
    _, loaded = pages.prepared(library, concept, task)
    proposals, latest = proposals_for(library, concept, task), library.concepts.latest_round(concept.id)
    try:
        stage = next_round.stage(proposals, _pages_since_round(library, concept, proposals))
    except NothingToLearnFrom:
        _look_around(library, concept, task, proposals, count or FULL_PAGE)
        return Stage.EXAMPLES
    if stage == Stage.ROUND:
        rounds.next_round(library, concept, task, count, blind, only_missing=True)
    elif stage == Stage.EXAMPLES and (latest is None or latest.kind == SEED):
        _put_examples(library, concept, task, proposals, loaded, count or FULL_PAGE)
    elif stage != Stage.DONE:
        _put_sheet(library, concept, task, proposals, loaded, count or FULL_PAGE)
    return stage


def _pages_since_round(library: Library, concept: Concept, proposals: Proposals) -> int:
    used = set(proposals.scorer.labels.seen.rounds.tolist())
    kinds = [one.kind for one in reversed(library.concepts.rounds(concept.id)) if one.number in used]
    return kinds.index(REVIEW) if REVIEW in kinds else policy.ROUND_EVERY


def _put_keyword_sheet(library: Library, concept: Concept, task: Task, proposals: Proposals, count: int) -> None:
    assert isinstance(proposals.scorer, SurveyScorer)
    rows = next_round.sheet(proposals, count, library.meta.seed)
    rows = rows[np.argsort(-proposals.scores[rows], kind="stable")]
    chances, surveyed = (
        proposals.calibration.chances_at(proposals.scores[rows]),
        sigmoid(proposals.scorer.surveyed[rows]),
    )
    photos, side = library.loaded(task).photos[rows].tolist(), bool(chances.mean() >= 0.5)
    task.stop_if_cancelled()
    with library.history.step(f"Next photos to confirm for “{concept.name}”") as step:
        number = pages.open_round(library, step, concept)
        items = (
            Suggestion(concept.id, number, photo, place, side, *NO_SCORES)._replace(
                probability=float(chances[place]),
                purpose=Purpose.AGAIN if rows[place] in proposals.slips else Purpose.CONFIRM,
                chance=float(surveyed[place]),
            )
            for place, photo in enumerate(photos)
        )
        deciding.put_page(step, Round(concept.id, number, SHEET), items)


def _look_around(library: Library, concept: Concept, task: Task, proposals: Proposals, count: int) -> None:
    """With no word and no example to go by, any photos will do."""
    latest, loaded = library.concepts.latest_round(concept.id), library.loaded(task)
    if latest is None or latest.kind == SEED:
        rounds.propose_seed(library, concept, task)
        return
    batch = learner_for(library, concept, task).propose_seed(
        count, library.meta.seed, *pages.off_limits(library, concept, loaded)
    )
    with library.history.step(f"Propose examples of “{concept.name}”") as step:
        number = pages.open_round(library, step, concept)
        items = pages.suggestions(loaded, learner_for(library, concept, task), concept, batch, number)
        deciding.put_page(
            step, Round(concept.id, number, SHEET), (one._replace(purpose=Purpose.CONFIRM) for one in items)
        )


def _put_examples(
    library: Library, concept: Concept, task: Task, proposals: Proposals, loaded: Loaded, count: int
) -> None:
    batch = (
        learner_for(library, concept, task)
        .scored[next_round.examples(proposals, count, library.meta.seed)]
        .on_side(proposals.scores > 0)
    )
    task.stop_if_cancelled()
    pages.put_examples(
        library, concept, pages.suggestions(loaded, learner_for(library, concept, task), concept, batch, 0)
    )


def _put_sheet(
    library: Library, concept: Concept, task: Task, proposals: Proposals, loaded: Loaded, count: int
) -> None:
    forecasting.ensure_prediction(library, concept, task)
    checks = loaded.rows(_checks_to_ask(library, concept, task, round(CHECK_SHARE * count)))
    rows = np.setdiff1d(next_round.sheet(proposals, count - len(checks), library.meta.seed), checks)
    rows = np.append(rows, checks)
    rows = rows[np.argsort(-proposals.scores[rows], kind="stable")]
    is_check = np.isin(rows, loaded.rows(library.concepts.check_photos(concept.id)))
    purposes = np.select([np.isin(rows, proposals.slips), is_check], [Purpose.AGAIN, Purpose.CHECK], Purpose.CONFIRM)
    # The whole sheet is presumed to be on one side, so that the person clicks only the few that are not.
    side = np.full(loaded.pool.size, proposals.calibration.chances_at(proposals.scores[rows]).mean() >= 0.5)
    task.stop_if_cancelled()
    with library.history.step(f"Next photos to confirm for “{concept.name}”") as step:
        number = pages.open_round(library, step, concept)
        items = pages.suggestions(
            loaded,
            learner_for(library, concept, task),
            concept,
            learner_for(library, concept, task).scored[rows].on_side(side),
            number,
        )
        items = [item._replace(purpose=purpose) for item, purpose in zip(items, purposes.tolist(), strict=True)]
        deciding.put_page(step, Round(concept.id, number, SHEET), items)


def _checks_to_ask(library: Library, concept: Concept, task: Task, most: int) -> list[int]:
    """A few on each sheet, until there are enough to measure the actual gain."""
    store = library.concepts
    answered = sum(check.value is not None for check in store.checks(concept.id))
    wanted = min(CHECKS_WANTED, library.loaded(task).pool.size // 10) - answered
    most = min(most, wanted)
    if most <= 0 or store.has_truths(concept.id):
        return []

    def unanswered() -> list[int]:
        skipped = set(store.skipped(concept.id))
        return [one.photo for one in store.checks(concept.id) if one.value is None and one.photo not in skipped]

    if not unanswered():
        with contextlib.suppress(checking.CannotCheck):
            # All at once and early: later, a rare concept has no matches left to draw.
            checking.draw(library, concept, task, wanted)
    return unanswered()[:most]
