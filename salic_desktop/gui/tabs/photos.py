"""Photos: the whole library, to search, sort, filter, label and tag."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.errors import describe
from salic_desktop.gui.basics import check_box, column, label, leave_keys_with_photos, row, tip, when_leaving
from salic_desktop.gui.state.reading import read
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import Card, named_card
from salic_desktop.gui.widgets.group_tree import GroupTree
from salic_desktop.gui.widgets.keyword_panel import KeywordPanel
from salic_desktop.learning.pointing import Box
from salic_desktop.library.handle import Library
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import BULK, ORACLE, PERSON, Concept
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.browse import browsing, grouping, searching
from salic_desktop.workflows.teach import concepts

BY_NAME, BY_LIKENESS, BY_DESCRIPTION = "name", "likeness", "description"
IMPORT_REFRESH = 2000  # ms
LANGUAGE = tr(
    'Whole words find keywords and what has been taught. Also: "hot dog", cat OR dog, -beach, tag:rex, folder:Norway, '
    "name:IMG_12, camera:pixel, taken:2019-07, taken:2018..2020, untagged."
)


ALL, LACKING, DOUBTFUL = "", "lacking", "doubtful"
FILTERS = {
    ALL: tr("All photos"),
    LACKING: tr("Probably missing the keyword"),
    DOUBTFUL: tr("Have it, but may not show it"),
    "yes": tr("Labelled yes"),
    "no": tr("Labelled no"),
    PERSON: tr("Labelled by you"),
    BULK: tr("Accepted in bulk"),
    ORACLE: tr("Labelled by the tags, hands-free"),
}


def _filtered(library: Library, concept: Concept, kind: str, task: Task) -> np.ndarray:
    """The tag audit's two lists, surest first, and the training set, latest first."""
    if kind in (LACKING, DOUBTFUL):
        return browsing.audit(library, concept, task)[kind == DOUBTFUL]
    labels = sorted(read(library, concept.id).labels.values(), key=lambda one: (-one.round, one.photo))
    return np.array([one.photo for one in labels if kind in (one.source, "yes" if one.value else "no")], int)


class _Result(NamedTuple):
    photos: list[int]
    stacks: dict[int, list[int]]
    groups: dict[grouping.Branch, int]
    is_described: bool


class PhotosTab(Tab):
    title = tr("Photos")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lane, self._examples, self._stale = session.lane(delay=120), list[int](), True
        self._part: Box | None = None  # of the one example
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.order = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.order.setMinimumContentsLength(20)
        self.order.setAccessibleName(tr("Order"))
        self.filter = QComboBox()
        self.filter.setAccessibleName(tr("Which photos to show"))
        for kind, text in FILTERS.items():
            self.filter.addItem(text, kind)
        self.filter.currentIndexChanged.connect(lambda: self._query())
        self._filtered_for: Concept | None = None
        self.search.setToolTip(tip(LANGUAGE))
        self.groups, self.stack = GroupTree(), check_box(tr("Stack bursts"), True)
        self.stack.setToolTip(tip(tr("B opens a stack. An answer goes only to the frames that are in sight.")))
        self._result, self._opened = _Result([], {}, {}, False), set[int]()
        leave_keys_with_photos(self.order, self.filter, self.stack)
        self.count, self.keys = label(look="muted"), label(look="heading")
        self.grid = self.add_grid(tr("All photos"), self._card)
        below = row(self.groups, (column(self.grid, row((self.count, 1), self.keys, self.stack)), 1))
        self.setLayout(column(row((self.search, 1), self.filter, self.order), below, margin=8))
        self.groups.chosen.connect(self._query)
        self.stack.toggled.connect(lambda: self._lay_out(keep_place=True))
        self.search.textChanged.connect(self._search_for)
        when_leaving(self.search, self.take_focus)
        self.order.activated.connect(self._reorder)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self._timer = QTimer(self, interval=IMPORT_REFRESH)
        self._timer.timeout.connect(self._follow_import)
        self._timer.start()

    @property
    def is_being_browsed(self) -> bool:
        has_moved = self.grid.verticalScrollBar().value() > 0 or self.grid.currentIndex().row() > 0
        return self.isVisible() and (has_moved or bool(self.search.text()))

    @property
    def _is_training_set(self) -> bool:
        return self.filter.currentData() not in (ALL, LACKING, DOUBTFUL)

    def answer(self, values: Mapping[int, bool]) -> None:
        is_audit = self.filter.currentData() in (LACKING, DOUBTFUL)
        self.session.answer(
            values, Purpose.AUDIT if is_audit else Purpose.CORRECTION if self._is_training_set else Purpose.BROWSE
        )

    def show_keyword(self, path: str) -> None:
        self.filter.setCurrentIndex(0)
        self.groups.tree.clearSelection()
        self.search.setText(f'tag:"{path}"')

    def _card(self, photo: int) -> Card:
        card, others = named_card(self.session, photo), self._result.stacks.get(photo)
        if self._is_training_set and (given := self.session.labels.get(photo)):
            card = replace(card, caption=tr("Round {number}", number=given.round) if given.round else tr("An example"))
        is_closed = others and self.stack.isChecked() and photo not in self._opened
        return replace(card, caption=f"▤ {len(others) + 1}  {card.caption}") if others and is_closed else card

    @property
    def current_stack(self) -> int | None:
        """The first photo of the current one's burst."""
        stacks, photo = self._result.stacks if self.stack.isChecked() else {}, self.current
        return (
            photo
            if photo in stacks
            else next((first for first in self._opened if photo in stacks.get(first, ())), None)
        )

    def toggle_stack(self) -> None:
        if first := self.current_stack:
            self.reveal([first])
            self._opened ^= {first}
            self._lay_out(keep_place=True)

    def _lay_out(self, keep_place: bool) -> None:
        photos, stacks, _, is_described = self._result
        closed = stacks.keys() - self._opened if self.stack.isChecked() else set()
        hidden = {photo for first in closed for photo in stacks[first]}
        passed = self.grid.photos[: self.grid.currentIndex().row() + 1]
        self.grid.set_photos([photo for photo in photos if photo not in hidden], keep_place)
        if keep_place and self.current is None and passed and self.grid.photos:  # its photo no longer matches
            place = len(set(passed).intersection(self.grid.photos))
            self.grid.go_to(min(place, len(self.grid.photos) - 1))
        if is_described:
            count = trn(len(photos), "1 photo fits that description.", "{n:,} photos fit that description.")
        else:
            count = trn(len(photos), "1 photo", "{n:,} photos")
        within = trn(len(hidden), "1 is inside a stack", "{n:,} are inside stacks")
        self.count.setText(f"{count}  ·  {within}" if hidden else count)

    def more_like(self, photos: list[int], part: Box | None = None) -> None:
        self._examples, self._part = photos, part
        self.refresh()
        self.order.setCurrentIndex(self.order.findData(BY_LIKENESS))
        self.search.clear()
        self.groups.tree.clearSelection()
        self.grid.setFocus()
        self._query()

    def _search_for(self, text: str) -> None:
        """Searching for a concept makes it the current one, since a no there is surely meant for it."""
        if (concept := concepts.find(self.session.library, text.strip())) and concept != self.session.concept:
            self.session.select(concept.id)
        self._query()

    def _reorder(self) -> None:
        """Sorting by a concept makes it the current one, so that the scores and the keys are its own too."""
        if isinstance(concept := self.order.currentData(), int):
            self.session.select(concept)
        self._query()

    def refresh(self) -> None:
        library = self.session.library
        choices: dict[object, str] = {BY_NAME: tr("In order")}
        choices |= {concept.id: tr("Most likely {name}", name=concept.name) for concept in library.concepts.all()}
        if encoder_named(library.encoder).descriptions:
            self.search.setPlaceholderText(tr("Search, or describe a photo"))
            choices[BY_DESCRIPTION] = tr("Best fit to the typed description")
        if self._examples:
            choices[BY_LIKENESS] = tr("Most like the chosen part") if self._part else tr("Most like the chosen photos")
        if list(choices.values()) != [self.order.itemText(index) for index in range(self.order.count())]:
            chosen = self.order.currentData()
            self.order.clear()
            for key, text in choices.items():
                self.order.addItem(text, key)
            self.order.setCurrentIndex(max(self.order.findData(chosen), 0))
        self.grid.refresh_cards()
        order, concept = self.order.currentData(), self.session.concept
        self.keys.setText(tr("Y and N answer “{name}”", name=concept.name[:24]) if concept else "")
        self.filter.setEnabled(concept is not None)
        if concept and isinstance(order, int) and order != concept.id:
            self.order.setCurrentIndex(self.order.findData(concept.id))
            self._query()
        elif self.filter.currentData() and (concept and concept.id) != (self._filtered_for and self._filtered_for.id):
            self._query()
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        """A photo that no longer matches stays while its keywords are edited, or the next edit would meet another."""
        if self._stale and not KeywordPanel.is_in_use():
            self._query(keep_place=True)

    def _follow_focus(self) -> None:
        if self.isVisible():
            self._catch_up()

    def arrive(self) -> None:
        # The scores and the proposals may have moved meanwhile.
        self._stale |= isinstance(self.order.currentData(), int) or bool(
            self.search.text() or self.filter.currentData()
        )
        super().arrive()

    def take_focus(self) -> None:
        super().take_focus()
        self.grid.setFocus()  # even while the photos are still on their way

    def follow(self, changes: Changes) -> None:
        self._stale |= changes.files or (changes.keywords and bool(self.search.text()))
        super().follow(changes)

    def _follow_import(self) -> None:
        if self.session.importing.busy and self.isVisible() and not self._lane.busy:
            self._query(keep_place=True)

    def _query(self, keep_place: bool = False) -> None:
        library, text, order = self.session.library, self.search.text(), self.order.currentData()
        kind, branch, examples = self.groups.kinds.currentData(), self.groups.branch, self._examples
        part, self._stale, self._filtered_for = self._part, False, self.session.concept
        chosen, current = self.filter.currentData(), self.session.concept

        def find(task: Task) -> _Result:
            found = searching.find(library, "" if order == BY_DESCRIPTION else text, task, may_be_behind=True)
            shelf, groups = found.shelf, grouping.grouping(found.shelf, kind)
            places = found.places
            if branch:  # a copy of the photo may lie elsewhere
                places = places[shelf.having(shelf.photos[groups.within(branch)])[places]]
            if chosen and current:
                wanted = _filtered(library, current, chosen, task)
                places = shelf.places_of(wanted[np.isin(wanted, shelf.photos[places])])
            if order == BY_DESCRIPTION and text.strip():
                places = shelf.places_of(browsing.by_description(library, text, shelf.photos[places], task))
            elif order == BY_LIKENESS and part:
                places = shelf.places_of(browsing.by_part(library, examples[0], part, shelf.photos[places], task))
            elif order == BY_LIKENESS:
                places = shelf.places_of(browsing.by_likeness(library, examples, shelf.photos[places], task))
            elif isinstance(order, int) and (concept := library.concepts.get(order)):
                places = shelf.places_of(browsing.by_score(library, concept, shelf.photos[places], task))
            elif kind != grouping.FOLDERS and not found.is_described and not chosen:
                places = places[np.argsort(shelf.taken[places], kind="stable")]
            return _Result(
                shelf.photos[places].tolist(),
                {} if chosen else grouping.stacked(shelf, places),
                groups.counts(),
                found.is_described,
            )

        def fail(error: Exception) -> None:
            self._show(self._result._replace(photos=[], stacks={}), keep_place, describe(error))

        self._lane.start(find, lambda result: self._show(result, keep_place), fail)

    def _show(self, result: _Result, keep_place: bool, empty: str = "") -> None:
        waiting = tr("Photos appear here as they are imported.") if self.session.importing.busy else ""
        nothing = (
            tr("No photo matches.\n\n{language}", language=LANGUAGE)
            if result.groups
            else tr("No photos yet. Add a folder from the File menu.")
        )
        nothing = tr("There are none. Choose “All photos” to see the rest.") if self.filter.currentData() else nothing
        self._result, self.grid.empty_text = result, empty or waiting or nothing
        self.groups.show_groups(result.groups)
        self._lay_out(keep_place)
        is_elsewhere = any(
            control.hasFocus()
            for control in (self.search, self.order, self.filter, self.groups.tree, self.groups.kinds)
        )
        if self.isVisible() and not is_elsewhere and self.current is None and not keep_place:
            self.take_focus()
        elif result.photos and self.current is None:
            self.grid.go_to(0)
