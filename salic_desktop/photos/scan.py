"""Finding the photos in a folder, and each one's sidecars. Only a file with an odd suffix is opened."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop import system
from salic_desktop.errors import cause_of
from salic_desktop.facts import Cause, Doing, Fact
from salic_desktop.photos import passing_over, takeout
from salic_desktop.photos.names import (
    PHOTO_SUFFIXES,
    SIDECAR_SUFFIXES,
    VIDEO_SUFFIXES,
    Neighbours,
    has_photo_suffix,
    storable,
    suffix_of,
    unstubbed,
)
from salic_desktop.task import Task

# A file with an ordinary suffix is taken at its word, since opening one in a cloud folder would download it.
ORDINARY_SUFFIX = re.compile(r"(?!bak|bin|chk|dat|file|img|old|orig)(?=.*[a-z])[a-z0-9]{1,5}")
# ExifTool's backups and unfinished downloads look like photos inside. A database is never opened here, since closing
# any handle to it would drop SQLite's locks.
NEVER_PHOTOS = re.compile(r".*(_original|download|-journal|-wal|-shm)|partial|salic.*|backup|sqlite.*|numbers")
PHOTO_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....(ftyp(hei[cx]|mif1|avif|crx )|JXL )", re.S
)
APPLE_LIBRARY = re.compile(r".*\.(photoslibrary|(migrated)?(photo|ap)library)", re.IGNORECASE)
FLICKR_RECORD = re.compile(r"photo_(\d+)\.json")


class Found(NamedTuple):
    path: str  # relative to the scanned folder, with /
    stamp: str  # changes when the photo does
    sidecars: tuple[str, ...] = ()
    sidecar_stamp: str = ""  # changes when its keywords may have: it starts with the photo's own change time
    is_in_cloud: bool = False  # it, or a sidecar of it


@dataclass
class Scan:
    photos: list[Found] = field(default_factory=list)
    unreadable: dict[str, Fact] = field(default_factory=dict)
    videos: int = 0
    passed_over: list[str] = field(default_factory=list)  # folders, each ending in /
    stubs: list[str] = field(default_factory=list)  # photos with an iCloud stub, which no opening would download


def file_stamp(file: Path) -> str:
    return stamp_of(file.stat())


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"


def changed_at(sidecar_stamp: str) -> str:
    """A retag may keep a file's size and modification time, but not this."""
    return sidecar_stamp.partition(";")[0]


def sizes_and_times(stamp: str, sidecar_stamp: str) -> list[str]:
    """Without the change times, which going to the cloud moves too."""
    return [stamp, *(one.rpartition(":")[0] for one in sidecar_stamp.split(";")[1:])]


def last_modified(stamp: str, sidecar_stamp: str) -> float:
    """Of a photo or any of its sidecars, in seconds since 1970."""
    return max(int(one.split(":")[1]) for one in (stamp, *sidecar_stamp.split(";")[1:])) / 1e9


def file_digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:32]


def is_in_apple_library(path: Path) -> bool:
    return any(map(APPLE_LIBRARY.fullmatch, path.parts))


def is_in_cloud(path: Path) -> bool:
    try:
        return system.is_placeholder(path.stat())
    except OSError:
        return path.with_name(f".{path.name}.icloud").exists()


def scan(root: Path, task: Task, choice: passing_over.Choice | None = None) -> Scan:
    walk, seen = _Walk(root, choice or passing_over.Choice()), set()
    waiting = deque([("", real_root := root.resolve())])
    while waiting:
        prefix, folder = waiting.popleft()
        if folder in seen or (prefix and real_root.is_relative_to(folder)):
            continue
        seen.add(folder)
        task.report(Doing.LOOKING_FOR_PHOTOS())
        for entry in walk.add_folder(system.reachable(folder, system.LONGEST_NAME), prefix):
            below, path = f"{prefix}{storable(entry.name)}/", folder / entry.name
            if system.is_link(entry):  # it goes last, so that a folder reached both ways keeps its real name
                waiting.append((below, path.resolve()))
            else:
                waiting.appendleft((below, path))
    for found in (walk.found(*photo) for photo in walk.photos):
        if walk.stubs.isdisjoint(found.sidecars):
            walk.result.photos.append(found)
        else:
            walk.result.stubs.append(found.path)
    return walk.result


class _Walk:
    def __init__(self, root: Path, choice: passing_over.Choice) -> None:
        self.result, self._root, self._choice = Scan(), root, choice
        self.photos: list[tuple[str, str, int, list[str]]] = []
        self._stamps: dict[str, str] = {}  # of every sidecar
        self._in_cloud: set[str] = set()
        self.stubs: set[str] = set()  # of sidecars
        self._takeout, self._flickr = takeout.Records(), dict[str, str]()

    def add_folder(self, folder: Path, prefix: str) -> list[os.DirEntry[str]]:
        """Returns its subfolders."""
        if is_in_apple_library(folder):
            self.result.unreadable[prefix or "./"] = Cause.IN_APPLE_LIBRARY()
            return []
        try:
            with os.scandir(folder) as listing:
                entries = self._by_name(sorted(listing, key=lambda entry: entry.name), prefix)
        except OSError as error:
            self.result.unreadable[prefix or "./"] = Cause.FOLDER_UNREADABLE(reason=str(error.strerror))
            return []
        is_marked = not passing_over.MARKERS.isdisjoint(map(str.lower, entries))
        if is_marked and prefix and not self._choice.includes(self._root, prefix[:-1]):
            self.result.passed_over.append(prefix)
            return []
        return self._add_entries(entries, prefix, system.change_times(folder))

    def _by_name(self, entries: list[os.DirEntry[str]], prefix: str) -> dict[str, os.DirEntry[str]]:
        named = {entry.name: entry for entry in entries}
        for original in [name for name in named if storable(name) != name]:
            if (name := storable(original)) in named:
                self.result.unreadable[f"{prefix}{name} (Latin-1)"] = Cause.NAME_CLASH()
            named.setdefault(name, named.pop(original))
        return named

    def _add_entries(
        self, entries: dict[str, os.DirEntry[str]], prefix: str, change_time_of: Callable[[os.DirEntry[str]], int]
    ) -> list[os.DirEntry[str]]:
        subfolders, photos, known = [], [], len(self._stamps)
        for name, entry in entries.items():
            path, suffix = prefix + name, suffix_of(name)
            try:
                if entry.is_dir():
                    subfolders += [entry] * self._enters(path, entry)
                elif name[0] == ".":
                    self._add_stub(prefix, unstubbed(name), entries)
                elif suffix in VIDEO_SUFFIXES:
                    self.result.videos += 1
                elif suffix in SIDECAR_SUFFIXES and entry.is_file():
                    self._add_sidecar(path, f"{self._stamp(path, entry)}:{change_time_of(entry)}")
                elif _is_photo(entry, suffix):
                    photos.append((name, self._stamp(path, entry), change_time_of(entry)))
            except OSError as error:
                if suffix in PHOTO_SUFFIXES:
                    self.result.unreadable[path] = cause_of(error)
        beside = Neighbours(map(unstubbed, entries)) if len(self._stamps) > known else None
        for name, stamp, changed in photos:
            own = [prefix + sidecar for sidecar in beside.sidecars(name)] if beside else []
            self.photos.append((prefix + name, stamp, changed, own))
        return subfolders[::-1]

    def _add_stub(self, prefix: str, name: str, beside: Container[str]) -> None:
        if name not in beside and has_photo_suffix(name):
            self.result.stubs.append(prefix + name)
        elif name not in beside and suffix_of(name) in SIDECAR_SUFFIXES:
            self.stubs.add(prefix + name)
            self._add_sidecar(prefix + name, "")

    def _enters(self, path: str, folder: os.DirEntry[str]) -> bool:
        is_systems = passing_over.is_systems(folder) and not self._choice.includes(self._root, path)
        if is_unwanted := is_systems or self._choice.excludes(self._root, path):
            self.result.passed_over.append(f"{path}/")
        return not is_unwanted

    def _stamp(self, path: str, entry: os.DirEntry[str]) -> str:
        if system.is_placeholder(status := entry.stat()):
            self._in_cloud.add(path)
        return stamp_of(status)

    def _add_sidecar(self, path: str, stamp: str) -> None:
        self._stamps[path] = stamp
        if record := FLICKR_RECORD.fullmatch(path.rpartition("/")[2].lower()):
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
        sidecar_stamp = ";".join([str(changed), *map(self._stamps.__getitem__, sidecars)])
        return Found(path, stamp, sidecars, sidecar_stamp, not self._in_cloud.isdisjoint((path, *sidecars)))


def _is_photo(entry: os.DirEntry[str], suffix: str) -> bool:
    if suffix in PHOTO_SUFFIXES:
        entry.stat()  # raises for a link that leads nowhere
        return entry.is_file()
    if ORDINARY_SUFFIX.fullmatch(suffix) or NEVER_PHOTOS.fullmatch(suffix) or not entry.is_file():
        return False
    if system.is_placeholder(entry.stat()):
        return False
    with Path(entry).open("rb") as file:
        return PHOTO_SIGNATURE.match(file.read(16)) is not None
