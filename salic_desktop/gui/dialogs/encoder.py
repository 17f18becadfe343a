"""Changing a library's encoder."""

from PySide6.QtWidgets import QWidget

from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.dialogs.import_photos import encoder_choice
from salic_desktop.gui.state.session import Session
from salic_desktop.workflows.ingest import encoding


class EncoderDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Change the encoder", "Encode again")
        self._session, library = session, session.library
        self.choice = encoder_choice(library.meta.next_encoder or library.encoder)
        self.form.addRow("Encoder", self.choice)
        self.add_note(
            "Every label is kept, and you can work meanwhile. If you cancel, choosing it again goes on from there."
        )

    def submit(self) -> None:
        session, name = self._session, self.choice.currentData()
        session.run(
            lambda task: encoding.change_encoder(session.library, name, task), session.announce, session.importing
        )
