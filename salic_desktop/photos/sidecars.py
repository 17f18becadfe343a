"""The files that photo managers keep beside a photo: what they are called and what they say."""

import json
import re
from pathlib import Path

from salic_desktop.errors import SalicError, describe
from salic_desktop.photos import xmp
from salic_desktop.photos.tags import CAPTION, SIDECAR, Tag
from salic_desktop.photos.text import decode_text

SUFFIXES = {"xmp", "json", "txt"}
MAX_BYTES = 16_000_000
TAKEOUT_NAME_LENGTH = 46
FLICKR_RECORD = re.compile(r"photo_(\d+)\.json")
MAX_KEYWORD_WORDS = 5  # a longer phrase in a text sidecar is a caption


def candidate_names(photo: str) -> list[str]:
    """Every name that a sidecar of this lower-case photo name could have in the same folder."""
    stem, _, suffix = photo.rpartition(".") if "." in photo else (photo, "", "")
    names = [f"{base}.{kind}" for kind in ("xmp", "txt", "json") for base in (photo, stem)]
    # Google Takeout moves a copy's "(1)" behind the shortened name, and gives an edit no record of its own.
    numbered = re.fullmatch(r"(.*)(\(\d+\))", stem)
    for original, number in [(stem, ""), *([numbered.groups()] if numbered else [])]:
        for ending in ".supplemental-metadata", "":
            name = f"{original.removesuffix('-edited')}.{suffix}{ending}"
            names.append(f"{name[:TAKEOUT_NAME_LENGTH]}{number}.json")
    return list(dict.fromkeys(names))


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise SalicError(f"it is over the limit of {MAX_BYTES // 1_000_000} MB")
    return path.read_bytes()


def sidecar_tags(paths: list[Path]) -> tuple[list[Tag], list[str]]:
    """The tags of all the sidecars, and what could not be read."""
    tags: list[Tag] = []
    problems = []
    for path in paths:
        try:
            tags += READERS[path.suffix.lower()](read_bytes(path))
        except (SalicError, OSError, ValueError, RecursionError) as error:
            problems.append(f"its sidecar {path.name} was not read: {describe(error)}")
    return tags, problems


def _json_tags(content: bytes) -> list[Tag]:
    """Flickr's tags and Google Takeout's people. Other programs' JSON has neither, and gives nothing."""
    record = json.loads(decode_text(content))
    if not isinstance(record, dict):
        return []
    found = [(record.get("description"), CAPTION)]
    for field, key in ("tags", "tag"), ("people", "name"):
        if isinstance(entries := record.get(field), list):
            found += [(entry.get(key) if isinstance(entry, dict) else entry, SIDECAR) for entry in entries]
    return [Tag(str(text), source) for text, source in found if isinstance(text, str | int)]


def _text_tags(content: bytes) -> list[Tag]:
    phrases = re.split(r"[,;\r\n]", decode_text(content))
    return [Tag(text, SIDECAR if len(text.split()) <= MAX_KEYWORD_WORDS else CAPTION) for text in phrases]


READERS = {".xmp": lambda content: xmp.read_tags(content, SIDECAR), ".json": _json_tags, ".txt": _text_tags}
