"""Start the window."""

import sys
from importlib import resources

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from sodesk.drawing.qt.fonts import font
from sodesk.gui.shell import appearance
from sodesk.gui.shell.window import Window
from sodesk.gui.widgets.keyboard import Keyboard
from sodesk.gui.workspace.jobs import collect_on_this_thread


def prepare(app: QApplication) -> None:
    app.setApplicationName("sodesk")
    app.setDesktopFileName("sodesk")
    app.setWindowIcon(QIcon(str(resources.files("sodesk_resources") / "sodesk.svg")))
    app.setStyle("Fusion")
    app.setFont(font())
    appearance.apply()
    app.styleHints().colorSchemeChanged.connect(appearance.apply)
    Keyboard(app)
    collect_on_this_thread(app)
    sys.setswitchinterval(0.0005)  # or painting waits for the worker after each call into Qt


def connect(platforms: list[str]) -> QApplication | None:
    """The application, on the first of these platforms whose display answers.

    Qt aborts if none does, so the list ends with one that needs no display.
    """
    app = QApplication(["sodesk", "-platform", ";".join([*platforms, "minimal"])])
    return None if app.platformName() == "minimal" else app


def run(app: QApplication, file: str | None) -> None:
    prepare(app)
    window = Window()
    if file:
        window.filing.open(file)
    screen = window.screen().availableGeometry()
    window.showMaximized() if screen.width() <= window.width() or screen.height() <= window.height() else window.show()
    window.offer_recovery()
    app.exec()
