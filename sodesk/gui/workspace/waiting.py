"""What the user sees while a worker is busy."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QElapsedTimer, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QProgressDialog, QWidget

from sodesk.core.progress import DroppedError
from sodesk.drawing.qt.deletion import delete_later
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.workspace.worker import Worker

T = TypeVar("T")

_HEIGHT = 6
_NOTICED_MILLISECONDS = 100
"""A shorter wait passes for none, and a sign of it would only flicker."""
_LONG_MILLISECONDS = 400
"""Work in the background that takes longer gets a window of its own."""


class ProgressLine(QProgressBar):
    """It lies over its holder's lower margin, so that nothing moves when it appears."""

    def __init__(self, holder: QWidget, *workers: Worker) -> None:
        super().__init__(holder, textVisible=False)
        self.setAccessibleName("Still working")
        self.hide()
        self._holder = holder
        self._shares: dict[int, float] = {}
        """Of each worker that is busy, by its place among them."""
        self._waited = QElapsedTimer()
        for index, worker in enumerate(workers):
            worker.progressed.connect(partial(self._show_share, index))

    def _show_share(self, index: int, share: float) -> None:
        if not self._shares:
            self._waited.start()
        if share < 0:
            self._shares.pop(index, None)
        else:
            self._shares[index] = share
        if not self._shares:
            self.hide()
        elif self._waited.hasExpired(_NOTICED_MILLISECONDS):
            share = self._shares[min(self._shares)]
            self.setGeometry(0, self._holder.height() - _HEIGHT, self._holder.width(), _HEIGHT)
            self.setMaximum(100 if share else 0)  # with no maximum, it only shows that work goes on
            self.setValue(round(100 * share))
            self.raise_()
            self.show()


def _progress_dialog(parent: QWidget, doing: str) -> QProgressDialog:
    dialog = QProgressDialog(parent, maximum=0)
    dialog.setWindowTitle("sodesk")
    dialog.setLabel(text_label(doing))
    return dialog


def in_background(
    compute: Callable[[], T], deliver: Callable[[Future[T]], None], parent: QWidget, doing: str
) -> None:
    """The user works on meanwhile. If it takes long, a small window shows how far it is, and can cancel it."""
    dialog = _progress_dialog(parent, doing)
    dialog.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    dialog.setMinimumDuration(_LONG_MILLISECONDS)
    dialog.setMaximum(100)
    dialog.setValue(0)
    worker = Worker(dialog)

    def show_share(share: float) -> None:
        if share < 0:
            dialog.reset()
            delete_later(dialog)
        elif not dialog.wasCanceled():
            dialog.setValue(min(round(100 * share), 99))  # it would close itself at 100

    outcomes: list[Future[T]] = []
    worker.progressed.connect(show_share)
    worker.finished.connect(lambda: deliver(outcomes[-1]))
    dialog.canceled.connect(worker.cancel)
    dialog.rejected.connect(worker.cancel)
    worker.start(compute, outcomes.append)


def wait_until_idle(worker: Worker, parent: QWidget, doing: str, *, may_cancel: bool) -> None:
    """For work that the user's next step must not overtake. A long wait is spent behind a dialog."""
    waited = QElapsedTimer()
    waited.start()
    while worker.busy and not waited.hasExpired(_NOTICED_MILLISECONDS):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        worker.wait(0.005)
    if not worker.busy:
        return
    dialog = _progress_dialog(parent, doing)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    if may_cancel:
        dialog.canceled.connect(worker.cancel)
    else:
        dialog.setCancelButton(None)
    timer = QTimer(dialog, interval=10)
    timer.timeout.connect(lambda: None if worker.busy else dialog.accept())
    timer.start()
    while worker.busy:
        if not dialog.exec() and may_cancel:
            worker.cancel()
            break
    timer.stop()
    delete_later(dialog)


def wait_for(compute: Callable[[], T], parent: QWidget, doing: str) -> T:
    """Compute on a worker, while the window goes on painting. Raises DroppedError if the user cancels."""
    worker = Worker(parent)
    outcomes: list[Future[T]] = []
    finished: list[bool] = []
    worker.finished.connect(lambda: finished.append(True))
    worker.request(compute, outcomes.append)
    wait_until_idle(worker, parent, doing, may_cancel=True)
    delete_later(worker)
    if not finished:
        raise DroppedError
    return outcomes[-1].result()
