"""A concept's rounds, with who labelled how many in each, to roll back to."""

from collections import Counter

from PySide6.QtWidgets import QWidget

from salic_desktop.gui.basics import Table
from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.store.concepts import BULK, HANDS_FREE, ORACLE, PERSON, REVIEW, SEED
from salic_desktop.wording import tr
from salic_desktop.workflows.teach import deciding

KINDS = {SEED: tr("examples"), REVIEW: tr("review"), HANDS_FREE: tr("hands-free")}


class RoundsDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Rounds"), tr("Roll back to this round"))
        rounds = session.library.concepts.rounds(session.concept.id) if session.concept else []
        self._session, self._kinds = session, {0: SEED} | {one.number: one.kind for one in rounds}
        counts = Counter((one.round, one.source) for one in session.labels.values())
        self.table = Table(tr("Rounds"), [tr("Round"), tr("Kind"), tr("By you"), tr("In bulk"), tr("By the oracle")])
        self.table.set_rows(
            [
                (number, KINDS[kind], *(counts[number, source] for source in (PERSON, BULK, ORACLE)))
                for number, kind in self._kinds.items()
            ]
        )
        self.table.selectRow(len(self._kinds) - 1)
        self.form.addRow(self.table)
        self.add_note(tr("Rolling back drops the oracle's later labels. Yours always stay."))

    def submit(self) -> None:
        self._session.notice = ""
        self._session.do(deciding.roll_back, list(self._kinds)[self.table.currentRow()])
