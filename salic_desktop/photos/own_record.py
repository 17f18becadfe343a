"""All that a photo says about itself, as XMP: what a new sidecar must repeat so as to hide nothing."""

import contextlib
import re
from collections.abc import Iterable
from pathlib import Path

from PIL import ExifTags

from salic_desktop.errors import SalicError
from salic_desktop.photos import capture, decode
from salic_desktop.photos.embedded import Embedded
from salic_desktop.photos.keyword_paths import covers
from salic_desktop.photos.text import CONTROL_CHARACTERS, tidy
from salic_desktop.photos.xmp import keywords
from salic_desktop.photos.xmp.keywords import LISTS
from salic_desktop.photos.xmp.lists import KeywordLists
from salic_desktop.photos.xmp.packet import Packet, named
from salic_desktop.photos.xmp.sidecar import Sidecar

# In a sidecar, edits that the picture already shows would be made again. The rest is bulk, or about the file itself.
NOT_COPIED = re.compile(
    r"darktable\.sf\.net/}(?!colorlabels)|camera-raw-|/xmp/note/|ns\.google\.com/|hdr-gain-map|urn:salic-desktop"
    r"|}(Orientation|Thumbnails|DocumentAncestors)$|/mm/}(History|Ingredients|Pantry|Manifest|Versions)$"
)
VERSION = 2  # of what is copied. Sidecars that were made by an earlier one are compared again
MOST_STRUCTURES = 9  # in one list, such as faces: darktable 4.2 cannot save to a sidecar that has more
Exif = ExifTags.Base
# For each property: its kind of list, and the IPTC and EXIF fields that stand in for it.
STAND_INS: dict[str, tuple[str, int, tuple[int, ...]]] = {
    "dc:title": ("Alt", 5, (Exif.XPTitle,)),
    "dc:description": ("Alt", 120, (Exif.ImageDescription, Exif.XPComment)),
    "dc:creator": ("Seq", 80, (Exif.Artist, Exif.XPAuthor)),
    "dc:rights": ("Alt", 116, (Exif.Copyright,)),
    "photoshop:Urgency": ("", 10, ()),
    "photoshop:Category": ("", 15, ()),
    "photoshop:SupplementalCategories": ("Bag", 20, ()),
    "photoshop:Instructions": ("", 40, ()),
    "photoshop:AuthorsPosition": ("", 85, ()),
    "photoshop:City": ("", 90, ()),
    "Iptc4xmpCore:Location": ("", 92, ()),
    "photoshop:State": ("", 95, ()),
    "Iptc4xmpCore:CountryCode": ("", 100, ()),
    "photoshop:Country": ("", 101, ()),
    "photoshop:TransmissionReference": ("", 103, ()),
    "photoshop:Headline": ("", 105, ()),
    "photoshop:Credit": ("", 110, ()),
    "photoshop:Source": ("", 115, ()),
    "photoshop:CaptionWriter": ("", 122, ()),
}
RATING, USER_COMMENT = named("xmp:Rating"), named("exif:UserComment")
TAKEN = named("exif:DateTimeOriginal")
# For each date: the EXIF fields with that moment, and with its zone.
ORIGINAL, DIGITIZED = (
    (Exif.DateTimeOriginal, Exif.OffsetTimeOriginal),
    (Exif.DateTimeDigitized, Exif.OffsetTimeDigitized),
)
DATES = {TAKEN: ORIGINAL, named("photoshop:DateCreated"): ORIGINAL}
DATES |= {named("xmp:CreateDate"): DIGITIZED, named("exif:DateTimeDigitized"): DIGITIZED}
ZONE, WITHOUT_ZONE = re.compile(r"[+-]\d\d:\d\d"), re.compile(r".*[T ]\d\d:\d\d[\d:.]*")


def of(photo: Path, other_sidecars: Iterable[bytes] = (), with_long_lists: bool = True) -> Packet:
    """With what other sidecars say laid over it: a tool that finds the new one no longer reads those."""
    record = decode.inspect(photo, lambda opened: from_embedded(opened.embedded))
    for content in other_sidecars:
        other = Sidecar(content)
        for claim in other.record.claims:  # inferred keywords, which a copy would pass off as the owner's
            other.withdraw(claim)
        _lay_over(record, packet := Packet(bytes(other)))
        record.copy_from(packet, named("tiff:Orientation"))
    for name in () if with_long_lists else record.names:
        if record.count_structures(name) > MOST_STRUCTURES:
            record.remove(name)
    return record


def _lay_over(record: Packet, other: Packet) -> None:
    for name in other.names:
        if name not in LISTS and not NOT_COPIED.search(name):
            record.copy_from(other, name)
    lists = KeywordLists(other.lists(LISTS)).completed()
    for name in LISTS:
        record.set_list(name, [*record.values(name), *lists[name]])


def from_embedded(embedded: Embedded) -> Packet:
    record = Packet()
    for content in embedded.packets:
        with contextlib.suppress(SalicError):  # no tool has seen a packet that cannot be parsed
            _lay_over(record, Packet(content))
    for complete in _add_iptc, _add_exif, _settle_dates:
        with contextlib.suppress(Exception):  # Pillow raises many kinds for damaged metadata
            complete(record, embedded)
    return record


def _add_keywords(record: Packet, texts: Iterable[str]) -> None:
    for keyword in filter(None, map(tidy, texts)):
        lists = KeywordLists(record.lists(LISTS))
        for name in LISTS:
            if not covers(lists[name] if name == keywords.SUBJECT else lists.paths, keyword):
                record.set_list(name, [*lists[name], keyword])


def _stand_in(record: Packet, name: str, kind: str, texts: Iterable[str]) -> None:
    lines = ((CONTROL_CHARACTERS.sub(" ", line) for line in text.strip("\0 ").splitlines()) for text in texts)
    if (texts := list(filter(None, map("\n".join, lines)))) and not record.values(name):
        if kind:
            record.set_list(name, texts[:1] if kind == "Alt" else texts, kind)
        else:
            record.set_text(name, texts[0])


def _add_iptc(record: Packet, embedded: Embedded) -> None:
    _add_keywords(record, embedded.iptc_keywords(record.values(keywords.SUBJECT)))
    for name, (kind, field, _) in STAND_INS.items():
        _stand_in(record, named(name), kind, (one.text for one in embedded.iptc[field]))


def _add_exif(record: Packet, embedded: Embedded) -> None:
    """Tools go on reading the time, the place and the turn from the photo itself."""
    _add_keywords(record, embedded.exif_text(Exif.XPKeywords).split(";"))
    for name, (kind, _, fields) in STAND_INS.items():
        for field in fields:
            _stand_in(record, named(name), kind, [embedded.exif_text(field)])
    _stand_in(record, RATING, "", [str(embedded.exif.get(Exif.Rating, ""))])
    _stand_in(record, USER_COMMENT, "Alt", [embedded.user_comment()])


def _settle_dates(record: Packet, embedded: Embedded) -> None:
    """Immich takes any date in a sidecar for the whole truth, and then forgets the photo's own time and zone."""
    exif = embedded.exif.get_ifd(ExifTags.IFD.Exif)

    def in_exif(fields: tuple[int, int]) -> tuple[str | None, str]:
        zone = ZONE.match(str(exif.get(fields[1]) or exif.get(Exif.OffsetTimeOriginal)))
        return capture.moment(str(exif.get(fields[0]))), zone[0] if zone else ""

    for name, fields in DATES.items():
        text, (moment, zone) = record.first(name), in_exif(fields)
        if zone and WITHOUT_ZONE.fullmatch(text):
            record.set_text(name, text + zone)
        elif WITHOUT_ZONE.fullmatch(text) and capture.same_moment(capture.moment(text), moment):
            record.remove(name)
    moment, zone = in_exif(ORIGINAL)
    if moment and any(name in record for name in DATES) and not capture.from_xmp(record).taken:
        record.set_text(TAKEN, moment + zone)
