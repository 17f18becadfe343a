"""The keywords of the selected photos, to read, remove and add to."""

from collections.abc import Callable, Sequence, Set

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from salic_desktop.gui import failures, theme
from salic_desktop.gui.basics import button, column, complete_from, label, literal, show_text, tip
from salic_desktop.gui.state.session import Session
from salic_desktop.library.handle import Library
from salic_desktop.messages.keywords import shown
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.browse import keyword_panel
from salic_desktop.workflows.browse.keyword_panel import MOST_LIKELY, Entry, State
from salic_desktop.workflows.teach import editing

KEYWORD, STATE, REMOVE = range(3)
STATES = {State.OWNERS: tr("yours"), State.WRITTEN: tr("written"), State.PROPOSED: tr("proposed")}
MEANINGS = {
    State.OWNERS: tr("It is your own keyword. Delete takes it off."),
    State.WRITTEN: tr("The app found it and wrote it. Enter makes it your own, and Delete takes it off."),
    State.PROPOSED: tr("The app would write it. Enter makes it your own, and Delete says no."),
}
UNDO_AND_REDO = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
MOST_LISTED = 200
SETTLING = 150  # ms on one selection before likely keywords are looked for


class _Field(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """While it is empty, Undo and Redo are the library's."""
        is_asking = event.type() == QEvent.Type.ShortcutOverride and not self.text()
        if is_asking and isinstance(event, QKeyEvent) and any(map(event.matches, UNDO_AND_REDO)):
            return False
        return super().event(event)


class KeywordPanel(QWidget):
    left = Signal()  # the keys should go back to the photos

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._photos, self._listed = session, list[int](), list[int]()
        self._reading, self._guessing, self._listing = session.lane(), session.lane(SETTLING), session.lane()
        self._vocabulary, self._vocabulary_for = QStringListModel(self), -1
        self.entries: list[Entry] = []
        self.likely: list[str] = []
        self.heading, self.list = label(look="heading"), QTreeWidget(columnCount=3)
        self._about_hidden = label(look="muted", wrap=True)
        self._about_hidden.hide()
        self.list.setRootIsDecorated(False)
        self.list.setHeaderHidden(True)
        self.list.setAccessibleName(tr("Keywords of the selection"))
        self.list.setMinimumHeight(60)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(KEYWORD, QHeaderView.ResizeMode.Stretch)
        self.list.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.list.itemClicked.connect(lambda _, place: self._remove_current() if place == REMOVE else None)
        self.field = _Field(placeholderText=tr("Add a keyword (K)"))
        self.field.setAccessibleName(tr("Add a keyword"))
        self.field.setToolTip(
            tip(tr("Put | between levels, and , or ; between keywords. The up arrow goes to the list."))
        )
        complete_from(self.field, self._vocabulary).activated.connect(
            self._add_typed, Qt.ConnectionType.QueuedConnection
        )
        self.field.returnPressed.connect(self._enter)
        self._offers = [button("", lambda place=place: self.add_likely(place), "quiet") for place in range(MOST_LIKELY)]  # type: ignore[misc]
        self._offers_heading = label(tr("Likely, by similar photos"), "muted")
        for widget, keys in {
            self.list: {
                "Delete": self._remove_current,
                "Backspace": self._remove_current,
                "Return": self._take_current,
            },
            self.field: {"Up": lambda: self.go_to_list(len(self.entries) - 1)},
        }.items():
            for key, act in (keys | {"Esc": self.left.emit}).items():
                QShortcut(QKeySequence(key), widget, act).setContext(Qt.ShortcutContext.WidgetShortcut)
        offers = column(*self._offers)
        offers.setSpacing(0)
        self.setLayout(
            column(self.heading, self._about_hidden, (self.list, 1), self.field, self._offers_heading, offers)
        )
        self._show_likely([])
        session.changed.connect(self._follow)

    @staticmethod
    def is_in_use() -> bool:
        widget = QApplication.focusWidget()
        return widget is not None and isinstance(widget.parentWidget(), KeywordPanel)

    def show_photos(self, photos: list[int], hidden: Set[int] = frozenset()) -> None:
        """The keywords of the `hidden` ones would sway a blind answer. They are edited, but not listed."""
        listed = [photo for photo in photos if photo not in hidden]
        if (photos, listed) != (self._photos, self._listed):
            self._photos, self._listed = photos, listed
            about = trn(
                len(hidden),
                "1 photo's keywords stay hidden while it is a check photo, or in a blind round.",
                "{n:,} photos' keywords stay hidden while they are check photos, or in a blind round.",
            )
            show_text(self._about_hidden, about if hidden else "")
            self._show([])  # or Delete could meet the last selection's keywords
            self._show_likely([])
            self._read()

    def _follow(self, _changes: Changes) -> None:
        if self.isVisible():
            self._read()

    def _read(self) -> None:
        library, photos = self._session.library, self._listed
        self._reading.start(lambda _: keyword_panel.entries(library, photos), self._take)

    def _offer_words(self, words: list[str]) -> None:
        self._vocabulary.setStringList(words)

    def _take(self, entries: list[Entry]) -> None:
        library, photos = self._session.library, self._listed
        self._show(entries)
        if self._vocabulary_for != (revision := library.meta.revision):  # only now, or it would slow the entries
            self._vocabulary_for = revision
            self._listing.start(lambda _: list(map(shown, keyword_panel.vocabulary(library))), self._offer_words)

        def guess(task: Task) -> list[str]:
            return keyword_panel.likely(
                library, photos, [one.keyword for one in entries if one.photos == len(photos)], task
            )

        self._guessing.start(guess, self._show_likely, failures.report_unless_empty)

    def _show(self, entries: list[Entry]) -> None:
        count, place = len(self._photos), self.list.currentIndex().row()
        self.heading.setText(trn(count, "Its keywords", "Keywords of {n:,} photos") if count else tr("Select a photo."))
        self.field.setEnabled(bool(count) or self.field.hasFocus())
        if (entries := entries[:MOST_LISTED]) == self.entries:
            return
        self.entries, colours = entries, theme.colours()
        self.list.clear()
        for keyword, state, photos in entries:
            about = (
                STATES[state] if photos == count else tr("{state}, on {photos:,}", state=STATES[state], photos=photos)
            )
            item = QTreeWidgetItem(self.list, [shown(keyword), about, "✕"])
            (font := item.font(KEYWORD)).setItalic(state == State.PROPOSED)
            item.setFont(KEYWORD, font)
            item.setForeground(STATE, QColor(colours.muted if state == State.OWNERS else colours.accent))
            for cell, hint in enumerate((shown(keyword), MEANINGS[state], tr("Take it off"))):
                item.setToolTip(cell, tip(hint))
        if entries and self.list.hasFocus():
            self.list.setCurrentItem(self.list.topLevelItem(min(max(place, 0), len(entries) - 1)))  # type: ignore[arg-type]

    def _show_likely(self, keywords: list[str]) -> None:
        self.likely = keywords
        self._offers_heading.setVisible(bool(keywords))
        for place, offer in enumerate(self._offers):
            offer.setVisible(place < len(keywords))
            if place < len(keywords):
                name = offer.fontMetrics().elidedText(
                    shown(keywords[place]), Qt.TextElideMode.ElideLeft, self.width() - 100
                )
                offer.setText(literal(tr("+ {name}  (key {number})", name=name, number=place + 1)))

    def go_to_list(self, place: int = 0) -> None:
        if item := self.list.topLevelItem(place):
            self.list.setFocus()
            self.list.setCurrentItem(item)

    def edit(self, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        self._change(lambda library, photos: editing.edit(library, photos, add, remove))

    def _change(self, work: Callable[[Library, list[int]], Changes]) -> None:
        library, photos = self._session.library, self._photos
        if photos:
            self._session.change(lambda: work(library, photos), lambda _: self._session.tell_last_step())

    def add_likely(self, place: int) -> None:
        if place < len(self.likely):
            self.edit(add=[self.likely[place]])

    def _enter(self) -> None:
        """A completion that is highlighted has already been put in the field."""
        if self.field.text().strip():
            self._add_typed()
        else:
            self.left.emit()

    def _add_typed(self) -> None:
        if (text := self.field.text()).strip():
            self.field.setText("")  # which, unlike clearing it, leaves it nothing to undo
            self._change(lambda library, photos: editing.edit(library, photos, editing.keywords_in(library, text)))

    @property
    def _current(self) -> list[str]:
        place = self.list.currentIndex().row()
        return [self.entries[place].keyword] if place >= 0 else []

    def _remove_current(self) -> None:
        self.edit(remove=self._current)

    def _take_current(self) -> None:
        self.edit(add=self._current)
