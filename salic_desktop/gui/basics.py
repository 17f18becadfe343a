"""Small building blocks. Qt guesses at HTML and at & mnemonics, so users' text goes through these."""

import functools
import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QCheckBox,
    QCompleter,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QProgressDialog,
    QPushButton,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from salic_desktop.facts import Fact
from salic_desktop.wording import tr

DETAILS_WIDTH = 600  # room for a path and its reason
STRETCH = None
MEASURED_ROWS = 30  # a column is as wide as these need
Actions = dict[str, QAction]  # by name
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("look", look)
    if wrap:
        made.setMinimumWidth(60)  # one long word must not widen the window
    return made


def show_text(target: QLabel, text: str) -> None:
    """Set the text, and hide the label while it has none."""
    target.setText(text)
    target.setVisible(bool(text))


def tip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def literal(text: str) -> str:
    """For a button, tab or menu item."""
    return text.replace("&", "&&")


def literal_title(text: str) -> str:
    """For a window, where [*] would stand for its unsaved mark."""
    return text.replace("[*]", "[*][*]")


def button(text: str, clicked: Callable[[], object], look: str = "", hint: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("look", look)
    made.setToolTip(tip(hint))
    made.setAutoDefault(False)
    leave_keys_with_photos(made)
    made.clicked.connect(lambda: clicked())
    return made


def check_box(text: str, checked: bool = False) -> QCheckBox:
    made = QCheckBox(literal(text))
    made.setChecked(checked)
    return made


def when_leaving(field: QLineEdit, go_on: Callable[[], None]) -> None:
    """Enter and the down arrow both lead from a search field to what it found."""
    field.returnPressed.connect(go_on)
    QShortcut(QKeySequence("Down"), field, go_on).setContext(Qt.ShortcutContext.WidgetShortcut)


def complete_from(field: QLineEdit, words: QStringListModel) -> QCompleter:
    """Any part of a word will do, in any case."""
    completer = QCompleter(words, field)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    field.setCompleter(completer)
    return completer


def leave_keys_with_photos(*controls: QWidget) -> None:
    """A click works them without taking the focus. Tab still reaches them."""
    for control in controls:
        control.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def action_button(action: QAction, text: str = "", look: str = "") -> QPushButton:
    made = button(text or action.iconText(), action.trigger, look)
    made.setToolTip(action.toolTip())
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def _fill(layout: QBoxLayout, parts: Iterable[Part], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(7)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin)


def panel(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def _message_box(parent: QWidget | None, text: str, closing: QMessageBox.StandardButton) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "SALIC Desktop", "", closing, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, text: str | Fact, details: Sequence[str | Fact] = ()) -> QMessageBox:
    box = _message_box(parent, str(text), QMessageBox.StandardButton.Ok)
    box.setDetailedText("\n".join(map(str, details)))
    for listing in box.findChildren(QTextEdit):
        listing.setMinimumWidth(DETAILS_WIDTH)
    box.open()
    return box


def ask(parent: QWidget, text: str, choices: Mapping[str, Callable[[], object]]) -> QMessageBox:
    """The first choice is the default. A choice runs once the box has closed."""
    box = _message_box(parent, text, QMessageBox.StandardButton.Cancel)
    for place, (title, chosen) in enumerate(choices.items()):
        made = box.addButton(literal(title), QMessageBox.ButtonRole.AcceptRole)
        made.clicked.connect(functools.partial(_soon, parent, chosen))
        if not place:
            made.setProperty("look", "primary")
            box.setDefaultButton(made)
    box.open()
    return box


def _soon(context: QWidget, run: Callable[[], object], _checked: bool = False) -> None:
    QTimer.singleShot(0, context, run)


def show_as_rows(table: QTableView, name: str, row_height: int) -> None:
    """A list with columns, and no spreadsheet."""
    table.setAccessibleName(name)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(row_height)


class Table(QTableWidget):
    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        self._rows: Sequence[Sequence[object]] = []
        show_as_rows(self, name, self.fontMetrics().height() + 7)
        self.setHorizontalHeaderLabels(list(headings))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setResizeContentsPrecision(MEASURED_ROWS)

    def set_rows(self, rows: Sequence[Sequence[object]]) -> None:
        before, self._rows = self._rows, rows
        self.setRowCount(len(rows))
        for number, cells in enumerate(rows):
            for place, cell in enumerate(cells) if number >= len(before) or before[number] != cells else ():
                self.setItem(number, place, item := QTableWidgetItem(str(cell)))
                item.setToolTip(tip(str(cell)))
        for place in range(self.columnCount() - 1):
            needed = max(self.sizeHintForColumn(place), self.horizontalHeader().sectionSizeHint(place))
            self.setColumnWidth(place, min(needed + 20, 360))


def likelihood(probability: float) -> str:
    """A classifier is never certain, however its score rounds."""
    return f"{min(max(probability, 0.01), 0.99):.0%}"


def points(gain: float) -> str:
    return f"{100 * gain:+.1f}".replace("-", "−")


class WaitingBox(QProgressDialog):
    """Appears if the work takes long."""

    def __init__(self, window: QWidget, text: str, cancel: Callable[[], object] | None = None) -> None:
        super().__init__(text, tr("Cancel"), 0, 0, window, minimumDuration=500, autoReset=False)
        self.setValue(0)  # which starts its clock
        self.setWindowModality(Qt.WindowModality.WindowModal)
        if cancel:
            self.canceled.connect(cancel)
        else:
            self.setCancelButton(None)

    def then(self, go_on: Callable[[Any], object]) -> Callable[[Any], None]:
        def close_and_go_on(outcome: Any) -> None:
            self.reset()
            self.deleteLater()
            go_on(outcome)

        return close_and_go_on
