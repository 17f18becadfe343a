"""Rounds as the paper has them, on the oracle's side and over the whole library: a seed, a round, a hands-free run."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.learner import HandsFree, Learner, Stop, Tags
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import require_thing
from salic_desktop.library.loaded import Loaded
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store.concepts import HANDS_FREE, ORACLE, REVIEW, Concept, Label, Round, Suggestion
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.teach import deciding, pages

SEED_PAGE = 28  # enough for about ten of each side after the curator's corrections
ALREADY_TAUGHT = tr("The classifier already draws on every tag, so this adds little. Your own answers teach it more.")
REMARKS = {
    Tags.USEFUL: "",
    Tags.NONE: tr("No photo has tags, so suggestions follow the pictures alone."),
    Tags.FEW_MATCH: tr(
        "Few or no other photos have a matching tag, so the pictures lead. Edit the concept to name some."
    ),
    Tags.MISLEADING: tr("The photos with matching tags look unlike your examples, so they count for little."),
}
STOPS = {
    Stop.LIMIT: tr("Stopped because it reached the limit of rounds in Settings."),
    Stop.UNRELIABLE_TAGS: tr("Stopped because the tags are no reliable guide to this concept."),
    Stop.EXHAUSTED: tr("Stopped because too few photos are left that are both informative and confidently tagged."),
}


@dataclass(frozen=True)
class RunReport:
    rounds: int
    labels: int
    reason: Stop
    remark: str

    def __str__(self) -> str:
        added = trn(
            self.rounds,
            "1 hands-free round added {labels:,} oracle labels.",
            "{n:,} hands-free rounds added {labels:,} oracle labels.",
            labels=self.labels,
        )
        done = added if self.rounds else tr("Hands-free: no labels added.")
        return sentences(done, STOPS[self.reason], self.remark or ALREADY_TAUGHT)


def _prepared(library: Library, concept: Concept, task: Task) -> tuple[Learner, Loaded]:
    prepared = pages.prepared(library, concept, task)
    require_thing(library, concept, task)
    return prepared


def propose_seed(library: Library, concept: Concept, task: Task) -> None:
    """Put likely positives and negatives on round 0's page, in place of any that were left undecided."""
    learner, loaded = _prepared(library, concept, task)
    task.report(tr("Finding likely photos"))
    barred, checks = pages.off_limits(library, concept, loaded)
    shown = loaded.rows(item.photo for item in deciding.undecided(library, concept))
    batch = learner.propose_seed(SEED_PAGE, library.meta.seed + len(shown), np.append(barred, shown), checks)
    if not len(batch):
        batch = learner.propose_seed(SEED_PAGE, library.meta.seed, barred, checks)
    found_any = batch.positive.any() or learner.labels.values.any()
    note = "" if found_any else pages.NOTHING_MATCHES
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
        raise SalicError(tr("A round has 1 to {most_photos:,} photos.", most_photos=pages.MOST_PHOTOS))
    learner, loaded = _prepared(library, concept, task)
    task.report(tr("Training and ranking"))
    barred, checks = pages.off_limits(library, concept, loaded)
    batch = learner.suggest(count, barred, checks)
    if not len(batch):
        raise SalicError(
            tr("No photo is left to suggest for “{name}”. Import more photos, or export the model.", name=concept.name)
        )
    suggested = _suggestions(library, concept, task, batch)
    task.stop_if_cancelled()
    with library.history.step(tr("Next round of “{name}”", name=concept.name)) as step:
        number = pages.open_round(library, step, concept)
        items = [item._replace(round=number, blind=blind) for item in suggested]
        deciding.put_page(step, Round(concept.id, number, REVIEW, REMARKS[learner.tags]), items)
    return items


def run_hands_free(library: Library, concept: Concept, task: Task) -> RunReport:
    """Each round is stored as it ends, so cancelling keeps those already done."""
    learner, loaded = _prepared(library, concept, task)
    limit = library.settings.rounds
    task.report(tr("Hands-free rounds"), 0, limit)
    remark = REMARKS[learner.tags]
    run, rounds, added = HandsFree(learner, limit, *pages.off_limits(library, concept, loaded)), 0, 0
    for batch in run:
        task.report(tr("Hands-free rounds"), rounds + 1, limit)
        suggested = _suggestions(library, concept, task, batch)
        with library.history.step(tr("Hands-free round of “{name}”", name=concept.name)) as step:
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
        library.concepts.set_round_note(concept.id, number, str(report))
    return report


def _suggestions(library: Library, concept: Concept, task: Task, batch: Batch) -> list[Suggestion]:
    try:
        probabilities = proposals_for(library, concept, task).probabilities(batch.rows)
    except NothingToLearnFrom:
        probabilities = None
    return pages.suggestions(library.loaded(task), concept, batch, 0, probabilities)
