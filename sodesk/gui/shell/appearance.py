"""Light and dark, for the widgets: a palette and one style sheet. Pictures take their theme from the palette."""

from dataclasses import asdict
from functools import cache
from importlib import resources
from pathlib import Path
from string import Template

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from sodesk.drawing.theme import DARK, LIGHT, Theme
from sodesk.gui.widgets.scale import RADIUS

CHOICES = ("system", "light", "dark")


def settings() -> QSettings:
    return QSettings(QSettings.defaultFormat(), QSettings.Scope.UserScope, "sodesk", "sodesk")


@cache
def chosen() -> str:
    return str(settings().value("appearance", "system"))


def choose(appearance: str) -> None:
    settings().setValue("appearance", appearance)
    apply()


def apply() -> None:
    chosen.cache_clear()
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if chosen() == "dark" or (chosen() == "system" and system_is_dark) else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    sheet = _sheet(theme)
    if sheet != application.styleSheet():
        application.setStyleSheet("")  # a widget under a sheet would keep its old palette
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet)


def _faint(theme: Theme) -> QColor:
    """For the text of what is disabled."""
    return QColor(theme.soft).lighter(140 if theme is LIGHT else 75)


def _sheet(theme: Theme) -> str:
    folder = Path(str(resources.files("sodesk_resources") / "style"))
    return Template((folder / "window.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        faint=_faint(theme).name(),
        shade="light" if theme is LIGHT else "dark",
        radius=f"{RADIUS}px",
        folder=folder.as_posix(),
    )


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    role = QPalette.ColorRole
    colours = {
        theme.paper: (role.Base, role.HighlightedText, role.ToolTipBase),
        theme.ink: (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        theme.panel: (role.AlternateBase,),
        theme.soft: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.tint: (role.Midlight,),
        theme.rule: (role.Mid,),
        theme.fault: (role.BrightText,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in colours[theme.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, _faint(theme))
    return palette
