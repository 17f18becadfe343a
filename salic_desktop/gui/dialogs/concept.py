"""Naming a concept, and the tags that count for or against it."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QWidget

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.facts import Undoable
from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.store.concepts import Concept
from salic_desktop.wording import tr
from salic_desktop.workflows.teach import concepts

KINDS = {
    Kind.THING: tr("A thing, seen in the picture"),
    Kind.PERSON: tr("A person, known by their face"),
    Kind.OCCASION: tr("An occasion or a place, known by time, position and folder"),
}


class _LastTagCompleter(QCompleter):
    """Completes the tag after the last semicolon."""

    def splitPath(self, path: str) -> list[str]:
        return [path.rpartition(";")[2].strip()]

    def pathFromIndex(self, index: object) -> str:
        field = self.widget()
        earlier = field.text().rpartition(";")[0] if isinstance(field, QLineEdit) else ""
        return (f"{earlier}; " if earlier else "") + super().pathFromIndex(index)  # type: ignore[arg-type]


class ConceptDialog(FormDialog):
    def __init__(
        self, parent: QWidget, session: Session, concept: Concept | None, created: Callable[[], object]
    ) -> None:
        super().__init__(
            parent,
            tr("How it is learnt") if concept else tr("Learn a new keyword"),
            tr("Save") if concept else tr("Create"),
        )
        self._session, self._concept, self._created = session, concept, created
        self.vocabulary = QStringListModel(self)
        shown = concept or Concept(0, "")
        self.name = QLineEdit(shown.name, placeholderText=tr("What the photos show, such as dog"))
        self.description = QLineEdit(shown.description, placeholderText=tr("Optional, such as: a brown terrier"))
        self.tags_for = QLineEdit("; ".join(shown.tags_for), placeholderText=tr("Optional, such as: rex; puppy"))
        self.tags_against = QLineEdit("; ".join(shown.tags_against), placeholderText=tr("Optional, such as: hot dog"))
        for title, field in {
            tr("Name"): self.name,
            tr("Tags for"): self.tags_for,
            tr("Tags against"): self.tags_against,
        }.items():
            completer = (QCompleter if field is self.name else _LastTagCompleter)(self.vocabulary, field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(completer)
            field.setAccessibleName(title)
            self.form.addRow(title, field)
        self.description.setAccessibleName(tr("Looks like"))
        self.form.insertRow(1, tr("Looks like"), self.description)
        self.form.setRowVisible(1, encoder_named(session.library.encoder).descriptions is not None)
        self.setTabOrder(self.name, self.description)
        self.keyword = QLineEdit(
            shown.keyword, placeholderText=tr("Your own spelling of its name; or such as: Animals|Dog")
        )
        self.group = QLineEdit(
            shown.exclusive_group, placeholderText=tr("Optional, such as: season. A photo shows one of a group")
        )
        for title, field in {tr("Writes"): self.keyword, tr("Exclusive group"): self.group}.items():
            field.setAccessibleName(title)
            self.form.addRow(title, field)
        self.kind = QComboBox()
        self.kind.setAccessibleName(tr("Kind"))
        guess = session.library.results.latest_proposals(shown.id) if not shown.kind else None
        self.kind.addItem(
            tr("Let the app tell (now: {kind})", kind=guess.kind) if guess else tr("Let the app tell"), ""
        )
        for kind, text in KINDS.items():
            self.kind.addItem(text, kind.value)
        self.kind.setCurrentIndex(self.kind.findData(shown.kind))
        self.form.addRow(tr("Kind"), self.kind)
        self.name.returnPressed.connect(self._accept_through_popup)
        self.add_note(tr("Tags of similar meaning count by themselves. Name others, such as a pet's name or a place."))
        session.aside.start(lambda _: [word for word, _ in session.library.tags.word_counts()], self._offer)

    def _accept_through_popup(self) -> None:
        """The list of completions would otherwise use up the first Enter."""
        if (popup := self.name.completer().popup()) and popup.isVisible():
            popup.hide()
            self.accept()

    def _offer(self, words: list[str]) -> None:
        self.vocabulary.setStringList(words)

    def done(self, result: int) -> None:
        self._session.aside.drop()
        super().done(result)

    def submit(self) -> None:
        library, named = self._session.library, (self.tags_for.text().split(";"), self.tags_against.text().split(";"))
        name, description, before = self.name.text(), self.description.text(), self._concept or Concept(0, "")
        keyword, group, kind, known = self.keyword.text(), self.group.text(), self.kind.currentData(), self._concept

        def work() -> Concept:
            with library.history.step(Undoable.EDIT(name=before.name) if known else Undoable.CREATE_KEYWORD(name=name)):
                if known:
                    concepts.edit(library, known, name, *named, description)
                concept = (
                    concepts.named(library, name) if known else concepts.create(library, name, *named, description)
                )
                if keyword != before.keyword:
                    concepts.set_keyword(library, concept, keyword)
                concepts.set_exclusive_group(library, concept, group)
                concepts.set_kind(library, concept, Kind(kind) if kind else None)
            return concept

        def done(concept: Concept) -> None:
            self._session.select(concept.id)
            if not known:
                self._created()

        self.save(self._session, work, done)
