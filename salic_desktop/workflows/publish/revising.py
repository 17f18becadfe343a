"""One sidecar: which edits it needs, and what it becomes with them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from salic_desktop.library.handle import Library
from salic_desktop.photos import sidecars
from salic_desktop.photos.tags import is_same_keyword
from salic_desktop.photos.xmp.sidecar import Claim, Sidecar
from salic_desktop.store.sidecar_journal import Kind, TagEdit


class Signer:
    """How a library and its concepts are known in a sidecar's record."""

    def __init__(self, library: Library) -> None:
        self._library = f"{library.meta.uid:x}"
        self._uids = {one.id: f"{one.uid:x}" for one in (*library.concepts.all(), *library.concepts.deleted())}
        self._ids = {uid: concept for concept, uid in self._uids.items()}

    def claim(self, edit: TagEdit) -> Claim:
        return Claim(self._library, self._uids[edit.concept], edit.tag, edit.kind == Kind.RESTATED)

    def own(self, sidecar: Sidecar) -> list[TagEdit]:
        """This library's claims, as the edits that made them."""
        claims = (one for one in sidecar.claims if one.library == self._library and one.concept in self._ids)
        return [
            TagEdit(self._ids[one.concept], one.keyword, True, Kind.RESTATED if one.restated else Kind.CLAIMED)
            for one in claims
        ]


@dataclass
class Intent:
    """What a write means for one file."""

    concepts: Mapping[int, str]  # all that are being written, with their keywords
    wanted: dict[int, TagEdit] = field(default_factory=dict)  # by concept
    wrong: list[TagEdit] = field(default_factory=list)  # keywords of the owner's that are to go
    written: Mapping[tuple[int, str], set[str]] = field(default_factory=dict)  # by the journal
    left_alone: set[int] = field(default_factory=set)  # concepts whose keyword the owner has put back


def taken_out(signer: Signer, sidecar: Sidecar, path: Path, intent: Intent) -> set[int]:
    """The concepts whose keyword was written here, by any library, and has gone."""
    gone = [claim.keyword for claim in sidecar.claims if not sidecar.holds(claim.keyword)]
    by_record = {one for one, keyword in intent.concepts.items() if any(is_same_keyword(keyword, tag) for tag in gone)}
    by_record |= {edit.concept for edit in signer.own(sidecar) if edit.tag in gone}
    by_journal = {
        one for (one, tag), paths in intent.written.items() if str(path) in paths and not sidecar.mentions(tag)
    }
    return (by_record | by_journal) & intent.concepts.keys()


def needed_edits(signer: Signer, sidecar: Sidecar, intent: Intent) -> list[TagEdit]:
    edits, own = [], [edit for edit in signer.own(sidecar) if edit.concept in intent.concepts]
    for edit in (edit for edit in own if edit != intent.wanted.get(edit.concept)):
        if sidecar.holds(edit.tag):
            edits.append(edit._replace(added=False))
        elif sidecar.mentions(edit.tag):
            edits.append(edit._replace(added=False, kind=Kind.LEFT_OVER))

    def is_claimed(keyword: str) -> bool:
        return any(is_same_keyword(claim.keyword, keyword) for claim in sidecar.claims)

    unrecorded = [key for key in intent.written if key[0] in intent.concepts and not is_claimed(key[1])]
    for concept, tag in unrecorded:
        if sidecar.mentions(tag) and (concept not in intent.wanted or intent.wanted[concept].tag != tag):
            edits.append(TagEdit(concept, tag, False, Kind.UNRECORDED))
    edits += [edit for edit in intent.wrong if sidecar.mentions(edit.tag) and not is_claimed(edit.tag)]
    for edit in intent.wanted.values():
        is_the_apps = is_claimed(edit.tag) or edit[:2] in unrecorded
        if not sidecar.holds(edit.tag) or (is_the_apps and edit not in own):
            is_owners = sidecar.mentions(edit.tag) and not is_the_apps  # they have added it since the last scan
            edits += [] if is_owners else [edit]
    return [edit for edit in edits if edit.concept not in intent.left_alone]


def apply(signer: Signer, sidecar: Sidecar, edits: Iterable[TagEdit]) -> bytes | None:
    """The new content, or None where the sidecar is no longer needed."""
    for edit in sorted(edits, key=lambda edit: edit.added):
        if edit.kind in (Kind.CLAIMED, Kind.RESTATED):
            (sidecar.claim if edit.added else sidecar.withdraw)(signer.claim(edit))
        elif not edit.added:
            sidecar.remove(edit.tag)
        elif edit.kind != Kind.LEFT_OVER:
            sidecar.add(edit.tag)
    if sidecar.is_husk:
        return None
    sidecar.tidy()
    return bytes(sidecar)


def content_of(path: Path) -> bytes | None:
    return sidecars.read_bytes(path) if path.exists() else None


def digest(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()
