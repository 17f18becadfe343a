"""Which keyword the round, the gain and the keys Y and N are about. Typing filters the list."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter

from salic_desktop.gui.state.session import Scope, Session
from salic_desktop.store.history import Changes
from salic_desktop.wording import tr


class ConceptPicker(QComboBox):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20)
        self._session, self._listed = session, list[tuple[str, int]]()
        self.setAccessibleName(tr("The current keyword"))
        self.setFixedWidth(24 * self.fontMetrics().averageCharWidth() + 30)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        if completer := self.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        if field := self.lineEdit():
            field.setAccessibleName(self.accessibleName())
            field.editingFinished.connect(self._show_current)
        self.activated.connect(self._choose)
        session.changed.connect(self._follow)

    def begin_typing(self) -> None:
        self.setFocus()
        if field := self.lineEdit():
            field.selectAll()

    def _follow(self, changes: Changes) -> None:
        if changes.concepts and not changes.results:
            listed = sorted(
                ((one.name, one.id) for one in self._session.library.concepts.all()), key=lambda one: one[0].lower()
            )
            if listed != self._listed:
                self._listed = listed
                self.clear()
                for name, number in listed:
                    self.addItem(name, number)
            self._show_current()

    def _show_current(self) -> None:
        concept = self._session.concept
        self.setCurrentIndex(self.findData(concept.id) if concept else -1)
        self.setEditText(concept.name if concept else "")

    def _choose(self, place: int) -> None:
        self._session.scope = Scope.CONCEPT
        self._session.select(self.itemData(place))
        self.chosen.emit()
