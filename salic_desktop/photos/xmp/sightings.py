"""What has become of each keyword that the app wrote, as far as the file and the last look at it can show."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from salic_desktop.photos.keyword_paths import is_below, is_same, levels
from salic_desktop.photos.xmp.keywords import HIERARCHY, TAGS_LIST
from salic_desktop.photos.xmp.record import Claim
from salic_desktop.photos.xmp.sidecar import Sidecar


class State(StrEnum):
    HELD = "held"
    UNRECORDED = "unrecorded"  # the keyword is there, but the app's record of it is not
    REFILED = "refiled"  # under a finer keyword, or on another branch
    TAKEN_OUT = "taken out"
    PUT_BACK = "put back"  # by the owner, after they took it out
    OVERWRITTEN = "overwritten"  # by a darktable that may never have read it


ABSENT = State.TAKEN_OUT, State.OVERWRITTEN


class Sighting(NamedTuple):
    claim: Claim
    state: State = State.HELD
    beside: tuple[str, ...] = ()  # the other paths with its word, while it was there
    is_in_darktable: bool = False  # darktable has saved the sidecar with it


def look(sidecar: Sidecar, seen: Sequence[Sighting], is_as_written: bool) -> tuple[Sighting, ...]:
    """A sidecar that `is_as_written` has the very bytes that the app once left, and so none of the owner's doing."""
    earlier, claims = {one.claim: one for one in seen}, sidecar.record.claims
    found = [_look_for(sidecar, earlier.get(claim) or Sighting(claim), is_as_written) for claim in claims]
    for one in earlier.values():
        is_recorded = any(is_same(claim.keyword, one.claim.keyword) for claim in claims)
        was_the_apps = one.state in (State.HELD, State.UNRECORDED)
        if was_the_apps and not is_recorded and sidecar.lists.holds(one.claim.keyword):
            found.append(one._replace(state=State.UNRECORDED))
    return tuple(found)


def _look_for(sidecar: Sidecar, last: Sighting, is_as_written: bool) -> Sighting:
    keyword, lists = last.claim.keyword, sidecar.lists
    others = lists.others_with_its_word(keyword)
    if lists.holds(keyword):
        is_back = last.state == State.PUT_BACK or (last.state == State.TAKEN_OUT and not is_as_written)
        is_in_darktable = last.is_in_darktable or (not is_as_written and sidecar.is_saved_by_darktable)
        return Sighting(last.claim, State.PUT_BACK if is_back else State.HELD, tuple(others), is_in_darktable)
    if last.state == State.TAKEN_OUT:
        return last
    known = [*last.beside, *sidecar.record.copied[HIERARCHY], *(claim.keyword for claim in sidecar.record.claims)]
    standing = filter(lists.flat_entries, others)  # and not merely left behind in a list that a tool does not know
    if any(is_below(other, keyword) or levels(other) not in map(levels, known) for other in standing):
        return last._replace(state=State.REFILED)
    may_be_unread = last.state == State.OVERWRITTEN or _may_be_unread(sidecar, last)
    return last._replace(state=State.OVERWRITTEN if may_be_unread else State.TAKEN_OUT)


def _may_be_unread(sidecar: Sidecar, last: Sighting) -> bool:
    """darktable saves its own keywords over those of a sidecar that it has not read, and keeps the record.

    That leaves the same file as the owner's removing the keyword there, so only other signs can prove a removal.
    """
    claim, lists = last.claim, sidecar.lists
    if not (sidecar.has_darktables_keywords and lists.has_path(claim.keyword, TAGS_LIST)):
        return False
    is_imported_since = sidecar.darktable_import_time > claim.time / 1000
    same_write = (other for other in sidecar.record.claims if other.time == claim.time and not other.restated)
    has_another = any(lists.has_path(other.keyword, HIERARCHY) for other in same_write)
    return not (last.is_in_darktable or (claim.time and (is_imported_since or has_another)))
