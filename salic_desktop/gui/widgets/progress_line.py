"""Where a concept stands, in a curator's words, and the one button that does the next best thing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from salic_desktop.gui.basics import Actions, action_button, label, row
from salic_desktop.gui.state.session import Scope, Session
from salic_desktop.messages import proposals
from salic_desktop.wording import sentences, tr

SCOPES = {Scope.LIBRARY: tr("All keywords"), Scope.NEW_PHOTOS: tr("New photos")}


class ProgressLine(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.headline = label(look="heading", wrap=True)
        # Always two lines, so that the photos below never move when it changes.
        self.headline.setFixedHeight(2 * self.headline.fontMetrics().lineSpacing() + 2)
        self.headline.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._scope = label(look="muted")
        self.carry_on = action_button(actions["carry_on"], tr("Continue (C)"), "primary")
        self.write = action_button(actions["write_tags"], tr("Write tags…"))
        self.setLayout(row((self.headline, 1), self._scope, self.write, self.carry_on))

    def refresh(self) -> None:
        session = self._session
        self._scope.setText(SCOPES.get(session.scope, ""))
        self.carry_on.setText(tr("Write tags (C)") if session.is_done else tr("Continue (C)"))
        self.write.setVisible(not session.is_done)
        proposed = session.scores.proposed if session.scores and not session.library.sitting.repeats else None
        is_done = proposed and session.is_done and not proposed.needs_faces
        self.headline.setText(sentences(is_done and tr("Done."), proposed and proposals.about(proposed)))
