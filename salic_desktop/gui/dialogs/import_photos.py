"""Choosing what to import."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QWidget

from salic_desktop.encoders.registry import DEFAULT_ENCODER, ENCODERS
from salic_desktop.errors import SalicError
from salic_desktop.gui.dialogs.dialog import FormDialog, PathField

CSV_FILES = "Tables (*.csv *.tsv *.txt);;All files (*)"


@dataclass(frozen=True)
class ImportRequest:
    folder: Path
    tags: Path | None = None
    folder_tags: bool | None = None
    library: Path | None = None
    encoder: str = DEFAULT_ENCODER


def encoder_choice(current: str = "") -> QComboBox:
    choice = QComboBox()
    choice.setAccessibleName("Encoder")
    for encoder in ENCODERS:
        choice.addItem(encoder.summary, encoder.id)
    choice.setCurrentIndex(max(choice.findData(current), 0))
    return choice


class ImportDialog(FormDialog):
    def __init__(
        self, parent: QWidget, folder: Path | None, is_new: bool, start: Callable[[ImportRequest], object]
    ) -> None:
        super().__init__(parent, "Import photos", "Import")
        self._start = start
        self.folder = PathField(
            "Photo folder", lambda: QFileDialog.getExistingDirectory(self, "Photos"), str(folder or "")
        )
        self.tags = PathField(
            "Tags file",
            lambda: QFileDialog.getOpenFileName(self, "Tags", "", CSV_FILES)[0],
            placeholder="Optional: a CSV with the columns file and tags",
        )
        self.library = PathField("Library file", self._choose_library, placeholder="Optional: kept with the app's data")
        self.folder_tags, self.encoder = QCheckBox("Count folder names as weak tags"), encoder_choice()
        self.form.addRow("Photo folder", self.folder)
        self.form.addRow("Tags file", self.tags)
        self.form.addRow("", self.folder_tags)
        self.form.addRow("Library file", self.library)
        self.form.addRow("Encoder", self.encoder)
        for field in self.library, self.encoder:
            self.form.setRowVisible(field, is_new)
        self.add_note("Keywords in the photos and their sidecars are read too. Your photos are never changed.")
        (self.tags if folder else self.folder).edit.setFocus()

    def _choose_library(self) -> str:
        keep = QFileDialog.Option.DontConfirmOverwrite  # an existing library is added to
        return QFileDialog.getSaveFileName(self, "Library", "Photos.salic", "Libraries (*.salic)", options=keep)[0]

    def submit(self) -> None:
        folder, tags = self.folder.path, self.tags.path
        if folder is None or not folder.is_dir():
            raise SalicError("Choose a folder of photos.")
        if tags and not tags.is_file():
            raise SalicError(f"There is no file {tags}.")
        self._start(
            ImportRequest(
                folder, tags, self.folder_tags.isChecked() or None, self.library.path, self.encoder.currentData()
            )
        )
