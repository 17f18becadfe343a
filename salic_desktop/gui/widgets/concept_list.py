"""The left-hand list: concepts by predicted gain."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.basics import Actions, action_button, column, label, points, tip
from salic_desktop.gui.state.session import Scope, Session
from salic_desktop.gui.widgets.photo_grid import Index
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.store.history import Changes
from salic_desktop.store.results import ProposalSummary
from salic_desktop.workflows.measure import overview


class _Lines(QStyledItemDelegate):
    """The first line of the text in bold, and the others muted."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() * len(index.data().splitlines()) + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, height = theme.colours(), option.fontMetrics.height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            tint = QColor(c.accent)
            tint.setAlpha(45)
            painter.fillRect(option.rect, tint)
            painter.fillRect(option.rect.adjusted(0, 0, 3 - option.rect.width(), 0), QColor(c.accent))
        for number, line in enumerate(index.data().splitlines()):
            font = QFont(option.font)
            font.setBold(number == 0)
            painter.setFont(font)
            painter.setPen(QColor(c.muted if number else c.text))
            place = QRect(option.rect.x() + 10, option.rect.y() + 7 + number * height, option.rect.width() - 14, height)
            painter.drawText(place, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, place.width()))
        painter.restore()


class ConceptList(QWidget):
    chosen_by_mouse = Signal()

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.list = QListWidget()
        self.list.setAccessibleName("Concepts")
        self.list.setItemDelegate(_Lines(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions([actions[name] for name in ("edit_concept", "delete_concept", "write_tags")])
        self.list.currentRowChanged.connect(self._choose)
        self.list.clicked.connect(self.chosen_by_mouse)
        self.list.doubleClicked.connect(actions["edit_concept"].trigger)
        buttons = (
            action_button(actions["new_concept"], "New concept…"),
            action_button(actions["enhance"], "Enhance the top…"),
        )
        self.setLayout(column(label("Concepts", "heading"), self.list, *buttons, margin=8))
        self.setMinimumWidth(170)
        self._ids: list[int] = []
        self._standings: dict[int, overview.ConceptSummary] = {}
        session.changed.connect(self._follow)

    def _follow(self, changes: Changes) -> None:
        library, current = self._session.library, self._session.concept
        if changes.concepts:
            self._standings = {one.concept.id: one for one in overview.standings(library)}
        elif concept := library.concepts.get(changes.concept) if changes.concept else current:
            self._standings[concept.id] = overview.standing(library, concept)
        self._show()

    def _show(self) -> None:
        if set(self._ids) != set(self._standings):  # otherwise rows would change places under the pointer
            self._ids = [one.concept.id for one in overview.ranked(self._standings.values())]
        standings = [self._standings[concept] for concept in self._ids]
        self.list.blockSignals(True)
        while self.list.count() != len(standings):
            self.list.addItem(QListWidgetItem()) if self.list.count() < len(standings) else self.list.takeItem(0)
        for place, one in enumerate(standings):
            inferred = (one.in_bulk, "in bulk"), (one.from_oracle, "oracle")
            predicted = one.predicted_for_effort or one.predicted  # so that it is for the same answers as the actual
            lines = (
                one.concept.name,
                _found(one.proposals),
                f"{one.yes:,} yes · {one.no:,} no" if one.yes or one.no else "",
                " · ".join(f"{count:,} {source}" for count, source in inferred if count),
                f"Predicted gain {points(predicted.value)}" if predicted else "",
                f"Actual {points(one.actual.low)} to {points(one.actual.high)}" if one.actual else "",
            )
            item = self.list.item(place)
            item.setText("\n".join(filter(None, lines)))
            item.setToolTip(tip(f"{one.concept.name}: gain is in points of average precision."))
        self.list.setCurrentRow(self._ids.index(self._session.concept.id) if self._session.concept else -1)
        self.list.blockSignals(False)

    def _choose(self, place: int) -> None:
        if place >= 0:
            self._session.scope = Scope.CONCEPT
            self._session.select(self._ids[place])


def _found(proposals: ProposalSummary | None) -> str:
    if proposals is None:
        return "…"
    return f"{proposals.total:,} found" + (" · done" if proposals.stage == Stage.DONE else "")
