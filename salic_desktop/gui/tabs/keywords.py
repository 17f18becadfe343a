"""Keywords, the home screen: the owner's tree, what there is to complete, and how far it has come."""

from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from salic_desktop.gui import failures
from salic_desktop.gui.basics import STRETCH, Actions, action_button, column, label, row, show_text, when_leaving
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.banners import Banner
from salic_desktop.gui.widgets.keyword_table import KeywordTable
from salic_desktop.library.handle import Library
from salic_desktop.messages import keywords as words
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.measure.keyword_rows import Next, Row
from salic_desktop.workflows.teach import adopting, tidying

IMPORT_REFRESH = 4000  # ms
FEWEST_FOR_A_NAME = 3  # photos. Any odd word on one photo may read as a name
TO_ADOPT = tr("Continue shows you a few photos for each keyword, and the app finds the rest.")
TO_NAME = tr("It can learn anything that you can see in a photo, such as dog or sunset. Press Ctrl+N to name one.")
NO_TAGS = tr("These photos came with few or no tags. digiKam, darktable and Lightroom keep theirs in a catalogue.")
TO_CONTINUE = tr("Continue picks the round that finds most for your time. Enter on a row works on that keyword alone.")


class _Listing(NamedTuple):
    rows: list[Row]
    edited: int  # edits that no write has carried out
    unnamed: int  # faces


def _list(library: Library) -> _Listing:
    return _Listing(
        keyword_rows.rows(library), keyword_rows.edited_photos(library), len(library.results.unnamed_faces())
    )


class KeywordsTab(Tab):
    title, has_side_panel = tr("Keywords"), False
    opened = Signal(object)  # a row

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._surveying, self._listing, self._comparing = session.lane(), session.lane(), session.lane()
        self._is_stale = self._reorders = self._owes_survey = False
        self._wanted = ""
        self._merges_for = -1  # the revision
        self.merges: list[tidying.Merge] = []
        self.headline, self.note = label(look="title", wrap=True), label(look="muted", wrap=True)
        self.table = KeywordTable(session)
        self.filter = QLineEdit(placeholderText=tr("Filter (Ctrl+F)"), clearButtonEnabled=True)
        self.filter.setAccessibleName(tr("Filter the keywords"))
        self.filter.setFixedWidth(220)
        self.filter.textChanged.connect(self.table.filter)
        when_leaving(self.filter, self.take_focus)
        self.table.activated.connect(lambda index: self.opened.emit(self.table.row_at(index)))
        self.table.selectionModel().selectionChanged.connect(self._show_buttons)
        self.table.selectionModel().currentChanged.connect(self.focus_moved)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addActions(
            [actions[name] for name in ("rename_keyword", "show_photos", "adopt", "edit_concept", "delete_concept")]
        )
        self.adopt = action_button(actions["adopt"])
        self.carry_on = action_button(actions["carry_on"], tr("Continue (C)"), "primary")
        self.write = action_button(actions["write_tags"], tr("Write tags…"))
        self.add_tags = action_button(actions["add_folder"], tr("Add tags from a catalogue, a CSV or folder names…"))
        self.find_faces, self.name_faces = (
            action_button(actions["find_faces"]),
            action_button(actions["name_faces"], tr("Name them…")),
        )
        self.about_faces = Banner(self.find_faces, self.name_faces, margin=0)
        self.about_merges = Banner(action_button(actions["suggest_merges"], tr("See them…")), margin=0)
        tools = (
            self.filter,
            action_button(actions["rename_keyword"], tr("Rename, move or merge (F2)")),
            action_button(actions["show_photos"], tr("Show its photos (P)")),
            self.adopt,
            STRETCH,
            action_button(actions["new_concept"], tr("Learn a new keyword…")),
        )
        self.setLayout(
            column(
                row((column(self.headline, self.note), 1), self.write, self.carry_on),
                row(self.add_tags, STRETCH),
                self.about_faces,
                self.about_merges,
                row(*tools),
                (self.table, 1),
                margin=10,
            )
        )
        self._timer = QTimer(self, interval=IMPORT_REFRESH)
        self._timer.timeout.connect(self._follow_import)
        self._timer.start()

    @property
    def to_adopt(self) -> list[str]:
        """The selected keywords, or else all that can be learnt."""
        chosen = [one.path for one in self.table.selected() if not one.concept and one.next != Next.PARENT]
        return chosen or self.adoptable

    @property
    def adoptable(self) -> list[str]:
        return [one.path for one in self.table.rows if one.can_be_adopted]

    def reveal_keyword(self, key: str) -> None:
        """Once it is listed."""
        self._wanted = key
        self.refresh()

    def take_focus(self) -> None:
        self.table.setFocus()

    def arrive(self) -> None:
        self._reorders = True
        self.refresh()
        self._survey()

    def follow(self, changes: Changes) -> None:
        if self.isVisible():
            self.refresh()
            self._owes_survey |= bool(changes.files or changes.keywords)  # once the rows show, or it would slow them

    def _follow_import(self) -> None:
        if self.session.importing.busy and self.isVisible() and not self._surveying.busy:
            self._survey()

    def _survey(self) -> None:
        library = self.session.library

        def look_for_merges(_: object = None) -> None:
            self.refresh()
            if not library.importing and (revision := library.meta.revision) != self._merges_for:
                self._comparing.start(
                    find_merges, lambda merges: self.show_merges(merges, revision), failures.report_unless_empty
                )

        def find_merges(task: Task) -> list[tidying.Merge]:
            return tidying.suggested_merges(library, task)

        def surveyed(_: object) -> None:
            self._reorders |= not any(one.lacking or one.found for one in self.table.rows)
            look_for_merges()

        if library.meta.surveyed_revision == library.meta.revision:
            look_for_merges()
        elif library.importing or not library.pictures.is_empty():
            self._surveying.start(lambda task: adopting.keywords(library, task), surveyed, failures.report_unless_empty)

    def show_merges(self, merges: list[tidying.Merge], revision: int = -1) -> None:
        self.merges, self._merges_for = merges, revision
        text = trn(len(merges), "1 keyword may be another's double.", "{n:,} keywords may be doubles of others.")
        self.about_merges.say(text if merges else "")
        self.focus_moved.emit()

    def refresh(self) -> None:
        """One listing at a time, or a stream of changes would keep any from finishing."""
        self._is_stale = self._listing.busy
        if not self._is_stale:
            library = self.session.library
            self._listing.start(lambda _: _list(library), self._show)

    def _show(self, listing: _Listing) -> None:
        if self._is_stale:
            self.refresh()
        elif self._owes_survey:
            self._owes_survey = False
            self._survey()
        rows, library = listing.rows, self.session.library
        self.table.show_rows(rows, self._reorders)
        self._reorders &= self._listing.busy
        if self._wanted and not self._listing.busy:
            self.table.go_to(self._wanted)
            self._wanted = ""
        is_waiting, has_concepts = self._surveying.busy or self.session.importing.busy, any(one.concept for one in rows)
        has_no_tags = not is_waiting and not has_concepts and not any(one.photos for one in rows)
        is_unknown = is_waiting and not any(one.lacking or one.concept for one in rows)
        self.headline.setText(tr("Reading your keywords…") if is_unknown else words.headline(rows, listing.edited))
        advice = TO_CONTINUE if has_concepts else TO_ADOPT if self.adoptable or is_unknown else TO_NAME
        show_text(self.note, sentences(advice, has_no_tags and NO_TAGS))
        self.add_tags.setVisible(has_no_tags)
        names = sum(one.next == Next.FIND_FACES and one.photos >= FEWEST_FOR_A_NAME for one in rows)
        self._show_faces(0 if library.meta.finds_faces else names, listing.unnamed)
        self._show_buttons()

    def _show_faces(self, names: int, unnamed: int) -> None:
        self.find_faces.setVisible(bool(names))
        self.name_faces.setVisible(not names)
        if self.session.importing.busy or not (names or unnamed):
            self.about_faces.say("")
        elif names:
            self.about_faces.say(
                trn(
                    names,
                    "1 keyword seems to be a person. Only faces tell people apart.",
                    "{n:,} keywords seem to be people. Only faces tell people apart.",
                )
            )
        else:
            self.about_faces.say(trn(unnamed, "1 face recurs and has no name.", "{n:,} faces recur and have no name."))

    def _show_buttons(self) -> None:
        count = len(self.to_adopt)
        is_all = self.to_adopt == self.adoptable and count > 1
        self.adopt.setText(
            trn(count, "Learn it (A)", "Learn all {n:,} (A)")
            if is_all
            else trn(count, "Learn it (A)", "Learn these {n:,} (A)")
        )
        self.adopt.setVisible(bool(count))
        self.focus_moved.emit()
