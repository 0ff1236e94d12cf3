"""A part of a panel that folds away under its title."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QLayout, QSizePolicy, QWidget

from sodesk.drawing.fonts import elided, font
from sodesk.gui.widgets.layout import column, escaped, holding
from sodesk.gui.widgets.scale import RADIUS, TEXT, TIGHT, WIDE

_HEADER_HEIGHT = 26
_OPEN_ARROW = (QPointF(-3.5, -1.5), QPointF(0, 2), QPointF(3.5, -1.5))
_FOLDED_ARROW = (QPointF(-1.5, -3.5), QPointF(2, 0), QPointF(-1.5, 3.5))


class _Header(QAbstractButton):
    def __init__(self) -> None:
        super().__init__(checkable=True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFont(font(TEXT, bold=True))

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.accessibleName()) + WIDE, _HEADER_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        box = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(QPen(palette.accent(), 2))
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), RADIUS, RADIUS)
            painter.setPen(QPen(palette.placeholderText(), 1.6, c=Qt.PenCapStyle.RoundCap))
            centre = QPointF(WIDE / 2 - 1, box.center().y())
            painter.drawPolyline(
                [centre + each for each in (_OPEN_ARROW if self.isChecked() else _FOLDED_ARROW)]
            )
            painter.setPen(palette.windowText().color())
            title, _ = elided(self.accessibleName(), TEXT, True, self.width() - WIDE)
            painter.drawText(box.adjusted(WIDE, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, title)


class Section(QWidget):
    """The essentials come first and start open. The rest start folded."""

    def __init__(self, title: str, *items: QWidget | QLayout, is_open: bool = False) -> None:
        super().__init__()
        self.header = _Header()
        self.body = holding(column(*items))
        self.body.setContentsMargins(0, 0, 0, TIGHT)
        layout = column(self.header, self.body)
        layout.setSpacing(TIGHT)
        self.setLayout(layout)
        self.set_title(title)
        self.header.toggled.connect(self.set_open)
        self.set_open(is_open)

    def set_title(self, title: str) -> None:
        self.header.setText(escaped(title))
        self.header.setAccessibleName(title)

    def set_open(self, is_open: bool) -> None:
        self.header.setChecked(is_open)
        self.body.setVisible(is_open)


def unfold_to(widget: QWidget) -> None:
    """Open every section that the widget is in."""
    holder: QWidget | None = widget
    while holder is not None:
        if isinstance(holder, Section):
            holder.set_open(True)
        holder = holder.parentWidget()
