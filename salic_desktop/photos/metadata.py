"""What a photo's file, or a sidecar, says about it."""

from dataclasses import dataclass, field

from salic_desktop.photos import capture, xmp
from salic_desktop.photos.capture import Capture
from salic_desktop.photos.tags import Tag


@dataclass(frozen=True)
class Metadata:
    tags: list[Tag] = field(default_factory=list)
    capture: Capture = field(default_factory=Capture)
    problems: list[str] = field(default_factory=list)  # what could not be read, or had to be guessed

    def __add__(self, other: "Metadata") -> "Metadata":
        """Where both give a time or a place, the first wins."""
        return Metadata(
            self.tags + other.tags, self.capture.completed_by(other.capture), self.problems + other.problems
        )


def from_xmp(packet: bytes, source: str) -> Metadata:
    rdf = xmp.parse(packet)
    return Metadata(xmp.tags_in(rdf, source), capture.from_xmp(rdf))
