"""What the files that photo managers keep beside a photo say."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from salic_desktop.errors import SalicError, cause_of
from salic_desktop.facts import Cause
from salic_desktop.photos import capture
from salic_desktop.photos.metadata import Metadata, from_xmp
from salic_desktop.photos.scan import is_in_cloud
from salic_desktop.photos.tags import CAPTION, SIDECAR, Tag
from salic_desktop.photos.text import decode_text, read_text

MAX_BYTES = 16_000_000
MAX_KEYWORD_WORDS = 5  # a longer phrase in a text sidecar is a caption
EXIFTOOL_FIELDS = dict.fromkeys(["Description", "Caption-Abstract", "ImageDescription", "Title", "ObjectName"], CAPTION)
EXIFTOOL_FIELDS |= dict.fromkeys(["Keywords", "Subject", "HierarchicalSubject", "TagsList", "XPKeywords"], SIDECAR)
EXIFTOOL_FIELDS |= dict.fromkeys(["PersonInImage", "RegionName", "RegionPersonDisplayName"], SIDECAR)


def read_bytes(path: Path, may_download: bool = False) -> bytes:
    if not may_download and is_in_cloud(path):
        raise SalicError(Cause.IN_CLOUD())
    if path.stat().st_size > MAX_BYTES:
        raise SalicError(Cause.TOO_LARGE(most=MAX_BYTES // 1_000_000))
    return path.read_bytes()


def content_of(path: Path) -> bytes | None:
    try:
        return read_bytes(path)
    except FileNotFoundError:
        return None


def read(paths: list[Path], may_download: bool = False) -> tuple[Metadata, Metadata]:
    """What outranks the photo, and what only fills its gaps: a photo manager puts a corrected time in its XMP."""
    found = {True: Metadata(), False: Metadata()}
    for path in paths:
        suffix = path.suffix.lower()
        try:
            said = READERS[suffix](read_bytes(path, may_download))
        except (SalicError, OSError, ValueError, RecursionError) as error:
            said = Metadata(problems=[Cause.SIDECAR_UNREAD(name=path.name, cause=cause_of(error))])
        found[suffix == ".xmp"] += said
    return found[True], found[False]


def around(embedded: Metadata, said: tuple[Metadata, Metadata]) -> Metadata:
    """The photo's own spelling of a keyword comes first."""
    return replace(said[0] + embedded + said[1], tags=embedded.tags + said[0].tags + said[1].tags)


def read_with(embedded: Metadata, paths: list[Path], may_download: bool = False) -> Metadata:
    return around(embedded, read(paths, may_download))


def _json(content: bytes) -> Metadata:
    """Flickr's tags, Google Takeout's people, and ExifTool's fields. Other programs' JSON gives nothing."""
    record = json.loads(decode_text(content))
    if isinstance(record, list) and len(record) == 1 and isinstance(record[0], dict):
        return _exiftool(record[0])
    if not isinstance(record, dict):
        return Metadata()
    found = [(record.get("description"), CAPTION)]
    for field, key in ("tags", "tag"), ("people", "name"):
        if isinstance(entries := record.get(field), list):
            found += [(entry.get(key) if isinstance(entry, dict) else entry, SIDECAR) for entry in entries]
    tags = [Tag(str(text), source) for text, source in found if isinstance(text, str | int)]
    return Metadata(tags, capture.from_json(record))


def _exiftool(record: dict[str, Any]) -> Metadata:
    """A field may be named with its group, or lie within it."""
    groups = [record, *(group for group in record.values() if isinstance(group, dict))]
    fields = [(key.rpartition(":")[2], value) for group in groups for key, value in group.items()]
    tags = []
    for name, value in fields:
        for item in value if isinstance(value, list) else [value]:
            if name in EXIFTOOL_FIELDS and isinstance(item, str | int | float):
                text = str(item).replace("/", "|") if name == "TagsList" else str(item)
                parts = text.split(";") if name == "XPKeywords" else [text]
                tags += [Tag(part, EXIFTOOL_FIELDS[name]) for part in parts]
    taken, made = (capture.moment(str(dict(fields).get(name))) for name in ("DateTimeOriginal", "CreateDate"))
    return Metadata(tags, capture.Capture(taken), made=made)


def _text(content: bytes) -> Metadata:
    whole, guess = read_text(content)
    phrases = re.split(r"[,;\r\n]", whole)
    tags = [Tag(text, SIDECAR if len(text.split()) <= MAX_KEYWORD_WORDS else CAPTION) for text in phrases]
    return Metadata(tags, problems=[Cause.SIDECAR_GUESSED(encoding=guess)] if guess else [])


READERS = {".xmp": lambda content: from_xmp(content, SIDECAR), ".json": _json, ".txt": _text}
