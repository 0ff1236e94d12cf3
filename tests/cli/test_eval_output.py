"""`sodesk eval`: items as they are ready, progress on a terminal, and a page's settings."""

import io
import sys
from threading import Event

import pytest

import sodesk
from sodesk.cli import status
from sodesk.cli.main import main
from sodesk.core import limits, progress
from sodesk.pages import summary


def test_an_item_is_printed_before_the_next_is_computed(monkeypatch, capsys):
    item_text = summary._item_text
    printed = []

    def watched(*arguments):
        printed.append(capsys.readouterr().out)
        return item_text(*arguments)

    monkeypatch.setattr(summary, "_item_text", watched)
    assert main(["eval", "bet"]) == 0
    assert "beliefs.coin\n" in printed[1]
    rest = capsys.readouterr()
    assert not rest.err
    assert "".join(printed) + rest.out == sodesk.evaluate(sodesk.load("bet")).verdicts() + "\n"


def test_a_terminal_shows_the_share_that_is_done_and_is_wiped(monkeypatch):
    shown = Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            if "25%" in self.getvalue():
                shown.set()

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(status, "_PATIENCE", 0.01)
    with status.showing_progress("trees.big"):
        progress.report(0.25)
        assert shown.wait(30)
    *_, line, wiped, after = sys.stderr.getvalue().split("\r")
    assert line.endswith("trees.big")
    assert wiped + after == " " * len(line)
    assert progress.local.watch is None


@pytest.mark.parametrize(
    ("page", "typed", "settings"),
    [
        ("predict", "trials=77", {"trials": 77}),
        ("how-many", "aim=evidence", {"aim": "evidence"}),
        ("how-many", 'aim="evidence"', {"aim": "evidence"}),
    ],
)
def test_a_page_takes_settings(capsys, page, typed, settings):
    assert main(["eval", "bet", "--view", "beliefs.coin", "--page", page, "--setting", typed]) == 0
    results = sodesk.evaluate(sodesk.load("bet"))
    wanted = str(results.page("beliefs.coin", page, **settings))
    assert wanted != str(results.page("beliefs.coin", page))
    assert capsys.readouterr().out == wanted + "\n"


@pytest.mark.parametrize(("typed", "cause"), [("trails=3", 'mean "trials"'), ("trials=many", "integer")])
def test_a_bad_setting_is_refused(capsys, typed, cause):
    assert main(["eval", "coin", "--page", "predict", "--setting", typed]) == 2
    assert cause in capsys.readouterr().err


def test_a_crowd_of_beliefs_is_not_listed_and_the_text_says_so(monkeypatch, capsys):
    monkeypatch.setattr(limits, "PRINTED_BELIEFS", 0)
    assert main(["eval", "bet"]) == 0
    text = capsys.readouterr().out
    assert "--view beliefs.coin prints one" in text
    assert "Choose “pass”" in text
    assert "Value of finding out" not in text
