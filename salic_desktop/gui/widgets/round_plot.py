"""For a study: where a round's photos lie by P(S|V) and P(S|T)."""

import numpy as np
from PySide6.QtCore import Signal

from salic_desktop.gui.basics import tip
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.store.concepts import Suggestion
from salic_desktop.wording import tr

SIDES = {tr("Suggested yes"): True, tr("Suggested no"): False}
HINT = tr("The ring is this photo, and curves join equal P(S|V,T). Click a marker to go to its photo.")


class RoundPlot(Chart):
    photo_clicked = Signal(list)

    def __init__(self, session: Session) -> None:
        super().__init__(tr("This round: ▲ yes, ▼ no"), "P(S|V)", "P(S|T)", compact=True)
        self._session = session
        self._plotted: object = None
        self.setToolTip(tip(HINT))
        self.clicked.connect(self._pick)

    def show_round(self, current: Suggestion | None) -> None:
        session = self._session
        if self._plotted != (session.scores, session.page):
            self._plotted = session.scores, session.page
            self._plot()
        self.mark((current.p_v, current.p_t) if current else None)

    def _plot(self) -> None:
        scores, v = self._session.scores, np.linspace(0.005, 0.995, 80)
        series = []
        for level in 0.25, 0.5, 0.75, 0.9:  # Eq. 4, solved for P(S|T)
            t = level * (1 - v) / (level * (1 - v) + (1 - level) * v)
            series.append(Series("", v, t, colour=-1, dashed=True, size=0, in_legend=False))
        p_v, p_t = (scores.p_v, scores.p_t) if scores else (np.zeros(0), np.zeros(0))
        series.append(Series(tr("Pool"), p_v, p_t, colour=-1, line=False, size=3, in_legend=False))
        for (name, side), colour, symbol in zip(SIDES.items(), (2, 1), ("t1", "t"), strict=True):
            items = [item for item in self._session.page if item.positive == side]
            x, y = [item.p_v for item in items], [item.p_t for item in items]
            series.append(Series(name, x, y, colour=colour, line=False, size=9, symbol=symbol))
        self.show_series(series)
        self.plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)

    def _pick(self, name: str, index: int) -> None:
        self.photo_clicked.emit([[item.photo for item in self._session.page if item.positive == SIDES[name]][index]])
