"""Trials as people list them in running text: numbered, bulleted, under their names, or as a tally."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sodesk.files.tables.cells import filled, is_missing, is_remark

TALLY_HEADINGS = ["outcome", "count"]
_LONGEST = 1_000_000
"""Characters. What is longer was written by a program, and is no such list."""
_LONGEST_TALLY_LINE = 2_000
_FEWEST_COUNTED = 4
"""Lines. Fewer may count up by chance."""
_TITLE_LINES = 2
"""At the top, which need not follow a list's pattern."""
_TABLE_RULE = re.compile(r"^((?=.*[|+])(?=.*---)[-|+: ]+|```\w*)(?=\r?$)", re.MULTILINE)
"""As Markdown and databases draw under the headings, and the fences around code."""
_NUMBERED = re.compile(r"\s*\d+(?:\.\s|\)|:(?!\s*\d+$))\s*(?P<rest>\S.*)")
_COUNTED = re.compile(r"\s*(?P<number>\d{1,6}) +(?P<rest>[^\s,;]+)")
_BULLET = re.compile(r"\s*[-*•]\s+(?P<rest>\S.*)")
_SIGNED = re.compile(r"\s*[^:,;\t]{1,40}:\s+(?P<rest>\S.*)")
_PAIR = re.compile(r"\s*([^:=,;]{1,80}?)\s*[:=]\s*(\d+)\s*(?:[,;]|$)")
_NUMBERS_DROPPED = "the numbers of the list's items were not counted"

_Items = dict[int, re.Match[str]]
"""By line."""


class Plain(NamedTuple):
    content: str | list[list[str]]
    notice: str = ""
    is_tally: bool = False


def without_markup(text: str) -> Plain:
    """Lines keep their numbers, except in a tally."""
    if len(text) > _LONGEST:
        return Plain(text)
    lines = _TABLE_RULE.sub("", text).split("\n")
    unbulleted = _rests(lines, _items(lines, _BULLET)).split("\n")
    readings = chain(_as_numbered(lines), _as_counted(lines), _as_tally(unbulleted), _as_signed(unbulleted))
    return next(readings, Plain("\n".join(unbulleted)))


def _as_numbered(lines: list[str]) -> Iterator[Plain]:
    """Such as "1. H". Like the other readings, it yields nothing unless it fits."""
    items = _items(lines, _NUMBERED)
    if len(items) > 1:
        yield Plain(_rests(lines, items), _NUMBERS_DROPPED)


def _as_counted(lines: list[str]) -> Iterator[Plain]:
    """Such as "1 H", counting up from 1. With headings or a second number, the user must say which column is what."""
    items = _items(lines, _COUNTED)
    numbers = [int(item["number"]) for item in items.values()]
    if numbers != list(range(1, max(len(numbers), _FEWEST_COUNTED) + 1)):
        return
    is_headed = any(len(line.split()) == 2 for line in lines[: min(items)])
    if is_headed or any(item["rest"].isdecimal() for item in items.values()):
        yield Plain([line.split() for line in lines])
    else:
        yield Plain(_rests(lines, items), _NUMBERS_DROPPED)


def _as_tally(lines: list[str]) -> Iterator[Plain]:
    """Such as "heads: 4, tails: 6"."""
    body = list(map(str.strip, filled(lines)))
    are_pairs = all(len(line) < _LONGEST_TALLY_LINE and not _PAIR.sub("", line) for line in body)
    if are_pairs and len(pairs := [list(pair) for line in body for pair in _PAIR.findall(line)]) > 1:
        notice = "this was read as a tally: each outcome, then its count"
        yield Plain([TALLY_HEADINGS, *pairs], notice, is_tally=True)


def _as_signed(lines: list[str]) -> Iterator[Plain]:
    """Such as "Ann: H T T H", on every line."""
    items = _items(lines, _SIGNED)
    if 0 < len(items) == len(filled(lines)):
        yield Plain(_rests(lines, items), "what stands before the colon on a line was not counted")


def _items(lines: list[str], pattern: re.Pattern[str]) -> _Items:
    """The lines that follow the pattern, if all do but titles and remarks."""
    items = {i: item for i, line in enumerate(lines) if (item := pattern.fullmatch(line.rstrip()))}
    first = min(items, default=0)
    titles = [line for line in filled(lines[:first]) if not is_remark(line)]
    others = (lines[i] for i in range(first, len(lines)) if i not in items)
    is_unbroken = all(is_missing(line) or is_remark(line) for line in others)
    return items if len(titles) <= _TITLE_LINES and is_unbroken else {}


def _rests(lines: list[str], items: _Items) -> str:
    return "\n".join(items[i]["rest"] if i in items else line for i, line in enumerate(lines))
