"""Telling the user that something went wrong."""

import contextlib
import logging
import sys
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from salic_desktop.errors import Cancelled, LibraryLost, LibraryOverwritten, NoPhotos, SalicError, describe
from salic_desktop.gui.basics import tell
from salic_desktop.places import own_folder
from salic_desktop.wording import tr

log = logging.getLogger("salic_desktop")


class _Troubles(QObject):
    with_library = Signal(object)  # the window deals with these, since the library must be closed


troubles = _Troubles()


def log_path() -> Path:
    return own_folder("log") / "salic-desktop.log"


def catch_unexpected_errors() -> None:
    log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    sys.excepthook = lambda _kind, error, _traceback: report(error)


@contextlib.contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except (SalicError, OSError) as error:
        report(error)


def report_unless_empty(error: Exception) -> None:
    """For background work, which a library with no photos yet cannot do."""
    if not isinstance(error, NoPhotos):
        report(error)


def report(error: BaseException) -> None:
    if isinstance(error, KeyboardInterrupt):
        QApplication.closeAllWindows()
    if isinstance(error, Cancelled) or not isinstance(error, Exception):
        return
    if isinstance(error, LibraryLost | LibraryOverwritten):
        troubles.with_library.emit(error)
        return
    if isinstance(error, SalicError | OSError):
        message = describe(error)
    else:
        log.error("Unexpected error", exc_info=error)
        message = tr(
            "Something went wrong: {cause}\n\nYour decisions are saved. Details are in {log_path}.",
            cause=describe(error),
            log_path=log_path(),
        )
    windows = [window for window in QApplication.topLevelWidgets() if window.isVisible()]
    # An error that repeats, as in painting, is shown once.
    if not any(isinstance(window, QMessageBox) and window.text() == message for window in windows):
        tell(QApplication.activeWindow() or next(iter(windows), None), message)
