"""The first page: the examples, and a way to start from nothing."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QEvent, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy

from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.qt.thumbnail import thumbnail
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import Theme
from sodesk.files import scenarios
from sodesk.files.scenarios import Source
from sodesk.gui.shell.sections import SECTIONS, load_code_for
from sodesk.gui.widgets.focus import move_up_or_down, tab
from sodesk.gui.widgets.icons import ICON_PIXELS, icon
from sodesk.gui.widgets.layout import button, column, holding, link, primary, row, text_label
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, SMALL_TEXT, TEXT, TIGHT, WIDE
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.cards import thumbnail_of

_ACROSS = 3
_FIRST_SEEN = 12
"""Cards that are seen without scrolling, in a window of the first size."""
_READ_AT_ONCE = 6
"""Examples, which take about 10 ms."""
_NAME_PIXELS = 26
_WIDEST = 1320
_STARTS = {
    "beliefs": ("Coin, die or rate", "new belief"),
    "data": ("Data from a file", "add data"),
    "trees": ("Decision tree", "new tree"),
    "runs": ("Repeated gamble", "new run"),
    "plans": ("Plan", "new plan"),
}
"""By the name of its icon, the title and the command of each way to begin."""
_PICTURE = QSize(112, 84)


def _scene_of(source: Source) -> Scene | None:
    load_code_for(())  # pyqtgraph, which paints it
    scene = thumbnail_of(source.scenario, source.view.selected)
    if scene:
        scene.prepare()
    return scene


class _Card(QPushButton):
    """Its picture is asked for when the card is first seen, so that the window opens sooner."""

    wants_picture = Signal()
    reached = Signal()
    """By a key, and so perhaps out of sight."""

    def __init__(self, source: Source, action: Callable[[], object]) -> None:
        super().__init__(autoDefault=True)  # so that Enter opens the card in focus
        self.setObjectName("card")
        self.setAccessibleName(source.scenario.title)
        self.clicked.connect(lambda: action())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(108)
        self.source = source
        self.picture = QLabel()
        self._theme: Theme | None = None
        self.picture.setFixedSize(_PICTURE)
        heading = text_label(source.scenario.title, TEXT, bold=True)
        summary = " ".join(source.scenario.notes.strip().partition("\n\n")[0].replace("*", "").split())
        layout = row(self.picture, (column(heading, text_label(summary, SMALL_TEXT, soft=True), None), 1))
        layout.setContentsMargins(10, 12, 12, 8)
        self.setLayout(layout)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows go where they point. To Qt, Down is the same as Right."""
        key = Qt.Key
        if event.key() in (key.Key_Up, key.Key_Down):
            move_up_or_down(self, event.key() == key.Key_Down)
        elif event.key() in (key.Key_Left, key.Key_Right):
            tab(self.window(), event.key() == key.Key_Right)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.reached.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._theme != theme_of(self):
            self._theme = theme_of(self)
            self.wants_picture.emit()

    def show_picture(self, scene: Scene) -> None:
        self.picture.setPixmap(thumbnail(scene, QSizeF(_PICTURE), self.devicePixelRatioF(), theme_of(self)))


class Gallery(QScrollArea):
    """`new` starts a scenario, and says whether it did. `run` carries out one of the window's commands, by its name."""

    def __init__(
        self, open_example: Callable[[str], object], new: Callable[[], bool], run: Callable[[str], object]
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.new = button("New scenario", new, "Start from an empty page")
        primary(self.new)
        self.browse = button(
            "Open a file…", partial(run, "open"), "A scenario, a SilverDecisions tree or a table of data"
        )
        self.starts = {
            name: button(title, partial(self._begin, command)) for name, (title, command) in _STARTS.items()
        }
        self._new = new
        self._run = run
        self.cards: dict[str, QPushButton] = {}
        self.jumps: dict[str, QPushButton] = {}
        """By section, the link that scrolls to its examples."""
        self.worker = Worker(self)
        self._open = open_example
        self._grids: dict[str, QGridLayout] = {}
        self._unread: list[str] = []
        self._reader = QTimer(self, interval=0, singleShot=True)
        self._reader.timeout.connect(self._add_unread)
        self._blank: list[_Card] = []
        """Cards that wait for their pictures, the one that is being computed first."""
        title = column(
            text_label("sodesk", _NAME_PIXELS, bold=True),
            text_label(
                "Estimate a probability from evidence, see how sure you can be, and decide.",
                LARGE_TEXT,
                soft=True,
            ),
        )
        self._sections = column()
        self._sections.setSpacing(GAP)
        starts = row(self.new, *self.starts.values(), None, self.browse)
        self._contents = row("Examples:")
        self._contents.setSpacing(WIDE)
        layout = column(title, starts, row(self._contents, None), self._sections, None)
        layout.setSpacing(WIDE)
        title.setSpacing(TIGHT)
        starts.setSpacing(GAP)
        page = holding(layout)
        page.setMaximumWidth(_WIDEST)
        centred = row(None, (page, 1000), None)
        centred.setContentsMargins(36, 22, 36, 28)
        self.setWidget(holding(centred))

    def _begin(self, command: str) -> None:
        """In a new scenario, unless the user chooses to keep the open one."""
        if self._new():
            self._run(command)

    def _colour_icons(self) -> None:
        for name, start in self.starts.items():
            start.setIcon(icon(name, theme_of(self).accent, TIGHT))
            start.setIconSize(QSize(ICON_PIXELS + TIGHT, ICON_PIXELS))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._colour_icons()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        """Examples are read only if the gallery is seen, and those that need scrolling to wait for its first paint."""
        if not self.cards:
            names = list(scenarios.examples())
            self._add(names[:_FIRST_SEEN])
            self._unread = names[_FIRST_SEEN:]
        self._colour_icons()
        self._compute_next()
        super().showEvent(event)

    def _add(self, names: list[str]) -> None:
        for name in names:
            source = scenarios.read_example(name)
            card = _Card(source, partial(self._open, name))
            card.wants_picture.connect(partial(self._queue, card))
            section = source.view.selected.partition(".")[0]
            card.reached.connect(partial(self.ensureWidgetVisible, card))
            grid = self._grid_of(section)
            grid.addWidget(card, *divmod(grid.count(), _ACROSS))
            self.jumps[section].setText(f"{SECTIONS[section].heading} ({grid.count()})")
            card.show()
            self.cards[name] = card

    def _grid_of(self, section: str) -> QGridLayout:
        if section not in self._grids:
            grid = self._grids[section] = QGridLayout()
            for index in range(_ACROSS):
                grid.setColumnStretch(index, 1)
            self._sections.addSpacing(GAP)
            heading = text_label(SECTIONS[section].question, LARGE_TEXT, bold=True)
            self._sections.addWidget(heading)
            self._sections.addLayout(grid)
            self.jumps[section] = link("", partial(self._jump, heading, grid), heading.text())
            self._contents.addWidget(self.jumps[section])
        return self._grids[section]

    def _jump(self, heading: QLabel, grid: QGridLayout) -> None:
        """The focus goes along, so that Tab goes on from the section's first card."""
        first = grid.itemAt(0)
        if first and (card := first.widget()):
            card.setFocus()
        self.verticalScrollBar().setValue(heading.y() + GAP)

    def _queue(self, card: _Card) -> None:
        self._blank.append(card)
        QTimer.singleShot(0, self, self._go_on)  # once the whole window has been painted

    def _go_on(self) -> None:
        if self._unread:
            self._reader.start()
        self._compute_next()

    def _add_unread(self) -> None:
        """A few in each turn of the event loop."""
        self._add(self._unread[:_READ_AT_ONCE])
        del self._unread[:_READ_AT_ONCE]
        if self._unread:
            self._reader.start()

    def _compute_next(self) -> None:
        if self._blank and self.isVisible() and not self.worker.busy:
            self.worker.start(partial(_scene_of, self._blank[0].source), self._show_picture)

    def _show_picture(self, outcome: Future[Scene | None]) -> None:
        card = self._blank.pop(0)
        self._compute_next()
        if scene := outcome.result():
            card.show_picture(scene)
