"""Whether a line or a cell is one trial or several: `dark green`, `H T T`, `HTTH`.

The way is chosen once for a whole column, from its distinct texts.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from sodesk.files.tables.cells import OUTCOME_WORDS, THOUSANDS, is_number, key_of
from sodesk.files.tables.names import Names
from sodesk.scenario.faults import quote

GAPS = re.compile(r"[\s,;]+")
_LONGEST_CODE = 3
"""Letters. `HT`, `AB` and `AAA` may well be outcomes."""
_SHORTEST_RUN = {1: 0, 2: 0, 3: 5}
"""By the number of different letters; otherwise twice that. Ordinary words repeat their letters less."""
_LONGEST_NUMBER = 6
"""Digits. More, on a line, are a run of trials."""
_MOSTLY = 0.8
"""The share of a word's letters that must be initials of outcomes, for it to be a run of them with a slip in it."""

Splitter = Callable[[str], Sequence[str]]


def whole(text: str) -> list[str]:
    return [text]


def _by_gaps(text: str) -> list[str]:
    return [text] if is_number(text) and len(text.split()) == 1 else [*filter(None, GAPS.split(text))]


def _by_characters(text: str) -> str:
    return GAPS.sub("", text)


def line_splitter(lines: Sequence[str], outcomes: Names) -> Splitter:
    """For a file that is nothing but trials."""
    if outcomes.are_given:
        return lambda line: split_by_names(line, outcomes)
    parts = [_by_gaps(line.casefold()) for line in lines]
    words = {word for part in parts for word in part}
    if "".join(words).isdecimal():
        is_alone = len(parts) == len(parts[0]) == 1
        return _by_characters if max(map(len, words)) > (2 if is_alone else _LONGEST_NUMBER) else _by_gaps
    has_repeats = len(lines) == 1 or any(len(set(part)) < len(part) for part in parts)
    return _plain_splitter(lines) or (_by_gaps if has_repeats else whole)


def cell_splitter(cells: Counter[str], outcomes: Names) -> Splitter:
    """For a column of a table, where a long number or a phrase is far likelier to be one outcome."""

    def by_names(cell: str) -> list[str]:
        trials = split_by_names(cell, outcomes)
        return trials if all(trial in outcomes for trial in set(trials)) else [cell]

    if outcomes.are_given:
        # Among single rolls, 12 is a slip and not two of them.
        singles = sum(times for cell, times in cells.items() if cell in outcomes)
        return whole if 2 * singles > cells.total() else by_names
    texts = [cell.strip() for cell in cells]
    if set("".join(texts)) == {"0", "1"} and any(re.match(r"0\d{3}", text) for text in texts):
        return _by_characters
    if any(map(THOUSANDS.fullmatch, texts)):
        return whole
    runs = {text for text in texts if len(text) > _LONGEST_CODE and text.isalpha() and len(set(text)) <= 2}
    letters = set("".join(runs))
    if 2 * len(runs) > len(texts) and len(letters) == 2:  # runs, and a stray word such as "absent"
        return _plain_splitter(texts) or (
            lambda cell: cell.strip() if set(cell.strip()) <= letters else [cell]
        )
    return _plain_splitter(texts) or whole


def _plain_splitter(texts: Sequence[str]) -> Splitter | None:
    """Numbers, letters and everyday outcomes split at gaps. Words spelt with very few letters are runs of them."""
    parts = [_by_gaps(text.casefold()) for text in texts]
    words = {key_of(word) for part in parts for word in part}
    lengths = set(map(len, words))
    letters = set("".join(words))
    if all(map(is_number, words)) or lengths == {1} or all(map(OUTCOME_WORDS.fullmatch, words)):
        return _by_gaps
    shortest_run = _SHORTEST_RUN.get(len(letters), 2 * len(letters))
    if not "".join(letters).isalpha() or max(lengths) < shortest_run:
        return None
    are_short = max(lengths) <= _LONGEST_CODE
    may_be_codes = len(lengths) == 1 or (letters != {"h", "t"} and max(map(len, parts)) == 1)
    if len(texts) > 1 and are_short and may_be_codes:
        example = quote(max(texts, key=len).strip())
        raise ValueError(f"{example} may be one trial or several; name the outcomes to say which")
    return _by_characters


def split_by_names(text: str, outcomes: Names) -> list[str]:
    """At commas, then at spaces, then into letters, but only as far as it takes to find named outcomes."""
    if text in outcomes:
        return [text]
    trials: list[str] = []
    for piece in filter(str.strip, re.split("[,;]", text)):
        words = [piece] if piece in outcomes else piece.split()
        split = {word: _by_initials(word, outcomes) for word in set(words)}
        if any(trial in outcomes for each in split.values() for trial in each):
            trials += [trial for word in words for trial in split[word]]
        else:
            trials.append(piece)
    return trials


def _by_initials(word: str, outcomes: Names) -> Sequence[str]:
    known = sum(times for letter, times in Counter(word).items() if letter in outcomes)
    return word if word not in outcomes and known > _MOSTLY * len(word) else [word]
