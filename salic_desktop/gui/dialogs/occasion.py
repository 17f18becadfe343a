"""All the photos of an occasion, where a click strikes one that does not belong."""

from PySide6.QtWidgets import QWidget

from salic_desktop.gui.basics import STRETCH, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import Card, occasion_lines
from salic_desktop.gui.widgets.photo_grid import PhotoGrid
from salic_desktop.wording import tr
from salic_desktop.workflows.teach import deciding


class OccasionDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, photo: int) -> None:
        super().__init__(parent, tr("The whole occasion"))
        self._session, self._photo, subject = session, photo, session.subjects[photo]
        name = session.concept.name if session.concept else ""
        self.struck = {one for one in subject.photos if one != photo and session.value_of(one) is False}
        self.grid = PhotoGrid(session, tr("The occasion's photos"), self._card)
        self.grid.clicks_answer = True
        self.grid.struck.connect(self._strike)
        self.grid.set_photos(subject.photos)
        self.grid.set_look(170)
        self.grid.go_to(0)
        strike = self.keyed_button(tr("Strike or keep (X)"), lambda: self._strike(self.grid.current), "X")
        confirm = self.keyed_button(tr("The rest are “{name}” (Enter)", name=name), self._confirm, "Return", "Enter")
        confirm.setProperty("look", "primary")
        buttons = (
            strike,
            STRETCH,
            button(tr("Cancel"), self.reject),
            self.keyed_button(tr("None is (N)"), self._refuse, "N"),
        )
        self.setLayout(
            column(
                label("  ·  ".join(filter(None, occasion_lines(subject))), "title", wrap=True),
                label(tr("Click any photo that is not “{name}”.", name=name), "muted", wrap=True),
                (self.grid, 1),
                row(*buttons, confirm),
                margin=10,
            )
        )
        self.resize(parent.window().size() * 0.94)

    def _card(self, photo: int) -> Card:
        name = self._session.file_name(photo)
        return (
            Card(tr("✕ Struck"), "overridden", dimmed=True, caption=name)
            if photo in self.struck
            else Card(caption=name)
        )

    def _strike(self, photo: int | None) -> None:
        self.struck ^= {photo} if photo else set()
        self.grid.refresh_cards()

    def _confirm(self) -> None:
        self._session.do(deciding.confirm_occasion, self._photo, self.struck, self.grid.shown)
        self.accept()

    def _refuse(self) -> None:
        self._session.answer({self._photo: False})
        self.accept()
