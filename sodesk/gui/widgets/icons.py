"""Small line drawings, in any colour: one for each section of a scenario, and those of the toolbar."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

ICON_PIXELS = 16

_PATHS = {
    "overview": "M2.5 2.5h4.5v4.5h-4.5zM9 2.5h4.5v4.5h-4.5zM2.5 9h4.5v4.5h-4.5zM9 9h4.5v4.5h-4.5z",
    "beliefs": "M1.5 13C5.5 13 5 3 8 3s2.5 10 6.5 10",
    "groups": "M2 3.5h7M6 8h8M3.5 12.5h7M5.5 2v3M10 6.5v3M7 11v3",
    "amounts": "M2 5v6M14 5v6M2 8h12M6.5 6.5v3",
    "trees": "M1.5 6h4v4h-4zM5.5 8l4-4.5h5M5.5 8l4 4.5h5",
    "searches": "M2.5 7a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M10.5 10.5l3.5 3.5",
    "runs": "M1.5 12l3.5-5l3 3.5l3-6.5l3.5 2.5",
    "plans": "M3.5 14V2.5h9.5l-2.5 3l2.5 3H3.5",
    "utilities": "M2 2v12h12M4.5 11.5C5.5 6.5 8.5 4.5 13.5 4",
    "lessons": "M8 4.5C6.5 3 4 3 1.5 3v9.5C4 12.5 6.5 12.5 8 14c1.5-1.5 4-1.5 6.5-1.5V3C12 3 9.5 3 8 4.5V14",
    "data": "M2 3h12v10H2zM2 6.5h12M6.5 3v10",
    "fault": "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
    "folded": "M6.5 4.5L10 8l-3.5 3.5",
    "unfolded": "M4.5 6.5L8 10l3.5-3.5",
    "command": "M3 4.5L6.5 8L3 11.5M8.5 12H13",
    "page": "M2 3h12v10H2zM2 6h12",
    "add": "M8 3v10M3 8h10",
    "open": "M1.5 3.5H6L7.5 5.5h7v7.5h-13z",
    "save": "M2.5 2.5h8.5l2.5 2.5v8.5h-11zM5 13.5v-4h6v4M5.5 2.5v3h4",
    "undo": "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
    "redo": "M10.5 3l3 3l-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
    "pin": "M5 2h6M6 2v4.5L3.5 10h9L10 6.5V2M8 10v4.5",
    "export": "M8 10V2M5 5l3-3l3 3M2.5 9v4.5h11V9",
    "present": "M4.5 2.5v11l9-5.5z",
}
"""As SVG's path data, on a square of `ICON_PIXELS`."""


@cache
def icon(name: str, colour: str, gap: int = 0) -> QIcon:
    """`gap` is empty width on its right, since a button sets its text hard against its icon."""
    drawing = QSvgRenderer(
        f'<svg viewBox="0 0 {ICON_PIXELS} {ICON_PIXELS}"><path d="{_PATHS[name]}" fill="none" stroke="{colour}" '
        'stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
    )
    result = QIcon()
    for scale in (1, 2):
        pixmap = QPixmap((ICON_PIXELS + gap) * scale, ICON_PIXELS * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter, QRectF(0, 0, pixmap.height(), pixmap.height()))
        result.addPixmap(pixmap)
    return result
