"""The shortcut sheet and the About box."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from salic_desktop import __version__
from salic_desktop.gui.basics import STRETCH, Actions, Table, button, column, row
from salic_desktop.gui.dialogs.dialog import Dialog

ABOUT = f"""SALIC Desktop {__version__}, under the MIT licence.

It builds on “SALIC: Social Active Learning for Image Classification” and the paper on predicting \
its gain, both by Chatzilari, Nikolopoulos, Kompatsiaris and Kittler.

Models: DINOv2 (Meta), SigLIP (Google) and all-MiniLM-L6-v2 (Sentence Transformers).

The demo's pictures are from the Open Clip Art Library. \
Their keywords were thinned, to be as patchy as a real library's."""


class ShortcutSheet(Dialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent, "Keyboard shortcuts")
        native = QKeySequence.SequenceFormat.NativeText
        keys = [
            (action.shortcut().toString(native), action.iconText().partition(":")[0])
            for action in actions.values()
            if action.shortcuts()
        ]
        keys += [("Arrows", "Move between photos"), ("Shift+Arrows", "Select several"), ("Ctrl+A", "Select all")]
        keys.sort(key=lambda pair: "+" in pair[0] or pair[0][1:].isdigit())
        half = (len(keys) + 1) // 2
        tables = [Table("Shortcuts", ["Key", "Does"]) for _ in range(2)]
        for table, part in zip(tables, (keys[:half], keys[half:]), strict=True):
            table.set_rows(part)
        self.setLayout(column(row(*tables), row(STRETCH, button("Close", self.accept)), margin=14))
        self.resize(760, (half + 4) * tables[0].verticalHeader().defaultSectionSize())
