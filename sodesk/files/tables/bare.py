"""A file that is nothing but trials, so that no column need be named: a lone column, `HTTH`, `3 6 2` or `H,T,T`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from sodesk.files.tables import cells
from sodesk.files.tables.cells import HEADING_WORDS, OUTCOME_WORDS, filled, is_number, key_of, label_of
from sodesk.files.tables.columns import unclear
from sodesk.files.tables.layout import Table
from sodesk.files.tables.names import Names
from sodesk.files.tables.splitting import GAPS, split_by_names
from sodesk.scenario.faults import nearest, quote

_MOST_TITLES = 6
_MISSPELT = 0.75
"""How like an outcome a first line must be, to be a slip in one and not a heading."""


def check_grid(table: Table, outcomes: Names) -> None:
    """Cells side by side must plainly all be trials, as in H,T,T or a block typed with commas."""
    rows = [[key_of(cell) for cell in filled(row)] for row in table.top if filled(row)]
    if len(rows) == 1:
        if table.delimiter == "," and any(re.fullmatch(r"\d+ \d+", cell) for cell in rows[0]):
            raise ValueError(
                "its commas may be decimal marks or may part the trials; use points for decimals"
            )
        return
    columns = list(zip(*rows, strict=False))
    is_numbered = len(rows) > 2 and tuple(str(i + 1) for i in range(len(rows))) in columns
    seen = {cell for row in rows for cell in row}
    if outcomes.are_given:
        are_trials = all(cell in outcomes for cell in seen)
    elif any(map(is_number, seen)):
        are_trials = len(set(map(len, rows))) > 1 and all(map(is_number, seen))
    else:
        are_alike = len(seen) <= 2 or all(set(column) & set(columns[0]) for column in columns)
        are_trials = are_alike and table.heading is None
    if is_numbered or not are_trials:
        raise unclear(table)


def find_lone_heading(table: Table, outcomes: Names) -> int | None:
    """The last of the titles at the top of a lone column. Each comes only once, and is unlike the lines below it."""
    lines = {i: ";".join(filled(row)) for i, row in enumerate(table.top) if filled(row)}
    times = Counter(map(label_of, lines.values()))
    candidates = list(takewhile(lambda i: times[label_of(lines[i])] == 1, list(lines)[:-1][:_MOST_TITLES]))
    plain = [i for i in candidates if HEADING_WORDS.fullmatch(label_of(lines[i]))]
    if plain:
        candidates = [i for i in candidates if i <= plain[-1]]
    else:
        candidates = list(takewhile(lambda i: not is_number(lines[i]), candidates))
    for i in reversed(candidates):
        below = [
            line
            for j, line in lines.items()
            if j > i and not (cells.is_remark(line) or cells.is_missing(line))
        ]
        if not below or all(map(is_number, GAPS.split(label_of(lines[i])))):
            continue
        verdict = _is_no_outcome(lines[i], outcomes) if outcomes.are_given else _is_unlike(lines[i], below)
        if verdict:
            return i
        if verdict is None and i == candidates[0]:
            raise ValueError(
                f"{quote(cells.clean(lines[i]))} may be a heading or a trial; "
                "pick it as the heading (--column), or name the outcomes"
            )
    return None


def _is_no_outcome(line: str, outcomes: Names) -> bool:
    """It holds no named outcome, and is no slip in one."""
    text = label_of(line)
    if HEADING_WORDS.fullmatch(text):
        return text not in outcomes
    has_outcome = any(trial in outcomes for trial in (*GAPS.split(text), *split_by_names(text, outcomes)))
    is_run = len(text) == 1 or sum(letter in outcomes for letter in text) > 0.6 * len(text)
    return not (has_outcome or is_run or nearest(text, outcomes.names, _MISSPELT))


def _is_unlike(line: str, below: Sequence[str]) -> bool | None:
    """None if that is unclear."""
    text = label_of(line)
    words = GAPS.split(text)
    seen = {key_of(word) for other in below for word in GAPS.split(label_of(other))}
    if all(OUTCOME_WORDS.fullmatch(word) or word in seen for word in words):
        return False
    if HEADING_WORDS.fullmatch(text) or cells.is_remark(text) or all(map(is_number, seen)):
        return True
    letters = set("".join(seen))
    if len(letters) <= 2 or all(len(word) == 1 for word in seen):
        return len(set("".join(words)) - letters) > 1
    return True if all(map(OUTCOME_WORDS.fullmatch, seen)) and len(words) > 1 else None
