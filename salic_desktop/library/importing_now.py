"""An import that is under way, as the other threads see it."""

import threading
import time
from collections.abc import Iterable

from salic_desktop.facts import Doing
from salic_desktop.task import Task

FIRST_SAMPLE = 96  # photos that are worth showing a first page from
GROWTH = 1.25  # of the photos read, at which they are loaded again
LONGEST_WAIT = 10  # seconds, for photos that were asked for


class ImportingNow:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._wanted: dict[int, None] = {}
        self._awaited: set[int] = set()
        self._has_ended = self._has_news = False
        self.encoded = 0

    def take_wanted(self) -> int | None:
        """For the importer: a photo to read before the others."""
        with self._changed:
            if (photo := next(iter(self._wanted), None)) is not None:
                del self._wanted[photo]
            return photo

    def stored(self, photos: Iterable[int | None]) -> None:
        with self._changed:
            for photo in photos:
                self.encoded += 1
                self._has_news |= photo in self._awaited
                self._awaited.discard(photo or 0)
            self._changed.notify_all()

    def end(self) -> None:
        with self._changed:
            self._has_ended = True
            self._changed.notify_all()

    def wait_for_sample(self, task: Task) -> None:
        with self._changed:
            while self.encoded < FIRST_SAMPLE and not self._has_ended:
                task.report(Doing.READING_FIRST_PHOTOS(), self.encoded, FIRST_SAMPLE)
                self._changed.wait(0.1)

    def read_first(self, photos: list[int], task: Task) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        with self._changed:
            self._wanted |= dict.fromkeys(photos)
            self._awaited.update(photos)
            while self._awaited.intersection(photos) and not self._has_ended and time.monotonic() < deadline:
                task.report(Doing.READING_LIKELY_PHOTOS())
                self._changed.wait(0.1)

    def is_worth_loading(self, loaded: int, encoded_then: int) -> bool:
        """Given the size of the pool in memory, and `encoded` when it was read."""
        with self._changed:
            had_news, self._has_news = self._has_news, False
            return had_news or loaded + self.encoded - encoded_then >= GROWTH * loaded
