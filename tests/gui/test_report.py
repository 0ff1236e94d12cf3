"""Reports, slides and workbooks, read back by other programs."""

import csv
import io
import re
import shutil
import subprocess
import threading
import xml.etree.ElementTree as ET
from datetime import date
from html import unescape

import openpyxl
import pytest
import tomli_w
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog

import sodesk
from sodesk import words
from sodesk.cli.main import main
from sodesk.core import progress
from sodesk.drawing.trees.parts import parts_of
from sodesk.files import scenarios
from sodesk.gui.shell.files.exporting import Exporting
from sodesk.pages.catalogue import addresses
from sodesk.pages.columns import Column
from sodesk.pages.inputs.tables import input_tables
from sodesk.pages.page import Table
from sodesk.publish import workbook
from sodesk.publish.blocks import Publication, TitledTable
from sodesk.publish.clipboard import clipping_of
from sodesk.publish.pdf.document import pdf_of
from sodesk.publish.report.writing import Reporter
from sodesk.publish.workbook import Worksheet, workbook_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState
from tests import legibility
from tests.reports import html_report

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
COURT = 0.2 * 10.3e9 + 0.5 * 5e9
ASK_FOR_MORE = 0.17 * 5e9 + 0.83 * COURT
"""Texaco against Pennzoil, folded by hand."""
FORMULA = '=HYPERLINK("x")'


def exported(path, source, *more):
    assert main(["export", str(source), str(path), *more]) == 0
    return path


def pdf_text(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout
    return " ".join(text.decode().split())


def headings(path):
    return re.findall("<h2>(.*?)</h2>", path.read_text("utf-8"))


def forks(depth, branches):
    """A tree in which every branch has a label of its own."""
    nodes = {}

    def add(name, level):
        listed = [{"label": f"way {name}.{i}", "value": len(nodes) + i} for i in range(branches)]
        for i, branch in enumerate(listed):
            if level % 2:
                branch["p"] = "#"
            if level + 1 < depth:
                branch["to"] = add(f"{name}.{i}", level + 1)
        nodes[name] = {"chance" if level % 2 else "decision": listed}
        return name

    return {"format": 1, "trees": {"t": {"root": add("n", 0), "nodes": nodes}}}


@pytest.fixture
def picks(monkeypatch, tmp_path):
    """Sets the file that the user will pick."""

    def pick(name):
        monkeypatch.setattr(Exporting, "_ask", lambda *_: tmp_path / name)
        return tmp_path / name

    return pick


@needs_poppler
def test_a_pdf_leads_with_the_decision_and_has_no_raster(prepared, tmp_path):
    path = exported(tmp_path / "r.pdf", "lawsuit")
    text = pdf_text(path)
    today = date.today()
    in_order = [
        f"Settle, or go to court? {today.day} {today:%B %Y}",
        "Choose “ask for more”: its expected value is $4.63 bn.",
        "if $3 bn offered, refuse",
        "The risk",
        "What it depends on",
        "What is worth finding out",
        "win all 0.2 $10.3 bn",
        "Methods",
    ]
    places = [text.index(each) for each in in_order]
    assert places == sorted(places)
    numbers = re.findall(r"Page (\d+) of (\d+)", text)
    assert numbers == [(str(i + 1), str(len(numbers))) for i in range(len(numbers))] and numbers
    assert "part 1" not in text and b"/Subtype /Image" not in path.read_bytes()


def test_the_command_takes_contents_and_names_only_the_methods_used(prepared, tmp_path, capsys):
    path = exported(tmp_path / "r.html", "lawsuit", "--contents", "risk,methods", "--title", "For the board")
    assert headings(path) == ["The risk", "Methods"]
    assert re.findall("<h[14]>(.*?)</h", path.read_text("utf-8")) == [
        "For the board",
        "Trees: Policy and risk",
    ]
    before = path.read_bytes()
    assert main(["export", "lawsuit", str(path), "--contents", "riks"]) == 2
    assert 'did you mean "risk"' in capsys.readouterr().err and path.read_bytes() == before


@pytest.mark.parametrize(("depth", "branches"), [(6, 3), (10, 2), (2, 70)])
def test_a_large_tree_is_cut_into_parts_that_fit_and_lose_no_branch(prepared, depth, branches):
    data = forks(depth, branches)
    page = sodesk.evaluate(sodesk.from_dict(data)).page("trees.t", "tree")
    parts = parts_of(page.pictures["The tree"].scene.marks[0], 850, 1000)
    assert all(part.width < 900 and part.height <= 1000 for part in parts)
    drawn = [node.label for part in parts for node in part.scene.marks[0].arrangement.nodes[1:]]
    nodes = data["trees"]["t"]["nodes"].values()
    given = [branch["label"] for node in nodes for listed in node.values() for branch in listed]
    assert len(set(drawn)) == len(drawn) and set(drawn) <= set(given)
    assert len(drawn) >= min(len(given), 2000)
    for part in parts:
        drawing, *references = part.scene.marks
        places = {drawing.arrangement.place_of(node): node for node in drawing.arrangement.nodes}
        for reference in references:
            target = parts[int(reference.text.split()[-1]) - 1]
            assert target.where.endswith(places[reference.x, reference.y].label)


@needs_poppler
def test_a_long_table_repeats_its_headings_and_loses_no_word(prepared, tmp_path):
    rows = [[f"row{i}", "x"] for i in range(120)] + [["last", " ".join(f"w{i}" for i in range(2000))]]
    path = tmp_path / "t.pdf"
    path.write_bytes(pdf_of(Publication("T", "", [TitledTable("", Table(["Heading", "Other"], rows))])))
    text = pdf_text(path)
    assert re.findall(r"\b(?:row|w)(\d+)", text) == [*map(str, range(120)), *map(str, range(2000))]
    assert text.count("Heading") == text.count("Page ") > 3


def leaves(data):
    if isinstance(data, dict):
        data = list(data.values())
    if isinstance(data, list | tuple):
        return [leaf for each in data for leaf in leaves(each)]
    return [data]


def inputs_text(scenario):
    return "\n".join(f"{title}\n{table}" for title, table in input_tables(scenario, addresses(scenario)))


def test_every_name_and_formula_of_every_example_is_among_its_inputs():
    reworded = re.compile(r"#|(max|min)(-expected|imax|imin)|each|end|last|total|add|multiply")
    for example in scenarios.examples():
        scenario = sodesk.load(example)
        text = inputs_text(scenario)
        given = {
            key: each for key, each in scenario.plain().items() if key not in ("title", "notes", "lessons")
        }
        for section in ("trees", "runs", "searches", "plans"):
            for item in given.get(section, {}).values():
                item.pop("note", None)  # which heads its chapter
        texts = {each for each in leaves(given) if isinstance(each, str) and not reworded.fullmatch(each)}
        assert not [each for each in texts if each.strip() not in text], example


def test_inputs_are_in_words_and_keep_a_secret():
    scenario = sodesk.from_dict(
        {
            "format": 1,
            "variables": {"wtp": 30000, "monthly": "wtp / 12"},
            "beliefs": {
                "a": {"outcomes": ["h", "t"], "values": [1, -1], "observations": ["h", {"h": 1200, "t": 4}]},
                "b": {"outcomes": ["h", "t"], "secret": {"odds": [0.8125, 0.1875]}},
                "c": {
                    "outcomes": ["red", "blue"],
                    "mixture": [{"constraints": [{"sum": [1, 0], "at_most": 0.3}]}],
                },
            },
            "groups": {"g": {"members": ["a", "b"]}},
            "amounts": {"x": {"between": [4000, 9000], "unit": "£"}, "y": {"mean": 2, "sd": 0.25}},
            "correlations": {"xy": {"amounts": ["x", "y"], "value": 0.4}},
            "runs": {"r": {"trials": {"1": 9, "40": 1}, "options": [{"label": "o", "belief": "a"}]}},
        }
    )
    text = " ".join(inputs_text(scenario).split())
    wanted = [
        "wtp / 12 2,500",
        "h: 1,201; t: 4",
        "g a; b",
        "£4,000 to £9,000, with probability 0.9",
        "xy x; y 0.4",
    ]
    assert [each for each in [*wanted, "1 with weight 9; 40 with weight 1"] if each not in text] == []
    assert "8125" not in text and re.search("greatest entropy, given that .*red.* at most (0.3|30%)", text)
    assert [title for title, _ in input_tables(scenario, ["amounts.x"])] == [
        "Variables",
        "Amounts",
        "Correlations",
    ]


def test_a_scenario_with_faults_is_reported_with_each_said_once(prepared):
    branches = [{"label": "a", "p": 0.9, "value": "no_such * 2"}, {"label": "b", "p": 0.9, "to": "nowhere"}]
    scenario = Scenario.of(
        {
            "variables": {"loop": "loop + 1", "vast": 10**400},
            "beliefs": {"b": {"outcomes": ["x", "y"], "constraints": [{"sum": [1, "q", 3], "mean": 9}, {}]}},
            "amounts": {"m": {"between": [5], "observations": [{"count": 2}]}},
            "trees": {"t": {"root": "r", "nodes": {"r": {"chance": branches}}}},
            "searches": {"s": {"tree": "gone"}},
            "runs": {"r": {"trials": 3, "switching": True, "options": [{"label": "o", "belief": "gone"}]}},
            "plans": {"p": {"actions": {"act": {"belief": "gone"}}}},
        }
    )
    page = html_report(scenario, ViewState())
    assert page.count('class="recommendation"') == 4 and "no_such * 2" in page
    chapter = page.partition("<h2>Run “r”")[2].partition("<h2>")[0]
    assert chapter.count("⚠") == 1


def test_the_user_ticks_the_contents_and_sees_the_pages_change(user, picks):
    path = picks("board.html")
    user.open("lawsuit")
    user.window.commands["export report"].trigger()
    dialog = user.dialog()
    user.settle()
    whole = sum(sheet.isVisible() for sheet in dialog.sheets)
    assert whole > 2 and dialog.status.text() == f"{whole} pages."
    assert not legibility.nameless(dialog) and not legibility.clipped(dialog)
    dialog.parts.setFocus()
    for row in range(2, dialog.parts.count()):
        dialog.parts.setCurrentRow(row)
        user.press(Qt.Key.Key_Space)
    user.settle()
    assert dialog.status.text() == "1 page."
    user.accept(dialog)
    user.settle()
    assert headings(path) == ["The recommendation", "The policy"]


def test_a_cancelled_report_leaves_the_older_file(user, picks, monkeypatch):
    path = picks("old.pdf")
    path.write_text("older")
    user.open("lawsuit")
    user.window.commands["export report"].trigger()
    dialog = user.dialog()
    user.settle()
    cancelled = threading.Event()
    report = Reporter.report

    def slowly(*arguments):
        cancelled.wait(10)
        progress.checkpoint()
        return report(*arguments)

    monkeypatch.setattr(Reporter, "report", slowly)
    dialog.accept()
    user.window.findChild(QProgressDialog).canceled.emit()
    cancelled.set()
    user.settle()
    assert path.read_text() == "older"


def test_a_slide_has_its_title_verdict_and_key(user, picks):
    path = picks("slide.svg")
    user.open("lawsuit")
    user.turn_to("Tree")
    user.window.commands["export picture"].trigger()
    user.settle()
    text = " ".join(" ".join(each.text for each in ET.parse(path).findall(".//{*}text")).split())
    assert all(each in text for each in ("lawsuit · The tree", "Choose “ask for more”", "payoffs are shaded"))
    assert "Click" not in text
    user.keys("<Ctrl+Shift+C>")
    user.settle()
    height = int(ET.parse(path).getroot().get("viewBox").split()[-1])
    assert QApplication.clipboard().image().height() == 2 * height


def test_tables_go_to_a_workbook_and_the_clipboard_unrounded(user, picks):
    path = picks("risk.xlsx")
    user.open("lawsuit")
    user.turn_to("Policy and risk")
    user.window.commands["export tables"].trigger()
    user.keys("<Ctrl+Shift+T>")
    user.settle()
    rows = list(openpyxl.load_workbook(path)["The options"].values)
    assert rows[0][:2] == ("Option", "Expected value ($)")
    assert rows[2][:2] == ("ask for more", pytest.approx(ASK_FOR_MORE, rel=1e-14))
    pasted = list(csv.reader(QApplication.clipboard().text().splitlines(), delimiter="\t"))
    assert [float(cell) for cell in pasted[-1][1:]] == pytest.approx(rows[2][1:], rel=1e-14)


def test_a_failed_export_says_why_and_leaves_the_older_file(user, picks, monkeypatch):
    path = picks("old.xlsx")
    path.write_text("older")
    monkeypatch.setattr(workbook, "_MOST_ROWS", 3)
    said = []
    user.open("lawsuit").document.refused.connect(said.append)
    user.window.commands["export tables"].trigger()
    user.settle()
    assert "than a workbook can hold" in said[0] and path.read_text() == "older"


def test_users_texts_stay_texts(prepared, tmp_path):
    labels = [FORMULA, "<script>x</script>", "007", "{=1}", "http://example.invalid"]
    nodes = {"r": {"decision": [{"label": label, "value": i} for i, label in enumerate(labels)]}}
    source = tmp_path / "nasty.toml"
    source.write_text(
        tomli_w.dumps({"format": 1, "trees": {"=t": {"root": "r", "nodes": nodes, "unit": "<b>"}}})
    )
    book = openpyxl.load_workbook(exported(tmp_path / "x.xlsx", source, "--page", "policy"))
    assert [row[0] for row in book["The options"].values][1:] == labels
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    page = exported(tmp_path / "x.html", source).read_text("utf-8")
    assert not re.search("<(script|b)>", page) and all(label in unescape(page) for label in labels)


def test_sheets_get_names_that_excel_takes():
    titles = ["a/b: [c]?", "x".ljust(40, "x"), "X".ljust(41, "X"), "", "History", "'q'"]
    data = workbook_of([Worksheet(title, [Column("h", ["t"])]) for title in titles])
    names = openpyxl.load_workbook(io.BytesIO(data)).sheetnames
    assert len({name.lower() for name in names}) == len(titles) and max(map(len, names)) <= 31


def test_the_clipboard_has_the_users_decimal_point_and_no_formula():
    table = Table(["Name", "p"], [[FORMULA, words.percent(1 / 3)], ["a\tb", "–"]])
    clipping = clipping_of([Worksheet("", table.columns)], ",")
    rows = list(csv.reader(io.StringIO(clipping.text), delimiter="\t"))
    assert rows == [["Name", "p"], [f"'{FORMULA}", "0,3333333333333333"], ["a\tb", ""]]
