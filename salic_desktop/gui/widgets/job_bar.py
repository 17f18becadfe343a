"""A running job in the status bar: what it is doing, the time left, and Cancel."""

from PySide6.QtWidgets import QProgressBar, QWidget

from salic_desktop.facts import Doing
from salic_desktop.gui.basics import button, label, row
from salic_desktop.gui.state.jobs import Lane
from salic_desktop.messages.progress import about
from salic_desktop.task import Progress
from salic_desktop.wording import tr


class JobBar(QWidget):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self.text, self.bar, self.cancel = label(), QProgressBar(textVisible=False), button(tr("Cancel"), lane.cancel)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedSize(150, 10)
        self.cancel.setStyleSheet("padding: 1px 9px")
        self.setLayout(row(self.text, self.bar, self.cancel))
        self.hide()
        lane.progressed.connect(self._show_progress)
        lane.busy_changed.connect(self._show_busy)

    def _show_busy(self, busy: bool) -> None:
        self._show_progress(Progress(Doing.WORKING(), 0, 0, None))
        self.setVisible(busy)

    def _show_progress(self, progress: Progress) -> None:
        self.text.setText(about(progress))
        self.bar.setMaximum(progress.total)
        self.bar.setValue(progress.done)
