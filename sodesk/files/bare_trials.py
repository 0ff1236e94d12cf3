"""A file that is nothing but trials: a lone column, `HTTH`, `3 6 2`, or `H,T,T`."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile

from sodesk.files import labels
from sodesk.files.labels import OUTCOME_WORDS, Names, clean, is_number, key_of
from sodesk.files.reading import Item, LeftOut, Reading, Request, unclear
from sodesk.files.tables import Table, filled
from sodesk.scenario.faults import quote

_GAPS = re.compile(r"[\s,;]+")
_HEADING_WORDS = re.compile(
    r"(.* )?(result|outcome|toss|flip|roll|throw|face|value|trial|observation|colou?r|coin|die|dice|data|score|landed)(e?s)?:?"
)
_JUDGE_BY = 5000
"""Distinct lines, from which the way that they are written is judged."""


class BareTrials(Reading):
    def __init__(self, table: Table, request: Request) -> None:
        super().__init__(table, request, 0)
        if table.width > 1 and not self._is_grid_of_trials():
            raise unclear(table)
        lines = [";".join(filled(row)) for row in self.distinct[:_JUDGE_BY]]
        self._check_footer()
        self._above = self._find_above(lines) if table.width == 1 else set()
        body = [
            line
            for code, line in enumerate(lines)
            if line and code not in self._above and not _is_aside(line)
        ]
        self._split = _splitter(body, self.outcomes) if table.width == 1 and body else _whole

    def _check_footer(self) -> None:
        """In a lone column, "Total" may have its figure on the next line."""
        last = [
            cells[0].strip() for code in self.codes[-8:] if len(cells := filled(self.distinct[code])) == 1
        ]
        for word, figure in pairwise(last):
            is_sum = word in labels.TOTALS or (word in labels.SUMMARIES and is_number(clean(last[0])))
            if is_sum and word != last[0] and is_number(clean(figure)) and self.outcomes.find(word) is None:
                raise ValueError(
                    f"{quote(figure)}, under {quote(word)}, may not be a trial; remove those lines"
                )

    def keys(self, rows: Iterator[list[str]]) -> Iterator[tuple[str, ...]]:
        return map(tuple, rows)

    def interpret(self, code: int, odd: bool) -> list[Item]:
        cells = filled(self.distinct[code])
        if code in self._above:
            raise LeftOut("a title or a heading")
        if len(cells) > 1 and (
            cells[0].strip() in labels.TOTALS
            or (odd and cells[0].strip() in labels.SUMMARIES and is_number(clean(cells[1])))
        ):
            raise LeftOut("a total")
        if len(cells) > 1 and self.table.width == 1:
            raise ValueError("it has several cells, where the other rows have one")
        found = self.wanted(
            [trial for cell in cells for trial in (_whole if _is_aside(cell) else self._split)(cell)]
        )
        items = {trial: (0, self.outcome(trial, odd), 1) for trial in dict.fromkeys(found)}
        return [items[trial] for trial in found]

    def _find_above(self, lines: list[str]) -> set[int]:
        """The titles and the heading at the top of a lone column. Each occurs only once."""
        times = Counter[str]()
        for line, repeats in zip(lines, self.repeats.tolist(), strict=False):
            times[key_of(line[:200])] += repeats
        order = [code for code, line in enumerate(lines) if line]
        top = list(
            takewhile(lambda code: times[key_of(lines[code][:200])] == 1, order[: min(6, len(order) - 1)])
        )
        plainly = [i for i, code in enumerate(top) if _HEADING_WORDS.fullmatch(key_of(lines[code][:200]))]
        for i in reversed(range(plainly[-1] + 1 if plainly else len(top))):
            line = lines[top[i]]
            verdict = _is_heading(
                line,
                [lines[code] for code in order[i + 1 : 200] if not _is_aside(lines[code])],
                self.outcomes,
            )
            if verdict:
                self.name = self.name if labels.is_remark(line) else clean(line)
                return set(top[: i + 1])
            if verdict is None and i == 0:
                raise ValueError(
                    f"{quote(clean(line))} may be a heading or a trial; name it as the column, or name the outcomes"
                )
        return set()

    def _is_grid_of_trials(self) -> bool:
        """Whether cells side by side are all trials, as in H,T,T or a block typed with commas."""
        rows = [[key_of(cell) for cell in filled(row)] for row in self.table.top if filled(row)]
        if len(rows) == 1:
            if self.table.delimiter == "," and any(re.fullmatch(r"\d+ \d+", cell) for cell in rows[0]):
                raise ValueError(
                    "its commas may be decimal marks or may part the trials; use points for decimals"
                )
            return True
        columns = list(zip(*rows, strict=False))
        if self.table.heading is not None or (
            len(rows) > 2 and tuple(map(str, range(1, len(rows) + 1))) in columns
        ):
            return False
        cells = {cell for row in rows for cell in row}
        if self.outcomes.closed:
            return all(self.outcomes.find(cell) is not None for cell in cells)
        if any(map(is_number, cells)):
            return len(set(map(len, rows))) > 1 and all(map(is_number, cells))
        return len(cells) <= 2 or all(set(column) & set(columns[0]) for column in columns)


def _is_aside(line: str) -> bool:
    return labels.is_remark(line) or labels.is_missing(line)


def _whole(line: str) -> list[str]:
    return [line]


def _spaced(line: str) -> list[str]:
    return [line] if is_number(clean(line)) else [*filter(None, _GAPS.split(line))]


def _joined(line: str) -> str:
    return _GAPS.sub("", line)


def _splitter(lines: Sequence[str], outcomes: Names) -> Callable[[str], Sequence[str]]:
    """How the distinct lines of a lone column split into trials."""
    if outcomes.closed:
        return lambda line: _split_by_names(line, outcomes)
    parts = [_spaced(line.casefold()) for line in lines]
    words = set(map(key_of, {word for part in parts for word in part})) or {""}
    lengths, letters = set(map(len, words)), set("".join(words))
    if all(map(is_number, words)):
        in_a_row = "".join(words).isdecimal() and (
            max(lengths) > 6 or (len(parts) == len(parts[0]) == 1 and max(lengths) > 2)
        )
        return _joined if in_a_row else _spaced
    if lengths == {1} or all(map(OUTCOME_WORDS.fullmatch, words)):
        return _spaced
    if "".join(letters).isalpha() and (len(letters) <= 2 or max(lengths) >= 2 * len(letters)):
        if len(lines) > 1 and len(lengths) == 1 and max(lengths) <= 3:
            raise ValueError(
                f"{quote(lines[0].strip())} may be one trial or several; name the outcomes to say which"
            )
        return _joined
    return _spaced if len(lines) == 1 or any(len(set(part)) < len(part) for part in parts) else _whole


def _by_letters(word: str, outcomes: Names) -> Sequence[str]:
    """A run of initials, even with a slip in it. Any other word stays whole."""
    known = sum(times for letter, times in Counter(word).items() if outcomes.find(letter) is not None)
    return word if outcomes.find(word) is None and known > 0.8 * len(word) else [word]


def _split_by_names(line: str, outcomes: Names) -> list[str]:
    if outcomes.find(line) is not None:
        return [line]
    trials: list[str] = []
    for piece in filter(str.strip, re.split("[,;]", line)):
        words = [piece] if outcomes.find(piece) is not None else piece.split()
        split = {word: _by_letters(word, outcomes) for word in set(words)}
        is_known = any(outcomes.find(trial) is not None for each in split.values() for trial in each)
        trials += [trial for word in words for trial in split[word]] if is_known else [piece]
    return trials


def _is_heading(line: str, others: Sequence[str], outcomes: Names) -> bool | None:
    """None if that is unclear."""
    text = key_of(line[:200])
    words, below = _GAPS.split(text), {key_of(word) for other in others for word in _GAPS.split(other[:200])}
    if not others or all(map(is_number, words)):
        return False
    if outcomes.closed:
        misspelt = difflib.get_close_matches(text, list(map(key_of, outcomes.names)), 1, 0.75)
        like_a_trial = len(text) == 1 or sum(
            outcomes.find(letter) is not None for letter in text
        ) > 0.6 * len(text)
        is_known = any(
            outcomes.find(trial) is not None for trial in (*words, *_split_by_names(line, outcomes))
        )
        return bool(_HEADING_WORDS.fullmatch(text) and outcomes.find(text) is None) or not (
            is_known or misspelt or like_a_trial
        )
    if all(OUTCOME_WORDS.fullmatch(word) or word in below for word in words):
        return False
    if _HEADING_WORDS.fullmatch(text) or labels.is_remark(text) or all(map(is_number, below)):
        return True
    letters = set("".join(below))
    if len(letters) <= 2 or all(len(word) == 1 for word in below):
        return len(set("".join(words)) - letters) > 1
    return True if all(map(OUTCOME_WORDS.fullmatch, below)) and len(words) > 1 else None
