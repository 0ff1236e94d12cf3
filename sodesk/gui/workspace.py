"""What every workspace and every settings panel has in common."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLayout, QWidget

from sodesk.analysis.figures import NoFigure
from sodesk.analysis.results import why_not
from sodesk.core.numbers import TooBigError
from sodesk.gui.document import Document
from sodesk.gui.jobs import Jobs
from sodesk.gui.widgets import Field, Notes, column, row, text_label
from sodesk.pictures.canvas import Canvas
from sodesk.scenario import edits
from sodesk.scenario.faults import Fault

T = TypeVar("T")


class Workspace(QWidget):
    """One question: a verdict in a sentence, and the pictures that prove it."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.document, self.jobs = document, jobs
        self.verdict = text_label(pixels=17)
        self.verdict.setMinimumHeight(44)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fault = text_label(pixels=15)
        self.fault.setForegroundRole(QPalette.ColorRole.BrightText)
        self.fault.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.body = QWidget()
        layout = column(self.verdict, (self.fault, 1), (self.body, 100))
        layout.setContentsMargins(14, 10, 12, 8)
        self.setLayout(layout)

    def draw(self, glide: bool) -> None:
        """Show the selected item. A fault that is raised here is shown in its place."""
        raise NotImplementedError

    def refresh(self, glide: bool) -> None:
        self._guarded(lambda: self.draw(glide))

    def _guarded(self, draw: Callable[[], None]) -> None:
        try:
            draw()
            problem = ""
        except Fault as fault:
            problem = f"⚠ {fault}"
        except (NoFigure, TooBigError) as error:
            problem = f"This is {why_not(error)}."
        if problem:
            self.verdict.setText(f"“{self.document.name}” cannot be shown yet.")
        self.fault.setText(problem)
        self.fault.setVisible(bool(problem))
        self.body.setVisible(not problem)

    def later(self, compute: Callable[[], T], show: Callable[[T], None], *stale: Canvas) -> None:
        """Compute on the worker. If that takes long, the stale pictures are dimmed meanwhile."""

        def deliver(outcome: Future[T]) -> None:
            self._guarded(lambda: show(outcome.result()))

        if not self.jobs.request(compute, deliver):
            for canvas in stale:
                canvas.dim()


class Panel(QWidget):
    """The selected item's name, then its own settings, then its note."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.name = Field("Name", self._rename)
        self.note = Notes()
        self.note.setMinimumHeight(60)

    def lay_out(self, *items: QWidget | QLayout) -> None:
        layout = column(row("Name", self.name), *items, (self.note, 1))
        layout.setContentsMargins(10, 10, 10, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        document = self.document
        self.name.show_value(document.name)
        self.note.show_markdown(
            document.scenario.section(document.section)[document.name].note or document.scenario.notes
        )

    def _rename(self, new: str) -> None:
        document, section, old = self.document, self.document.section, self.document.name
        if new != old:
            document.edit(
                f"rename {old}",
                lambda: edits.rename_item(document.scenario, section, old, new),
                f"{section}.{new}",
            )
