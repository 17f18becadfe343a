"""The places in XMP where tools keep keywords, people's names and captions."""

import re
from collections.abc import Iterator

from lxml import etree

from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.tags import CAPTION, Tag
from salic_desktop.photos.xmp.packet import Packet, named

SUBJECT, HIERARCHY, TAGS_LIST = map(named, ("dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList"))
LISTS = SUBJECT, HIERARCHY, TAGS_LIST  # each tool reads one and ignores the others, so all three are written
WINDOWS = [
    f"{{http://ns.microsoft.com/photo/1.0{end}}}LastKeyword{kind}" for end in ("", "/") for kind in ("XMP", "IPTC")
]
SLASHED = [TAGS_LIST, *WINDOWS]
BARRED = [HIERARCHY, *map(named, ("mediapro:CatalogSets", "expressionmedia:CatalogSets", "acdsee:keywords"))]
FLAT = [SUBJECT, *map(named, ("Iptc4xmpExt:PersonInImage", "mediapro:People", "expressionmedia:People"))]
JOINED = list(map(named, ("pdf:Keywords", "xmp:Keywords")))
FACES = list(map(named, ("mwg-rs:Name", "MPReg:PersonDisplayName")))
CATEGORIES = named("acdsee:categories")
CAPTIONS = list(map(named, ("dc:description", "dc:title", "photoshop:Headline", "acdsee:caption")))


def tags_in(packet: Packet, source: str) -> list[Tag]:
    lists = packet.lists({*FLAT, *BARRED, *SLASHED, *JOINED, *CAPTIONS})

    def values(names: list[str]) -> list[str]:
        return [value for name in names for value in lists.get(name, ())]

    flat, barred = values(FLAT), values(BARRED)
    # "AC/DC" is one keyword when another list spells it whole.
    spelt_whole = {*flat, *(path.replace("|", "/") for path in barred)}
    paths = [value.replace("/", "|") for value in values(SLASHED) if value not in spelt_whole]
    joined = [part for value in values(JOINED) if value not in flat for part in re.split("[,;]", value)]
    faces = [value for name in FACES for value in packet.nested(name)]
    found = *flat, *barred, *paths, *joined, *faces, *_categories(packet.first(CATEGORIES))
    return [Tag(text, source) for text in found] + [Tag(text, CAPTION) for text in values(CAPTIONS)]


def _categories(text: str) -> Iterator[str]:
    """ACDSee keeps its tree as XML within the XML."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    tree = etree.fromstring(text.encode(), parser) if text else None
    for category in [] if tree is None else tree.iterfind(".//Category[@Assigned='1']"):
        levels = [category, *category.iterancestors("Category")]
        yield "|".join((level.text or "").strip() for level in reversed(levels))


def entry_for(keyword: str, name: str) -> str:
    """How one of the three lists spells a keyword."""
    return leaf_of(keyword) if name == SUBJECT else keyword.replace("|", "/") if name == TAGS_LIST else keyword
