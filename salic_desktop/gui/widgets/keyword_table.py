"""The owner's tree of keywords, as a table that stays quick at tens of thousands of rows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QPoint,
    QRect,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDrag, QDropEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from salic_desktop.gui import theme
from salic_desktop.gui.basics import complete_from, label, show_as_rows, tip
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import draw_filling
from salic_desktop.gui.widgets.photo_grid import Index
from salic_desktop.messages.keywords import next_step, shown
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.text import searchable
from salic_desktop.wording import tr
from salic_desktop.workflows.measure.keyword_rows import Next, Row

Role = Qt.ItemDataRole
COLUMNS = {
    tr("Keyword"): tr("In your own spelling. F2 renames it, and dragging it onto another moves or merges it."),
    tr("Some photos"): "",
    tr("Have it"): tr("How many photos have the keyword from you, or one below it."),
    tr("Found"): tr("How many more photos the app has found for it."),
    tr("Written"): tr("How many of those have it in their sidecars."),
    tr("Pending"): tr("How many would get it at the next write."),
    tr("Right"): tr("At least this share of those found are right."),
    tr("What next"): "",
}
NAME, PICTURES, *NUMBERS, NEXT = range(len(COLUMNS))
ORDERS: dict[int, Callable[[Row], Any]] = {
    NAME: lambda row: row.key,
    **dict(zip(NUMBERS, (lambda row: -row.photos, lambda row: -row.found, lambda row: -row.written), strict=False)),
    NUMBERS[3]: lambda row: -row.pending,
    NUMBERS[4]: lambda row: -(row.right or 0),
}
ROW_HEIGHT, PICTURE_WIDTH, PICTURES_SHOWN, INDENT = 42, 50, 4, 20
NARROWEST_NAME, WIDEST_NAME = 170, 320
BEING_LEARNT = 1e7  # counts for more than any number of missing tags
BESIDE_POINTER = QPoint(16, 16)
TOP = QModelIndex()


def _parent_of(row: Row) -> str:
    return row.key.rpartition("|")[0]


def _cell(row: Row, column: int) -> str:
    if column == NAME:
        name = leaf_of(row.path)
        return f"{name} ({row.concept.name})" if row.concept and row.concept.name.lower() != name.lower() else name
    if column in NUMBERS[:-1]:
        count = (row.photos, row.found, row.written, row.pending)[column - NUMBERS[0]]
        return f"{count:,}" if count else ""
    if column == NUMBERS[-1]:
        return "" if row.right is None else f"≥ {min(row.right, 0.99):.0%}"
    return next_step(row) if column == NEXT else ""


class _Model(QAbstractTableModel):
    edited = Signal(object, str)

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []  # those in sight

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, _parent: Index = TOP) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, meaning = list(COLUMNS.items())[section]
        known = {Role.DisplayRole: title, Role.ToolTipRole: tip(meaning), Role.TextAlignmentRole: _alignment(section)}
        return known.get(Role(role))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self.rows[index.row()], index.column()
        if role == Role.DisplayRole:
            return _cell(row, column)
        if role in (Role.EditRole, Role.AccessibleTextRole) and column == NAME:
            return shown(row.path)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ToolTipRole and column in (NAME, NEXT):
            return tip(shown(row.path) if column == NAME else next_step(row))
        if role == Role.ForegroundRole and column == NEXT and row.next not in (Next.REVIEW, Next.WRITE, Next.ADOPT):
            return QColor(theme.colours().muted)
        if role == Role.FontRole and row.concept and column == NAME:
            (font := QFont()).setBold(True)
            return font
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled | Qt.ItemFlag.ItemIsDropEnabled
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == NAME else flags

    def setData(self, index: Index, value: Any, _role: int = Role.EditRole) -> bool:
        if value.strip() not in ("", shown((row := self.rows[index.row()]).path)):
            self.edited.emit(row, value)
        return True

    def mimeData(self, _indexes: Sequence[QModelIndex]) -> QMimeData:
        (data := QMimeData()).setData(self.mimeTypes()[0], b"")  # the table knows what is selected
        return data


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignHCenter if column in NUMBERS else Qt.AlignmentFlag.AlignLeft
    return Qt.AlignmentFlag.AlignVCenter | side


class _Names(QStyledItemDelegate):
    def __init__(self, table: "KeywordTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, blank, indented = self._table.row_at(index), QStyleOptionViewItem(option), QStyleOptionViewItem(option)
        blank.rect.setWidth(INDENT * (row.key.count("|") + 1))
        blank.state &= ~QStyle.StateFlag.State_HasFocus
        super().paint(painter, blank, index.sibling(index.row(), PICTURES))
        indented.rect.setLeft(blank.rect.right() + 1)
        super().paint(painter, indented, index)
        if row.is_branch:
            arrow = "▸" if row.key in self._table.closed else "▾"
            is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
            painter.setPen(option.palette.highlightedText().color() if is_selected else QColor(theme.colours().muted))
            painter.drawText(
                blank.rect.adjusted(blank.rect.width() - INDENT, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, arrow
            )

    def createEditor(self, parent: QWidget, _option: QStyleOptionViewItem, _index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAccessibleName(tr("Its new name, with | between levels"))
        completer = complete_from(editor, QStringListModel([shown(row.path) for row in self._table.rows], editor))

        def finish_if_completing() -> None:
            """Qt would spend that Enter on closing the list."""
            if (popup := completer.popup()) and popup.isVisible():
                popup.hide()
                self.commitData.emit(editor)
                self.closeEditor.emit(editor)

        editor.returnPressed.connect(finish_if_completing)
        return editor


class _Pictures(QStyledItemDelegate):
    def __init__(self, table: "KeywordTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        side, row = round(2 * PICTURE_WIDTH * self._table.devicePixelRatioF()), self._table.row_at(index)
        for place, photo in enumerate(() if row.next == Next.PARENT else row.examples[:PICTURES_SHOWN]):
            left = option.rect.x() + place * PICTURE_WIDTH
            target = QRect(left, option.rect.y() + 2, PICTURE_WIDTH - 3, ROW_HEIGHT - 4)
            draw_filling(painter, target, self._table.session.thumbnails.get(photo, side))


class KeywordTable(QTableView):
    renamed = Signal(object, str)  # a row, and the path that was typed for it
    dropped = Signal(object, object)  # a row, and the one that it was dropped on

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._model = session, _Model(self)
        self.rows: list[Row] = []  # all of them, in the order of the tree
        self.closed: set[str] = set()
        self._filter, self._sorted_by = "", -1
        self.setModel(self._model)
        self._model.edited.connect(self.renamed, Qt.ConnectionType.QueuedConnection)
        self.setItemDelegateForColumn(NAME, _Names(self))
        self.setItemDelegateForColumn(PICTURES, _Pictures(self))
        show_as_rows(self, tr("Keywords"), ROW_HEIGHT)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setDragDropMode(QTableView.DragDropMode.DragDrop)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.sectionClicked.connect(self._sort)
        for column, title in enumerate(COLUMNS):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(title) + 30)
        header.resizeSection(PICTURES, PICTURES_SHOWN * PICTURE_WIDTH)
        header.resizeSection(NEXT, 40 * self.fontMetrics().averageCharWidth())
        self._widths = sum(map(header.sectionSize, range(PICTURES, len(COLUMNS))))
        header.setStretchLastSection(True)
        session.thumbnails.arrived.connect(self._repaint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a narrow screen, the pictures make way for the keyword's name."""
        super().resizeEvent(event)
        room = self.viewport().width() - self._widths
        self.setColumnHidden(PICTURES, is_narrow := room < NARROWEST_NAME)
        self.setColumnWidth(
            NAME, min(max(room + is_narrow * PICTURES_SHOWN * PICTURE_WIDTH, NARROWEST_NAME), WIDEST_NAME)
        )

    def _repaint(self) -> None:
        if self.isVisible():
            self.viewport().update()

    @property
    def in_sight(self) -> list[Row]:
        return self._model.rows

    def row_at(self, index: Index) -> Row:
        return self.in_sight[index.row()]

    @property
    def current(self) -> Row | None:
        return self.row_at(self.currentIndex()) if self.currentIndex().isValid() else None

    def selected(self) -> list[Row]:
        return [self.row_at(index) for index in self.selectionModel().selectedRows()]

    def rename_current(self) -> None:
        if self.current:
            self.edit(self.currentIndex().siblingAtColumn(NAME))

    def keyboardSearch(self, _text: str) -> None:
        """Letters are commands here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)
        elif (row := self.current) and (row.key in self.closed) == (event.key() == Qt.Key.Key_Right):
            self._toggle(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self.indexAt(event.position().toPoint())).isValid():
            row = self.row_at(index)
            if event.position().x() < INDENT * (row.key.count("|") + 1):
                self._toggle(row)

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Only its name follows the pointer, since a picture of the whole row would hide the one beneath."""
        if row := self.current:
            name = label(leaf_of(row.path), "notice")
            drag = QDrag(self)
            drag.setMimeData(self._model.mimeData([]))
            drag.setPixmap(name.grab())
            drag.setHotSpot(-BESIDE_POINTER)
            drag.exec(actions)

    def dropEvent(self, event: QDropEvent) -> None:
        target = self.indexAt(event.position().toPoint())
        if event.source() is self and self.current and target.isValid() and self.row_at(target) != self.current:
            self.dropped.emit(self.current, self.row_at(target))

    def _toggle(self, row: Row) -> None:
        if row.is_branch:
            self.closed ^= {row.key}
            self._lay_out()

    def filter(self, text: str) -> None:
        self._filter = searchable(text.replace("›", "|")).replace(" | ", "|")
        self._lay_out()
        matches = (place for place, row in enumerate(self.in_sight) if self._filter in searchable(row.key))
        if self._filter and (first := next(matches, None)) is not None:
            self.selectRow(first)

    def _sort(self, column: int) -> None:
        self._sorted_by = -1 if column == self._sorted_by else column
        self.show_rows(self.rows, reorder=True)

    def show_rows(self, rows: list[Row], reorder: bool) -> None:
        """Unless told to `reorder`, each row keeps its place while the same keywords are listed."""
        by_key = {row.key: row for row in rows}
        if not reorder and by_key.keys() == {row.key for row in self.rows}:
            self.rows = [by_key[row.key] for row in self.rows]
        else:
            self.rows = _as_tree(rows, ORDERS.get(self._sorted_by))
        self._lay_out()

    def _lay_out(self) -> None:
        if self._filter:
            matches = {row.key for row in self.rows if self._filter in searchable(row.key)}
            wanted = matches | {key[:end] for key in matches for end, letter in enumerate(key) if letter == "|"}
            rows = [row for row in self.rows if row.key in wanted]
        else:
            hidden = tuple(f"{key}|" for key in self.closed)
            rows = [row for row in self.rows if not row.key.startswith(hidden)]
        model, current, was_selected = self._model, self.current, self.selectionModel().hasSelection()
        if [row.key for row in rows] == [row.key for row in model.rows]:
            model.rows = rows
            self.viewport().update()
            return
        model.beginResetModel()
        model.rows = rows
        model.endResetModel()
        if current and was_selected:
            self.go_to(current.key)
        if rows and not self.current:  # current, for the keys, but not selected, or A would take it alone
            self.selectionModel().setCurrentIndex(model.index(0, NAME), QItemSelectionModel.SelectionFlag.NoUpdate)

    def go_to(self, key: str) -> None:
        for place in (place for place, row in enumerate(self.in_sight) if row.key == key):
            self.selectRow(place)


def _as_tree(rows: list[Row], order: Callable[[Row], Any] | None) -> list[Row]:
    """Each branch is followed by its children. With no `order`, those being learnt or most lacking come first."""
    children, worth = defaultdict[str, list[Row]](list), defaultdict[str, float](float)
    for row in sorted(rows, key=lambda row: -row.key.count("|")):
        worth[row.key] += row.found + row.lacking + BEING_LEARNT * bool(row.concept)
        worth[_parent_of(row)] += worth[row.key]
        children[_parent_of(row)].append(row)

    def below(key: str) -> list[Row]:
        ranked = sorted(children.get(key, ()), key=order or (lambda row: (-worth[row.key], -row.photos, row.key)))
        return [one for row in ranked for one in (row, *(below(row.key) if row.is_branch else ()))]

    return below("")
