"""The main window: menus, and opening and closing libraries."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow, QStackedWidget

from salic_desktop.gui import failures, theme
from salic_desktop.gui.app.actions import concept, export, keyword, library, photo, study, view
from salic_desktop.gui.app.actions.action import Action
from salic_desktop.gui.app.opener import Opener
from salic_desktop.gui.app.rescue import Rescue
from salic_desktop.gui.app.welcome import Welcome, recent_libraries, remember_library
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import Actions, ask, literal_title, tell
from salic_desktop.gui.dialogs.help import ABOUT, ShortcutSheet
from salic_desktop.gui.dialogs.import_photos import ImportDialog, ImportRequest
from salic_desktop.gui.dialogs.settings import SettingsDialog
from salic_desktop.gui.state import jobs
from salic_desktop.gui.state.session import EVERYTHING, Session
from salic_desktop.library.handle import Library
from salic_desktop.library.settings import Settings
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.ingest import demo, own_libraries


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.settings = Settings()
        self.opener = Opener(self)
        self.rescue = Rescue(self, self)
        self.command_actions: Actions = {}
        self._of_workspace = [
            *library.MENU,
            *view.EDIT,
            *photo.MENU,
            *keyword.PHOTOS,
            *keyword.LIKELY,
            *keyword.TREE,
            *concept.MENU,
            *study.MENU,
            *export.MENU,
            *view.VIEW,
        ]
        for title, actions in self._menus().items():
            menu = self.menuBar().addMenu(title)
            for action in actions:
                if action.starts_group:
                    menu.addSeparator()
                menu.addAction(self._make(action))
        for action in keyword.LIKELY:  # the panel shows these, with their keys
            self._make(action)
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
        with failures.reporting():
            self.settings = Settings.load()
        jobs.share_the_cores(self.settings.workers)

    @property
    def is_between_libraries(self) -> bool:
        return self.opener.busy or self.rescue.lane.busy

    def _make(self, action: Action[Any]) -> QAction:
        made = self.command_actions[action.name] = action.make(self)
        made.triggered.connect(lambda: self._perform(action))
        return made

    def _menus(self) -> dict[str, list[Action[Any]]]:
        closing = Action[Workspace]("close_library", lambda _: self._leave_library(), tr("Close the library"), "Ctrl+W")
        restoring = Action[Workspace](
            "restore", self.rescue.choose_backup, tr("Restore a backup…"), when=library.is_not_importing
        )
        self._of_workspace += [closing, restoring]
        return {
            tr("&File"): [
                Action("open_folder", MainWindow._ask_to_import, tr("Open a folder of photos…"), "Ctrl+O"),
                Action("open_library", MainWindow._ask_for_library, tr("Open a library…"), "Ctrl+Shift+O"),
                Action("open_demo", MainWindow.open_demo, tr("Open the demo")),
                *library.MENU,
                restoring,
                Action("settings", MainWindow._show_settings, tr("Settings…"), "Ctrl+,", starts_group=True),
                closing,
                Action("quit", MainWindow.close, tr("Quit"), "Ctrl+Q"),
            ],
            tr("&Edit"): view.EDIT,
            tr("&Photo"): [*photo.MENU, *keyword.PHOTOS],
            tr("&Keyword"): [*keyword.TREE, *concept.MENU],
            tr("&Study"): study.MENU,
            tr("E&xport"): export.MENU,
            tr("&View"): view.VIEW,
            tr("&Help"): [
                Action("shortcuts", MainWindow._show_shortcuts, tr("Keyboard shortcuts"), "F1 ?"),
                Action("about", lambda window: tell(window, ABOUT), tr("About")),
            ],
        }

    def _perform(self, action: Action[Any]) -> None:
        if target := self.workspace if action in self._of_workspace else self:
            with failures.reporting():
                action.run(target)

    def _show_action_states(self) -> None:
        for action in self._of_workspace:
            action.show_state(self.command_actions[action.name], self.workspace)

    def _show_settings(self) -> None:
        SettingsDialog(self, self.settings).open()

    def _show_shortcuts(self) -> None:
        ShortcutSheet(self, self.command_actions).open()

    def _leave_library(self) -> None:
        theme.preferences().remove("last")
        self.close_library()

    def open_demo(self) -> None:
        self.opener.run(demo.unpack, self._open)

    def reopen_last(self) -> None:
        if last := theme.preferences().value("last"):
            path = Path(str(last))
            # One that was deleted has a backup to offer. One on an unplugged drive will be back.
            self.opener.run(
                lambda: path.is_file() or (path.parent.is_dir() and safekeeping.automatic(path)),
                lambda is_worth_it: self.open_path(path) if is_worth_it else None,
            )

    def open_path(self, path: Path, with_options: bool = True) -> None:
        with failures.reporting():
            if not path.is_dir():
                self._open(path, library.look_for_news)
            elif with_options:
                self._ask_to_import(path)
            else:
                self.start_import(ImportRequest(path))

    def start_import(self, request: ImportRequest) -> None:
        path = request.library or own_libraries.default_library(request.folder)
        if request.library or path.exists():
            self._import_into(path, request)
            return
        recent = recent_libraries()
        self.rescue.wait_for(
            tr("Looking for a library of these photos…"),
            lambda task: own_libraries.earlier_library(request.folder, recent, task),
            lambda earlier: self._offer_earlier(earlier, path, request),
            failures.report,
        )

    def _offer_earlier(self, earlier: own_libraries.Earlier | None, new: Path, request: ImportRequest) -> None:
        if earlier is None:
            self._import_into(new, request)
        elif earlier.folder == request.folder.resolve() and earlier.library.is_relative_to(new.parents[1]):
            self._import_into(earlier.library, request)  # it was taken over before
        else:
            has_moved = earlier.folder != request.folder.resolve()
            text = trn(
                earlier.answers,
                "These photos are in the library “{name}”, with 1 answer.",
                "These photos are in the library “{name}”, with {n:,} answers.",
                name=earlier.library.stem,
            )
            choices = {
                tr("Go on with that library"): lambda: self._import_into(earlier.library, request),
                tr("Start a new one"): lambda: self._import_into(new, request),
            }
            ask(
                self, sentences(text, has_moved and tr("It last saw them in {folder}.", folder=earlier.folder)), choices
            )

    def _import_into(self, path: Path, request: ImportRequest) -> None:
        def create() -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                Library.create(path, request.encoder)

        self.opener.run(create, lambda _: self._open(path, lambda space: library.start_import(space, request)))

    def _ask_to_import(self, folder: Path | None = None) -> None:
        if folder or (chosen := QFileDialog.getExistingDirectory(self, tr("Choose a folder of photos"))):
            ImportDialog(self, folder or Path(chosen), self.settings, self.start_import).open()

    def _ask_for_library(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self, tr("Open a library"), "", tr("Libraries (*.salic);;All files (*)")
        )[0]:
            self.open_path(Path(name))

    def _open(self, path: Path, then: Callable[[Workspace], object] = lambda _: None) -> None:
        if self.workspace and self.workspace.session.library.path == path.resolve():
            then(self.workspace)
            return
        # The open library is closed only afterwards, so that a refusal leaves it open.
        self.opener.open(
            path,
            lambda: Library(path, settings=self.settings, tell=self.rescue.noticed.emit),
            lambda opened: then(self._show_library(opened)),
        )

    def _show_library(self, opened: Library) -> Workspace:
        self.close_library()
        session = None
        try:
            session = Session(self, opened)
            photo_menu = [self.command_actions[action.name] for action in (*photo.MENU, *keyword.PHOTOS)]
            workspace = Workspace(session, self.command_actions, photo_menu)
            session.show(EVERYTHING)
        except BaseException:
            if session:
                self.opener.close(session)
            else:
                self.opener.run(opened.close)
            raise
        self.workspace = workspace
        workspace.keywords.opened.connect(lambda row: concept.open_row(workspace, row))
        workspace.keywords.table.renamed.connect(lambda row, path: keyword.rename(workspace, row, path))
        workspace.keywords.table.dropped.connect(lambda row, target: keyword.drop(workspace, row, target))
        for action in keyword.LIKELY:
            key = QShortcut(QKeySequence(action.keys), workspace.photos.grid)
            key.setContext(Qt.ShortcutContext.WidgetShortcut)
            key.activated.connect(self.command_actions[action.name].trigger)
        workspace.state_changed.connect(self._show_action_states)
        self._show_action_states()
        self._screens.setCurrentIndex(self._screens.addWidget(workspace))
        workspace.tab.take_focus()
        workspace.show_current_photo()
        self.setWindowTitle(f"{literal_title(opened.path.stem)} — SALIC Desktop")
        remember_library(opened.path)
        theme.preferences().setValue("last", str(opened.path))
        return workspace

    def close_library(self) -> None:
        if workspace := self.workspace:
            self.workspace = None
            for dialog in workspace.findChildren(QDialog):
                if dialog.isVisible():
                    dialog.reject()
            workspace.remember()
            self._screens.removeWidget(workspace)
            self.opener.close(workspace.session)
            workspace.deleteLater()
        self._show_action_states()
        self.welcome.refresh()
        self.setWindowTitle("SALIC Desktop")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_path(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        theme.preferences().setValue("geometry", self.saveGeometry())
        self.close_library()
        self.hide()  # a job may take a moment to end
        self.rescue.lane.close()
        self.opener.finish()
        super().closeEvent(event)
