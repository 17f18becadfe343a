"""Finding the photos in a folder, and each one's sidecars, without opening them."""

import hashlib
import os
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import describe
from salic_desktop.photos import takeout
from salic_desktop.photos.names import PHOTO_SUFFIXES, SIDECAR_SUFFIXES, Neighbours, has_photo_suffix, suffix_of
from salic_desktop.task import Task

# A file with an ordinary suffix is taken at its word, since opening one in a cloud folder would download it.
ORDINARY_SUFFIX = re.compile(r"(?!bak|bin|chk|dat|file|img|old|orig)(?=.*[a-z])[a-z0-9]{1,5}")
# ExifTool's backups and unfinished downloads look like photos inside. A database is never opened here, since closing
# any handle to it would drop SQLite's locks.
NEVER_PHOTOS = re.compile(r".*(_original|download|-journal|-wal|-shm)|partial|salic.*|backup|sqlite.*|numbers")
PHOTO_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....(ftyp(hei[cx]|mif1|avif|crx )|JXL )", re.S
)
SYSTEM_FOLDER = re.compile(r"\..*|@eadir|@recycle|#recycle|#snapshot|\$recycle\.bin|__macosx|.*\.lr(cat-)?data")
APPLE_LIBRARY = re.compile(r".*\.(photoslibrary|(migrated)?(photo|ap)library)", re.IGNORECASE)
APPLE_ADVICE = (
    "it is an Apple Photos library, which no other app may write in. In Photos, choose File → Export → "
    "Export Unmodified Originals, with “Export IPTC as XMP”, and import that folder"
)
FLICKR_RECORD = re.compile(r"photo_(\d+)\.json")
IN_ICLOUD = re.compile(r"\.(.+)\.icloud")


class Found(NamedTuple):
    path: str  # relative to the scanned folder, with /
    stamp: str  # changes when the photo does
    sidecars: tuple[str, ...] = ()
    sidecar_stamp: str = ""  # changes when its keywords may have: it starts with the photo's own change time


@dataclass
class Scan:
    photos: list[Found] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)


def file_stamp(file: os.DirEntry[str] | Path) -> str:
    status = file.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def changed_at(sidecar_stamp: str) -> str:
    """A retag may keep a file's size and modification time, but not this."""
    return sidecar_stamp.partition(";")[0]


def last_modified(stamp: str, sidecar_stamp: str) -> float:
    """Of a photo or any of its sidecars, in seconds since 1970."""
    return max(int(one.split(":")[1]) for one in (stamp, *sidecar_stamp.split(";")[1:])) / 1e9


def file_digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:32]


def is_in_apple_library(path: Path) -> bool:
    return any(map(APPLE_LIBRARY.fullmatch, path.parts))


def scan(root: Path, task: Task) -> Scan:
    walk, seen = _Walk(), set()
    waiting = deque([""])
    while waiting:
        prefix = waiting.popleft()
        folder = (root / prefix).resolve()
        if folder in seen or (prefix and root.resolve().is_relative_to(folder)):
            continue
        seen.add(folder)
        task.report("Looking for photos")
        if is_in_apple_library(folder):
            walk.unreadable[prefix or "./"] = APPLE_ADVICE
            continue
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            walk.unreadable[prefix or "./"] = f"the folder cannot be read: {error.strerror}"
            continue
        for entry in walk.add_folder(entries, prefix):
            # Links go last, so that a folder reached both ways keeps its real name.
            (waiting.append if entry.is_symlink() else waiting.appendleft)(f"{prefix}{entry.name}/")
    return Scan([walk.found(*photo) for photo in walk.photos], walk.unreadable)


class _Walk:
    def __init__(self) -> None:
        self.photos: list[tuple[str, str, int, list[str]]] = []
        self.unreadable: dict[str, str] = {}
        self._stamps: dict[str, str] = {}  # of every sidecar
        self._takeout, self._flickr = takeout.Records(), dict[str, str]()

    def add_folder(self, entries: list[os.DirEntry[str]], prefix: str) -> list[os.DirEntry[str]]:
        """Returns its subfolders."""
        subfolders, photos, known = [], [], len(self._stamps)
        for entry in entries:
            name, suffix = entry.name.lower(), suffix_of(entry.name)
            try:
                if entry.is_dir():
                    subfolders += [] if SYSTEM_FOLDER.fullmatch(name) else [entry]
                elif name[0] == ".":
                    if (original := IN_ICLOUD.fullmatch(entry.name)) and has_photo_suffix(original[1]):
                        self.unreadable[prefix + original[1]] = "it is in iCloud, and has not been downloaded"
                elif suffix in SIDECAR_SUFFIXES:
                    self._add_sidecar(prefix + entry.name, entry)
                elif _is_photo(entry, suffix):
                    photos.append((entry.name, file_stamp(entry), entry.stat().st_ctime_ns))
            except OSError as error:
                if suffix in PHOTO_SUFFIXES:
                    self.unreadable[prefix + entry.name] = describe(error)
        beside = Neighbours(entry.name for entry in entries) if len(self._stamps) > known else None
        for name, stamp, changed in photos:
            own = [prefix + sidecar for sidecar in beside.sidecars(name)] if beside else []
            self.photos.append((prefix + name, stamp, changed, own))
        return subfolders[::-1]

    def _add_sidecar(self, path: str, entry: os.DirEntry[str]) -> None:
        if entry.is_file():
            self._stamps[path] = f"{file_stamp(entry)}:{entry.stat().st_ctime_ns}"
            if record := FLICKR_RECORD.fullmatch(entry.name.lower()):
                self._flickr[record[1]] = path
            elif suffix_of(path) == "json":
                self._takeout.add(path)

    def found(self, path: str, stamp: str, changed: int, own: list[str]) -> Found:
        if self._takeout and (records := self._takeout.of(path)):
            own = own + records
        if self._flickr:  # it exports its records in a folder of their own, and puts the id in the photo's name
            numbers = re.findall(r"\d+", path.rpartition("/")[2])
            own = own + [self._flickr[number] for number in numbers if number in self._flickr][-1:]
        sidecars = tuple(dict.fromkeys(name for name in own if name in self._stamps))
        return Found(path, stamp, sidecars, ";".join([str(changed), *map(self._stamps.__getitem__, sidecars)]))


def _is_photo(entry: os.DirEntry[str], suffix: str) -> bool:
    if suffix in PHOTO_SUFFIXES:
        entry.stat()  # raises for a link that leads nowhere
        return entry.is_file()
    if ORDINARY_SUFFIX.fullmatch(suffix) or NEVER_PHOTOS.fullmatch(suffix) or not entry.is_file():
        return False
    with Path(entry).open("rb") as file:
        return PHOTO_SIGNATURE.match(file.read(16)) is not None
