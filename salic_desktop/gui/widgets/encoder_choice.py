"""Best or Light, each with what it would cost on this machine."""

from collections.abc import Callable

from PySide6.QtWidgets import QButtonGroup, QComboBox, QRadioButton, QWidget

from salic_desktop.encoders.registry import BEST, ENCODERS, LIGHT, Encoder
from salic_desktop.gui.basics import STRETCH, column, label, row
from salic_desktop.gui.state.jobs import Lane
from salic_desktop.library.settings import Settings
from salic_desktop.messages.encoders import about_cost, summary
from salic_desktop.task import Task
from salic_desktop.wording import tr
from salic_desktop.workflows.ingest import estimating

INDENT = 22  # pixels, to the text of a radio button


class EncoderChoice(QWidget):
    def __init__(self, settings: Settings, chosen: str = BEST.id) -> None:
        super().__init__()
        self._settings, self.lane, self._group = settings, Lane(self, delay=200), QButtonGroup(self)
        self.buttons = {encoder: QRadioButton(summary(encoder)) for encoder in (BEST, LIGHT)}
        self.costs = {encoder: label(" ", "muted") for encoder in self.buttons}
        self._other, self._others = QRadioButton(tr("For research:")), QComboBox()
        self._others.setAccessibleName(tr("Another encoder"))
        for encoder in ENCODERS:
            if encoder not in self.buttons and (encoder.name != BEST.name or encoder.id == chosen):
                self._others.addItem(summary(encoder), encoder.id)
        self._others.setCurrentIndex(max(self._others.findData(chosen), 0))
        self._others.activated.connect(lambda: self._other.setChecked(True))
        for button in *self.buttons.values(), self._other:
            self._group.addButton(button)
        next((one for encoder, one in self.buttons.items() if encoder.id == chosen), self._other).setChecked(True)
        for cost in self.costs.values():
            cost.setIndent(INDENT)
        lines = (part for encoder in self.buttons for part in (self.buttons[encoder], self.costs[encoder]))
        self.setLayout(layout := column(*lines, row(self._other, self._others, STRETCH)))
        layout.setSpacing(3)

    @property
    def chosen(self) -> str:
        usual = (encoder.id for encoder, button in self.buttons.items() if button.isChecked())
        return next(usual, None) or str(self._others.currentData())

    def estimate(self, count: Callable[[Task], tuple[int, float]]) -> None:
        """`count` gives the number of photos, and their megabytes."""
        for cost in self.costs.values():
            cost.setText(tr("Counting the photos…"))
        self.lane.start(lambda task: estimating.costs(self._settings, *count(task)), self._show, lambda _: None)

    def _show(self, costs: dict[Encoder, estimating.Cost]) -> None:
        for encoder, cost in costs.items():
            self.costs[encoder].setText(about_cost(cost))
