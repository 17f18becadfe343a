"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from salic_desktop import system


def scratch_for(target: Path) -> Path:
    """The same name every time, so that trying again clears away what a crash left."""
    return target.with_name(f".salic-{zlib.crc32(os.fsencode(target.name)):08x}.part")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path beside `target`, which takes its place if the block succeeds."""
    target = target.resolve()  # write through a link instead of replacing it
    scratch = scratch_for(target)
    try:
        scratch.unlink(missing_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        system.patiently(lambda: scratch.replace(target))
    except OSError as error:
        error.filename = str(target)
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(target: Path, content: bytes) -> None:
    with replacing(target) as scratch:
        scratch.write_bytes(content)


def keep_attributes(original: Path, replacement: Path) -> None:
    """Its owner and extended attributes, as far as the system lets this user pass them on."""
    with suppress(OSError):
        status = original.stat()
        if hasattr(os, "chown"):
            os.chown(replacement, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        shutil.copystat(original, replacement)
        os.utime(replacement)  # photo managers notice a change by this time


def sync_folder(folder: Path) -> None:
    """A file's new name survives a power cut only once its folder is on the disk. Windows needs no such call."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
