"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import errno
import io
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path beside `target`, which takes its place if the block succeeds."""
    target = target.resolve()  # write through a link instead of replacing it
    # The same name every time, so that trying again clears away what a crash left.
    scratch = target.with_name(f".salic-{zlib.crc32(os.fsencode(target.name)):08x}.part")
    try:
        scratch.unlink(missing_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        error.filename = str(target)
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(target: Path, content: bytes) -> None:
    with replacing(target) as scratch:
        scratch.write_bytes(content)


def write_in_place(target: Path, content: bytes) -> None:
    """For a small XML file of the user's, whose owner, attributes and links a replacement would lose.

    It goes in by one system call, padded with white space, once a full disk has had its chance to refuse.
    """
    is_new = not target.exists()
    try:
        with target.open("xb" if is_new else "r+b", buffering=0) as file:
            length = file.seek(0, os.SEEK_END)
            _write_whole(file, b"" if is_new else b" " * (len(content) - length))
            file.seek(0)
            _write_whole(file, content.ljust(length))
            file.truncate(len(content))
            os.fsync(file.fileno())
    except OSError as error:
        if is_new and not isinstance(error, FileExistsError):
            with suppress(OSError):
                target.unlink()
        raise


def _write_whole(file: io.FileIO, content: bytes) -> None:
    if file.write(content) < len(content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
