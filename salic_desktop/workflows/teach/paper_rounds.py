"""Rounds as the paper has them, on the oracle's side and over the whole library: a seed, a round, a hands-free run."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.facts import Doing, Fact, Note, Problem, Undoable, together
from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.learner import HandsFree, Learner, Stop, Tags
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import require_thing
from salic_desktop.library.loaded import Loaded
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.concepts import HANDS_FREE, ORACLE, REVIEW, Concept, Label, Round, Suggestion
from salic_desktop.task import Task
from salic_desktop.workflows.teach import deciding, pages

SEED_PAGE = 28  # enough for about ten of each side after the curator's corrections
REMARKS = {
    Tags.NONE: Note.NO_TAGS(),
    Tags.FEW_MATCH: Note.FEW_TAGS_MATCH(),
    Tags.MISLEADING: Note.TAGS_MISLEAD(),
}
STOPS = {
    Stop.LIMIT: Note.STOPPED_AT_LIMIT(),
    Stop.UNRELIABLE_TAGS: Note.STOPPED_FOR_TAGS(),
    Stop.EXHAUSTED: Note.STOPPED_EXHAUSTED(),
}


@dataclass(frozen=True)
class RunReport:
    rounds: int
    labels: int
    reason: Stop
    remark: Fact | None

    @property
    def fact(self) -> Fact:
        added = Note.RAN_HANDS_FREE(n=self.rounds, labels=self.labels)
        done = added if self.rounds else Note.NO_LABELS_ADDED()
        return together(done, STOPS[self.reason], self.remark or Note.ALREADY_TAUGHT())


def _prepared(library: Library, concept: Concept, task: Task) -> tuple[Learner, Loaded]:
    prepared = pages.prepared(library, concept, task)
    require_thing(library, concept, task)
    return prepared


def propose_seed(library: Library, concept: Concept, task: Task) -> None:
    """Put likely positives and negatives on round 0's page, in place of any that were left undecided."""
    learner, loaded = _prepared(library, concept, task)
    task.report(Doing.FINDING_LIKELY_PHOTOS())
    barred, checks = pages.off_limits(library, concept, loaded)
    shown = loaded.rows(item.photo for item in deciding.undecided(library, concept))
    batch = learner.propose_seed(SEED_PAGE, library.meta.seed + len(shown), np.append(barred, shown), checks)
    if not len(batch):
        batch = learner.propose_seed(SEED_PAGE, library.meta.seed, barred, checks)
    found_any = batch.positive.any() or learner.labels.values.any()
    note = "" if found_any else Note.NOTHING_MATCHES().stored
    task.stop_if_cancelled()
    pages.put_examples(library, concept, _suggestions(library, concept, task, batch), note)


def next_round(
    library: Library,
    concept: Concept,
    task: Task,
    count: int | None = None,
    blind: bool = False,
) -> list[Suggestion]:
    count = library.settings.batch_size if count is None else count
    if not 1 <= count <= pages.MOST_PHOTOS:
        raise SalicError(Problem.BAD_ROUND_SIZE(most=pages.MOST_PHOTOS))
    learner, loaded = _prepared(library, concept, task)
    task.report(Doing.TRAINING())
    barred, checks = pages.off_limits(library, concept, loaded)
    batch = learner.suggest(count, barred, checks)
    if not len(batch):
        raise SalicError(Problem.NOTHING_TO_SUGGEST(name=concept.name))
    suggested = _suggestions(library, concept, task, batch)
    task.stop_if_cancelled()
    with library.history.step(Undoable.NEXT_ROUND(name=concept.name)) as step:
        number = pages.open_round(library, step, concept)
        items = [item._replace(round=number, blind=blind) for item in suggested]
        note = REMARKS[learner.tags].stored if learner.tags in REMARKS else ""
        deciding.put_page(step, Round(concept.id, number, REVIEW, note), items)
    return items


def run_hands_free(library: Library, concept: Concept, task: Task) -> RunReport:
    """Each round is stored as it ends, so cancelling keeps those already done."""
    learner, loaded = _prepared(library, concept, task)
    limit = library.settings.rounds
    task.report(Doing.RUNNING_HANDS_FREE(), 0, limit)
    remark = REMARKS.get(learner.tags)
    run, rounds, added = HandsFree(learner, limit, *pages.off_limits(library, concept, loaded)), 0, 0
    for batch in run:
        task.report(Doing.RUNNING_HANDS_FREE(), rounds + 1, limit)
        suggested = _suggestions(library, concept, task, batch)
        with library.history.step(Undoable.HANDS_FREE_ROUND(name=concept.name)) as step:
            number = pages.open_round(library, step, concept)
            # The person may have labelled some of these while the round was training.
            taken = {*library.concepts.labels(concept.id), *library.concepts.check_photos(concept.id)}
            items = [item._replace(round=number) for item in suggested if item.photo not in taken]
            deciding.put_page(step, Round(concept.id, number, HANDS_FREE), items)
            for item in items:
                step.put(Label(concept.id, item.photo, item.positive, ORACLE, number))
        learner, rounds, added = run.learner, rounds + 1, added + len(items)
    report = RunReport(rounds, added, run.reason, remark)
    if rounds:
        library.concepts.set_round_note(concept.id, number, report.fact.stored)
    return report


def _suggestions(library: Library, concept: Concept, task: Task, batch: Batch) -> list[Suggestion]:
    try:
        probabilities = proposals_for(library, concept, task).probabilities(batch.rows)
    except NothingToLearnFrom:
        probabilities = None
    return pages.suggestions(library.loaded(task), concept, batch, 0, probabilities)
