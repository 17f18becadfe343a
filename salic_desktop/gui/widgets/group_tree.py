"""The tree of folders, dates or events beside the Photos tab."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from salic_desktop.gui.basics import column, leave_keys_with_photos, tip
from salic_desktop.wording import tr
from salic_desktop.workflows.browse.grouping import DATES, EVENTS, FOLDERS, Branch


class GroupTree(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[Branch, int] = {}
        self._branches: dict[QTreeWidgetItem, Branch] = {}
        self.kinds, self.tree = QComboBox(), QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        for title, kind in (tr("Folders"), FOLDERS), (tr("Dates"), DATES), (tr("Events"), EVENTS):
            self.kinds.addItem(title, kind)
        self.kinds.setAccessibleName(tr("Group by"))
        self.tree.setAccessibleName(tr("Groups"))
        self.tree.setUniformRowHeights(True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(1, self.fontMetrics().horizontalAdvance("100,000 "))
        leave_keys_with_photos(self.kinds, self.tree)
        self.kinds.currentIndexChanged.connect(lambda _: self.show_groups({}))
        self.kinds.currentIndexChanged.connect(self.chosen)
        self.tree.itemSelectionChanged.connect(self.chosen)
        self.setLayout(column(self.kinds, self.tree))
        self.setFixedWidth(185)

    @property
    def branch(self) -> Branch:
        return next((self._branches[item] for item in self.tree.selectedItems()), ())

    def show_groups(self, counts: dict[Branch, int]) -> None:
        if counts == self._counts:
            return
        chosen, items = self.branch, dict[Branch, QTreeWidgetItem]()
        self.tree.blockSignals(True)
        self.tree.clear()
        for branch, count in counts.items():
            name = branch[-1] if branch else tr("All photos")
            item = items[branch] = QTreeWidgetItem(
                items[branch[:-1]] if len(branch) > 1 else self.tree, [name, f"{count:,}"]
            )
            item.setToolTip(0, tip(name))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight)
        self._counts, self._branches = counts, {item: branch for branch, item in items.items()}
        if items:
            self.tree.setCurrentItem(items.get(chosen, items[()]))
        self.tree.blockSignals(False)
