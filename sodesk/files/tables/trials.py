"""What is a trial: whether a text is one or several (`dark green`, `H T T`, `HTTH`), or is a heading over them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile
from string import digits

from sodesk.files.tables import cells
from sodesk.files.tables.cells import HEADING_WORDS, OUTCOME_WORDS, Names, filled, is_number, key_of, label_of
from sodesk.files.tables.layout import Table
from sodesk.scenario.faults import nearest, quote

_GAPS = re.compile(r"[\s,;]+")
_LONGEST_CODE = 3
"""Letters. `HT`, `AB` and `AAA` may well be outcomes."""
_SHORTEST_RUN = {1: 0, 2: 0, 3: 5}
"""By the number of different letters; otherwise twice that. Ordinary words repeat their letters less."""
_RUN_OF_BITS = re.compile(r"0[01]{3,}")
_RUN_OF_DIGITS = re.compile(r"\d{7,}")
_MOSTLY = 0.8
"""The share of a word's letters that must be initials of outcomes, for it to be a run of them with a slip in it."""
_MOST_TITLES = 6
_MISSPELT = 0.75
"""How like an outcome a first line must be, to be a slip in one and not a heading."""
_MOST_STRAYS = 0.4
"""The share of a first line's letters that may be no initials, if it is a run with slips and not a heading."""

Splitter = Callable[[str], Sequence[str]]


def whole(text: str) -> list[str]:
    return [text]


def _words(text: str) -> list[str]:
    return [text] if is_number(text) and len(text.split()) == 1 else filled(_GAPS.split(text))


def _letters(text: str) -> str:
    return _GAPS.sub("", text)


def _ask(text: str) -> list[str]:
    if not _is_plain(text) and len(set(_letters(text.casefold()))) <= _LONGEST_CODE:
        raise ValueError(f"{quote(text.strip())} may be one trial or several; name the outcomes to say which")
    return [text]


def _is_plain(text: str) -> bool:
    """It is nothing but numbers, single letters and everyday outcomes."""
    keys = map(key_of, set(_words(text)))
    return all(is_number(key) or len(key) == 1 or OUTCOME_WORDS.fullmatch(key) for key in keys)


def choose_splitter(texts: Counter[str], outcomes: Names, is_bare: bool) -> Splitter:
    """The way that a whole column is written. In a table, unlike a bare list, a phrase or a number is one outcome."""
    if outcomes.are_given:
        return _named_splitter(texts, outcomes, is_bare)
    parts = [_words(text.casefold()) for text in texts]
    words = {key_of(word) for part in parts for word in part}
    longest = max(map(len, words), default=0)
    letters = set("".join(words))
    is_one_word = len(texts) == len(words) == 1
    are_bits = letters == {"0", "1"} and any(map(_RUN_OF_BITS.fullmatch, words))
    are_long = any(map(_RUN_OF_DIGITS.fullmatch, words)) or (is_one_word and longest >= _LONGEST_CODE)
    if are_bits or (is_bare and are_long and "".join(letters).isdecimal()):
        return _letters
    plain = {text for text in texts if _is_plain(text)}
    shortest_run = _SHORTEST_RUN.get(len(letters), 2 * len(letters))
    are_runs = len(plain) < len(texts) and "".join(letters).isalpha() and longest >= shortest_run
    are_alike = len(set(map(len, words))) == 1 or letters != {"h", "t"}
    may_be_codes = len(texts) > 1 and longest <= _LONGEST_CODE and are_alike
    if are_runs and not may_be_codes:
        return _letters
    runs = [word for word in words if len(word) > _LONGEST_CODE and word.isalpha() and len(set(word)) <= 2]
    if are_runs or 2 * len(runs) > len(words):
        return _ask
    if is_bare and (len(texts) == 1 or any(len(set(part)) < len(part) for part in parts)):
        return _words
    has_thousands = not is_bare and any(cells.THOUSANDS.fullmatch(text.strip()) for text in texts)
    if has_thousands or 2 * len(plain) <= len(texts):
        return whole
    return lambda text: _words(text) if is_bare or _is_plain(text) else [text]


def _named_splitter(texts: Counter[str], outcomes: Names, is_bare: bool) -> Splitter:
    """A cell of a table splits only into outcomes. Among single rolls, 12 is a slip and not two of them."""
    singles = sum(times for text, times in texts.items() if text in outcomes)
    are_several = 2 * singles <= texts.total()

    def split(text: str) -> list[str]:
        trials = _split_by_names(text, outcomes)
        return trials if is_bare or (are_several and all(map(outcomes.__contains__, set(trials)))) else [text]

    return split


def _split_by_names(text: str, outcomes: Names) -> list[str]:
    """At commas, then at spaces, then into letters, but only as far as it takes to find named outcomes."""
    if text in outcomes:
        return [text]
    pieces = filled(re.split("[,;]", text))
    if len(pieces) == 1:
        pieces = pieces[0].split()
    if pieces == [text]:
        known = sum(times for letter, times in Counter(text).items() if letter in outcomes)
        return list(text) if known > _MOSTLY * len(text) else [text]
    split = {piece: _split_by_names(piece, outcomes) for piece in set(pieces)}
    trials = [trial for piece in pieces for trial in split[piece]]
    return trials if any(map(outcomes.__contains__, trials)) else [text]


def is_grid_of_trials(table: Table, outcomes: Names) -> bool:
    """Whether cells side by side are plainly all trials, as in H,T,T or a block typed with commas."""
    rows = [[key_of(cell) for cell in filled(row)] for row in table.top if filled(row)]
    seen = {cell for row in rows for cell in row}
    if len(rows) == 1 and table.delimiter == "," and any(re.fullmatch(r"\d+ \d+", cell) for cell in seen):
        raise ValueError("its commas may be decimal marks or may part the trials; use points for decimals")
    columns = list(zip(*rows, strict=False))
    is_numbered = len(rows) > 2 and tuple(str(i + 1) for i in range(len(rows))) in columns
    are_named = all(cell in outcomes for cell in seen)
    are_ragged_numbers = all(map(is_number, seen)) and len(set(map(len, rows))) > 1
    are_alike = len(seen) <= 2 or all(set(column) & set(columns[0]) for column in columns)
    are_like_words = are_alike and table.heading is None and not any(map(is_number, seen))
    return len(rows) == 1 or (not is_numbered and (are_named or are_ragged_numbers or are_like_words))


def lone_heading_row(table: Table, outcomes: Names) -> int:
    """From 1, the last of the titles at the top of a lone column, or 0. Each comes once, and is unlike what follows."""
    lines = {i: label_of(";".join(filled(row))) for i, row in enumerate(table.top) if filled(row)}
    times = Counter(lines.values())
    top = list(takewhile(lambda i: times[lines[i]] == 1, list(lines)[:-1][:_MOST_TITLES]))
    evident = [i for i in top if HEADING_WORDS.fullmatch(lines[i]) and lines[i] not in outcomes]
    if evident:
        return evident[-1] + 1
    top = list(takewhile(lambda i: not _is_like_trials(lines[i], outcomes), top))
    for i in reversed(top):
        below = [
            line
            for j, line in lines.items()
            if j > i and not (cells.is_remark(line) or cells.is_missing(line))
        ]
        seen = {word for line in below for word in _words(line)}
        letters = set("".join(seen))
        words = _words(lines[i])
        are_runs = len(letters) <= 2 or all(len(word) == 1 for word in seen)
        is_like = set(words) <= seen or (
            are_runs and not letters.issubset(digits) and len(set("".join(words)) - letters) <= 1
        )
        are_plain = are_runs or all(map(is_number, seen)) or (len(words) > 1 and all(map(_is_plain, seen)))
        if outcomes.are_given or cells.is_remark(lines[i]) or (below and are_plain and not is_like):
            return i + 1
        if below and not is_like and (i == top[0] or all(map(_is_plain, seen))):
            raise ValueError(
                f"{quote(cells.clean(filled(table.top[i])[0]))} may be a heading or a trial; "
                "pick it as the heading (--column), or name the outcomes"
            )
    return 0


def _is_like_trials(line: str, outcomes: Names) -> bool:
    """It is all numbers and everyday outcomes, holds a named outcome, or is a slip in one."""
    is_everyday = all(is_number(word) or OUTCOME_WORDS.fullmatch(word) for word in _words(line))
    has_outcome = any(map(outcomes.__contains__, _split_by_names(line, outcomes)))
    strays = sum(letter not in outcomes for letter in line)
    is_run = strays <= max(1, _MOST_STRAYS * len(line))
    is_slip = outcomes.are_given and (is_run or nearest(line, outcomes.names, _MISSPELT) is not None)
    return is_everyday or has_outcome or is_slip
