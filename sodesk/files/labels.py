"""Outcomes as people write them: `Heads` and ` heads`, `3` and `3.0`, `HTTH`, `3 6 2`."""

import csv
import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence

from sodesk.core import limits
from sodesk.scenario.faults import quote, unknown

_NUMBER = re.compile(r"([-+−]?)0*(\d+)(?:[.,](\d*?)0*)?")
_GAPS = re.compile(r"[\s,;]+")
_OUTCOME_WORDS = re.compile(
    "heads?|tails?|yes|no|true|false|win|lose|loss|draw|success|failure|pass|fail|up|down|hit|miss"
    "|red|green|blue|yellow|black|white|one|two|three|four|five|six"
)
_HEADING_WORDS = re.compile(
    r"(.* )?(result|outcome|toss|flip|roll|throw|face|value|trial|observation|colou?r|coin|die|dice|data|score|landed)(e?s)?:?"
)
_REMARK = re.compile(r"#.*|.*\w: .*|(grand |sub)?totals?:?|sum:?|sep=.", re.DOTALL)
MISSING = ("na", "n/a", "#n/a", "nan", "null", "-", "?")


def clean(cell: str) -> str:
    """With its spaces tidied and, if it is a number, in its shortest spelling."""
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\ufeff", "").split())
    number = _NUMBER.fullmatch(text)
    if not number or re.fullmatch(r"\d{1,3},\d{3}|0\d\d+", text):  # 1,000 and 0110 stay as they are
        return text
    return "-" * (number[1] in ("-", "−")) + number[2] + (f".{number[3]}" if number[3] else "")


def key_of(cell: str) -> str:
    return clean(cell).casefold()


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_remark(text: str) -> bool:
    """A note or a total, not an outcome."""
    words = key_of(text[:300]).split()
    is_sentence = (
        len(set(words)) == len(words) > 4
        and sum(
            word.isalpha() and len(word) > 2 and len(set(word)) > 2 and not _OUTCOME_WORDS.fullmatch(word)
            for word in words
        )
        > 2
    )
    return is_sentence or _REMARK.fullmatch(" ".join(words)) is not None


def whole_number(cell: str, comma_groups: bool) -> int:
    """A tally. Raises ValueError, with the cause."""
    text = " ".join(cell.split())
    if re.fullmatch(r"[1-9]\d{0,2}(([,.' ’])\d{3})(\2\d{3})*", text):
        if re.fullmatch(r"\d+\.000" if comma_groups else r"\d+[.,]000", text):
            raise ValueError(f"{quote(text)} may be {text[:-4]} or {text[:-4]}000; write it in digits alone")
        text = re.sub(r"\D", "", text)
    text = clean(text).lstrip("0") or "0"
    if not text.isdecimal() or len(text) > 13:
        raise ValueError(
            f"a count should be a whole number from 0 to {limits.COUNT:,}, not {quote(cell.strip())}"
        )
    return int(text)


class Names:
    """Numbers the names as they first appear, taking different spellings of one name as one."""

    def __init__(self, what: str, most: int, given: Sequence[str] = ()) -> None:
        self.names, self.closed = list(given), bool(given)
        self.merged: dict[str, str] = {}
        """Spellings that differ in case from the name that they were counted as."""
        self._what, self._most = what, most
        self._exact = {clean(name): i for i, name in enumerate(given)}
        self._loose = _unambiguous([key_of(name) for name in given])
        initials = _unambiguous([key_of(name)[:1] if name[:1].isalpha() else "" for name in given])
        self._loose = {**initials, **self._loose}
        self._loose.pop("", None)

    def find(self, cell: str) -> int | None:
        text = clean(cell)
        return self._exact.get(text, self._loose.get(text.casefold()))

    def number(self, cell: str) -> int:
        """Raises ValueError for a name that is not allowed."""
        text, found = clean(cell), self.find(cell)
        if found is None:
            if self.closed:
                raise ValueError(unknown(self._what, text, self.names))
            if len(self.names) == self._most:
                raise ValueError(
                    f"there are more than {self._most:,} different {self._what}s; is this the right column?"
                )
            found = self._loose[text.casefold()] = len(self.names)
            self.names.append(text)
        elif not self.closed and text != self.names[found]:
            self.merged[text] = self.names[found]
        return found


def _unambiguous(keys: list[str]) -> dict[str, int]:
    return {key: i for i, key in enumerate(keys) if keys.count(key) == 1}


def splitter(lines: Sequence[str], outcomes: Names) -> Callable[[str], Sequence[str]]:
    """How the distinct lines of a lone column split into trials. Raises ValueError if that is unclear."""
    if outcomes.closed:
        return lambda line: _split_by_names(line, outcomes)
    parts = [
        [line] if is_number(clean(line)) else [*filter(None, _GAPS.split(line.casefold()))] for line in lines
    ]
    words = {clean(word) for part in parts for word in part}
    lengths, letters = set(map(len, words)), set("".join(words))

    def spaced(line: str) -> list[str]:
        return [line] if is_number(clean(line)) else [*filter(None, _GAPS.split(line))]

    def joined(line: str) -> str:
        return _GAPS.sub("", line)

    if all(map(is_number, words)):
        in_a_row = "".join(words).isdecimal() and (
            max(lengths) > 6 or (len(parts) == 1 and len(parts[0]) == 1)
        )
        return joined if in_a_row else spaced
    if lengths == {1} or all(map(_OUTCOME_WORDS.fullmatch, words)):
        return spaced
    if "".join(letters).isalpha() and (len(letters) <= 2 or max(lengths) >= 2 * len(letters)):
        if len(lines) > 1 and len(lengths) == 1 and max(lengths) <= 3:
            raise ValueError(
                f"{quote(lines[0].strip())} may be one trial or several; name the outcomes to say which"
            )
        return joined
    repeats = any(len(set(part)) < len(part) for part in parts)
    return spaced if repeats or len(lines) == 1 else lambda line: [line]


def _split_by_names(line: str, outcomes: Names) -> list[str]:
    if outcomes.find(line) is not None:
        return [line]
    trials: list[str] = []
    for piece in filter(str.strip, re.split("[,;]", line)):
        words = [piece] if outcomes.find(piece) is not None else piece.split()
        known = {word: outcomes.find(word) is not None for word in set(words)}
        for word in words:
            run = not known[word] and all(outcomes.find(letter) is not None for letter in set(word))
            if not known[word] and not run:
                return [piece if not any(known.values()) else word]  # for the message
            trials += word if run else [word]
    return trials


def is_heading(line: str, others: Sequence[str], outcomes: Names) -> bool | None:
    """Whether a line at the top of a lone column, which occurs only once, is a heading. None if that is unclear."""
    if outcomes.closed:
        return any(outcomes.find(trial) is None for trial in _split_by_names(line, outcomes)[:1]) and (
            bool(others) and not difflib.get_close_matches(key_of(line), map(key_of, outcomes.names), 1, 0.75)
        )
    text = key_of(line)
    words, below = _GAPS.split(text), {word for other in others[:200] for word in _GAPS.split(key_of(other))}
    if not others or all(
        is_number(word) or _OUTCOME_WORDS.fullmatch(word) or word in below for word in words
    ):
        return False
    if _HEADING_WORDS.fullmatch(text) or is_remark(text) or all(map(is_number, below)):
        return True
    letters = set("".join(below))
    if len(letters) <= 2 or all(len(word) == 1 for word in below):
        return len(set("".join(words)) - letters) > 1
    return True if all(map(_OUTCOME_WORDS.fullmatch, below)) and len(words) > 1 else None


def names_in(text: str) -> list[str]:
    """Names with commas between them. One that holds a comma goes in double quotes."""
    return [
        name.strip()
        for row in csv.reader(text.splitlines(), skipinitialspace=True)
        for name in row
        if name.strip()
    ]


def names_text(names: Sequence[str]) -> str:
    """What `names_in` reads back."""
    return ", ".join(
        '"{}"'.format(name.replace('"', '""')) if re.search('[,"]', name) else name for name in names
    )
