"""The Check flow: one photo at a time, with no tags and no scores."""

from PySide6.QtWidgets import QProgressBar, QWidget

from salic_desktop.gui.basics import STRETCH, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.pictures import PictureView
from salic_desktop.wording import tr


class CheckDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Check photos"))
        assert session.concept is not None
        self._session, self._photos = session, list(session.checks)
        self._place = next((place for place, value in enumerate(session.checks.values()) if value is None), 0)
        self.picture, self.progress = PictureView(session), QProgressBar(maximum=len(self._photos), textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.setFixedHeight(6)
        self._count = label(look="muted")
        back = self.keyed_button(tr("Back (←)"), self._back, "Left", "Ctrl+Z")
        yes, no = self.keyed_button(tr("Yes (Y)"), self._yes, "Y"), self.keyed_button(tr("No (N)"), self._no, "N")
        question = label(tr("Does it show “{name}”?", name=session.concept.name), "title", wrap=True)
        note = label(
            tr("These answers only measure the gain. Give your best guess for every photo, and stop when you like."),
            "muted",
            True,
        )
        controls = row(back, STRETCH, yes, no, STRETCH, button(tr("Close"), self.accept))
        self.setLayout(
            column(row((question, 1), self._count), note, (self.picture, 1), self.progress, controls, margin=14)
        )
        self.resize(parent.window().size() * 0.8)
        self.picture.setFocus()
        session.checking = True
        session.library.sitting.start_clock()
        self._show()

    def done(self, result: int) -> None:
        self._session.checking = False
        super().done(result)

    def _show(self) -> None:
        earlier = self._session.checks[self._photos[self._place]]
        self.picture.show_photo(self._photos[self._place])
        if self.isVisible() and self._place + 1 < len(self._photos):
            self.picture.prepare(self._photos[self._place + 1])
        self.progress.setValue(self._place)
        count = tr("{part:,} of {whole:,}", part=self._place + 1, whole=len(self._photos))
        said = tr("You said yes") if earlier else tr("You said no")
        self._count.setText(count if earlier is None else f"{said}  ·  {count}")

    def _yes(self) -> None:
        self._answer(True)

    def _no(self) -> None:
        self._answer(False)

    def _answer(self, value: bool) -> None:
        self._session.answer({self._photos[self._place]: value})
        if self._place + 1 == len(self._photos):
            self.accept()
        else:
            self._place += 1
            self._show()

    def _back(self) -> None:
        self._place = max(self._place - 1, 0)
        self._show()
