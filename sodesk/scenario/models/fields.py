"""The types of the models' fields, each with the check of what a file may give for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    PlainValidator,
)

from sodesk.scenario.faults import Unclear, quote
from sodesk.scenario.frozen import FrozenDict, frozen


def as_number(value: object) -> int | float | str:
    if isinstance(value, Unclear):
        raise ValueError(value.reason)
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        return value
    raise ValueError("should be a number, or a formula in quotes")


def _payoff(value: object) -> "int | float | str | dict[str, int | float | str]":
    if isinstance(value, dict):
        return FrozenDict({_name(criterion): as_number(each) for criterion, each in value.items()})
    return as_number(value)


def _name(value: object) -> str:
    if isinstance(value, str | int | float):
        return str(value).lower() if isinstance(value, bool) else str(value)
    raise ValueError("should be a name in quotes")


def _word(value: object) -> int | float | str:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else _name(value)


def _tallies(batch: dict[str, object], prefix: str = "") -> Iterator[tuple[str, int]]:
    for name, count in batch.items():
        if isinstance(count, dict):  # TOML reads { 0.5 = 3 } as { 0 = { 5 = 3 } }
            yield from _tallies(count, f"{prefix}{name}.")
        elif isinstance(count, int | float) and not isinstance(count, bool) and count >= 0 and count % 1 == 0:
            yield prefix + name, int(count)
        else:
            raise ValueError(f"the count of {quote(prefix + name)} should be a whole number, 0 or more")


def _observation(value: object) -> str | dict[str, int]:
    return FrozenDict(_tallies(value)) if isinstance(value, dict) else _name(value)


def _curve(value: object) -> "int | float | str | Points":
    if not isinstance(value, list | tuple):
        return as_number(value)
    if all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value):
        return tuple((as_number(x), as_number(y)) for x, y in value)
    raise ValueError("should be a formula in x, or points such as [[0, 0], [10, 1]]")


@dataclass(frozen=True)
class HoldsFormulas:
    """Marks a field in which a text is a formula, so that it follows when a variable is renamed."""


@dataclass(frozen=True)
class RefersTo:
    """Marks a field that names an item of a section, so that it follows when that item is renamed."""

    section: str


T = TypeVar("T")
Table = Annotated[dict[str, T], FrozenDict]
"""Every field that holds a dict is one of these, with `FrozenDict()` for its default."""
FreeForm = Annotated[Any, AfterValidator(frozen)]
Number = Annotated[
    int | float | str, PlainValidator(as_number, json_schema_input_type=float | str), HoldsFormulas()
]
"""A number, or a formula."""
Payoff = Annotated[
    int | float | str | dict[str, int | float | str],
    PlainValidator(_payoff, json_schema_input_type=float | str | dict[str, float | str]),
    HoldsFormulas(),
]
"""A number or a formula or, in a tree with criteria, one for each of some of them."""
Name = Annotated[str, PlainValidator(_name, json_schema_input_type=float | str)]
Word = Annotated[int | float | str, PlainValidator(_word, json_schema_input_type=float | str)]
"""A name, a number or a formula: where it is put decides which."""
BeliefName = Annotated[Name, RefersTo("beliefs")]
UtilityName = Annotated[Name, RefersTo("utilities")]
TreeName = Annotated[Name, RefersTo("trees")]
Observation = Annotated[
    str | dict[str, int], PlainValidator(_observation, json_schema_input_type=float | str | dict[str, int])
]
"""One trial's outcome, or a batch of trials as a count for each outcome."""
Points = tuple[tuple[Number, Number], ...]
Curve = Annotated[
    int | float | str | Points,
    PlainValidator(_curve, json_schema_input_type=Number | Points),
    HoldsFormulas(),
]
"""A formula in x, or points to join."""
