"""Confirming a rename, a move or a merge, and going through the merges that the app suggests."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton, QWidget

from salic_desktop.gui import failures
from salic_desktop.gui.basics import STRETCH, ask, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.pictures import Strip
from salic_desktop.messages import keywords as words
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.store.history import Changes
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.teach import renaming, tidying
from salic_desktop.workflows.teach.renaming import Conflicts, Renaming

AFTERWARDS = tr("Your photos are not touched. The sidecars follow at the next write, and Undo takes it back.")
SHOWN = 6


def confirm(
    parent: QWidget,
    session: Session,
    keyword: str,
    path: str,
    then: Callable[[Renaming], object],
    is_sure: bool = False,
    note_busy: Callable[[bool], object] = lambda _: None,
) -> None:
    """If the curator `is_sure`, only a conflict is asked about. It is busy while it previews, and while it renames."""
    library = session.library

    def fail(error: Exception) -> None:
        note_busy(False)
        failures.report(error)

    def carry_out(planned: Renaming, conflicts: Conflicts | None = None) -> None:
        def work() -> Changes:  # earlier changes may still have been on their way at the preview
            return renaming.rename(
                library, planned if planned.is_current(library) else renaming.preview(library, keyword, path), conflicts
            )

        def done(_: Changes) -> None:
            note_busy(False)
            session.tell_last_step()
            then(planned)

        note_busy(True)
        session.change(work, done, fail)

    def offer(planned: Renaming) -> None:
        note_busy(False)
        text = f"{words.about_renaming(planned)}\n\n{AFTERWARDS}"
        if planned.conflicts:
            choices = {
                tr("Merge, and ask me again"): lambda: carry_out(planned, Conflicts.ASK),
                tr("Keep the yeses"): lambda: carry_out(planned, Conflicts.YES),
                tr("Keep the noes"): lambda: carry_out(planned, Conflicts.NO),
            }
            ask(parent, text, choices)
        elif is_sure:
            carry_out(planned)
        else:
            verb = tr("Move") if planned.is_move else tr("Rename")
            ask(parent, text, {tr("Merge") if planned.is_merge else verb: lambda: carry_out(planned)})

    note_busy(True)
    session.aside.start(lambda _: renaming.preview(library, keyword, path), offer, fail)


class MergesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, merges: list[tidying.Merge]) -> None:
        super().__init__(parent, tr("Keywords that may be doubles"))
        self._session, self.merges = session, list(merges)
        self._is_merging = False
        self.question, self._why, self._count = label(look="title", wrap=True), label(wrap=True), label(look="muted")
        self._names = [label(look="heading") for _ in range(2)]
        self._strips = [Strip(session, tr("Photos with it"), SHOWN, 96) for _ in range(2)]
        merge = self.keyed_button(tr("Merge (Enter)"), self._merge, "Return", "Enter")
        merge.setProperty("look", "primary")
        buttons = (
            self.keyed_button(tr("The other way (X)"), self._swap, "X"),
            self.keyed_button(tr("They differ (N)"), self._refuse, "N"),
            self.keyed_button(tr("Later (→)"), self._go_on, "Right"),
            STRETCH,
            button(tr("Close"), self.accept),
            merge,
        )
        sides = (part for pair in zip(self._names, self._strips, strict=True) for part in pair)
        self.setLayout(
            column(row((self.question, 1), self._count), self._why, *sides, STRETCH, row(*buttons), margin=14)
        )
        self.resize(760, 400)
        merge.setFocus()
        self._show()

    def keyed_button(self, text: str, act: Callable[[], object], *keys: str) -> QPushButton:
        """During a merge, the pair on show has been answered and the next has yet to be seen."""
        return super().keyed_button(text, lambda: self._is_merging or act(), *keys)

    def done(self, result: int) -> None:
        if not self._is_merging:
            super().done(result)

    def _show(self) -> None:
        merge, tags = self.merges[0], self._session.library.tags
        self.question.setText(
            tr("Merge “{old}” into “{new}”?", old=words.shown(merge.keyword), new=words.shown(merge.into))
        )
        changing = trn(merge.photos, "1 photo would change.", "{n:,} photos would change.")
        self._why.setText(sentences(words.why_merge(merge.why), changing))
        self._count.setText(trn(len(self.merges), "This is the last.", "{n:,} are left."))
        for name, strip, keyword in zip(self._names, self._strips, merge[:2], strict=True):
            name.setText(words.shown(keyword))
            strip.show_photos(tags.some_photos_with(fold(leaf_of(keyword)), SHOWN, keyword))

    def _swap(self) -> None:
        merge = self.merges[0]
        self.merges[0] = tidying.Merge(merge.into, merge.keyword, merge.why, merge.into_photos, merge.photos)
        self._show()

    def _merge(self) -> None:
        confirm(self, self._session, *self.merges[0][:2], self._merged, is_sure=True, note_busy=self._note_merging)

    def _note_merging(self, is_merging: bool) -> None:
        self._is_merging = is_merging

    def _merged(self, planned: Renaming) -> None:
        def present(keyword: str) -> str:
            return planned.moved(keyword) or keyword

        followed = (one._replace(keyword=present(one.keyword), into=present(one.into)) for one in self.merges)
        self.merges = [one for one in followed if one.keyword != one.into]
        self._show() if self.merges else self.accept()

    def _refuse(self) -> None:
        library, merge = self._session.library, self.merges[0]
        self._session.write(lambda: tidying.refuse(library, merge))
        self._go_on()

    def _go_on(self) -> None:
        del self.merges[0]
        self._show() if self.merges else self.accept()
