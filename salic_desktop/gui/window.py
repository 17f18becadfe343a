"""The main window: menus, and opening and closing libraries."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow, QStackedWidget

from salic_desktop.errors import SalicError
from salic_desktop.gui import failures, jobs, theme
from salic_desktop.gui.actions import MENUS, make_actions
from salic_desktop.gui.commands import Commands
from salic_desktop.gui.help_dialogs import ABOUT, ShortcutSheet
from salic_desktop.gui.import_dialog import ImportDialog, ImportRequest, default_library
from salic_desktop.gui.session import Session
from salic_desktop.gui.settings_dialog import SettingsDialog
from salic_desktop.gui.welcome import Welcome, remember_library
from salic_desktop.gui.widgets import literal_title, tell
from salic_desktop.gui.workspace import Workspace
from salic_desktop.workflows import demo
from salic_desktop.workflows.library import Library
from salic_desktop.workflows.settings import Settings


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.commands: Commands | None = None
        self.settings = Settings()
        self.command_actions = make_actions(self)
        self._without_library = {
            "open_folder": lambda: self._ask_to_import(None),
            "open_library": self._ask_for_library,
            "open_demo": self.open_demo,
            "settings": lambda: SettingsDialog(self, self.settings).open(),
            "quit": self.close,
            "shortcuts": lambda: ShortcutSheet(self, self.command_actions).open(),
            "about": lambda: tell(self, ABOUT),
        }
        for title, commands in MENUS.items():
            menu = self.menuBar().addMenu(title)
            for command in commands:
                if command.starts_group:
                    menu.addSeparator()
                menu.addAction(action := self.command_actions[command.name])
                action.triggered.connect(lambda _=False, name=command.name: self._perform(name))
        self.welcome, self._screens = Welcome(self.command_actions), QStackedWidget()
        self.welcome.library_chosen.connect(self.open_path)
        self._screens.addWidget(self.welcome)
        self.setCentralWidget(self._screens)
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(1600, 1000)))
        if geometry := theme.preferences().value("geometry"):
            self.restoreGeometry(geometry)
        elif self.screen().availableSize().height() < 900:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.close_library()
        with _reporting():
            self.settings = Settings.load()
        jobs.share_the_cores(self.settings.workers)

    def _perform(self, name: str) -> None:
        with _reporting():
            if name in self._without_library:
                self._without_library[name]()
            elif name == "close_library":
                theme.preferences().remove("last")
                self.close_library()
            elif self.commands:
                self.commands.perform(name)

    def open_demo(self) -> None:
        with _reporting():
            self._open(demo.unpack())

    def reopen_last(self) -> None:
        if (last := theme.preferences().value("last")) and Path(str(last)).is_file():
            self.open_path(Path(str(last)))

    def open_path(self, path: Path, ask: bool = True) -> None:
        with _reporting():
            if not path.is_dir():
                self._open(path)
            elif ask:
                self._ask_to_import(path)
            else:
                self.start_import(ImportRequest(path))

    def start_import(self, request: ImportRequest) -> None:
        path = request.library or default_library(request.folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            Library.open_or_create(path, request.encoder, self.settings).close()
        self._open(path).start_import(request)

    def _ask_to_import(self, folder: Path | None) -> None:
        if folder or (chosen := QFileDialog.getExistingDirectory(self, "Choose a folder of photos")):
            ImportDialog(self, folder or Path(chosen), True, self.start_import).open()

    def _ask_for_library(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Open a library", "", "Libraries (*.salic);;All files (*)")[0]:
            self._open(Path(name))

    def _open(self, path: Path) -> Commands:
        if self.workspace and self.commands and self.workspace.session.library.path == path.resolve():
            return self.commands
        library = Library(path, settings=self.settings)  # first, so that a refusal leaves the open library open
        self.close_library()
        session = None
        try:
            session = Session(self, library)
            workspace = Workspace(session, self.command_actions)
            commands = Commands(workspace, self.command_actions)
            session.refresh()
        except BaseException:
            (session or library).close()
            raise
        self.workspace, self.commands = workspace, commands
        self._screens.setCurrentIndex(self._screens.addWidget(workspace))
        workspace.tab.take_focus()
        workspace.show_current_photo()
        self.setWindowTitle(f"{literal_title(path.stem)} — SALIC Desktop")
        remember_library(library.path)
        theme.preferences().setValue("last", str(library.path))
        return commands

    def close_library(self) -> None:
        if workspace := self.workspace:
            self.workspace = self.commands = None
            for dialog in workspace.findChildren(QDialog):
                if dialog.isVisible():
                    dialog.reject()
            with contextlib.suppress(SalicError):  # a full disk must not keep the window from closing
                workspace.remember()
            self._screens.removeWidget(workspace)
            workspace.session.close()
            workspace.session.deleteLater()
            workspace.deleteLater()
        for name, action in self.command_actions.items():
            action.setEnabled(name in self._without_library)
        self.welcome.refresh()
        self.setWindowTitle("SALIC Desktop")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_path(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        theme.preferences().setValue("geometry", self.saveGeometry())
        self.close_library()
        super().closeEvent(event)


@contextlib.contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except (SalicError, OSError) as error:
        failures.report(error)
