"""SALIC rounds: a seed page, a page to review, or a hands-free run."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.learner import HandsFree, Learner, Stop, Tags
from salic_desktop.learning.scores import sigmoid
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for, remember_names
from salic_desktop.library.loaded import Loaded
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import HANDS_FREE, ORACLE, REVIEW, SEED, Concept, Label, Round, Suggestion
from salic_desktop.store.history import Step
from salic_desktop.task import Task
from salic_desktop.wording import counted
from salic_desktop.workflows.measure import forecasting
from salic_desktop.workflows.teach import deciding

SEED_PAGE = 28  # enough for about ten of each side after the curator's corrections
TAGGED_FIRST = 24
MAX_BATCH = 1000
ALREADY_TAUGHT = "The classifier already draws on the tags. Answering a round will teach it more."
REMARKS = {
    Tags.USEFUL: "",
    Tags.NONE: "No photo has tags, so suggestions follow the pictures alone.",
    Tags.FEW_MATCH: "Few or no other photos have a matching tag, so the pictures lead. Edit the concept to name some.",
    Tags.MISLEADING: "The photos with matching tags do not look like your examples, so those tags are being ignored.",
}
STOPS = {
    Stop.LIMIT: "it reached the limit of rounds in Settings",
    Stop.UNRELIABLE_TAGS: "the tags are no reliable guide to this concept",
    Stop.EXHAUSTED: "too few photos are left that are both informative and confidently tagged",
    Stop.DISAGREED: "the next round disagreed with your labels, and was discarded",
    Stop.SETTLED: "the last round barely changed the classifier",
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
        remark = self.remark or ("" if self.rounds else ALREADY_TAUGHT)
        return f"Hands-free: {done}. Stopped because {STOPS[self.reason]}. {remark}".strip()


def propose_seed(library: Library, concept: Concept, task: Task) -> None:
    """Put likely positives and negatives on round 0's page, in place of any that were left undecided."""
    learner, loaded = _prepared(library, concept, task)
    task.report("Finding likely photos")
    barred, checks = _off_limits(library, concept, loaded)
    shown = loaded.rows(item.photo for item in deciding.undecided(library, concept))
    batch = learner.propose_seed(SEED_PAGE, library.meta.seed + len(shown), np.append(barred, shown), checks)
    if not len(batch):
        batch = learner.propose_seed(SEED_PAGE, library.meta.seed, barred, checks)
    found_any = batch.positive.any() or learner.labels.values.any()
    note = "" if found_any else "No tag matches this name. Say yes to any that show it, or find some under Photos."
    task.stop_if_cancelled()
    with library.history.step(f"Propose examples of “{concept.name}”") as step:
        _drop_page(library, step, concept, 0)
        deciding.put_page(step, Round(concept.id, 0, SEED, note), _suggestions(loaded, learner, concept, batch, 0))


def next_round(
    library: Library, concept: Concept, task: Task, count: int | None = None, blind: bool = False
) -> list[Suggestion]:
    count = library.settings.batch_size if count is None else count
    if not 1 <= count <= MAX_BATCH:
        raise SalicError(f"A round has 1 to {MAX_BATCH:,} photos.")
    learner, loaded = _prepared(library, concept, task)
    task.report("Training and ranking")
    batch = learner.suggest(count, *_off_limits(library, concept, loaded))
    if not len(batch):
        raise SalicError(f"No photo is left to suggest for “{concept.name}”. Import more photos, or export the model.")
    forecasting.ensure_prediction(library, concept, task)
    task.stop_if_cancelled()
    with library.history.step(f"Next round of “{concept.name}”") as step:
        number = _open_round(library, step, concept)
        items = [item._replace(blind=blind) for item in _suggestions(loaded, learner, concept, batch, number)]
        deciding.put_page(step, Round(concept.id, number, REVIEW, REMARKS[learner.tags]), items)
    return items


def run_hands_free(library: Library, concept: Concept, task: Task) -> RunReport:
    """Each round is stored as it ends, so cancelling keeps those already done."""
    learner, loaded = _prepared(library, concept, task)
    limit = library.settings.rounds
    task.report("Hands-free rounds", 0, limit)
    remark = REMARKS[learner.tags]
    forecasting.ensure_prediction(library, concept, task)
    run, rounds, added = HandsFree(learner, limit, *_off_limits(library, concept, loaded)), 0, 0
    for batch in run:
        task.report("Hands-free rounds", rounds + 1, limit)
        with library.history.step(f"Hands-free round of “{concept.name}”") as step:
            number = _open_round(library, step, concept)
            # The person may have labelled some of these while the round was training.
            taken = {*library.concepts.labels(concept.id), *library.concepts.check_photos(concept.id)}
            items = [item for item in _suggestions(loaded, learner, concept, batch, number) if item.photo not in taken]
            deciding.put_page(step, Round(concept.id, number, HANDS_FREE), items)
            for item in items:
                step.put(Label(concept.id, item.photo, item.positive, ORACLE, number))
        learner, rounds, added = run.learner, rounds + 1, added + len(items)
    report = RunReport(rounds, added, run.reason, remark)
    if rounds:
        library.concepts.set_round_note(concept.id, number, str(report))
    return report


def _prepared(library: Library, concept: Concept, task: Task) -> tuple[Learner, Loaded]:
    """While an import runs, it first reads the concept's labelled photos, and some that carry its word."""
    remember_names(library, [concept])
    if importing := library.importing:
        library.loaded(task)
        words = fold(concept.name), *concept.tags_for
        tagged = sorted(set().union(*map(library.tags.photos_with_word, words)))
        wanted = [*library.concepts.labels(concept.id), *tagged[:: 1 + len(tagged) // TAGGED_FIRST]]
        importing.read_first([photo for photo in wanted if not library.pictures.is_encoded(photo)], task)
    loaded = library.loaded(task, afresh=True)
    return learner_for(library, concept, task), loaded


def _off_limits(library: Library, concept: Concept, loaded: Loaded) -> tuple[np.ndarray, np.ndarray]:
    """The rows that were skipped, and those of the check photos."""
    checks = library.concepts.check_photos(concept.id)
    return loaded.rows(library.concepts.skipped(concept.id)), loaded.rows(checks)


def _open_round(library: Library, step: Step, concept: Concept) -> int:
    """The next round's number. A review page on which nothing was decided gives up its own."""
    latest = library.concepts.latest_round(concept.id)
    if latest is None or latest.kind != REVIEW:
        return latest.number + 1 if latest else 1
    labelled = any(label.round == latest.number for label in library.concepts.labels(concept.id).values())
    if labelled or any(item.skipped for item in deciding.page(library, concept)):
        return latest.number + 1
    _drop_page(library, step, concept, latest.number)
    return latest.number


def _drop_page(library: Library, step: Step, concept: Concept, number: int) -> None:
    for item in library.concepts.suggestions(concept.id, number):
        if not item.skipped:
            step.delete(item)


def _suggestions(loaded: Loaded, learner: Learner, concept: Concept, batch: Batch, number: int) -> list[Suggestion]:
    try:
        beliefs = sigmoid(learner.fit.scores[batch.rows]).tolist()
    except NothingToLearnFrom:
        beliefs = [None] * len(batch)
    scores = np.column_stack([batch.p_v, batch.p_t, batch.p_vt]).tolist()
    return [
        Suggestion(concept.id, number, photo, place, bool(batch.positive[place]), *scores[place])._replace(
            probability=beliefs[place]
        )
        for place, photo in enumerate(loaded.photos[batch.rows].tolist())
    ]
