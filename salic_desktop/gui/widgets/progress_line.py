"""Where a concept stands, in a curator's words, and the one button that does the next best thing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from salic_desktop.gui.basics import Actions, action_button, label, row
from salic_desktop.gui.state.session import Scope, Session

SCOPES = {Scope.LIBRARY: "All keywords", Scope.NEW_PHOTOS: "New photos"}


class ProgressLine(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.headline = label(look="heading", wrap=True)
        # Always two lines, so that the photos below never move when it changes.
        self.headline.setFixedHeight(2 * self.headline.fontMetrics().lineSpacing() + 2)
        self.headline.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._scope = label(look="muted")
        self.carry_on = action_button(actions["carry_on"], "Continue (C)", "primary")
        self.write = action_button(actions["write_tags"], "Write tags…")
        self.setLayout(row((self.headline, 1), self._scope, self.write, self.carry_on))

    def refresh(self) -> None:
        session = self._session
        self._scope.setText(SCOPES.get(session.scope, ""))
        self.carry_on.setText("Write tags (C)" if session.is_done else "Continue (C)")
        self.write.setVisible(not session.is_done)
        text = str(session.scores.proposed) if session.scores and not session.library.sitting.repeats else ""
        self.headline.setText(
            f"Done. {text}" if session.is_done and session.scores and not session.scores.proposed.needs_faces else text
        )
