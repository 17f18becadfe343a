"""Gain: predicted against actual, for this concept and for all of them."""

import functools

import numpy as np

from salic_desktop.errors import describe
from salic_desktop.gui.basics import column, label, points, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.measure.forecast import ANSWER_COUNTS, cumulative_gain
from salic_desktop.library import learners
from salic_desktop.store.history import Changes
from salic_desktop.store.results import Prediction
from salic_desktop.task import Task
from salic_desktop.wording import counted
from salic_desktop.workflows.measure import forecasting, gains, overview

GAIN_AXIS = "Gain (points of AP)"
AHEAD = 100  # answers, for which the prediction is drawn at least
TOO_EARLY = "Too early to tell"
NONE_MEASURED = "Concepts appear here after a few rounds each."


def in_points(intervals: list[Interval]) -> np.ndarray:
    """Rows of values, lows and highs."""
    return 100 * np.array(intervals).T


def _with_range(interval: Interval) -> str:
    return f"{points(interval.value)} points ({points(interval.low)} to {points(interval.high)})"


class GainTab(Tab):
    title, has_side_panel = "Gain", False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._report: gains.GainReport | None = None
        self.lane = session.lane(delay=100)
        self.headline, self.detail = label(look="title", wrap=True), label(look="muted", wrap=True)
        self.by_round = Chart("This concept, with 90% intervals", "Answers after the first page", GAIN_AXIS)
        self.scatter = Chart("All concepts", "Predicted gain", "Actual gain")
        self.cumulative = Chart("Total gain by predicted rank", "Concepts enhanced", "Total gain")
        charts = row((self.by_round, 5), (column((self.scatter, 1), (self.cumulative, 1)), 4))
        self.setLayout(column(self.headline, self.detail, (charts, 1), margin=8))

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

        self.headline.setText("Measuring…")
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
        self._show_all([one for one in overview.standings(library) if one.actual and one.predicted_for_effort])

    def _show_words(self, prediction: Prediction | None, report: gains.GainReport | None) -> None:
        last = report.points[-1] if report else None
        if report and last:
            self.headline.setText(f"The classifier has gained {_with_range(last.gain)}.")
            first, now = 100 * report.first_ap, 100 * (report.first_ap + last.gain.value)
            detail = (
                f"On new photos like these, its average precision (AP; 100 is a perfect ranking) is about {now:.0f}. "
                f"Your first page alone would give {first:.0f}."
            )
        else:
            self.headline.setText(f"{TOO_EARLY} what the classifier has gained.")
            detail = "It is measured from your answers, so it appears by itself after two or three rounds."
        if prediction:
            answers = last.answers if last else AHEAD
            expected, effort = forecasting.expected_gain(prediction, answers), counted(answers, "more answer")
            detail += f" The prediction for {effort} {'was' if last else 'is'} {_with_range(expected)}."
            if report and report.first_ap + expected.value > 1:
                detail += " It underrated the first page, which left less than that to gain."
            if (as_paper := prediction.forecasts["paper"]) is not None:
                detail += f" The paper's simpler model says {points(as_paper)}, hands-free."
        self.detail.setText(detail)

    def _show_concept(self, prediction: Prediction | None, report: gains.GainReport | None) -> None:
        measured, series = report.points if report else [], []
        last = max([AHEAD, *(point.answers for point in measured)])
        if prediction:
            efforts = sorted({last, *(count for count in ANSWER_COUNTS if count < last)})
            values, low, high = in_points([forecasting.expected_gain(prediction, effort) for effort in efforts])
            notes = [f"Predicted after {effort} answers" for effort in efforts]
            series.append(Series("Predicted", efforts, values, low, high, notes, colour=1, dashed=True))
        if measured:
            values, low, high = in_points([point.gain for point in measured])
            notes = [f"After round {point.round}" for point in measured]
            series.append(Series("Actual", [point.answers for point in measured], values, low, high, notes, size=10))
        if series:
            series.append(Series("No gain", [0, last], [0, 0], colour=-1, size=0, in_legend=False))
        self.by_round.show_series(series, f"{TOO_EARLY}. Answer the first round, and a prediction appears here.")

    def _show_all(self, measured: list[overview.ConceptSummary]) -> None:
        if not measured:
            self.scatter.show_series([], NONE_MEASURED)
            self.cumulative.show_series([], NONE_MEASURED)
            return
        predicted = in_points([one.predicted_for_effort for one in measured if one.predicted_for_effort])[0]
        actual, low, high = in_points([one.actual for one in measured if one.actual])
        ends = [min(0, predicted.min(), actual.min()), 1.15 * max(1, predicted.max(), actual.max())]
        names = [one.concept.name for one in measured]
        diagonal = Series("As predicted", ends, ends, colour=-1, dashed=True, size=0)
        self.scatter.show_series(
            [diagonal, Series("Concept", predicted, actual, low, high, names, line=False)], named_points=True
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
