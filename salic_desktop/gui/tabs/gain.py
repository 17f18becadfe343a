"""Gain: predicted against actual, for this concept and for all of them."""

import functools

import numpy as np

from salic_desktop.errors import describe
from salic_desktop.gui.basics import check_box, column, label, leave_keys_with_photos, panel, points, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.measure.forecast import ANSWER_COUNTS, cumulative_gain
from salic_desktop.library import learners
from salic_desktop.store.history import Changes
from salic_desktop.store.results import Prediction
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr
from salic_desktop.workflows.measure import forecasting, gains, overview
from salic_desktop.workflows.teach import scheduling

GAIN_AXIS = tr("Gain (points out of 100)")
AHEAD = 100  # answers, for which the prediction is drawn at least
TOO_EARLY = tr("It is too early to tell. Answer the first round, and a prediction appears here.")
NO_CONCEPT = tr("There is nothing to measure yet. Press Continue under Keywords.")
MEASURED_LATER = tr("Gain is measured from your answers, so it appears by itself after two or three rounds.")
NONE_MEASURED = tr("Keywords appear here after a few rounds each.")


def in_points(intervals: list[Interval]) -> np.ndarray:
    """Rows of values, lows and highs."""
    return 100 * np.array(intervals).T


def _with_range(interval: Interval) -> str:
    value, low, high = map(points, interval)
    return tr("{gain} points ({low} to {high})", gain=value, low=low, high=high)


class GainTab(Tab):
    title, has_side_panel = tr("Gain"), False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._report: gains.GainReport | None = None
        self.lane = session.lane(delay=100)
        self.headline, self.detail = label(look="title", wrap=True), label(look="muted", wrap=True)
        self.by_round = Chart(
            tr("Predicted and actual gain, with 90% intervals"), tr("Answers after the first round"), GAIN_AXIS
        )
        self.scatter = Chart(tr("Each keyword"), tr("Predicted gain"), tr("Actual gain"))
        self.cumulative = Chart(tr("Total gain by predicted rank"), tr("Keywords"), tr("Total gain"))
        self.tags = Chart(tr("Right tags against looks"), tr("Looks"), tr("Right tags"))
        self._others = panel(row(*((chart, 1) for chart in (self.tags, self.scatter, self.cumulative))))
        self.of_all = check_box(tr("Also show all keywords together"))
        leave_keys_with_photos(self.of_all)
        self.of_all.toggled.connect(self._others.setVisible)
        self._others.hide()
        header = row((self.headline, 1), self.of_all)
        self.setLayout(column(header, self.detail, (self.by_round, 1), (self._others, 1), margin=10))

    def refresh(self) -> None:
        library, concept = self.session.library, self.session.concept
        if self.session.checking:  # a running total would sway the answers
            return
        if concept is None:
            self.lane.drop()
            self._show(None)
            return

        def measure(task: Task) -> gains.GainReport | None:
            learners.remember_names(library, [concept])
            forecasting.ensure_prediction(library, concept, task)
            return gains.measure(library, concept, task)

        def show(report: gains.GainReport | None) -> None:
            self._show(report)
            others = functools.partial(gains.update, library, library.concepts.all())
            self.lane.start(others, self.session.show_results, self._fail)

        self.headline.setText(tr("Measuring…"))
        self.lane.start(measure, show, self._fail)

    def _fail(self, error: Exception) -> None:
        self.headline.setText(describe(error))

    def follow(self, changes: Changes) -> None:
        super().follow(changes)
        if changes.results and self.isVisible() and not self.lane.busy:
            self._show(self._report)

    def _show(self, report: gains.GainReport | None) -> None:
        library, concept = self.session.library, self.session.concept
        self._report, prediction = report, library.results.prediction(concept.id) if concept else None
        self._show_words(prediction, report)
        self._show_concept(prediction, report)
        self._show_progress(scheduling.progress(library))
        self._show_all([one for one in overview.standings(library) if one.actual and one.predicted_for_effort])

    def _show_words(self, prediction: Prediction | None, report: gains.GainReport | None) -> None:
        last = report.points[-1] if report else None
        name, expected = self.session.concept_name, None
        if prediction:
            expected = forecasting.expected_gain(prediction, last.answers if last else AHEAD)
            ahead = tr("The prediction for {count} more answers is {gain}.", count=AHEAD, gain=_with_range(expected))
            predicted = tr("The prediction was {gain}.", gain=_with_range(expected)) if last else ahead
        if not (report and last):
            self.headline.setText(
                tr("It is too early to tell what “{name}” has gained.", name=name) if name else NO_CONCEPT
            )
            self.detail.setText(sentences(name and MEASURED_LATER, expected and predicted))
            return
        first = report.first_ap
        self.headline.setText(
            tr("Your answers have gained {gain} for “{name}”.", gain=_with_range(last.gain), name=name)
        )
        ranking = tr(
            "It now ranks new photos like these at about {now:.0f} out of 100 (average precision), where your first "
            "round alone would give {first:.0f}.",
            now=100 * (first + last.gain.value),
            first=100 * first,
        )
        as_paper = prediction.forecasts["paper"] if prediction and self.session.shows_numbers else None
        self.detail.setText(
            sentences(
                ranking,
                expected and predicted,
                expected
                and first + expected.value > 1
                and tr("That underrated the first round, which left less to gain."),
                as_paper is not None
                and tr("The paper's simpler model says {gain}, hands-free.", gain=points(as_paper)),
            )
        )

    def _show_concept(self, prediction: Prediction | None, report: gains.GainReport | None) -> None:
        measured, series = report.points if report else [], []
        last = max([AHEAD, *(point.answers for point in measured)])
        if prediction:
            efforts = sorted({last, *(count for count in ANSWER_COUNTS if count < last)})
            values, low, high = in_points([forecasting.expected_gain(prediction, effort) for effort in efforts])
            notes = [tr("Predicted after {effort} answers", effort=effort) for effort in efforts]
            series.append(Series(tr("Predicted"), efforts, values, low, high, notes, colour=1, dashed=True))
        if measured:
            values, low, high = in_points([point.gain for point in measured])
            notes = [tr("After round {round}", round=point.round) for point in measured]
            series.append(
                Series(tr("Actual"), [point.answers for point in measured], values, low, high, notes, size=10)
            )
        if series:
            series.append(Series(tr("No gain"), [0, last], [0, 0], colour=-1, size=0, in_legend=False))
        self.by_round.show_series(series, TOO_EARLY)

    def _show_progress(self, steps: list[tuple[int, float, float]]) -> None:
        series = []
        if len(steps) > 1:
            looks, predicted, found = zip(*steps, strict=True)
            notes = [tr("Found, as the answers so far estimate it")] * len(looks)
            actual = Series(tr("Actual"), looks, found, notes=notes, size=4 if len(looks) > 20 else 6)
            series = [Series(tr("Predicted"), looks, predicted, colour=1, dashed=True, size=0), actual]
        self.tags.show_series(series, tr("This fills in as you press Continue under Keywords."))

    def _show_all(self, measured: list[overview.ConceptSummary]) -> None:
        if not measured:
            self.scatter.show_series([], NONE_MEASURED)
            self.cumulative.show_series([], NONE_MEASURED)
            return
        predicted = in_points([one.predicted_for_effort for one in measured if one.predicted_for_effort])[0]
        actual, low, high = in_points([one.actual for one in measured if one.actual])
        ends = [min(0, predicted.min(), actual.min()), 1.15 * max(1, predicted.max(), actual.max())]
        names = [one.concept.name for one in measured]
        diagonal = Series(tr("As predicted"), ends, ends, colour=-1, dashed=True, size=0)
        self.scatter.show_series(
            [diagonal, Series(tr("Keyword"), predicted, actual, low, high, names, line=False)], named_points=True
        )
        curves = cumulative_gain(predicted, actual).items()
        self.cumulative.show_series(
            [
                Series(
                    name.capitalize(),
                    np.arange(len(totals)),
                    totals,
                    colour=colour,
                    dashed=bool(colour),
                    size=5 if colour else 8,
                )
                for (name, totals), colour in zip(curves, (0, 2, -1, 1), strict=True)
            ]
        )
