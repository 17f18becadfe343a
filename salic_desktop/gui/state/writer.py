"""The thread that makes the window's quick changes to the library, in the order in which they were asked for."""

import queue
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QThread, Signal

from salic_desktop.gui.state.jobs import Done, Failed


class Write(NamedTuple):
    work: Callable[[], Any]
    done: Done
    failed: Failed


class Writer(QThread):
    """Each starts at once, so that a kill a moment after a key loses nothing. None is ever dropped."""

    _finished_one = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self._queue: queue.Queue[Write | None] = queue.Queue()
        self.waiting = 0  # whose results the window has yet to hear
        self._is_closed = False
        self._finished_one.connect(self._deliver)
        self.start()

    def put(self, write: Write) -> None:
        if not self._is_closed:
            self.waiting += 1
            self._queue.put(write)

    def catch_up(self) -> None:
        """For other workers, which must see every change that was asked for before them."""
        self._queue.join()

    def stop(self) -> None:
        """What was asked for is still done, but the window hears no more of it."""
        if not self._is_closed:
            self._is_closed = True
            self._queue.put(None)

    def run(self) -> None:
        while write := self._queue.get():
            try:
                self._finished_one.emit(write, write.work(), None)
            except Exception as error:
                self._finished_one.emit(write, None, error)
            self._queue.task_done()
        self._queue.task_done()

    def _deliver(self, write: Write, result: object, error: Exception | None) -> None:
        self.waiting -= 1
        if self._is_closed:
            return
        if error:
            write.failed(error)
        else:
            write.done(result)
