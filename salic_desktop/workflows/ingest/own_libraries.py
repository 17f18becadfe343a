"""Where the window keeps a folder's library, and finding that library again once the folder has been renamed."""

import contextlib
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import SalicError
from salic_desktop.photos import scan
from salic_desktop.places import own_folder
from salic_desktop.store import copies
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import folders


class Earlier(NamedTuple):
    library: Path
    folder: Path  # where the library last saw these photos
    answers: int


def default_library(folder: Path) -> Path:
    """Outside the photos, and the same every time for the same folder."""
    mark = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:6]
    return own_folder("data") / "libraries" / mark / f"{folder.resolve().name or 'Photos'}.salic"


def earlier_library(folder: Path, recent: Iterable[Path], task: Task) -> Earlier | None:
    """A library that has this folder already, or had its photos under another path."""
    folder, found = folder.resolve(), None
    own = sorted((own_folder("data") / "libraries").glob("*/*.salic"))
    for path in dict.fromkeys([*recent, *(path for path in own if "(set aside " not in path.name)]):
        with contextlib.suppress(SalicError, OSError), copies.open_backup(path) as store:
            for known in store.catalogue.folders():
                if found is None and not folders.is_present(known.path):
                    found = scan.scan(folder, task).photos
                if known.path == folder or folders.moved_to(store, known, found or []) is not None:
                    return Earlier(path, known.path, len(store.answers.in_force()))
        task.stop_if_cancelled()
    return None
