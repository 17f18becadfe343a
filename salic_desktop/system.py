"""What differs between Windows, macOS and Linux."""

import ctypes
import os
import re
import shlex
import stat
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

IS_WINDOWS, IS_MAC = sys.platform == "win32", sys.platform == "darwin"

# Microsoft's “File Attribute Constants”: RECALL_ON_DATA_ACCESS, RECALL_ON_OPEN and OFFLINE. Apple's <sys/stat.h>.
NOT_ON_THIS_DISK, SF_DATALESS = 0x400000 | 0x40000 | 0x1000, 0x40000000
JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT
# Microsoft's “Maximum Path Length Limitation”, and “Naming Files, Paths, and Namespaces”.
MAX_PATH, LONGEST_NAME, SIDECAR_ROOM = 260, 255, 24  # the last also holds the name of a scratch file
RESERVED = re.compile(r"\\(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|\\|$)|[. ](\\|$)", re.IGNORECASE)
VERBATIM = "\\\\?\\"
PAUSES = 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6  # seconds. A virus scanner or a sync client lets go within a moment


def reachable(path: Path, room: int = 0) -> Path:
    """An absolute path in the form that opens it, with `room` for a name below it."""
    return Path(windows_form(str(path), room)) if IS_WINDOWS else path


def windows_form(path: str, room: int = 0) -> str:
    """Windows takes a long path, or a name such as “Aux” or “Misc.” from a NAS, only if told to take it as it is."""
    is_ordinary = len(path) + room + SIDECAR_ROOM < MAX_PATH and not RESERVED.search(path)
    if is_ordinary or path.startswith(VERBATIM):
        return path
    return f"{VERBATIM}UNC{path[1:]}" if path.startswith("\\\\") else VERBATIM + path


def is_placeholder(status: os.stat_result) -> bool:
    """Its content is in OneDrive, iCloud or the like, and opening it would download it."""
    return bool(_attributes(status) & NOT_ON_THIS_DISK or getattr(status, "st_flags", 0) & SF_DATALESS)


def is_hidden(folder: os.DirEntry[str]) -> bool:
    """By its flags. Windows also marks as the system's any folder that has its own icon, in a desktop.ini."""
    status = folder.stat(follow_symlinks=False)
    if _attributes(status) & stat.FILE_ATTRIBUTE_HIDDEN or getattr(status, "st_flags", 0) & stat.UF_HIDDEN:
        return True
    return bool(_attributes(status) & stat.FILE_ATTRIBUTE_SYSTEM) and not Path(folder, "desktop.ini").exists()


def is_link(folder: os.DirEntry[str]) -> bool:
    return folder.is_symlink() or getattr(folder.stat(follow_symlinks=False), "st_reparse_tag", 0) == JUNCTION


def _attributes(status: os.stat_result) -> int:
    return getattr(status, "st_file_attributes", 0)


def change_times(folder: Path) -> Callable[[os.DirEntry[str]], int]:
    """When each file in it last changed in any way. On Windows, `st_ctime` is when it was made."""
    known = _windows_change_times(folder)
    return lambda entry: known.get(entry.name) or entry.stat().st_ctime_ns


def _windows_change_times(folder: Path) -> dict[str, int]:
    """From the folder's own listing (FILE_ID_BOTH_DIR_INFO), so that no file is opened."""
    times: dict[str, int] = {}
    if sys.platform == "win32":
        list_directory, share_all, open_existing, backup_semantics, id_both_directory_info = 1, 7, 3, 0x02000000, 10
        kernel, buffer = ctypes.WinDLL("kernel32"), ctypes.create_string_buffer(65_536)
        kernel.CreateFileW.restype = ctypes.c_void_p
        opened = kernel.CreateFileW(str(folder), list_directory, share_all, None, open_existing, backup_semantics, None)
        handle = ctypes.c_void_p(opened)
        try:
            while kernel.GetFileInformationByHandleEx(handle, id_both_directory_info, buffer, len(buffer)):
                times.update(_listed_in(buffer.raw))
        finally:
            kernel.CloseHandle(handle)
    return times


def _listed_in(records: bytes) -> Iterator[tuple[str, int]]:
    header, start = struct.Struct("<I28xq20xI40x"), 0  # NextEntryOffset, ChangeTime and FileNameLength
    while True:
        to_next, changed, name_length = header.unpack_from(records, start)
        name = records[start + header.size : start + header.size + name_length]
        yield name.decode("utf-16-le", "surrogatepass"), changed
        if not to_next:
            return
        start += to_next


def patiently(change: Callable[[], object]) -> None:
    """Windows refuses to replace or delete a file while any program has it open."""
    for pause in PAUSES if IS_WINDOWS else ():
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause)
    change()


def command_line(*words: object) -> str:
    """As it is typed in this system's terminal."""
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if IS_WINDOWS else shlex.join(texts)


def with_own_keys(text: str) -> str:
    """Qt's Ctrl is a Mac's Command key."""
    return text.replace("Ctrl+Shift+", "⇧⌘").replace("Ctrl+", "⌘") if IS_MAC else text
