"""Reading one photo's sidecars, and reconciling each. Nothing here writes."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop import system
from salic_desktop.errors import SalicError, cause_of
from salic_desktop.facts import Cause, Fact, Note
from salic_desktop.photos import scan, sidecars
from salic_desktop.photos.edited_tags import OwnersEdit
from salic_desktop.photos.names import Neighbours, is_raw, on_disk, stem_of
from salic_desktop.photos.xmp.reconcile import FileNow, Heard, Outcome, Seen, reconcile
from salic_desktop.store.catalogue import OK, File
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.sidecars.memory import ending_of, unpack_seen
from salic_desktop.workflows.sidecars.wishes import Wishes

FAILURES = SalicError, OSError, ValueError


class Visit(NamedTuple):
    file: File
    path: Path
    seen: Seen
    outcome: Outcome
    is_changing: bool
    photo: Path | None = None
    stamp: str = ""  # of the photo, when it was found to be as the library read it


@dataclass
class PhotoVisit:
    """To all the sidecars of all its files."""

    photo: int
    visits: list[Visit] = field(default_factory=list)
    vanished: list[tuple[File, str]] = field(default_factory=list)  # the endings of sidecars that were once seen
    problems: list[Fact] = field(default_factory=list)
    heard: dict[str, Heard] = field(default_factory=dict)

    @property
    def overruled(self) -> list[tuple[File, OwnersEdit]]:
        return list({edit: (visit.file, edit) for visit in self.visits for edit in visit.outcome.overruled}.values())

    @property
    def has_news(self) -> bool:
        return bool(self.heard or self.vanished or self.overruled) or any(
            one.outcome.seen_if_left != one.seen for one in self.visits
        )


def by_photo(files: Iterable[File]) -> dict[int, list[File]]:
    grouped = defaultdict(list)
    for file in files:
        if file.photo and file.status == OK:
            grouped[file.photo].append(file)
    return grouped


def left_alone(path: Path, error: Exception) -> Fact:
    return Note.LEFT_ALONE(path=path, cause=cause_of(error))


def found_at(path: Path) -> FileNow:
    content = sidecars.content_of(path)
    return FileNow(content, 0 if content is None else path.stat().st_mtime)


def _shared(beside: Neighbours, photo: str) -> list[str]:
    return beside.short(photo) if beside.has_xmp and not beside.owns_short(photo) else []


class Visitor:
    """It lists each folder once, so it serves for one pass over the library."""

    def __init__(self, wishes: Wishes, seen: Mapping[int, Mapping[str, str]] | None = None) -> None:
        """Without all that was `seen`, it asks the library about each file."""
        self.wishes, self._library, self._seen = wishes, wishes.library, seen
        self._roots = self._library.catalogue.roots()
        self._is_listening_only = wishes.is_listening_only
        self._folder = functools.cache(self._read_folder)

    def _place_of(self, file: File) -> tuple[Path, Neighbours, bool, str]:
        """Its folder, what lies there, whether that is Apple's, and its name on the disk."""
        parent, _, name = file.path.rpartition("/")
        folder, beside, is_apples = self._folder(file.folder, parent)
        if name.isascii() and not system.IS_WINDOWS:  # which spares most photos two slow paths
            return folder, beside, is_apples, name
        photo = on_disk(folder / name)
        return photo.parent, beside, is_apples, photo.name

    def _read_folder(self, root: int, name: str) -> tuple[Path, Neighbours, bool]:
        folder = on_disk(self._roots[root] / name)
        return folder, Neighbours.in_folder(folder), scan.is_in_apple_library(folder)

    def visit(self, files: Sequence[File]) -> PhotoVisit:
        """What the owner did in one sidecar holds for the photo's others."""
        first = self._visit(files, {})
        if len(first.visits) > 1 and (standing := {key: one.value for key, one in first.heard.items() if one.stands}):
            return self._visit(files, standing)
        return first

    def _visit(self, files: Sequence[File], heard: Mapping[str, bool]) -> PhotoVisit:
        result = PhotoVisit(files[0].photo or 0)
        for file in files:
            try:
                self._visit_file(file, heard, result)
            except OSError as error:
                if self.wishes.may_tag(file) or self._seen_in(file):
                    result.problems.append(left_alone(self._roots[file.folder] / file.path, error))
        # Where a photo's sidecars differ, the one that was saved last has the last word.
        telling = (visit for visit in result.visits if visit.outcome.heard)
        for visit in sorted(telling, key=lambda visit: visit.outcome.found.modified):
            result.heard |= visit.outcome.heard
        return result

    def _seen_in(self, file: File) -> Mapping[str, str]:
        return self._library.sidecars_seen.of(file.id) if self._seen is None else self._seen.get(file.id or 0, {})

    def _visit_file(self, file: File, heard: Mapping[str, bool], result: PhotoVisit) -> None:
        folder, beside, is_apples, name = self._place_of(file)
        existing, seen = beside.own_xmp(name) if beside.has_xmp else [], dict(self._seen_in(file))
        if not (existing or seen or self.wishes.may_tag(file)):
            return
        wants, photo = self.wishes.of(file, heard), folder / name
        is_tagging = bool(wants.add or wants.restate or wants.edited)
        if is_apples:
            result.problems += [Note.LEFT_ALONE(path=photo, cause=Cause.IN_APPLE_LIBRARY())] * is_tagging
            return
        shared, stamp = _shared(beside, name), self._library.stamp_if_as_read(file, photo)
        if not stamp and scan.is_in_cloud(photo):
            result.problems += [Note.LEFT_ALONE(path=photo, cause=Cause.IN_CLOUD())] * is_tagging
            return
        targets = dict.fromkeys(existing, shared)
        if is_tagging and (new := self._name_of_new(name, beside, existing)):
            targets[new] = shared + existing
        visits = []
        for sidecar, others in targets.items():
            path = folder / sidecar
            stored = seen.pop(ending_of(file, path), None) if seen else None
            has_work = bool(is_tagging or stored or False in wants.answers.values())
            try:
                found = found_at(path) if sidecar in existing else FileNow()
                if has_work or b"salic" in (found.content or b""):
                    hidden = [folder / other for other in others]
                    if not self._is_listening_only:
                        wants = wants._replace(
                            original=self.wishes.original(file, photo, sidecar, found.content, hidden)
                        )
                    outcome = reconcile(found, last := unpack_seen(stored), wants)
                    is_changing = outcome.changes_anything if stamp else bool(outcome.edits)
                    visits.append(Visit(file, path, last, outcome, is_changing, photo, stamp))
            except FAILURES as error:
                result.problems += [left_alone(path, error)] * has_work
        if not stamp:
            result.problems += [Note.PHOTO_CHANGED(photo=photo)] * any(visit.is_changing for visit in visits)
            return
        result.visits += visits
        result.vanished += [(file, ending) for ending in seen]

    def sidecars_of(self, file: File) -> dict[Path, list[Path]]:
        """Those that may be written in, each with the ones that it hides."""
        folder, beside, _, name = self._place_of(file)
        return {folder / own: [folder / other for other in _shared(beside, name)] for own in beside.own_xmp(name)}

    def _name_of_new(self, photo: str, beside: Neighbours, existing: list[str]) -> str | None:
        """Adobe's programs read only IMG.xmp, and only for RAW files. darktable keeps to IMG.ext.xmp."""
        manager, raw = self.wishes.options.manager, is_raw(photo)
        if raw and manager.id in managers.ADOBE:
            wants_short = True
        elif existing or manager.id == managers.DARKTABLE:
            wants_short = False
        elif lead := self._lead_of_short_names[raw]:
            wants_short = lead > 0
        else:
            wants_short = raw and manager.id == managers.OTHER
        if wants_short and beside.owns_short(photo) and not beside.short(photo):
            return f"{stem_of(photo)}.xmp"
        return None if existing else f"{photo}.xmp"

    @functools.cached_property
    def _lead_of_short_names(self) -> Counter[bool]:
        """Among the owner's sidecars, for RAW files and for the others."""
        lead, ours = Counter[bool](), self._library.sidecar_journal.created()
        for root, path, photo in self._library.catalogue.sample_with_sidecars(managers.SAMPLE * 10):
            parent, _, name = path.rpartition("/")
            try:
                beside = self._folder(root, parent)[1]
            except OSError:
                continue
            if photo not in ours and beside.owns_short(name):
                lead[is_raw(name)] += bool(beside.short(name)) - bool(beside.long(name))
        return lead
