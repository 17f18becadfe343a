"""The settings."""

import os

from PySide6.QtWidgets import QComboBox, QFileDialog, QSpinBox, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.basics import tip
from salic_desktop.gui.dialogs.dialog import FormDialog, PathField
from salic_desktop.gui.state import jobs
from salic_desktop.library.settings import LIMITS, Settings
from salic_desktop.places import own_folder
from salic_desktop.wording import tr

TITLES = {"batch_size": tr("Photos in a round"), "rounds": tr("Most hands-free rounds"), "cores": tr("Cores to use")}


class SettingsDialog(FormDialog):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent, tr("Settings"), tr("Save"))
        self._settings, self.numbers = settings, dict[str, QSpinBox]()
        for name, title in TITLES.items():
            self.numbers[name] = box = QSpinBox(minimum=LIMITS[name][0], maximum=LIMITS[name][1])
            box.setValue(getattr(settings, name))
            box.setAccessibleName(title)
            self.form.addRow(title, box)
        self.numbers["cores"].setSpecialValueText(tr("All"))
        self.numbers["cores"].setToolTip(tip(tr("Training always leaves one core for the window.")))
        self.numbers["cores"].setMaximum(os.cpu_count() or 1)
        self.models = PathField(
            tr("Model folder"),
            lambda: QFileDialog.getExistingDirectory(self, tr("Models")),
            settings.model_folder,
            str(own_folder("data") / "models"),
        )
        if forced := os.environ.get("SALIC_MODELS"):
            self.models.edit.setPlaceholderText(tr("{folder} (set by SALIC_MODELS)", folder=forced))
            self.models.setEnabled(False)
        self.look = QComboBox()
        self.look.setAccessibleName(tr("Appearance"))
        for title, look in (tr("System"), theme.SYSTEM), (tr("Light"), theme.LIGHT), (tr("Dark"), theme.DARK):
            self.look.addItem(title, look)
        self.look.setCurrentIndex(max(self.look.findData(theme.preferences().value("theme")), 0))
        self.form.addRow(tr("Model folder"), self.models)
        self.form.addRow(tr("Appearance"), self.look)
        self.add_note(
            tr("Models are downloaded into that folder once. With no network, choose one made by “salic models fetch”.")
        )

    def submit(self) -> None:
        for name, box in self.numbers.items():
            setattr(self._settings, name, box.value())
        self._settings.model_folder = str(self.models.path or "")
        self._settings.save()
        jobs.share_the_cores(self._settings.workers)
        theme.preferences().setValue("theme", self.look.currentData())
        theme.apply()
