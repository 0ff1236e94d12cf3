"""The ways to add to a scenario: as tiles that explain themselves while it is empty, and as rows of buttons after."""

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QWidget

from sodesk.gui.widgets.layout import button, column, text_label
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT
from sodesk.gui.widgets.tile import Tile
from sodesk.gui.workspace.document import Document


class Beginning(NamedTuple):
    command: str
    """The window's name for it."""
    title: str
    purpose: str


_ITEMS = (
    Beginning(
        "new belief", "Coin or die", "Estimate an unknown probability, and see how sure you can be of it."
    ),
    Beginning("add data", "Data from a file", "Count the outcomes in a spreadsheet or a CSV file."),
    Beginning(
        "new tree", "Decision", "Draw your options and their risks as a tree, and find the best choice."
    ),
    Beginning("new run", "Repeated gamble", "Compare options that you must keep for many trials in a row."),
    Beginning("new search", "Search", "Choose which candidate to examine next, and when to stop looking."),
    Beginning("new plan", "Plan", "Give a goal and actions that may fail, and get the best next step."),
    Beginning(
        "new diagnosis", "Find a fault", "List what may be wrong, and get the next test or repair to try."
    ),
    Beginning("new lesson", "Lesson", "Turn your own pages into slides with questions, for a class."),
)
_EXAMPLE = Beginning("examples", "Example", "Play a short lesson, or open a finished scenario and change it.")
_UTILITY = Beginning("new utility", "Utility", "Say how much risk you will take, for a decision or a gamble.")
_AMOUNT = Beginning("new amount", "Amount", "Give a cost, a size or an effect that you know only as a range.")
_GROUP = Beginning("new group", "Group", "Study several coins or dice together, such as those of a class.")
_ACROSS = 2
_BUTTONS_ACROSS = 4


class Beginnings(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.tiles: dict[str, Tile] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for index, way in enumerate((*_ITEMS[:2], _GROUP, *_ITEMS[2:], _EXAMPLE)):
            title = text_label(way.title, LARGE_TEXT, bold=True)
            title.setForegroundRole(QPalette.ColorRole.Link)
            content = column(title, text_label(way.purpose), None)
            tile = Tile(way.title, content, partial(document.command_wanted.emit, way.command))
            tile.setAccessibleDescription(way.purpose)
            tile.setMinimumHeight(88)
            grid.addWidget(tile, *divmod(index, _ACROSS))
            grid.setColumnStretch(index % _ACROSS, 1)
            self.tiles[way.title] = tile


class AddRow(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.buttons = {
            way.title: button(way.title, partial(document.command_wanted.emit, way.command), way.purpose)
            for way in (*_ITEMS[:2], _GROUP, _AMOUNT, _UTILITY, *_ITEMS[2:])
        }
        grid = QGridLayout()
        for index, each in enumerate(self.buttons.values()):
            each.setMinimumWidth(1)  # so that the rows never widen the window
            grid.addWidget(each, *divmod(index, _BUTTONS_ACROSS))
        self.setLayout(column(text_label("Add", bold=True), grid))
