"""The boxes that HEIC and JPEG XL files are made of."""

from collections.abc import Collection, Iterator
from pathlib import Path

MAX_BYTES = 64_000_000  # of one box of metadata


def contents(path: Path, kinds: Collection[bytes], most: int = MAX_BYTES) -> Iterator[tuple[bytes, bytes]]:
    """The kind and the start of each such box at the top level, wherever in the file it lies."""
    with path.open("rb") as file:
        while len(head := file.read(8)) == 8:
            size, kind = int.from_bytes(head[:4]), head[4:]
            length = int.from_bytes(file.read(8)) - 16 if size == 1 else size - 8
            start = file.tell()
            if kind in kinds:
                yield kind, file.read(min(length, most) if length >= 0 else most)
            if length < 0:  # it runs to the end
                return
            file.seek(start + length)
