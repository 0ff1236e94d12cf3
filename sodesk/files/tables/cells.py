"""What one cell says: a name, a number, a count, "missing", "total" or a remark. All the word lists are here."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sodesk.core import limits
from sodesk.scenario.faults import nearest, quote, unknown

OUTCOME_WORDS = re.compile(
    "heads?|tails?|yes|no|true|false|win|lose|loss|draw|success|failure|pass|fail|up|down|hit|miss"
    "|red|green|blue|yellow|black|white|one|two|three|four|five|six"
)
HEADING_WORDS = re.compile(
    "(.* )?(result|outcome|toss|flip|roll|throw|face|value|trial|observation|colou?r|coin|die|dice|data|score"
    "|landed)(e?s)?:?"
)
TOTAL_WORDS = "total|totals|sum|grand total|subtotal|summe|gesamt|gesamtergebnis|totaal|totale|total général"
_SHARES = "%|percent|percentage|share|proportion|fraction|probability|expected|relative frequency"
_STATISTICS = "average|avg|mean|median|mode|count|min|max|range|sd|stdev|std dev|variance|mittelwert|moyenne"


TOTALS = frozenset(
    case(word) + end
    for word in TOTAL_WORDS.split("|")
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", " ", ":")
)
"""A set, since a pattern would be too slow for every cell of a million rows."""

_LIKE_A_TOTAL = re.compile(rf"\b({TOTAL_WORDS}|all|whole|overall|everyone|combined|together|altogether)\b")
_LIKE_SHARES = re.compile(rf"%|\b({_SHARES})s?\b")
_SUMMARY = re.compile(rf"(class |overall )?({_STATISTICS}|{_SHARES})s?( ?[(%].*| of .*| counts?)?:?")
_STATED_TOTAL = re.compile(rf"({TOTAL_WORDS}|{_STATISTICS}) ?[ :=] ?\d[\d.,]*")
_NOTE = re.compile(rf"(#(?!\d+$)|sep=).*|.*\w: .*|{_STATED_TOTAL.pattern}")
_ORDINARY_WORD = re.compile(rf"(?!({OUTCOME_WORDS.pattern})$)[^\W\d]+")
_ERROR = re.compile(r"#n/a|#[a-z/0]+[!?]|err:\d+")
_MISSING = re.compile(rf"|n/?a|<na>|nan|null|\(blank\)|-+|\?|{_ERROR.pattern}")
NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d{1,2})?")
_SHORT_NUMBER = re.compile(r"(?=.{1,25}$)" + NUMBER.pattern)
"""Decimal would round a longer one."""
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ’])\d{3}(\1\d{3})*")
_KEPT_AS_WRITTEN = re.compile(r"\d{1,3},\d{3}|0\d\d+")
"""1,000 may not be 1, and 0110 may be four trials."""
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\u200b\ufeff]")
LONGEST_LABEL = 300
"""Characters that are looked at. One cell may hold a million trials."""
_LIKE_ENOUGH = 0.5
"""To be suggested, as in every other "did you mean"."""
_MOST_LISTED = 5
"""Rows or cells, in one notice."""


class Kind(IntEnum):
    BLANK = 0
    WORD = 1
    FIGURE = 2
    """A whole number, a date, a time or a formula that failed."""
    FRACTION = 3


_KINDS = {
    Kind.FRACTION: re.compile(rf"(?!{THOUSANDS.pattern}$)-?\d+\.\d+|[-\d.,]+ ?%"),
    Kind.FIGURE: re.compile(rf"[-+]?\d.*|{_ERROR.pattern}"),
    Kind.BLANK: _MISSING,
    Kind.WORD: re.compile(".*"),
}
"""The first that matches."""


def filled(row: Iterable[str]) -> list[str]:
    return list(filter(str.strip, row))


@lru_cache(maxsize=4096)
def clean(cell: str) -> str:
    """With its spaces tidied and, if it is a number, in its shortest spelling."""
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
    digits = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not _SHORT_NUMBER.fullmatch(digits) or _KEPT_AS_WRITTEN.fullmatch(digits):
        return text
    number = Decimal(digits.replace(",", ".")).normalize() + 0  # adding 0 takes the sign off -0
    return f"{number:f}"


@lru_cache(maxsize=4096)
def key_of(cell: str) -> str:
    """Equal for spellings of one name."""
    text = unicodedata.normalize("NFKC", clean(cell)).casefold()
    return text.removesuffix(".") or text


def label_of(cell: str) -> str:
    """The key of its beginning."""
    return key_of(cell[:LONGEST_LABEL])


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(label_of(cell)) is not None


def words_in(row: Iterable[str]) -> list[str]:
    """The cells that are neither blank nor numbers."""
    return [cell for cell in filled(row) if not is_number(cell)]


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    return next(kind for kind, pattern in _KINDS.items() if pattern.fullmatch(label_of(cell)))


def figure_of(cell: str) -> float:
    """0 for what is not a number."""
    text = _without_thousands_marks(cell.strip().removesuffix("%"))
    return float(text.replace(",", ".")) if _SHORT_NUMBER.fullmatch(text) else 0


def _without_thousands_marks(text: str) -> str:
    return re.sub(r"\D", "", text) if THOUSANDS.fullmatch(text) else text


def is_error(cell: str) -> bool:
    """As a spreadsheet shows a formula that failed."""
    return _ERROR.fullmatch(label_of(cell)) is not None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(label_of(cell)) is not None


def is_summary(cell: str) -> bool:
    return _SUMMARY.fullmatch(label_of(cell)) is not None


def states_a_total(cell: str) -> bool:
    """As "Total: 12" and "Mean = 4" do."""
    return _STATED_TOTAL.fullmatch(label_of(cell)) is not None


def may_name_a_total(cell: str) -> bool:
    """As "Class total" does. "Total loss" is an outcome, so the figures must bear it out."""
    return _LIKE_A_TOTAL.search(label_of(cell)) is not None


def speaks_of_shares(cell: str) -> bool:
    return _LIKE_SHARES.search(label_of(cell)) is not None


def is_remark(cell: str) -> bool:
    """A comment, "Name: Ann", a stated total, or a sentence: five different words, three of them ordinary ones."""
    text = label_of(cell)
    words = text.split()
    ordinary = [word for word in words if _ORDINARY_WORD.fullmatch(word) and len(set(word)) > 2]
    is_sentence = len(set(words)) == len(words) >= 5 and len(ordinary) >= 3
    return is_sentence or _NOTE.fullmatch(text) is not None


def whole_number(cell: str, decimal_commas: bool) -> int:
    """A count, which may have its thousands marked. A blank is 0."""
    text = " ".join(cell.split())
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000" if decimal_commas else r"[1-9]\d{0,2}\.000", text):
        raise ValueError(f"{quote(text)} may be {text[:-4]} or {text[:-4]}000; write it in digits alone")
    text = clean(_without_thousands_marks(text)).lstrip("0") or "0"
    if not text.isdecimal() or len(text) > len(str(limits.COUNT)):
        raise ValueError(
            f"a count should be a whole number from 0 to {limits.COUNT:,}, not {quote(cell.strip())}"
        )
    return int(text)


def listed(items: Any, spell: Callable[[Any], str] = quote) -> str:
    """The first few of a list or an array, and how many more there are."""
    text = ", ".join(map(spell, items[:_MOST_LISTED]))
    return f"{text} and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else text


class Suggestion(NamedTuple):
    written: str
    meant: str


class UnknownName(ValueError):
    def __init__(self, what: str, written: str, known: Sequence[str]) -> None:
        super().__init__(unknown(what, written, known))
        meant = nearest(written, known, _LIKE_ENOUGH)
        self.suggestion = None if meant is None else Suggestion(written, meant)


class Names:
    """Numbers the names as they first appear, taking different spellings of one name as one.

    If names are given then no other is allowed, and an initial stands for the only one that has it.
    `spellings` pairs misspellings with the names that they stand for.
    """

    def __init__(
        self, what: str, most: int, given: Sequence[str] = (), spellings: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.names = list(given)
        self.are_given = bool(given)
        self.merged: dict[str, str] = {}
        """Spellings, and the names that they were counted as."""
        self._what = what
        self._most = most
        self._exact = {clean(name): i for i, name in enumerate(given)}
        keys = [key_of(name) for name in given]
        initials = ["".join(filter(str.isalpha, key[:1])) for key in keys]
        self._loose = _unambiguous(initials) | _unambiguous(keys)
        self._loose |= {key_of(written): given.index(meant) for written, meant in spellings if meant in given}

    def find(self, cell: str) -> int | None:
        return self._exact.get(clean(cell), self._loose.get(key_of(cell)))

    def __contains__(self, cell: str) -> bool:
        return self.find(cell) is not None

    def is_likely(self, cell: str) -> bool:
        """Whether it is one of these names, or an everyday outcome."""
        return cell in self or OUTCOME_WORDS.fullmatch(label_of(cell)) is not None

    def number(self, cell: str) -> int:
        text = clean(cell)
        found = self.find(cell)
        if found is not None:
            if not self.are_given and text != self.names[found]:
                self.merged[text] = self.names[found]
            return found
        if self.are_given:
            raise UnknownName(self._what, text, self.names)
        if len(self.names) == self._most:
            raise ValueError(
                f"there are more than {self._most:,} different {self._what}s; is this the right column?"
            )
        self._loose[key_of(cell)] = len(self.names)
        self.names.append(text)
        return len(self.names) - 1


def _unambiguous(keys: list[str]) -> dict[str, int]:
    times = Counter(keys)
    return {key: i for i, key in enumerate(keys) if key and times[key] == 1}
