"""Opens and closes libraries off the window's thread, each after those that were asked for before it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from salic_desktop.gui import failures
from salic_desktop.gui.basics import WaitingBox
from salic_desktop.gui.state.jobs import Done
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.state.writer import Write, Writer
from salic_desktop.library.handle import Library
from salic_desktop.wording import tr


class Opener:
    def __init__(self, window: QWidget) -> None:
        self._window, self._writer = window, Writer()
        self._asked_for: set[Path] = set()
        self._undelivered: list[Library] = []

    @property
    def busy(self) -> bool:
        return bool(self._writer.waiting)

    def catch_up(self) -> None:
        """For other workers, which may need a library to be closed."""
        self._writer.catch_up()

    def run(self, work: Callable[[], Any], done: Done = lambda _: None) -> None:
        self._writer.put(Write(work, done, failures.report))

    def open(self, path: Path, make: Callable[[], Library], done: Callable[[Library], object]) -> None:
        if path in self._asked_for:  # as by a double click
            return
        self._asked_for.add(path)
        box = WaitingBox(self._window, tr("Opening the library…"))

        def opened(_: None) -> None:
            self._asked_for.remove(path)
            with failures.reporting():
                done(self._undelivered.pop(0))

        def failed(error: Exception) -> None:
            self._asked_for.remove(path)
            failures.report(error)

        self._writer.put(Write(lambda: self._undelivered.append(make()), box.then(opened), box.then(failed)))

    def close(self, session: Session) -> None:
        session.stop()
        self.run(session.close, lambda _: session.deleteLater())

    def finish(self) -> None:
        """Returns once every library is closed, also one that was still being opened."""
        self.run(self._close_undelivered)
        self._writer.stop()
        self._writer.wait()

    def _close_undelivered(self) -> None:
        for library in self._undelivered:
            library.close()
