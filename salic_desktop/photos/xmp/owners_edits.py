"""What the owner's edits in the app ask of one sidecar, and whether they have since done otherwise there.

The record keeps a stamp for each edit that has been carried out. With its stamp, a sidecar that says otherwise has been
changed on purpose. Without it, the edit has yet to be made, or was saved over.
"""

from collections.abc import Iterator, Sequence

from salic_desktop.photos.edited_tags import OwnersEdit
from salic_desktop.photos.keyword_paths import is_flat, is_same, leaf_of, without_echoes
from salic_desktop.photos.xmp.keywords import HIERARCHY, LISTS, SUBJECT, TAGS_LIST
from salic_desktop.photos.xmp.lists import KeywordLists
from salic_desktop.photos.xmp.record import Claim, keyword_mark
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.photos.xmp.sightings import Sighting, State
from salic_desktop.photos.xmp.wants import Edit, Kind, Wants


def overruled(sidecar: Sidecar, wants: Wants) -> list[OwnersEdit]:
    return [
        edit
        for edit in wants.edited
        if _is_stamped(sidecar, edit) and _is_contradicted(sidecar, edit) and not _may_be_unread(sidecar, edit, wants)
    ]


def needed(sidecar: Sidecar, sightings: Sequence[Sighting], wants: Wants) -> Iterator[Edit]:
    for edit in wants.edited:
        is_saved_over = _is_contradicted(sidecar, edit) and _may_be_unread(sidecar, edit, wants)
        if is_saved_over or not _is_stamped(sidecar, edit):
            yield from _carrying_out(sidecar, sightings, edit, wants)


def _carrying_out(sidecar: Sidecar, sightings: Sequence[Sighting], edit: OwnersEdit, wants: Wants) -> Iterator[Edit]:
    claimed = [one for one in sightings if is_same(one.claim.keyword, edit.keyword)]
    stamp = Claim("", "", edit.keyword, time=edit.time)
    if edit.added:
        spelt = sidecar.lists.spelt(edit.keyword)
        is_hidden = keyword_mark(edit.keyword) in sidecar.record.removed
        if (
            edit.keyword in wants.embedded
            and spelt in (None, edit.keyword)
            and not (is_hidden or claimed or edit.is_undoing)
        ):
            return
        if edit.keyword in wants.embedded and sidecar.is_blank:
            return
        yield from (Edit("", one.claim, False, Kind.SPENT) for one in claimed)
        if spelt not in (None, edit.keyword):
            yield Edit("", Claim("", "", spelt or ""), False, Kind.RESPELT)
        is_there = spelt == edit.keyword and sidecar.lists.holds(edit.keyword)
        yield Edit("", stamp, True, Kind.STAMP if is_there else Kind.EDITED)
        return
    is_copied = KeywordLists(sidecar.record.copied).mentions(edit.keyword)
    if edit.in_sidecar or is_copied:
        for one in claimed:
            yield Edit("", one.claim, False, Kind.UNRECORDED if one.state == State.UNRECORDED else Kind.CLAIMED)
    if _lists_it(sidecar.unclaimed, edit.keyword) and (edit.in_sidecar or is_copied):
        yield Edit("", stamp, False, Kind.EDITED)
    elif edit.in_sidecar or (_is_in_photo(edit, wants) and sidecar.record.origin):
        yield Edit("", stamp, False, Kind.STAMP)


def with_hiding(sidecar: Sidecar, removals: Sequence[Edit], wants: Wants) -> list[Edit]:
    """Where the removals leave no keyword, tools fall back on the photo's own, so any that were removed are hidden."""
    hiding = [
        Edit("", Claim("", "", edit.keyword, time=edit.time), False, Kind.EDITED)
        for edit in wants.edited
        if not edit.added and _is_in_photo(edit, wants) and not _is_stamped(sidecar, edit)
    ]
    if not hiding or sidecar.record.origin or _leaves_any(sidecar, removals):
        return list(removals)
    hidden = {edit.claim for edit in hiding}
    return [*hiding, *(edit for edit in removals if edit.claim not in hidden)]


def _leaves_any(sidecar: Sidecar, removals: Sequence[Edit]) -> bool:
    going = [edit.keyword for edit in removals if edit.kind not in (Kind.STAMP, Kind.SPENT)]
    left = sidecar.lists.without(going, [level for keyword in going for level in keyword.split("|")])
    return any(left[name] for name in LISTS)


def _is_in_photo(edit: OwnersEdit, wants: Wants) -> bool:
    return any(is_same(edit.keyword, keyword) for keyword in wants.embedded)


def _lists_it(lists: KeywordLists, keyword: str) -> bool:
    """A bare word is a keyword of its own, and does not go with a path that was never here."""
    return lists.mentions(keyword) and (
        is_flat(keyword) or any(is_same(one, keyword) for one in (*lists.paths, *lists[SUBJECT]))
    )


def word_that_stays(edit: Edit, wants: Wants) -> str | None:
    """The last word of a path that is taken off, if the photo itself has that word as a keyword."""
    word = leaf_of(edit.keyword)
    is_its_own = not is_flat(edit.keyword) and word in without_echoes(wants.embedded)
    is_removed = any(is_same(one.keyword, word) and not one.added for one in wants.edited)
    return word if is_its_own and not is_removed and not edit.added and edit.kind == Kind.EDITED else None


def _is_stamped(sidecar: Sidecar, edit: OwnersEdit) -> bool:
    """Another library's later edit counts too."""
    stamp = sidecar.record.stamps.get(keyword_mark(edit.keyword))
    return stamp is not None and stamp.time >= edit.time


def _is_contradicted(sidecar: Sidecar, edit: OwnersEdit) -> bool:
    if edit.added:
        return not sidecar.lists.holds(edit.keyword)
    lists = sidecar.unclaimed
    return lists.has_path(edit.keyword, HIERARCHY) or any(is_same(edit.keyword, word) for word in _bare(lists))


def _bare(lists: KeywordLists) -> list[str]:
    return lists.bare_words if lists[SUBJECT] else []


def _may_be_unread(sidecar: Sidecar, edit: OwnersEdit, wants: Wants) -> bool:
    """darktable saves its own keywords over a sidecar that it has not read, and leaves digiKam's list as it was."""
    if not sidecar.has_darktables_keywords or sidecar.lists.has_path(edit.keyword, TAGS_LIST) != edit.added:
        return False
    has_read_another = any(
        _is_stamped(sidecar, one) and not _is_contradicted(sidecar, one) and one.added for one in wants.edited
    )
    return sidecar.darktable_import_time <= edit.time / 1000 and not has_read_another
