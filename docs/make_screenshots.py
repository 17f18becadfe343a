"""Walk through the demo and save the manual's screenshots. Needs a display, such as Xvfb.

python docs/make_screenshots.py [FOLDER [WIDTHxHEIGHT [Light|Dark]]]
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.app.launch import start_application
from salic_desktop.gui.app.window import MainWindow
from salic_desktop.gui.widgets.photo_grid import CARDS_ACROSS_SCREEN
from salic_desktop.library.sitting import Sitting
from salic_desktop.workflows.ingest import demo
from salic_desktop.workflows.teach import label_files


class Walk:
    def __init__(self, folder: Path, size: list[int]) -> None:
        self.folder, self.window = folder, MainWindow()
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.window.show()

    def settle(self) -> None:
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 0.3:
            QApplication.processEvents()
            time.sleep(0.01)
            if self.window.is_between_libraries or (self.window.workspace and self.window.workspace.session.busy):
                quiet_since = time.monotonic()

    def do(self, action: str) -> None:
        self.window.command_actions[action].trigger()
        self.settle()

    def shoot(self, name: str, widget: QWidget | None = None) -> None:
        (widget or self.window).activateWindow()
        self.settle()
        (widget or self.window).grab().save(str(self.folder / f"{name}.png"))

    def shoot_dialog(self, action: str, name: str) -> None:
        self.do(action)
        self.shoot(name, dialog := QApplication.activeModalWidget())
        dialog.close()

    def truth(self) -> dict[int, bool]:
        session = self.window.workspace.session
        table = session.library.path.with_name(demo.TRUE_LABELS)
        return label_files.read_labels(session.library, table, session.concept.name)[0]

    def strike(self) -> None:
        session, truth = self.window.workspace.session, self.truth()
        session.answer({item.photo: truth[item.photo] for item in session.page if item.positive != truth[item.photo]})

    def answer(self, count: int) -> None:
        space, truth = self.window.workspace, self.truth()
        space.review.move_on(from_start=True)
        for _ in range(count):
            self.window.command_actions["yes" if truth[space.review.current] else "no"].trigger()

    def run(self) -> None:
        self.shoot("welcome")
        self.do("open_demo")
        space = self.window.workspace
        space.banners.welcome.hide()
        for number in range(3):
            self.strike()
            if not number:
                self.shoot("review")
            self.answer(space.review.undecided)
            self.do("carry_on")
        self.do("tab_3")
        self.shoot("gain")
        self.do("compare")
        self.shoot("compare")
        self.do("tab_2")
        space.photos.search.setText("fruit")
        self.settle()
        space.photos.reveal(space.photos.grid.photos[2:3])
        self.shoot("photos")
        self.do("tab_0")
        self.shoot("keywords")
        self.shoot_dialog("write_tags", "write-tags")
        self.window.close()


if __name__ == "__main__":
    defaults = [str(Path(__file__).with_name("images")), "1366x768", theme.LIGHT]
    folder, size, look = sys.argv[1:] + defaults[len(sys.argv) - 1 :]
    Path(folder).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SALIC_HOME"] = scratch
        theme.preferences().setValue("theme", look)
        theme.preferences().setValue("card_width", int(size.split("x")[0]) // CARDS_ACROSS_SCREEN)
        application = start_application()
        with patch.object(Sitting, "start_clock"):  # a script's answers take no time worth showing
            Walk(Path(folder), list(map(int, size.split("x")))).run()
