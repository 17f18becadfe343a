"""What the dialogs share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPushButton, QWidget

from salic_desktop.errors import SalicError, describe
from salic_desktop.gui import failures
from salic_desktop.gui.basics import button, column, label, row, show_text
from salic_desktop.gui.state.jobs import Done
from salic_desktop.gui.state.session import Session
from salic_desktop.wording import tr


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def keyed_button(self, text: str, act: Callable[[], object], *keys: str) -> QPushButton:
        """A held key does not repeat."""
        for key in keys:
            QShortcut(QKeySequence(key), self, act, autoRepeat=False)
        return button(text, act)


class FormDialog(Dialog):
    """Stays open, and says why, if what was entered cannot be used."""

    def __init__(self, parent: QWidget, title: str, confirm: str) -> None:
        super().__init__(parent, title)
        self.form, self.problem = QFormLayout(), label(look="notice", wrap=True)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.problem.hide()
        self._is_saving = False
        self._confirm, self._layout = confirm, column(self.form, self.problem, None, margin=14)
        self.setLayout(self._layout)
        self.setMinimumWidth(560)

    def open(self) -> None:
        # Made last, so that the fields come first in the tab order.
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(self._confirm, QDialogButtonBox.ButtonRole.AcceptRole).setProperty("look", "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._layout.addWidget(buttons)
        super().open()

    def submit(self) -> None:
        """It closes afterwards, unless this has begun to `save`."""
        raise NotImplementedError

    def accept(self) -> None:
        if self._is_saving:
            return
        try:
            self.submit()
        except (SalicError, OSError) as error:
            self._refuse(error)
        else:
            if not self._is_saving:
                super().accept()

    def save(self, session: Session, work: Callable[[], Any], then: Done) -> None:
        """A change to the library, for which the dialog waits."""

        def done(result: object) -> None:
            self._is_saving = False
            QDialog.accept(self)
            then(result)

        def failed(error: Exception) -> None:
            self._is_saving = False
            self._refuse(error) if type(error) is SalicError else failures.report(error)

        self._is_saving = True
        session.write(work, done, failed)

    def reject(self) -> None:
        if not self._is_saving:
            super().reject()

    def _refuse(self, error: Exception) -> None:
        show_text(self.problem, describe(error))
        self.resize(self.width(), self._layout.heightForWidth(self.width()))

    def add_note(self, text: str) -> None:
        self.form.addRow(label(text, "muted", wrap=True))


class PathField(QWidget):
    def __init__(self, name: str, browse: Callable[[], str], text: str = "", placeholder: str = "") -> None:
        super().__init__()
        self.edit = QLineEdit(text, placeholderText=placeholder)
        self.edit.setAccessibleName(name)
        self.setLayout(row(self.edit, button(tr("Choose…"), lambda: self.edit.setText(browse() or self.edit.text()))))

    @property
    def path(self) -> Path | None:
        return Path(text).expanduser() if (text := self.edit.text().strip().strip('"')) else None
