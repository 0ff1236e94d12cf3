"""Follow the open file when another program changes it."""

from PySide6.QtCore import QObject, QTimer

from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.gui.shell.banner import Banner
from sodesk.gui.widgets.focus import finish_typing
from sodesk.gui.workspace.document import Document


class Watcher(QObject):
    """It polls, since editors that save by renaming throw off a subscription."""

    def __init__(self, banner: Banner, document: Document) -> None:
        super().__init__(banner)
        self._banner, self._document = banner, document
        self._seen: object = None
        self.timer = QTimer(self, interval=700)
        self.timer.timeout.connect(self.look)
        self.timer.start()

    def look(self) -> None:
        source = self._document.source
        try:
            status = source.path.stat() if source.path else None
        except OSError:
            status = None
        now = id(source), status and (status.st_mtime_ns, status.st_size, status.st_ino)
        if now == self._seen or self._document.is_previewing:
            return
        self._seen = now
        self._banner.say("")
        if source.path and status is None:
            self._document.history.resetClean()
            self._document.changed.emit(False)
            self._banner.say(f"{source.path.name} is no longer on the disk. Save, to write it again.")
        elif source.path and source.changed_on_disk():
            try:
                new = scenarios.read(source.path)
            except ScenarioError as error:
                self._banner.say(f"The file has changed, but cannot be read: {error}")
                return
            finish_typing(self._banner.window())
            if self._document.history.isClean() or self._document.committed == source.scenario:
                self._load(new)
            else:
                answers = {"Load the file": lambda: self._load(new), "Keep mine": lambda: self._keep(new)}
                self._banner.say(
                    f"Another program has changed {source.path.name}, and there are unsaved changes here.",
                    answers,
                )

    def _load(self, source: Source) -> None:
        """Undo brings back what was here."""
        self._document.source = source
        self._document.replace("load the changed file", source.scenario)
        self._document.history.setClean()

    def _keep(self, source: Source) -> None:
        self._document.source = source
        self._document.history.resetClean()
