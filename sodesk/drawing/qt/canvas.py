"""The widget that shows a scene. pyqtgraph gives the axes and the mapping; the marks paint themselves."""

from typing import Any

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPoint,
    QPointF,
    QRectF,
    QSignalBlocker,
    Qt,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPalette,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGridLayout, QScrollBar, QWidget

from sodesk.drawing.marks import Handle
from sodesk.drawing.qt.marks import paint_all
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import DARK, LIGHT, Theme

GLIDE_MILLISECONDS = 200


def theme_of(widget: QWidget) -> Theme:
    return DARK if widget.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


class Canvas(QWidget):
    dragged = Signal(str, float, float)
    """A handle's key, and where the pointer has taken it."""
    dropped = Signal(str)
    clicked = Signal(str)
    double_clicked = Signal(str)
    zoomed = Signal(float)
    """The wheel was turned with Ctrl held, by this factor."""
    pointed = Signal(float, float)
    """A click on nothing in particular, at this place."""
    pulled = Signal(float, float)
    """The picture itself was dragged, or nudged with an arrow key, by these pixels."""

    def __init__(self, name: str) -> None:
        from sodesk.drawing.qt.axes import Plot

        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 140)
        self.scene: Scene | None = None
        self.dimmed = False
        self._before: Scene | None = None
        self._shown: Scene | None = None
        self._painter: Painter | None = None
        self.pinned: Scene | None = None
        self._held: str | None = None
        self._pressed: QPointF | None = None
        self._pointer: QPointF | None = None
        self._transform, self._zooms = QTransform(), False
        self._plot = Plot(self, self._paint_marks)
        self._bars = QScrollBar(Qt.Orientation.Horizontal), QScrollBar(Qt.Orientation.Vertical)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._plot, 0, 0)
        for bar, place in zip(self._bars, ((1, 0), (0, 1)), strict=True):
            layout.addWidget(bar, *place)
            bar.hide()
            bar.setSingleStep(30)
            bar.valueChanged.connect(self._fit)
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._step)
        self._plot.sigDeviceRangeChanged.connect(self._fit)
        self._plot.restyle(theme_of(self))

    def show_scene(self, scene: Scene, glide: bool = False) -> None:
        same = self._shown is not None and self._shown.subject == scene.subject
        self._glide.stop()
        self.scene, self._before, self.dimmed = scene, self._shown, False
        for bar in () if same else self._bars:
            bar.setValue(0)
        if glide and same and self.isVisible():
            self._glide.start()
        else:
            self._zooms = (
                same and self._before is not None and self._before.y.least_pixels != scene.y.least_pixels
            )
            self._step(1.0)
            self._zooms = False

    def show_if_any(self, scene: Scene | None, glide: bool) -> None:
        self.setVisible(scene is not None)
        if scene:
            self.show_scene(scene, glide)

    def show_pinned(self, pinned: Scene | None) -> None:
        """Show another scene's curves as ghosts."""
        if pinned is not self.pinned:
            self.pinned = pinned
            self._plot.viewport().update()

    def paint_on(self, qt: QPainter) -> None:
        self._plot.render(qt, QRectF(self._plot.rect()), self._plot.rect())

    def dim(self) -> None:
        """Show that the scene is out of date."""
        self.dimmed = True
        self._plot.viewport().update()

    def settle(self) -> None:
        """End any glide."""
        self._glide.stop()
        self._step(1.0)

    def texts(self) -> list[str]:
        """Every text that the picture shows, once it has settled."""
        self.settle()
        self.grab()
        return self._painter.texts if self._painter else []

    @property
    def plot_area(self) -> QRectF:
        """Without the axes."""
        return self._plot.area_for(self._shown.x, self._shown.y) if self._shown else QRectF()

    def point_of(self, x: float, y: float) -> QPoint:
        return self._transform.map(QPointF(x, y)).toPoint()

    def box_of(self, key: str) -> QRectF | None:
        """Of a handle, or of something clickable that is in view."""
        self.texts()
        return next((box for box, name in self._spots() if name == key), None)

    def place_of(self, key: str) -> QPoint:
        box = self.box_of(key)
        assert box is not None, key
        return box.center().toPoint()

    def key_at(self, position: QPointF) -> str | None:
        return self._hit(self._spots(), position)

    def reveal(self, x: float, y: float) -> None:
        """Scroll, if need be, until a place is well inside the view."""
        area, at = self.plot_area, self._transform.map(QPointF(x, y))
        for bar, now, low, high in zip(
            self._bars,
            (at.x(), at.y()),
            (area.left() + 150, area.top() + 30),
            (area.right() - 70, area.bottom() - 30),
            strict=True,
        ):
            short = now - min(max(now, low), high)
            bar.setValue(bar.value() + round(short if abs(short) < 100 else now - (low + high) / 2))

    def _step(self, share: float) -> None:
        self._shown = (
            self.scene.between(self._before, share)
            if self.scene and self._before and share < 1
            else self.scene
        )
        self._fit()

    def _fit(self, *_: Any) -> None:
        self._plot.viewport().update()
        scene, area = self._shown, self.plot_area
        if scene is None or self._held:  # axes hold still during a drag
            return
        left, top, right, bottom = scene.margins
        axes, rooms = (
            (scene.x, scene.y),
            (max(area.width() - left - right, 9), max(area.height() - top - bottom, 9)),
        )
        spans = [axis.high - axis.low for axis in axes]
        scales = [
            min(max(room / span, axis.least_pixels), axis.most_pixels)
            for axis, room, span in zip(axes, rooms, spans, strict=True)
        ]
        scales = [min(scales)] * 2 if scene.square else scales
        shifts = []
        earlier = self._transform.m11(), self._transform.m22()
        for bar, room, span, scale, before in zip(self._bars, rooms, spans, scales, earlier, strict=True):
            spare = room - span * scale
            with QSignalBlocker(bar):
                middle = bar.value() + room / 2
                bar.setRange(0, max(0, round(-spare)))
                bar.setPageStep(round(room))
                if self._zooms and before:  # about the middle of the view
                    bar.setValue(round(middle * scale / abs(before) - room / 2))
            bar.setVisible(bar.maximum() > 1)
            shifts.append(max(spare, 0) / 2 - bar.value())
        x, y = scene.x.low - (left + shifts[0]) / scales[0], scene.y.high + (top + shifts[1]) / scales[1]
        self._transform = QTransform(
            scales[0], 0, 0, -scales[1], area.left() - x * scales[0], area.top() + y * scales[1]
        )
        ends = ((x, x + area.width() / scales[0]), (y - area.height() / scales[1], y))
        self._plot.show_axes(scene.x, scene.y, ends)

    def _paint_marks(self, qt: QPainter) -> None:
        scene, area = self._shown, self.plot_area
        if scene is None:
            return
        qt.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        qt.setClipRect(self._plot.rect())  # an SVG file would keep the last clip, even after a restore
        outer = Painter(qt, self._transform, QRectF(self._plot.rect()), theme_of(self))
        outer.text(QPointF(area.center().x(), area.bottom() + 32), scene.x.title, "soft", width=area.width())
        qt.save()
        qt.translate(0, area.center().y())
        qt.rotate(-90)
        outer.text(QPointF(0, 10), scene.y.title, "soft", width=area.height())
        qt.restore()
        qt.setClipRect(area.adjusted(0, 0, 0, 7 * bool(scene.x.title)))
        self._painter = painter = Painter(qt, self._transform, area, outer.theme)
        painter.texts += filter(None, outer.texts)
        if self.pinned:
            paint_all(scene.ghosts(self.pinned), painter)
        paint_all(scene.marks, painter)
        if self._pointer and scene.read_off and (reading := scene.read_off(*self._data_at(self._pointer))):
            Painter(qt, self._transform, area, painter.theme).text(
                self._pointer + QPointF(14, -8), reading, anchor=(0, 1), crowding="move", backed=True
            )
            painter.texts.append(reading)
        if self.dimmed:
            qt.fillRect(area, painter.colour("paper", 0.6))

    def _data_at(self, position: QPointF) -> tuple[float, float]:
        scale = self._transform
        return (position.x() - scale.dx()) / scale.m11(), (position.y() - scale.dy()) / scale.m22()

    def _spots(self) -> list[tuple[QRectF, str]]:
        return [*self._handles(), *(self._painter.targets if self._painter else ())]

    def _handles(self) -> list[tuple[QRectF, str]]:
        handles = [mark for mark in (self._shown.marks if self._shown else ()) if isinstance(mark, Handle)]
        return [
            (QRectF(-11, -11, 22, 22).translated(self._transform.map(QPointF(h.x, h.y))), h.key)
            for h in handles
        ]

    @staticmethod
    def _hit(spots: list[tuple[QRectF, str]], position: QPointF) -> str | None:
        near = [
            ((box.center() - position).manhattanLength(), key) for box, key in spots if box.contains(position)
        ]
        return min(near)[1] if near else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position()
            self._held = self._hit(self._handles(), event.position())
            if not self._held and (key := self.key_at(event.position())) is not None:
                self.clicked.emit(key)
            elif not self._held:
                self.pointed.emit(*self._data_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        key = None if self._hit(self._handles(), event.position()) else self.key_at(event.position())
        self.mousePressEvent(event) if key is None else self.double_clicked.emit(key)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, self._pointer = event.position(), None
        if not event.buttons():  # a dialog may have taken the release
            self.mouseReleaseEvent(event)
        if self._held:
            self.dragged.emit(self._held, *self._data_at(position))
        elif self._pressed:
            moved, self._pressed = position - self._pressed, position
            self._pull(moved.x(), moved.y())
        else:
            self._pointer = position
            live = self._hit(self._spots(), position) is not None
            self.setCursor(Qt.CursorShape.PointingHandCursor if live else Qt.CursorShape.ArrowCursor)
            if self._shown and self._shown.read_off:
                self._plot.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held, self._pressed = self._held, None, None
        if held:
            self.dropped.emit(held)
            self._fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._plot.viewport().update()

    def _pull(self, across: float, down: float) -> None:
        for bar, pixels in zip(self._bars, (across, down), strict=True):
            bar.setValue(bar.value() - round(pixels))
        self.pulled.emit(across, down)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(1.2 ** (event.angleDelta().y() / 120))
            return
        for bar, turned in zip(self._bars, (event.angleDelta().x(), event.angleDelta().y()), strict=True):
            bar.setValue(bar.value() - turned // 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows = {
            Qt.Key.Key_Left: (30, 0),
            Qt.Key.Key_Right: (-30, 0),
            Qt.Key.Key_Up: (0, 30),
            Qt.Key.Key_Down: (0, -30),
        }
        if pull := arrows.get(Qt.Key(event.key())):
            self._pull(*pull)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_glide"):
            self._plot.restyle(theme_of(self))
