"""An action, a menu of them, and the conditions that several share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence

from salic_desktop.facts import Fact
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import literal, tip
from salic_desktop.gui.state.jobs import Done
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task

Target = TypeVar("Target")
ConceptWork = Callable[[Library, Concept, Task], object]


@dataclass(frozen=True)
class Action(Generic[Target]):
    """Its target is the window, or the workspace of an open library."""

    name: str
    run: Callable[[Target], object]
    text: str
    keys: str = ""  # alternatives are separated by spaces
    hint: str = ""
    when: Callable[[Target], object] = lambda _: True
    detail: Callable[[Target], Fact | None] | None = None  # follows the text, as in “Undo: Skip 1 photo”
    checked: Callable[[Target], bool] | None = None
    starts_group: bool = False
    only_in_grids: bool = False  # elsewhere its key has another meaning

    def make(self, parent: QObject) -> QAction:
        made = QAction(self.text, parent)
        made.setShortcuts([QKeySequence(key) for key in self.keys.split()])
        key = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(tip((self.hint or made.iconText()) + (f" ({key})" if key else "")))
        made.setCheckable(self.checked is not None)
        if self.only_in_grids:
            made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return made

    def show_state(self, made: QAction, target: Target | None) -> None:
        made.setEnabled(target is not None and bool(self.when(target)))
        if self.detail:
            detail = None if target is None else self.detail(target)
            made.setText(literal(f"{self.text}: {detail}" if detail else self.text))
        if self.checked:
            made.setChecked(target is not None and self.checked(target))


class Menu(list[Action[Workspace]]):
    def action(self, text: str, keys: str = "", **options: Any) -> Callable[[Callable[[Workspace], None]], Any]:
        """Adds the decorated function, under its own name."""

        def add(run: Callable[[Workspace], None]) -> Callable[[Workspace], None]:
            self.append(Action(run.__name__, run, text, keys, **options))
            return run

        return add


def is_idle(space: Workspace) -> bool:
    return not space.session.working.busy


def has_idle_concept(space: Workspace) -> bool:
    return space.session.concept is not None and is_idle(space)


def run_on_concept(space: Workspace, work: ConceptWork, done: Done = lambda _: None) -> None:
    if concept := space.session.concept:
        space.session.run(lambda task: work(space.session.library, concept, task), done)
