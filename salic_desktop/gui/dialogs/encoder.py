"""Changing a library's encoder."""

from PySide6.QtWidgets import QWidget

from salic_desktop.encoders.registry import BEST, encoder_named
from salic_desktop.gui.basics import label
from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.encoder_choice import EncoderChoice
from salic_desktop.messages.encoders import summary
from salic_desktop.wording import tr
from salic_desktop.workflows.ingest import encoding, estimating


class EncoderDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Change the encoder"), tr("Encode again"))
        self._session, library = session, session.library
        self.choice = EncoderChoice(library.settings, library.meta.next_encoder or BEST.id)
        self.choice.estimate(lambda _: (len(files := list(library.catalogue.files())), estimating.megabytes_of(files)))
        self.form.addRow(
            label(tr("It now uses {summary}.", summary=summary(encoder_named(library.encoder))), wrap=True)
        )
        self.form.addRow(self.choice)
        self.add_note(
            tr(
                "Every label is kept, and you can work meanwhile. If you cancel, choosing it again goes on from "
                "there. Export your models again afterwards: a model fits only the encoder that it was trained "
                "on."
            )
        )

    def done(self, result: int) -> None:
        self.choice.lane.close()
        super().done(result)

    def submit(self) -> None:
        session, name = self._session, self.choice.chosen
        session.run(
            lambda task: encoding.change_encoder(session.library, name, task), session.announce, session.importing
        )
