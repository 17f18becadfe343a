"""Asking whether photos that changed a lot are still the same photos."""

from PySide6.QtWidgets import QWidget

from salic_desktop.gui.basics import STRETCH, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.pictures import PictureView
from salic_desktop.wording import tr
from salic_desktop.workflows.ingest import following


class ChangedPhotosDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, questions: list[following.Question]) -> None:
        super().__init__(parent, tr("Changed photos"))
        self._session, self._questions = session, questions
        self._are_same: list[bool] = []
        self.before, self.now = PictureView(session), PictureView(session)
        self._names = [label(look="muted", wrap=True) for _ in range(2)]
        self._count = label(look="muted")
        back = self.keyed_button(tr("Back (←)"), self._back, "Left", "Ctrl+Z")
        same = self.keyed_button(tr("Same photo (Y)"), lambda: self._answer(True), "Y")
        different = self.keyed_button(tr("Another photo (N)"), lambda: self._answer(False), "N")
        sides = (
            (column(label(title, "heading"), (picture, 1), name), 1)
            for title, picture, name in zip(
                (tr("Before"), tr("Now")), (self.before, self.now), self._names, strict=True
            )
        )
        self.setLayout(
            column(
                row((label(tr("Is this the same photo?"), "title"), 1), self._count),
                label(
                    tr("If it is, its labels and tags pass to the new file. If not, they stay with the old one."),
                    "muted",
                ),
                (row(*sides), 1),
                row(back, STRETCH, same, different, STRETCH, button(tr("Close"), self.accept)),
                margin=14,
            )
        )
        self.resize(parent.window().size() * 0.75)
        self.now.setFocus()
        self._show()

    def _show(self) -> None:
        _, old, new = self._questions[len(self._are_same)]
        has_picture = self._session.library.pictures.thumbnail(old.photo or 0)
        for file, picture, name in zip((old, new), (self.before, self.now), self._names, strict=True):
            picture.show_photo(file.photo)
            taken = tr("taken {time}", time=file.taken[:19].replace("T", " ")) if file.taken else ""
            absent = tr("the backup keeps no picture of it") if file is old and not has_picture else ""
            name.setText("  ·  ".join(filter(None, (file.path, f"{file.width}×{file.height}", taken, absent))))
        self._count.setText(tr("{part:,} of {whole:,}", part=len(self._are_same) + 1, whole=len(self._questions)))

    def _answer(self, same: bool) -> None:
        self._are_same.append(same)
        if len(self._are_same) == len(self._questions):
            self.accept()
        else:
            self._show()

    def _back(self) -> None:
        del self._are_same[-1:]
        self._show()

    def done(self, result: int) -> None:
        super().done(result)
        if answers := dict(zip(self._questions, self._are_same, strict=False)):
            library = self._session.library
            self._session.change(lambda: following.answer(library, answers))
