"""Compare: any two oracles side by side, and how good the tags were in rounds."""

from PySide6.QtWidgets import QCheckBox, QComboBox

from salic_desktop.errors import describe
from salic_desktop.gui.basics import Actions, Table, column, label, leave_keys_with_photos, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.gain import in_points
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import Card, card_for
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.gui.widgets.oracle_pair import OraclePair
from salic_desktop.gui.widgets.side_panel import NOTABLE_PULL, tag_pulls
from salic_desktop.messages.comparing import about_agreement, curve_title, title_of
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Concept
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.measure import between, comparing, oracles
from salic_desktop.workflows.measure.between import Comparison, Judged
from salic_desktop.workflows.teach.annotators import TAGS

TRAINING = tr("Training each way of learning…")
WIDEST_CARD = 170  # that the strip of photos has the height for
LOWEST_CHART = 220  # pixels


class CompareTab(Tab):
    title, has_side_panel = tr("Compare"), False
    purpose = Purpose.CORRECTION

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._tallying, self._pairing, self._training = session.lane(), session.lane(), session.lane(delay=100)
        self._added, self._differing = list[str](), dict[int, Judged]()
        self._shown_for: Concept | None = None
        self._listed = False
        self.summary = label(look="muted", wrap=True)
        self.blind, self.blind_only = QCheckBox(tr("Review blind")), QCheckBox(tr("Count blind answers only"))
        self.blind.setToolTip(actions["blind"].toolTip())
        self.blind.clicked.connect(actions["blind"].trigger)
        self.blind_only.toggled.connect(lambda: self.arrive())
        self.strategies = QComboBox()
        self.strategies.setAccessibleName(tr("Add or remove a strategy"))
        self.strategies.activated.connect(self._toggle_strategy)
        leave_keys_with_photos(self.blind, self.blind_only, self.strategies)
        self.curves = Chart(
            tr("Learning curves from the same seed, on the check photos"), tr("Labels added"), tr("Gain")
        )
        self.reliability = Chart(tr("Is P(S|T) as sure as it says?"), tr("Stated P(S|T)"), tr("Right"))
        self.table = Table(tr("Agreement by round"), [tr("Round"), tr("Side"), tr("Agreed"), tr("In bulk")])
        self.differing = self.add_grid(tr("Photos on which they differ"), self._card)
        self.differing.empty_text = tr("Photos on which the two differ appear here.")
        self.pair, self._caption = (
            OraclePair(self.blind, self.blind_only, self.strategies),
            label(look="heading", wrap=True),
        )
        self.curves.setMinimumHeight(LOWEST_CHART)
        self.pair.changed.connect(self.arrive)
        left = column(self._caption, self.differing)
        right = column(label(tr("The tags' suggestions in rounds"), "heading"), self.summary, self.table)
        charts, lists = row((self.curves, 5), (self.reliability, 3)), row((left, 5), (right, 3))
        self.setLayout(column(self.pair, (charts, 3), (lists, 2), margin=8))

    def resize_cards(self, width: int) -> None:
        super().resize_cards(min(width, WIDEST_CARD))

    def _card(self, photo: int) -> Card:
        """Who said yes; and where the tags are one of the two, those that misled."""
        judged, pair = self._differing[photo], self.pair.chosen
        caption = tr("Yes from {oracle}", oracle=title_of(pair[judged.second]))
        if TAGS in pair:
            side = 1 if pair[judged.second] == TAGS else -1
            misled = [word for word, pull in tag_pulls(self.session, photo)[::side] if side * pull > NOTABLE_PULL]
            caption += f" ({', '.join(misled[:4])})" if misled else ""
        return card_for(self.session, photo, caption=caption)

    def _toggle_strategy(self, index: int) -> None:
        if name := self.strategies.itemData(index):
            self._added = (
                [other for other in self._added if other != name] if name in self._added else [*self._added, name]
            )
            self.curves.show_series([], TRAINING)
            self.refresh()

    def arrive(self) -> None:
        self._shown_for = None
        self.refresh()

    def refresh(self) -> None:
        """The photos hold still while they are being corrected."""
        library, concept = self.session.library, self.session.concept
        self.blind.setChecked(self.session.blind)
        self.differing.refresh_cards()
        if concept is None:
            self._tallying.drop()
            self._pairing.drop()
            self._training.drop()
            self._show_agreement(comparing.Agreement([], 0, 0, 0, 0, None, []))
            self._list([])
            self.pair.say(tr("Make a concept and review a round, and the comparison appears here."))
            self.curves.show_series([])
            self._shown_for = None
            return
        offered = comparing.available_strategies(library, concept)
        self.strategies.clear()
        self.strategies.addItem(tr("Add a strategy…"))
        for name in offered:
            self.strategies.addItem(f"✓ {name}" if name in self._added else name, name)
        added, blind_only = [name for name in self._added if name in offered], self.blind_only.isChecked()
        if self._shown_for != concept:
            self._shown_for, self._listed = concept, False
            self._list([])
            self.pair.say(tr("Comparing…"))
            self.curves.show_series([], TRAINING)
        self.pair.offer(oracles.available(library))
        chosen, pair = library.concepts.all() if self.pair.pooled.isChecked() else [concept], self.pair.chosen
        self._pairing.start(
            lambda task: between.compare(library, chosen, pair, task, blind_only)[-1],
            self._show_comparison,
            lambda error: self.pair.say(describe(error)),
        )
        self._tallying.start(lambda _: comparing.agreement(library, concept, blind_only), self._show_agreement)
        self._training.start(
            lambda task: comparing.learning_curves(library, concept, task, added),
            self._show_curves,
            lambda error: self.curves.show_series([], describe(error)),
        )

    def _list(self, differing: list[Judged]) -> None:
        self.differing.set_photos([])
        self._differing = {one.photo: one for one in differing}
        self.differing.set_photos(list(self._differing))
        if concept := self.session.concept:
            self._caption.setText(
                tr("Where they differ on “{name}”  ·  {count:,}", name=concept.name, count=len(differing))
            )
        else:
            self._caption.setText(tr("Where they differ"))
        if differing and self.isVisible():
            self.take_focus()

    def _show_comparison(self, comparison: Comparison) -> None:
        self.pair.show_comparison(comparison)
        if not self._listed:  # only the current concept's, since that is the one that Y and N answer
            self._listed = True
            self._list([one for one in comparison.differing if one.concept == self.session.concept])

    def _show_agreement(self, agreement: comparing.Agreement) -> None:
        self.table.set_rows(
            [
                (
                    one.round,
                    tr("yes") if one.positive else tr("no"),
                    tr("{part:,} of {whole:,}", part=one.agreed, whole=one.judged),
                    one.accepted_in_bulk,
                )
                for one in agreement.tallies
            ]
        )
        self.summary.setText(about_agreement(agreement))
        bins = agreement.reliability
        ideal = Series(tr("Perfect"), [0.5, 1], [0.5, 1], colour=-1, dashed=True, size=0)
        notes = [trn(one.photos, "1 photo", "{n:,} photos") for one in bins]
        measured = Series(tr("The tags"), [one.stated for one in bins], [one.right for one in bins], notes=notes)
        self.reliability.show_series(
            [ideal, measured] if bins else [], tr("Judge some suggestions one by one under Review.")
        )

    def _show_curves(self, curves: dict[str, list[comparing.CurvePoint]]) -> None:
        series = []
        for colour, (name, curve) in enumerate(zip(map(curve_title, curves), curves.values(), strict=True)):
            values, low, high = in_points([point.gain for point in curve])
            notes = [
                tr("{name} ({low:.1f} to {high:.1f})", name=name, low=a, high=b) for a, b in zip(low, high, strict=True)
            ]
            series.append(Series(name, [point.added for point in curve], values, notes=notes, colour=colour))
        self.curves.show_series(series, tr("Curves are scored on check photos. Answer some with Study → Check photos."))
