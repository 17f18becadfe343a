"""Taking back entries of the journal, in each sidecar wherever its photo has taken it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause, Fact
from salic_desktop.photos.names import storable, unstored
from salic_desktop.photos.xmp.reconcile import Seen, reconcile
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.photos.xmp.wants import Undo
from salic_desktop.store.catalogue import OK, File
from salic_desktop.store.sidecar_journal import SidecarWrite
from salic_desktop.workflows.sidecars import listening, putting
from salic_desktop.workflows.sidecars.memory import ending_of, unpack_edits, unpack_seen
from salic_desktop.workflows.sidecars.putting import Put
from salic_desktop.workflows.sidecars.visiting import FAILURES, PhotoVisit, Visit, Visitor, found_at, left_alone
from salic_desktop.workflows.sidecars.wishes import Wishes


class Undoer:
    def __init__(self, wishes: Wishes) -> None:
        self._wishes, self._library, self.memory = wishes, wishes.library, wishes.memory
        self._visitor = Visitor(wishes)
        self.restored = 0
        self.problems: dict[str, Fact] = {}  # by path

    def take_back(self, entries: Sequence[SidecarWrite]) -> bool:
        """Returns whether any was not already known to be stuck."""
        has_moved_on, waiting = False, list(entries)
        while waiting:  # a photo's later entry must be on disk before its earlier one is read
            first = {entry.photo: entry for entry in reversed(waiting)}
            waiting = [entry for entry in waiting if entry is not first[entry.photo]]
            has_moved_on |= self._take_back([entry for entry in first.values() if entry.path not in self.problems])
        return has_moved_on

    def _take_back(self, entries: list[SidecarWrite]) -> bool:
        journal, photos, work = self._library.sidecar_journal, [], []
        for entry in entries:
            try:
                visits = list(self._visits(entry))
                work += [(entry, one) for one in visits if one.outcome.content != one.outcome.found.content]
                beside = [visit for visit in visits if visit.photo]
                heard = {key: answer for visit in beside for key, answer in visit.outcome.heard.items()}
                photos.append(PhotoVisit(entry.photo, beside, heard=heard))
            except FAILURES as error:
                self.problems[entry.path] = left_alone(Path(entry.path), error)
        with self._library.transaction():
            listening.take_in(self.memory, photos)
            for entry, visit in work:
                journal.save(entry._replace(unsettled=True, path=storable(str(visit.path))))
        failures = putting.put_all([Put(one.path, one.outcome.found.content, one.outcome.content) for _, one in work])
        with self._library.transaction():
            for (entry, (file, path, _, outcome, _, photo, _)), failure in zip(work, failures, strict=True):
                if failure:
                    self.problems[entry.path] = left_alone(path, failure)
                    continue
                self.restored += 1
                if photo:
                    self.memory.note_written(file, path, outcome)
            for entry in entries:
                if entry.path in self.problems:
                    journal.save(entry._replace(stuck=True))
                else:
                    journal.forget(entry)
        return any(not entry.stuck or entry.path not in self.problems for entry in entries)

    def _visits(self, entry: SidecarWrite) -> Iterator[Visit]:
        """The sidecar beside its photo, and the one where it was written if that was left behind."""
        library, written_at = self._library, unstored(Path(entry.path))
        undo = Undo(unpack_edits(entry.edits), entry.before, entry.after_digest)
        known = library.catalogue.every_file_of(entry.photo)
        places = {file: self._library.locate(file) for file in known if file.status == OK}
        present = [file for file, place in places.items() if library.stamp_if_as_read(file, place)]
        in_place = [file for file in present if _is_named_after(written_at, places[file])]
        # A photo that has several files had an entry for each, and the others are not this entry's.
        for file in in_place or present:
            for path, others in _counterparts(self._visitor.sidecars_of(file), written_at, places[file]).items():
                yield self._visit(file, path, undo, others)
        if in_place:
            return
        if known and _has_its_claims(written_at, undo):
            left_behind = self._visit(known[0], written_at, undo, None)
            if left_behind.outcome.heard and not present:  # that answer would be lost with the record
                raise SalicError(Cause.PHOTO_AWAY())
            yield left_behind
        elif not present:
            raise SalicError(Cause.PHOTO_AWAY())

    def _visit(self, file: File, path: Path, undo: Undo, others: list[Path] | None) -> Visit:
        """Without `others`, it is no longer beside its photo."""
        found, wants = found_at(path), self._wishes.of(file)._replace(undo=undo)
        if others is None:
            return Visit(file, path, Seen(), reconcile(found, Seen(), wants), True)
        photo = self._library.locate(file)
        seen = unpack_seen(self._library.sidecars_seen.of(file.id).get(ending_of(file, path)))
        original = self._wishes.original(file, photo, path.name, found.content, others)
        return Visit(file, path, seen, reconcile(found, seen, wants._replace(original=original)), True, photo)


def _is_named_after(sidecar: Path, photo: Path) -> bool:
    duplicate = sidecar.name.startswith(f"{photo.stem}_") and sidecar.stem.endswith(photo.suffix)
    return sidecar.parent == photo.parent and (
        duplicate or sidecar.stem.lower() in (photo.name.lower(), photo.stem.lower())
    )


def _counterparts(sidecars: dict[Path, list[Path]], written_at: Path, photo: Path) -> dict[Path, list[Path]]:
    """Of a photo's sidecars, the one that was written, under whatever name it has now."""
    is_long = Path(written_at.stem).suffix.lower() == photo.suffix.lower()
    expected = photo.with_name(f"{photo.name if is_long else photo.stem}.xmp")
    for path in written_at, expected:
        if path in sidecars:
            return {path: sidecars[path]}
    return sidecars or {expected: []}


def _has_its_claims(path: Path, undo: Undo) -> bool:
    """A stamped claim names its photo and its write, so a sidecar that has one is the very file that was written."""
    stamped = {edit.claim for edit in undo.edits if edit.added and edit.claim.time}
    return bool(stamped.intersection(Sidecar(found_at(path).content).record.claims))
