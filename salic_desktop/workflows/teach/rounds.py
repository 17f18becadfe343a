"""SALIC rounds: a seed page, a page to review, or a hands-free run."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.learning.learner import HandsFree, Stop, Tags
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import HANDS_FREE, ORACLE, REVIEW, Concept, Label, Round, Suggestion
from salic_desktop.task import Task
from salic_desktop.wording import counted
from salic_desktop.workflows.measure import forecasting
from salic_desktop.workflows.teach import deciding, pages

SEED_PAGE = 28  # enough for about ten of each side after the curator's corrections
MAX_BATCH = 1000
ALREADY_TAUGHT = "The classifier already draws on every tag, so this adds little. Your own answers teach it more."
REMARKS = {
    Tags.USEFUL: "",
    Tags.NONE: "No photo has tags, so suggestions follow the pictures alone.",
    Tags.FEW_MATCH: "Few or no other photos have a matching tag, so the pictures lead. Edit the concept to name some.",
    Tags.MISLEADING: "The photos with matching tags look unlike your examples, so they count for little.",
}
STOPS = {
    Stop.LIMIT: "it reached the limit of rounds in Settings",
    Stop.UNRELIABLE_TAGS: "the tags are no reliable guide to this concept",
    Stop.EXHAUSTED: "too few photos are left that are both informative and confidently tagged",
}


@dataclass(frozen=True)
class RunReport:
    rounds: int
    labels: int
    reason: Stop
    remark: str

    def __str__(self) -> str:
        done = f"{counted(self.rounds, 'round')} added {self.labels} oracle labels"
        done = done if self.rounds else "no labels added"
        return f"Hands-free: {done}. Stopped because {STOPS[self.reason]}. {self.remark or ALREADY_TAUGHT}"


def propose_seed(library: Library, concept: Concept, task: Task) -> None:
    """Put likely positives and negatives on round 0's page, in place of any that were left undecided."""
    learner, loaded = pages.prepared(library, concept, task)
    task.report("Finding likely photos")
    barred, checks = pages.off_limits(library, concept, loaded)
    shown = loaded.rows(item.photo for item in deciding.undecided(library, concept))
    batch = learner.propose_seed(SEED_PAGE, library.meta.seed + len(shown), np.append(barred, shown), checks)
    if not len(batch):
        batch = learner.propose_seed(SEED_PAGE, library.meta.seed, barred, checks)
    found_any = batch.positive.any() or learner.labels.values.any()
    note = "" if found_any else "No tag matches this name. Say yes to any that show it, or find some under Photos."
    task.stop_if_cancelled()
    pages.put_examples(library, concept, pages.suggestions(loaded, learner, concept, batch, 0), note)


def next_round(
    library: Library,
    concept: Concept,
    task: Task,
    count: int | None = None,
    blind: bool = False,
    only_missing: bool = False,
) -> list[Suggestion]:
    """`only_missing` leaves out the photos that have the keyword already, so that every look may find a tag."""
    count = library.settings.batch_size if count is None else count
    if not 1 <= count <= MAX_BATCH:
        raise SalicError(f"A round has 1 to {MAX_BATCH:,} photos.")
    learner, loaded = pages.prepared(library, concept, task)
    task.report("Training and ranking")
    barred, checks = pages.off_limits(library, concept, loaded)
    batch = learner.suggest(count, np.append(barred, np.flatnonzero(learner.carries_name & only_missing)), checks)
    if not len(batch):
        raise SalicError(f"No photo is left to suggest for “{concept.name}”. Import more photos, or export the model.")
    forecasting.ensure_prediction(library, concept, task)
    task.stop_if_cancelled()
    with library.history.step(f"Next round of “{concept.name}”") as step:
        number = pages.open_round(library, step, concept)
        items = [item._replace(blind=blind) for item in pages.suggestions(loaded, learner, concept, batch, number)]
        deciding.put_page(step, Round(concept.id, number, REVIEW, REMARKS[learner.tags]), items)
    return items


def run_hands_free(library: Library, concept: Concept, task: Task) -> RunReport:
    """Each round is stored as it ends, so cancelling keeps those already done."""
    learner, loaded = pages.prepared(library, concept, task)
    limit = library.settings.rounds
    task.report("Hands-free rounds", 0, limit)
    remark = REMARKS[learner.tags]
    forecasting.ensure_prediction(library, concept, task)
    run, rounds, added = HandsFree(learner, limit, *pages.off_limits(library, concept, loaded)), 0, 0
    for batch in run:
        task.report("Hands-free rounds", rounds + 1, limit)
        with library.history.step(f"Hands-free round of “{concept.name}”") as step:
            number = pages.open_round(library, step, concept)
            # The person may have labelled some of these while the round was training.
            taken = {*library.concepts.labels(concept.id), *library.concepts.check_photos(concept.id)}
            items = [
                item for item in pages.suggestions(loaded, learner, concept, batch, number) if item.photo not in taken
            ]
            deciding.put_page(step, Round(concept.id, number, HANDS_FREE), items)
            for item in items:
                step.put(Label(concept.id, item.photo, item.positive, ORACLE, number))
        learner, rounds, added = run.learner, rounds + 1, added + len(items)
    report = RunReport(rounds, added, run.reason, remark)
    if rounds:
        library.concepts.set_round_note(concept.id, number, str(report))
    return report
