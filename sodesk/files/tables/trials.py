"""What is a trial: whether a text is one or several (`dark green`, `H T T`, `HTTH`), or is a heading over them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, takewhile

from sodesk.files.tables import cells
from sodesk.files.tables.cells import HEADING_WORDS, OUTCOME_WORDS, Names, filled, is_number, key_of, label_of
from sodesk.files.tables.layout import Table
from sodesk.scenario.faults import nearest, quote

_GAPS = re.compile(r"[\s,;]+")
_PLAIN = re.compile(f"{cells.NUMBER.pattern}|.|{OUTCOME_WORDS.pattern}")
"""A word that can only be one trial: a number, a single letter or an everyday outcome."""
_WORD_FAMILIES = (OUTCOME_WORDS, *map(re.compile, ["[ht]+", "[yn]", "[wld]", "[rgb]", "[a-f]", r"[^\w#]"]))
"""Of words that go together as the outcomes of one experiment."""
_FAMILIES = (cells.NUMBER, *_WORD_FAMILIES)
_LONGEST_CODE = 3
"""Letters. `HT`, `AB` and `AAA` may well be outcomes."""
_SHORTEST_RUN = {1: 0, 2: 0, 3: 5}
"""By the number of different letters; otherwise twice that. Ordinary words repeat their letters less."""
_RUNS_OF_BITS = re.compile(r"(?=.*\b0[01]{3})[01 ]+")
"""Noughts and ones, some of which can be no number, as 0110 cannot."""
_RUNS_OF_DIGITS = re.compile(r"\d{3,}|(?=.*\d{7})[\d ]+")
"""One number that would be the only outcome, or numbers of which one is very long."""
_MOSTLY = 0.8
"""The share of a word's letters that must be initials of outcomes, for it to be a run of them with a slip in it."""
_MOST_TITLES = 6
_MISSPELT = 0.75
"""How like an outcome a first line must be, to be a slip in one and not a heading."""

Splitter = Callable[[str], Sequence[str]]


def choose_splitter(texts: Counter[str], outcomes: Names, is_list: bool) -> Splitter:
    """The way that a whole column is written. In a table, unlike a list, a phrase or a number is one outcome."""
    if outcomes.are_given:
        return _named_splitter(texts, outcomes, is_list)
    words = {key_of(word) for text in texts for word in _words(text)}
    column = " ".join(words)
    if _RUNS_OF_BITS.fullmatch(column) or (is_list and _RUNS_OF_DIGITS.fullmatch(column)):
        return _letters
    if _are_runs_of_letters(words):
        return _ask if len(texts) > 1 and _may_be_codes(words) else _letters
    if _most(_is_long_run(word) for word in words):
        return _ask
    return _word_splitter(texts, is_list)


def _word_splitter(texts: Counter[str], is_list: bool) -> Splitter:
    """Words are trials if most texts are plain. In a list, they are too if it has one line, or a line repeats a word."""
    are_plain = _most(map(_is_plain, texts))
    if not is_list:
        return _plain_words if are_plain else whole
    lines = (_words(text.casefold()) for text in texts)
    has_repeats = any(len(set(words)) < len(words) for words in lines)
    return _words if are_plain or has_repeats or len(texts) == 1 else whole


def whole(text: str) -> list[str]:
    return [text]


def _words(text: str) -> list[str]:
    return [text] if is_number(text) else filled(_GAPS.split(text))


def _plain_words(text: str) -> list[str]:
    return _words(text) if _is_plain(text) and not cells.THOUSANDS.fullmatch(text.strip()) else [text]


def _letters(text: str) -> str:
    return _GAPS.sub("", text)


def _ask(text: str) -> list[str]:
    if _are_runs_of_letters(set(_words(text.casefold()))):
        raise ValueError(f"{quote(text.strip())} may be one trial or several; name the outcomes to say which")
    return [text]


def _most(answers: Iterable[object]) -> bool:
    """Whether more than half are true."""
    times = Counter(map(bool, answers))
    return times[True] > times[False]


def _is_plain(text: str) -> bool:
    return all(_PLAIN.fullmatch(key_of(word)) for word in set(_words(text)))


def _are_runs_of_letters(words: set[str]) -> bool:
    """Whether they are spelt with too few different letters to be words."""
    letters = "".join(set("".join(words)))
    shortest = _SHORTEST_RUN.get(len(letters), 2 * len(letters))
    return letters.isalpha() and any(len(word) >= shortest for word in words if not _PLAIN.fullmatch(word))


def _is_long_run(word: str) -> bool:
    return len(word) > _LONGEST_CODE and _are_runs_of_letters({word})


def _may_be_codes(runs: set[str]) -> bool:
    """Short runs may be the names of outcomes, unless they are tosses of a coin in uneven lots."""
    lengths = set(map(len, runs))
    return max(lengths) <= _LONGEST_CODE and (len(lengths) == 1 or set("".join(runs)) != {"h", "t"})


def _named_splitter(texts: Counter[str], outcomes: Names, is_list: bool) -> Splitter:
    """A cell of a table splits only into outcomes. Among single rolls, 12 is a slip and not two of them."""

    def split_cell(text: str) -> list[str]:
        trials = _split_by_names(text, outcomes)
        return trials if all(trial in outcomes for trial in set(trials)) else [text]

    if is_list:
        return lambda line: _split_by_names(line, outcomes)
    singles = sum(times for text, times in texts.items() if text in outcomes)
    return whole if 2 * singles > texts.total() else split_cell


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
    return trials if any(trial in outcomes for trial in trials) else [text]


def is_grid_of_trials(table: Table, outcomes: Names) -> bool:
    """Whether cells side by side are plainly all trials, as in H,T,T or a block typed with commas."""
    rows = [list(map(key_of, filled(row))) for row in table.top if filled(row)]
    seen = set(chain.from_iterable(rows))
    if any(re.fullmatch(r"\d+ \d+", cell) for cell in seen):
        raise ValueError("its commas may be decimal marks or may part the trials; use points for decimals")
    if len(rows) == 1:
        return True
    columns = list(zip(*rows, strict=False))
    if tuple(str(i + 1) for i in range(len(rows))) in columns:
        return False  # it numbers the rows
    is_ragged = len(set(map(len, rows))) > 1  # as a table of numbers is not
    families = _FAMILIES if is_ragged else _WORD_FAMILIES
    are_named = all(cell in outcomes for cell in seen)
    return are_named or any(all(map(family.fullmatch, seen)) for family in families)


def lone_heading_row(table: Table, outcomes: Names) -> int:
    """From 1, the last of the titles at the top of a lone column, or 0. Each comes once, and is unlike what follows."""
    lines = {i: label_of(";".join(filled(row))) for i, row in enumerate(table.top) if filled(row)}
    times = Counter(lines.values())
    top = list(takewhile(lambda i: times[lines[i]] == 1, list(lines)[:-1][:_MOST_TITLES]))
    if evident := [i for i in top if HEADING_WORDS.fullmatch(lines[i]) and lines[i] not in outcomes]:
        return evident[-1] + 1
    below = {i: _words_of_trials([lines[j] for j in lines if j > i], outcomes) for i in top}
    titles = list(takewhile(lambda i: not _is_like_trials(lines[i], below[i], outcomes), top))
    last = max(titles, default=-1)
    if not titles or outcomes.are_given or _is_unlike_trials(lines[last], below[last]):
        return last + 1
    raise ValueError(
        f"row {last + 1}: {quote(cells.clean(filled(table.top[last])[0]))} may be a heading or a trial; "
        "pick the heading (--column), or name the outcomes"
    )


def _words_of_trials(lines: list[str], outcomes: Names) -> set[str]:
    words = {word for line in lines if not cells.is_remark(line) for word in _words(line)}
    return {
        trial for word in words if not cells.is_missing(word) for trial in _split_by_names(word, outcomes)
    }


def _are_letters(words: set[str]) -> bool:
    """Whether each is a single letter, or a run in which about half are repeats."""
    return all(2 * len(set(word)) <= len(word) + 1 for word in words)


def _is_like_trials(line: str, below: set[str], outcomes: Names) -> bool:
    """It is of one family with the words below, or mostly comes again there, or is a named outcome or a slip in one."""
    words = _words(line)
    for family in _FAMILIES:
        if all(map(family.fullmatch, words)) and any(map(family.fullmatch, below)):
            return True
    if _are_letters(below):
        comes_again = _most(letter in "".join(below) for letter in _letters(line))
    else:
        comes_again = _most(word in below for word in words)
    has_outcome = any(trial in outcomes for trial in _split_by_names(line, outcomes))
    return comes_again or has_outcome or nearest(line, outcomes.names, _MISSPELT) is not None


def _is_unlike_trials(line: str, below: set[str]) -> bool:
    """It is a remark, anything over numbers, a word over letters, or a phrase over plain words."""
    if cells.is_remark(line) or all(map(is_number, below)):
        return True
    if _are_letters(below):
        return len(line) > 1
    return len(_words(line)) > 1 and all(map(_is_plain, below))
