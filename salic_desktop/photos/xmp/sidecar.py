"""A sidecar, with this app's record of which keywords it added and which of the photo's own values it copied.

Most tools take a sidecar for the photo's whole record, so one that the app makes starts as a copy of that record.
"""

from typing import NamedTuple

from salic_desktop.photos.tags import IMPLIED, TAKEN_OUT, WRITTEN, Tag, is_marked, leaf_of
from salic_desktop.photos.xmp import keywords
from salic_desktop.photos.xmp.keywords import LISTS, SUBJECT, TAGS_LIST, entry_for, is_entry_for
from salic_desktop.photos.xmp.packet import Packet, named

ADDED, RESTATED = named("salic:Added"), named("salic:Restated")
IMPLIED_LEVELS = named("salic:Implied")  # the levels above an added keyword, which tools list as keywords too
COPIED, COPIED_KEYWORDS = named("salic:Copied"), named("salic:CopiedKeywords")
SEEDED = named("salic:Seeded")  # the lists that the app began
ORIGIN = named("salic:Origin")  # in a sidecar that follows its photo: a mark of what was last copied
KEYWORDS_ONLY = " keywords"
OWN = named("salic:")
SHORT_NAMES = dict(zip(LISTS, ("dc", "lr", "digiKam"), strict=True))


class Claim(NamedTuple):
    """A keyword that a library's concept wrote."""

    library: str
    concept: str
    keyword: str
    restated: bool = False  # the owner had it already, but in a CSV or a catalogue alone


class Sidecar:
    def __init__(self, content: bytes | None = None) -> None:
        self.packet = Packet(content) if content and content.strip() else Packet()
        entries = ((entry.split(" ", 2), name) for name in (ADDED, RESTATED) for entry in self.packet.values(name))
        self.claims = [Claim._make([*parts, name == RESTATED]) for parts, name in entries if len(parts) == 3]

    def __bytes__(self) -> bytes:
        for name in ADDED, RESTATED:
            claims = (claim for claim in self.claims if claim.restated == (name == RESTATED))
            self.packet.set_list(name, (" ".join(claim[:3]) for claim in claims))
        return bytes(self.packet)

    @property
    def origin(self) -> str:
        return self.packet.first(ORIGIN).removesuffix(KEYWORDS_ONLY)

    @property
    def has_keyword_lists(self) -> bool:
        return any(name in self.packet for name in LISTS)

    def _has(self, keyword: str, name: str) -> bool:
        return any(is_entry_for(entry, keyword, name) for entry in self.packet.values(name))

    def holds(self, keyword: str) -> bool:
        """A tool that deletes a keyword may leave it in a list that it does not know."""
        return all(self._has(keyword, name) for name in LISTS if name == SUBJECT or name in self.packet)

    def mentions(self, keyword: str) -> bool:
        return any(self._has(keyword, name) for name in LISTS)

    def add(self, keyword: str) -> None:
        for name in LISTS:
            if not self._has(keyword, name):
                self._set(name, [*self.packet.values(name), entry_for(keyword, name)])

    def remove(self, keyword: str) -> None:
        """Also from the lists into which other tools may have spread it."""
        for name in {*LISTS, *keywords.SLASHED, *keywords.BARRED}:
            if self._has(keyword, name):
                self._set(name, [entry for entry in self.packet.values(name) if not is_entry_for(entry, keyword, name)])

    def _set(self, name: str, entries: list[str]) -> None:
        self.packet.set_list(name, entries, "Seq" if name == TAGS_LIST else "Bag")

    def claim(self, claim: Claim) -> None:
        above = [level for level in claim.keyword.split("|")[:-1] if not self._has(level, SUBJECT)]
        self.packet.set_list(IMPLIED_LEVELS, [*self.packet.values(IMPLIED_LEVELS), *above])
        self.claims = [*(other for other in self.claims if other[:3] != claim[:3]), claim]
        self.add(claim.keyword)

    def withdraw(self, claim: Claim) -> None:
        """The keyword stays while another library or concept has a claim on it."""
        self.claims = [other for other in self.claims if other[:3] != claim[:3]]
        if not any(is_entry_for(other.keyword, claim.keyword, SUBJECT) for other in self.claims):
            self.remove(claim.keyword)
        implied = self.packet.values(IMPLIED_LEVELS)
        paths = [*self.packet.values(keywords.HIERARCHY), *(other.keyword for other in self.claims)]
        unused = set(implied) - {level for path in paths for level in path.split("|")}
        self._set(SUBJECT, [entry for entry in self.packet.values(SUBJECT) if entry not in unused])
        self.packet.set_list(IMPLIED_LEVELS, [level for level in implied if level not in unused])

    def _copies(self) -> dict[str, str]:
        """The digest that each copied property had. One that differs now has become the owner's."""
        return {name: digest for digest, _, name in (entry.partition(" ") for entry in self.packet.values(COPIED))}

    def _copied_keywords(self, name: str) -> list[str]:
        entries = (entry.partition(" ") for entry in self.packet.values(COPIED_KEYWORDS))
        return [entry for short, _, entry in entries if short == SHORT_NAMES[name]]

    def _owners_entries(self, name: str) -> list[str]:
        copied = self._copied_keywords(name)
        entries = (entry for entry in self.packet.values(name) if entry not in copied)
        return [entry for entry in entries if not any(is_entry_for(entry, one.keyword, name) for one in self.claims)]

    def follow(self, record: Packet, origin: str, whole: bool = True) -> None:
        """Bring the copy of the photo's own record up to date, or only that of its keywords."""
        copies = self._copies()
        unedited = [name for name, digest in copies.items() if self.packet.digest(name) == digest]
        for name in unedited:
            self.packet.remove(name)
            del copies[name]
        for name in record.names if whole else ():
            if name not in (*LISTS, *copies) and name not in self.packet:
                self.packet.copy_from(record, name)
                copies[name] = record.digest(name)
        self.packet.set_list(COPIED, (f"{digest} {name}" for name, digest in copies.items()))
        self.packet.set_text(ORIGIN, origin if whole else origin + KEYWORDS_ONLY)
        self._copy_keywords({name: record.values(name) for name in LISTS}, list(LISTS))

    @property
    def follows_all(self) -> bool:
        return bool(self.origin) and not self.packet.first(ORIGIN).endswith(KEYWORDS_ONLY)

    def take_lists_for_copies(self) -> None:
        """In one that the app made before it kept a record. Its marked keywords were all that it added."""
        entries = ((short, entry) for name, short in SHORT_NAMES.items() for entry in self.packet.values(name))
        self.packet.set_list(COPIED_KEYWORDS, (f"{short} {entry}" for short, entry in entries if not is_marked(entry)))

    def seed_lists(self) -> None:
        """In the owner's own sidecar. A new list would hide the keywords of the list that a tool had been reading."""
        begun = self.packet.values(SEEDED)
        seeded = [name for name in LISTS if SHORT_NAMES[name] in begun or not self.packet.values(name)]
        self.packet.set_list(SEEDED, map(SHORT_NAMES.__getitem__, seeded))
        self._copy_keywords({name: self._owners_entries(name) for name in LISTS if name not in seeded}, seeded)

    def _copy_keywords(self, lists: dict[str, list[str]], names: list[str]) -> None:
        """A copy that the owner has deleted from one list goes from the others, and stays deleted."""
        wanted, record = keywords.completed(lists), []
        deleted = [
            leaf_of(entry.replace("/", "|") if name == TAGS_LIST else entry)
            for name in names
            for entry in self._copied_keywords(name)
            if entry not in self.packet.values(name) and (name == SUBJECT or name in self.packet)
        ]
        for name in names:
            copied = self._copied_keywords(name)
            others = [entry for entry in self.packet.values(name) if entry not in copied]
            copies = [entry for entry in wanted[name] if entry not in others]
            kept = [entry for entry in copies if not any(is_entry_for(entry, leaf, name) for leaf in deleted)]
            present = [entry for entry in self.packet.values(name) if entry in others or entry in kept]
            self._set(name, list(dict.fromkeys([*present, *kept])))
            record += [f"{SHORT_NAMES[name]} {entry}" for entry in copies]
        self.packet.set_list(COPIED_KEYWORDS, record)

    @property
    def is_husk(self) -> bool:
        """The app made it, and it now says nothing that the photo does not."""
        copies = self._copies()
        is_edited = any(self.packet.digest(name) != digest for name, digest in copies.items())
        is_edited |= any(set(self.packet.values(name)) != set(self._copied_keywords(name)) for name in LISTS)
        has_more = any(name not in (*copies, *LISTS) and not name.startswith(OWN) for name in self.packet.names)
        return self.follows_all and not (self.claims or is_edited or has_more)

    def tidy(self) -> None:
        """Once the last claim has gone from the owner's own sidecar, so does all else that the app put there."""
        if self.claims or self.follows_all:
            return
        for name in LISTS:
            if self._copied_keywords(name) and not self._owners_entries(name):
                self.packet.remove(name)
        for name in (name for name in self.packet.names if name.startswith(OWN)):
            self.packet.remove(name)

    def without_copies(self) -> Packet:
        """What it says beyond the photo's own record. This uses the sidecar up."""
        for name, digest in self._copies().items():
            if self.packet.digest(name) == digest:
                self.packet.remove(name)
        restated = [claim.keyword for claim in self.claims if claim.restated]
        for name in LISTS:
            copied = self._copied_keywords(name)
            self._set(name, [entry for entry in self.packet.values(name) if entry not in copied])
        for keyword in restated:
            self.remove(keyword)
        return self.packet

    def marks(self) -> list[Tag]:
        """The record as tags, which keep what the app wrote from being taken for the owner's."""
        written = [Tag(claim.keyword, WRITTEN) for claim in self.claims if not claim.restated]
        taken_out = [Tag(claim.keyword, TAKEN_OUT) for claim in self.claims if not self.holds(claim.keyword)]
        return written + taken_out + [Tag(level, IMPLIED) for level in self.packet.values(IMPLIED_LEVELS)]
