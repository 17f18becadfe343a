"""ExifTool's arguments for one photo. Its XMP is edited as a sidecar would be, and they make up the difference."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags

from salic_desktop.errors import SalicError
from salic_desktop.photos import decode, own_record, sidecars
from salic_desktop.photos.keyword_paths import levels
from salic_desktop.photos.opening import Opened
from salic_desktop.photos.tags import is_among, keywords, tidied
from salic_desktop.photos.xmp.keywords import LISTS, SUBJECT
from salic_desktop.photos.xmp.lists import KeywordLists
from salic_desktop.photos.xmp.packet import NAMESPACES
from salic_desktop.photos.xmp.record import Claim
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.photos.xmp.wants import Vocabulary

FIELDS = dict(zip(LISTS, ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList"), strict=True))
ADDED, IMPLIED = "XMP-salic:Added", "XMP-salic:Implied"
# Teaches ExifTool the app's record, so that what it embeds is never taken for the owner's.
CONFIG = f"""%Image::ExifTool::UserDefined = (
    'Image::ExifTool::XMP::Main' => {{
        salic => {{ SubDirectory => {{ TagTable => 'Image::ExifTool::UserDefined::salic' }} }},
    }},
);
%Image::ExifTool::UserDefined::salic = (
    GROUPS => {{ 0 => 'XMP', 1 => 'XMP-salic', 2 => 'Image' }},
    NAMESPACE => {{ 'salic' => '{NAMESPACES["salic"]}' }},
    WRITABLE => 'string',
    Added => {{ List => 'Bag' }},
    Implied => {{ List => 'Bag' }},
);
1;
"""
NOBODY = "-"  # the library and concept of a claim that only speaks for a copy of the tag in a sidecar
# Wherever else ExifTool can take one keyword out of a list: by its word, or by its path with / or |.
WORD_LISTS = "IPTC:Keywords", "XMP-iptcExt:PersonInImage", "XMP-mediapro:People"
SLASHED_LISTS = "XMP-microsoft:LastKeywordXMP", "XMP-microsoft:LastKeywordIPTC"
BARRED_LISTS = "XMP-mediapro:CatalogSets", "XMP-acdsee:Keywords"


class PhotoChanges(NamedTuple):
    """What is to change inside one photo."""

    claims: Sequence[Claim]
    refused: Collection[str]  # concepts that were answered no, by their ids in the record
    added: Sequence[str]  # by the owner
    removed: Sequence[str]


def arguments(photo: Path, changes: PhotoChanges, vocabulary: Vocabulary, beside: list[Path]) -> Iterator[str]:
    """None if nothing would change. `beside` are the photo's sidecars."""
    inside = decode.inspect(photo, _xmp_of)
    listed, before = _listed(inside), _entries(inside)
    _withdraw_outdated(inside, changes, vocabulary, beside)
    for keyword in filter(inside.lists.mentions, changes.removed):
        inside.carry_out(keyword, None, added=False)
    for keyword in changes.added:
        inside.carry_out(keyword, None, added=True)
    for claim in changes.claims:
        inside.claim(claim)
    after = _entries(inside)
    if set(after) == set(before) and not changes.removed:
        return
    staying = set(_listed(inside))
    going = [*changes.removed, *(keyword for keyword in listed if keyword not in staying)]
    yield from ("-charset", "filename=utf8")
    yield from map(_line, _from_other_lists(photo, list(dict.fromkeys(going))))
    # Taking out what stays, too, keeps it from being there twice.
    yield from (_line(f"-{field}-={entry}") for field, entry in dict.fromkeys([*before, *after]))
    yield from (_line(f"-{field}+={entry}") for field, entry in after)
    yield from (_line(str(photo)), "-execute")


def _xmp_of(photo: Opened) -> Sidecar:
    """A list that the photo lacks starts with its other keywords, which that list would otherwise hide."""
    inside = Sidecar()
    with contextlib.suppress(SalicError):  # damaged XMP has no record to go by
        inside = Sidecar(*photo.embedded.packets[:1])
    inside.lists = KeywordLists(own_record.from_embedded(photo.embedded).lists(LISTS))
    return inside


def _listed(inside: Sidecar) -> list[str]:
    return [*inside.lists.paths, *inside.lists[SUBJECT]]


def _entries(inside: Sidecar) -> list[tuple[str, str]]:
    """Of the three lists and the record, each with ExifTool's name for its field."""
    entries = [(FIELDS[name], entry) for name in LISTS for entry in inside.lists[name]]
    entries += [(ADDED, claim.entry) for claim in inside.record.claims if not claim.restated]
    return list(dict.fromkeys(entries + [(IMPLIED, level) for level in inside.record.implied]))


def _withdraw_outdated(inside: Sidecar, changes: PhotoChanges, vocabulary: Vocabulary, beside: list[Path]) -> None:
    """What an earlier export put there, and has since been refused, renamed, removed or typed."""
    wanted = {claim.concept: claim.keyword for claim in changes.claims}
    removed, typed = set(map(levels, changes.removed)), set(map(levels, changes.added))

    def is_outdated(claim: Claim) -> bool:
        if claim.library == NOBODY:
            return not inside.lists.mentions(claim.keyword)
        concepts = vocabulary.concepts_of(claim)[:1] if claim.library == vocabulary.library else []
        is_renamed = any(wanted.get(concept, claim.keyword) != claim.keyword for concept in concepts)
        return is_renamed or levels(claim.keyword) in removed or any(one in changes.refused for one in concepts)

    for claim in inside.record.claims:
        is_typed = levels(claim.keyword) in typed
        if not (is_typed or is_outdated(claim)):
            continue
        implied = set(inside.record.implied)
        inside.withdraw(claim)
        # Some tools list each level above it as a keyword too.
        inside.lists = inside.lists.without(implied.difference(inside.record.implied))
        if not is_typed and _passes_for_the_owners(claim.keyword, beside):
            inside.record.claims.append(Claim(NOBODY, NOBODY, claim.keyword))
            inside.record.implied = sorted(implied)


def _passes_for_the_owners(keyword: str, beside: list[Path]) -> bool:
    """A photo manager may have copied it to a sidecar without the record, which must then stay in the photo."""
    said, _ = sidecars.read(beside)
    return is_among(keyword, keywords(tidied(said.tags)))


def _from_other_lists(photo: Path, going: Sequence[str]) -> Iterator[str]:
    for keyword in going:
        yield from (f"-{field}-={keyword}" for field in (*WORD_LISTS, *BARRED_LISTS))
        yield from (f"-{field}-={keyword.replace('|', '/')}" for field in SLASHED_LISTS)
    if going and (joined := decode.inspect(photo, _windows_keywords)):
        gone = set(map(levels, going))
        yield f"-EXIF:XPKeywords={';'.join(one for one in joined if levels(one) not in gone)}"


def _windows_keywords(photo: Opened) -> list[str]:
    """Windows keeps them in one text."""
    packed = photo.image.getexif().get(ExifTags.Base.XPKeywords) if photo.image else None
    return bytes(packed).decode("utf-16-le", "replace").rstrip("\0").split(";") if packed else []


def _line(argument: str) -> str:
    """ExifTool takes a line for one argument. Only its C string can hold a line break."""
    if "\n" not in argument and "\r" not in argument:
        return argument
    return "#[CSTR]" + argument.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
