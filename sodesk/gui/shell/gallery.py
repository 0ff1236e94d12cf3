"""The first page: the examples, and a way to start from nothing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy

from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.qt.thumbnail import thumbnail
from sodesk.drawing.theme import Theme
from sodesk.files import scenarios
from sodesk.files.scenarios import Source
from sodesk.gui.shell.registry import SECTIONS
from sodesk.gui.widgets.layout import button, column, holding, row, text_label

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
        self._open, self._grids = open_example, dict[str, QGridLayout]()
        title = column(
            text_label("sodesk", 26, bold=True),
            text_label("For deciding when you are not sure of the odds.", 15),
        )
        self._sections = column()
        layout = column(row((title, 1), self.new, self.browse), self._sections, None)
        layout.setContentsMargins(36, 20, 36, 20)
        self.setWidget(holding(layout))

    def showEvent(self, event: QShowEvent) -> None:
        """Examples are read only if the gallery is seen, and those that need scrolling to come after the rest."""
        if not self.cards:
            names = list(scenarios.examples())
            self._add(names[: 5 * _ACROSS])
            QTimer.singleShot(0, self, lambda: self._add(names[5 * _ACROSS :]))
        super().showEvent(event)

    def _add(self, names: list[str]) -> None:
        for name in names:
            source = scenarios.read_example(name)
            if (section := source.view.selected.partition(".")[0]) not in self._grids:
                self._sections.addSpacing(10)
                self._sections.addWidget(text_label(SECTIONS[section].question, 15, bold=True))
                self._sections.addLayout(self._grids.setdefault(section, QGridLayout()))
                for j in range(_ACROSS):
                    self._grids[section].setColumnStretch(j, 1)
            self.cards[name], grid = _Card(source, partial(self._open, name)), self._grids[section]
            grid.addWidget(self.cards[name], *divmod(grid.count(), _ACROSS))
            self.cards[name].show()
