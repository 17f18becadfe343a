"""An open library's screen: concepts on the left, tabs in the centre, the current photo on the right."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider, QSplitter, QTabWidget, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.basics import Actions, column, label, leave_keys_with_photos, panel, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.audit import AuditTab
from salic_desktop.gui.tabs.compare import CompareTab
from salic_desktop.gui.tabs.gain import GainTab
from salic_desktop.gui.tabs.keywords import KeywordsTab
from salic_desktop.gui.tabs.photos import PhotosTab
from salic_desktop.gui.tabs.review import ReviewTab
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.tabs.training import TrainingTab
from salic_desktop.gui.widgets.banners import Banners
from salic_desktop.gui.widgets.concept_list import ConceptList
from salic_desktop.gui.widgets.job_bar import JobBar
from salic_desktop.gui.widgets.photo_grid import usual_card_width
from salic_desktop.gui.widgets.side_panel import SidePanel

TABS: tuple[type[Tab], ...] = KeywordsTab, ReviewTab, PhotosTab, AuditTab, TrainingTab, GainTab, CompareTab
MESSAGE_TIME = 10_000  # ms


class _Tabs(QTabWidget):
    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.updateGeometry()  # where the base class would paint the whole page again for one changed label
            return True
        return super().event(event)


class Workspace(QWidget):
    state_changed = Signal()  # anything that decides whether an action can be used

    def __init__(self, session: Session, actions: Actions, photo_menu: list[QAction]) -> None:
        super().__init__()
        self.session, self.actions_by_name, stored = session, actions, theme.preferences()
        self.concepts = ConceptList(session, actions)
        self.review, self.photos, self.audit = ReviewTab(session, actions), PhotosTab(session), AuditTab(session)
        self.training, self.gain, self.compare = (
            TrainingTab(session),
            GainTab(session),
            CompareTab(session, actions),
        )
        self.side = SidePanel(session, actions)
        self.keywords = KeywordsTab(session, actions)
        self.pages: list[Tab] = [
            self.keywords,
            self.review,
            self.photos,
            self.audit,
            self.training,
            self.gain,
            self.compare,
        ]
        self.tabs = _Tabs(usesScrollButtons=False)
        for tab in self.pages:
            self.tabs.addTab(tab, tab.title)
            tab.focus_moved.connect(self.show_current_photo)
            for grid in tab.grids:
                grid.addActions(photo_menu)
                grid.doubleClicked.connect(actions["enlarge"].trigger)
        self.card_size = QSlider(Qt.Orientation.Horizontal)
        self.card_size.setRange(110, 480)
        self.card_size.setPageStep(40)
        self.card_size.setAccessibleName("Thumbnail size")
        self.card_size.setToolTip("Thumbnail size")
        self.card_size.setFixedWidth(110)
        leave_keys_with_photos(self.card_size)
        self.card_size.valueChanged.connect(self._resize_cards)
        self.card_size.setValue(int(str(stored.value("card_width", usual_card_width(self)))))
        self.tabs.setCornerWidget(panel(row(label("Size", "muted"), self.card_size, margin=6)))

        self.splitter = QSplitter(childrenCollapsible=False)
        for index, part in enumerate((self.concepts, self.tabs, self.side)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, (0, 4, 1)[index])
        self.splitter.setSizes([195, 880, 290])
        if state := stored.value("splitter"):
            self.splitter.restoreState(state)
        self.banners = Banners(session, actions)
        self.status, self.job_bars = label(look="muted"), [JobBar(session.importing), JobBar(session.working)]
        self.status.setMinimumWidth(1)
        self.status.setFixedHeight(self.job_bars[0].sizeHint().height())
        footer = row((self.status, 1), *self.job_bars)
        footer.setContentsMargins(8, 0, 8, 4)
        self.setLayout(layout := column(self.banners, (self.splitter, 1), footer))
        layout.setSpacing(0)

        self.tabs.setCurrentIndex(session.library.meta.current_tab)
        session.is_at_home = self.tab is self.keywords
        self.tabs.currentChanged.connect(self._enter_tab)
        self.concepts.chosen_by_mouse.connect(self._enter_tab)
        self.side.photo_clicked.connect(self.review.reveal)
        session.changed.connect(self.show_current_photo)
        self._message_timer = QTimer(self, singleShot=True, interval=MESSAGE_TIME)
        self._message_timer.timeout.connect(self.status.clear)
        session.said.connect(self.status.setText)
        session.said.connect(lambda _: self._message_timer.start())
        moves = (tab.focus_moved for tab in self.pages)
        jobs = session.working.busy_changed, session.importing.busy_changed
        for signal in self.tabs.currentChanged, session.changed, *jobs, *moves:
            signal.connect(self.state_changed)

    @property
    def tab(self) -> Tab:
        return self.pages[self.tabs.currentIndex()]

    def show_tab(self, tab: Tab) -> None:
        self.tabs.setCurrentWidget(tab)

    def show_current_photo(self) -> None:
        tab = self.tab
        self.concepts.setVisible(tab is not self.keywords)
        self.side.setVisible(tab.has_side_panel and (tab is not self.review or self.session.concept is not None))
        self.tabs.cornerWidget().setEnabled(bool(tab.grids))
        if tab.has_side_panel:
            photo = tab.current
            suggestion = tab.suggestion(photo) if photo else None
            self.side.show_photo(photo, suggestion, len(tab.selected()), with_scatter=tab is self.review)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.show_current_photo()  # its tags are coloured by the theme

    def remember(self) -> None:
        stored = theme.preferences()
        for part in self.concepts, self.side:
            part.show()  # a hidden panel would be remembered as having no width
        stored.setValue("splitter", self.splitter.saveState())
        stored.setValue("card_width", self.card_size.value())
        self.session.library.meta.current_tab = self.tabs.currentIndex()

    def _enter_tab(self) -> None:
        self.session.move_home(self.tab is self.keywords)
        self.session.library.sitting.start_clock()
        self.tab.take_focus()
        self.show_current_photo()

    def _resize_cards(self, width: int) -> None:
        for tab in self.pages:
            tab.resize_cards(width)
