"""Finding a photo's record in a Google Takeout export, which names it in many ways and may put it in another part."""

import re
from collections import defaultdict

from salic_desktop.photos.names import caseless, has_photo_suffix, stem_of

PART = re.compile(r"(?:.*/)?takeout[^/]*/", re.IGNORECASE)
NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
EDITED = re.compile(r"(.*)-[^\W\d_][^\d_.-]*", re.DOTALL)  # as -edited, -bearbeitet or -ha editado
ENDING = "supplemental-metadata"
CUT_AT = range(44, 48)  # the lengths to which a long name may have been shortened


class Records:
    def __init__(self) -> None:
        self._paths: dict[tuple[str, str, str], list[str]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._paths)

    def add(self, path: str) -> None:
        """Any JSON file."""
        folder, name = _split(path)
        base, number = _numbered(stem_of(name))
        start, dot, ending = base.rpartition(".")
        # Whatever follows a photo's whole name is the export's own ending, in any language and cut to any length.
        has_ending = dot and (has_photo_suffix(start) or ENDING.startswith(ending))
        if has_ending or has_photo_suffix(base) or number or len(base) in CUT_AT:
            self._paths[folder, start if has_ending else base, number].append(path)

    def of(self, photo: str) -> list[str]:
        """A copy's “(1)” moves behind the ending, and an edit goes by its original's record."""
        folder, name = _split(photo)
        stem, suffix = stem_of(name), name.removeprefix(stem_of(name))
        base, number = _numbered(stem)
        readings = [(stem, ""), (base, number)]
        if edit := EDITED.fullmatch(base):
            readings += [(edit[1], number), (edit[1] + number, ""), _numbered(edit[1])]
        for base, number in readings:
            for key in base + suffix, base, *((base + suffix)[:length] for length in CUT_AT):
                if found := self._paths.get((folder, key, number)):
                    beside = [path for path in found if path.rpartition("/")[0] == photo.rpartition("/")[0]]
                    return beside or found
        return []


def _numbered(name: str) -> tuple[str, str]:
    found = NUMBERED.fullmatch(name)
    assert found is not None
    return found[1], found[2] or ""


def _split(path: str) -> tuple[str, str]:
    """The folder as it is called within the export, whichever part it was unpacked from, and the name."""
    part = PART.match(path)
    folder, _, name = caseless(f"takeout/{path[part.end() :]}" if part else path).rpartition("/")
    return folder, name
