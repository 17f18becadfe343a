"""An open library's screen: four places, and the current photo on the right."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider, QSplitter, QStackedWidget, QTabBar, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.basics import Actions, column, label, leave_keys_with_photos, panel, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.compare import CompareTab
from salic_desktop.gui.tabs.gain import GainTab
from salic_desktop.gui.tabs.keywords import KeywordsTab
from salic_desktop.gui.tabs.photos import PhotosTab
from salic_desktop.gui.tabs.review import ReviewTab
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.banners import Banners
from salic_desktop.gui.widgets.concept_picker import ConceptPicker
from salic_desktop.gui.widgets.job_bar import JobBar
from salic_desktop.gui.widgets.photo_grid import usual_card_width
from salic_desktop.gui.widgets.side_panel import SidePanel
from salic_desktop.wording import tr

PLACES: tuple[type[Tab], ...] = KeywordsTab, ReviewTab, PhotosTab, GainTab
NARROWEST_PLACE = 780  # pixels
MESSAGE_TIME = 10_000  # ms


class Workspace(QWidget):
    state_changed = Signal()  # anything that decides whether an action can be used

    def __init__(self, session: Session, actions: Actions, photo_menu: list[QAction]) -> None:
        super().__init__()
        self.session, self.actions_by_name = session, actions
        self.keywords, self.review = KeywordsTab(session, actions), ReviewTab(session, actions)
        self.photos, self.gain, self.compare = PhotosTab(session), GainTab(session), CompareTab(session, actions)
        self.side, self.banners, self.concepts = SidePanel(session), Banners(session, actions), ConceptPicker(session)
        self.pages: list[Tab] = [self.keywords, self.review, self.photos, self.gain, self.compare]
        self.tabs, self._stack = QTabBar(usesScrollButtons=False, drawBase=False, expanding=False), QStackedWidget()
        self.tabs.setAccessibleName(tr("Places"))
        leave_keys_with_photos(self.tabs)
        for tab in self.pages:
            self.tabs.addTab(tab.title)
            self._stack.addWidget(tab)
            tab.focus_moved.connect(self.show_current_photo)
            for grid in tab.grids:
                grid.addActions(photo_menu)
                grid.doubleClicked.connect(actions["enlarge"].trigger)
        self.tabs.setTabVisible(len(PLACES), False)  # Compare has a tab only while Study has opened it
        self.splitter = QSplitter(childrenCollapsible=False)
        self.setLayout(layout := column(self._top_bar(), self.banners, (self._centre(), 1), self._footer()))
        layout.setSpacing(0)

        self.tabs.setCurrentIndex(stored if (stored := session.library.meta.current_tab) < len(PLACES) else 0)
        self._stack.setCurrentWidget(self.tab)
        session.is_at_home = self.tab is self.keywords
        self.tabs.currentChanged.connect(self._enter_tab)
        self.concepts.chosen.connect(self._enter_tab)
        self.side.scatter.photo_clicked.connect(self.review.reveal)
        self.side.keywords.left.connect(self.photos.take_focus)
        session.changed.connect(self.show_current_photo)
        moves = (tab.focus_moved for tab in self.pages)
        jobs = session.working.busy_changed, session.importing.busy_changed
        for signal in self.tabs.currentChanged, session.changed, *jobs, *moves:
            signal.connect(self.state_changed)

    def _top_bar(self) -> QWidget:
        self.card_size = QSlider(Qt.Orientation.Horizontal)
        self.card_size.setRange(110, 480)
        self.card_size.setPageStep(40)
        self.card_size.setAccessibleName(tr("Thumbnail size"))
        self.card_size.setToolTip(tr("Thumbnail size"))
        self.card_size.setFixedWidth(110)
        leave_keys_with_photos(self.card_size)
        self.card_size.valueChanged.connect(self._resize_cards)
        self.card_size.setValue(int(str(theme.preferences().value("card_width", usual_card_width(self)))))
        self._sizing = panel(row(label(tr("Size"), "muted"), self.card_size))
        self._picking = panel(row(label(tr("Keyword"), "muted"), self.concepts))
        # With no room to spare, the bar would scroll the first tab out of sight as Compare's appears.
        bar = panel(layout := row((self.tabs, 1), self._sizing, self._picking))
        layout.setContentsMargins(0, 0, 8, 0)
        layout.setSpacing(18)
        bar.setProperty("look", "bar")
        bar.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        return bar

    def _centre(self) -> QWidget:
        for index, (part, stretch) in enumerate(((self._stack, 4), (self.side, 1))):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, stretch)
        self._stack.setMinimumWidth(NARROWEST_PLACE)  # or Keywords, which has no side panel, would set it for all
        self.splitter.setSizes([1066, 300])
        if state := theme.preferences().value("side panel"):
            self.splitter.restoreState(state)
        return self.splitter

    def _footer(self) -> QWidget:
        session = self.session
        self.status, self.job_bars = label(look="muted"), [JobBar(session.importing), JobBar(session.working)]
        self.status.setMinimumWidth(1)
        self.status.setFixedHeight(self.job_bars[0].sizeHint().height())
        timer = QTimer(self, singleShot=True, interval=MESSAGE_TIME)
        timer.timeout.connect(self.status.clear)
        session.said.connect(self.status.setText)
        session.said.connect(lambda _: timer.start())
        footer = row((self.status, 1), *self.job_bars)
        footer.setContentsMargins(8, 0, 8, 4)
        return panel(footer)

    @property
    def tab(self) -> Tab:
        return self.pages[self.tabs.currentIndex()]

    def show_tab(self, tab: Tab) -> None:
        self.tabs.setTabVisible(self.pages.index(tab), True)
        self.tabs.setCurrentIndex(self.pages.index(tab))

    def show_current_photo(self) -> None:
        tab, has_concept = self.tab, self.session.concept is not None
        self._picking.setVisible(has_concept and tab is not self.keywords)
        self._sizing.setVisible(bool(tab.grids))
        self.side.setVisible(tab.has_side_panel and (tab is not self.review or has_concept))
        photo = tab.current
        if tab is self.review:
            self.side.show_reasons(photo, tab.suggestion(photo) if photo else None, len(tab.selected()))
        elif tab.has_side_panel:
            self.side.show_keywords(photo, tab.selected())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.side.keywords.show_photos([])  # they are coloured by the theme
            self.show_current_photo()

    def remember(self) -> None:
        stored, meta, place = theme.preferences(), self.session.library.meta, self.tabs.currentIndex()
        self.side.show()  # a hidden panel would be remembered as having no width
        stored.setValue("side panel", self.splitter.saveState())
        stored.setValue("card_width", self.card_size.value())
        self.session.write(lambda: setattr(meta, "current_tab", place))

    def _enter_tab(self) -> None:
        self._stack.setCurrentWidget(self.tab)
        self.tabs.setTabVisible(len(PLACES), self.tab is self.compare)
        self.session.move_home(self.tab is self.keywords)
        self.session.library.sitting.start_clock()
        self.tab.take_focus()
        self.show_current_photo()

    def _resize_cards(self, width: int) -> None:
        for tab in self.pages:
            tab.resize_cards(width)
