"""Photos: the whole library, to search, sort and label."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QLineEdit

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.errors import describe
from salic_desktop.gui.basics import column, label, leave_keys_with_photos, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import named_card
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.workflows.browse import browsing

BY_NAME, BY_LIKENESS, BY_DESCRIPTION = "name", "likeness", "description"
IMPORT_REFRESH = 2000  # ms


class PhotosTab(Tab):
    title = "Photos"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lane, self._examples, self._stale = session.lane(delay=120), list[int](), True
        self.search = QLineEdit(placeholderText="Search tags, file names and folders", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.order = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.order.setMinimumContentsLength(24)
        self.order.setAccessibleName("Order")
        leave_keys_with_photos(self.order)
        self.count = label(look="muted")
        self.grid = self.add_grid("All photos", lambda photo: named_card(session, photo))
        self.setLayout(column(row((self.search, 1), self.order, self.count), self.grid, margin=8))
        self.search.textChanged.connect(lambda: self._query())
        self.search.returnPressed.connect(self.take_focus)
        self.order.activated.connect(self._reorder)
        self._timer = QTimer(self, interval=IMPORT_REFRESH)
        self._timer.timeout.connect(self._follow_import)
        self._timer.start()

    @property
    def is_being_browsed(self) -> bool:
        has_moved = self.grid.verticalScrollBar().value() > 0 or self.grid.currentIndex().row() > 0
        return self.isVisible() and (has_moved or bool(self.search.text()))

    def more_like(self, photos: list[int]) -> None:
        self._examples = photos
        self.refresh()
        self.order.setCurrentIndex(self.order.findData(BY_LIKENESS))
        self.search.clear()
        self.grid.setFocus()
        self._query()

    def _reorder(self) -> None:
        """Sorting by a concept makes it the current one, so that the scores and the keys are its own too."""
        if isinstance(concept := self.order.currentData(), int):
            self.session.select(concept)
        self._query()

    def refresh(self) -> None:
        library = self.session.library
        choices: dict[object, str] = {BY_NAME: "In folder order"}
        choices |= {concept.id: f"Most likely {concept.name}" for concept in library.concepts.all()}
        if encoder_named(library.encoder).descriptions:
            self.search.setPlaceholderText("Search tags, file names and folders, or describe a photo")
            choices[BY_DESCRIPTION] = "Best fit to the typed description"
        if self._examples:
            choices[BY_LIKENESS] = "Most like the chosen photo"
        if list(choices.values()) != [self.order.itemText(index) for index in range(self.order.count())]:
            chosen = self.order.currentData()
            self.order.clear()
            for key, text in choices.items():
                self.order.addItem(text, key)
            self.order.setCurrentIndex(max(self.order.findData(chosen), 0))
        self.grid.refresh_cards()
        order, concept = self.order.currentData(), self.session.concept
        if concept and isinstance(order, int) and order != concept.id:
            self.order.setCurrentIndex(self.order.findData(concept.id))
            self._query()
        elif self._stale:
            self._query(keep_place=True)

    def arrive(self) -> None:
        self._stale |= isinstance(self.order.currentData(), int)  # the scores may have moved meanwhile
        super().arrive()

    def take_focus(self) -> None:
        super().take_focus()
        self.grid.setFocus()  # even while the photos are still on their way

    def follow(self, changes: Changes) -> None:
        self._stale |= changes.files
        super().follow(changes)

    def _follow_import(self) -> None:
        if self.session.importing.busy and self.isVisible() and not self._lane.busy:
            self._query(keep_place=True)

    def _query(self, keep_place: bool = False) -> None:
        library, text, order, examples = (
            self.session.library,
            self.search.text(),
            self.order.currentData(),
            self._examples,
        )
        self._stale, can_read = False, self.order.findData(BY_DESCRIPTION) >= 0

        def find(task: Task) -> list[int]:
            photos: np.ndarray = browsing.search(library, "" if order == BY_DESCRIPTION else text, task)
            if order == BY_DESCRIPTION and text.strip():
                photos = browsing.by_description(library, text, photos, task)
            elif can_read and text.strip() and not len(photos):
                photos = browsing.by_description(library, text, browsing.search(library, "", task), task)
            elif order == BY_LIKENESS:
                photos = browsing.by_likeness(library, examples, photos, task)
            elif isinstance(order, int) and (concept := library.concepts.get(order)):
                photos = browsing.by_score(library, concept, photos, task)
            return list(photos.tolist())

        def show(photos: list[int], empty: str = "") -> None:
            waiting = "Photos appear here as they are imported." if self.session.importing.busy else ""
            nothing = (
                "No photo matches. Try a shorter word." if text else "No photos yet. Add a folder from the File menu."
            )
            self.grid.empty_text = empty or waiting or nothing
            self.grid.set_photos(photos, keep_place)
            self.count.setText(f"{len(photos):,} photos")
            if (
                self.isVisible()
                and not (self.search.hasFocus() or self.order.hasFocus())
                and self.current is None
                and not keep_place
            ):
                self.take_focus()
            elif photos and self.current is None:
                self.grid.go_to(0)

        self._lane.start(find, show, lambda error: show([], describe(error)))
