"""Trials as people list them in running text: numbered, bulleted, under their names, or as a tally."""

import re
from itertools import islice
from typing import NamedTuple

from sodesk.files.tables.cells import is_missing, is_remark

TALLY_HEADINGS = ["outcome", "count"]
_LONGEST = 1_000_000
"""Characters. What is longer was written by a program, and is no such list."""
_LONGEST_TALLY_LINE = 2_000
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
    numbered = _items(lines, _NUMBERED)
    if len(numbered) > 1:
        return Plain(_rests(lines, numbered), _NUMBERS_DROPPED)
    counted = _items(lines, _COUNTED)
    numbers = [int(item["number"]) for item in counted.values()]
    if len(numbers) > 3 and numbers == list(range(1, len(numbers) + 1)):
        is_headed = any(len(line.split()) == 2 for line in lines[: min(counted)])
        if is_headed or any(item["rest"].isdecimal() for item in counted.values()):
            return Plain([line.split() for line in lines])  # two columns: the user must say which is what
        return Plain(_rests(lines, counted), _NUMBERS_DROPPED)
    lines = _rests(lines, _items(lines, _BULLET)).split("\n")
    body = [line.strip() for line in lines if line.strip()]
    are_pairs = all(len(line) < _LONGEST_TALLY_LINE and not _PAIR.sub("", line) for line in body)
    if are_pairs and len(pairs := [list(pair) for line in body for pair in _PAIR.findall(line)]) > 1:
        notice = "this was read as a tally: each outcome, then its count"
        return Plain([TALLY_HEADINGS, *pairs], notice, is_tally=True)
    signed = _items(lines, _SIGNED)
    if signed and len(signed) == len(body):
        return Plain(_rests(lines, signed), "what stands before the colon on a line was not counted")
    return Plain("\n".join(lines))


def _items(lines: list[str], pattern: re.Pattern[str]) -> _Items:
    """The lines that follow the pattern, if all do but titles and remarks."""
    written = [i for i, line in enumerate(lines) if line.strip()]
    items = {i: item for i in written if (item := pattern.fullmatch(lines[i].rstrip()))}
    others = (i for i in written if i not in items and not is_missing(lines[i]) and not is_remark(lines[i]))
    titles = list(islice(others, _TITLE_LINES + 1))
    is_list = len(titles) <= _TITLE_LINES and max(titles, default=-1) < min(items, default=0)
    return items if is_list else {}


def _rests(lines: list[str], items: _Items) -> str:
    return "\n".join(items[i]["rest"] if i in items else line for i, line in enumerate(lines))
