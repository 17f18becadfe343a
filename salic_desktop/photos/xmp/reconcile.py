"""What happens to one sidecar. The preview, the write, its undo and the rescan all ask here, and nothing here writes.

reconcile(the sidecar now, what was last seen there, what the library wants) -> new content, and what the owner did
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from salic_desktop.photos.keyword_paths import covers, is_same
from salic_desktop.photos.tags import CATALOGUE, CSV, KEYWORD_SOURCES, from_sources, is_marked
from salic_desktop.photos.xmp import copies, owners_edits
from salic_desktop.photos.xmp.keywords import LISTS, SUBJECT
from salic_desktop.photos.xmp.lists import KeywordLists
from salic_desktop.photos.xmp.record import Claim, Stamp, keyword_mark
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.photos.xmp.sightings import ABSENT, Sighting, State, look
from salic_desktop.photos.xmp.wants import Edit, Kind, Wants


class FileNow(NamedTuple):
    content: bytes | None = None  # None where there is no sidecar
    modified: float = 0


class Seen(NamedTuple):
    sightings: tuple[Sighting, ...] = ()
    written: str = ""  # the digest of what the app last wrote there
    origin: str = ""  # a mark of the photo, when the copies were last found to be up to date


class Heard(NamedTuple):
    """An answer that the owner gave by taking a keyword out, or by putting it back."""

    value: bool
    stands: bool  # nobody has answered in the app since


def digest(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()


def reconcile(found: FileNow, seen: Seen, wants: Wants) -> "Outcome":
    return Outcome(found, seen, wants)


class Outcome:
    """The content is worked out only when it is asked for, since that may mean reading the photo."""

    def __init__(self, found: FileNow, seen: Seen, wants: Wants) -> None:
        self.found, self._seen, self._wants, self._vocabulary = found, seen, wants, wants.vocabulary
        self._sidecar = Sidecar(found.content)
        self.sightings = look(self._sidecar, seen.sightings, digest(found.content) == seen.written)
        self.heard = dict(self._listen())
        self._answers = {**wants.answers, **{one: heard.value for one, heard in self.heard.items() if heard.stands}}
        self.doubted: list[str] = []  # concepts whose tag stays, although it would not be written today
        self.wrong: list[str] = []  # concepts that were answered no, where the owner's own keyword is in the sidecar
        self.refiled: list[str] = []  # the same, where the owner has moved the app's keyword
        self.overruled = owners_edits.overruled(self._sidecar, wants)  # edits that the owner has since reversed here
        self._unedited, self._is_restored, self._compared = found.content, False, seen.origin
        if wants.undo is None:
            self.edits = self._needed_edits()
        elif digest(found.content) == wants.undo.after_digest:
            self.edits = [edit._replace(added=not edit.added) for edit in wants.undo.edits]
            self._unedited, self._sidecar, self._is_restored = wants.undo.before, Sidecar(wants.undo.before), True
        else:
            self.edits = [] if self._sidecar.is_blank else list(self._undoing(wants.undo.edits))

    def _listen(self) -> Iterator[tuple[str, Heard]]:
        earlier = {one.claim: one.state for one in self._seen.sightings}
        for claim, state, *_ in self.sightings:
            if state not in (State.TAKEN_OUT, State.PUT_BACK) or not self._is_for_this_photo(claim):
                continue
            for concept in self._vocabulary.concepts_of(claim):
                answered = self._wants.answered(concept)
                was_refused = answered.from_manager is False and answered.from_manager_time >= claim.time / 1000
                if state == State.TAKEN_OUT:
                    is_news = earlier.get(claim) in (State.HELD, State.PUT_BACK) or not was_refused
                else:
                    is_news = earlier[claim] == State.TAKEN_OUT and was_refused
                if is_news:
                    yield concept, Heard(state == State.PUT_BACK, self.found.modified >= answered.in_app)

    def _is_for_this_photo(self, claim: Claim) -> bool:
        return claim.picture in ("", self._wants.picture) or self._wants.is_its_picture(claim.picture)

    @cached_property
    def _owners_edits(self) -> list[Edit]:
        return list(owners_edits.needed(self._sidecar, self.sightings, self._wants))

    def _needed_edits(self) -> list[Edit]:
        own = self._owners_edits
        removals, additions = ([edit for edit in own if edit.added == added] for added in (False, True))
        kept = set()
        for sighting in (one for one in self.sightings if all(one.claim != edit.claim for edit in own)):
            concepts = self._vocabulary.concepts_of(sighting.claim)
            concept = next((one for one in concepts if one in self._vocabulary.writing), None)
            if concept and sighting.claim.library == self._vocabulary.library:
                edits = self._revise(concept, sighting)
                removals += [edit for edit in edits if not edit.added]
                additions += [edit for edit in edits if edit.added]
                if sighting.state not in ABSENT and (not edits or edits[-1].added):
                    kept.add(concept)
        for concept in *self._wants.add, *self._wants.restate:
            if concept not in kept and self._may_add(concept):
                additions.append(self._addition(concept, restated=concept in self._wants.restate))
        wrong = (edit for edit in self._wrong_keywords() if not any(is_same(edit.keyword, one.keyword) for one in own))
        edits = owners_edits.with_hiding(self._sidecar, [*removals, *wrong], self._wants)
        edits += [edit for edit in dict.fromkeys(additions) if not self._is_held(edit, removals)]
        return [] if self._sidecar.is_blank and all(edit.kind == Kind.STAMP for edit in edits) else edits

    def _is_held(self, addition: Edit, removals: Sequence[Edit]) -> bool:
        """After a merge, the concept may have its keyword there already, or the owner be about to."""
        if addition.kind != Kind.CLAIMED or not (self.sightings or self._wants.edited):
            return False
        going = {edit.claim for edit in removals}
        held = (one.claim for one in self.sightings if one.state == State.HELD and one.claim not in going)
        typed = (edit for edit in self._wants.edited if edit.added and edit not in self.overruled)
        is_claimed = any(claim[:3] == addition.claim[:3] for claim in held)
        return is_claimed or any(is_same(edit.keyword, addition.keyword) for edit in typed)

    def _revise(self, concept: str, sighting: Sighting) -> list[Edit]:
        """A tag of this library's stays, unless a person has said no or undone its merge, or its keyword changed."""
        (claim, state, *_), wants, answer = sighting, self._wants, self._answers.get(concept)
        removal = Edit(concept, claim, False, Kind.UNRECORDED if state == State.UNRECORDED else Kind.CLAIMED)
        if state == State.OVERWRITTEN:
            return [removal] if answer is False else []
        if state == State.TAKEN_OUT:
            is_left_over = answer is False and self._sidecar.lists.mentions(claim.keyword)
            return [removal._replace(kind=Kind.LEFT_OVER)] if is_left_over else []
        if answer is False:
            self.refiled += [concept] if state == State.REFILED else []
            return [removal] if self._sidecar.lists.mentions(claim.keyword) else []
        if not self._is_removable(sighting) or not self._is_for_this_photo(claim):
            return []
        if claim.restated:
            return [removal] if self._owner_lacks(concept, CSV, CATALOGUE) else []
        if answer is None and concept not in wants.add and self._owner_lacks(concept, *KEYWORD_SOURCES):
            if merged := self._left_by_undone_merge(claim):
                earlier = (one for old in wants.replaced_by(merged) for one in self._vocabulary.concepts_of(old)[:1])
                return [removal, *(self._addition(one) for one in earlier if self._may_add(one))]
            self.doubted.append(concept)
            if wants.withdraw_doubted:
                return [removal]
        if claim.keyword == self._vocabulary.namings[concept].written:
            return []
        is_wanted = self._is_lacking(concept) and not wants.was_taken_off(concept)
        return [removal, self._addition(concept)] if is_wanted else [removal]

    def _left_by_undone_merge(self, claim: Claim) -> Claim | None:
        """The claim itself, or one that a later rename has turned into it."""
        if self._vocabulary.follows_undone_merge(claim):
            return claim
        replaced = self._wants.replaced_by(claim) if self._vocabulary.undone_merges else ()
        earlier = (old for old in replaced if old.time < claim.time)
        return next(filter(None, map(self._left_by_undone_merge, earlier)), None)

    def _owner_lacks(self, concept: str, *sources: str) -> bool:
        owned = self._wants.owned()
        return owned is not None and not covers(from_sources(owned, *sources), self._vocabulary.namings[concept].owners)

    def _is_removable(self, sighting: Sighting) -> bool:
        """Whether the file proves that the keyword is still the app's doing. A marked one always is."""
        return sighting.state == State.HELD or (
            sighting.state == State.UNRECORDED and is_marked(sighting.claim.keyword)
        )

    def _may_add(self, concept: str) -> bool:
        answer = self._answers.get(concept)
        if answer is None and self.sightings:
            # A removal that is no answer, as on a photo that may be another, still keeps a guess away.
            taken_out = (one.claim for one in self.sightings if one.state == State.TAKEN_OUT)
            foreign = (claim for claim in taken_out if not self._is_for_this_photo(claim))
            if any(concept in self._vocabulary.concepts_of(claim) for claim in foreign):
                return False
        return answer is not False and self._is_lacking(concept)

    def _is_lacking(self, concept: str) -> bool:
        if self._sidecar.is_blank:
            return True
        going = [edit.keyword for edit in self._owners_edits if edit.kind == Kind.EDITED and not edit.added]
        staying = self._owners.without(going) if going else self._owners
        return not _covers(staying, self._vocabulary.namings[concept].written)

    @cached_property
    def _owners(self) -> KeywordLists:
        return self._sidecar.unclaimed

    def _addition(self, concept: str, restated: bool = False) -> Edit:
        naming, wants = self._vocabulary.namings[concept], self._wants
        return Edit(
            concept, Claim(self._vocabulary.library, concept, naming.written, restated, wants.picture, wants.now), True
        )

    def _wrong_keywords(self) -> Iterator[Edit]:
        for concept in (one for one, value in self._answers.items() if not value and one in self._vocabulary.writing):
            keyword = self._owners.spelling_of(self._vocabulary.namings[concept].owners)
            if keyword and not any(is_same(one.claim.keyword, keyword) for one in self.sightings):
                self.wrong.append(concept)
                if self._wants.remove_wrong:
                    yield Edit(concept, Claim("", "", keyword), False, Kind.OWNERS)

    def _undoing(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        """In a sidecar that has changed since: only that write's keywords go, and those that it removed come back."""
        sightings = {one.claim: one for one in self.sightings}
        for edit in edits:
            sighting = sightings.get(edit.claim)
            if edit.kind in (Kind.EDITED, Kind.STAMP):
                stamp = self._sidecar.record.stamps.get(keyword_mark(edit.keyword))
                yield from [edit._replace(added=not edit.added)] if stamp == Stamp(edit.added, edit.claim.time) else []
            elif edit.kind in (Kind.SPENT, Kind.RESPELT):
                yield from [edit._replace(added=True)] if self._sidecar.lists.holds(edit.keyword) else []
            elif not edit.added:
                if edit.kind != Kind.LEFT_OVER and sighting is None and not _covers(self._owners, edit.keyword):
                    yield edit._replace(added=True)
            elif sighting and sighting.state == State.PUT_BACK:
                yield edit._replace(added=False, kind=Kind.SPENT)
            elif sighting and sighting.state != State.UNRECORDED:
                yield edit._replace(added=False, kind=Kind.CLAIMED)
            elif sighting and self._is_removable(sighting):
                yield edit._replace(added=False, kind=Kind.UNRECORDED)

    @property
    def _is_behind(self) -> bool:
        """The photo has changed since the app last copied from it."""
        original, origin = self._wants.original, self._sidecar.record.origin
        compared = origin if self._is_restored else self._seen.origin
        return original is not None and bool(origin) and original.mark not in (origin, compared)

    @property
    def changes_anything(self) -> bool:
        if self.edits:
            return True
        return (self._is_behind or bool(self._sidecar.record.seeded)) and self.content != self.found.content

    @cached_property
    def content(self) -> bytes | None:
        """None where no sidecar is needed. An addition that turns out to be the photo's own leaves `edits`."""
        sidecar, edits = self._sidecar, [] if self._is_restored else self.edits
        for edit in (edit for edit in edits if not edit.added):
            self._take_out(edit)
        is_undoing = self._wants.undo is not None
        has_new_copies = self._copy(edits)
        if has_new_copies and not is_undoing:
            owners = sidecar.unclaimed
            self.edits = edits = [edit for edit in edits if not (_is_claiming(edit) and _covers(owners, edit.keyword))]
        if not (edits or has_new_copies):
            return self._unedited
        for edit in (edit for edit in edits if edit.added):
            self._put_in(edit)
        if sidecar.adds_nothing:
            return None
        sidecar.tidy()
        return bytes(sidecar)

    def _carry_out(self, edit: Edit) -> None:
        stamp = None if self._wants.undo else Stamp(edit.added, edit.claim.time)
        self._sidecar.carry_out(edit.keyword, stamp, edit.added if edit.kind == Kind.EDITED else None)
        if not self._wants.undo and (word := owners_edits.word_that_stays(edit, self._wants)):
            self._sidecar.lists.add(word)
        is_the_photos = self._sidecar.record.origin and edit.keyword in self._wants.embedded
        if self._wants.undo and edit.added and edit.kind == Kind.EDITED and is_the_photos:
            self._sidecar.take_for_copy(edit.keyword)

    def _take_out(self, edit: Edit) -> None:
        if edit.kind in (Kind.EDITED, Kind.STAMP):
            self._carry_out(edit)
        elif edit.kind in (Kind.CLAIMED, Kind.SPENT):
            self._sidecar.withdraw(edit.claim, keep_keyword=edit.kind == Kind.SPENT)
        elif edit.kind != Kind.RESPELT:
            self._sidecar.lists.remove(edit.keyword)

    def _put_in(self, edit: Edit) -> None:
        if edit.kind in (Kind.EDITED, Kind.STAMP):
            self._carry_out(edit)
        elif edit.kind in (Kind.CLAIMED, Kind.SPENT):
            self._sidecar.claim(edit.claim)
        else:
            self._sidecar.lists.add(edit.keyword)

    def _copy(self, edits: Sequence[Edit]) -> bool:
        """Whatever the sidecar would otherwise hide. Returns whether any copy changed."""
        sidecar, record, original = self._sidecar, self._sidecar.record, self._wants.original
        if original is None:
            return False
        # Taking a keyword of the photo's own off needs the others copied, just as adding one does.
        is_hiding = not any(sidecar.lists[name] for name in LISTS) and not self._wants.undo
        is_adding = any(
            _is_claiming(edit) or (edit.kind == Kind.EDITED and (edit.added or is_hiding)) for edit in edits
        )
        is_whole = record.copies_all or (sidecar.is_blank and is_adding)
        if edits and not record.origin and not sidecar.is_blank and original.is_unrecorded_copy():
            copies.take_lists_for_copies(sidecar)
            is_whole = True
        would_hide = is_adding and original.shows_until_listed and not any(sidecar.lists[name] for name in LISTS)
        if self._is_behind or (not record.origin and (is_whole or would_hide)):
            record.origin = self._compared = original.mark
            return copies.follow(sidecar, original.read(), is_whole)
        return not record.origin and bool(is_adding or record.seeded) and copies.seed_lists(sidecar, is_adding)

    @property
    def edited(self) -> Sidecar:
        """The sidecar that has the new content."""
        return Sidecar() if self.content is None else self._sidecar

    @property
    def seen_if_left(self) -> Seen:
        return Seen(self.sightings, self._seen.written, self._compared) if self.sightings or self._compared else Seen()


def seen_after(sidecar: Sidecar, content: bytes | None, earlier: Seen, edits: Sequence[Edit]) -> Seen:
    """Once those edits have been written."""
    removed = {edit.claim for edit in edits if not edit.added and edit.kind != Kind.LEFT_OVER}
    added = [
        Sighting(edit.claim)
        for edit in edits
        if edit.added and edit.kind in (Kind.CLAIMED, Kind.UNRECORDED, Kind.SPENT)
    ]
    known = added + [one for one in earlier.sightings if one.claim not in removed]
    return Seen(look(sidecar, known, is_as_written=True), digest(content))


def _is_claiming(edit: Edit) -> bool:
    return edit.added and edit.kind == Kind.CLAIMED


def _covers(lists: KeywordLists, keyword: str) -> bool:
    """A path that a tool left behind, when the owner deleted its word, does not count."""
    paths = [path for path in lists.paths if lists.flat_entries(path) or not lists[SUBJECT]]
    return covers(paths + lists[SUBJECT], keyword)
