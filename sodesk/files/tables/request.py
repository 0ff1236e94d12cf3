"""What the user asks to have counted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Column = str | int
"""A heading, or a position from 0."""


@dataclass(frozen=True)
class Request:
    """The options of `sodesk observe`, and then what only the window's preview can settle."""

    columns: Sequence[Column] = ()
    counts: Sequence[Column] = ()
    of: Column | None = None
    by: Column | None = None
    outcomes: Sequence[str] = ()
    skip_others: bool = False
    """Leave out what is none of the named outcomes, where that would be an error."""
    heading_row: int | None = None
    """From 1, or 0 if there is none. None has it found."""
    ticks: Mapping[int, bool] = field(default_factory=dict)
    """Whether a row, by its index from 0, is data, whatever the rules say."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Misspellings, and the named outcome that each stands for."""

    @property
    def used(self) -> list[Column]:
        return [column for column in (*self.columns, *self.counts, self.of, self.by) if column is not None]

    @property
    def names(self) -> list[str]:
        """The headings that the table should have."""
        return [column for column in self.used if isinstance(column, str)]
