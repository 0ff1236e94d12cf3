"""Typing never observes, every observation can be undone from its note, and commands work from any field."""

import gc
import tracemalloc

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QTabBar, QWidget

from sodesk.core.cache import current_cache
from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.shell.keyboard import Keyboard
from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.scenario.edits import put
from tests.driver import NONE

COIN = "two flips"
SHIFT = Qt.KeyboardModifier.ShiftModifier
LAYOUTS = {
    "qwerty": (Qt.Key.Key_1, NONE),
    "azerty": (Qt.Key.Key_1, SHIFT),
    "azerty, by its unshifted key": (Qt.Key.Key_Ampersand, SHIFT),
    "keypad": (Qt.Key.Key_1, Qt.KeyboardModifier.KeypadModifier),
}
LETTER_H = {
    "qwerty": (Qt.Key.Key_H, "h", NONE),
    "with shift": (Qt.Key.Key_H, "H", SHIFT),
    "with caps lock": (Qt.Key.Key_H, "H", NONE),
    "dvorak, by its place on the board": (Qt.Key.Key_J, "h", NONE),
}


def send(key, text, modifier=NONE):
    event = QKeyEvent(QEvent.Type.KeyPress, key, modifier, text)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def type_one(user, layout):
    """The digit 1, as a layout sends it."""
    key, modifier = LAYOUTS[layout]
    QTest.sendKeyEvent(QTest.KeyAction.Click, QApplication.focusWidget(), key, "1", modifier)


def observations(document):
    return [belief.observations for belief in document.scenario.beliefs.values()]


def count(document):
    return sum(map(len, observations(document)))


@pytest.fixture
def no_pause(prepared):
    """However slow the machine, the typist never pauses."""
    timer = prepared.findChild(Keyboard).typing
    interval = timer.interval()
    timer.setInterval(10**6)
    yield timer
    timer.stop()
    timer.setInterval(interval)


@pytest.mark.parametrize(
    ("part", "typed", "field", "value"),
    [
        ("value", "112000", "value", 112000),
        ("value", "-12.5", "value", -12.5),
        ("chance", "0.12", "p", 0.12),
        ("label", "dec 2021", "label", "dec 2021"),
        ("node", "-112", "value", -112),
    ],
)
def test_typing_on_a_clicked_text_edits_it(user, part, typed, field, value):
    tree = user.open("bet").page.tree
    toss = {"chance": [{"label": "a", "p": 0.5, "value": 3}, {"label": "b", "p": "#"}]}
    edits = [put(("trees", "bet", "nodes", "extra"), toss)]
    root = user.document.scenario.trees["bet"].root
    user.document.edit("", [*edits, put(("trees", "bet", "nodes", root, "decision", 0, "to"), "extra")])
    user.settle()
    before = observations(user.document)
    assert user.panel.beliefs.observe.isVisible()
    user.click_on(tree, f"{part} 0/0")
    user.keys(f"{typed}<Return>")
    assert getattr(user.document.scenario.trees["bet"].nodes["extra"].chance[0], field) == value
    user.keys("112")
    assert observations(user.document) == before


def test_a_tree_with_a_selection_never_observes_until_escape(user):
    tree = user.open("bet").page.tree
    before = count(user.document)
    user.click_on(tree, "chance 0/0")
    user.keys("0.12")
    assert "from a belief" in user.window.message.text()
    user.click_on(tree, "node ")
    user.keys("11<Right>11")
    assert user.document.history.isClean() and "Esc" in user.window.message.text()
    user.keys("<Esc>1")
    assert count(user.document) == before + 1


@pytest.mark.parametrize("example", ["coin", "bet", "rule-sets", "delivery", "modules"])
def test_no_control_of_any_page_turns_a_digit_or_a_letter_into_an_observation(user, example):
    """Pictures, buttons, tabs and the outline are where the number keys are meant; nothing is typed there."""
    workspace = user.open(example)
    document = user.document
    observed = []
    document.observed.connect(observed.append)
    tried = set()
    for title in [page.title for page in workspace.KIND.pages]:
        user.turn_to(title)
        for control in user.window.findChildren(QWidget):
            is_stop = control.focusPolicy() != Qt.FocusPolicy.NoFocus and control.focusProxy() is None
            is_meant = isinstance(control, Canvas | QAbstractButton | QTabBar)
            if (
                is_meant and not isinstance(control, TreeCanvas)
            ) or control is user.window.scenario_view.outline:
                continue
            if control in tried or not (is_stop and control.isVisible() and control.isEnabled()):
                continue
            tried.add(control)
            for layout in LAYOUTS:
                control.setFocus()
                if isinstance(control, TreeCanvas):
                    control.go([0])
                type_one(user, layout)
                assert not observed, (title, control.accessibleName(), layout)
            for layout, stroke in LETTER_H.items():
                QTest.keyClick(
                    QApplication.focusWidget(), Qt.Key.Key_Escape
                )  # or it would count as typing anyway
                control.setFocus()
                send(*stroke)
                assert not observed, (title, control.accessibleName(), layout)
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
            user.window.filing.finish_gesture()
            document.history.setIndex(0)
    assert len(tried) > 5


@pytest.mark.parametrize("layout", LAYOUTS)
def test_number_keys_observe_where_they_are_meant(user, layout):
    workspace = user.open("coin")
    for place in (
        user.window.scenario_view.outline,
        workspace.tabs,
        user.canvases()[0],
        workspace.observe.buttons[1],
    ):
        before = user.document.scenario.beliefs[COIN].observations
        place.setFocus()
        type_one(user, layout)
        assert user.document.scenario.beliefs[COIN].observations == (*before, "heads")


@pytest.mark.parametrize("layout", LETTER_H)
def test_an_initial_observes_where_number_keys_do(user, layout):
    workspace = user.open("coin")
    assert [each.text() for each in workspace.observe.buttons[:2]] == ["heads  [H]", "tails  [T]"]
    for place in (user.window.scenario_view.outline, user.canvases()[0], workspace.observe.buttons[1]):
        before = user.document.scenario.beliefs[COIN].observations
        place.setFocus()
        send(*LETTER_H[layout])
        user.keys("tt1")
        assert user.document.scenario.beliefs[COIN].observations == (
            *before,
            "heads",
            "tails",
            "tails",
            "heads",
        )


def test_only_an_initial_that_is_one_outcomes_observes(user):
    user.open("coin")
    outcomes = ["Win", "walkover", "draw", "Жара"]
    user.document.edit("", [put(("beliefs", "b"), {"outcomes": outcomes})], "beliefs.b")
    user.settle()
    user.canvases()[0].setFocus()
    user.keys("w<Esc>")
    send(Qt.Key.Key_D, "в")  # the key that has D on it, on a Russian layout
    assert user.document.scenario.beliefs["b"].observations == ()
    user.keys("<Esc>d")
    send(Qt.Key.Key_Semicolon, "ж")
    assert user.document.scenario.beliefs["b"].observations == ("draw", "Жара")


def test_a_word_that_begins_with_initials_leaves_no_observation(user, no_pause):
    user.open("coin")
    before = observations(user.document)
    for place in (user.canvases()[0], user.window.scenario_view.outline):
        place.setFocus()
        user.keys("that hat<Esc>")
        assert observations(user.document) == before and user.document.history.isClean()
        assert note_of(user) is None


def test_a_slip_takes_back_no_long_run_of_initials(user):
    user.open("coin")
    before = count(user.document)
    user.canvases()[0].setFocus()
    user.keys("htthhtg")
    assert count(user.document) == before + 6


def test_letters_observe_nothing_beside_a_tree(user):
    user.open("bet")
    before = observations(user.document)
    bar = user.panel.beliefs.observe
    user.unfold(bar)
    bar.buttons[0].setFocus()
    user.keys(bar.buttons[0].text()[0])
    assert observations(user.document) == before


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_digit_begins_to_edit_a_cell(user, layout):
    user.open("bet")
    user.panel.variables.setFocus()
    user.panel.variables.setCurrentCell(0, 1)
    type_one(user, layout)
    user.keys("2<Return>")
    assert next(iter(user.document.scenario.variables.values())) == 12


def test_the_digits_of_a_stray_text_are_typing(user, no_pause):
    user.open("coin")
    user.canvases()[0].setFocus()
    user.keys("0.12")
    user.window.scenario_view.outline.setFocus()
    user.keys("zone 21")
    assert user.document.history.isClean()
    user.keys("<Esc>1")
    assert user.document.history.count() == 1


def test_a_number_that_is_tabbed_past_the_last_field_is_typing(user, no_pause):
    user.open("bet")
    before = observations(user.document)
    user.panel.form["start"].setFocus()
    user.keys("5")
    while not isinstance(QApplication.focusWidget(), QAbstractButton):
        user.keys("<Tab>")
    user.keys("120")
    assert observations(user.document) == before
    no_pause.stop()
    user.keys("1")
    assert observations(user.document) != before


def test_a_letter_typed_into_a_table_is_no_shortcut(user):
    user.open("bet")
    user.turn_to("Fold back")
    user.panel.variables.setFocus()
    user.panel.variables.setCurrentCell(0, 0)
    user.keys("net<Return>")
    assert "net" in user.document.scenario.variables


def test_backspace_deletes_an_item_but_never_from_a_field(user):
    user.open("bet")
    user.panel.name.setFocus()
    user.keys("<Ctrl+Backspace><Esc>")
    assert "bet" in user.document.scenario.trees
    for place, key in (
        (user.window.scenario_view.outline, "<Backspace>"),
        (user.canvases()[0], "<Ctrl+Backspace>"),
    ):
        place.setFocus()
        user.keys(key)
        assert not user.document.scenario.trees
        user.undo()


def test_no_field_swallows_a_command(user):
    user.open("coin")
    spin_box = user.turn_to("Next trials").trials.field
    keys = [key for action in user.window.menuBar().findChildren(QAction) for key in action.shortcuts()]
    keys = [key[0] for key in keys if not key.toString().endswith(("Del", "Backspace"))]
    assert len(keys) > 15

    def swallowed(field):
        field.setFocus()
        for key in keys:
            offer = QKeyEvent(QEvent.Type.ShortcutOverride, key.key(), key.keyboardModifiers())
            offer.ignore()
            QApplication.sendEvent(field, offer)
            if offer.isAccepted() and key.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
                yield key.key()

    assert [*swallowed(spin_box), *swallowed(user.panel.name)] == []
    user.keys("<Ctrl+E>")
    assert user.window.shows_gallery()


def note_of(user):
    note = user.window.undo_note
    return note.text.text() if note.isVisible() else None


def test_the_note_moves_nothing_and_undoes_only_its_observation(user):
    user.open("coin")
    note = user.window.undo_note
    canvas = user.canvases()[0]
    canvas.setFocus()
    place = canvas.geometry()
    before = user.document.scenario.beliefs[COIN].observations
    user.keys("12")
    assert note_of(user) == "Added “tails” to “two flips”."
    assert canvas.geometry() == place and canvas.hasFocus()
    user.click(note.undo)
    assert user.document.scenario.beliefs[COIN].observations == (*before, "heads")
    assert note_of(user) is None and canvas.hasFocus()
    user.keys("1")
    user.type_into(user.panel.name, "penny")
    assert note_of(user) is None
    canvas.setFocus()
    user.keys("1")
    note.timer.timeout.emit()
    assert note_of(user) is None


def test_every_route_has_its_note(user, tmp_path):
    workspace = user.open("coin")
    user.click(workspace.observe.buttons[0])
    assert note_of(user) == "Added “heads” to “two flips”."
    user.click(workspace.observe.batch)
    dialog = user.dialog()
    user.type_cell(dialog.counts, 0, 1, "3")
    user.type_cell(dialog.counts, 1, 1, "1200")
    user.accept(dialog)
    assert note_of(user) == "Added 1,203 observations to “two flips”: 1,200 “tails” and 3 “heads”."
    (table := tmp_path / "flips.csv").write_text("heads\ntails\nheads\n")
    user.window.add_data(table)
    user.accept(user.dialog())
    assert note_of(user).startswith("Added 3 observations to") and "2 “heads” and 1 “tails”" in note_of(user)
    user.click(user.turn_to("Hidden die").drawn)
    assert note_of(user) is None
    user.click(user.page.throws[1])
    assert note_of(user).startswith(f"Added 10 observations to “{user.document.name}”")

    page = user.open("delivery").page
    assert note_of(user) is None
    user.choose(page.action, "wade")
    user.click(page.start)
    belief = user.document.scenario.plans[user.document.name].actions["wade"].belief
    outcome = user.document.scenario.beliefs[belief].outcomes[0]
    user.pick(page.outcome, outcome)
    assert note_of(user) == f"Added “{outcome}” to “{belief}”."


def test_a_lesson_has_the_note_too(user):
    user.open("coin")
    step = {"show": f"beliefs.{COIN}", "view": {"page": "Hidden die"}}
    secret = put(("beliefs", COIN, "secret"), {"odds": [1, 0]})
    user.document.edit("", [secret, put(("lessons", "talk"), {"steps": [step, step]})])
    slide = user.select("talk").slide
    slide.setFocus()
    note = slide.undo_note
    throw = slide.item_view.workspace.page.throws[0]
    before = observations(slide.item_view.document)
    user.click(throw)
    assert note.isVisible() and note.text.text() == "Added “heads” to “two flips”."
    assert slide.story.rect().contains(note.geometry())
    user.click(note.undo)
    assert observations(slide.item_view.document) == before
    user.click(throw)
    user.click(slide.next)
    assert not note.isVisible()


def bytes_held():
    """Without the cache and the garbage, which depend on how many frames were computed between the keys."""
    current_cache().clear()
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def test_undo_shares_long_lists_and_brings_back_every_version(user):
    user.open("coin")
    document = user.document
    long = {"outcomes": ["heads", "tails"], "observations": ["heads", "tails", "tails"] * 10_000}
    document.edit("", [put(("beliefs", name), long) for name in (COIN, "other")])
    path = ("beliefs", COIN, "observations")
    versions = [document.scenario]
    for edit in (put((*path, 7), "heads"), put((*path, 20_000), None), put((*path[:2], "prior"), [2, 3])):
        document.edit("", [edit])
        versions.append(document.scenario)
    user.press("1" * 20)  # so that all is imported and built
    tracemalloc.start()
    user.press("2" * 20)
    held = [bytes_held()]
    for _ in range(2):  # a leak shows both times, and another thread's passing work at most once
        user.press("1" * 20)
        held.append(bytes_held())
    growth = min(held[1] - held[0], held[2] - held[1])
    tracemalloc.stop()
    assert growth < 4 * 8 * 30_000  # four copies of the list, where each of the 20 steps had its own
    last = document.scenario
    assert len(last.beliefs[COIN].observations) == 30_000 - 1 + 80
    for index, version in reversed(list(enumerate(versions, 1))):
        document.history.setIndex(index)
        assert document.scenario == version
    document.history.setIndex(document.history.count())
    assert document.scenario == last
