"""The app's record in a sidecar: which keywords it added, and what it copied. docs/formats.md describes it."""

import contextlib
import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from salic_desktop.photos.keyword_paths import levels
from salic_desktop.photos.xmp.keywords import LISTS
from salic_desktop.photos.xmp.packet import named

OWN = named("salic:")
ADDED, RESTATED, IMPLIED = map(named, ("salic:Added", "salic:Restated", "salic:Implied"))
COPIED, COPIED_KEYWORDS = named("salic:Copied"), named("salic:CopiedKeywords")
SEEDED, ORIGIN = named("salic:Seeded"), named("salic:Origin")
EDITED = named("salic:Edited")
PROPERTIES = EDITED, ADDED, RESTATED, IMPLIED, COPIED, COPIED_KEYWORDS, SEEDED, ORIGIN
KEYWORDS_ONLY = " keywords"
SHORT_NAMES = dict(zip(LISTS, ("dc", "lr", "digiKam"), strict=True))


class Claim(NamedTuple):
    """A keyword that a library's concept wrote. Those of library format 3 and before name no picture and no time."""

    library: str
    concept: str
    keyword: str
    restated: bool = False  # the owner had it already, but in a CSV or a catalogue alone
    picture: str = ""
    time: int = 0  # milliseconds since 1970

    @property
    def entry(self) -> str:
        stamp = f":{self.picture}:{self.time:x}" if self.time else ""
        return f"{self.library} {self.concept}{stamp} {self.keyword}"

    @classmethod
    def parse(cls, entry: str, restated: bool) -> "Claim | None":
        try:
            library, stamped, keyword = entry.split(" ", 2)
            concept, picture, time = stamped.split(":") if ":" in stamped else (stamped, "", "0")
            return cls(library, concept, keyword, restated, picture, int(time, 16) % 2**63)
        except ValueError:
            return None


def picture_mark(pixels: str) -> str:
    """Enough to tell one photo's sidecar from another's, whatever their files are called."""
    return hashlib.sha256(pixels.encode()).hexdigest()[:8]


def keyword_mark(keyword: str) -> str:
    """A keyword that the owner has removed should not be left to read in the record."""
    return hashlib.sha256("|".join(levels(keyword)).encode()).hexdigest()[:12]


class Stamp(NamedTuple):
    """An edit of the owner's has been carried out."""

    added: bool
    time: int  # of the edit, in milliseconds since 1970


class Record:
    def __init__(self, values: Mapping[str, list[str]]) -> None:
        self.claims: list[Claim] = []
        self.stamps: dict[str, Stamp] = {}  # by the keyword's mark
        self.implied: list[str] = []  # levels above an added keyword, which tools list as keywords too
        self.digests: dict[str, str] = {}  # of each copied property
        self.copied: dict[str, list[str]] = {name: [] for name in LISTS}  # the keywords copied into each list
        self.seeded: list[str] = []  # the lists that the app began
        self.origin = ""  # a mark of what was last copied from the photo
        self.copies_all = False  # and not only its keywords
        if values:
            self._read(values)

    def _read(self, values: Mapping[str, list[str]]) -> None:
        claims = (Claim.parse(entry, name == RESTATED) for name in (ADDED, RESTATED) for entry in values.get(name, ()))
        self.claims = list(dict.fromkeys(filter(None, claims)))
        for entry in values.get(EDITED, ()):
            with contextlib.suppress(ValueError):
                sign, mark, time = entry.split(" ")
                self.stamps[mark] = Stamp(sign == "+", int(time, 16))
        self.implied = list(values.get(IMPLIED, ()))
        self.digests = {name: digest for digest, name in _pairs(values.get(COPIED, []))}
        copied = _pairs(values.get(COPIED_KEYWORDS, []))
        self.copied = {name: [entry for short, entry in copied if short == SHORT_NAMES[name]] for name in LISTS}
        self.seeded = [name for name in LISTS if SHORT_NAMES[name] in values.get(SEEDED, ())]
        origin = next(iter(values.get(ORIGIN, ())), "").strip()
        self.origin = origin.removesuffix(KEYWORDS_ONLY)
        self.copies_all = bool(origin) and origin == self.origin

    @property
    def lists(self) -> dict[str, list[str]]:
        return {
            ADDED: [claim.entry for claim in self.claims if not claim.restated],
            RESTATED: [claim.entry for claim in self.claims if claim.restated],
            EDITED: [f"{'+' if added else '-'} {mark} {time:x}" for mark, (added, time) in self.stamps.items()],
            IMPLIED: self.implied,
            COPIED: [f"{digest} {name}" for name, digest in self.digests.items()],
            COPIED_KEYWORDS: [f"{SHORT_NAMES[name]} {entry}" for name in LISTS for entry in self.copied[name]],
            SEEDED: [SHORT_NAMES[name] for name in self.seeded],
        }

    @property
    def removed(self) -> set[str]:
        """The marks of the keywords that are not to be copied from the photo."""
        return {mark for mark, stamp in self.stamps.items() if not stamp.added}

    @property
    def origin_entry(self) -> str:
        return self.origin + KEYWORDS_ONLY * bool(self.origin and not self.copies_all)


def _pairs(entries: list[str]) -> list[tuple[str, str]]:
    return [(first, rest) for first, _, rest in (entry.partition(" ") for entry in entries)]
