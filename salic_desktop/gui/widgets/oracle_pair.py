"""Choosing two oracles, and what can be said of them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from salic_desktop.gui.basics import STRETCH, column, label, leave_keys_with_photos, row, tip
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.messages.comparing import about, title_of
from salic_desktop.wording import tr
from salic_desktop.workflows.measure.between import Comparison, Worth
from salic_desktop.workflows.teach.annotators import TAGS

KAPPA = tr("Kappa is agreement beyond chance: 0 for guessing, and 1 for always. Intervals are 95%.")
GAIN = tr(
    "Gain is in points of average precision on the check photos, from teaching the same seed with each one's labels."
)


class OraclePair(QWidget):
    changed = Signal()

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.first, self.second, self.pooled = QComboBox(), QComboBox(), QCheckBox(tr("All concepts"))
        self.sentence, self.worth = label(look="heading", wrap=True), label(look="muted", wrap=True)
        self.sentence.setToolTip(tip(KAPPA))
        self.worth.setToolTip(tip(GAIN))
        for name, choice in {tr("First oracle"): self.first, tr("Second oracle"): self.second}.items():
            choice.setAccessibleName(name)
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.activated.connect(self.changed)
        self.pooled.toggled.connect(self.changed)
        leave_keys_with_photos(self.first, self.second, self.pooled)
        choices = row(label(tr("Compare")), self.first, label(tr("with")), self.second, self.pooled, STRETCH, *controls)
        self.setLayout(column(self.sentence, self.worth, choices))

    @property
    def chosen(self) -> tuple[str, str]:
        return self.first.currentData(), self.second.currentData()

    def offer(self, available: list[str]) -> None:
        for choice, chosen, usual in zip((self.first, self.second), self.chosen, (available[0], TAGS), strict=True):
            choice.clear()
            for oracle in available:
                choice.addItem(title_of(oracle)[:30], oracle)
            choice.setCurrentIndex(available.index(chosen if chosen in available else usual))

    def say(self, text: str) -> None:
        self.sentence.setText(text)
        self.worth.setText("")

    def show_comparison(self, comparison: Comparison) -> None:
        self.sentence.setText(about(comparison))
        parts = (_worth(oracle, worth) for oracle, worth in zip(comparison.oracles, comparison.worth, strict=True))
        self.worth.setText(
            "   ".join(filter(None, parts)) or tr("Seconds and gain appear with timed answers and check photos.")
        )


def _worth(oracle: str, worth: Worth) -> str:
    def points(gain: Interval, form: str) -> str:
        value, low, high = (format(100 * part, form).replace("-", "−") for part in gain)
        return tr("{gain} ({low} to {high})", gain=value, low=low, high=high)

    facts = [tr("{seconds:.1f} s a label", seconds=seconds)] if (seconds := worth.seconds_a_label) else []
    facts += [tr("gain {gain} a label", gain=points(gain, "+.2f"))] if (gain := worth.gain_a_label) else []
    facts += [tr("{gain} a minute", gain=points(gain, "+.1f"))] if (gain := worth.gain_a_minute) else []
    title = title_of(oracle)
    return f"{title[0].upper()}{title[1:]}: {', '.join(facts)}." if facts else ""
