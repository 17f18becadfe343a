"""Keywords, the home screen: what there is to complete, and how far it has come."""

import functools

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from salic_desktop.errors import NoPhotos
from salic_desktop.gui import failures
from salic_desktop.gui.basics import Actions, action_button, column, label, restyle, row, show_text
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.gui.widgets.keyword_table import KeywordTable
from salic_desktop.store.history import Changes
from salic_desktop.wording import counted
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.teach import adopting, scheduling

IMPORT_REFRESH = 4000  # ms
TO_ADOPT = (
    "Adopt all that can be learnt, or select some first. Continue then picks each page, and one write tags them all."
)
TO_NAME = "A concept is anything that you can see in a photo: dog, sunset, Grandma's garden. Press Ctrl+N to name one."
NO_TAGS = "These photos came with few or no tags. digiKam, darktable and Lightroom keep theirs in a catalogue."
TO_CONTINUE = "Continue picks the page that gains most for each look. Enter on a row opens that concept alone."


class KeywordsTab(Tab):
    title, has_side_panel = "Keywords", False
    opened = Signal(object)  # a row

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._lane = session.lane()
        self.headline, self.note = label(look="title", wrap=True), label(look="muted", wrap=True)
        self.table, self.filter = KeywordTable(session), QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the keywords")
        self.filter.setFixedWidth(170)
        self.filter.textChanged.connect(self.table.filter)
        self.filter.returnPressed.connect(self.take_focus)
        self.table.activated.connect(lambda index: self.opened.emit(self.table.row_at(index)))
        self.table.selectionModel().selectionChanged.connect(self._show_buttons)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addAction(actions["adopt"])
        self.adopt, self.carry_on = action_button(actions["adopt"]), action_button(actions["carry_on"], "Continue (C)")
        self.write = action_button(actions["write_tags"], "Write tags…")
        self.add_tags = action_button(actions["add_folder"], "Add tags from a catalogue, a CSV or folder names…")
        self.find_faces = action_button(actions["find_faces"])
        self.name_faces = action_button(actions["name_faces"], "Name them…")
        self.about_faces = label(look="notice", wrap=True)
        self.chart = Chart("Right tags against looks", "Looks", "Right tags")
        self.chart.setMinimumWidth(300)
        buttons = action_button(actions["new_concept"], "New concept…"), self.adopt, self.write, self.carry_on
        self.setLayout(
            column(
                row((self.headline, 1), *buttons),
                row((self.note, 1), self.add_tags, self.filter),
                row((self.about_faces, 1), self.find_faces, self.name_faces),
                (row((self.table, 3), (self.chart, 1)), 1),
                margin=10,
            )
        )
        self._timer = QTimer(self, interval=IMPORT_REFRESH)
        self._timer.timeout.connect(self._follow_import)
        self._timer.start()

    @property
    def to_adopt(self) -> list[str]:
        """The selected keywords, or else all that can be learnt."""
        chosen = [one.word for one in self.table.selected() if not one.concept]
        return chosen or [one.word for one in self.table.rows if one.learnable and not one.concept]

    def take_focus(self) -> None:
        self.table.setFocus()

    def arrive(self) -> None:
        self._survey()
        self.refresh(reorder=True)

    def follow(self, changes: Changes) -> None:
        if self.isVisible():
            if changes.files:
                self._survey()
            self.refresh()

    def _follow_import(self) -> None:
        if self.session.importing.busy and self.isVisible() and not self._lane.busy:
            self._survey()

    def _survey(self) -> None:
        library = self.session.library
        if library.meta.surveyed_revision != library.meta.revision and (
            library.importing or not library.pictures.is_empty()
        ):
            self._lane.start(functools.partial(adopting.keywords, library), lambda _: self.refresh(), _unless_empty)

    def refresh(self, reorder: bool = False) -> None:
        library = self.session.library
        rows = keyword_rows.rows(library)
        self.table.show_rows(rows, reorder)
        is_waiting, has_concepts = self._lane.busy or self.session.importing.busy, any(one.concept for one in rows)
        has_no_tags = not is_waiting and not has_concepts and not any(one.photos for one in rows)
        self.headline.setText("Reading your keywords…" if is_waiting and not rows else keyword_rows.headline(rows))
        advice = TO_CONTINUE if has_concepts else TO_ADOPT if any(one.learnable for one in rows) else TO_NAME
        show_text(self.note, f"{advice} {NO_TAGS}" if has_no_tags else advice)
        self.add_tags.setVisible(has_no_tags)
        restyle(self.adopt, "" if has_concepts else "primary")
        restyle(self.carry_on, "primary" if has_concepts else "")
        self._show_buttons()
        self._show_faces(rows)
        self._show_progress(scheduling.progress(library))

    def _show_faces(self, rows: list[keyword_rows.Row]) -> None:
        library, is_idle = self.session.library, not self.session.importing.busy
        names = sum(one.kind == "person" for one in rows) if is_idle and not library.meta.finds_faces else 0
        unnamed = len(library.results.unnamed_faces()) if is_idle else 0
        self.find_faces.setVisible(bool(names))
        self.name_faces.setVisible(bool(unnamed))
        if names:
            people = counted(names, "keyword seems to be a person", "keywords seem to be people")
            text = f"{people}, whom only faces tell apart."
        else:
            text = f"{counted(unnamed, 'face recurs and has', 'faces recur and have')} no name." if unnamed else ""
        show_text(self.about_faces, text)

    def _show_buttons(self) -> None:
        count, is_chosen = len(self.to_adopt), any(not one.concept for one in self.table.selected())
        self.adopt.setText(f"Adopt {count:,} selected (A)" if is_chosen else f"Adopt all {count:,} (A)")
        self.adopt.setVisible(bool(count))
        self.focus_moved.emit()

    def _show_progress(self, points: list[tuple[int, float, float]]) -> None:
        self.chart.setVisible(len(points) > 1)
        if len(points) > 1:
            looks, predicted, found = zip(*points, strict=True)
            notes = ["Found, as the answers so far estimate it"] * len(looks)
            actual = Series("Actual", looks, found, notes=notes, size=4 if len(looks) > 20 else 6)
            self.chart.show_series([Series("Predicted", looks, predicted, colour=1, dashed=True, size=0), actual])


def _unless_empty(error: Exception) -> None:
    if not isinstance(error, NoPhotos):
        failures.report(error)
