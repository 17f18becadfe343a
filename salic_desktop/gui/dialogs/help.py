"""The shortcut sheet and the About box."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from salic_desktop import __version__
from salic_desktop.gui.basics import STRETCH, Actions, Table, button, column, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.wording import tr

ABOUT = tr(
    "SALIC Desktop {version}, under the MIT licence.\n\nIt builds on “SALIC: Social Active Learning for Image "
    "Classification” and the paper on predicting its gain, both by Chatzilari, Nikolopoulos, Kompatsiaris and "
    "Kittler.\n\nModels: DINOv2 (Meta), SigLIP (Google), all-MiniLM-L6-v2 (Sentence Transformers), and "
    "YuNet and SFace (OpenCV Zoo).\n\nThe "
    "demo's pictures are from the Open Clip Art Library. Their keywords were thinned, to be as patchy as a real "
    "library's.",
    version=__version__,
)


class ShortcutSheet(Dialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent, tr("Keyboard shortcuts"))
        native = QKeySequence.SequenceFormat.NativeText
        keys = [
            (action.shortcut().toString(native), action.iconText().partition(":")[0])
            for action in actions.values()
            if action.shortcuts()
        ]
        keys += [
            (tr("Arrows"), tr("Move between photos")),
            (tr("Shift+Arrows"), tr("Select several")),
            (tr("Ctrl+A"), tr("Select all")),
        ]
        keys.sort(key=lambda pair: "+" in pair[0] or pair[0][1:].isdigit())
        half = (len(keys) + 1) // 2
        tables = [Table(tr("Shortcuts"), [tr("Key"), tr("Does")]) for _ in range(2)]
        for table, part in zip(tables, (keys[:half], keys[half:]), strict=True):
            table.set_rows(part)
        self.setLayout(column(row(*tables), row(STRETCH, button(tr("Close"), self.accept)), margin=14))
        self.resize(760, (half + 4) * tables[0].verticalHeader().defaultSectionSize())
