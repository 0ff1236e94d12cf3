"""A .txt file opens as what it holds."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.driver import LEFT, NONE

FAULTS = Path(__file__).parents[1] / "faults"


def drop(user, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, NONE))


def choose_in_the_dialog(user, path):
    def choose():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    QTimer.singleShot(0, choose)
    user.window.filing.browse()


@pytest.mark.parametrize("gesture", [drop, choose_in_the_dialog])
@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("tree-saved-as.txt", "“z”: its expected value is 5."),
        ("random-in-field.json", "“x”: its expected value is 4.00."),
    ],
)
def test_a_silverdecisions_tree_opens(user, tmp_path, gesture, name, best):
    gesture(user, shutil.copy(FAULTS / name, tmp_path))
    user.settle()
    assert f"Choose {best}" in user.verdict


def test_a_scenario_that_an_editor_saved_as_txt_opens(user, tmp_path):
    path = tmp_path / "mine.toml.txt"
    path.write_text('# My coin\nformat = 1\n[beliefs.penny]\noutcomes = ["h", "t"]\n')
    drop(user, path)
    user.settle()
    assert list(user.document.committed.beliefs) == ["penny"]
