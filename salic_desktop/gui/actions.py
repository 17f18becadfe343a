"""Every command of the window, as a table. The menus, the buttons and the shortcut sheet are made from it."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence

from salic_desktop.gui.widgets import tip


class Command(NamedTuple):
    name: str
    text: str
    keys: str = ""  # alternatives are separated by spaces
    hint: str = ""
    starts_group: bool = False
    only_in_grids: bool = False  # elsewhere its key has another meaning


MENUS = {
    "&File": [
        Command("open_folder", "Open a folder of photos…", "Ctrl+O"),
        Command("open_library", "Open a library…", "Ctrl+Shift+O"),
        Command("open_demo", "Open the demo"),
        Command("add_folder", "Add a folder or a tags file…", starts_group=True),
        Command("rescan", "Rescan the folders", "F5", "Read what has changed, or go on with a cancelled import"),
        Command("show_folders", "Folders and skipped files…"),
        Command("change_encoder", "Change the encoder…"),
        Command("settings", "Settings…", "Ctrl+,", starts_group=True),
        Command("close_library", "Close the library", "Ctrl+W"),
        Command("quit", "Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        Command("undo", "Undo", "Ctrl+Z"),
        Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y"),
        Command("find", "Search the photos", "Ctrl+F", starts_group=True),
    ],
    "&Photo": [
        Command("yes", "Yes, it shows the concept", "Y"),
        Command("no", "No, it does not", "N"),
        Command("skip", "Skip", "S", "Leave it without a label, and do not suggest it again"),
        Command("accept", "Accept the oracle's side", "Return Enter", only_in_grids=True),
        Command("clear", "Clear its label", "Delete", only_in_grids=True),
        Command("enlarge", "Enlarge", "Space", starts_group=True, only_in_grids=True),
        Command("more_like_this", "More like this", "M"),
    ],
    "&Concept": [
        Command("new_concept", "New concept…", "Ctrl+N"),
        Command("edit_concept", "Edit its name and tags…", "F2"),
        Command("delete_concept", "Delete", hint="Undo brings it back"),
        Command("more_examples", "More examples", "Ctrl+E", "Propose other likely photos", starts_group=True),
        Command(
            "accept_rest", "Accept the rest", "Ctrl+Return Ctrl+Enter", "Every undecided photo takes its suggested side"
        ),
        Command("next_round", "Next round", "R Ctrl+R", "Train on your answers and suggest the next photos"),
        Command("hands_free", "Run hands-free", "Ctrl+Shift+R", "Let the tags answer until rounds no longer help"),
        Command("enhance", "Enhance the top…", hint="Run the concepts with the highest predicted gain hands-free"),
        Command("cancel", "Cancel the running job", "Esc"),
        Command("check", "Check photos…", "Ctrl+K", "Answer a fair sample, which measures the gain", starts_group=True),
        Command("import_labels", "Import my labels…"),
        Command(
            "import_truth", "Import true labels…", hint="A CSV to draw check photos from. The learner never sees it"
        ),
    ],
    "E&xport": [
        Command("write_tags", "Write tags to sidecars…", "Ctrl+T"),
        Command("unwrite_tags", "Undo the last write to sidecars"),
        Command("export_labels", "Labels as CSV…", starts_group=True),
        Command("export_scores", "Scores as CSV…"),
        Command("export_training_set", "Training set as folders…"),
        Command("export_model", "Model…"),
    ],
    "&View": [
        Command("tab_1", "Review", "Ctrl+1"),
        Command("tab_2", "Photos", "Ctrl+2"),
        Command("tab_3", "Tag audit", "Ctrl+3"),
        Command("tab_4", "Training set", "Ctrl+4"),
        Command("tab_5", "Gain", "Ctrl+5"),
        Command("tab_6", "Compare", "Ctrl+6"),
        Command("larger", "Larger thumbnails", "Ctrl++ Ctrl+=", starts_group=True),
        Command("smaller", "Smaller thumbnails", "Ctrl+-"),
        Command("blind", "Blind mode", "Ctrl+B", "Hide the oracle's side and scores until you have answered", True),
    ],
    "&Help": [Command("shortcuts", "Keyboard shortcuts", "F1 ?"), Command("about", "About")],
}
Actions = dict[str, QAction]


def make_actions(parent: QObject) -> Actions:
    actions = {}
    for command in (command for menu in MENUS.values() for command in menu):
        actions[command.name] = action = QAction(command.text, parent)
        action.setShortcuts([QKeySequence(key) for key in command.keys.split()])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tip((command.hint or action.iconText()) + (f" ({key})" if key else "")))
        action.setCheckable(command.name == "blind")
        if command.only_in_grids:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    return actions
