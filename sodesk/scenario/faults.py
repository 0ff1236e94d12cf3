"""What is wrong with a scenario, and where."""

import difflib
import re
from collections.abc import Iterable
from typing import Self

Path = tuple[str | int, ...]

_LONGEST_QUOTE = 60
_MOST_CHOICES = 12
"""That a message lists."""
_MOST_COMPARED = 5000
"""Known names that an unknown one is compared with, so that a fault is still found quickly."""
_LIKE_ENOUGH = 0.5
"""The least similarity, as difflib measures it, of a name that is suggested."""


class Fault(Exception):
    """A cause, at a path such as ("beliefs", "coin", "prior", 0)."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    @property
    def sentence(self) -> str:
        """The cause alone, for where the place is plain to see."""
        text = self.cause[:1].upper() + self.cause[1:]
        return text if text.endswith("?") else f"{text}."

    def __str__(self) -> str:
        return f"{place(self.path)}: {self.cause}" if self.path else self.cause


class Unclear(str):
    """A typed number that could be read in two ways. It is refused wherever a number is wanted."""

    reason: str

    def __new__(cls, text: str, reason: str) -> Self:
        unclear = super().__new__(cls, text)
        unclear.reason = reason
        return unclear


def place(path: Path) -> str:
    """A path as it would be typed in the file, with a list's items counted from 1."""
    text = ""
    for step in path:
        if isinstance(step, int):
            text += f" (item {step + 1})"
        elif re.fullmatch(r"[\w-]+", step):
            text += f".{step}"
        else:
            text += f".{quote(step)}"
    return text.removeprefix(".")


def quote(text: object) -> str:
    """In double quotes, on one line, and cut short if it is long."""
    line = str(text).replace("\n", " ")
    if len(line) > _LONGEST_QUOTE:
        line = line[: _LONGEST_QUOTE - 3] + "..."
    return f'"{line}"'


def nearest(name: str, known: Iterable[str], cutoff: float) -> str | None:
    """The known name that is most like it, whatever their case, if any is like enough."""
    by_folded = {other.casefold(): other for other in known}
    matches = difflib.get_close_matches(name.casefold(), by_folded, 1, cutoff)
    return by_folded[matches[0]] if matches else None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and which known one is nearest."""
    names = list(known)
    start = f"there is no {what} {quote(name)}"
    if not names:
        return start
    meant = nearest(name, names[:_MOST_COMPARED], _LIKE_ENOUGH)
    if meant is not None:
        return f"{start}; did you mean {quote(meant)}?"
    choices = [quote(each) for each in names[:_MOST_CHOICES]]
    if len(names) > _MOST_CHOICES:
        choices.append("...")
    return f"{start}; the choices are {', '.join(choices)}"


def first_repeat(names: Iterable[str]) -> str | None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None
