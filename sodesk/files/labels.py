"""Outcomes as people write them: `Heads` and ` heads`, `3` and `3.0`, `HTTH`, `3 6 2`."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from sodesk.core import limits
from sodesk.scenario.faults import quote, unknown

_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d{1,2})?")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\u200b\ufeff]")
OUTCOME_WORDS = re.compile(
    "heads?|tails?|yes|no|true|false|win|lose|loss|draw|success|failure|pass|fail|up|down|hit|miss"
    "|red|green|blue|yellow|black|white|one|two|three|four|five|six"
)


def _spellings(words: str) -> frozenset[str]:
    cases = (str.lower, str.upper, str.title, str.capitalize)
    return frozenset(
        spell(word) + end for word in words.split("|") for spell in cases for end in ("", " ", ":")
    )


_TOTALS = "total|totals|sum|grand total|subtotal|summe|gesamt|totaal|totale"
_SUMMARIES = "average|avg|mean|median|mode|count|min|max|sd|stdev|mittelwert|moyenne"
TOTALS, SUMMARIES = _spellings(_TOTALS), _spellings(_SUMMARIES)
"""A summary's word may also be an outcome or a name, so it is judged by where it stands."""
_REMARK = re.compile(rf"(#(?!\d+$)|```|sep=).*|.*\w: .*|({_TOTALS}|{_SUMMARIES})( ?= ?| )\d[\d.,]*")
_MISSING = re.compile(r"na|#?n/a|nan|null|-|\?|#[a-z/0]+[!?]")


@lru_cache(maxsize=4096)
def clean(cell: str) -> str:
    """With its spaces tidied and, if it is a number, in its shortest spelling."""
    text = " ".join(_UNSEEN.sub("", unicodedata.normalize("NFC", cell)).split())
    digits = unicodedata.normalize("NFKC", text).replace("−", "-")
    if (
        len(text) > 25 or not is_number(digits) or re.fullmatch(r"\d{1,3},\d{3}|0\d\d+", digits)
    ):  # 1,000 and 0110 stay
        return text
    return f"{Decimal(digits.replace(',', '.')).normalize() + 0:f}"


@lru_cache(maxsize=4096)
def key_of(cell: str) -> str:
    """Equal for spellings of one name."""
    text = unicodedata.normalize("NFKC", clean(cell)).casefold()
    return text.removesuffix(".") or text


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(key_of(cell[:20])) is not None


def may_name_a_total(cell: str) -> bool:
    """As "Class total" does. "Total loss" is an outcome, so the figures must bear it out."""
    words = rf"\b({_TOTALS}|all|whole|overall|everyone|combined|together|altogether)\b"
    return re.search(words, key_of(cell[:200])) is not None


def is_remark(text: str) -> bool:
    """A note or a total, not an outcome."""
    words = key_of(text[:300]).split()
    is_sentence = (
        len(set(words)) == len(words) > 4
        and sum(
            word.isalpha() and len(word) > 2 and len(set(word)) > 2 and not OUTCOME_WORDS.fullmatch(word)
            for word in words
        )
        > 2
    )
    return is_sentence or " ".join(words) in TOTALS or _REMARK.fullmatch(" ".join(words)) is not None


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
        return self._exact.get(clean(cell), self._loose.get(key_of(cell)))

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
            found = self._loose[key_of(cell)] = len(self.names)
            self.names.append(text)
        elif not self.closed and text != self.names[found]:
            self.merged[text] = self.names[found]
        return found


def _unambiguous(keys: list[str]) -> dict[str, int]:
    return {key: i for i, key in enumerate(keys) if keys.count(key) == 1}


def names_in(text: str) -> list[str]:
    """Names with commas between them. One that holds a comma goes in double quotes, unless it is plainly that of 1,000."""
    text = re.sub(r"(?<=\d),(?=0\d\d\b|\d{3} [^\W\d])", "\uffff", text) if ", " in text else text
    return [
        name.strip().replace("\uffff", ",")
        for row in csv.reader(text.splitlines(), skipinitialspace=True)
        for name in row
        if name.strip()
    ]


def names_text(names: Sequence[str]) -> str:
    """What `names_in` reads back."""
    return ", ".join(
        '"{}"'.format(name.replace('"', '""')) if re.search('[,"]', name) else name for name in names
    )
