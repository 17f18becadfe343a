"""The files that photo managers keep beside a photo: what they are called and what they say."""

import json
import re
from dataclasses import replace
from pathlib import Path

from salic_desktop.errors import SalicError, describe
from salic_desktop.photos import capture
from salic_desktop.photos.metadata import Metadata, from_xmp
from salic_desktop.photos.tags import CAPTION, SIDECAR, Tag
from salic_desktop.photos.text import decode_text, read_text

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


def read_with(embedded: Metadata, paths: list[Path]) -> Metadata:
    """A photo manager puts a corrected time or place in its XMP sidecar. An export's JSON only fills gaps."""
    found = embedded
    for path in paths:
        suffix = path.suffix.lower()
        try:
            read = READERS[suffix](read_bytes(path))
        except (SalicError, OSError, ValueError, RecursionError) as error:
            read = Metadata(problems=[f"its sidecar {path.name} was not read: {describe(error)}"])
        corrected = read.capture.completed_by(found.capture) if suffix == ".xmp" else None
        found += read
        found = replace(found, capture=corrected or found.capture)
    return found


def _json(content: bytes) -> Metadata:
    """Flickr's tags and Google Takeout's people. Other programs' JSON has neither, and gives nothing."""
    record = json.loads(decode_text(content))
    if not isinstance(record, dict):
        return Metadata()
    found = [(record.get("description"), CAPTION)]
    for field, key in ("tags", "tag"), ("people", "name"):
        if isinstance(entries := record.get(field), list):
            found += [(entry.get(key) if isinstance(entry, dict) else entry, SIDECAR) for entry in entries]
    tags = [Tag(str(text), source) for text, source in found if isinstance(text, str | int)]
    return Metadata(tags, capture.from_json(record))


def _text(content: bytes) -> Metadata:
    whole, guess = read_text(content)
    phrases = re.split(r"[,;\r\n]", whole)
    tags = [Tag(text, SIDECAR if len(text.split()) <= MAX_KEYWORD_WORDS else CAPTION) for text in phrases]
    return Metadata(tags, problems=[f"its text sidecar is not UTF-8, and was read as {guess}"] if guess else [])


READERS = {".xmp": lambda content: from_xmp(content, SIDECAR), ".json": _json, ".txt": _text}
