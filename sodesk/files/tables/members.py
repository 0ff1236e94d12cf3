"""A guess at how a table splits into the members of a group."""

from collections.abc import Sequence
from typing import NamedTuple

from sodesk.files.tables import cells, forms
from sodesk.files.tables.layout import Table
from sodesk.files.tables.preview import COMPARED, COUNTS, GROUPS, IGNORE, TRIALS, column_values

_FEWEST_PEOPLE = 3
_FEWEST_OTHERS = 6
"""So many people, or named rows of another kind, are taken to be one group."""
_SHORTEST_RUN = 5
"""Characters."""


class Members(NamedTuple):
    column: int | None
    """The one that names them. With none, each row is one."""
    is_likely: bool
    """Whether a group is what the user most likely wants."""
    is_form: bool = False
    """Every row is then an answer, even one with no name."""


def _holds_runs(column: list[str]) -> bool:
    """Whether its cells are long, and are nearly all different or repeat a few letters, as "HTTHT" does."""
    shortest = min(map(len, column), default=0)
    has_few_letters = 2 * len(set("".join(column))) <= shortest
    return shortest >= _SHORTEST_RUN and (has_few_letters or 2 * len(set(column)) > len(column))


def _column_of_people(names: list[str], values: list[list[str]], unused: list[int]) -> int | None:
    """The fullest of those whose headings speak of people."""
    people = [i for pattern in forms.PEOPLE for i in unused if pattern.fullmatch(names[i])]
    return max(people, key=lambda i: len(values[i]), default=None)


def guess_members(table: Table, roles: Sequence[str]) -> Members | None:
    """For a table whose columns have these roles. It is None if the rows cannot be told apart."""
    names = [cells.key_of(heading).rstrip("?:") for heading in table.columns]
    values = column_values(table)
    is_form = any(map(forms.STAMP.fullmatch, names))
    if GROUPS in roles:
        named = roles.index(GROUPS)
        are_many = len(set(values[named])) >= _FEWEST_OTHERS
        return Members(named, are_many and not COMPARED.fullmatch(names[named]), is_form)
    return _without_a_column_of_groups(names, values, roles, is_form)


def _without_a_column_of_groups(
    names: list[str], values: list[list[str]], roles: Sequence[str], is_form: bool
) -> Members | None:
    used = [values[i] for i, role in enumerate(roles) if role in (TRIALS, COUNTS)]
    if not used:
        return None
    rows = max(map(len, used))
    rows_hold_several = roles.count(TRIALS) != 1 or (COUNTS not in roles and _holds_runs(used[0]))
    unused = [i for i, role in enumerate(roles) if role == IGNORE and len(set(values[i])) > 1]
    column = _column_of_people(names, values, unused)
    if column is not None:
        people = len(set(values[column]))
        return Members(
            column, people >= _FEWEST_PEOPLE and (rows_hold_several or rows >= 2 * people), is_form
        )
    if not rows_hold_several:
        return None
    has_row_names = not is_form and 0 in unused and len(values[0]) == rows
    return Members(0 if has_row_names else None, is_form and rows >= _FEWEST_PEOPLE)
