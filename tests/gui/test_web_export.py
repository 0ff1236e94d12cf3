"""Exported web pages, made in the window or by the command, and read in a real browser with the network off."""

import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright
from PySide6.QtWidgets import QApplication, QProgressDialog
from scipy import stats

import sodesk
from sodesk.cli.main import main
from sodesk.core import progress
from sodesk.gui.shell.files.exporting import Exporting
from sodesk.publish.web import document as web
from sodesk.scenario.edits import apply, put

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 760}}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
NASTY = "</script><img src=x onerror=alert(1)> &amp; *a* \"'"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on the PATH; `./run test` installs it where there is apt")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file, which must ask for nothing else and raise no error."""
    contexts = []
    complaints = []

    def opened(path, **device):
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture
def out(monkeypatch, tmp_path):
    """The file that the user picks."""
    monkeypatch.setattr(Exporting, "_ask", lambda *_: tmp_path / "out.html")
    return tmp_path / "out.html"


def seen(page, selector):
    texts = page.locator(f"{selector} >> visible=true").all_inner_texts()
    return " ".join(" ".join(texts).replace("\N{WORD JOINER}", "").split())


def drawn(page):
    return page.locator("svg:visible text").all_text_contents()


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_student_answers_moves_the_slider_and_finds_the_windows_figures(user, out, visit, device):
    slide = user.open("loaded-die").slide
    user.click(user.workspace.export)
    page = visit(out, **device)
    press = page.tap if device is PHONE else page.click
    press("#next")
    assert "three times" in seen(page, ".story") and "Add one" not in seen(page, ".story")
    assert "44.4%" not in drawn(page)  # a prediction is asked over the picture of the step before
    press(".choice:visible >> nth=2")
    assert seen(page, ".told") == "✗ Not quite. The answer is “A little under a half”"
    user.keys("<Right><Right>")
    assert seen(page, ".verdict p") == " ".join(slide.item_view.workspace.verdict.text().split())
    assert "44.4%" in drawn(page)
    page.locator("input:visible").press("ArrowLeft")
    assert seen(page, ".reading > div") == "2" and seen(page, "#count") == "2 of 5"
    assert "37.5%" in seen(page, ".headline") and "37.5%" in drawn(page)  # (2 + 1) / (2 + 6)
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    assert min(each.bounding_box()["height"] for each in page.locator("svg:visible text").all()) > 10


def test_a_lesson_plays_from_the_keyboard_and_its_text_follows_the_slider(prepared, tmp_path, visit):
    out = tmp_path / "out.html"
    assert main(["export", "swapped-coin", str(out), "--view", "lessons.lesson"]) == 0
    page = visit(out, **DESKTOP)
    assert drawn(page) and not seen(page, ".headline")  # its own picture, with the verdict covered
    page.keyboard.press("b")
    assert seen(page, ".told").startswith("✓ Right") and seen(page, ".headline")
    for key in ("ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    assert seen(page, ".told") == "✗ Not quite. The answer is “Far more often than that”"
    for key in ("PageDown", "PageDown", "Tab", "Home"):
        page.keyboard.press(key)
    assert page.locator(".formula.display:visible").get_attribute("aria-label").endswith(r"= \text{50%}")
    unscripted = visit(out, java_script_enabled=False)
    assert "Half heads" in seen(unscripted, "main") and "Catch the swap" in seen(unscripted, "main")


def test_one_page_exports_with_the_slider_that_is_picked(user, out, visit):
    user.open("wildcatter")
    user.document.edit("", [put(("variables", "fee"), 0), put((*user.document.path, "start"), "-fee")])
    user.turn_to("policy")
    user.window.commands["export web page"].trigger()
    user.settle()
    dialog = user.dialog()
    user.choose(dialog.picker.moves, "fee")
    user.type_into(dialog.picker.high, "-5")
    assert "cannot run from 0 up to -5" in dialog.picker.note.text()
    user.type_into(dialog.picker.high, "3k")
    user.accept(dialog)
    page = visit(out, **PHONE)
    page.locator("input").press("End")
    window = sodesk.evaluate(apply(user.document.scenario, [put(("variables", "fee"), 3000)])).page(
        user.document.view.selected, "policy"
    )
    assert seen(page, ".reading > div") == "3,000" and seen(page, ".verdict p") == " ".join(
        window.verdict.split()
    )
    assert window.verdict != user.verdict


def test_the_command_exports_a_page_with_a_threshold(prepared, tmp_path, visit):
    source = tmp_path / "coin.toml"
    source.write_text(
        'format = 1\n[beliefs.coin]\noutcomes = ["h", "t"]\nobservations = [{ h = 7, t = 3 }]\n'
        '[view.items."beliefs.coin"]\nrange = [0.5, 1.0]\n'
    )
    options = ["--page", "calculus", "--control", "view.range", "--range", "0.4", "0.8"]
    assert main(["export", str(source), str(tmp_path / "out.html"), *options]) == 0
    page = visit(tmp_path / "out.html")
    page.locator("input").press("End")
    assert f"{stats.beta(8, 4).sf(0.8):.0%} sure" in seen(page, ".detail")


def test_a_users_text_stays_text(prepared, tmp_path, visit):
    step = {
        "show": f"beliefs.{NASTY}",
        "question": "<b>Which?</b> ![x](http://example.invalid/x)",
        "choices": [NASTY, "no"],
        "answer": NASTY,
        "why": NASTY,
        "text": r'{{the verdict}} $\color{red" onload="alert(1)}{x}$ $\text{<i>}$ [y](javascript:alert(1))',
        "control": {"moves": "observations"},
    }
    belief = {"outcomes": [NASTY, "b\x01"], "observations": [NASTY]}
    data = {"format": 1, "title": NASTY, "beliefs": {NASTY: belief}, "lessons": {"l": {"steps": [step]}}}
    (out := tmp_path / "out.html").write_bytes(web.lesson_web_page(sodesk.from_dict(data), "l"))
    page = visit(out)
    assert page.title() == NASTY and "<b>Which?</b>" in seen(page, ".asking")
    page.keyboard.press("a")
    assert seen(page, ".why") == NASTY and f"“{NASTY}”" in seen(page, ".text")
    assert page.locator("script").count() == 1 and not page.locator("img, a, [onerror], [onload]").count()


def test_an_author_picks_a_steps_slider_which_follows_a_rename(user):
    user.open("folding")
    user.document.adjust(step=1)
    user.click(user.workspace.edit)
    user.choose(user.panel.picker.moves, "test cost")
    user.type_into(user.panel.picker.low, "4000")
    user.select("well")
    user.type_cell(user.panel.variables, 0, 0, "fee")

    def control():
        return user.document.scenario.lessons["lesson"].steps[1].control

    assert control().plain() == {"moves": "variables.fee", "low": 4000}
    user.select("lesson")
    user.choose(user.panel.picker.moves, "no slider")
    assert control() is None
    user.undo()
    assert control().low == 4000


def test_a_failed_export_says_why_and_leaves_the_older_file(user, out, capsys):
    out.write_text("older")
    user.open("two-flips")
    user.document.edit("", [put(("lessons", "lesson", "steps", 2, "control"), {"moves": "throw"})])
    user.click(user.workspace.export)
    assert 'there is no control "throw"; did you mean "throws"?' in user.window.message.text()
    assert main(["export", "two-flips", str(out), "--view", "lessons.leson"]) == 2
    assert 'did you mean "lesson"' in capsys.readouterr().err
    assert out.read_text() == "older" and list(out.parent.iterdir()) == [out]


def test_a_long_export_shows_progress_lets_work_go_on_and_is_cancelled(user, out, monkeypatch, qtbot):
    released = threading.Event()
    ended = threading.Event()

    def slow(*_):
        for part in progress.in_turn(range(4)):
            if part == 2:
                progress.report(0.4)
                released.wait(30)
                ended.set()
        return b"newer"

    monkeypatch.setattr(web, "lesson_web_page", slow)
    out.write_text("older")
    user.open("two-flips")
    user.workspace.export.click()
    dialog = user.window.findChild(QProgressDialog)
    qtbot.waitUntil(lambda: dialog.isVisible() and dialog.value() == 60)
    assert QApplication.activeModalWidget() is None
    assert user.document.edit("", [put(("title",), "Meanwhile")])
    dialog.close()
    released.set()
    assert ended.wait(30)
    user.settle()
    assert out.read_text() == "older"


def test_a_student_types_a_figure(prepared, tmp_path, visit):
    out = tmp_path / "out.html"
    assert main(["export", "your-turn", str(out), "--view", "lessons.lesson"]) == 0
    page = visit(out, **PHONE)
    page.tap("#next")
    assert not drawn(page) and "to within 0.5 points" in seen(page, ".story")
    page.locator(".entry input:visible").fill("a third")
    page.keyboard.press("Enter")
    assert not seen(page, ".told")
    wrong = dict.fromkeys(["35", "0.36%", "-36", "$3,640"], "✗ Not quite. The answer is")
    right = dict.fromkeys(["36", "0.364", "36.4 %", "0,364", "$36.40", "0.036k"], "✓ Right:")
    for typed, told in (wrong | right).items():
        page.locator(".entry input:visible").fill(typed)
        page.keyboard.press("Enter")
        assert seen(page, ".told") == f"{told} 36.4%" and "36%" in drawn(page)  # (7 + 1) / (20 + 2)
        page.tap("#back")
