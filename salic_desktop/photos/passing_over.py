"""Which folders a scan stays out of."""

import fnmatch
import os
import re
from pathlib import Path
from typing import NamedTuple

from salic_desktop import system
from salic_desktop.photos.names import caseless, storable

# Bins, snapshots and previews: of Windows and macOS; of Synology, QNAP, Buffalo and NetApp; of GoodSync and Nextcloud;
# and of Sony's cameras and Lightroom.
SYSTEM_FOLDER = re.compile(
    r"\..*|\$recycle\.bin|recycle[rd]|system volume information|lost\+found|__macosx|network trash folder"
    r"|temporary items|@(eadir|tmp|transcode|synologydrive|sharesnap|__thumb)|[@#~](recently-)?snapshots?"
    r"|[@#](syno)?recycle(bin)?|@gmt[-+_].*|trashbox|(network )?recycle bin( \d+)?"
    r"|_gsdata_|files_(trashbin|versions)|appdata_oc\w{10}|thmbnl|.*\.lr(cat-)?data"
)
LIGHTROOM_PREVIEWS = re.compile(r".*\.lrlibrary[\\/][^\\/]+[\\/](previews|proxies)")  # beside its originals
ANY_DEPTH = re.compile(r"^\*\*?/|(?<=[^.])/\*\*?$")  # as in */Raw/*, which says no more than Raw
MARKERS = {".nomedia", "cachedir.tag"}  # files by which a folder says that it holds nobody's photos


class Choice(NamedTuple):
    """The owner's patterns. Each is the end of a folder's path, unless a ./ ties it to the scanned folder."""

    excluded: tuple[str, ...] = ()
    included: tuple[str, ...] = ()  # read, though they look like the system's

    def excludes(self, root: Path, folder: str) -> bool:
        return _matches(self.excluded, root, folder)

    def includes(self, root: Path, folder: str) -> bool:
        return _matches(self.included, root, folder)

    def changed(self, exclude: tuple[str, ...], include: tuple[str, ...]) -> "Choice":
        """Including a pattern that was excluded only takes that back."""
        exclude, include = (tuple(filter(None, map(_tidy, patterns))) for patterns in (exclude, include))
        excluded = _without((*self.excluded, *exclude), include)
        included = _without((*self.included, *_without(include, self.excluded)), exclude)
        return Choice(excluded, included)


def is_systems(folder: os.DirEntry[str]) -> bool:
    if SYSTEM_FOLDER.fullmatch(folder.name.lower()) or LIGHTROOM_PREVIEWS.fullmatch(folder.path):
        return True
    is_immichs = folder.name == "thumbs" and Path(folder.path, ".immich").exists()
    return is_immichs or system.is_hidden(folder)


def is_unremarkable(folder: str) -> bool:
    """Nobody needs to be told of these, and Synology puts one in every folder."""
    return Path(folder).name.startswith(".") or Path(folder).name.lower() in ("@eadir", "__macosx")


def _tidy(pattern: str) -> str:
    return storable(pattern.strip()).replace("\\", "/").rstrip("/")


def _without(patterns: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    unwanted = set(map(caseless, others))
    return tuple(dict.fromkeys(pattern for pattern in patterns if caseless(pattern) not in unwanted))


def _matches(patterns: tuple[str, ...], root: Path, folder: str) -> bool:
    """Only * and ? are special, so that “Trip [2019]” means what it says."""
    if not patterns:
        return False
    path, whole = caseless(folder), caseless(f"{storable(root.as_posix()).rstrip('/')}/{folder}")
    for pattern in map(caseless, patterns):
        plain = ANY_DEPTH.sub("", pattern)
        glob = plain.replace("[", "[[]")
        globs = [glob.partition("/")[2]] if plain.startswith(("./", "/")) else [glob, f"*/{glob}"]
        if plain.startswith("./"):  # a shell completes it with the scanned folder's own name
            is_whole = plain == caseless(f"./{storable(root.name)}/{folder}")
        else:
            is_whole = whole == plain or ("/" in plain[1:] and whole.endswith(f"/{plain}"))  # from a folder above
        if is_whole or any(fnmatch.fnmatchcase(path, one) for one in globs):
            return True
    return False
