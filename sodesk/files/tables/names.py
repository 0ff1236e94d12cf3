"""The outcomes, or the groups, of a table."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sodesk.files.tables.cells import clean, key_of
from sodesk.scenario.faults import nearest, unknown

_LIKE_ENOUGH = 0.5
"""To be suggested, as in every other "did you mean"."""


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
    """

    def __init__(self, what: str, most: int, given: Sequence[str] = ()) -> None:
        self.names = list(given)
        self.are_given = bool(given)
        self.merged: dict[str, str] = {}
        """Spellings, and the names that they were counted as."""
        self._what = what
        self._most = most
        self._exact = {clean(name): i for i, name in enumerate(given)}
        keys = [key_of(name) for name in given]
        initials = [key[:1] if key[:1].isalpha() else "" for key in keys]
        self._loose = _unambiguous(initials) | _unambiguous(keys)

    def allow(self, written: str, meant: str) -> None:
        if meant in self.names:
            self._loose[key_of(written)] = self.names.index(meant)

    def find(self, cell: str) -> int | None:
        return self._exact.get(clean(cell), self._loose.get(key_of(cell)))

    def __contains__(self, cell: str) -> bool:
        return self.find(cell) is not None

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
