"""Following photos through edits, once a scan has finished, and asking the person where that is in doubt.

Only a finished scan can tell an edit from another photo that was renamed into its place.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Problem, Undoable
from salic_desktop.library.file_names import Matches
from salic_desktop.library.handle import Library
from salic_desktop.photos.capture import WHOLE_SECONDS, same_moment
from salic_desktop.photos.names import caseless, stem_of
from salic_desktop.store import merging
from salic_desktop.store.catalogue import MISSING, OK, REPLACED, File
from salic_desktop.store.concepts import Check, Label, Truth
from salic_desktop.store.database import new_id
from salic_desktop.store.doubts import Doubt
from salic_desktop.store.history import Changes, Step
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import file_tags, folders
from salic_desktop.workflows.ingest.sameness import Verdict, judge, stored_picture

ALIKE_SKETCHES = 0.8
MOST_NAMESAKES = 3  # that are compared with one lost photo
CHUNK = 1000
EVERY = "all"


class Question(NamedTuple):
    doubt: Doubt
    old: File
    new: File


def follow_edits(library: Library, task: Task, scanned: set[int]) -> None:
    for old in task.each(Doing.COMPARING_CHANGED(), library.catalogue.files_to_compare()):
        _follow_in_place(library, old)
    if library.pictures.latest() > library.meta.followed_up_to:
        _follow_moved(library, task)
    with library.transaction():
        if scanned >= set(library.catalogue.roots()):  # or a new photo may have come from a folder that was not
            library.meta.followed_up_to = library.pictures.latest()
        library.meta.followed_up_to_file = library.catalogue.latest_file()


def _has_anything_to_lose(library: Library, file: File) -> bool:
    photo = file.photo or 0
    return (
        _is_judged(library, photo)
        or _has_tags_that_no_file_holds(library, file)
        or bool(library.doubts.earlier_versions(photo) or library.sidecars_seen.of(file.id))
        or library.concepts.was_suggested(photo)
    )


def _has_tags_that_no_file_holds(library: Library, file: File) -> bool:
    """Those from a CSV, and what the owner has added or taken off."""
    photo = file.photo or 0
    return bool(file_tags.from_csv(library, file) or library.overlay.of(photo) or library.owners_edits.of_photo(photo))


def _is_judged(library: Library, photo: int) -> bool:
    return bool(library.concepts.verdicts_on(photo)) or library.answers.mention(photo)


def _readable_files(library: Library, photo: int | None) -> list[File]:
    return [file for file in library.catalogue.files_of(photo or 0) if file.status == OK]


def _follow_in_place(library: Library, old: File) -> None:
    catalogue = library.catalogue
    old = old._replace(photo=library.pictures.present_id(old.photo or 0))
    if not _has_anything_to_lose(library, old):
        catalogue.forget_file(old.id)
        return
    new, copies = catalogue.file_at(old.folder, old.path), _readable_files(library, old.photo)
    renamed = [file for file in copies if (file.id or 0) > library.meta.followed_up_to_file]
    verdict = Verdict.DIFFERENT
    if new and new.photo and new.status == OK:
        verdict = Verdict.SAME if new.photo == old.photo else judge(library, old, new)
        if verdict is Verdict.SAME and renamed and new.photo != old.photo and not same_moment(old.taken, new.taken):
            verdict = Verdict.UNSURE  # as when a burst is numbered anew
    with library.transaction():
        if new and _settle(library, old, new, verdict):
            return
        for heir in (renamed or copies)[:1]:
            file_tags.inherit_tags(library, heir, old)
        if renamed:
            catalogue.forget_file(old.id)
        else:
            catalogue.save_file(old._replace(compared=True))


def _settle(library: Library, old: File, new: File, verdict: Verdict) -> bool:
    """Whether the new file has taken the old one's photo and tags."""
    if verdict is Verdict.DIFFERENT or not (old.photo and new.photo):
        return False
    if new.photo != old.photo:
        is_newcomer = new.photo > library.meta.followed_up_to and not _is_judged(library, new.photo)
        if verdict is Verdict.UNSURE or not is_newcomer:
            for earlier in old.photo, *library.doubts.earlier_versions(old.photo):
                library.doubts.add(earlier, new.photo)
            return False
        library.pictures.merge(old.photo, new.photo, keep_picture=bool(_readable_files(library, old.photo)))
    file_tags.inherit_tags(library, new._replace(photo=old.photo), old)
    library.catalogue.forget_file(old.id)
    return True


def _follow_moved(library: Library, task: Task) -> None:
    """Photos that were both edited and moved or renamed."""
    catalogue = library.catalogue
    plugged_in = {folder.id for folder in catalogue.folders() if folders.is_present(folder.path)}
    lost = []
    for file in catalogue.lost_files():
        if file.folder in plugged_in and _has_anything_to_lose(library, file):
            lost.append(file)
        elif file.is_unread and not _has_anything_to_lose(library, file):
            catalogue.forget_file(file.id)
    newcomers = catalogue.files_of_photos_after(library.meta.followed_up_to) if lost else []
    for old, new in task.each(Doing.LOOKING_FOR_MOVED(), list(_candidates(library, lost, newcomers, task))):
        new = new._replace(photo=library.pictures.present_id(new.photo or 0))
        if _readable_files(library, old.photo) or library.doubts.knows(old.photo or 0, new.photo or 0):
            continue
        if (at_once := same_moment(_second(old), _second(new))) is not False:
            verdict, is_same_size = judge(library, old, new), (old.width, old.height) == (new.width, new.height)
            if verdict is Verdict.SAME and not at_once and is_same_size and not _is_named_after(new, old):
                verdict = Verdict.UNSURE  # it may be the next frame of a still scene
            with library.transaction():
                _settle(library, old, new, verdict)


def _is_named_after(new: File, old: File) -> bool:
    """As IMG_12-edited is after IMG_12, and IMG_123 is not."""
    new_stem, old_stem = (caseless(stem_of(file.path.rpartition("/")[2])) for file in (new, old))
    return bool(re.search(rf"(?<!\d){re.escape(old_stem)}(?!\d)", new_stem))


def _second(file: File) -> str:
    return (file.taken or "")[:WHOLE_SECONDS]


def _candidates(library: Library, lost: list[File], newcomers: list[File], task: Task) -> Iterator[tuple[File, File]]:
    """Those with a lost photo's outline, its time or its name."""
    by_clue: dict[str, list[File]] = defaultdict(list)
    for file in newcomers:
        for clue in _clues(file):
            by_clue[clue].append(file)
    look_alikes = _look_alikes(library, lost, newcomers, task) if newcomers else {}
    for old in lost:
        namesakes = [file for clue in _clues(old) for file in by_clue[clue][:MOST_NAMESAKES]]
        for new in dict.fromkeys(filter(None, [look_alikes.get(old), *namesakes])):
            if (new.folder, new.path) != (old.folder, old.path):  # that pair has been compared
                yield old, new


def _clues(file: File) -> list[str]:
    stem = file.path.rpartition("/")[2].rpartition(".")[0].lower()
    return [f"name {stem}", *([f"time {_second(file)}"] if file.taken else [])]


def _look_alikes(library: Library, lost: list[File], newcomers: list[File], task: Task) -> dict[File, File]:
    from salic_desktop.photos.likeness import sketch

    def sketches(files: list[File]) -> tuple[list[File], np.ndarray]:
        drawn = {file: sketch(picture) for file in files if (picture := stored_picture(library, file.photo))}
        return list(drawn), np.array(list(drawn.values()), np.float32)

    best: dict[File, tuple[float, File]] = {}
    olds, upright = [], []
    for start in task.each(Doing.LOOKING_AT_MISSING(), range(0, len(lost), CHUNK)):
        files, turns = sketches(lost[start : start + CHUNK])
        olds += files
        upright += [one[0] for one in turns]
    for start in task.each(Doing.LOOKING_AT_NEW(), range(0, len(newcomers) if olds else 0, CHUNK // 10)):
        files, turns = sketches(newcomers[start : start + CHUNK // 10])
        cosines = (turns @ np.transpose(upright)).max(axis=1) if files else np.zeros((0, 0))
        for new, old in zip(*np.nonzero(cosines >= ALIKE_SKETCHES), strict=True):
            if cosines[new, old] > best.get(olds[old], (0, None))[0]:
                best[olds[old]] = cosines[new, old], files[new]
    return {old: new for old, (_, new) in best.items()}


def questions(library: Library) -> list[Question]:
    """The doubts on which a label or a tag still depends."""
    found = []
    for doubt in library.doubts.unsettled():
        olds = library.catalogue.every_file_of(doubt.old)
        news = _readable_files(library, library.pictures.present_id(doubt.new))
        if olds and news and news[0].photo != doubt.old:
            has_tags = any(_has_tags_that_no_file_holds(library, file) for file in olds if file.status != OK)
            if has_tags or library.concepts.verdicts_on(doubt.old):
                found.append(Question(doubt, olds[0], news[0]))
    return found


def by_name(library: Library, same: Collection[str], different: Collection[str]) -> dict[Question, bool]:
    """The questions about these files. “all” stands for every file that is not named."""
    asked, matches = questions(library), Matches(library)
    are_same = dict.fromkeys(asked, EVERY in same) if (EVERY in same) != (EVERY in different) else {}
    for name in {*same, *different}:
        if name in same and name in different:
            raise SalicError(Problem.SAME_AND_DIFFERENT(name=name))
        photos = {file.photo for file in matches.files(name)}
        about = [question for question in asked if question.new.photo in photos]
        if not about and name != EVERY:
            raise SalicError(Problem.NOT_IN_DOUBT(name=name))
        are_same |= dict.fromkeys(about, name in same)
    return are_same


def answer(library: Library, are_same: Mapping[Question, bool]) -> Changes:
    """Where a photo is the same, its labels and tags pass to its new file."""
    with library.history.step(Undoable.SETTLE_CHANGED(n=len(are_same))) as step:
        for (doubt, _, new), same in are_same.items():
            step.put(doubt._replace(same=same))
            if same:
                _pass_on(library, step, doubt.old, new)
        # Only now, since one photo may have passed to several edits.
        for old in {question.doubt.old for question, same in are_same.items() if same}:
            for verdict in (
                []
                if _readable_files(library, old)
                else [*library.concepts.verdicts_on(old), *library.concepts.opinions_on(old)]
            ):
                step.delete(verdict)
        library.catalogue.update_backups()
    return Changes(concepts=True, files=True)


def _pass_on(library: Library, step: Step, old: int, new: File) -> None:
    assert new.photo is not None
    present = {(one.concept, isinstance(one, Truth)): one for one in library.concepts.verdicts_on(new.photo)}
    for verdict in library.concepts.verdicts_on(old):
        rival = present.get((verdict.concept, isinstance(verdict, Truth)))
        if rival is None or (_is_a_persons(verdict) and not _is_a_persons(rival)):
            step.put(_moved(library, verdict, new.photo, rival))
    for opinion in library.concepts.opinions_on(old):
        if given := library.answers.get(opinion.answer):
            library.answers.add(given := given._replace(id=new_id(), photo=new.photo))
            step.put(opinion._replace(photo=new.photo, answer=given.id))
    for removal in library.owners_edits.of_photo(old):
        library.owners_edits.add(removal._replace(photo=new.photo))
    for file in library.catalogue.every_file_of(old):
        if file.status != OK:
            file_tags.inherit_tags(library, new, file)
        if file.status == MISSING:  # it is now listed only while it has a label, as after an undo
            library.catalogue.save_file(file._replace(status=REPLACED, compared=True))


def _is_a_persons(verdict: Label | Check | Truth) -> bool:
    return not isinstance(verdict, Truth) and verdict.answer is not None


def _moved(library: Library, verdict: Label | Check | Truth, photo: int, rival: object) -> Label | Check | Truth:
    if isinstance(verdict, Truth):
        return verdict._replace(photo=photo)
    if given := library.answers.get(verdict.answer):
        library.answers.add(given := given._replace(id=new_id(), photo=photo))
    moved = verdict._replace(photo=photo, answer=given.id if given else None)
    return merging.in_place_of(rival if isinstance(rival, Label | Check) else None, moved)
