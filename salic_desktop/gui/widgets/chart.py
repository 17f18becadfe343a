"""A pyqtgraph plot that follows the theme, says what is under the mouse, and exports itself."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QGraphicsEllipseItem, QSizePolicy, QToolTip, QWidget

from salic_desktop.atomic import write_atomically
from salic_desktop.gui import theme
from salic_desktop.gui.basics import button, column, label, row, tip
from salic_desktop.photos import tables
from salic_desktop.wording import tr

Numbers = Sequence[float] | np.ndarray
REACH = 14  # pixels within which the mouse is on a point
RING = 8  # the radius around a marked point, in pixels
SYMBOLS = "o", "s", "t", "d", "t1", "p", "star", "h"
FORMATS = {"PNG picture (*.png)": ".png", "SVG drawing (*.svg)": ".svg", "CSV table (*.csv)": ".csv"}


@dataclass(frozen=True)
class Series:
    name: str
    x: Numbers
    y: Numbers
    low: Numbers | None = None
    high: Numbers | None = None
    notes: Sequence[str] = ()  # what each point is
    colour: int = 0  # an index into the theme's series; the last is grey
    line: bool = True
    dashed: bool = False
    size: int = 7  # of the markers
    symbol: str = ""  # pyqtgraph's name; by default each colour has its own
    in_legend: bool = True

    @property
    def look(self) -> tuple[object, ...]:
        return self.name, self.colour, self.line, self.dashed, self.size, self.symbol, self.in_legend


class Chart(QWidget):
    clicked = Signal(str, int)  # a series' name, and the index of its point

    def __init__(self, title: str, x_label: str, y_label: str, compact: bool = False) -> None:
        super().__init__()
        self.series: list[Series] = []
        self._items: list[pg.PlotDataItem] = []  # one for each series
        self._labels, self._empty, self._named_points = (x_label, y_label), "", False
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setAccessibleName(title)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setAntialiasing(True)
        self.plot.getPlotItem().setContentsMargins(4, 8, 10, 4)
        self.plot.setMinimumHeight(130)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._legend = pg.LegendItem(colCount=4, horSpacing=12, verSpacing=-6)
        if not compact:
            self.plot.getPlotItem().layout.addItem(self._legend, 4, 1)
        self.ring = QGraphicsEllipseItem(-RING, -RING, 2 * RING, 2 * RING)
        self.ring.setFlag(self.ring.GraphicsItemFlag.ItemIgnoresTransformations)
        self.ring.hide()
        self.plot.getViewBox().addItem(self.ring, ignoreBounds=True)
        self.ring.setZValue(1000)
        self.plot.scene().sigMouseMoved.connect(self._hover)
        self.plot.scene().sigMouseClicked.connect(self._click)
        self.title, self._message = label(title, "heading", wrap=True), label(look="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plot.setLayout(column(self._message, margin=30))
        self._export = button(tr("Export…"), self._ask_to_export, hint=tr("As PNG, SVG or CSV"))
        self.setLayout(column(row((self.title, 1), self._export), (self.plot, 1)))
        self._export.setVisible(not compact)

    def show_series(self, series: Sequence[Series], empty: str = "", named_points: bool = False) -> None:
        before, plain = self.series, not (named_points or self._named_points)
        self.series, self._empty, self._named_points = list(series), empty, named_points
        plain &= all(one.low is None for one in (*before, *series))
        if series and plain and [one.look for one in before] == [one.look for one in series]:
            self._move_points(before)
        else:
            self._draw()

    def mark(self, point: tuple[float, float] | None) -> None:
        self.ring.setVisible(point is not None)
        if point:
            self.ring.setPos(*point)

    def _move_points(self, before: list[Series]) -> None:
        """Several times quicker than making the plot's items again."""
        for item, old, new in zip(self._items, before, self.series, strict=True):
            if not (np.array_equal(old.x, new.x) and np.array_equal(old.y, new.y)):
                item.setData(np.asarray(new.x, float), np.asarray(new.y, float))
        self._space_ticks()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_export"):
            self._draw()

    def _draw(self) -> None:
        c = theme.colours()
        self.plot.clear()
        self._legend.clear()
        self._legend.setLabelTextColor(c.text)
        self.plot.setBackground(c.surface)
        self.ring.setPen(pg.mkPen(c.accent, width=2.5))
        self._message.setText("" if self.series else self._empty)
        self._export.setEnabled(bool(self.series))
        for side, text in zip(("bottom", "left"), self._labels, strict=True):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(c.line)
            axis.setTextPen(c.muted)
            axis.setLabel(html.escape(text), color=c.muted)
            axis.setStyle(maxTickLevel=1)
            axis.setVisible(bool(self.series))
        self.plot.showGrid(x=True, y=True, alpha=0.35)
        self._items = [self._draw_series(series, c) for series in self.series]
        self._space_ticks()

    def _space_ticks(self) -> None:
        places = np.concatenate([[0], *(series.x for series in self.series)])
        counts_a_few = (places % 1 == 0).all() and places.max() <= 12
        self.plot.getAxis("bottom").setTickSpacing(levels=[(1, 0)] if counts_a_few else None)

    def _draw_series(self, series: Series, c: theme.Colours) -> pg.PlotDataItem:
        colour, x, y = (
            QColor(c.series[series.colour % len(c.series)]),
            np.asarray(series.x, float),
            np.asarray(series.y, float),
        )
        faint = QColor(colour)
        faint.setAlpha(40 if series.line else 110)
        if series.low is not None and series.high is not None:
            low, high = np.asarray(series.low, float), np.asarray(series.high, float)
            if series.line and len(x) > 1:
                self.plot.addItem(pg.FillBetweenItem(pg.PlotDataItem(x, low), pg.PlotDataItem(x, high), brush=faint))
            else:
                self.plot.addItem(pg.ErrorBarItem(x=x, y=y, top=high - y, bottom=y - low, pen=pg.mkPen(colour)))
        style = Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine
        item = self.plot.plot(
            x,
            y,
            pen=pg.mkPen(colour, width=2 if series.size else 1.2, style=style) if series.line else None,
            symbol=(series.symbol or SYMBOLS[max(series.colour, 0) % len(SYMBOLS)]) if series.size else None,
            symbolSize=series.size,
            symbolPen=None,
            symbolBrush=colour if series.size > 4 else faint,
            antialias=True,
            dynamicRangeLimit=None,  # which would lay the points out again whenever the range changes
        )
        if series.in_legend:
            self._legend.addItem(item, html.escape(series.name))
        for rank, index in enumerate(np.argsort(x) if self._named_points and series.notes else []):
            corner = (0, 0) if rank % 2 else (1, 1)  # neighbours' names go opposite ways
            self.plot.addItem(text := pg.TextItem(series.notes[index][:20], c.text, anchor=corner), ignoreBounds=True)
            text.setPos(x[index], y[index])
        return item

    def point_at(self, place: QPointF) -> tuple[Series, int] | None:
        view, best = self.plot.getViewBox(), None
        at, (x_unit, y_unit), nearest = view.mapSceneToView(place), view.viewPixelSize(), float(REACH)
        for series in self.series:
            if len(series.x) and (series.in_legend or series.notes):
                distances = np.hypot((np.asarray(series.x) - at.x()) / x_unit, (np.asarray(series.y) - at.y()) / y_unit)
                if distances.min() < nearest:
                    best, nearest = (series, int(distances.argmin())), float(distances.min())
        return best

    def describe(self, series: Series, index: int) -> str:
        name = series.notes[index] if series.notes else series.name
        text = f"{name}. {self._labels[0]}: {series.x[index]:.3g}. {self._labels[1]}: {series.y[index]:.3g}"
        if series.low is not None and series.high is not None:
            return tr("{point} ({low:.3g} to {high:.3g})", point=text, low=series.low[index], high=series.high[index])
        return text

    def _hover(self, place: QPointF) -> None:
        point = self.point_at(place)
        QToolTip.showText(QCursor.pos(), tip(self.describe(*point)) if point else "", self.plot)

    def _click(self, event: pg.GraphicsScene) -> None:
        if point := self.point_at(event.scenePos()):
            self.clicked.emit(point[0].name, point[1])

    def _ask_to_export(self) -> None:
        name, kind = QFileDialog.getSaveFileName(self, tr("Export the chart"), "chart", ";;".join(FORMATS))
        if name:
            path = Path(name)
            self.export(path if path.suffix.lower() in FORMATS.values() else Path(name + FORMATS.get(kind, ".png")))

    def export(self, path: Path) -> None:
        if path.suffix.lower() == ".csv":
            rows = []
            for one in self.series:
                blank = [None] * len(one.x)
                columns = [blank if values is None else values for values in (one.x, one.y, one.low, one.high)]
                rows += [(one.name, *cells) for cells in zip(one.notes or blank, *columns, strict=True)]
            tables.write_table(path, ["series", "point", *self._labels, "low", "high"], rows)
            return
        content = QBuffer()
        content.open(QBuffer.OpenModeFlag.WriteOnly)
        if path.suffix.lower() == ".svg":
            drawing, frame = QSvgGenerator(), QRectF(self.plot.rect())
            drawing.setOutputDevice(content)
            drawing.setViewBox(frame)
            drawing.setResolution(self.logicalDpiX())
            with QPainter(drawing) as painter:
                painter.fillRect(frame, QColor(theme.colours().surface))
                self.plot.scene().render(painter, frame, self.plot.sceneRect())
        else:
            self.plot.grab().save(content, "PNG")
        write_atomically(path, bytes(content.data().data()))
