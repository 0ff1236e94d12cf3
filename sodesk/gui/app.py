"""Start the window."""

import sys
from collections.abc import Callable
from importlib import resources

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from sodesk.drawing.fonts import font
from sodesk.gui.shell import appearance
from sodesk.gui.shell.collector import Collector
from sodesk.gui.shell.keyboard import Keyboard
from sodesk.gui.shell.window import Window

_OPENING_SECONDS = 1.0
"""For which the window is kept back while its file is read, so that the gallery does not flash by."""


def prepare(app: QApplication) -> None:
    app.setApplicationName("sodesk")
    app.setDesktopFileName("sodesk")
    app.setWindowIcon(QIcon(str(resources.files("sodesk_resources") / "sodesk.svg")))
    app.setStyle("Fusion")
    app.setFont(font())
    appearance.apply()
    app.styleHints().colorSchemeChanged.connect(appearance.apply)
    Keyboard(app)
    Collector(app)
    sys.setswitchinterval(0.0002)  # each call into Qt may wait so long for a job that has not given way


def connect(platforms: list[str]) -> QApplication | None:
    """The application, on the first of these platforms whose display answers.

    Qt aborts if none does, so the list ends with one that needs no display.
    """
    app = QApplication(["sodesk", "-platform", ";".join([*platforms, "minimal"])])
    return None if app.platformName() == "minimal" else app


def surviving_errors(loop: Callable[[], int]) -> int:
    """Run an event loop in which an error in an event handler is reported, and does not kill the program.

    Python 3.11 leaves an error such as that of 1/0 unmade until it is caught. PySide 6.12 crashes on such an error in
    any handler that Python reached through Qt, as by `super().event` or `setFocus`. While another error is being
    handled, Python makes each one at once.
    """
    try:
        raise RuntimeError("this only marks the event loop, and the real error follows")
    except RuntimeError:
        return loop()


def run(app: QApplication, file: str | None) -> None:
    prepare(app)
    window = Window()
    if file:
        window.filing.open(file)
        window.filing.reader.wait(_OPENING_SECONDS)
    screen = window.screen().availableGeometry()
    if screen.width() <= window.width() or screen.height() <= window.height():
        window.showMaximized()
    else:
        window.show()
    window.offer_recovery()
    surviving_errors(app.exec)
