"""Choosing what to import."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QWidget

from salic_desktop.errors import SalicError
from salic_desktop.gui.basics import check_box, literal, tip
from salic_desktop.gui.dialogs.dialog import FormDialog, PathField
from salic_desktop.gui.widgets.encoder_choice import EncoderChoice
from salic_desktop.library.settings import Settings
from salic_desktop.photos import catalogues, scan
from salic_desktop.task import Task
from salic_desktop.wording import tr
from salic_desktop.workflows.ingest import estimating

CSV_FILES = tr("Tables (*.csv *.tsv *.txt);;All files (*)")
TAGS_FILES = tr("Catalogues and tables (*.db *.lrcat *.csv *.tsv *.txt);;All files (*)")


@dataclass(frozen=True)
class ImportRequest:
    folder: Path
    tags: Path | None = None
    folder_tags: bool | None = None
    library: Path | None = None
    encoder: str | None = None  # for a library with no photos yet
    exclude: tuple[str, ...] = ()


class ImportDialog(FormDialog):
    def __init__(
        self, parent: QWidget, folder: Path | None, settings: Settings | None, start: Callable[[ImportRequest], object]
    ) -> None:
        """`settings` are given for a new library, which has a file and an encoder to choose."""
        super().__init__(parent, tr("Import photos"), tr("Import"))
        self._start = start
        self.folder = PathField(
            tr("Photo folder"), lambda: QFileDialog.getExistingDirectory(self, tr("Photos")), str(folder or "")
        )
        self.tags = PathField(
            tr("Tags file"),
            lambda: QFileDialog.getOpenFileName(self, tr("Tags"), "", TAGS_FILES)[0],
            placeholder=tr("Optional: a digiKam, darktable or Lightroom catalogue, or a CSV"),
        )
        self.library = PathField(
            tr("Library file"), self._choose_library, placeholder=tr("Optional: kept with the app's data")
        )
        self.folder_tags = QCheckBox(tr("Count folder names as weak tags"))
        self.encoder = EncoderChoice(settings or Settings())
        self.form.addRow(tr("Photo folder"), self.folder)
        self.form.addRow(tr("Tags file"), self.tags)
        self.found = check_box("", True)
        self._catalogue: Path | None = None
        self.form.addRow("", self.found)
        self.form.addRow("", self.folder_tags)
        self.exclude = QLineEdit(placeholderText=tr("Optional: folders' names, such as Screenshots; *backup*"))
        self.exclude.setAccessibleName(tr("Folders to pass over"))
        self.form.addRow(tr("Pass over"), self.exclude)
        for path in self.folder, self.tags:
            path.edit.textChanged.connect(self._offer_catalogue)
        self._offer_catalogue()
        self.form.addRow(tr("Library file"), self.library)
        self.form.addRow(tr("Encoder"), self.encoder)
        for field in self.library, self.encoder:
            self.form.setRowVisible(field, settings is not None)
        if settings:
            self.folder.edit.textChanged.connect(self._estimate)
            self._estimate()
        self.add_note(
            tr(
                "You can start after the first minute, while the rest is read. Keywords in the photos and their "
                "sidecars are read too. Your photos are never changed."
            )
        )
        (self.tags if folder else self.folder).edit.setFocus()

    def _offer_catalogue(self) -> None:
        folder = self.folder.path
        nearby = catalogues.near(folder) if folder and folder.is_dir() and not self.tags.path else []
        self._catalogue = next(iter(nearby), None)
        self.form.setRowVisible(self.found, self._catalogue is not None)
        if self._catalogue:
            self.found.setText(
                literal(
                    tr("Read the tags in {name}, a photo manager's catalogue found there", name=self._catalogue.name)
                )
            )
            self.found.setToolTip(tip(str(self._catalogue)))

    def _estimate(self) -> None:
        folder = self.folder.path

        def count(task: Task) -> tuple[int, float]:
            photos = scan.scan(folder, task).photos if folder and folder.is_dir() else []
            photos = [photo for photo in photos if not photo.is_in_cloud]
            return len(photos), estimating.megabytes_of(photos)

        self.encoder.estimate(count)

    def done(self, result: int) -> None:
        self.encoder.lane.close()
        super().done(result)

    def _choose_library(self) -> str:
        keep = QFileDialog.Option.DontConfirmOverwrite  # an existing library is added to
        return QFileDialog.getSaveFileName(
            self, tr("Library"), tr("Photos.salic"), tr("Libraries (*.salic)"), options=keep
        )[0]

    def submit(self) -> None:
        folder, tags = self.folder.path, self.tags.path or (self._catalogue if self.found.isChecked() else None)
        if folder is None or not folder.is_dir():
            raise SalicError(tr("Choose a folder of photos."))
        if tags and not tags.is_file():
            raise SalicError(tr("There is no file {tags}.", tags=tags))
        self._start(
            ImportRequest(
                folder,
                tags,
                self.folder_tags.isChecked() or None,
                self.library.path,
                self.encoder.chosen if self.encoder.isVisible() else None,
                tuple(self.exclude.text().split(";")),
            )
        )
