import csv
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QImage
from PySide6.QtWidgets import QApplication, QToolTip

from sodesk.cli.main import main
from sodesk.drawing.caption import NO_CAPTION
from sodesk.gui.shell import help as manual
from sodesk.gui.shell.sections import SECTIONS
from tests.reports import html_report

NASTY = """format = 1
title = "<b>&amp;"
notes = "![x](file:///etc/passwd) <img src='http://example.invalid/x'> [y](javascript:alert(1)) <script>z</script>"
[beliefs."<i>"]
outcomes = ["=1+1", "<b>", "a & b", "-2", "@x"]
"""


def exported(tmp_path, source, name, *more):
    assert main(["export", str(source), str(tmp_path / name), *more]) == 0
    return tmp_path / name


def test_the_numbers_of_a_picture(user, tmp_path):
    rows = list(
        csv.reader(
            exported(tmp_path, "bet", "coin.csv", "--view", "beliefs.coin")
            .read_text("utf-8-sig")
            .splitlines()
        )
    )
    p, density, below = np.array([row[1:4] for row in rows[1:]], dtype=float).T
    assert density == pytest.approx(6 * p * (1 - p), abs=2e-3) and below == pytest.approx(3 * p**2 - 2 * p**3)


def test_names_and_notes_stay_text(user, tmp_path):
    (path := tmp_path / "nasty.toml").write_text(NASTY)
    names = {
        row[0] for row in csv.reader(exported(tmp_path, path, "x.csv").read_text("utf-8-sig").splitlines())
    }
    assert names == {"curve", "'=1+1", "<b>", "a & b", "'-2", "'@x"}
    assert {"=1+1", "<b>", "a & b"} <= {
        each.text for each in ET.parse(exported(tmp_path, path, "x.svg")).iter()
    }
    page = exported(tmp_path, path, "x.html").read_text("utf-8")
    assert "<h1>&lt;b&gt;&amp;amp;</h1>" in page and not re.search("<(script|b|i|a)[ >]", page)
    assert {source[:10] for source in re.findall(r'<[^>]*(?:src|href)="([^"]*)', page)} <= {"data:image"}


@pytest.mark.parametrize("example", ["deliveries", "pilot", "long-shot", "ruin", "repair"])
def test_every_picture_of_every_page_exports(user, tmp_path, example):
    from sodesk.drawing.qt.export import FORMATS, sheet_of

    user.open(example)
    for page in [page.title for page in user.workspace.KIND.pages]:
        user.turn_to(page)
        for canvas in user.canvases():
            least_rows = 0 if page == "Play" else 1  # nothing has been played yet
            assert len(FORMATS[".csv"](sheet_of(canvas), NO_CAPTION).splitlines()) > least_rows, (
                page,
                canvas.accessibleName(),
            )
            assert ET.fromstring(FORMATS[".svg"](sheet_of(canvas), NO_CAPTION)).findall(".//{*}text")
        assert user.workspace.tabs.tabToolTip(user.workspace.tabs.currentIndex())


def test_the_clipboard_images_and_reports(user, tmp_path):
    user.open("deliveries")
    user.keys("<Ctrl+Shift+C>")
    for image in (QApplication.clipboard().image(), QImage(str(exported(tmp_path, "deliveries", "x.png")))):
        assert image.width() > 900 and image.pixelColor(2, 2).name() == "#ffffff"
        assert image.pixelColor(image.width() * 3 // 5, image.height() * 2 // 3).name() != "#ffffff"
    pages = [
        len(re.findall(rb"/Type /Page\b", exported(tmp_path, "deliveries", "x.pdf", *more).read_bytes()))
        for more in ((), ("--view", "trees.courier"))
    ]
    assert pages[0] > 1 and pages[1] == 1
    assert "Choose “switch”: its expected value is 5.33" in exported(
        tmp_path, "deliveries", "x.html"
    ).read_text("utf-8")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["x.doc"], "must end in"),
        (["x.png", "--view", "beliefs.coim"], 'did you mean "beliefs.coin"'),
        (["x.png", "--page", "Polcy"], '"policy"'),
    ],
)
def test_a_bad_export_is_refused(user, tmp_path, capsys, more, message):
    assert main(["export", "bet", str(tmp_path / more[0]), *more[1:]]) == 2
    assert message in capsys.readouterr().err and not [*tmp_path.iterdir()]


def test_terms_explain_themselves_and_f1_opens_the_manual(user):
    label = user.open("bet").page.evpi
    QApplication.sendEvent(
        label, QHelpEvent(QEvent.Type.ToolTip, QPoint(5, 5), label.mapToGlobal(QPoint(5, 5)))
    )
    assert "Expected value of perfect information" in QToolTip.text()
    for tip in QApplication.topLevelWidgets():
        tip.hide() if tip.windowType() == Qt.WindowType.ToolTip else None
    user.press(Qt.Key.Key_F1)
    assert user.window.commands.manual.text.toPlainText().startswith("Trees")
    assert all(
        (manual._folder() / f"{section}.md").exists() for section in SECTIONS if section != "utilities"
    )
    user.window.commands.manual.close()


def test_a_trees_own_menu_offers_the_picture_too(user):
    tree = user.open("wildcatter").page.tree
    tree.customContextMenuRequested.emit(tree.rect().center())
    assert {"Zoom in", "&Copy Picture", "Export &Picture…"} <= {
        action.text() for action in tree.menu.actions()
    }
    tree.menu.close()


def test_a_report_has_each_page_once_and_the_study_that_has_a_price(user):
    user.open("ab-test")
    user.turn_to("Tree")
    page = html_report(user.document.committed, user.document.view)
    assert page.count(">Choose “") == page.count('class="answer">Buy') == 1


@pytest.mark.parametrize("example", ["priors", "modules", "rule-sets"])
def test_a_long_report_prints(prepared, tmp_path, example):
    assert main(["export", example, str(path := tmp_path / "report.pdf")]) == 0
    assert len(re.findall(rb"/Type /Page\b", path.read_bytes())) > 3
