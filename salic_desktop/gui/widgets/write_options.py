"""The choices beside a write: how right a concept's tags must be, and how they are put into sidecars."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSlider, QWidget

from salic_desktop.facts import Fact
from salic_desktop.gui.basics import (
    STRETCH,
    button,
    check_box,
    column,
    label,
    leave_keys_with_photos,
    row,
    show_text,
    tell,
    tip,
)
from salic_desktop.learning.tagging.policy import DEFAULT_PROMISE, ONLY_CONFIRMED
from salic_desktop.library.handle import Library
from salic_desktop.messages import writing
from salic_desktop.messages.managers import title_of
from salic_desktop.store.concepts import Concept
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.publish.exporting import DEFAULT_THRESHOLD
from salic_desktop.workflows.publish.planning import Plan
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.sidecars.wishes import Options

PROMISES = 0.8, 0.85, 0.9, 0.95, 0.99


class Rule(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.promise, self.threshold, self._value = QComboBox(), QSlider(Qt.Orientation.Horizontal), label()
        self.promise.setAccessibleName(tr("How right the tags must be"))
        self.promise.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.threshold.setAccessibleName(tr("Threshold"))
        self.threshold.setRange(5, 99)
        self.threshold.setFixedWidth(200)
        self.promise.currentIndexChanged.connect(self._change)
        self.threshold.valueChanged.connect(self._change)
        self.setLayout(row(self.promise, self.threshold, self._value))

    def show_concept(self, concept: Concept) -> None:
        self.blockSignals(True)
        own = concept.promise or DEFAULT_PROMISE
        self.promise.clear()
        for promise in sorted({*PROMISES, own, ONLY_CONFIRMED}):
            text = (
                tr("At least {promise:.0%} right", promise=promise)
                if promise < ONLY_CONFIRMED
                else tr("Only photos that I confirmed")
            )
            self.promise.addItem(text, promise)
        self.promise.addItem(tr("A threshold of my own"), None)
        self.promise.setCurrentIndex(self.promise.count() - 1 if concept.threshold else self.promise.findData(own))
        self.threshold.setValue(round(100 * (concept.threshold or DEFAULT_THRESHOLD)))
        self.blockSignals(False)

    @property
    def chosen(self) -> tuple[float | None, float | None]:
        """A threshold or a promise."""
        promise = self.promise.currentData()
        return None if promise else self.threshold.value() / 100, promise

    def _change(self) -> None:
        threshold = self.chosen[0]
        self.threshold.setVisible(bool(threshold))
        self._value.setText(tr("at least {threshold:.0%} likely", threshold=threshold) if threshold else "")
        self.changed.emit()


class SidecarOptions(QWidget):
    changed = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._out_of_reach: list[Fact] = []
        self.manager = QComboBox()
        self.manager.setAccessibleName(tr("Photo manager"))
        for manager in managers.MANAGERS.values():
            self.manager.addItem(title_of(manager), manager.id)
        self.manager.setCurrentIndex(self.manager.findData(managers.of(library).id))
        self.marked = check_box(tr("Mark them as SALIC's"), bool(library.meta.marked_style))
        self.marked.setToolTip(tip(tr("Write SALIC|dog (SALIC) in place of your own keyword")))
        self.remove_wrong, self.warning = QCheckBox(), label(look="notice", wrap=True)
        self.withdraw = QCheckBox()
        self.withdraw.setToolTip(tip(tr("They were written earlier, but would not be today. Otherwise they stay.")))
        self.out_of_reach = button("", self._list_out_of_reach)
        for part in self.remove_wrong, self.withdraw, self.warning, self.out_of_reach:
            part.hide()
        leave_keys_with_photos(self.manager, self.marked, self.remove_wrong, self.withdraw)
        for signal in (
            self.manager.currentIndexChanged,
            self.marked.toggled,
            self.remove_wrong.toggled,
            self.withdraw.toggled,
        ):
            signal.connect(self.changed)
        question = (
            label(tr("Photo manager"))
            if library.meta.manager
            else label(tr("Which photo manager do you use?"), "heading")
        )
        self.setLayout(
            column(
                row(question, self.manager, self.marked, self.remove_wrong, self.withdraw, self.out_of_reach, STRETCH),
                self.warning,
            )
        )

    @property
    def chosen(self) -> Options:
        return Options(
            managers.MANAGERS[self.manager.currentData()],
            self.marked.isChecked(),
            self.remove_wrong.isChecked(),
            self.withdraw.isChecked(),
        )

    def show_plan(self, plan: Plan) -> None:
        self._out_of_reach = plan.out_of_reach
        self.remove_wrong.setText(
            trn(plan.wrong, "Remove 1 keyword that I answered no to", "Remove {n:,} keywords that I answered no to")
        )
        self.remove_wrong.setVisible(bool(plan.wrong))
        self.withdraw.setText(trn(plan.doubts, "Withdraw 1 tag now in doubt", "Withdraw {n:,} tags now in doubt"))
        self.withdraw.setVisible(bool(plan.doubts))
        self.out_of_reach.setText(tr("{count:,} out of reach…", count=len(plan.out_of_reach)))
        self.out_of_reach.setVisible(bool(plan.out_of_reach))
        show_text(self.warning, writing.warning(plan))

    def _list_out_of_reach(self) -> None:
        text = tr("A sidecar cannot safely carry out these answers. Make the change in your photo manager.")
        tell(self, text, self._out_of_reach)
