"""Finding the photos in a folder, and each one's sidecars, without opening them."""

import hashlib
import os
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import describe
from salic_desktop.photos import sidecars
from salic_desktop.task import Task

RAW_SUFFIXES = {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw", "nef"}
RAW_SUFFIXES |= {"nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"}
PHOTO_SUFFIXES = {"avif", "bmp", "gif", "heic", "heif", "hif", "jfif", "jpe", "jpeg", "jpg", "png", "tif", "tiff"}
PHOTO_SUFFIXES |= {"webp", *RAW_SUFFIXES}
# Video thumbnails, ExifTool's backups and unfinished downloads look like photos inside. The library is
# never opened here, since closing any handle to it would drop SQLite's locks.
NEVER_PHOTOS = re.compile(r"thm|part|tmp|mov|mp4|.*_original|salic.*")
PHOTO_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei[cx]|mif1|avif|crx )", re.S)
SYSTEM_FOLDER = re.compile(r"\..*|@eadir|@recycle|#recycle|#snapshot|\$recycle\.bin|__macosx|.*\.lrdata")


class Found(NamedTuple):
    path: str  # relative to the scanned folder, with /
    stamp: str  # changes when the photo does
    sidecars: tuple[str, ...] = ()
    sidecar_stamp: str = ""


@dataclass
class Scan:
    photos: list[Found] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    flickr_records: dict[str, tuple[str, str]] = field(default_factory=dict)


def has_photo_suffix(name: str) -> bool:
    return "." in name and name.strip().rpartition(".")[2].lower() in PHOTO_SUFFIXES


def file_stamp(file: os.DirEntry[str] | Path) -> str:
    status = file.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def file_digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:32]


def is_raw(path: str) -> bool:
    return path.rpartition(".")[2].lower() in RAW_SUFFIXES


def scan(root: Path, task: Task) -> Scan:
    result, seen = Scan(), set()
    waiting = deque([""])
    while waiting:
        prefix = waiting.popleft()
        folder = (root / prefix).resolve()
        if folder in seen or (prefix and root.resolve().is_relative_to(folder)):
            continue
        seen.add(folder)
        task.report("Looking for photos")
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            result.unreadable[prefix or "./"] = f"the folder cannot be read: {error.strerror}"
            continue
        for entry in _scan_files(entries, prefix, result):
            # Links go last, so that a folder reached both ways keeps its real name.
            (waiting.append if entry.is_symlink() else waiting.appendleft)(f"{prefix}{entry.name}/")
    if result.flickr_records:
        result.photos = [_with_flickr_record(photo, result.flickr_records) for photo in result.photos]
    return result


def _scan_files(entries: list[os.DirEntry[str]], prefix: str, result: Scan) -> list[os.DirEntry[str]]:
    """Add one folder's photos to the result, and return its subfolders."""
    subfolders, photos = [], []
    beside: dict[str, tuple[str, str]] = {}
    for entry in entries:
        name = entry.name.lower()
        suffix = name.rpartition(".")[2]
        try:
            if not entry.is_file():
                if entry.is_dir() and not SYSTEM_FOLDER.fullmatch(name):
                    subfolders.append(entry)
            elif name[0] == ".":
                continue
            elif suffix in sidecars.SUFFIXES:
                beside[name] = prefix + entry.name, file_stamp(entry)
                if record := sidecars.FLICKR_RECORD.fullmatch(name):
                    result.flickr_records[record[1]] = beside[name]
            elif suffix in PHOTO_SUFFIXES or (not NEVER_PHOTOS.fullmatch(suffix) and _looks_like_photo(entry)):
                photos.append(Found(prefix + entry.name, file_stamp(entry)))
        except OSError as error:
            if suffix in PHOTO_SUFFIXES:
                result.unreadable[prefix + entry.name] = describe(error)
    if beside:
        names = (sidecars.candidate_names(photo.path[len(prefix) :].lower()) for photo in photos)
        found = ([beside[name] for name in candidates if name in beside] for candidates in names)
        photos = [_with_sidecars(photo, its_own) for photo, its_own in zip(photos, found, strict=True)]
    result.photos += photos
    return subfolders[::-1]


def _looks_like_photo(entry: os.DirEntry[str]) -> bool:
    with Path(entry).open("rb") as file:
        return PHOTO_SIGNATURE.match(file.read(16)) is not None


def _with_sidecars(photo: Found, found: list[tuple[str, str]]) -> Found:
    paths = photo.sidecars + tuple(path for path, _ in found)
    return Found(photo.path, photo.stamp, paths, photo.sidecar_stamp + "".join(f"{stamp};" for _, stamp in found))


def _with_flickr_record(photo: Found, records: dict[str, tuple[str, str]]) -> Found:
    """Flickr exports its records in a folder of their own, and puts the id in the photo's name."""
    numbers = re.findall(r"\d+", photo.path.rpartition("/")[2])
    return _with_sidecars(photo, [records[number] for number in numbers if number in records][-1:])
