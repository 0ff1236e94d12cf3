"""The commands that are used most, above the work."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.shell.menus import Menus
from sodesk.gui.shell.sections import SECTIONS
from sodesk.gui.widgets.icons import ICON_PIXELS, icon
from sodesk.gui.widgets.layout import primary
from sodesk.gui.widgets.scale import TIGHT

_SEARCH_WIDTH = 310
_TIPS = {
    "open": "Open a scenario, a SilverDecisions tree or a table of data",
    "save": "Save the scenario",
    "undo": "Undo the last change",
    "redo": "Redo what was undone",
    "pin": "Keep the present results in view, to compare with what you change next",
    "present": "Show a lesson on the full screen",
}


class Toolbar(QToolBar):
    """Its buttons never take the focus: each command is in a menu too."""

    def __init__(self, commands: Menus) -> None:
        super().__init__(movable=False)
        self.setObjectName("toolbar")
        self.setAccessibleName("Toolbar")
        self.setIconSize(QSize(ICON_PIXELS + TIGHT, ICON_PIXELS))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._commands = commands
        self.buttons: dict[str, QToolButton] = {}
        """By the name of the icon."""
        margin = QWidget()
        margin.setFixedWidth(TIGHT)
        self.addWidget(margin)
        self.add = self._add_menu("add", commands.add_menu, "Add a belief, a decision tree or any other item")
        primary(self.add)
        commands.add_menu.aboutToShow.connect(self._show_kinds)
        for group in (("open", "save"), ("undo", "redo"), ("pin",)):
            self.addSeparator()
            for name in group:
                self._add_command(name)
        space = QWidget()
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(space)
        commands.search.setFixedWidth(_SEARCH_WIDTH)
        self.addWidget(commands.search)
        exports = QMenu(self)
        exports.addActions(
            [
                commands[name]
                for name in (
                    "copy picture",
                    "export picture",
                    "copy tables",
                    "export tables",
                    "export web page",
                    "export report",
                    "export handout",
                    "export homework",
                )
            ]
        )
        export = self._add_menu(
            "export", exports, "Copy or save the picture or the tables, or make a web page or a report"
        )
        commands["export report"].enabledChanged.connect(export.setEnabled)
        self._add_command("present")

    def _add_button(self, name: str, tip: str) -> QToolButton:
        button = QToolButton()
        button.setText(name.capitalize())
        button.setAccessibleName(button.text())
        button.setToolTip(tip)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setAutoRaise(True)
        self.addWidget(button)
        self.buttons[name] = button
        return button

    def _add_menu(self, name: str, menu: QMenu, tip: str) -> QToolButton:
        button = self._add_button(name, tip)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def _add_command(self, name: str) -> None:
        """The button follows the command's state, but keeps its own short title."""
        action = self._commands[name]
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        button = self._add_button(name, f"{_TIPS[name]} ({keys})")
        button.setCheckable(action.isCheckable())
        button.clicked.connect(lambda: action.trigger())
        action.enabledChanged.connect(button.setEnabled)
        action.toggled.connect(button.setChecked)

    def _colour_icons(self) -> None:
        theme = theme_of(self.window())
        for name, button in self.buttons.items():
            button.setIcon(icon(name, theme.paper if button is self.add else theme.ink, TIGHT))

    def _show_kinds(self) -> None:
        colour = theme_of(self.window()).accent
        self._commands["add data"].setIcon(icon("data", colour))
        for section, listed in SECTIONS.items():
            self._commands[f"new {listed.noun}"].setIcon(icon(section, colour))

    def showEvent(self, event: QShowEvent) -> None:
        self._colour_icons()
        super().showEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.isVisible():
            self._colour_icons()
        super().changeEvent(event)
