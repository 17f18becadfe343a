"""The `salic-desktop` entry point."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from salic_desktop import __version__, system
from salic_desktop.wording import tr

if TYPE_CHECKING:
    from PySide6.QtCore import QMessageLogContext, QtMsgType
    from PySide6.QtWidgets import QApplication

NO_DISPLAY = tr("salic-desktop needs a display, and none could be opened. The `salic` command works without one.")
MISSING_LIBRARIES = tr("If there is a display, Qt's system libraries may be missing: packaging/start.py names them.")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("salic-desktop", description="Teach classifiers from a tagged photo library.")
    parser.add_argument("path", nargs="?", type=Path, help="a folder of photos, or a .salic library")
    parser.add_argument("--demo", action="store_true", help="open the demo collection")
    parser.add_argument(
        "--self-test", action="store_true", help="run a round on a scratch demo, and exit 0 if it works"
    )
    parser.add_argument("--version", action="version", version=__version__)
    options = parser.parse_args(arguments)

    uses_display_variables = not (system.IS_WINDOWS or system.IS_MAC)
    if uses_display_variables and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        if not options.self_test:
            print(NO_DISPLAY, file=sys.stderr)
            return 1
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        application = start_application()
    except ImportError as error:
        print(tr("Qt could not be loaded ({error}).", error=error), MISSING_LIBRARIES, file=sys.stderr)
        return 1
    if options.self_test:
        from salic_desktop.gui.app.self_test import self_test

        return self_test()

    from salic_desktop.gui import failures
    from salic_desktop.gui.app.window import MainWindow

    failures.catch_unexpected_errors()
    window = MainWindow()
    window.show()
    if options.demo:
        window.open_demo()
    elif options.path:
        window.open_path(options.path, with_options=False)
    else:
        window.reopen_last()
    return application.exec()


def start_application() -> "QApplication":
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from salic_desktop.gui import theme
    from salic_desktop.gui.state import jobs
    from salic_desktop.shipped import resource

    previous = qInstallMessageHandler(_leave_instead_of_aborting)
    application = QApplication(["salic-desktop"])
    qInstallMessageHandler(previous)
    application.setApplicationName("SALIC Desktop")
    application.setDesktopFileName("salic-desktop")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    theme.install(application)
    jobs.share_the_interpreter(application)
    return application


def _leave_instead_of_aborting(kind: "QtMsgType", _context: "QMessageLogContext", _message: str) -> None:
    if kind.name == "QtFatalMsg":
        print(NO_DISPLAY, MISSING_LIBRARIES, file=sys.stderr, flush=True)
        os._exit(1)
