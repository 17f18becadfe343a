"""What each action does to an open library, and when it can be used. A method has its action's name."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QInputDialog

from salic_desktop.errors import SalicError
from salic_desktop.gui.actions import MENUS, Actions
from salic_desktop.gui.check_dialog import CheckDialog
from salic_desktop.gui.concept_dialog import ConceptDialog
from salic_desktop.gui.encoder_dialog import EncoderDialog
from salic_desktop.gui.folders_dialog import FoldersDialog
from salic_desktop.gui.import_dialog import CSV_FILES, ImportDialog, ImportRequest
from salic_desktop.gui.jobs import Done
from salic_desktop.gui.viewer import Viewer
from salic_desktop.gui.widgets import literal, tell
from salic_desktop.gui.workspace import Workspace
from salic_desktop.gui.write_tags_dialog import WriteTagsDialog, report_sidecars
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows import checking, concepts, deciding, exporting, importing, overview, rounds, write_back
from salic_desktop.workflows.library import Library

MOST_AT_ONCE = 5000
ConceptWork = Callable[[Library, Concept, Task], object]
Export = Callable[[Library, Concept, Path, Task], None]


class Commands(QObject):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._space, self._session, self._actions = workspace, workspace.session, actions
        self._library = self._session.library
        workspace.review.ideas.chosen.connect(self._start_concept)
        workspace.tabs.currentChanged.connect(self.enable)
        for signal in self._session.changed, self._session.working.busy_changed, self._session.importing.busy_changed:
            signal.connect(self.enable)
        for tab in workspace.pages:
            tab.focus_moved.connect(self.enable)

    def perform(self, name: str) -> None:
        if name.startswith("tab_"):
            self._space.tabs.setCurrentIndex(int(name[4:]) - 1)
        else:
            getattr(self, name)()

    def enable(self) -> None:
        session, tab = self._session, self._space.tab
        concept, idle, photo = session.concept is not None, not session.working.busy, tab.current
        suggested = photo is not None and tab.suggestion(photo) is not None
        back, forward = self._library.history.names()
        rules = {command.name: concept and idle for command in (*MENUS["&Concept"], *MENUS["E&xport"])}
        rules |= dict.fromkeys(("add_folder", "rescan", "change_encoder"), not session.importing.busy)
        rules |= dict.fromkeys(("yes", "no", "skip", "clear"), concept and photo is not None)
        rules |= dict.fromkeys(("enlarge", "more_like_this"), photo is not None)
        rules |= {
            "undo": idle and back is not None,
            "redo": idle and forward is not None,
            "accept": suggested and not session.page_is_blind,
            "accept_rest": tab is self._space.review and self._space.review.undecided > 0 and not session.page_is_blind,
            "new_concept": idle,
            "more_examples": concept and idle and session.is_seeding,
            "cancel": not idle,
            "unwrite_tags": idle and self._library.sidecar_journal.latest_batch() > 0,
        }
        if session.turning_page and tab is self._space.review:
            rules |= dict.fromkeys(("yes", "no", "skip", "clear", "accept", "accept_rest"), False)
        for name, action in self._actions.items():
            action.setEnabled(rules.get(name, True))
        self._actions["undo"].setText(literal(f"Undo: {back}" if back else "Undo"))
        self._actions["redo"].setText(literal(f"Redo: {forward}" if forward else "Redo"))
        self._actions["blind"].setChecked(session.blind)

    def _run(self, work: ConceptWork, done: Done = lambda _: None) -> None:
        if concept := self._session.concept:
            self._session.run(lambda task: work(self._library, concept, task), done)

    # The library

    def start_import(self, request: ImportRequest) -> None:
        self._import(
            lambda task: importing.import_folder(self._library, request.folder, task, request.tags, request.folder_tags)
        )
        if not self._library.pictures.count():
            self._space.show_tab(self._space.photos)

    def _import(self, work: Callable[[Task], importing.ImportReport]) -> None:
        def done(report: importing.ImportReport) -> None:
            self._session.said.emit(str(report))
            if self._session.concept is None and self._space.photos.is_being_browsed:
                self._session.said.emit(f"{report} Go to Review (Ctrl+1) to choose what it should learn.")
            elif self._session.concept is None:
                self._space.show_tab(self._space.review)
            if report.skipped or report.notes:
                skipped = [f"{f.path}: {f.reason}" for f in self._library.catalogue.files_with_problems() if f.reason]
                tell(self._space, str(report), skipped[:500])

        self._session.run(work, done, self._session.importing)

    def add_folder(self) -> None:
        known = self._library.catalogue.folders()
        ImportDialog(self._space, known[0].path if known else None, False, self.start_import).open()

    def rescan(self) -> None:
        self._import(lambda task: importing.rescan(self._library, task))

    def show_folders(self) -> None:
        FoldersDialog(self._space, self._session).open()

    def change_encoder(self) -> None:
        EncoderDialog(self._space, self._session).open()

    def undo(self) -> None:
        self._session.travel(forward=False)

    def redo(self) -> None:
        self._session.travel(forward=True)

    def cancel(self) -> None:
        self._session.working.cancel()

    # Photos

    def _decide(self, operation: Callable[[Library, Concept, list[int]], object]) -> None:
        tab = self._space.tab
        if len(photos := tab.selected()) > MOST_AT_ONCE:
            raise SalicError(f"Select at most {MOST_AT_ONCE:,} photos at once, or import a CSV of labels.")
        if photos:
            before = tab.current
            self._session.do(lambda library, concept: operation(library, concept, photos), photos)
            if tab.current == before:
                tab.move_on()

    def _answer(self, value: Callable[[int], bool]) -> None:
        self._decide(lambda library, concept, photos: deciding.answer(library, concept, {p: value(p) for p in photos}))

    def yes(self) -> None:
        self._answer(lambda _: True)

    def no(self) -> None:
        self._answer(lambda _: False)

    def accept(self) -> None:
        tab = self._space.tab
        self._answer(lambda photo: bool((item := tab.suggestion(photo)) and item.positive))

    def skip(self) -> None:
        if self._space.tab is self._space.review:
            self._decide(deciding.skip)
        else:
            self._space.tab.step(1)

    def clear(self) -> None:
        self._decide(deciding.clear)

    def enlarge(self) -> None:
        tab = self._space.tab
        if tab.current is not None:
            tab.reveal([tab.current])  # selects it alone: an answer must go only to the photo that is shown
            Viewer(tab, self._actions).open()

    def more_like_this(self) -> None:
        if photos := self._space.tab.selected():
            self._space.show_tab(self._space.photos)
            self._space.photos.more_like(photos)

    def find(self) -> None:
        self._space.show_tab(self._space.photos)
        self._space.photos.search.setFocus()
        self._space.photos.search.selectAll()

    def larger(self) -> None:
        self._space.card_size.setValue(round(self._space.card_size.value() * 1.35))

    def smaller(self) -> None:
        self._space.card_size.setValue(round(self._space.card_size.value() / 1.35))

    def blind(self) -> None:
        self._session.set_blind(not self._session.blind)

    # Concepts

    def new_concept(self) -> None:
        ConceptDialog(self._space, self._session, None, self.more_examples).open()

    def _start_concept(self, name: str) -> None:
        self._session.select(concepts.create(self._library, name).id)
        self.more_examples()

    def edit_concept(self) -> None:
        ConceptDialog(self._space, self._session, self._session.concept, self.more_examples).open()

    def delete_concept(self) -> None:
        self._session.do(concepts.delete)
        self._session.said.emit("The concept is deleted. Ctrl+Z brings it back.")

    def _review(self, work: ConceptWork, done: Done = lambda _: None) -> None:
        self._space.show_tab(self._space.review)
        if not self._session.working.busy:
            self._session.begin_turn()
            self._run(work, done)

    def more_examples(self) -> None:
        self._review(rounds.propose_seed)

    def accept_rest(self) -> None:
        self._session.do(deciding.accept_rest, [item.photo for item in self._session.page])

    def next_round(self) -> None:
        self._review(functools.partial(rounds.next_round, blind=self._session.blind))

    def hands_free(self) -> None:
        self._review(rounds.run_hands_free, self._session.announce)

    def enhance(self) -> None:
        most = len(self._library.concepts.all())
        question = "Run hands-free on this many concepts, highest predicted gain first:"
        count, confirmed = QInputDialog.getInt(self._space, "Enhance the top concepts", question, min(3, most), 1, most)

        def done(reports: list[tuple[Concept, rounds.RunReport]]) -> None:
            tell(
                self._space,
                "\n\n".join(f"{concept.name}. {report}" for concept, report in reports) or overview.NONE_WAITING,
            )

        if confirmed:
            self._session.run(lambda task: overview.enhance_top(self._library, count, task), done)

    def check(self) -> None:
        def ask(drawn: int = 0) -> None:
            if None in self._session.checks.values():
                dialog = CheckDialog(self._space, self._session)
                dialog.finished.connect(lambda: self._space.show_tab(self._space.gain))
                dialog.finished.connect(self._session.refresh)
                dialog.open()
            else:
                self._space.show_tab(self._space.gain)
                tell(self._space, f"{drawn} more check photos were drawn, and the imported true labels answered them.")

        if None in self._session.checks.values():
            ask()
        else:
            self._run(checking.draw, ask)

    def _read_csv(self, title: str, work: Callable[[Library, Concept, Path, Task], str]) -> None:
        if name := QFileDialog.getOpenFileName(self._space, title, "", CSV_FILES)[0]:
            self._run(
                lambda library, concept, task: work(library, concept, Path(name), task),
                lambda text: tell(self._space, text),
            )

    def import_labels(self) -> None:
        self._read_csv(
            "Your labels (file, label)",
            lambda library, concept, path, _: deciding.answer_from_csv(library, concept.name, path),
        )

    def import_truth(self) -> None:
        self._read_csv("True labels (file, label)", checking.import_truth)

    # Results

    def write_tags(self) -> None:
        WriteTagsDialog(self._space, self._session).open()

    def unwrite_tags(self) -> None:
        self._session.run(
            lambda task: write_back.undo(self._library, task),
            lambda outcome: report_sidecars(self._space, "Restored", *outcome),
        )

    def _export(self, export: Export, name: str) -> None:
        if name:
            self._run(
                lambda library, concept, task: export(library, concept, Path(name), task),
                lambda _: self._session.said.emit(f"Exported to {name}"),
            )

    def export_labels(self) -> None:
        self._export(exporting.export_labels, QFileDialog.getSaveFileName(self._space, "Labels", "labels.csv")[0])

    def export_scores(self) -> None:
        self._export(exporting.export_scores, QFileDialog.getSaveFileName(self._space, "Scores", "scores.csv")[0])

    def export_model(self) -> None:
        self._export(exporting.export_model, QFileDialog.getSaveFileName(self._space, "Model", "model.json")[0])

    def export_training_set(self) -> None:
        self._export(exporting.export_training_set, QFileDialog.getExistingDirectory(self._space, "An empty folder"))
