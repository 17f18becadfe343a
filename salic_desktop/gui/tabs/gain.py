"""Gain: predicted against actual, for this concept and for all of them."""

import functools

import numpy as np

from salic_desktop.errors import describe
from salic_desktop.gui.basics import Actions, action_button, column, label, points, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.measure.forecast import cumulative_gain
from salic_desktop.store.history import Changes
from salic_desktop.store.results import Prediction
from salic_desktop.workflows.measure import checking, forecasting, overview

GAIN_AXIS = "Gain (points of AP)"
NEEDS_CHECKS = "Concepts appear here once their check photos are answered."


def in_points(intervals: list[Interval]) -> np.ndarray:
    """Rows of values, lows and highs."""
    return 100 * np.array(intervals).T


def _with_range(interval: Interval) -> str:
    return f"{points(interval.value)} points ({points(interval.low)} to {points(interval.high)})"


class GainTab(Tab):
    title, has_side_panel = "Gain", False

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._report: checking.GainReport | None = None
        self.lane = session.lane(delay=100)
        self.headline, self.detail = label(look="title", wrap=True), label(look="muted", wrap=True)
        self.by_round = Chart(
            "This concept, with 90% intervals", "Round (0 is your first labels with the tags)", GAIN_AXIS
        )
        self.scatter = Chart("All concepts", "Predicted gain", "Actual gain")
        self.cumulative = Chart("Total gain by predicted rank", "Concepts enhanced", "Total gain")
        buttons = (
            action_button(actions["import_truth"], "Import true labels…"),
            action_button(actions["check"], "Check photos…", "primary"),
        )
        charts = row((self.by_round, 5), (column((self.scatter, 1), (self.cumulative, 1)), 4))
        self.setLayout(column(row((self.headline, 1), *buttons), self.detail, (charts, 1), margin=8))

    def refresh(self) -> None:
        library, concept = self.session.library, self.session.concept
        if self.session.checking:  # a running total would sway the answers
            return
        if concept is None:
            self.lane.drop()
            self._show(None)
            return

        self.headline.setText("Measuring…")
        measure = functools.partial(checking.measure, library, concept)
        self.lane.start(measure, self._show, lambda error: self.headline.setText(describe(error)))

    def follow(self, changes: Changes) -> None:
        super().follow(changes)
        if changes.results and changes.concept and self.isVisible() and not self.lane.busy:
            self._show(self._report)

    def _show(self, report: checking.GainReport | None) -> None:
        library, concept = self.session.library, self.session.concept
        self._report, prediction = report, library.results.prediction(concept.id) if concept else None
        self._show_words(prediction, report)
        self._show_concept(prediction, report)
        self._show_all([one for one in overview.standings(library) if one.actual and one.predicted_for_effort])

    def _show_words(self, prediction: Prediction | None, report: checking.GainReport | None) -> None:
        if report:
            self.headline.setText(f"Actual gain: {_with_range(report.points[-1].gain)}")
            detail = (
                f"Average precision (AP; 100 is a perfect ranking) went from {100 * report.seed_ap.value:.0f} with "
                f"your first labels alone to {100 * report.ap.value:.0f} ({100 * report.ap.low:.0f} to "
                f"{100 * report.ap.high:.0f}), judged by {report.checks} check photos."
            )
            if len(report.points) > 1:
                first, last = report.points[0].gain.value, report.points[-1].gain.value
                detail += f" The tags gave {points(first)} before any round, and the rounds {points(last - first)}."
        else:
            self.headline.setText("Actual gain is not measured yet")
            answers = [value for value in self.session.checks.values() if value is not None]
            detail = "Answer about 60 check photos to measure it. They never train anything."
            if 0 < len(answers) < checking.FEWEST_CHECKS:
                detail = f"{len(answers)} check photos are answered, and it takes at least {checking.FEWEST_CHECKS}."
            if len(answers) >= checking.FEWEST_CHECKS and not any(answers):
                detail = "None of the check photos shows the concept, so there is nothing to measure. Check some more."
        if prediction:
            hands_free, answered = (forecasting.expected_gain(prediction, count) for count in (0, 100))
            detail += (
                f"\nPredicted from the first labels: {_with_range(hands_free)} hands-free, and "
                f"{_with_range(answered)} after 100 answers. "
                f"The paper's simpler model says {points(prediction.forecasts['paper'])}."
            )
        self.detail.setText(detail)

    def _show_concept(self, prediction: Prediction | None, report: checking.GainReport | None) -> None:
        steps = [(point.round, point.answers) for point in report.points] if report else [(0, 0)]
        series = []
        if prediction:
            batch, (last, answers) = self.session.library.settings.batch_size, steps[-1]
            ahead = [(last + more, answers + more * batch) for more in range(1, 6 - last)]  # if every photo is answered
            rounds, efforts = zip(*steps, *ahead, strict=True)
            values, low, high = in_points([forecasting.expected_gain(prediction, effort) for effort in efforts])
            notes = [f"Predicted after {effort} answers" for effort in efforts]
            series.append(Series("Predicted", rounds, values, low, high, notes, colour=1, dashed=True))
        if report:
            values, low, high = in_points([point.gain for point in report.points])
            series.append(Series("Actual", [number for number, _ in steps], values, low, high, size=10))
        if series:
            series.append(Series("No gain", [0, max(series[0].x[-1], 1)], [0, 0], colour=-1, size=0, in_legend=False))
        self.by_round.show_series(
            series, "Label at least three photos yes and three no, and a prediction appears here."
        )

    def _show_all(self, measured: list[overview.ConceptSummary]) -> None:
        if not measured:
            self.scatter.show_series([], NEEDS_CHECKS)
            self.cumulative.show_series([], NEEDS_CHECKS)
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
