"""A scene in small, with no words."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap, QTransform

from sodesk.drawing.qt.marks import paint
from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import Theme

_ROWS = 6
"""Of a picture that scrolls through many."""
_SHRINK = 0.6
"""Of pens and dots."""
_MARGIN = 7


def thumbnail(scene: Scene, size: QSizeF, ratio: float, theme: Theme) -> QPixmap:
    pixmap = QPixmap((size * ratio).toSize())
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    area = QRectF(0, 0, size.width() / _SHRINK, size.height() / _SHRINK)
    if scene.x.title and scene.y.least_pixels and scene.y.high - scene.y.low > _ROWS:
        scene = replace(scene, y=replace(scene.y, low=scene.y.high - _ROWS))
    across = (area.width() - 2 * _MARGIN) / (scene.x.high - scene.x.low)
    down = (area.height() - 2 * _MARGIN) / (scene.y.high - scene.y.low)
    if scene.square:
        across = down = min(across, down)
    transform = QTransform().translate(area.center().x(), area.center().y()).scale(across, -down)
    transform.translate(-(scene.x.low + scene.x.high) / 2, -(scene.y.low + scene.y.high) / 2)
    with QPainter(pixmap) as qt:
        qt.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        qt.scale(_SHRINK, _SHRINK)
        painter = Painter(qt, transform, area, theme, wordless=True)
        for mark in scene.marks:
            paint(mark, painter)
    return pixmap
