"""Choosing a threshold, seeing the photos that it would tag, and writing their sidecars."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSlider, QWidget

from salic_desktop.errors import describe
from salic_desktop.gui.basics import button, column, label, literal_title, row, tell
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import named_card
from salic_desktop.gui.widgets.photo_grid import PhotoGrid
from salic_desktop.photos.tags import inferred_tag
from salic_desktop.store.answers import Purpose
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.workflows.publish import proposing, write_back
from salic_desktop.workflows.publish.proposing import DEFAULT_THRESHOLD
from salic_desktop.workflows.teach import concepts


class WriteTagsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.concept is not None
        super().__init__(parent, f"Write “{literal_title(session.concept.name)}” to sidecars")
        self._session, self._concept, self._parent = session, session.concept, parent
        self._plan: write_back.Plan | None = None
        self.summary, self.files, self._value = label(look="title", wrap=True), label(look="muted", wrap=True), label()
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setRange(5, 99)
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setValue(round(100 * (self._concept.threshold or DEFAULT_THRESHOLD)))
        self.threshold.valueChanged.connect(self._preview)
        self.grid = PhotoGrid(session, "Photos that would be tagged", lambda photo: named_card(session, photo))
        self.grid.answered.connect(lambda photo, value: session.answer({photo: value}, Purpose.CONFIRM))
        QShortcut(QKeySequence("Y"), self, lambda: self._answer(True))
        QShortcut(QKeySequence("N"), self, lambda: self._answer(False))
        self.write = button("Write the sidecars", self._write, "primary")
        slider = row(label("More tags"), self.threshold, label("Surer tags"), self._value)
        order = label("The least sure come first. Press N on any that is wrong, and it is left out.", "muted")
        buttons = row((self.files, 1), button("Cancel", self.reject), self.write)
        self.setLayout(column(self.summary, slider, order, (self.grid, 1), buttons, margin=14))
        self.resize(parent.window().size() * 0.85)
        self.grid.setFocus()
        session.changed.connect(self._follow)
        self._preview()

    def _answer(self, value: bool) -> None:
        self._session.answer(dict.fromkeys(self.grid.selected(), value), Purpose.CONFIRM)

    def _follow(self, changes: Changes) -> None:
        if not changes.results:
            self._preview()

    def _preview(self) -> None:
        library, concept, threshold = self._session.library, self._concept, self.threshold.value() / 100
        self._value.setText(f"  at least {threshold:.0%} likely")
        self.files.setText("Reading the sidecars…")
        self.write.setEnabled(False)

        def show(choice: proposing.Choice) -> None:
            self.summary.setText(f"{choice} {library.how_much_is_read()}".strip())
            self.grid.empty_text = "No photo would be tagged." + (" Lower the threshold." if choice.is_taught else "")
            place = max(self.grid.currentIndex().row(), 0)
            self.grid.set_photos(choice.photos, keep_place=True)
            if choice.photos and self.grid.current is None:
                self.grid.go_to(min(place, len(choice.photos) - 1))
            self._session.aside.start(
                lambda task: write_back.plan(library, {concept: choice}, task), self._show_plan, self._fail
            )

        self._session.aside.start(lambda task: proposing.choose(library, concept, task, threshold), show, self._fail)

    def _fail(self, error: Exception) -> None:
        self.files.setText(describe(error))

    def _show_plan(self, plan: write_back.Plan) -> None:
        self._plan, actions = plan, [change.action for change in plan.changes]
        counts = {
            "new sidecars": actions.count("create"),
            "existing ones gain the tag": actions.count("add"),
            "lose it": actions.count("remove"),
            "cannot be written": len(plan.problems) + plan.missing,
        }
        summary = (
            ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "No sidecar needs a change"
        )
        tag = inferred_tag(self._concept.name)
        self.files.setText(f"{summary}. The tag is “{tag}”. Copies each get a sidecar. Export can undo this.")
        self.write.setEnabled(bool(plan.changes))
        if self.grid.photos and not plan.changes and not plan.problems:
            self.summary.setText(f"All {len(self.grid.photos):,} photos already have the tag.")

    def _write(self) -> None:
        session, plan, parent = self._session, self._plan, self._parent
        assert plan is not None
        concepts.set_threshold(session.library, self._concept, self.threshold.value() / 100)
        self.accept()

        def write(task: Task) -> tuple[int, list[str]]:
            return write_back.write(session.library, plan, task)

        session.run(write, lambda outcome: report_sidecars(parent, "Wrote", *outcome))

    def done(self, result: int) -> None:
        self._session.aside.drop()
        self._session.changed.disconnect(self._follow)
        super().done(result)


def report_sidecars(parent: QWidget, verb: str, count: int, problems: list[str]) -> None:
    tell(parent, f"{verb} {count:,} sidecars." + (f" {len(problems):,} were left alone." if problems else ""), problems)
