"""The one object through which long work reports progress and learns that it should stop."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from salic_desktop.errors import Cancelled
from salic_desktop.facts import Fact

Item = TypeVar("Item")
REPORT_INTERVAL = 0.1


@dataclass(frozen=True)
class Progress:
    stage: Fact
    done: int
    total: int  # 0 when unknown
    seconds_left: float | None


class Task:
    def __init__(self, listener: Callable[[Progress], object] | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()
        self._stage: Fact | None = None
        self._started = self._reported = 0.0
        self._done_at_start = 0

    def cancel(self) -> None:
        self._cancelled.set()

    def stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def report(self, stage: Fact, done: int = 0, total: int = 0) -> None:
        """Tell the listener how far the work is; raises Cancelled if it should stop."""
        self.stop_if_cancelled()
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._started, self._done_at_start = stage, now, done
        elif now - self._reported < REPORT_INTERVAL and (done < total or not total):
            return
        self._reported = now
        elapsed, advanced = now - self._started, done - self._done_at_start
        left = elapsed / advanced * (total - done) if advanced > 0 and elapsed > 1 and done < total else None
        if self._listener:
            self._listener(Progress(stage, done, total, left))

    def each(self, stage: Fact, items: Sequence[Item]) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.report(stage, done, len(items))
            yield item
