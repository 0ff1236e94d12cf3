"""What is wrong with a scenario, and where."""

import difflib
import re
from collections.abc import Iterable

Path = tuple[str | int, ...]


class Fault(Exception):
    """A cause, at a path such as ("beliefs", "coin", "prior", 0)."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    @property
    def sentence(self) -> str:
        """The cause alone, for where the place is plain to see."""
        return self.cause[:1].upper() + self.cause[1:] + "." * (not self.cause.endswith("?"))

    def __str__(self) -> str:
        return f"{place(self.path)}: {self.cause}" if self.path else self.cause


def place(path: Path) -> str:
    """A path as it would be typed in the file, with a list's items counted from 1."""
    steps = (
        f" (item {step + 1})"
        if isinstance(step, int)
        else "." + (step if re.fullmatch(r"[\w-]+", step) else quote(step))
        for step in path
    )
    return "".join(steps).removeprefix(".")


def quote(text: object) -> str:
    whole = str(text).replace("\n", " ")
    return f'"{whole}"' if len(whole) <= 60 else f'"{whole[:57]}..."'


def nearest(name: str, known: Iterable[str], cutoff: float) -> str | None:
    """The known name that is most like it, whatever their case, if any is like enough."""
    by_case = {other.casefold(): other for other in known}
    return next(
        (by_case[each] for each in difflib.get_close_matches(name.casefold(), by_case, 1, cutoff)), None
    )


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and which known one is nearest."""
    names = list(known)
    start = f"there is no {what} {quote(name)}"
    if (meant := nearest(name, names[:5000], 0.5)) is not None:
        return f"{start}; did you mean {quote(meant)}?"
    more = ", ..." if len(names) > 12 else ""
    return f"{start}; the choices are {', '.join(map(quote, names[:12]))}{more}" if names else start


def first_repeat(names: Iterable[str]) -> str | None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None
