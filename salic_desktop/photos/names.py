"""What a file's name says: whether it is a photo, and which photo a sidecar belongs to."""

import contextlib
import functools
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from salic_desktop import system

RAW_SUFFIXES = {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "gpr", "iiq", "k25", "kdc", "mef", "mos"}
RAW_SUFFIXES |= {"mrw", "nef", "nrw", "orf", "ori", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"}
PHOTO_SUFFIXES = {"apng", "avif", "bmp", "dib", "gif", "heic", "heif", "hif", "insp", "j2k", "jfif", "jp2", "jpe"}
PHOTO_SUFFIXES |= {"jpeg", "jpf", "jpg", "jps", "jxl", "mpo", "pbm", "pcx", "pgm", "png", "pnm", "ppm", "psd", "qoi"}
PHOTO_SUFFIXES |= {"tga", "tif", "tiff", "webp", *RAW_SUFFIXES}
# No decoder here reads these. They are listed as skipped.
PHOTO_SUFFIXES |= {"bpg", "exr", "hdp", "hdr", "jxr", "pcd", "psb", "wdp", "xcf"}
VIDEO_SUFFIXES = {"3gp", "avi", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts", "webm", "wmv"}
VIDEO_SUFFIXES |= {"3g2", "dv", "flv", "insv", "mod", "mxf", "ogv", "vob"}
VIDEO_SUFFIXES |= {"360", "3gpp", "asf", "braw", "m2t", "r3d", "tod"}
SIDECAR_SUFFIXES = {"xmp", "json", "txt"}
UNDECODED, LATIN_1 = re.compile(r"[\ud800-\udfff]"), re.compile(r"[\x80-\xff]")
ICLOUD_STUB = re.compile(r"\.(.+)\.icloud")  # all that an older macOS leaves of a file that it has sent to iCloud
DARKTABLE_DUPLICATE = re.compile(r"(.*)_\d{2,4}(\.[^.]+)\.xmp")


def suffix_of(name: str) -> str:
    return name.strip().rpartition(".")[2].lower() if "." in name else ""


def stem_of(name: str) -> str:
    return name.rpartition(".")[0] or name


def has_photo_suffix(name: str) -> bool:
    return suffix_of(name) in PHOTO_SUFFIXES


def is_raw(name: str) -> bool:
    return suffix_of(name) in RAW_SUFFIXES


def caseless(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def unstubbed(name: str) -> str:
    return found[1] if name[0] == "." and (found := ICLOUD_STUB.fullmatch(name)) else name


def storable(path: str) -> str:
    """SQLite refuses a name that is not valid Unicode. Such a name is an old disk's, and is read as Latin-1."""
    if path.isascii() or not UNDECODED.search(path):
        return path
    parts = re.split(r"([/\\])", path)
    return "".join(os.fsencode(part).decode("latin-1") if UNDECODED.search(part) else part for part in parts)


def on_disk(path: Path) -> Path:
    """A stored path, as the system will open it."""
    return system.reachable(unstored(path))


def unstored(path: Path) -> Path:
    """The way back from `storable`."""
    if str(path).isascii() or not LATIN_1.search(str(path)) or path == path.parent or os.path.lexists(path):
        return path
    parent = unstored(path.parent)
    with contextlib.suppress(UnicodeError):
        original = os.fsdecode(path.name.encode("latin-1"))
        if UNDECODED.search(original) and os.path.lexists(parent / original):
            return parent / original
    return parent / path.name


class Neighbours:
    """The files of one folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._duplicates: dict[str, list[str]] = defaultdict(list)
        self.has_xmp = any(name.strip().lower().endswith(".xmp") for name in self._names)
        for name in sorted(self._names):
            self._by_stem[caseless(stem_of(name))].append(name)
            if self.has_xmp and (found := DARKTABLE_DUPLICATE.fullmatch(name)) and stem_of(name) not in self._names:
                self._duplicates[found[1] + found[2]].append(name)

    @classmethod
    def in_folder(cls, folder: Path) -> "Neighbours":
        try:
            return cls(map(unstubbed, os.listdir(folder)))  # noqa: PTH208  (a Path for each name takes far longer)
        except FileNotFoundError:
            return cls([])

    def long(self, photo: str, suffix: str = "xmp") -> list[str]:
        """As IMG.jpg.xmp, and darktable's IMG_01.jpg.xmp for a duplicate. IMG.JPG may be another photo."""
        alike = (name for name in self._by_stem.get(caseless(photo), []) if suffix_of(name) == suffix)
        own = [name for name in alike if stem_of(name) == photo or stem_of(name) not in self._names]
        return own + (self._duplicates.get(photo, []) if suffix == "xmp" else [])

    def short(self, photo: str, suffix: str = "xmp") -> list[str]:
        """As IMG.xmp, which every file of that name shares."""
        return [name for name in self._by_stem.get(caseless(stem_of(photo)), []) if suffix_of(name) == suffix]

    def owns_short(self, photo: str) -> bool:
        """Unless a video or another picture shares it. Beside a RAW file, it is the RAW's."""
        namesakes = (name for name in self._by_stem.get(caseless(stem_of(photo)), []) if name != photo)
        others = [name for name in namesakes if has_photo_suffix(name) or suffix_of(name) in VIDEO_SUFFIXES]
        is_pair = len(others) == 1 and is_raw(photo) and has_photo_suffix(others[0]) and not is_raw(others[0])
        return is_pair or not others

    def own_xmp(self, photo: str) -> list[str]:
        """Those that may be written in."""
        return list(dict.fromkeys(self.long(photo) + (self.short(photo) if self.owns_short(photo) else [])))

    def sidecars(self, photo: str) -> list[str]:
        found = (self.long(photo, suffix) + self.short(photo, suffix) for suffix in ("xmp", "txt", "json"))
        return list(dict.fromkeys(name for names in found for name in names))


class XmpFinder:
    """It lists each folder once, so it serves for one pass over the library."""

    def __init__(self) -> None:
        self._in_folder = functools.cache(Neighbours.in_folder)

    def __call__(self, photo: Path) -> list[Path]:
        """Every XMP sidecar that is read for it. None, if its folder cannot be listed."""
        with contextlib.suppress(OSError):
            beside = self._in_folder(photo.parent)
            return [photo.with_name(name) for name in beside.sidecars(photo.name) if suffix_of(name) == "xmp"]
        return []
