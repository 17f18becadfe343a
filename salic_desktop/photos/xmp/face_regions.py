"""The named faces that photo managers mark in XMP, in the Metadata Working Group's way or in Microsoft's."""

import contextlib
from typing import NamedTuple

from lxml import etree

from salic_desktop.photos.text import tidy
from salic_desktop.photos.xmp.packet import ITEM, Packet, named, values_within

MWG_NAME, MWG_TYPE = named("mwg-rs:Name"), named("mwg-rs:Type")
MICROSOFT_NAME, RECTANGLE = named("MPReg:PersonDisplayName"), named("MPReg:Rectangle")
AREA = [named(f"stArea:{part}") for part in "xywh"]
# For each EXIF orientation: whether to swap the axes, and then whether to mirror each.
TURNS = {2: (0, 1, 0), 3: (0, 1, 1), 4: (0, 0, 1), 5: (1, 0, 0), 6: (1, 1, 0), 7: (1, 1, 1), 8: (1, 0, 1)}


class FaceRegion(NamedTuple):
    """Its middle and size are in shares of the picture."""

    name: str
    x: float
    y: float
    width: float
    height: float

    def upright(self, orientation: int) -> "FaceRegion":
        """Regions refer to the picture as it is stored."""
        swaps, mirrors_x, mirrors_y = TURNS.get(orientation, (0, 0, 0))
        x, y, width, height = (self.y, self.x, self.height, self.width) if swaps else self[1:]
        return FaceRegion(self.name, 1 - x if mirrors_x else x, 1 - y if mirrors_y else y, width, height)


def regions_in(packet: Packet) -> list[FaceRegion]:
    found = []
    for item in packet.elements(ITEM):
        with contextlib.suppress(ValueError):  # a region with no place still gives its name as a keyword
            if name := _first(item, MWG_NAME):
                if _first(item, MWG_TYPE) in ("Face", ""):
                    found.append(FaceRegion(name, *(float(_first(item, part)) for part in AREA)))
            elif name := _first(item, MICROSOFT_NAME):
                left, top, width, height = map(float, _first(item, RECTANGLE).split(","))
                found.append(FaceRegion(name, left + width / 2, top + height / 2, width, height))
    return found


def _first(item: etree._Element, name: str) -> str:
    return tidy(next(values_within(item, name), ""))
