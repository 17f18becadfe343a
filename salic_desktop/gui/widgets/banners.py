"""Lines across the top of the workspace: what is unread, new or in doubt, who is answering, and a better encoder."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from salic_desktop.gui.basics import Actions, action_button, button, column, label, row
from salic_desktop.gui.state.session import Scope, Session
from salic_desktop.store.history import Changes
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.ingest import demo, following
from salic_desktop.workflows.teach import annotators

WELCOME = tr(
    "Few of these drawings had the keyword “clothing”, and the first answers have been given for you. Click those on "
    "the wrong side and press Enter. Then look at Gain, and write the tags."
)
REFRESH = 1500  # ms, during an import
OFFER = tr("The new “Best” encoder finds small things, points at them, and reads any language. Every answer is kept.")


class Banner(QWidget):
    def __init__(self, *buttons: QPushButton, margin: int = 8) -> None:
        super().__init__()
        self.text = label(look="notice", wrap=True)
        self.setLayout(layout := row((self.text, 1), *buttons))
        layout.setContentsMargins(margin, margin * 3 // 4, margin, margin // 4)
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.setVisible(bool(text))


class Banners(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, library = session, session.library
        self._resume = action_button(actions["rescan"], tr("Read the rest"), "primary")
        self.unread = Banner(self._resume)
        self.in_doubt = Banner(action_button(actions["changed_photos"], tr("Look…"), "primary"))
        change = action_button(actions["change_encoder"], tr("Change…"), "primary")
        self.offer = Banner(change, button(tr("No thanks"), lambda: self.offer.hide()))
        change.clicked.connect(self.offer.hide)
        self.welcome = Banner(button(tr("Got it"), lambda: self.welcome.hide()))
        self.new = Banner(
            action_button(actions["new_photos"], tr("See their tags…"), "primary"), button(tr("Dismiss"), self._dismiss)
        )
        self._settle = action_button(actions["settle"], tr("Settle…"))
        self.annotator = Banner(self._settle, action_button(actions["answer_as"], tr("Answer as…")))
        self.setLayout(column(self.unread, self.new, self.in_doubt, self.annotator, self.offer, self.welcome))
        if demo.is_demo(library.path) and not library.sidecar_journal.latest_batch():
            self.welcome.say(WELCOME)
        if library.may_see_more:
            self.offer.say(OFFER)
            session.write(library.note_best_offered)
        session.importing.busy_changed.connect(self._show)
        session.changed.connect(self._follow)
        timer = QTimer(self, interval=REFRESH)
        timer.timeout.connect(self._follow_import)
        timer.start()

    def _dismiss(self) -> None:
        library = self._session.library
        self._session.write(
            lambda: setattr(library.meta, "seen_up_to", library.pictures.latest()), lambda _: self._show()
        )

    def _follow_import(self) -> None:
        if self._session.importing.busy:
            self._show()

    def _follow(self, changes: Changes) -> None:
        if (changes.concepts or changes.files or self._settle.isVisible()) and not changes.results:
            self._show()

    def _show(self) -> None:
        library, is_importing = self._session.library, self._session.importing.busy
        unread = sentences(library.how_much_is_read()) if library.meta.import_unfinished else ""
        if is_importing:
            start = "" if self._session.concept else tr("You can start now: name a keyword with Ctrl+N.")
            self.unread.say(unread and sentences(unread, start))
        else:
            self.unread.say(
                unread or (tr("Some photos have not been read yet.") if library.meta.import_unfinished else "")
            )
        self._resume.setVisible(not is_importing)
        count = 0 if is_importing else len(following.questions(library))
        changed = trn(
            count,
            "1 labelled photo has changed too much to be sure of.",
            "{n:,} labelled photos have changed too much to be sure of.",
        )
        self.in_doubt.say(sentences(changed, tr("Nothing is lost meanwhile.")) if count else "")
        is_quiet = is_importing or not self._session.concept or self._session.scope is Scope.NEW_PHOTOS
        new = 0 if is_quiet else library.catalogue.count_photos_after(library.meta.seen_up_to)
        self.new.say(
            trn(new, "1 photo is new since last time.", "{n:,} photos are new since last time.") if new else ""
        )
        if library.sidecar_journal.latest_batch():
            self.welcome.hide()
        self._show_annotator()

    def _show_annotator(self) -> None:
        library, sitting = self._session.library, self._session.library.sitting
        disputed = 0 if sitting.repeats else annotators.count_disagreements(library)
        name, lines = annotators.shown_as(sitting.annotator), []
        if sitting.repeats:
            lines.append(tr("Answering as {name}, on the pages that others have answered.", name=name))
        elif sitting.annotator:
            lines.append(tr("Answering as {name}.", name=name))
        if disputed:
            lines.append(
                trn(
                    disputed,
                    "Annotators differ on 1 photo. No tag is written there until you settle it.",
                    "Annotators differ on {n:,} photos. No tag is written there until you settle them.",
                )
            )
        self._settle.setVisible(bool(disputed))
        self.annotator.say(" ".join(lines))
