"""Split valid TOML into statements, each with its path. Parsers keep neither lines nor comments by path."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sodesk.scenario.faults import Path

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}=\n]", re.DOTALL)
_KEY = re.compile(rf"{_STRING}|[\w-]+")


@dataclass
class Statement:
    kind: Literal["header", "pair", "other"]
    text: str
    """With its comment and its newline."""
    line: int
    table: Path
    """The table that it is in, or that it opens. An item of an array of tables has its index."""
    keys: tuple[str, ...] = ()
    """As written."""
    key_end: int = 0
    """Where the keys end in the text: at the "=" of a pair, or at the last bracket of a header."""

    @property
    def path(self) -> Path:
        return (*self.table, *self.keys) if self.kind == "pair" else self.table

    def with_keys(self, keys: list[str | None]) -> str:
        """The text with each key replaced by the one given for it. None leaves a key as it is written."""
        new = iter(keys)
        start = _KEY.sub(lambda old: next(new) or old[0], self.text[: self.key_end])
        return start + self.text[self.key_end :]


def comments(text: str) -> list[str]:
    return [token.rstrip() for token in _TOKEN.findall(text) if token[0] == "#"] if "#" in text else []


def _keys(text: str) -> tuple[str, ...]:
    return tuple(tomllib.loads(f"k={key}")["k"] if key[0] in "\"'" else key for key in _KEY.findall(text))


def _split(text: str) -> Iterator[tuple[str, int, int]]:
    """Each statement's text, with the places in it of its first "=" and its last closing bracket, or 0 for none.

    A statement ends at a newline that is outside all strings and brackets.
    """
    start = depth = equals = bracket = 0
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if mark in ("[", "{"):
            depth += 1
        elif mark in ("]", "}"):
            depth -= 1
            bracket = token.start() - start
        elif mark == "=" and not equals:
            equals = token.start() - start
        elif mark == "\n" and not depth:
            yield text[start : token.end()], equals, bracket
            start = token.end()
            equals = bracket = 0


def _opened_table(keys: tuple[str, ...], is_array: bool, last_index: dict[Path, int]) -> Path:
    """The path that a header opens. `last_index` holds that of each array of tables, and a [[header]] advances it."""
    table: Path = ()
    for count, key in enumerate(keys, start=1):
        table += (key,)
        if is_array and count == len(keys):
            last_index[table] = last_index.get(table, -1) + 1
        if table in last_index:
            table += (last_index[table],)
    return table


def statements(text: str) -> Iterator[Statement]:
    if not text.endswith("\n"):
        text += "\n"
    line = 1
    table: Path = ()
    last_index: dict[Path, int] = {}
    for whole, equals, bracket in _split(text):
        if equals:
            yield Statement("pair", whole, line, table, _keys(whole[:equals]), equals)
        elif bracket:
            keys = _keys(whole[:bracket])
            table = _opened_table(keys, whole.lstrip().startswith("[["), last_index)
            yield Statement("header", whole, line, table, keys, bracket)
        else:
            yield Statement("other", whole, line, table)
        line += whole.count("\n")


def line_of(text: str, path: Path) -> int | None:
    """The line of the first statement that shares the most with a path."""
    line = None
    most_shared = 0
    for statement in statements(text):
        own = statement.path if statement.kind != "other" else ()
        shared = min(len(own), len(path))
        if shared > most_shared and own[:shared] == path[:shared]:
            line = statement.line
            most_shared = shared
    return line
