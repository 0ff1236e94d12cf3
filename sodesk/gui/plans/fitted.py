"""A view whose page folds its trees to fit the room that they have."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from sodesk.gui.workspace.page_view import PageView
from sodesk.pages.types import P, S

_ROOM_STEP = 20


class FittedView(PageView[S, P]):
    """Its page has the settings `width` and `height`."""

    def fit_to(self, canvas: QWidget) -> None:
        self._room = canvas
        self._drawn_settings: S | None = None
        self._refit = QTimer(self, singleShot=True)
        self._refit.timeout.connect(self._fit_again)
        canvas.installEventFilter(self)

    @property
    def settings(self) -> S:
        """With the room that the plan has, rounded down so that most resizing draws nothing anew."""
        width, height = (
            side // _ROOM_STEP * _ROOM_STEP for side in (self._room.width(), self._room.height())
        )
        return super().settings.model_copy(update={"width": width, "height": height})

    def draw(self, glide: bool) -> None:
        self._drawn_settings = self.settings
        super().draw(glide)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refit.start()
        return False

    def _fit_again(self) -> None:
        if self.isVisible() and self.settings != self._drawn_settings:
            self.draw(False)
