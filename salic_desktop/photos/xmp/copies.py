"""Keeping what the app copied into a sidecar in step with its original.

Most tools take a sidecar for the photo's whole record, so one that the app makes starts as a copy of that record.
"""

from collections.abc import Iterable, Sequence

from salic_desktop.photos.keyword_paths import Levels, leaf_of, levels, passes_through
from salic_desktop.photos.tags import is_marked
from salic_desktop.photos.xmp.keywords import LISTS, SUBJECT, entry_for
from salic_desktop.photos.xmp.lists import KeywordLists
from salic_desktop.photos.xmp.packet import Packet
from salic_desktop.photos.xmp.record import keyword_mark
from salic_desktop.photos.xmp.sidecar import Sidecar


def follow(sidecar: Sidecar, original: Packet, whole: bool) -> bool:
    """Bring the copy of the photo's own record up to date, or only that of its keywords. Returns whether it changed."""
    record, before = sidecar.record, _copied(sidecar)
    with sidecar.editing_properties() as packet:
        for name in list(filter(sidecar.is_copy, record.digests)):
            packet.remove(name)
            del record.digests[name]
        for name in original.names if whole else ():
            if name not in LISTS and name not in record.digests and name not in packet:
                packet.copy_from(original, name)
                record.digests[name] = original.digest(name)
    record.copies_all = whole
    wanted = KeywordLists(original.lists(LISTS)).completed()
    for keyword in wanted.paths + wanted.bare_words:
        if keyword_mark(keyword) in record.removed:
            wanted.remove_with_levels(keyword)
    _copy_keywords(sidecar, wanted, LISTS)
    return _copied(sidecar) != before


def _copied(sidecar: Sidecar) -> object:
    properties = {name: sidecar.packet.texts(name) for name in sidecar.record.digests}
    return properties, _listed(sidecar), [set(sidecar.record.copied[name]) for name in LISTS]


def _listed(sidecar: Sidecar) -> list[set[str]]:
    return [set(sidecar.lists[name]) for name in LISTS]


def seed_lists(sidecar: Sidecar, is_adding: bool) -> bool:
    """In the owner's own sidecar, where a new list would hide the keywords of the one that a tool had been reading.

    Returns whether any copy changed.
    """
    record, before = sidecar.record, _listed(sidecar)
    record.seeded = [name for name in LISTS if name in record.seeded or (is_adding and not sidecar.lists[name])]
    unclaimed = sidecar.lists.without([claim.keyword for claim in record.claims], record.implied)
    owners = KeywordLists({name: [one for one in unclaimed[name] if one not in record.copied[name]] for name in LISTS})
    keywords = owners.paths + owners.bare_words
    wanted = KeywordLists({name: [entry_for(keyword, name) for keyword in keywords] for name in LISTS})
    _copy_keywords(sidecar, wanted, record.seeded)
    return _listed(sidecar) != before


def take_lists_for_copies(sidecar: Sidecar) -> None:
    """In one that the app made before it kept a record. Its marked keywords were all that it added."""
    sidecar.record.copied = {name: [one for one in sidecar.lists[name] if not is_marked(one)] for name in LISTS}


def _copy_keywords(sidecar: Sidecar, wanted: KeywordLists, names: Sequence[str]) -> None:
    """A copy that the owner has deleted stays deleted, and goes from the lists that their tool does not know."""
    lists, record, earlier = sidecar.lists, sidecar.record, KeywordLists(sidecar.record.copied)
    deleted = _keys(path for path in earlier.paths if earlier.flat_entries(path) and not lists.holds(path))
    held = [claim.keyword for claim in record.claims if lists.holds(claim.keyword)]
    barred = deleted | (_keys(claim.keyword for claim in record.claims) - _keys(held))
    barred_words = [leaf_of(path) for path in wanted.paths if levels(path) in barred]
    allowed = [path for path in wanted.paths if levels(path) not in barred]
    stale_words = []
    for name in names:
        was_copied, present = _keys(earlier[name]), _keys(lists[name])
        claimed = _keys(entry_for(keyword, name) for keyword in held)
        record.copied[name] = [one for one in wanted[name] if levels(one) not in present - was_copied - claimed]
        stale = was_copied - _keys(wanted[name]) - claimed
        if name == SUBJECT:
            stale_words = [word for word in lists[name] if levels(word) in stale]
            unwanted = _keys(word for word in barred_words if not any(passes_through(one, word) for one in allowed))
        else:
            lists.entries[name] = [entry for entry in lists[name] if levels(entry) not in stale | deleted]
            unwanted = barred
        was_dropped_whole = name != SUBJECT and not present
        not_again = present | unwanted | (set() if was_dropped_whole else was_copied)
        lists[name].extend(entry for entry in record.copied[name] if levels(entry) not in not_again)
    lists.remove_unused(stale_words)


def _keys(keywords: Iterable[str]) -> set[Levels]:
    return set(map(levels, keywords))
