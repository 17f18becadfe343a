"""Writing a concept to XMP sidecars: plan it, show it, do it, undo it. Photos are only ever read."""

import contextlib
import functools
import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError, describe
from salic_desktop.learning.scores import logit
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.photos import scan, sidecars, xmp
from salic_desktop.photos.tags import EMBEDDED, SIDECAR, Tag, inferred_tag, keywords
from salic_desktop.store.catalogue import File
from salic_desktop.store.concepts import PERSON, Concept
from salic_desktop.store.sidecar_journal import SidecarWrite
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking
from salic_desktop.workflows.publish.exporting import DEFAULT_THRESHOLD

VIDEO = re.compile(r"\.(3gp|avi|m2?ts|m4v|mkv|mov|mp4|mpe?g|webm|wmv)$", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    """The photos that a threshold would tag, least sure first."""

    photos: list[int]
    precision: float | None  # None without check photos
    recall: float | None
    is_taught: bool = True

    def __str__(self) -> str:
        if not self.is_taught:
            return "Adds no tags. Answer some photos yourself first, and say yes to at least one."
        adds = f"Adds {len(self.photos):,} tag{'s' * (len(self.photos) != 1)}"
        if not self.photos:
            return f"{adds}."
        if self.precision is None or self.recall is None:
            return f"{adds}. Answer some check photos to see how many are right."
        precision, recall = min(self.precision, 0.99), min(self.recall, 0.99)  # a sample cannot show perfection
        return f"{adds}, about {precision:.0%} right, and finds about {recall:.0%} of the photos that lack it."


class Change(NamedTuple):
    file: File
    sidecar: Path
    wanted: bool
    action: str  # create, add or remove


@dataclass
class Plan:
    concept: int
    tag: str
    former_tags: set[str]  # from before the concept was renamed
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def choose(library: Library, concept: Concept, task: Task, threshold: float | None = None) -> Choice:
    """A person's answer outranks the classifier, and a photo that its owner tagged needs no second tag."""
    store = library.concepts
    labels = store.labels(concept.id).values()
    # Tags and the oracle alone are no evidence that a photo which nobody saw deserves a tag.
    if not any(one.source == PERSON for one in labels) or not any(one.seen and one.value for one in labels):
        return Choice([], None, None, is_taught=False)
    loaded, learner = library.loaded(task), learner_for(library, concept, task)
    scores = learner.fit.scores
    above = scores >= logit(threshold or concept.threshold or DEFAULT_THRESHOLD)
    # A yes accepted in bulk is still the oracle's, and must pass the threshold.
    answers = {one.photo: one.value for one in labels if one.source == PERSON or (one.seen and not one.value)}
    answers |= {check.photo: check.value for check in store.checks(concept.id) if check.value is not None}
    answered, lacks_tag = np.zeros(len(scores), bool), ~learner.carries_name
    answered[loaded.rows(answers)] = True
    chosen = above.copy()
    chosen[loaded.rows(answers)] = np.array(list(answers.values()), bool)[loaded.has(answers)]
    rows = np.setdiff1d(np.flatnonzero(chosen & lacks_tag), loaded.overwritten)
    photos = loaded.photos[rows[np.lexsort((scores[rows], answered[rows]))]].tolist()
    if sample := checking.checked_sample(library, concept, task):
        return Choice(photos, *sample.measurement.precision_and_recall(above[sample.rows], lacks_tag[sample.rows]))
    return Choice(photos, None, None)


def plan(library: Library, concept: Concept, choice: Choice, task: Task) -> Plan:
    """Also takes the app's own tag off photos that no longer earn it."""
    former = library.sidecar_journal.tags_written(concept.id) - {
        inferred_tag(one.name) for one in library.concepts.all()
    }
    result, wanted, planned = Plan(concept.id, inferred_tag(concept.name), former), set(choice.photos), set()
    roots = library.catalogue.roots()
    listing = functools.lru_cache(maxsize=64)(_by_stem)
    files = [file for file in library.catalogue.files() if file.photo and file.status != "skipped"]
    for file in task.each("Reading sidecars", files):
        path, wants = roots[file.folder] / file.path, file.photo in wanted
        if wants and not _is_as_imported(path, file):
            result.problems.append(f"{path} is missing or has changed. Rescan, and write again.")
            continue
        for sidecar in _own_sidecars(path, listing, may_create=wants):
            try:
                if sidecar not in planned and _edited(library, file, sidecar, result, wants)[1] is not None:
                    action = "remove" if not wants else "add" if sidecar.exists() else "create"
                    result.changes.append(Change(file, sidecar, wants, action))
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
            before, after = _edited(library, file, sidecar, planned, wanted)
            if sidecar.exists() and not os.access(sidecar, os.W_OK):
                raise SalicError("it is read-only")
        except (SalicError, OSError, ValueError) as error:
            problems.append(f"{sidecar} was left alone: {describe(error)}.")
            continue
        if after is None:
            continue
        journal.record(
            batch,
            SidecarWrite(str(sidecar), planned.concept, file.photo or 0, planned.tag, wanted, before, _digest(after)),
        )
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
        entry, path = journal.entry(batch, name), Path(name)
        try:
            restored += sum(_restore(found, entry) for found in _whereabouts(library, entry))
        except (SalicError, OSError) as error:
            problems.append(f"{path} was left alone: {describe(error)}.")
        else:
            journal.forget(batch, name)
    return restored, problems


def _whereabouts(library: Library, entry: SidecarWrite) -> list[Path]:
    """The sidecar where it was written, or wherever it has followed its photo to."""
    if Path(entry.path).exists():
        return [Path(entry.path)]
    places = [library.locate(file) for file in library.catalogue.files_of(entry.photo)]
    present = [place for place in places if place.is_file()]
    if not present and not any(
        root.is_dir()
        for root in library.catalogue.roots().values()
        if any(place.is_relative_to(root) for place in places)
    ):
        raise SalicError("its photo's folder is missing")
    return [sidecar for place in present for sidecar in _own_sidecars(place, _by_stem, may_create=False)]


def _restore(path: Path, entry: SidecarWrite) -> bool:
    current = sidecars.read_bytes(path)
    untouched = _digest(current) == entry.after_digest
    if untouched and entry.before is None:
        path.unlink()
        return True
    content = entry.before if untouched else xmp.with_tag(current, entry.tag, not entry.added, [])
    if content is not None:
        write_atomically(path, content)
    return content is not None


def _edited(
    library: Library, file: File, sidecar: Path, planned: Plan, wanted: bool
) -> tuple[bytes | None, bytes | None]:
    """The sidecar as it is, and as it would be; the second is None if it needs no change."""
    before = sidecars.read_bytes(sidecar) if sidecar.exists() else None
    known = [Tag(*stored) for stored in library.catalogue.tags(file.id) if stored[1] in (EMBEDDED, SIDECAR)]
    fresh = xmp.read_tags(before, SIDECAR) if before is not None else []  # it may have changed since the import
    after = xmp.with_tag(before, planned.tag, wanted, keywords(known + fresh))
    for tag in planned.former_tags:
        after = xmp.with_tag(after or before, tag, False, []) or after
    return before, after


def _is_as_imported(path: Path, file: File) -> bool:
    """A file renamed into this one's place since the last scan must not get its tag."""
    with contextlib.suppress(OSError):
        return scan.file_stamp(path) == file.stamp or scan.file_digest(path) == file.digest
    return False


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
