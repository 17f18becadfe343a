"""Carrying out a planned write to XMP sidecars, and undoing one. Photos are only ever read."""

import os
from pathlib import Path
from typing import NamedTuple

from salic_desktop.atomic import write_in_place
from salic_desktop.errors import SalicError, describe
from salic_desktop.library.handle import Library
from salic_desktop.photos import own_record
from salic_desktop.photos.names import Neighbours, stem_of
from salic_desktop.photos.tags import IMPLIED, SIDECAR, TAKEN_OUT, WRITTEN, Tag, is_marked, is_same_keyword
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.store.catalogue import File
from salic_desktop.store.sidecar_journal import Kind, SidecarWrite, TagEdit
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import file_tags
from salic_desktop.workflows.publish import managers, revising
from salic_desktop.workflows.publish.planning import Change, Plan, origin_of
from salic_desktop.workflows.publish.revising import Signer, content_of, digest
from salic_desktop.workflows.teach import taken_out

COMMIT_EVERY = 50
FAILURES = SalicError, OSError, ValueError


class _Revision(NamedTuple):
    change: Change
    before: bytes | None
    after: bytes | None
    edits: list[TagEdit]


def write(library: Library, planned: Plan, task: Task) -> tuple[int, list[str]]:
    """How many sidecars changed, and what went wrong with the others."""
    journal, signer = library.sidecar_journal, Signer(library)
    batch, written, problems = journal.latest_batch() + 1, 0, list(planned.problems)
    taken_out.note(library, planned.from_manager)
    for start in range(0, len(planned.changes), COMMIT_EVERY):
        task.report("Writing sidecars", start, len(planned.changes))
        revisions = []
        for change in planned.changes[start : start + COMMIT_EVERY]:
            try:
                revisions.append(_revise(library, signer, change, planned.options.manager))
            except FAILURES as error:
                problems.append(f"{change.sidecar} was left alone: {describe(error)}.")
        revisions = [revision for revision in revisions if revision.after != revision.before]
        with library.transaction():
            for change, before, after, edits in revisions:
                entry = SidecarWrite(batch, str(change.sidecar), change.file.photo or 0, before, digest(after))
                journal.record(entry, edits)
        failures = {
            one.change.sidecar: failure for one in revisions if (failure := _put(one.change.sidecar, one.after))
        }
        with library.transaction():
            for change, _, _, edits in revisions:
                if change.sidecar in failures:
                    journal.forget(batch, str(change.sidecar))
                else:
                    _remember(library, change.file, edits)
        problems += [f"{path} was left alone: {failure}." for path, failure in failures.items()]
        written += len(revisions) - len(failures)
    return written, problems


def _revise(library: Library, signer: Signer, change: Change, manager: managers.Manager) -> _Revision:
    """From the sidecar as it is now, which may have changed since the plan."""
    before, photo = content_of(change.sidecar), library.locate(change.file)
    if before is not None and not os.access(change.sidecar, os.W_OK):
        raise SalicError("it is read-only")
    sidecar, origin = Sidecar(before), origin_of(change.file, change.others)
    edits = revising.needed_edits(signer, sidecar, change.intent)
    is_adding = any(edit.added for edit in edits)
    is_whole = sidecar.follows_all or not (before or b"").strip()
    if not sidecar.origin and before and library.sidecar_journal.made_and_left(digest(before), change.file.photo or 0):
        sidecar.take_lists_for_copies()
        is_whole = True
    # darktable and digiKam show no embedded keyword once IMG.jpg.xmp is there. Other readers do, until it has its own.
    is_short = stem_of(change.sidecar.name) == stem_of(photo.name)
    falls_back = manager.id == managers.IMMICH or (is_short and manager.id != managers.DIGIKAM)
    if is_whole or sidecar.origin or (is_adding and falls_back and not sidecar.has_keyword_lists):
        if sidecar.origin != origin and photo.exists():
            record = own_record.of(photo, filter(None, map(content_of, change.others)))
            sidecar.follow(record, origin, is_whole)
    elif is_adding:
        sidecar.seed_lists()
    elif not edits:
        return _Revision(change, before, before, [])
    return _Revision(change, before, revising.apply(signer, sidecar, edits), edits)


def _put(path: Path, content: bytes | None) -> str:
    """Returns why it failed, if it did."""
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            write_in_place(path, content)
    except OSError as error:
        return error.strerror or describe(error)
    return ""


def _remember(library: Library, file: File, edits: list[TagEdit]) -> None:
    """The library's own view of the sidecar, as the next scan would find it."""
    known = file_tags.stored(library, file)
    for edit in sorted(edits, key=lambda edit: edit.added):
        stale = (SIDECAR, TAKEN_OUT, WRITTEN) if is_marked(edit.tag) else (SIDECAR, TAKEN_OUT)
        known = [tag for tag in known if not (tag.source in stale and is_same_keyword(tag.text, edit.tag))]
        if edit.added and edit.kind == Kind.OWNERS:
            known.append(Tag(edit.tag, SIDECAR))
        elif edit.added and edit.kind in (Kind.CLAIMED, Kind.UNRECORDED):
            had = {tag.text for tag in known}
            known += [Tag(level, IMPLIED) for level in edit.tag.split("|")[:-1] if level not in had]
            known += [Tag(edit.tag, SIDECAR), Tag(edit.tag, WRITTEN)]
    file_tags.save(library, file, known)


def undo(library: Library, task: Task) -> tuple[int, list[str]]:
    """Take back the latest write. A sidecar that was edited since keeps those edits.

    One that cannot be restored keeps its record and is tried again each time, but does not hold up earlier writes.
    """
    journal, signer, restored, problems = library.sidecar_journal, Signer(library), 0, dict[str, str]()
    if not (batches := journal.batches()):
        raise SalicError("No tags have been written from this library.")
    for batch in batches:
        has_moved_on = False
        paths = [path for path in journal.paths(batch) if path not in problems]
        for start in range(0, len(paths), COMMIT_EVERY):
            task.report("Restoring sidecars", start, len(paths))
            with library.transaction():
                for entry, edits in (journal.entry(batch, path) for path in paths[start : start + COMMIT_EVERY]):
                    try:
                        restored += _restore(library, signer, entry, edits)
                        journal.forget(batch, entry.path)
                    except FAILURES as error:
                        problems[entry.path] = f"{entry.path} was left alone: {describe(error)}."
                        journal.mark_stuck(entry)
                    has_moved_on |= not entry.stuck or entry.path not in problems
        if has_moved_on:
            break
    return restored, list(problems.values())


def _restore(library: Library, signer: Signer, entry: SidecarWrite, edits: list[TagEdit]) -> int:
    opposite, restored = [edit._replace(added=not edit.added) for edit in edits], 0
    for file, path in _whereabouts(library, entry):
        current = content_of(path)
        if digest(current) == entry.after_digest:
            content = entry.before
        elif current is None or not current.strip() or current == entry.before:
            # The write never got there, or the owner has removed or emptied it since.
            content = None if entry.before is None else current
        else:
            content = revising.apply(signer, Sidecar(current), opposite)
        if content != current:
            if failure := _put(path, content):
                raise SalicError(failure)
            restored += 1
        if file:
            _remember(library, file, opposite)
    return restored


def _whereabouts(library: Library, entry: SidecarWrite) -> list[tuple[File | None, Path]]:
    """The sidecar where it was written, or wherever it has followed its photo to."""
    path, files = Path(entry.path), library.catalogue.files_of(entry.photo)
    places = {file: place for file in files if (place := library.locate(file)).is_file()}
    beside = [
        file for file, place in places.items() if place.parent == path.parent and path.name.startswith(place.stem)
    ]
    if path.exists() or beside:
        return [(next(iter(beside), None), path)]
    if not places:
        raise SalicError("its photo is not where it was. Plug its drive in, or rescan, and undo again")
    found: list[tuple[File | None, Path]] = []
    for file, place in places.items():
        names = Neighbours(other.name for other in place.parent.iterdir()).own_xmp(place.name)
        found += [(file, place.with_name(name)) for name in names or [f"{place.name}.xmp"]]
    return found
