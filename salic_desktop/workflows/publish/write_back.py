"""Carrying out a planned write to XMP sidecars, and undoing one. Photos are only ever read."""

from collections.abc import Sequence

from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause, Doing, Fact, Problem
from salic_desktop.library.handle import Library
from salic_desktop.photos.names import storable
from salic_desktop.photos.xmp.reconcile import digest
from salic_desktop.photos.xmp.wants import Edit, Kind
from salic_desktop.store.sidecar_journal import SidecarWrite
from salic_desktop.task import Task
from salic_desktop.workflows.publish.planning import Plan
from salic_desktop.workflows.sidecars import listening, putting, undoing
from salic_desktop.workflows.sidecars.memory import Memory
from salic_desktop.workflows.sidecars.putting import Put
from salic_desktop.workflows.sidecars.visiting import FAILURES, PhotoVisit, Visit, Visitor, left_alone
from salic_desktop.workflows.sidecars.wishes import Options, Wishes

COMMIT_EVERY = 100


def write(library: Library, planned: Plan, task: Task) -> tuple[int, list[Fact]]:
    """How many sidecars changed, and what went wrong with the others. Each is read and reconciled afresh."""
    visitor = Visitor(wishes := Wishes(library, planned.options, planned.tagged))
    putting.settle(wishes.memory)
    # One that was interrupted is finished by this, and one undo takes back both.
    batch = library.meta.unfinished_write or library.sidecar_journal.latest_batch() + 1
    if planned.to_visit:
        library.keyword_edits.note_written()
    latest_edit = library.keyword_edits.latest_time()
    expected = {change.sidecar: change for change in planned.changes}
    written, problems = 0, list(planned.problems)
    for start in range(0, len(planned.to_visit), COMMIT_EVERY):
        task.report(Doing.WRITING_SIDECARS(), start, len(planned.to_visit))
        photos = [visitor.visit(files) for files in planned.to_visit[start : start + COMMIT_EVERY]]
        problems += [problem for photo in photos for problem in photo.problems]
        visits = []
        for visit in (visit for photo in photos for visit in photo.visits if visit.is_changing):
            try:
                _refuse_surprises(visit, expected[visit.path].edits if visit.path in expected else [])
                visits += [visit] * (visit.outcome.content != visit.outcome.found.content)
            except FAILURES as error:
                problems.append(left_alone(visit.path, error))
        failures = _carry_out(wishes.memory, batch, photos, visits)
        written, problems = written + len(visits) - len(failures), problems + failures
    with library.transaction():
        library.meta.unfinished_write = 0
        if not problems and latest_edit:
            library.meta.edits_written = [*library.meta.edits_written, (batch, latest_edit)]
        if planned.covers_all and not problems:
            library.meta.seen_up_to = library.pictures.latest()
    return written, list(dict.fromkeys(problems))


def _refuse_surprises(visit: Visit, planned: Sequence[Edit]) -> None:
    if any(edit.kind == Kind.OWNERS and edit.concept and edit not in planned for edit in visit.outcome.edits):
        raise SalicError(Cause.TAGGED_SINCE_PREVIEW())


def _carry_out(memory: Memory, batch: int, photos: list[PhotoVisit], visits: list[Visit]) -> list[Fact]:
    """The journal has each entry before its file changes, and counts it only afterwards. Returns the problems."""
    library, journal, entries, puts = memory.library, memory.library.sidecar_journal, [], []
    with library.transaction():
        listening.take_in(memory, photos)
        for file, path, _, outcome, _, photo, stamp in visits:
            before, after = outcome.found.content, outcome.content
            entry = SidecarWrite(
                None, batch, file.photo or 0, storable(str(path)), before, digest(after), tuple(outcome.edits)
            )
            entries.append(journal.save(entry))
            puts.append(Put(path, before, after, photo, stamp))
        if visits:
            library.meta.unfinished_write = batch
    failures = putting.put_all(puts)
    with library.transaction():
        for visit, entry, failure in zip(visits, entries, failures, strict=True):
            if failure:
                journal.forget(entry)
            else:
                journal.settle(entry)
                memory.note_written(visit.file, visit.path, visit.outcome)
    return [left_alone(visit.path, failure) for visit, failure in zip(visits, failures, strict=True) if failure]


def undo(library: Library, task: Task) -> tuple[int, list[Fact]]:
    """Take back the latest write. A sidecar that was edited since keeps those edits.

    One that cannot be restored keeps its entry and is tried again each time, but does not hold up earlier writes.
    """
    journal, undoer = library.sidecar_journal, undoing.Undoer(Wishes(library, Options.of(library)))
    batches = journal.batches()
    if not batches:
        raise SalicError(Problem.NOTHING_WRITTEN())
    putting.settle(undoer.memory)
    library.meta.unfinished_write = 0
    for batch in batches:
        ids, has_moved_on = journal.ids(batch), False
        for start in range(0, len(ids), COMMIT_EVERY):
            task.report(Doing.RESTORING_SIDECARS(), start, len(ids))
            has_moved_on |= undoer.take_back(journal.entries(ids[start : start + COMMIT_EVERY]))
        library.meta.edits_written = [one for one in library.meta.edits_written if one[0] < batch]
        if has_moved_on or not ids:
            break
    return undoer.restored, list(undoer.problems.values())
