"""The first page: the examples, and a way to start from nothing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QPaintEvent, QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy

from sodesk.files import scenarios
from sodesk.files.scenarios import Source
from sodesk.gui.layout import button, column, holding, row, text_label
from sodesk.gui.registry import SECTIONS
from sodesk.pictures.canvas import theme_of
from sodesk.pictures.theme import Theme
from sodesk.pictures.thumbnail import thumbnail

_ACROSS = 3
_PICTURE = QSize(112, 84)


class _Card(QPushButton):
    """Its picture is drawn just after the card is first seen, so that the window opens sooner."""

    def __init__(self, source: Source, action: Callable[[], object]) -> None:
        super().__init__(autoDefault=True)  # so that Enter opens the card in focus
        self.setAccessibleName(source.scenario.title)
        self.clicked.connect(lambda: action())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumHeight(104)
        self._source, self.picture = source, QLabel()
        self._theme: Theme | None = None
        self.picture.setFixedSize(_PICTURE)
        heading = text_label(source.scenario.title, 14, bold=True)
        heading.setForegroundRole(QPalette.ColorRole.Link)
        summary = " ".join(source.scenario.notes.strip().partition("\n\n")[0].split())
        layout = row(self.picture, (column(heading, text_label(summary, 12), None), 1))
        layout.setContentsMargins(8, 9, 8, 6)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._theme != theme_of(self):
            self._theme = theme_of(self)
            QTimer.singleShot(0, self, self._draw)

    def _draw(self) -> None:
        section, _, name = self._source.view.selected.partition(".")
        if picture := SECTIONS[section].picture:
            scene = picture(self._source.scenario, name)
            self.picture.setPixmap(
                thumbnail(scene, QSizeF(_PICTURE), self.devicePixelRatioF(), theme_of(self))
            )


class Gallery(QScrollArea):
    def __init__(
        self, open_example: Callable[[str], object], new: Callable[[], object], browse: Callable[[], object]
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.new, self.browse = button("New scenario", new), button("Open a file…", browse)
        self.cards: dict[str, QPushButton] = {}
        grids = {section: QGridLayout() for section in SECTIONS}
        for name in scenarios.examples():
            source = scenarios.read_example(name)
            self.cards[name] = _Card(source, partial(open_example, name))
            grid = grids[source.view.selected.partition(".")[0]]
            grid.addWidget(self.cards[name], *divmod(grid.count(), _ACROSS))
        title = column(
            text_label("sodesk", 26, bold=True),
            text_label("For deciding when you are not sure of the odds.", 15),
        )
        layout = column(row((title, 1), self.new, self.browse))
        for section, grid in filter(lambda item: item[1].count(), grids.items()):
            for j in range(_ACROSS):
                grid.setColumnStretch(j, 1)
            layout.addSpacing(10)
            layout.addWidget(text_label(SECTIONS[section].question, 15, bold=True))
            layout.addLayout(grid)
        layout.addStretch()
        layout.setContentsMargins(36, 20, 36, 20)
        self.setWidget(holding(layout))
