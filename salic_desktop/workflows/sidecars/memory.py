"""What the library keeps of each sidecar between two visits."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos.edited_tags import as_read
from salic_desktop.photos.keyword_paths import is_same, leaf_of, levels
from salic_desktop.photos.names import stem_of
from salic_desktop.photos.tags import IMPLIED, SIDECAR, TAKEN_OUT, WRITTEN, Tag, is_marked, marked_keyword
from salic_desktop.photos.xmp.keywords import SUBJECT
from salic_desktop.photos.xmp.reconcile import Outcome, Seen, seen_after
from salic_desktop.photos.xmp.record import Claim
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.photos.xmp.sightings import ABSENT, Sighting, State
from salic_desktop.photos.xmp.wants import Edit, Kind, Naming, UndoneMerge, Vocabulary
from salic_desktop.store.catalogue import File
from salic_desktop.store.concepts import Concept


def signature(uid: int) -> str:
    """How a library or a concept is known in a sidecar's record."""
    return f"{uid:x}"


def ending_of(file: File, sidecar: Path) -> str:
    return sidecar.name[len(stem_of(file.path.rpartition("/")[2])) :].lower()


def unpack_seen(stored: str | None) -> Seen:
    if stored is None:
        return Seen()
    sightings, *rest = json.loads(stored)
    return Seen(tuple(_unpack_sighting(*one) for one in sightings), *rest)


def _unpack_sighting(
    claim: list[Any], state: str, beside: Iterable[str] = (), is_in_darktable: bool = False
) -> Sighting:
    return Sighting(Claim(*claim), State(state), tuple(beside), is_in_darktable)


def unpack_edits(stored: Iterable[Any]) -> list[Edit]:
    return [Edit(concept, Claim(*claim), added, Kind(kind)) for concept, claim, added, kind in stored]


def _heirs(library: Library) -> dict[str, str]:
    merged, heirs = {one.uid: one.heir for one in library.concepts.deleted() if one.heir}, {}
    for uid, heir in merged.items():
        for _ in merged:  # its heir may have been merged in turn
            heir = merged.get(heir, heir)
        heirs[signature(uid)] = signature(heir)
    return heirs


class Memory:
    def __init__(self, library: Library, writing: Iterable[Concept] = (), is_marked: bool = False) -> None:
        self.library, spellings = library, Spellings(library)
        self.concepts = {signature(one.uid): one for one in library.concepts.all()}
        self.concepts |= (chosen := {signature(one.uid): one for one in writing})
        namings = {
            key: Naming(spellings.keyword(one, is_marked), spellings.owners_keyword(one), marked_keyword(one.name))
            for key, one in self.concepts.items()
        }
        self._has_catalogues = bool(library.meta.catalogues)
        merges = [UndoneMerge(one.keyword, range(one.made, one.time)) for one in library.keyword_edits.undone_merges()]
        self.vocabulary = Vocabulary(signature(library.meta.uid), namings, chosen, _heirs(library), merges)

    def save(self, file: File, sidecar: Path, seen: Seen) -> None:
        store, ending = self.library.sidecars_seen, ending_of(file, sidecar)
        if not (seen.sightings or seen.origin):
            store.forget(file.id, ending)
            return
        present = (one.claim for one in seen.sightings if one.state not in ABSENT and not one.claim.restated)
        written = {self.concepts[key].id for claim in present for key in self.vocabulary.concepts_of(claim)}
        store.save(file.id, ending, json.dumps(seen), written)

    def note_written(self, file: File, path: Path, outcome: Outcome) -> None:
        self.note(file, path, outcome.edited, outcome.content, outcome.edits, outcome.seen_if_left)

    def note(
        self, file: File, path: Path, sidecar: Sidecar, content: bytes | None, edits: Sequence[Edit], earlier: Seen
    ) -> None:
        """The library's view becomes what the next scan would find. The photo must be as it was last read."""
        self.save(file, path, seen := seen_after(sidecar, content, earlier, edits))
        if edits:
            self._revise_tags(file, sidecar, edits, seen)

    def _revise_tags(self, file: File, sidecar: Sidecar, edits: Sequence[Edit], seen: Seen) -> None:
        touched = {levels(text) for edit in edits for text in (edit.keyword, *edit.keyword.split("|"))}
        marked = {levels(edit.keyword) for edit in edits if is_marked(edit.keyword) or edit.kind == Kind.SPENT}
        stale = {SIDECAR: touched, TAKEN_OUT: touched, WRITTEN: marked}
        stored = stored_tags.of(self.library, file)
        tags = [tag for tag in as_read(stored) if levels(tag.text) not in stale.get(tag.source, ())]
        own = sidecar.own_lists
        for text in own.paths + own[SUBJECT]:
            if levels(text) in touched or levels(leaf_of(text)) in touched:
                tags.append(Tag(text, SIDECAR))
        tags += [mark for mark in sidecar.marks() if mark.source == IMPLIED or levels(mark.text) in touched]
        unrecorded = (one.claim.keyword for one in seen.sightings if one.state == State.UNRECORDED)
        tags += [Tag(text, WRITTEN) for text in unrecorded if any(is_same(text, edit.keyword) for edit in edits)]
        is_removing = not all(edit.added for edit in edits)
        stored_tags.save(self.library, file, tags, is_complete=is_removing and not self._has_catalogues, stored=stored)
