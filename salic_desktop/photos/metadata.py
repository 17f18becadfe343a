"""What a photo's file, or a sidecar, says about it."""

from dataclasses import dataclass, field

from salic_desktop.facts import Fact
from salic_desktop.photos import capture, dates_in_names
from salic_desktop.photos.capture import Capture
from salic_desktop.photos.tags import SIDECAR, TAKEN_OUT, Tag
from salic_desktop.photos.xmp import keywords
from salic_desktop.photos.xmp.face_regions import FaceRegion, regions_in
from salic_desktop.photos.xmp.packet import Packet, named
from salic_desktop.photos.xmp.sidecar import Sidecar

ORIENTATION = named("tiff:Orientation")


@dataclass(frozen=True)
class Metadata:
    tags: list[Tag] = field(default_factory=list)
    capture: Capture = field(default_factory=Capture)
    problems: list[Fact] = field(default_factory=list)  # what could not be read, or had to be guessed
    orientation: int | None = None  # from a sidecar
    regions: list[FaceRegion] = field(default_factory=list)
    made: str | None = None  # when it was digitised or its file was made, which for a camera is when it was taken

    def capture_of(self, path: str) -> Capture:
        """A messenger strips the times and leaves a date in the name. A scan's name knows better than its file."""
        named = dates_in_names.taken(path.rpartition("/")[2])
        is_vague = self.made and (not named or capture.is_about(self.made, named))
        return self.capture._replace(taken=self.capture.taken or (self.made if is_vague else named))

    def __add__(self, other: "Metadata") -> "Metadata":
        """Where both give a time, a place, a turn or faces, the first wins."""
        return Metadata(
            self.tags + other.tags,
            self.capture.completed_by(other.capture),
            self.problems + other.problems,
            self.orientation or other.orientation,
            self.regions or other.regions,
            self.made or other.made,
        )


def from_xmp(content: bytes, source: str) -> Metadata:
    sidecar = Sidecar(content)
    if source != SIDECAR:  # another tool may have embedded a sidecar, record and all
        marks = [mark for mark in sidecar.marks() if mark.source != TAKEN_OUT]
        return _said(sidecar.packet, source, marks)
    marks, packet = sidecar.marks(), sidecar.without_copies()
    turn = packet.first(ORIENTATION)
    return _said(packet, source, marks, int(turn) if turn in set("12345678") else None)


def _said(packet: Packet, source: str, marks: list[Tag], orientation: int | None = None) -> Metadata:
    tags = keywords.tags_in(packet, source) + marks
    return Metadata(tags, capture.from_xmp(packet), [], orientation, regions_in(packet), capture.made_in_xmp(packet))
