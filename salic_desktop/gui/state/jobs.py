"""Work in QThreads. A job gets a Task, and its result comes back on the window's thread."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal
from threadpoolctl import threadpool_limits

from salic_desktop.errors import Cancelled
from salic_desktop.gui import failures
from salic_desktop.task import Task

Work = Callable[[Task], Any]
Done = Callable[[Any], object]
Failed = Callable[[Exception], object]


def share_the_interpreter(parent: QObject) -> None:
    """Keep the window responsive, and collect garbage only on its thread: Qt objects must not die on a worker."""
    # The window waits this long for a busy job each time that it comes back from Qt or SQLite.
    sys.setswitchinterval(0.0001)
    gc.disable()
    frozen_modules = 0

    def collect() -> None:
        nonlocal frozen_modules
        counts, limits = gc.get_count(), gc.get_threshold()
        if len(sys.modules) != frozen_modules:  # what libraries load lives for good, and is slow to search
            frozen_modules = len(sys.modules)
            gc.freeze()
        elif counts[0] > limits[0]:
            gc.collect(2 if counts[2] > limits[2] else 1 if counts[1] > limits[1] else 0)

    timer = QTimer(parent, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def share_the_cores(most: int) -> None:
    """Training runs between key presses, so it leaves a core for the window."""
    threadpool_limits(max(1, min(most, (os.cpu_count() or 1) - 1)))


class _Job(QThread):
    progressed = Signal(object)

    def __init__(self, work: Work, done: Done, failed: Failed, before: Callable[[], object]) -> None:
        super().__init__()
        self._before = before
        self.work, self.done, self.failed = work, done, failed
        self.task = Task(self.progressed.emit)
        self.result: Any = None
        self.error: Exception | None = None
        self.stale = False

    def run(self) -> None:
        try:
            self._before()
            self.result = self.work(self.task)
        except Exception as error:
            self.error = error


class Lane(QObject):
    """Runs one job at a time. Starting another cancels the running one and drops its result."""

    progressed = Signal(object)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, delay: int = 0, before: Callable[[], object] = lambda: None) -> None:
        """`before` runs ahead of each job, on its thread."""
        super().__init__(parent)
        self._delay, self._before = delay, before
        self._running: _Job | None = None
        self._waiting: tuple[Work, Done, Failed] | None = None
        self._closed = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._begin)

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    def start(self, work: Work, done: Done, failed: Failed = failures.report, at_once: bool = False) -> None:
        if self._closed:
            return
        self.drop()
        self._waiting = work, done, failed
        self._timer.start(0 if at_once else self._delay)
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        """Ask the job to stop; it then fails with Cancelled."""
        if self._running:
            self._running.task.cancel()
        elif self._waiting:
            failed, self._waiting = self._waiting[2], None
            self.busy_changed.emit(False)
            failed(Cancelled())

    def drop(self) -> None:
        self._waiting = None
        if self._running:
            self._running.stale = True
            self._running.task.cancel()

    def stop(self) -> None:
        self._closed = True
        self.drop()

    def wait(self) -> None:
        """On any thread, once it is stopped. Destroying a thread that still runs would abort the process."""
        if self._running:
            self._running.wait()

    def close(self) -> None:
        self.stop()
        self.wait()

    def _begin(self) -> None:
        if self._waiting and not self._running:
            self._running, self._waiting = _Job(*self._waiting, self._before), None
            self._running.progressed.connect(self.progressed)
            self._running.finished.connect(self._finish)
            self._running.start()

    def _finish(self) -> None:
        if self._closed:  # another thread may be waiting for the job, so it must not be deleted
            return
        job, self._running = self._running, None
        assert job is not None
        job.wait()
        job.deleteLater()
        result, error, job.result, job.error = job.result, job.error, None, None
        if not self._timer.isActive():
            self._begin()
        self.busy_changed.emit(self.busy)
        if job.stale:
            return
        if error:
            job.failed(error)
        else:
            job.done(result)
