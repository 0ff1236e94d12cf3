"""How new TOML is laid out: short lists on one line, long ones filled, and a table on each line of a list."""

from functools import lru_cache
from typing import Any

import tomli_w

from sodesk.scenario.faults import Path

_WIDTH = 100
_ROOM_FOR_KEY = 15
_DEEPEST_HEADER = 3
"""As in [trees.launch.nodes]."""


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: object) -> str:
    line = tomli_w.dumps({"k": value}, multiline_strings="\r" not in str(value))
    return line.removeprefix("k = ").removesuffix("\n")


@lru_cache(maxsize=4096)
def key_text(key: str | int) -> str:
    return tomli_w.dumps({str(key): 0}).removesuffix(" = 0\n")


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key_text(key)} = {value_text(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if value else "{}"
    if not isinstance(value, list | tuple):
        return _scalar(value)
    items = [value_text(item) for item in value]
    one_line = f"[{', '.join(items)}]"
    if len(one_line) < _WIDTH - _ROOM_FOR_KEY:
        return one_line
    return "\n".join(["[", *_filled(items), "]"])


def _filled(items: list[str]) -> list[str]:
    """Indented lines of as many items as fit. An inline table has a line to itself."""
    lines: list[str] = []
    may_join = False
    for item in items:
        is_table = item.startswith("{")
        if may_join and not is_table and len(lines[-1]) + len(item) <= _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"  {item},")
        may_join = not is_table
    return lines


def pair_text(keys: Path, value: Any) -> str:
    return f"{'.'.join(map(key_text, keys))} = {value_text(value)}\n"


def table_text(path: Path, table: dict[str, Any]) -> str:
    """Sections, their items and the items' tables get headers. What is deeper is written inline."""
    inner = {
        key: value for key, value in table.items() if isinstance(value, dict) and len(path) < _DEEPEST_HEADER
    }
    pairs = "".join(pair_text((key,), value) for key, value in table.items() if key not in inner)
    header = f"\n[{'.'.join(map(key_text, path))}]\n" if path and (pairs or not inner) else ""
    return header + pairs + "".join(table_text((*path, key), value) for key, value in inner.items())
