"""A picture on which a box can be dragged."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from salic_desktop.gui.widgets.cards import draw_outline
from salic_desktop.learning.pointing import Box
from salic_desktop.wording import tr

SMALLEST = 0.02  # of the picture's side; less is a click that slipped


class BoxView(QGraphicsView):
    dragged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.picture = self.scene().addPixmap(QPixmap())
        self.picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(tr("The photo"))
        self.box: Box | None = None
        self._takes_boxes = False
        self._start: QPointF | None = None

    def take_boxes(self, takes_boxes: bool) -> None:
        """Otherwise a drag moves the picture."""
        self._takes_boxes = takes_boxes
        self.setDragMode(QGraphicsView.DragMode.NoDrag if takes_boxes else QGraphicsView.DragMode.ScrollHandDrag)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if takes_boxes else Qt.CursorShape.OpenHandCursor)

    def show_box(self, box: Box | None) -> None:
        self.box = box
        self.viewport().update()

    def _share_at(self, event: QMouseEvent) -> QPointF:
        place, whole = self.mapToScene(event.position().toPoint()), self.picture.boundingRect()
        shares = place.x() / max(whole.width(), 1), place.y() / max(whole.height(), 1)
        return QPointF(*(min(max(share, 0), 1) for share in shares))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._takes_boxes and event.button() == Qt.MouseButton.LeftButton:
            self._start = self._share_at(event)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start is None:
            super().mouseMoveEvent(event)
            return
        area = QRectF(self._start, self._share_at(event)).normalized()
        is_box = min(area.width(), area.height()) >= SMALLEST
        self.show_box(Box(area.left(), area.top(), area.right(), area.bottom()) if is_box else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._start is None:
            super().mouseReleaseEvent(event)
            return
        self.mouseMoveEvent(event)
        self._start = None
        self.dragged.emit()

    def drawForeground(self, painter: QPainter, _rect: object) -> None:
        if self.box:
            draw_outline(painter, self.picture.boundingRect(), self.box)
