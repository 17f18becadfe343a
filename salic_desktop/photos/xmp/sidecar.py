"""A sidecar: its keyword lists, the app's record, and everything else, which stays as it is."""

import contextlib
from collections.abc import Iterator
from functools import cached_property

from salic_desktop.photos.keyword_paths import is_below, is_same, leaf_of, levels, passes_through
from salic_desktop.photos.tags import IMPLIED, TAKEN_OUT, WRITTEN, Tag
from salic_desktop.photos.xmp.keywords import LISTS, SUBJECT, TAGS_LIST
from salic_desktop.photos.xmp.lists import EVERY_LIST, KeywordLists
from salic_desktop.photos.xmp.packet import Packet
from salic_desktop.photos.xmp.record import ORIGIN, OWN, PROPERTIES, Claim, Record, Stamp, keyword_mark

DARKTABLE = "{http://darktable.sf.net/}"
DARKTABLE_VERSION, DARKTABLE_IMPORT = f"{DARKTABLE}xmp_version", f"{DARKTABLE}import_timestamp"
YEAR_1_TO_1970 = 62_135_596_800  # seconds
WANTED = frozenset((*EVERY_LIST, *PROPERTIES, DARKTABLE_VERSION, DARKTABLE_IMPORT))
TOOLKIT = "SALIC Desktop"


class Sidecar:
    def __init__(self, content: bytes | None = None) -> None:
        self.is_blank = not (content and content.strip())
        self._stored: dict[str, list[str]] = {}
        if content and not self.is_blank:
            self.packet = Packet(content)
            self._stored = self.packet.lists(WANTED)
        self.lists, self.record = KeywordLists(self._stored), Record(self._stored)

    @cached_property
    def packet(self) -> Packet:
        """That of a new sidecar, which a preview never needs."""
        return Packet()

    def __bytes__(self) -> bytes:
        self._store(self.lists)
        if self.is_saved_by_darktable:  # which must not seem to have saved the app's keywords too
            self.packet.toolkit = TOOLKIT
        for name, entries in self.record.lists.items():
            self._store_list(name, entries)
        if (origin := self.record.origin_entry) != self.packet.first(ORIGIN):
            self.packet.set_text(ORIGIN, origin)
        return bytes(self.packet)

    @contextlib.contextmanager
    def editing_properties(self) -> Iterator[Packet]:
        """Some of which are keyword lists."""
        self._store(self.lists)
        yield self.packet
        self._stored = self.packet.lists(WANTED)
        self.lists = KeywordLists(self._stored)

    def _store(self, lists: KeywordLists) -> None:
        for name, entries in lists.entries.items():
            self._store_list(name, entries)

    def _store_list(self, name: str, entries: list[str]) -> None:
        if entries != self._stored.get(name, []):
            self.packet.set_list(name, entries, "Seq" if name == TAGS_LIST else "Bag")
            self._stored[name] = list(entries)

    @property
    def is_saved_by_darktable(self) -> bool:
        """Programs that edit darktable's sidecar afterwards leave its properties, but sign with their own toolkit."""
        return DARKTABLE_VERSION in self._stored and "Exiv2" in self.packet.toolkit

    @property
    def has_darktables_keywords(self) -> bool:
        """No program but this app has saved it since darktable did."""
        return self.is_saved_by_darktable or (DARKTABLE_VERSION in self._stored and self.packet.toolkit == TOOLKIT)

    @property
    def darktable_import_time(self) -> float:
        """In seconds since 1970. darktable 4 counts microseconds since the year 1."""
        text = next(iter(self._stored.get(DARKTABLE_IMPORT, ())), "").strip()
        count = int(text[:20]) if text.isdecimal() else 0
        return count / 1e6 - YEAR_1_TO_1970 if count > 1e15 else count

    @property
    def unclaimed(self) -> KeywordLists:
        """The owner's keywords, and the copies of the photo's own."""
        lists = self.lists.without([claim.keyword for claim in self.record.claims], self.record.implied)
        for name in LISTS:
            lists[name].extend(set(self.record.copied[name]).intersection(self.lists[name]).difference(lists[name]))
        return lists

    def claim(self, claim: Claim) -> None:
        """It replaces any claim on that keyword that the owner has taken out, which would otherwise seem put back."""
        if not self.lists.holds(claim.keyword):
            self.record.claims = [one for one in self.record.claims if not is_same(one.keyword, claim.keyword)]
        flat = set(map(levels, self.lists[SUBJECT] + self.record.implied))
        self.record.implied += [level for level in claim.keyword.split("|")[:-1] if levels(level) not in flat]
        self.record.claims.append(claim)
        self.lists.add(claim.keyword)

    def withdraw(self, claim: Claim, keep_keyword: bool = False) -> None:
        """The keyword stays while another claim has it, or the photo itself does."""
        record = self.record
        record.claims = [other for other in record.claims if other != claim]
        is_needed = any(is_same(other.keyword, claim.keyword) for other in record.claims)
        is_the_photos = bool(record.origin) and KeywordLists(record.copied).mentions(claim.keyword)
        if not (keep_keyword or is_needed or is_the_photos):
            self.lists.remove(claim.keyword)
        still_above = {level for other in record.claims for level in levels(other.keyword)}
        if not is_needed and any(is_below(other.keyword, claim.keyword) for other in record.claims):
            record.implied.append(leaf_of(claim.keyword))
        spent = [level for level in record.implied if not still_above.issuperset(levels(level))]
        self.lists.remove_unused(spent)
        record.implied = [level for level in record.implied if level not in spent]

    def carry_out(self, keyword: str, stamp: Stamp | None, added: bool | None) -> None:
        """An edit of the owner's. With no `stamp` it is being taken back. With no `added`, the lists stay."""
        self.record.stamps.pop(keyword_mark(keyword), None)
        self.record.stamps |= {keyword_mark(keyword): stamp} if stamp else {}
        if added or (stamp and stamp.added):
            self.record.implied = [level for level in self.record.implied if not is_same(level, keyword)]
        if added:
            words = self.unclaimed.words_on_the_way_to(keyword)
            self.lists.remove_to_respell(keyword)
            for own in *words, keyword:
                self.lists.add(own)
        elif added is not None:
            self.lists.remove_with_levels(keyword)
            self.record.implied += filter(self._stays_only_for_claims, keyword.split("|"))
        if added is not None:  # whatever is done with it from now on is the owner's doing
            (copied := KeywordLists(self.record.copied)).remove_with_levels(keyword)
            self.record.copied = {name: copied[name] for name in LISTS}

    def _stays_only_for_claims(self, level: str) -> bool:
        is_above = any(passes_through(claim.keyword.rpartition("|")[0], level) for claim in self.record.claims)
        if not is_above or level in self.record.implied:
            return False
        return not any(passes_through(path, level) for path in self.unclaimed.paths)

    def take_for_copy(self, keyword: str) -> None:
        (copied := KeywordLists(self.record.copied)).add(keyword)
        self.record.copied = {name: copied[name] for name in LISTS}

    def is_copy(self, name: str) -> bool:
        """A copied property that has been edited since has become the owner's."""
        return name in self.record.digests and self.packet.has_digest(name, self.record.digests[name])

    @property
    def adds_nothing(self) -> bool:
        """The app made it, and it now says nothing that the photo does not."""
        record = self.record
        if record.claims or record.stamps or not record.copies_all:
            return False
        self._store(self.lists)
        others = (name for name in self.packet.names if name not in LISTS and not name.startswith(OWN))
        return all(map(self._lists_only_copies, LISTS)) and all(map(self.is_copy, {*others, *record.digests}))

    def _lists_only_copies(self, name: str) -> bool:
        return set(self.lists[name]) == set(self.record.copied[name])

    def tidy(self) -> None:
        """Once the last claim has gone from the owner's own sidecar, so does all else that the app put there."""
        if self.record.claims or self.record.stamps or self.record.copies_all:
            return
        if self.record.origin and not all(map(self._lists_only_copies, LISTS)):
            return  # the photo's keywords must stay beside the owner's, and so go on following it
        for name in filter(self._lists_only_copies, LISTS):
            self.lists[name].clear()
        self.record = Record({})
        self.packet.remove(ORIGIN)

    def without_copies(self) -> Packet:
        """What it says beyond the photo's own record, a CSV or a catalogue. This uses the sidecar up."""
        for name in filter(self.is_copy, self.record.digests):
            self.packet.remove(name)
        self._store(self.own_lists)
        return self.packet

    @property
    def own_lists(self) -> KeywordLists:
        """Without what is only a copy of the photo's keywords, a CSV's or a catalogue's."""
        own = KeywordLists(self.lists.entries)
        for name in filter(self.record.copied.get, LISTS):
            own.entries[name] = [entry for entry in own[name] if entry not in self.record.copied[name]]
        restated = [claim.keyword for claim in self.record.claims if claim.restated]
        return own.without(restated, self.record.implied if restated else ())

    def marks(self) -> list[Tag]:
        """The record as tags, which keep what the app wrote from being taken for the owner's."""
        claims = self.record.claims
        written = [Tag(claim.keyword, WRITTEN) for claim in claims if not claim.restated]
        taken_out = [Tag(claim.keyword, TAKEN_OUT) for claim in claims if not self.lists.holds(claim.keyword)]
        return written + taken_out + [Tag(level, IMPLIED) for level in self.record.implied]
