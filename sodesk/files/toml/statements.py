"""Split valid TOML into statements, each with its path. Parsers keep neither lines nor comments by path."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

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

    @property
    def path(self) -> Path:
        return (*self.table, *self.keys) if self.kind == "pair" else self.table

    def with_keys(self, keys: list[str]) -> str:
        """The text with each key written as given, where it is not empty."""
        new = iter(keys)
        return (
            _KEY.sub(lambda old: next(new) or old[0], self.text[: self.key_end]) + self.text[self.key_end :]
        )


def comments(text: str) -> list[str]:
    return [token.rstrip() for token in _TOKEN.findall(text) if token[0] == "#"] if "#" in text else []


def _keys(text: str) -> tuple[str, ...]:
    return tuple(tomllib.loads(f"k={key}")["k"] if key[0] in "\"'" else key for key in _KEY.findall(text))


def statements(text: str) -> Iterator[Statement]:
    text += "" if text.endswith("\n") else "\n"
    start = depth = equals = closed = 0
    line = 1
    table: Path = ()
    arrays: dict[Any, int] = {}
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if mark in ("[", "{"):
            depth += 1
        elif mark in ("]", "}"):
            depth, closed = depth - 1, token.start() - start
        elif mark == "=" and not equals:
            equals = token.start() - start
        elif mark == "\n" and not depth:
            whole = text[start : token.end()]
            if equals:
                yield Statement("pair", whole, line, table, _keys(whole[:equals]), equals)
            elif closed:
                keys, table = _keys(whole[:closed]), ()
                for i, key in enumerate(keys, start=1):
                    table += (key,)
                    if i == len(keys) and whole.lstrip().startswith("[["):
                        arrays[table] = arrays.get(table, -1) + 1
                    table += (arrays[table],) if table in arrays else ()
                yield Statement("header", whole, line, table, keys, closed)
            else:
                yield Statement("other", whole, line, table)
            start, equals, closed, line = token.end(), 0, 0, line + whole.count("\n")


def line_of(text: str, path: Path) -> int | None:
    """The line of the first statement that shares the most with a path."""
    best, most = None, 0
    for statement in statements(text):
        own = statement.path if statement.kind != "other" else ()
        shared = min(len(own), len(path))
        if shared > most and own[:shared] == path[:shared]:
            best, most = statement.line, shared
    return best
