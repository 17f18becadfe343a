"""Saying who is answering, and settling the photos on which annotators differ."""

from PySide6.QtWidgets import QComboBox, QWidget

from salic_desktop.gui.basics import STRETCH, button, check_box, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog, FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.pictures import PictureView
from salic_desktop.store.history import Changes
from salic_desktop.wording import tr
from salic_desktop.workflows.teach import annotators


class AnnotatorDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Answer as"), tr("Go on"))
        self._session, sitting = session, session.library.sitting
        self.name = QComboBox(editable=True)
        self.name.setAccessibleName(tr("Annotator"))
        self.name.addItems(list(dict.fromkeys(map(annotators.shown_as, ["", *session.library.answers.annotators()]))))
        self.name.setCurrentText(sitting.annotator)
        self.repeats = check_box(
            tr("Give them the pages that others have answered, in the same order"), sitting.repeats
        )
        self.form.addRow(tr("Annotator"), self.name)
        self.form.addRow("", self.repeats)
        self.add_note(tr("Nobody's answer overwrites another's. Compare then sets any two side by side."))

    def submit(self) -> None:
        session, name, repeats = self._session, self.name.currentText(), self.repeats.isChecked()

        def done(changes: Changes) -> None:
            session.show(changes)
            session.library.sitting.start_clock()

        self.save(session, lambda: annotators.sit(session.library, name, repeats), done)


class SettleDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Settle disagreements"))
        self._session, library = session, session.library
        self._queue = [
            (concept, photo, said)
            for concept in library.concepts.all()
            for photo, said in annotators.disagreements(library, concept).items()
        ]
        self._place = 0
        self.picture, self.question = PictureView(session), label(look="title", wrap=True)
        self.said, self._count = label(wrap=True), label(look="muted")
        back = self.keyed_button(tr("Back (←)"), lambda: self._go(-1), "Left", "Ctrl+Z")
        later = self.keyed_button(tr("Later (→)"), lambda: self._go(1), "Right", "S")
        yes = self.keyed_button(tr("Yes (Y)"), lambda: self._settle(True), "Y")
        no = self.keyed_button(tr("No (N)"), lambda: self._settle(False), "N")
        controls = row(back, later, STRETCH, yes, no, STRETCH, button(tr("Close"), self.accept))
        self.setLayout(column(row((self.question, 1), self._count), self.said, (self.picture, 1), controls, margin=14))
        self.resize(parent.window().size() * 0.8)
        self.picture.setFocus()
        self._go(0)

    def _settle(self, value: bool) -> None:
        concept, photo, _ = self._queue[self._place]
        library = self._session.library
        self._session.change(lambda: annotators.settle(library, concept, {photo: value}))
        self._go(1)

    def _go(self, by: int) -> None:
        if self._place + by >= len(self._queue):
            self.accept()
            return
        self._place = max(self._place + by, 0)
        concept, photo, said = self._queue[self._place]
        self.picture.show_photo(photo)
        self.question.setText(tr("Does it show “{name}”?", name=concept.name))
        self.said.setText(
            "   ·   ".join(
                (tr("{name}: yes", name=name) if value else tr("{name}: no", name=name)) for name, value in said.items()
            )
        )
        self._count.setText(tr("{part:,} of {whole:,}", part=self._place + 1, whole=len(self._queue)))
