"""Writing a file so that a crash leaves the old one or the new one, never a part."""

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
