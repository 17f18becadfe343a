"""Journals that a crash left beside a library. SQLite would replay them into whatever file now has its name.

The offsets are those of SQLite's "Database File Format".
"""

from pathlib import Path

SUFFIXES = "-journal", "-wal", "-shm"
HEADER_SIZE = 100
JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
WAL_VERSION = b"\x02"


def beside(path: Path) -> list[Path]:
    return [other for suffix in SUFFIXES if (other := path.with_name(path.name + suffix)).exists()]


def header_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEADER_SIZE)


def discard_foreign(path: Path) -> None:
    """Only while holding the writer's lock, or a journal could be that of a commit in progress."""
    header = header_of(path) if path.is_file() else b""
    for leftover in beside(path):
        is_rollback = leftover.name.endswith("-journal")
        # Only format 1 used a write-ahead log, and it marked the file while it did.
        if not (header and (_began_from(leftover, header) if is_rollback else header[18:19] == WAL_VERSION)):
            leftover.unlink()


def _began_from(journal: Path, header: bytes) -> bool:
    """Whether the file is as the journal's transaction found it, or as far on as that could have taken it."""
    with journal.open("rb") as file:
        start = file.read(28)
        file.seek(int.from_bytes(start[20:24]))  # its first record comes one sector in
        page, earlier = int.from_bytes(file.read(4)), file.read(HEADER_SIZE)
    if not start.startswith(JOURNAL_MAGIC) or page != 1:
        return True  # SQLite ignores an unfinished one, and another program's is not ours to judge
    return earlier == header or int.from_bytes(header[24:28]) == int.from_bytes(earlier[24:28]) + 1
