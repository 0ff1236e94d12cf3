"""The dialogs that ask for a file to open or to write."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from sodesk.drawing.qt.deletion import delete_later

_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
_LONGEST_STEM = 80


def _chosen(dialog: QFileDialog) -> Path | None:
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    delete_later(dialog)
    return chosen


def ask_to_open(parent: QWidget, folder: Path, filters: str) -> Path | None:
    dialog = QFileDialog(parent, "Open", str(folder), filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_to_save(
    parent: QWidget, title: str, folder: Path, stem: str, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` are the names of the kinds of file, by suffix. A name without a suffix gets that of the chosen kind."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(folder), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    first = next(iter(kinds))
    dialog.setDefaultSuffix(first)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(_NOT_IN_A_NAME.sub("", stem)[:_LONGEST_STEM] + first)
    return _chosen(dialog)
