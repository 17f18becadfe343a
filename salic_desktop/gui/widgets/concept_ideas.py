"""What Review shows while there is no concept: tags worth learning, or how to bring tags in."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from salic_desktop.gui.basics import STRETCH, Actions, action_button, button, column, label, row
from salic_desktop.gui.state.session import Session
from salic_desktop.task import Task
from salic_desktop.workflows.browse import browsing

NO_TAGS = "\nThese photos came with no tags. It can learn from your answers alone, but tags make it quicker."
IDEAS_ACROSS = 4


class ConceptIdeas(QWidget):
    chosen = Signal(str)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._library, self._lane, self._ideas = session.library, session.lane(), QGridLayout()
        self.note = label(look="muted")
        self.add_tags = action_button(actions["add_folder"], "Add tags from a CSV or folder names…")
        self.add_tags.hide()
        invitation = column(
            label("What should it learn?", "title"),
            label("A concept is anything you can see in a photo: dog, sunset, Grandma's garden.", "muted"),
            row(action_button(actions["new_concept"], "New concept…", "primary"), STRETCH),
            self.note,
            self._ideas,
            row(self.add_tags, STRETCH),
        )
        self.setLayout(column(STRETCH, row(STRETCH, invitation, STRETCH), STRETCH, STRETCH))

    def refresh(self) -> None:
        def find(task: Task) -> tuple[list[tuple[str, int]], bool]:
            return browsing.concept_ideas(self._library, task), browsing.has_tags(self._library, task)

        if self._library.importing or not self._library.pictures.is_empty():
            self._lane.start(find, lambda found: self._show(*found), lambda _: None)

    def _show(self, ideas: list[tuple[str, int]], has_tags: bool) -> None:
        while item := self._ideas.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        among = ", among those read so far" if self._library.catalogue.count_unread() else ""
        start = f"\nOr start from a tag whose photos look alike{among}:"
        self.note.setText(start if ideas else "" if has_tags else NO_TAGS)
        self.add_tags.setVisible(not has_tags)
        for index, (word, count) in enumerate(ideas):
            choose = button(f"{word[:24]}  ({count:,})", lambda word=word: self.chosen.emit(word))  # type: ignore[misc]
            self._ideas.addWidget(choose, *divmod(index, IDEAS_ACROSS))
