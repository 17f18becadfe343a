"""Tag audit: photos that probably lack the concept's tag, and tagged ones that look unlike it."""

import numpy as np

from salic_desktop.errors import describe
from salic_desktop.gui.basics import button, column, label, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import card_for
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Concept
from salic_desktop.workflows.browse import browsing


class AuditTab(Tab):
    title = "Tag audit"
    purpose = Purpose.AUDIT

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lane = session.lane()
        self._listed_for: Concept | None = None
        self.missing, self.wrong = (
            self.add_grid(name, lambda photo: card_for(session, photo), 0)
            for name in ("Missing the tag", "Tagged wrongly")
        )
        self._captions = [label(look="heading", wrap=True) for _ in self.grids]
        self._guidance = label(look="muted", wrap=True)
        sides = ((column(*pair), 1) for pair in zip(self._captions, self.grids, strict=True))
        header = row((label("Tag audit", "title"), 1), button("Update the lists", self.arrive))
        self.setLayout(column(header, self._guidance, (row(*sides), 1), margin=8))

    def is_settled(self, photo: int) -> bool:
        return photo in self.session.labels and self.session.labels[photo].seen

    def arrive(self) -> None:
        self._listed_for = None
        self.refresh()

    def refresh(self) -> None:
        """The lists hold still while they are being answered."""
        concept, library = self.session.concept, self.session.library
        for grid in self.grids:
            grid.refresh_cards()
        if concept is None:
            self._show(([], []), "Make a concept first, with Ctrl+N.")
        elif concept != self._listed_for:
            self._show(([], []), "Looking…")
            self._guidance.setText(f"Y if it shows “{concept.name}”, N if not. Your answers also train the concept.")
            self._lane.start(
                lambda task: browsing.audit(library, concept, task),
                lambda lists: self._show(lists, "None found."),
                lambda error: self._show(([], []), describe(error)),
            )
        self._listed_for = concept

    def _show(self, lists: tuple[np.ndarray | list[int], ...], empty: str) -> None:
        titles = "Probably missing this tag", "Tagged, but may not show it"
        for grid, caption, title, photos in zip(self.grids, self._captions, titles, lists, strict=True):
            grid.empty_text = empty
            grid.set_photos(list(map(int, photos)))
            caption.setText(f"{title}  ·  {len(photos)}")
        if self.isVisible():
            self.move_on(from_start=True)
