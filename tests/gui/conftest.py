import gc
import sys
import threading
import traceback

import pytest
from PySide6.QtCore import QEvent, Qt, QThread
from PySide6.QtWidgets import QApplication, QMessageBox

from salic_desktop.gui import theme
from salic_desktop.gui.app.window import MainWindow
from salic_desktop.store.database import Database


class Driver:
    """Uses the window as a person would."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.start()

    def start(self):
        self.window = MainWindow()
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1366, 730)
        self.window.show()
        self.activate(self.window)

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def space(self):
        return self.window.workspace

    @property
    def session(self):
        return self.space.session

    def open(self, path, **options):
        self.window.open_path(path, **options)
        self.wait_for_library()

    def close_library(self):
        self.window.close_library()
        self.wait_for_library()

    def wait_for_library(self):
        self.qtbot.waitUntil(lambda: not self.window.is_between_libraries, timeout=120_000)

    def activate(self, window):
        window.activateWindow()
        self.qtbot.waitUntil(window.isActiveWindow)

    def press(self, *keys):
        for key in keys:
            self.activate(window := QApplication.activeModalWidget() or self.window)
            self.qtbot.keySequence(window.focusWidget() or window, key)
            self.save()

    def save(self):
        self.qtbot.waitUntil(lambda: not (self.space and self.session.is_saving), timeout=60_000)

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.window.is_between_libraries and not self.session.busy, timeout=120_000)

    def finish_job(self):
        self.qtbot.waitUntil(
            lambda: not (self.session.working.busy or self.session.importing.busy or self.session.turning_page),
            timeout=120_000,
        )

    def dialog(self):
        self.qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=60_000)
        return QApplication.activeModalWidget()

    def dismiss(self):
        box = self.dialog()
        assert isinstance(box, QMessageBox) and box.textFormat() == Qt.TextFormat.PlainText
        text = f"{box.text()}\n{box.detailedText()}"
        box.accept()
        self.wait_for_library()
        return text


@pytest.fixture(scope="session")
def styled(qapp):
    theme.install(qapp)


@pytest.fixture
def never_writes(monkeypatch):
    """Fails a test in which the window writes to a library on its own thread."""
    real, offenders = Database._begin_writing, []

    def begin_writing(db):
        if threading.current_thread() is threading.main_thread():
            callers = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())]
            offenders.extend(name for name in callers if "salic_desktop/gui" in name.replace("\\", "/"))
        real(db)

    monkeypatch.setattr(Database, "_begin_writing", begin_writing)
    yield
    assert not set(offenders)


@pytest.fixture
def driver(qtbot, styled, never_writes):
    """Fails a test that leaves a thread, a window or an unread message behind."""
    gc.disable()
    yield (driving := Driver(qtbot))
    unread = [box.text() for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox) and box.isVisible()]
    driving.quit()
    running = [thread for thread in gc.get_objects() if isinstance(thread, QThread) and _is_running(thread)]
    shown = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    gc.enable()
    assert not unread and not running and not shown


def _is_running(thread):
    try:
        return type(thread) is not QThread and thread.isRunning()
    except RuntimeError:  # already deleted
        return False


@pytest.fixture
def app(driver, demo_path):
    """The demo, open at its first round."""
    driver.open(demo_path)
    return driver
