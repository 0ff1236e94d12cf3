"""The widget that shows a scene. Its axes and its marks paint themselves."""

import html
from typing import Any

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QMarginsF,
    QPoint,
    QPointF,
    QRectF,
    QSignalBlocker,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPalette,
    QWheelEvent,
)
from PySide6.QtWidgets import QGridLayout, QScrollBar, QWidget

from sodesk.drawing.marks import Handle
from sodesk.drawing.qt.axes import Axes, Fit
from sodesk.drawing.qt.painter import Painter, PlacedText
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import DARK, LIGHT, Theme

GLIDE_MILLISECONDS = 200
_DIMMING_MILLISECONDS = 80
"""A scene that is out of date for less than this is not dimmed, which would only flicker."""
_HANDLE_BOX = QRectF(-11, -11, 22, 22)
"""In pixels, about a handle: where the pointer can take it."""
_SCROLL_STEP = 30
_READING_MARGINS = QMarginsF(150, 30, 70, 30)
"""A place is well inside the view if it is this far from the edges. A node's label lies to its left."""
_SHORT_SCROLL = 100
"""A place that is more pixels out of view than this is brought to the middle."""
_ZOOM_A_NOTCH = 1.2
_WHEEL_NOTCH = 120
"""In the eighths of a degree that Qt reports."""

Target = tuple[QRectF, str]
"""A box that answers to the pointer, and its key."""


def theme_of(widget: QWidget) -> Theme:
    """By the colour of rules. A style sheet may have changed the widget's ground and its text."""
    return DARK if widget.palette().color(QPalette.ColorRole.Mid).lightness() < 128 else LIGHT


def _scroll_between(bar: QScrollBar, pixel: float, low: float, high: float) -> None:
    outside = pixel - min(max(pixel, low), high)
    shift = outside if abs(outside) < _SHORT_SCROLL else pixel - (low + high) / 2
    bar.setValue(bar.value() + round(shift))


def _nearest(targets: list[Target], position: QPointF) -> str | None:
    """Of the targets that hold a position, the key of the one whose centre is nearest."""
    holding = [
        ((box.center() - position).manhattanLength(), key) for box, key in targets if box.contains(position)
    ]
    return min(holding)[1] if holding else None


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
        from sodesk.drawing.qt.plot import Plot  # pyqtgraph is slow to load, and the gallery needs none

        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 140)
        self.scene: Scene | None = None
        self.dimmed = False
        self._dimmer = QTimer(self, interval=_DIMMING_MILLISECONDS, singleShot=True)
        self._dimmer.timeout.connect(self._dim_now)
        self._before: Scene | None = None
        """Where a glide starts."""
        self._shown: Scene | None = None
        """The scene, or a frame of the glide to it."""
        self._painter: Painter | None = None
        self._texts: list[str] = []
        self.pinned: Scene | None = None
        self._held: str | None = None
        """The key of the handle that is being dragged."""
        self._pressed: QPointF | None = None
        self._pointer: QPointF | None = None
        self._zooms = False
        self._plot = Plot(self, self._paint_marks)
        self._axes = Axes(self._plot.rect)
        self._bars = QScrollBar(Qt.Orientation.Horizontal), QScrollBar(Qt.Orientation.Vertical)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._plot, 0, 0)
        for bar, place in zip(self._bars, ((1, 0), (0, 1)), strict=True):
            layout.addWidget(bar, *place)
            bar.hide()
            bar.setSingleStep(_SCROLL_STEP)
            bar.valueChanged.connect(self._fit)
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._step)
        self._plot.resized.connect(self._fit)
        self._plot.restyle(theme_of(self))

    def show_scene(self, scene: Scene, glide: bool = False) -> None:
        before = self._shown
        self._glide.stop()
        self.scene = scene
        self._before = before
        self.dimmed = False
        self._dimmer.stop()
        if before is None or before.subject != scene.subject:
            for bar in self._bars:
                bar.setValue(0)
            self._step(1.0)
        elif glide and self.isVisible():
            self._glide.start()
        else:
            self._zooms = before.y.least_pixels != scene.y.least_pixels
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
            self._step(self._glide.currentValue() if self._is_gliding else 1.0)

    def dim(self) -> None:
        """Show that the scene is out of date, unless a new one comes in a moment."""
        if not self.dimmed and not self._dimmer.isActive():
            self._dimmer.start()

    def _dim_now(self) -> None:
        self.dimmed = True
        self._plot.viewport().update()

    @property
    def has_selection(self) -> bool:
        """Whether some part of the picture is selected, so that what is typed is meant for it."""
        return False

    @property
    def _is_gliding(self) -> bool:
        return self._glide.state() != QVariantAnimation.State.Stopped

    def settle(self) -> None:
        """End any glide."""
        if self._is_gliding:
            self._glide.stop()
            self._step(1.0)

    def texts(self) -> list[str]:
        """Every text that the picture shows but for its ticks, once it has settled."""
        self.settle()
        self.grab()
        return self._texts

    @property
    def axis_texts(self) -> list[PlacedText]:
        """The axes' titles and the labels of their ticks, as they were last painted."""
        return self._axes.placed

    @property
    def mark_texts(self) -> list[PlacedText]:
        """Those within the axes, as they were last painted."""
        return self._painter.placed if self._painter else []

    @property
    def plot_area(self) -> QRectF:
        """Without the axes."""
        return self._axes.area_for(self._shown.x, self._shown.y) if self._shown else QRectF()

    def point_of(self, x: float, y: float) -> QPoint:
        return self._axes.transform.map(QPointF(x, y)).toPoint()

    def box_of(self, key: str) -> QRectF | None:
        """Of a handle, or of something clickable that is in view."""
        self.texts()
        return next((box for box, name in self.targets() if name == key), None)

    def place_of(self, key: str) -> QPoint:
        box = self.box_of(key)
        assert box is not None, key
        return box.center().toPoint()

    def key_at(self, position: QPointF) -> str | None:
        return _nearest(self.targets(), position)

    def reveal(self, x: float, y: float) -> None:
        """Scroll, if need be, until a place is well inside the view."""
        inside = self.plot_area.marginsRemoved(_READING_MARGINS)
        at = self._axes.transform.map(QPointF(x, y))
        across, down = self._bars
        _scroll_between(across, at.x(), inside.left(), inside.right())
        _scroll_between(down, at.y(), inside.top(), inside.bottom())

    def _step(self, share: float) -> None:
        scene = self.scene.holding(self.pinned) if self.scene else None
        self._shown = scene.between(self._before, share) if scene and self._before and share < 1 else scene
        self._fit()

    def keep_room_for_scroll_bar(self) -> None:
        """So that stacked pictures line up, whichever of them scrolls."""
        down = self._bars[1]
        policy = down.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        down.setSizePolicy(policy)

    def _fit(self, *_: Any) -> None:
        """Scale the scene to the widget, as far as its axes allow. The scroll bars make up the rest."""
        self._plot.viewport().update()
        scene = self._shown
        if scene is None or self._held:  # axes hold still during a drag
            return
        across, down = self._axes.fit(scene, self.scene or scene)  # or the picture would shake during a glide
        left = self._fit_bar(self._bars[0], across, self._axes.transform.m11())
        top = self._fit_bar(self._bars[1], down, -self._axes.transform.m22())
        self._axes.place(scene, across, down, (left, top))

    def _fit_bar(self, bar: QScrollBar, fit: Fit, old_scale: float) -> int:
        """Returns the pixels by which it is scrolled."""
        with QSignalBlocker(bar):
            middle = bar.value() + fit.room / 2
            bar.setRange(0, max(0, round(-fit.spare)))
            bar.setPageStep(round(fit.room))
            if self._zooms and old_scale:  # about the middle of the view
                bar.setValue(round(middle * fit.scale / abs(old_scale) - fit.room / 2))
        bar.setVisible(bar.maximum() > 1)
        return bar.value()

    def _paint_marks(self, qt: QPainter) -> None:
        scene = self._shown
        if scene is None:
            return
        self._painter = painter = self._axes.paint(qt, scene, self.pinned, theme_of(self))
        area = painter.area
        self._texts = [*self._axes.titles, *painter.texts]
        reading = scene.read_off(*self._data_at(self._pointer)) if self._pointer and scene.read_off else ""
        if self._pointer and reading:
            Painter(qt, self._axes.transform, area, painter.theme).text(
                self._pointer + QPointF(14, -8), reading, anchor=(0, 1), crowding="move", backed=True
            )
            self._texts.append(reading)
        if self.dimmed:
            qt.fillRect(area, painter.colour("paper", 0.6))

    def _data_at(self, position: QPointF) -> tuple[float, float]:
        scale = self._axes.transform
        return (position.x() - scale.dx()) / scale.m11(), (position.y() - scale.dy()) / scale.m22()

    def targets(self) -> list[Target]:
        """The handles, and whatever clickable was last painted."""
        return [*self._handles(), *(self._painter.targets if self._painter else ())]

    def _handles(self) -> list[Target]:
        marks = self._shown.marks if self._shown else ()
        return [
            (_HANDLE_BOX.translated(self._axes.transform.map(QPointF(mark.x, mark.y))), mark.key)
            for mark in marks
            if isinstance(mark, Handle)
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        position = event.position()
        self._pressed = position
        self._held = _nearest(self._handles(), position)
        if self._held:
            return
        key = self.key_at(position)
        if key is None:
            self.pointed.emit(*self._data_at(position))
        else:
            self.clicked.emit(key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        key = self.key_at(event.position())
        if key is None or _nearest(self._handles(), event.position()):
            self.mousePressEvent(event)
        else:
            self.double_clicked.emit(key)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        self._pointer = None
        if not event.buttons():  # a dialog may have taken the release
            self.mouseReleaseEvent(event)
        if self._held:
            self.dragged.emit(self._held, *self._data_at(position))
        elif self._pressed:
            moved = position - self._pressed
            self._pressed = position
            self._pull(moved.x(), moved.y())
        else:
            self._pointer = position
            live = self.key_at(position) is not None
            self.setCursor(Qt.CursorShape.PointingHandCursor if live else Qt.CursorShape.ArrowCursor)
            self._offer_whole_text(position)
            if self._shown and self._shown.read_off:
                self._plot.viewport().update()

    def _offer_whole_text(self, position: QPointF) -> None:
        """As a tooltip, of a text that was cut short."""
        texts = (*self.axis_texts, *self.mark_texts)
        whole = next((each.whole for each in texts if each.is_cut_short and each.box.contains(position)), "")
        self.setToolTip(f"<p>{html.escape(whole)}</p>" if whole else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held = self._held
        self._held = None
        self._pressed = None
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
            self.zoomed.emit(_ZOOM_A_NOTCH ** (event.angleDelta().y() / _WHEEL_NOTCH))
            return
        for bar, turned in zip(self._bars, (event.angleDelta().x(), event.angleDelta().y()), strict=True):
            bar.setValue(bar.value() - turned // 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows = {
            Qt.Key.Key_Left: (_SCROLL_STEP, 0),
            Qt.Key.Key_Right: (-_SCROLL_STEP, 0),
            Qt.Key.Key_Up: (0, _SCROLL_STEP),
            Qt.Key.Key_Down: (0, -_SCROLL_STEP),
        }
        if pull := arrows.get(Qt.Key(event.key())):
            self._pull(*pull)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_glide"):
            self._plot.restyle(theme_of(self))
