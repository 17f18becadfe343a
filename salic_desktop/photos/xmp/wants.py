"""What a library wants of one photo's sidecars, and the edits that may follow from it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from salic_desktop.photos.edited_tags import OwnersEdit
from salic_desktop.photos.keyword_paths import Levels, leaf_of, levels
from salic_desktop.photos.tags import Tag, marked_keyword
from salic_desktop.photos.xmp.packet import Packet
from salic_desktop.photos.xmp.record import Claim


class Naming(NamedTuple):
    """A concept's keywords."""

    written: str  # by this write: one of the other two
    owners: str
    marked: str


class UndoneMerge(NamedTuple):
    keyword: str  # that it led to
    stood: range  # milliseconds since 1970


class Vocabulary:
    """A library's concepts, by the ids that they have in a sidecar's record."""

    def __init__(
        self,
        library: str,
        namings: Mapping[str, Naming],
        writing: Collection[str] = (),
        heirs: Mapping[str, str] = {},
        undone_merges: Sequence[UndoneMerge] = (),
    ) -> None:
        """`heirs` has, for each concept that was merged, the one that took its place."""
        self.library, self.namings, self.writing, self._heirs = library, namings, frozenset(writing), heirs
        self.undone_merges = undone_merges
        self._by_keyword: dict[Levels, list[str]] = defaultdict(list)
        for concept, naming in namings.items():
            for keyword in {levels(naming.owners), levels(naming.marked)}:
                self._by_keyword[keyword].append(concept)

    def concepts_of(self, claim: Claim) -> list[str]:
        """The one that wrote it, and then any that have its keyword: it may have been made again, or elsewhere."""
        concept = self._heirs.get(claim.concept, claim.concept)
        writer = [concept] if claim.library == self.library and concept in self.namings else []
        return writer + [one for one in self._by_keyword.get(levels(claim.keyword), ()) if one not in writer]

    def follows_undone_merge(self, claim: Claim) -> bool:
        return any(
            claim.time in stood and levels(claim.keyword) in (levels(keyword), levels(marked_keyword(leaf_of(keyword))))
            for keyword, stood in self.undone_merges
        )


class Answered(NamedTuple):
    """What the library has heard about one concept on one photo. Times are in seconds since 1970."""

    in_app: float = 0  # when a person last answered here
    from_manager: bool | None = None  # what was last inferred from a sidecar
    from_manager_time: float = 0


class Kind(StrEnum):
    CLAIMED = "claimed"  # the app's keyword, with its entry in the record
    UNRECORDED = "unrecorded"  # the app's keyword, whose entry another tool has dropped
    OWNERS = "owners"
    LEFT_OVER = "left over"  # the owner took it out, but their tool missed a list
    SPENT = "spent"  # only the entry in the record
    EDITED = "edited"  # the owner's, by their edit in the app, with its stamp in the record
    RESPELT = "respelt"  # the spelling that such an edit replaces, which an undo brings back
    STAMP = "stamp"  # only the stamp


class Edit(NamedTuple):
    concept: str
    claim: Claim
    added: bool
    kind: Kind = Kind.CLAIMED

    @property
    def keyword(self) -> str:
        return self.claim.keyword


class Undo(NamedTuple):
    """A write that is to be taken back."""

    edits: Sequence[Edit]
    before: bytes | None
    after_digest: str


class Original(NamedTuple):
    """The photo's own record, which a sidecar must not hide."""

    mark: str  # changes when the record may have
    read: Callable[[], Packet]
    shows_until_listed: bool  # the photo manager shows its keywords until this sidecar has any
    is_unrecorded_copy: Callable[[], bool]  # the app made this sidecar before it kept a record


class Wants(NamedTuple):
    """Concepts go by their ids in the record. With nothing asked for, a sidecar is only listened to."""

    vocabulary: Vocabulary
    picture: str  # the mark of the photo as it is now
    is_its_picture: Callable[[str], bool]  # for a mark that may be from before an edit
    answered: Callable[[str], Answered]
    owned: Callable[[], Sequence[Tag] | None]  # the owner's keywords; None while some have yet to be read
    now: int = 0  # milliseconds since 1970
    add: Collection[str] = ()
    restate: Collection[str] = ()  # the owner has these in a CSV or a catalogue alone
    answers: Mapping[str, bool] = {}  # a person's
    was_taken_off: Callable[[str], bool] = lambda _: False  # the concept's keyword, by the owner
    withdraw_doubted: bool = False
    remove_wrong: bool = False
    edited: Sequence[OwnersEdit] = ()
    embedded: Collection[str] = ()  # the photo's own keywords, where it has edits
    replaced_by: Callable[[Claim], Sequence[Claim]] = lambda _: ()  # the claims that one was written in place of
    undo: Undo | None = None
    original: Original | None = None
