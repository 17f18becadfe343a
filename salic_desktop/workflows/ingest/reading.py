"""The part of an import that runs on every core: a file to its tags, thumbnail and vector."""

import contextlib
import hashlib
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from salic_desktop.encoders.registry import Encode, encoder_named
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode, sidecars
from salic_desktop.photos.scan import Found, file_digest
from salic_desktop.photos.tags import Tag
from salic_desktop.store.catalogue import Folder
from salic_desktop.task import Task

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_WORKERS = 8  # each holds a decoded photo


@dataclass
class Reading:
    found: Found
    path: Path
    failure: str = ""
    digest: str = ""
    pixels: str = ""  # a digest that survives a change of metadata
    size: tuple[int, int] = 0, 0
    photo: int | None = None  # if the library already has it
    thumbnail: bytes = b""
    vector: np.ndarray | None = None
    tags: list[Tag] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Reader:
    def __init__(self, library: Library, folder: Folder, task: Task) -> None:
        self._library, self._folder, self._task = library, folder, task
        self._loading = threading.Lock()
        self._encode: Encode | None = None
        self._load_failure: Exception | None = None

    def read(self, found: Found) -> Reading:
        reading = Reading(found, self._folder.path / found.path)
        try:
            decoded = decode.decode(reading.path)
            reading.digest = file_digest(reading.path)
        except (decode.Unreadable, OSError) as error:
            reading.failure = str(error)
            return reading
        tags, problems = sidecars.sidecar_tags([self._folder.path / name for name in found.sidecars])
        reading.tags, reading.problems = decoded.tags + tags, decoded.problems + problems
        reading.size = decoded.width, decoded.height
        reading.pixels = hashlib.sha256(f"{reading.size}".encode() + decoded.picture.tobytes()).hexdigest()[:32]
        copies = self._library.catalogue.files_with_digest(reading.digest)
        reading.photo = copies[0].photo if copies else self._library.pictures.with_pixels(reading.pixels)
        if reading.photo is None:
            reading.thumbnail, reading.vector = decode.thumbnail(decoded.picture), self._encoder()(decoded.picture)
        return reading

    def _encoder(self) -> Encode:
        """Loaded on first need, so that a rescan of moved or retagged photos needs no model."""
        with self._loading:
            if self._load_failure:
                raise self._load_failure
            if self._encode is None:
                try:
                    self._encode = encoder_named(self._library.encoder).load(
                        self._library.settings.models(), self._task
                    )
                except Exception as error:
                    self._load_failure = error
                    raise
            return self._encode


@contextlib.contextmanager
def in_parallel(library: Library, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Iterator[Result]]:
    """Results in order, with only a few ahead of the consumer, so that memory does not grow with the library."""
    workers = min(library.settings.workers, MAX_WORKERS)
    threads: set[int] = set()
    executor = ThreadPoolExecutor(workers, initializer=lambda: threads.add(threading.get_ident()))

    def results() -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(executor.submit(work, item))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    try:
        with threadpool_limits(1):
            yield results()
    finally:
        executor.shutdown(cancel_futures=True)
        for thread in threads:
            library.db.release_thread(thread)
