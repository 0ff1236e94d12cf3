"""How new TOML is laid out: short lists on one line, long ones filled, and a table on each line of a list."""

from functools import lru_cache
from typing import Any

import tomli_w

from sodesk.scenario.faults import Path

_WIDTH = 100


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: object) -> str:
    return tomli_w.dumps({"k": value}, multiline_strings="\r" not in str(value))[4:-1]


@lru_cache(maxsize=4096)
def key_text(key: str | int) -> str:
    return tomli_w.dumps({str(key): 0})[:-5]


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key_text(key)} = {value_text(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if value else "{}"
    if not isinstance(value, list | tuple):
        return _scalar(value)
    items = [value_text(item) for item in value]
    if sum(map(len, items)) + 2 * len(items) < _WIDTH - 15:
        return f"[{', '.join(items)}]"
    lines = [" "]
    for item in items:
        if lines[-1] != " " and (len(lines[-1]) + len(item) > _WIDTH or "{" in (item[0], lines[-1][2])):
            lines.append(" ")
        lines[-1] += f" {item},"
    return "\n".join(["[", *lines, "]"])


def pair_text(keys: Path, value: Any) -> str:
    return f"{'.'.join(map(key_text, keys))} = {value_text(value)}\n"


def table_text(path: Path, table: dict[str, Any]) -> str:
    """Sections, their items and the items' tables get headers. What is deeper is written inline."""
    inner = {key: value for key, value in table.items() if isinstance(value, dict) and len(path) < 3}
    pairs = "".join(pair_text((key,), value) for key, value in table.items() if key not in inner)
    header = f"\n[{'.'.join(map(key_text, path))}]\n" if path and (pairs or not inner) else ""
    return header + pairs + "".join(table_text((*path, key), value) for key, value in inner.items())
