"""An action is one record, from which its menu item and its shortcuts are made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    run: Callable[[], object]
    keys: Sequence[QKeySequence.StandardKey | str] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None


def _shortcuts(action: Action) -> list[QKeySequence]:
    """Each one once: Qt takes a repeated shortcut for ambiguous, and ignores it."""
    found: list[QKeySequence] = []
    for key in action.keys:
        found += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
    return list({sequence.toString(): sequence for sequence in found}.values())


class Actions:
    def __init__(self) -> None:
        self._made: dict[str, tuple[Action, QAction]] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._made[name][1]

    def all(self) -> list[QAction]:
        return [item for _, item in self._made.values()]

    def fill(self, menu: QMenu, *actions: Action | None) -> None:
        """None is a separator."""
        for action in actions:
            if action is None:
                menu.addSeparator()
                continue
            item = menu.addAction(action.title)
            item.setObjectName(action.name)
            item.setShortcuts(_shortcuts(action))
            item.setCheckable(action.checked is not None)
            item.triggered.connect(partial(self._run, action))
            self._made[action.name] = action, item

    def _run(self, action: Action, checked: bool = False) -> None:
        action.run()
        self.refresh()

    def refresh(self) -> None:
        for name in self._made:
            self.refresh_one(name)

    def refresh_one(self, name: str) -> None:
        action, item = self._made[name]
        item.setEnabled(action.enabled())
        if action.checked:
            item.setChecked(action.checked())
