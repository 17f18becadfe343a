"""What the centre's tabs share: refreshing only while shown, and answering the selected photos."""

import itertools
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import Card
from salic_desktop.gui.widgets.photo_grid import PhotoGrid
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Suggestion
from salic_desktop.store.history import Changes

LOOK_AROUND = 2000  # photos that are searched for the next one to answer


class Tab(QWidget):
    focus_moved = Signal()
    title = ""
    has_side_panel = True
    purpose = Purpose.BROWSE  # of the answers given here

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.grids: list[PhotoGrid] = []
        self.active: PhotoGrid | None = None
        session.changed.connect(self.follow)

    def refresh(self) -> None:
        """Show the session's present state."""
        raise NotImplementedError

    def arrive(self) -> None:
        """The tab has just been shown."""
        self.refresh()

    def suggestion(self, photo: int) -> Suggestion | None:
        return None

    def is_settled(self, photo: int) -> bool:
        """Whether the focus passes over this photo as it moves on."""
        return False

    def answer(self, values: Mapping[int, bool]) -> None:
        self.session.answer(values, self.purpose)

    def resize_cards(self, width: int) -> None:
        for grid in self.grids:
            grid.set_look(width)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.arrive()

    def follow(self, changes: Changes) -> None:
        if self.isVisible() and not changes.results:
            self.refresh()

    def add_grid(self, name: str, card: Callable[[int], Card], lines: int = 1) -> PhotoGrid:
        grid = PhotoGrid(self.session, name, card, lines)
        grid.picked.connect(lambda: self._activate(grid))
        grid.answered.connect(lambda photo, value: self.answer({photo: value}))
        grid.emptied.connect(self.focus_moved)
        grid.left_by.connect(self.step)
        self.grids.append(grid)
        return grid

    def _activate(self, grid: PhotoGrid) -> None:
        self.active = grid
        for other in self.grids:
            if other is not grid:
                other.clearSelection()
        self.focus_moved.emit()

    @property
    def current(self) -> int | None:
        return self.active.current if self.active else None

    @property
    def upcoming(self) -> int | None:
        """The photo after the current one."""
        place, count = self._places()
        if place + 1 >= count:
            return None
        grid, row = self._locate(place + 1)
        return grid.photos[row]

    def selected(self) -> list[int]:
        return self.active.selected() if self.active else []

    def _places(self) -> tuple[int, int]:
        """The current photo's place among those of all the grids, and their number."""
        before = self.grids[: self.grids.index(self.active)] if self.active else []
        row = self.active.currentIndex().row() if self.active else -1
        return sum(len(grid.photos) for grid in before) + row, sum(len(grid.photos) for grid in self.grids)

    def _locate(self, place: int) -> tuple[PhotoGrid, int]:
        for grid in self.grids:
            if place < len(grid.photos):
                break
            place -= len(grid.photos)
        return grid, place

    def _go(self, grid: PhotoGrid, row: int) -> None:
        grid.go_to(row)
        self._activate(grid)
        grid.setFocus()

    def step(self, by: int) -> None:
        place, count = self._places()
        if 0 <= place + by < count:
            self._go(*self._locate(place + by))

    def move_on(self, from_start: bool = False) -> None:
        """To the next photo that still needs an answer, if there is one."""
        place, count = self._places()
        ahead = range(count) if from_start else range(place + 1, min(count, place + LOOK_AROUND))
        behind = range(0 if from_start else min(place, LOOK_AROUND))
        for other in itertools.chain(ahead, behind):
            grid, row = self._locate(other)
            photo = grid.photos[row]
            # Only a page of suggestions is gone through again from its top.
            if not self.is_settled(photo) and (other in ahead or self.suggestion(photo)):
                self._go(grid, row)
                return
        if from_start and count:
            self._go(*self._locate(0))

    def reveal(self, photos: Sequence[int]) -> None:
        for grid in self.grids if self.isVisible() and photos else []:
            if photos[0] in grid.photos:
                self._go(grid, grid.photos.index(photos[0]))

    def take_focus(self) -> None:
        if self.active and self.active.selectionModel().hasSelection():
            self.active.setFocus()
        else:
            self.move_on(from_start=True)
