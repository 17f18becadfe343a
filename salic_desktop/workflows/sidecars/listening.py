"""Taking in what the owner did in their photo manager: a written keyword that they took out is a no."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence

from salic_desktop.facts import Doing, Fact, Note, Undoable
from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import TAKEN_OUT, WRITTEN
from salic_desktop.photos.xmp.sightings import State
from salic_desktop.store.answers import Answer, Purpose
from salic_desktop.store.concepts import PERSON, Concept
from salic_desktop.store.database import new_id
from salic_desktop.task import Task
from salic_desktop.workflows.sidecars import putting
from salic_desktop.workflows.sidecars.memory import Memory
from salic_desktop.workflows.sidecars.visiting import PhotoVisit, Visitor, by_photo
from salic_desktop.workflows.sidecars.wishes import Options, Wishes
from salic_desktop.workflows.teach import deciding

COMMIT_EVERY = 500


def take_in(memory: Memory, photos: Sequence[PhotoVisit]) -> list[bool]:
    """Store what was seen and heard, as one step of undo. Returns the answers that now count."""
    library = memory.library
    said: dict[Concept, dict[int, bool]] = defaultdict(dict)
    with library.transaction():
        for one in photos:
            for key, (value, stands) in one.heard.items():
                concept = memory.concepts[key]
                verdict = library.concepts.verdict(concept.id, one.photo)
                if stands and not (verdict and verdict.answer and verdict.value == value):
                    said[concept][one.photo] = value
                else:  # it changes no label, but is logged so that it is never heard again
                    library.answers.add(
                        Answer(new_id(), concept.id, one.photo, value, PERSON, Purpose.MANAGER, time=time.time())
                    )
            for file, ending in one.vanished:
                library.sidecars_seen.forget(file.id, ending)
            for visit in one.visits:
                if visit.outcome.seen_if_left != visit.seen:
                    memory.save(visit.file, visit.path, visit.outcome.seen_if_left)
        _follow_reversals(library, photos)
        if said:
            deciding.answer_many(library, said, Purpose.MANAGER, Undoable.HEAR_MANAGER())
    return [value for values in said.values() for value in values.values()]


def _follow_reversals(library: Library, photos: Sequence[PhotoVisit]) -> None:
    for file, edit in (pair for one in photos for pair in one.overruled):
        library.overlay.note_reversed(edit, file.pixels)
    library.overlay.catch_up()


def after_scan(library: Library, task: Task, read: Collection[int] | None) -> list[Fact]:
    """For the files that have been `read` again, or else all. Returns notes for the curator."""
    tags = library.tags
    concerned = library.sidecars_seen.files() | tags.files_marked(WRITTEN)
    concerned |= {file for _, file in tags.of_photos(library.overlay.all())}
    # A concept may have been made since one of these was first seen.
    concerned = (concerned if read is None else concerned.intersection(read)) | tags.files_marked(TAKEN_OUT)
    if not concerned and not library.sidecar_journal.unsettled():
        return []
    visitor = Visitor(wishes := Wishes(library, Options.of(library)))
    putting.settle(wishes.memory)
    groups = list(by_photo(library.catalogue.files_with_ids(concerned)).values())
    news = [one for files in task.each(Doing.READING_SIDECARS(), groups) if (one := visitor.visit(files)).has_news]
    overwritten = sum(map(_newly_overwritten, news))
    return notes(take_in(wishes.memory, news), overwritten)


def _newly_overwritten(photo: PhotoVisit) -> int:
    count = 0
    for visit in photo.visits:
        was_held = {one.claim for one in visit.seen.sightings if one.state == State.HELD}
        still_known = {one.claim for one in visit.outcome.sightings if one.state != State.OVERWRITTEN}
        count += len(was_held - still_known)
    return count


def notes(answers: Sequence[bool], overwritten: int) -> list[Fact]:
    noes, yeses = answers.count(False), answers.count(True)
    said = (
        noes and Note.TAKEN_OUT_THERE(n=noes),
        yeses and Note.PUT_BACK_THERE(n=yeses),
        overwritten and Note.SAVED_OVER(n=overwritten),
        overwritten and Note.SAVING_OVER_IS_NO_ANSWER(),
    )
    return [note for note in said if isinstance(note, Fact)]
