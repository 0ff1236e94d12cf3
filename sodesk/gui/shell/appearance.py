"""Light and dark, for the widgets. Pictures take their theme from the palette."""

from functools import cache

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from sodesk.drawing.theme import DARK, LIGHT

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
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    role = QPalette.ColorRole
    colours = {
        theme.paper: (role.Base, role.HighlightedText, role.ToolTipBase),
        theme.ink: (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        theme.panel: (role.AlternateBase,),
        theme.soft: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.fault: (role.BrightText,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in colours[theme.ink]:
        palette.setColor(
            QPalette.ColorGroup.Disabled, each, QColor(theme.soft).lighter(130 if theme is LIGHT else 80)
        )
    QApplication.setPalette(palette)
    # The style draws a field's box in a darker shade of this, which could not be seen on a dark ground.
    palette.setColor(role.Window, QColor(theme.soft if theme is DARK else theme.panel))
    QApplication.setPalette(palette, "QLineEdit")  # type: ignore[arg-type]
