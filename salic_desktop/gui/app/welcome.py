"""The first screen, and the list of recent libraries."""

import json
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.basics import STRETCH, Actions, action_button, column, label, panel, row
from salic_desktop.shipped import resource
from salic_desktop.wording import tr

RECENT_KEPT = 6


def recent_libraries() -> list[Path]:
    return [Path(path) for path in json.loads(str(theme.preferences().value("recent", "[]")))]


def remember_library(path: Path) -> None:
    paths = [path, *(other for other in recent_libraries() if other != path)][:RECENT_KEPT]
    theme.preferences().setValue("recent", json.dumps(list(map(str, paths))))


class Welcome(QWidget):
    library_chosen = Signal(object)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(64, 64))
        words = column(
            label("SALIC Desktop", "title"),
            label(tr("Teach it a few photos, and it tags the rest. Nothing leaves this machine.")),
        )
        self.recent, self._recent_title = QListWidget(), label("\n" + tr("Recent libraries"), "heading")
        self.recent.setSpacing(3)
        self.recent.setAccessibleName(tr("Recent libraries"))
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.itemActivated.connect(self._choose)
        self.recent.itemClicked.connect(self._choose)
        buttons = (
            action_button(actions["open_folder"], tr("Open a folder of photos…"), "primary"),
            action_button(actions["open_demo"], tr("Try the demo")),
            action_button(actions["open_library"], tr("Open a library…")),
        )
        for one in buttons:
            one.setAutoDefault(True)  # or Enter would do nothing
        hint = label(tr("Or drop a folder anywhere on this window."), "muted")
        centre = panel(column(row(icon, (words, 1)), label(), row(*buttons), hint, self._recent_title, self.recent))
        centre.setMinimumWidth(560)
        self.setLayout(column(STRETCH, row(STRETCH, centre, STRETCH), STRETCH))
        self.refresh()

    def refresh(self) -> None:
        self.recent.clear()
        for path in filter(Path.exists, recent_libraries()):
            self.recent.addItem(item := QListWidgetItem(f"{path.stem}   —   {path.parent}"))
            item.setData(Qt.ItemDataRole.UserRole, str(path))
        for widget in self.recent, self._recent_title:
            widget.setVisible(self.recent.count() > 0)

    def _choose(self, item: QListWidgetItem) -> None:
        self.library_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))
