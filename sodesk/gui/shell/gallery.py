"""The first page: the examples, and a way to start from nothing."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy

from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.qt.thumbnail import thumbnail
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import Theme
from sodesk.files import scenarios
from sodesk.files.scenarios import Source
from sodesk.gui.shell.sections import SECTIONS, thumbnail_of
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.worker import Worker

_ACROSS = 3
_FIRST_SEEN = 5 * _ACROSS
"""Cards that may be seen without scrolling."""
_PICTURE = QSize(112, 84)


def _scene_of(source: Source) -> Scene | None:
    scene = thumbnail_of(source.scenario, source.view.selected)
    if scene:
        scene.prepare()
    return scene


class _Card(QPushButton):
    """Its picture is asked for when the card is first seen, so that the window opens sooner."""

    wants_picture = Signal()

    def __init__(self, source: Source, action: Callable[[], object]) -> None:
        super().__init__(autoDefault=True)  # so that Enter opens the card in focus
        self.setAccessibleName(source.scenario.title)
        self.clicked.connect(lambda: action())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumHeight(104)
        self.source = source
        self.picture = QLabel()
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
            self.wants_picture.emit()

    def show_picture(self, scene: Scene) -> None:
        self.picture.setPixmap(thumbnail(scene, QSizeF(_PICTURE), self.devicePixelRatioF(), theme_of(self)))


class Gallery(QScrollArea):
    def __init__(
        self, open_example: Callable[[str], object], new: Callable[[], object], browse: Callable[[], object]
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.new = button("New scenario", new)
        self.browse = button("Open a file…", browse)
        self.cards: dict[str, QPushButton] = {}
        self.worker = Worker(self)
        self._open = open_example
        self._grids: dict[str, QGridLayout] = {}
        self._blank: list[_Card] = []
        """Cards that wait for their pictures, the one that is being computed first."""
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
            self._add(names[:_FIRST_SEEN])
            QTimer.singleShot(0, self, lambda: self._add(names[_FIRST_SEEN:]))
        self._compute_next()
        super().showEvent(event)

    def _add(self, names: list[str]) -> None:
        for name in names:
            source = scenarios.read_example(name)
            card = _Card(source, partial(self._open, name))
            card.wants_picture.connect(partial(self._queue, card))
            grid = self._grid_of(source.view.selected.partition(".")[0])
            grid.addWidget(card, *divmod(grid.count(), _ACROSS))
            card.show()
            self.cards[name] = card

    def _grid_of(self, section: str) -> QGridLayout:
        if section not in self._grids:
            grid = self._grids[section] = QGridLayout()
            for index in range(_ACROSS):
                grid.setColumnStretch(index, 1)
            self._sections.addSpacing(10)
            self._sections.addWidget(text_label(SECTIONS[section].question, 15, bold=True))
            self._sections.addLayout(grid)
        return self._grids[section]

    def _queue(self, card: _Card) -> None:
        self._blank.append(card)
        QTimer.singleShot(0, self, self._compute_next)  # once the whole window has been painted

    def _compute_next(self) -> None:
        if self._blank and self.isVisible() and not self.worker.busy:
            self.worker.start(partial(_scene_of, self._blank[0].source), self._show_picture)

    def _show_picture(self, outcome: Future[Scene | None]) -> None:
        card = self._blank.pop(0)
        self._compute_next()
        if scene := outcome.result():
            card.show_picture(scene)
