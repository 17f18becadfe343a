"""The home screen's table: a row for each concept, and for each keyword that could become one."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QSortFilterProxyModel, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from salic_desktop.gui import theme
from salic_desktop.gui.basics import show_as_rows, tip
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import draw_filling
from salic_desktop.gui.widgets.photo_grid import Index
from salic_desktop.workflows.measure.keyword_rows import Row

Role = Qt.ItemDataRole
COLUMNS = {
    "Keyword": "In your own spelling and hierarchy.",
    "Photos": "A few that have it.",
    "Have it": "How many photos have the keyword.",
    "Predictable": "How often the pictures and albums alone put it on the photos that you put it on.",
    "May lack it": "Roughly how many other photos seem to show it.",
    "Written": "How many photos have been given it in their sidecars.",
    "Pending": "How many more would get it at the next write.",
    "Right": "At least this share of them are right.",
    "Tags a look": "The right tags that each photo of its next page is predicted to gain.",
    "State": "",
}
NAME, PICTURES, *NUMBERS, STATE = range(len(COLUMNS))
ROW_HEIGHT, PICTURE_WIDTH, PICTURES_SHOWN = 46, 54, 4
NARROWEST_NAME, DISPENSABLE = 150, ("Tags a look", "Predictable", "May lack it")
TOP = QModelIndex()


def _cells(row: Row) -> list[tuple[str, object]]:
    """Each one's text, and what it sorts by."""

    def number(value: float | None, form: str) -> tuple[str, float]:
        return ("", -1) if value is None else (form.format(value), value)

    name = row.spelling.replace("|", " › ")
    return [
        (name, name.lower()),
        ("", 0),
        number(row.photos, "{:,}"),
        number(row.predicted, "{:.0%}"),
        number(row.lacking, "{:,.0f}"),
        number(row.written, "{:,}"),
        number(row.pending, "{:,}"),
        number(row.right, "≥ {:.0%}"),
        number(row.tags_per_look, "{:.1f}"),
        (row.state, row.state),
    ]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self.cells: list[list[tuple[str, object]]] = []

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, _parent: Index = TOP) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, meaning = list(COLUMNS.items())[section]
        return {
            Role.DisplayRole: title,
            Role.ToolTipRole: tip(meaning),
            Role.TextAlignmentRole: _alignment(section),
        }.get(Role(role))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self.rows[index.row()], index.column()
        text, key = self.cells[index.row()][column]
        if role in (Role.DisplayRole, Role.UserRole):
            return text if role == Role.DisplayRole else key
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ToolTipRole and column in (NAME, STATE):
            return tip(text)
        if role == Role.ForegroundRole and not (row.concept or row.learnable):
            return QColor(theme.colours().muted)
        if role == Role.FontRole and row.concept and column == NAME:
            (font := QFont()).setBold(True)
            return font
        return None


def _alignment(column: int) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (
        Qt.AlignmentFlag.AlignHCenter if column in NUMBERS else Qt.AlignmentFlag.AlignLeft
    )


class _Pictures(QStyledItemDelegate):
    def __init__(self, table: "KeywordTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        side = round(2 * PICTURE_WIDTH * self._table.devicePixelRatioF())
        for place, photo in enumerate(self._table.row_at(index).examples[:PICTURES_SHOWN]):
            target = QRect(
                option.rect.x() + place * PICTURE_WIDTH, option.rect.y() + 2, PICTURE_WIDTH - 3, ROW_HEIGHT - 4
            )
            draw_filling(painter, target, self._table.session.thumbnails.get(photo, side))


class KeywordTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._model, self._sorted = session, _Model(self), QSortFilterProxyModel(self)
        self._sorted.setSourceModel(self._model)
        self._sorted.setSortRole(Role.UserRole)
        self._sorted.setDynamicSortFilter(False)  # or rows would change places under the pointer
        self._sorted.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setModel(self._sorted)
        self.setItemDelegateForColumn(PICTURES, _Pictures(self))
        show_as_rows(self, "Keywords", ROW_HEIGHT)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        for column, title in enumerate(COLUMNS):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(title) + 26)
        header.resizeSection(PICTURES, PICTURES_SHOWN * PICTURE_WIDTH)
        header.resizeSection(NUMBERS[-2], self.fontMetrics().horizontalAdvance("≥ 100%") + 20)
        header.resizeSection(STATE, self.fontMetrics().horizontalAdvance("Not predictable") + 20)
        self._widths = {column: header.sectionSize(column) for column in range(PICTURES, len(COLUMNS))}
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.moveSection(PICTURES, 0)
        session.thumbnails.arrived.connect(self._repaint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The figures that matter least make way for the keyword's name."""
        super().resizeEvent(event)
        room = self.viewport().width() - NARROWEST_NAME - sum(self._widths.values())
        for column in map(list(COLUMNS).index, DISPENSABLE):
            self.setColumnHidden(column, room < 0)
            room += self._widths[column]

    def _repaint(self) -> None:
        if self.isVisible():
            self.viewport().update()

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    def row_at(self, index: Index) -> Row:
        return self.rows[self._sorted.mapToSource(index).row()]

    def selected(self) -> list[Row]:
        return [self.row_at(index) for index in self.selectionModel().selectedRows()]

    def keyboardSearch(self, _text: str) -> None:
        """Letters are commands here."""

    def filter(self, text: str) -> None:
        self._sorted.setFilterFixedString(text)

    def show_rows(self, rows: list[Row], reorder: bool) -> None:
        """Unless told to `reorder`, each row keeps its place while the same keywords are listed."""
        model, by_word = self._model, {row.word: row for row in rows}
        if not reorder and rows and by_word.keys() == {row.word for row in model.rows}:
            model.rows = [by_word[row.word] for row in model.rows]
            model.cells = list(map(_cells, model.rows))
            self.viewport().update()
            return
        model.beginResetModel()
        model.rows, model.cells = rows, list(map(_cells, rows))
        model.endResetModel()
