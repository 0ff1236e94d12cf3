"""Trials as people list them in running text: numbered, under their names, as a tally or in Markdown."""

import re
from typing import NamedTuple

from sodesk.files.labels import is_remark

TALLY_HEADINGS = ["outcome", "count"]
_LONGEST = 1_000_000
"""Characters. What is longer was written by a program, and is no such list."""
_RULE = re.compile(r"^[ |:]*-{3,}[-|: ]*\r?$", re.MULTILINE)
_NUMBERED = re.compile(r"\s*(\d+)(?:\.\s|\)|(:))\s*(\S.*)")
_COUNTED = re.compile(r"\s*(\d{1,6}) +([^\s,;]+)")
_BULLET = re.compile(r"\s*[-*•]\s+(\S.*)")
_PAIR = re.compile(r"\s*([^:=,;]{1,80}?)\s*[:=]\s*(\d+)\s*(?:[,;]|$)")
_SIGNED = re.compile(r"\s*[^:,;\t]{1,40}:\s+(\S.*)")


class Plain(NamedTuple):
    content: str | list[list[str]]
    notice: str = ""
    is_tally: bool = False


def without_markup(text: str) -> Plain:
    """Lines keep their numbers. Up to two at the top, and remarks, need not follow the pattern."""
    if len(text) > _LONGEST:
        return Plain(text)
    lines = _RULE.sub("", text).split("\n")

    def matching(pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
        found = {i: match for i, line in enumerate(lines) if (match := pattern.fullmatch(line.rstrip()))}
        others = [
            i for i, line in enumerate(lines) if line.strip() and i not in found and not is_remark(line)
        ]
        return found if found and len(others) <= 2 and all(i < min(found) for i in others) else {}

    def rests(found: dict[int, re.Match[str]]) -> str:
        return "\n".join(found[i].groups()[-1] if i in found else line for i, line in enumerate(lines))

    numbered = matching(_NUMBERED)
    if len(numbered) > 1 and not any(match[2] and match[3].isdecimal() for match in numbered.values()):
        return Plain(rests(numbered), "the numbers of the list's items were not counted")
    counted = matching(_COUNTED)
    if len(counted) > 3 and [int(match[1]) for match in counted.values()] == list(range(1, len(counted) + 1)):
        if any(
            match[2].isdecimal() for match in counted.values()
        ):  # a tally, or numbered trials: the user must say
            return Plain([line.split() for line in lines])
        return Plain(rests(counted), "the numbers of the list's items were not counted")
    lines = rests(matching(_BULLET)).split("\n")
    body = [line.strip() for line in lines if line.strip()]
    if body and all(len(line) < 2000 and not _PAIR.sub("", line) for line in body):
        pairs = [list(pair) for line in body for pair in _PAIR.findall(line)]
        if len(pairs) > 1:
            return Plain(
                [TALLY_HEADINGS, *pairs], "this was read as a tally: each outcome, then its count", True
            )
    signed = matching(_SIGNED)
    if signed and len(signed) == len(body):
        return Plain(rests(signed), "what stands before the colon on a line was not counted")
    return Plain("\n".join(lines))
