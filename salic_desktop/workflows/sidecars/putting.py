"""Putting new content in place. After a kill or a power cut a sidecar is wholly old or new, and the journal knows."""

import contextlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from salic_desktop import atomic, system
from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause
from salic_desktop.photos import scan, sidecars
from salic_desktop.photos.names import Neighbours, has_photo_suffix, unstored
from salic_desktop.photos.xmp.reconcile import digest
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.store.catalogue import OK, File
from salic_desktop.workflows.sidecars.memory import Memory, ending_of, unpack_edits, unpack_seen
from salic_desktop.workflows.sidecars.visiting import FAILURES

WRITERS = 8  # threads, which spend their time waiting for the disk


class Put(NamedTuple):
    path: Path
    before: bytes | None
    after: bytes | None  # None removes it
    photo: Path | None = None  # that must still be there, with this stamp
    stamp: str = ""


def put_all(puts: Sequence[Put]) -> list[Exception | None]:
    """What went wrong with each. One that failed is unchanged."""

    def attempt(put: Put) -> Exception | None:
        try:
            _put(put)
        except FAILURES as error:
            return error
        return None

    with ThreadPoolExecutor(WRITERS) as executor:
        failures = list(executor.map(attempt, puts))
    for folder in {put.path.parent for put in puts}:
        atomic.sync_folder(folder)
    return failures


def _put(put: Put) -> None:
    if put.before is not None and not os.access(put.path, os.W_OK):
        raise SalicError(Cause.READ_ONLY())
    if put.after is None:
        _if_unchanged(put, lambda: put.path.unlink(missing_ok=True))
        return
    target = _target(put)
    scratch = atomic.scratch_for(target)
    try:
        scratch.unlink(missing_ok=True)
        with scratch.open("xb") as file:
            file.write(put.after)
            file.flush()
            os.fsync(file.fileno())
        if put.before is not None:
            atomic.keep_attributes(target, scratch)
        _if_unchanged(put, lambda: scratch.replace(target))
    except OSError as error:
        raise SalicError(Cause.IN_THE_SYSTEMS_WORDS(text=error.strerror or str(error))) from error
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def _if_unchanged(put: Put, change: Callable[[], object]) -> None:
    """Checked at each attempt, since a program that has the sidecar open may be saving it."""

    def attempt() -> None:
        if put.photo and not (put.photo.is_file() and scan.file_stamp(put.photo) == put.stamp):
            raise SalicError(Cause.PHOTO_JUST_CHANGED())
        if sidecars.content_of(put.path) != put.before:
            raise SalicError(Cause.JUST_CHANGED())
        change()

    system.patiently(attempt)


def _target(put: Put) -> Path:
    """A link is written through, unless it leads to another photo's sidecar. Then the two part, as hard links do."""
    if not put.path.is_symlink():
        return put.path
    target = put.path.resolve()

    def photos_of(sidecar: Path) -> set[Path]:
        names = [other.name for other in sidecar.parent.iterdir()]
        beside = Neighbours(names)
        photos = (name for name in filter(has_photo_suffix, names) if sidecar.name in beside.sidecars(name))
        return {sidecar.with_name(name).resolve() for name in photos}

    return put.path if photos_of(target) - photos_of(put.path) else target


def settle(memory: Memory) -> None:
    """Find out how an interrupted write or undo left each of the files that it had in hand."""
    library, journal = memory.library, memory.library.sidecar_journal
    with library.transaction():
        for entry in journal.unsettled():
            path = unstored(Path(entry.path))
            try:
                if not path.parent.is_dir():
                    continue  # its drive may come back
                atomic.scratch_for(path.resolve()).unlink(missing_ok=True)
                content, edits = sidecars.content_of(path), unpack_edits(entry.edits)
                has_landed = digest(content) != digest(entry.before)
                file = _file_beside(memory, entry.photo, path)
                (journal.settle if has_landed else journal.forget)(entry)
                if file and digest(content) in (entry.after_digest, digest(entry.before)):
                    done = edits if has_landed else [edit._replace(added=not edit.added) for edit in edits]
                    seen = unpack_seen(library.sidecars_seen.of(file.id).get(ending_of(file, path)))
                    memory.note(file, path, Sidecar(content), content, done, seen)
            except FAILURES:
                journal.settle(entry)


def _file_beside(memory: Memory, photo: int, sidecar: Path) -> File | None:
    library = memory.library
    for file in library.catalogue.files_of(photo):
        path = library.locate(file)
        is_beside = path.parent == sidecar.parent and sidecar.name.startswith(path.stem)
        if file.status == OK and is_beside and library.is_as_read(file):
            return file
    return None
