"""Splitting plain text into columns finds what parsing each row does."""

import random
from collections import Counter

import pytest

from sodesk.files.disk import ScenarioError
from sodesk.files.tables import Request, count_trials
from sodesk.files.tables.sheets import Sheet

ODD_ROWS = {
    "nothing odd": [],
    "headings again": ["student,roll"],
    "a blank line": [""],
    "spaces": [" s1, 2"],
    "a short row": ["s1"],
    "a short row and a long one": ["s1", "s2,3,"],
    "a new outcome": ["s1,7"],
    "a lone carriage return": ["s1,2\rs2,3"],
}


def table(odd, ending):
    rng = random.Random(0)
    rows = [f"s{rng.randrange(3)},{rng.randint(1, 6)}" for _ in range(11_000)]
    rows[6000:6000] = odd
    return Sheet("t", "t", ending.join(["student,roll", *rows, ""]))


@pytest.mark.parametrize(("ending", "by"), [("\n", None), ("\r\n", "student")])
@pytest.mark.parametrize("odd", ODD_ROWS)
def test_splitting_agrees_with_parsing(monkeypatch, odd, ending, by):
    sheet = table(ODD_ROWS[odd], ending)
    request = Request(["roll"], by=by)
    split = count_trials(sheet, request)
    monkeypatch.setattr(Sheet, "pieces", lambda *_: None)
    parsed = count_trials(sheet, request)
    assert (split.outcomes, split.beliefs, split.notices) == (parsed.outcomes, parsed.beliefs, parsed.notices)


def test_a_total_among_plain_rows_is_noticed():
    with pytest.raises(ScenarioError, match="row 6002 is a total"):
        count_trials(table(["Total,3"], "\n"), Request(["roll"]))


def test_plain_rows_are_counted_without_being_parsed():
    sheet = table([], "\n")
    assert all(piece.columns(",", 2) for piece in sheet.pieces(250))
    (batches,) = count_trials(sheet, Request(["roll"])).beliefs.values()
    assert sum(map(Counter, batches), Counter()) == Counter(line[-1] for line in sheet.content.split()[1:])
