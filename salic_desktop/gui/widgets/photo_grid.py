"""A grid of photo cards that stays quick at 100,000."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from salic_desktop.gui import theme
from salic_desktop.gui.basics import tip
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets import cards
from salic_desktop.store.history import Changes
from salic_desktop.wording import tr

Index = QModelIndex | QPersistentModelIndex
CARDS_ACROSS_SCREEN = 10
DESCRIBED = 200  # a longer grid describes only its current photo to a screen reader


def usual_card_width(widget: QWidget) -> int:
    return widget.screen().size().width() // CARDS_ACROSS_SCREEN


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, grid: "PhotoGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, photo = self._grid, self._grid.photos[index.row()]
        card = grid.painted[index.row()] = grid.card(photo)
        side = round(cards.picture_area(option.rect).width() * grid.devicePixelRatioF())
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver) and grid.answerable and not grid.clicks_answer
        if hovered or grid.row_with_buttons == index.row():
            grid.row_with_buttons = index.row() if hovered else None
        painter.save()
        painter.setFont(grid.font())
        thumbnails = grid.session.thumbnails
        part = thumbnails.part(photo, card.box, side) if card.box else None
        pictures = cards.Pictures(
            thumbnails.get(photo, side), part, tuple(thumbnails.get(one, side) for one in card.beside)
        )
        if pictures.whole is not None and grid.viewport().rect().contains(option.rect.center()):
            grid.shown.add(photo)
        cards.paint_card(
            painter,
            option.rect,
            card,
            pictures,
            theme.colours(),
            selected * (1 if grid.hasFocus() else 0.4),
            hovered,
        )
        painter.restore()


class PhotoGrid(QListView):
    picked = Signal()  # it took the focus, or its current photo changed
    emptied = Signal()
    answered = Signal(int, bool)
    struck = Signal(int)  # a click, where clicks answer
    left_by = Signal(int)  # an arrow key went past the first (-1) or last (1) photo

    def __init__(self, session: Session, name: str, card: Callable[[int], cards.Card], lines: int = 1) -> None:
        super().__init__()
        self.session, self.card, self._lines = session, card, lines
        self.photos: list[int] = []
        self.painted: dict[int, cards.Card] = {}  # by row, for those in sight
        self.row_with_buttons: int | None = None  # as last painted: a button takes a click only where it shows
        self.shown: set[int] = set()  # photos whose picture has been on the screen
        self.clicks_answer = self.is_read_only = False
        self._empty_text = ""
        self.card_width = usual_card_width(self)
        # A model written in Python would be called several times for every row at each layout.
        self._model = QStringListModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_CardDelegate(self))
        self.setAccessibleName(name)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        session.thumbnails.arrived.connect(self._show_picture)
        session.changed.connect(self._follow)

    def _follow(self, changes: Changes) -> None:
        if changes.files:
            self._repaint()
        elif changes.results:
            self.refresh_cards()

    @property
    def empty_text(self) -> str:
        return self._empty_text

    @empty_text.setter
    def empty_text(self, text: str) -> None:
        self._empty_text = text
        if not self.photos:
            self._repaint()

    @property
    def answerable(self) -> bool:
        return self.session.concept is not None and not self.session.turning_page and not self.is_read_only

    @property
    def current(self) -> int | None:
        """Always one of those that an answer would go to."""
        index, spans = self.currentIndex(), self._selected_rows()
        if spans and not any(index.row() in span for span in spans):
            return self.photos[spans[-1][-1]]
        return self.photos[index.row()] if index.isValid() else None

    def selected(self) -> list[int]:
        chosen = [photo for span in self._selected_rows() for photo in self.photos[span.start : span.stop]]
        return chosen or ([] if self.current is None else [self.current])

    def _selected_rows(self) -> list[range]:
        selection = self.selectionModel().selection()
        return [range(span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count()))]

    def set_photos(self, photos: Sequence[int], keep_place: bool = False) -> None:
        photos = list(photos)
        if photos != self.photos:
            current, scrolled = self.current, self.verticalScrollBar().value()
            self._model.setStringList([])
            self.photos, self.painted, self.shown, self.row_with_buttons = photos, {}, set(), None
            self._model.setStringList([""] * len(photos))
            self.scrollToTop()
            if not photos:
                self.emptied.emit()
            if keep_place:
                if current in photos:
                    self.go_to(photos.index(current))
                self.executeDelayedItemsLayout()
                self.verticalScrollBar().setValue(scrolled)
        for row in range(len(photos) if len(photos) <= DESCRIBED else 0):
            self._describe(row)
        self.refresh_cards()

    def go_to(self, row: int) -> None:
        index = self._model.index(row)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def refresh_cards(self) -> None:
        """Paint again those that now say something else: painting all of them takes most of a key press."""
        for row, card in self.painted.items() if self.isVisible() else ():
            if self.card(self.photos[row]) != card:
                self._describe(row)
                self.update(self._model.index(row))

    def _show_picture(self, photo: int) -> None:
        for row, card in self.painted.items():
            if photo in (self.photos[row], *card.beside):
                self.update(self._model.index(row))

    def _repaint(self) -> None:
        self.viewport().update()

    def _repaint_selection(self) -> None:
        self.viewport().update(self.visualRegionForSelection(self.selectionModel().selection()))

    def _rows_in_sight(self) -> range:
        cell, view = self.gridSize(), self.viewport().size()
        first = self.indexAt(QPoint(1, 1)).row()
        return range(first, first + (view.width() // cell.width() + 1) * (view.height() // cell.height() + 2))

    def set_look(self, card_width: int | None = None, lines: int | None = None) -> None:
        self.card_width = card_width or self.card_width
        self._lines = self._lines if lines is None else lines
        room, wanted = self._room(), self.card_width
        width = max(room // max(1, round(room / wanted)), 60)
        size = QSize(width, cards.card_height(width, self._lines, self.font()))
        if size != self.gridSize():
            self.setGridSize(size)
            if card_width:
                self.scrollTo(self.currentIndex())

    def _room(self) -> int:
        # Qt reserves room for the scroll bar even while it is hidden.
        return (
            self.width() - self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent) - 2 * self.frameWidth() - 3
        )

    def _describe(self, row: int) -> None:
        card = self.card(self.photos[row])
        scores = (f"{name} {value:.2f}" for name, value in zip(cards.SCORES, card.scores, strict=False))
        words = filter(
            None, (tr("Photo {number}", number=row + 1), card.caption, *card.lines, card.badge or "undecided", *scores)
        )
        self._model.setData(self._model.index(row), ", ".join(words))

    def dataChanged(self, first: Index, last: Index, roles: Sequence[int] = ()) -> None:
        # The text is only for screen readers, and QListView would lay every row out again for it.
        QAbstractItemView.dataChanged(self, first, last, roles)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(30)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_look()
        super().resizeEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        if current.isValid():
            self._describe(current.row())
        super().currentChanged(current, previous)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if self.selectionModel().hasSelection():
            self.picked.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._repaint_selection()  # where the base class would paint every card again
        if (
            self.photos
            and event.reason() != Qt.FocusReason.MouseFocusReason
            and not self.selectionModel().hasSelection()
        ):
            self.go_to(max(self.currentIndex().row(), 0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._repaint_selection()

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        # Ctrl with an arrow would move an unseen cursor, away from the photo that is ringed.
        command = super().selectionCommand(index, event)
        if isinstance(event, QKeyEvent) and command == QItemSelectionModel.SelectionFlag.NoUpdate:
            return QItemSelectionModel.SelectionFlag.ClearAndSelect
        return command

    def keyboardSearch(self, _text: str) -> None:
        """Letters are answers here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step is None or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            super().keyPressEvent(event)
        elif 0 <= (row := self.currentIndex().row() + step) < len(self.photos):
            self.go_to(row)
        else:
            self.left_by.emit(step)

    def _button_at(self, event: QMouseEvent) -> tuple[int, bool] | None:
        index = self.indexAt(place := event.position().toPoint())
        if (
            index.row() == self.row_with_buttons
            and self.answerable
            and event.button() == Qt.MouseButton.LeftButton
            and not event.modifiers()
        ):
            for value, area in cards.answer_buttons(self.visualRect(index)).items():
                if area.contains(place):
                    return self.photos[index.row()], value
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pressed = self._button_at(event)
        super().mousePressEvent(event)
        if pressed:
            self.answered.emit(*pressed)
        elif self.clicks_answer and self.answerable and event.button() == Qt.MouseButton.LeftButton:
            index = self.indexAt(event.position().toPoint())
            if index.isValid() and not event.modifiers():
                self.struck.emit(self.photos[index.row()])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.clicks_answer:
            self.mousePressEvent(event)
        elif not self._button_at(event):
            super().mouseDoubleClickEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            hint = cards.hint_at(event.pos(), self.visualRect(index), self.card(self.photos[index.row()]), self.font())
            QToolTip.showText(event.globalPos(), tip(hint), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        in_sight = self._rows_in_sight()
        self.painted = {row: card for row, card in self.painted.items() if row in in_sight}
        if not self.photos:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(24, 8, -24, -8), flags, self.empty_text)
