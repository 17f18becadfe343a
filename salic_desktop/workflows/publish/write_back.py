"""Writing concepts to XMP sidecars: plan it, show it, do it, undo it. Photos are only ever read."""

import functools
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError, describe
from salic_desktop.library.handle import Library
from salic_desktop.photos import scan, sidecars, xmp
from salic_desktop.photos.tags import EMBEDDED, SIDECAR, Tag, inferred_tag, keywords
from salic_desktop.store.catalogue import MISSING, OK, File
from salic_desktop.store.concepts import Concept
from salic_desktop.store.sidecar_journal import SidecarWrite, TagEdit
from salic_desktop.task import Task
from salic_desktop.workflows.publish.proposing import Choice

VIDEO = re.compile(r"\.(3gp|avi|m2?ts|m4v|mkv|mov|mp4|mpe?g|webm|wmv)$", re.IGNORECASE)


class Change(NamedTuple):
    file: File
    sidecar: Path
    edits: list[TagEdit]
    action: str  # create, add or remove

    @property
    def by_concept(self) -> dict[int, str]:
        """The action for each concept. One that was renamed both loses and gains a tag, which counts as adding."""
        adding = {edit.concept for edit in self.edits if edit.added}
        return {edit.concept: self.action if edit.concept in adding else "remove" for edit in self.edits}


class _Edited(NamedTuple):
    before: bytes | None
    after: bytes | None
    edits: list[TagEdit]  # those that made a difference


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    missing: int = 0  # photos that earn a tag, but have no file just now


def plan(library: Library, choices: Mapping[Concept, Choice], task: Task) -> Plan:
    """One change for each sidecar. Also takes the app's own tags off photos that no longer earn them."""
    present_tags = {inferred_tag(one.name) for one in library.concepts.all()}
    renamed = [
        TagEdit(concept.id, tag, added=False)
        for concept in choices
        for tag in library.sidecar_journal.tags_written(concept.id) - present_tags
    ]
    earning = [(concept.id, inferred_tag(concept.name), set(choice.photos)) for concept, choice in choices.items()]
    result, planned, roots = Plan(), set(), library.catalogue.roots()
    listing = functools.lru_cache(maxsize=64)(_by_stem)
    files = [file for file in library.catalogue.files() if file.photo and file.status in (OK, MISSING)]
    wanted = set().union(*(photos for _, _, photos in earning))
    result.missing = len(wanted - {file.photo for file in files if file.status == OK})
    for file in task.each("Reading sidecars", files):
        path, wants = roots[file.folder] / file.path, file.photo in wanted
        if wants and not library.is_as_read(file):
            if file.status == OK:
                result.problems.append(f"{path} is missing or has changed. Rescan, and write again.")
            continue
        edits = [TagEdit(concept, tag, file.photo in photos) for concept, tag, photos in earning] + renamed
        for sidecar in _own_sidecars(path, listing, may_create=wants):
            try:
                if sidecar not in planned and (needed := _edited(library, file, sidecar, edits).edits):
                    adds = any(edit.added for edit in needed)
                    action = "remove" if not adds else "add" if sidecar.exists() else "create"
                    result.changes.append(Change(file, sidecar, needed, action))
                    planned.add(sidecar)
            except (SalicError, OSError, ValueError) as error:
                if wants:
                    result.problems.append(f"{sidecar} was left alone: {describe(error)}.")
    return result


def write(library: Library, planned: Plan, task: Task) -> tuple[int, list[str]]:
    """How many sidecars changed, and what went wrong with the others."""
    journal = library.sidecar_journal
    batch, written, problems = journal.latest_batch() + 1, 0, list(planned.problems)
    for file, sidecar, wanted, _ in task.each("Writing sidecars", planned.changes):
        try:
            before, after, edits = _edited(library, file, sidecar, wanted)
            if sidecar.exists() and not os.access(sidecar, os.W_OK):
                raise SalicError("it is read-only")
        except (SalicError, OSError, ValueError) as error:
            problems.append(f"{sidecar} was left alone: {describe(error)}.")
            continue
        if after is None or not edits:
            continue
        journal.record(SidecarWrite(batch, str(sidecar), file.photo or 0, before, _digest(after)), edits)
        try:
            write_atomically(sidecar, after)
            written += 1
        except OSError as error:
            journal.forget(batch, str(sidecar))
            problems.append(f"{sidecar} was left alone: {error.strerror}.")
    return written, problems


def undo(library: Library, task: Task) -> tuple[int, list[str]]:
    """Take back the latest write. A sidecar that was edited since keeps those edits."""
    journal = library.sidecar_journal
    batch, restored, problems = journal.latest_batch(), 0, []
    if not batch:
        raise SalicError("No tags have been written from this library.")
    for name in task.each("Restoring sidecars", journal.paths(batch)):
        entry, edits = journal.entry(batch, name)
        try:
            restored += sum(_restore(found, entry, edits) for found in _whereabouts(library, entry))
        except (SalicError, OSError) as error:
            problems.append(f"{name} was left alone: {describe(error)}.")
        else:
            journal.forget(batch, name)
    return restored, problems


def _whereabouts(library: Library, entry: SidecarWrite) -> list[Path]:
    """The sidecar where it was written, or wherever it has followed its photo to."""
    if Path(entry.path).exists():
        return [Path(entry.path)]
    files, roots = library.catalogue.files_of(entry.photo), library.catalogue.roots()
    present = [place for place in map(library.locate, files) if place.is_file()]
    if not present and not any(roots[file.folder].is_dir() for file in files):
        raise SalicError("its photo's folder is missing")
    return [sidecar for place in present for sidecar in _own_sidecars(place, _by_stem, may_create=False)]


def _restore(path: Path, entry: SidecarWrite, edits: list[TagEdit]) -> bool:
    current = sidecars.read_bytes(path)
    if _digest(current) == entry.after_digest:
        if entry.before is None:
            path.unlink()
        else:
            write_atomically(path, entry.before)
        return True
    _, content, made = _applied(current, [edit._replace(added=not edit.added) for edit in edits], [])
    if content and made:
        write_atomically(path, content)
    return bool(made)


def _edited(library: Library, file: File, sidecar: Path, edits: list[TagEdit]) -> _Edited:
    before = sidecars.read_bytes(sidecar) if sidecar.exists() else None
    known = [Tag(*stored) for stored in library.tags.of(file.id) if stored[1] in (EMBEDDED, SIDECAR)]
    fresh = xmp.read_tags(before, SIDECAR) if before is not None else []  # it may have changed since the import
    return _applied(before, edits, keywords(known + fresh))


def _applied(before: bytes | None, edits: Iterable[TagEdit], existing: list[str]) -> _Edited:
    after, made = before, []
    for edit in edits:
        if content := xmp.with_tag(after, edit.tag, edit.added, existing):
            after = content
            made.append(edit)
    return _Edited(before, after, made)


def _own_sidecars(photo: Path, listing: Callable[[Path], dict[str, list[str]]], may_create: bool) -> list[Path]:
    """IMG.jpg.xmp, and IMG.xmp unless a video or another picture shares it."""
    by_stem, name = listing(photo.parent), photo.name.lower()
    long, short = (
        [photo.with_name(other) for other in by_stem.get(stem, []) if other.lower().endswith(".xmp")]
        for stem in (name, photo.stem.lower())
    )
    namesakes = by_stem.get(photo.stem.lower(), [])
    others = [
        other for other in namesakes if other != photo.name and (scan.has_photo_suffix(other) or VIDEO.search(other))
    ]
    # Beside a RAW file, IMG.xmp is the RAW's.
    is_pair = len(others) == 1 and scan.is_raw(name) and scan.has_photo_suffix(others[0])
    owns_short = not others or (is_pair and not scan.is_raw(others[0]))
    if (existing := long + short * owns_short) or not may_create:
        return existing
    # Lightroom reads IMG.xmp, and only for RAW files; the other tools read IMG.ext.xmp.
    return [photo.with_suffix(".xmp") if scan.is_raw(name) and owns_short else photo.with_name(f"{photo.name}.xmp")]


def _by_stem(folder: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for path in folder.iterdir() if folder.is_dir() else []:
        names.setdefault(path.stem.lower(), []).append(path.name)
    return names


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
