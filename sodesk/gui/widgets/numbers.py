"""Numbers in fields, by the system's locale."""

from PySide6.QtCore import QLocale

from sodesk.scenario.variables.typed import Marks, read_typed

_GROUPED_FROM = 10_000
_GROUPED_UP_TO = 1e15


def _marks() -> Marks:
    return Marks(QLocale().decimalPoint(), QLocale().groupSeparator())


def typed_number(text: str, unit: str = "") -> int | float | str:
    """What was typed, as a number if it plainly is one and otherwise as a formula. Give an amount its `unit`."""
    return read_typed(text, _marks(), unit)


def typed_count(text: str) -> int | None:
    """A whole number from 0, or None. No count has decimals, so any mark before three digits groups thousands."""
    for marks in (Marks(".", ","), Marks(",", ".")):
        number = read_typed(f"¤{text}", marks)
        if isinstance(number, int) and number >= 0:
            return number
    return None


def shown_value(value: object) -> str:
    """For a field or a cell. A large number has its thousands grouped, in a way that `typed_number` reads back."""
    if value is None:
        return ""
    if isinstance(value, int | float) and _GROUPED_FROM <= abs(value) < _GROUPED_UP_TO:
        grouped = f"{value:,}".removesuffix(".0")
        return grouped if _marks().group == "," else grouped.replace(",", "\u202f")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
