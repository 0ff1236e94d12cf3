"""Write new data into an existing TOML text, touching only the statements that changed."""

import difflib
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from sodesk.files.toml.layout import key_text, pair_text, table_text, value_text
from sodesk.files.toml.statements import Statement, comments, statements
from sodesk.scenario.faults import Path

Data = dict[str, Any]
_GONE: Any = object()


def patch(text: str, old: Data, new: Data, meaning: Callable[[Data], Data]) -> str:
    """`meaning` turns parsed TOML into data as `old` and `new` hold it; `old` is the meaning of `text`."""
    patched = "".join(_Patch(text, old, new).pieces())
    try:
        if _in_order(meaning(tomllib.loads(patched))) == _in_order(new):
            return patched
    except tomllib.TOMLDecodeError:
        pass
    # TOML forbids some additions to some layouts. Start afresh then, with every comment at the top.
    return "".join(f"{comment}\n" for comment in comments(text)) + table_text((), new)


def _in_order(data: Data) -> str:
    """Comparable where `==` is not: NaN equals itself, and the order of a section's items counts."""

    def sort(value: Any, depth: int) -> Any:
        if isinstance(value, dict):
            return [
                (key, sort(value[key], depth + 1))
                for key in (value if depth == 1 else sorted(value))
                if value[key] != {} or depth
            ]
        return [sort(item, depth + 1) for item in value] if isinstance(value, list | tuple) else value

    return repr(sort(data, 0))


def _same(old: Any, new: Any) -> bool:
    return bool(old == new) or (old != old and new != new)


def _at(data: Any, path: Path) -> Any:
    for step in path:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            return _GONE
    return data


def _renames(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """A key that went, where another came, was renamed: its comments should follow it."""
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for i, pair in enumerate(zip(old, new, strict=True)):
            yield from _renames(*pair, (*path, i))
    if not (isinstance(old, dict) and isinstance(new, dict)) or old == new:
        return
    before, after = list(old), list(new)
    now: dict[str, str] = {}
    if path and old.keys() - new.keys() and new.keys() - old.keys():
        for action, i, j, k, m in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            gone, came = (
                [key for key in before[i:j] if key not in new],
                [key for key in after[k:m] if key not in old],
            )
            if action == "replace":
                gone.sort(
                    key=lambda key: len(gone) > len(came) and all(old[key] != new[other] for other in came)
                )
                now.update(zip(gone, came, strict=False))
    for key in before:
        if key in now:
            yield (*path, key), now[key]
        yield from _renames(old[key], new.get(now.get(key, key)), (*path, key))


def _merge(holder: Any, key: str | int, old: Any, new: Any) -> None:
    """Change a parsed value in place where that can be done, since an array may hold comments."""
    item = holder[key]
    if isinstance(item, Array) and isinstance(new, list | tuple) and "#" in item.as_string():
        changes = difflib.SequenceMatcher(
            None, [*map(repr, old)], [*map(repr, new)], autojunk=len(old) > 2000
        ).get_opcodes()
        if len(old) == len(new):  # equal neighbours would make it look like a shift
            changes = [("replace", i, i + 1, i, i + 1) for i in range(len(old)) if not _same(old[i], new[i])]
        for action, i, j, k, m in reversed(changes):
            both = min(j - i, m - k)
            for offset in range(both if action == "replace" else 0):
                _merge(item, i + offset, old[i + offset], new[k + offset])
            for index in reversed(range(i + both, j)):
                del item[index]
            for offset in range(both, m - k):
                item.insert(i + offset, tomlkit.value(value_text(new[k + offset])))
    elif isinstance(item, InlineTable) and isinstance(new, dict) and old.keys() == new.keys() == item.keys():
        for name in (name for name in new if not _same(old[name], new[name])):
            _merge(item, name, old[name], new[name])
    else:
        holder[key] = tomlkit.value(value_text(new))


def _assignment(text: str, old: Any, new: Any) -> str:
    """Change "= value", keeping its comments. tomlkit is slow, so it is used only where there are some."""
    if not comments(text):
        return f"= {value_text(new)}\n"
    parsed = tomlkit.parse(f"k {text}")
    _merge(parsed, "k", old, new)
    return parsed.as_string()[2:]


class _Patch:
    def __init__(self, text: str, old: Data, new: Data) -> None:
        self.old, self.new = old, new
        self.renames = dict(_renames(old, new))
        self.texts: list[str] = []
        self.whole: set[Path] = set()
        """Paths whose value one statement gives."""
        self.last_pair: dict[Path, tuple[int, Path]] = {}
        """For each table that has a header or dotted keys: where a key can follow, and under which header."""
        self.last_within: dict[Path, int] = {}
        self.header_of: list[int] = []
        for statement in statements(text):
            self._keep(statement)

    def _moved(self, path: Path) -> Path:
        return (
            tuple(self.renames.get(path[: i + 1], step) for i, step in enumerate(path))
            if self.renames
            else path
        )

    def _keep(self, statement: Statement) -> None:
        path, index = self._moved(statement.path), len(self.texts)
        self.header_of.append(index if statement.kind == "header" else self.header_of[-1] if index else -1)
        value = _at(self.new, path)
        # An array of tables that changed its length is written anew, as one value.
        resized = any(
            isinstance(step, int) and len(_at(self.old, statement.path[:i])) != len(_at(self.new, path[:i]))
            for i, step in enumerate(path if value is not _GONE else ())
        )
        if statement.kind == "other" or value is _GONE or resized:
            # Only an item that was deleted takes comments with it.
            own = comments(statement.text) if _at(self.new, path[:2]) is not _GONE else []
            self.texts.append(statement.text if statement.kind == "other" else "".join(f"{c}\n" for c in own))
            return
        named = [step for step in path if isinstance(step, str)][-len(statement.keys) :]
        text = statement.with_keys(
            [key_text(b) * (a != b) for a, b in zip(statement.keys, named, strict=True)]
        )
        table = self._moved(statement.table)
        if statement.kind == "pair":
            self.whole.add(path)
            if not _same(before := _at(self.old, statement.path), value):
                tail = len(statement.text) - statement.key_end
                text = text[:-tail] + _assignment(text[-tail:], before, value)
                lost = Counter(comments(statement.text)) - Counter(comments(text))
                text = "".join(f"{comment}\n" for comment in lost.elements()) + text
        self.texts.append(text)
        for length in range(len(table), len(path) + (statement.kind == "header")):
            self.last_pair[path[:length]] = index, table
        for length in range(len(path) + 1):
            self.last_within[path[:length]] = index

    def _added(self, data: Any, path: Path) -> Iterator[tuple[Path, Any]]:
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            if (*path, key) not in self.last_within:
                yield (*path, key), value
            elif (*path, key) not in self.whole:
                yield from self._added(value, (*path, key))

    def pieces(self) -> Iterator[str]:
        pairs, tables = [""] * len(self.texts), [""] * len(self.texts)
        ends = {
            header: index
            for index, header in enumerate(self.header_of)
            if self.texts[index].strip()[:1] not in "#"
        }
        for path, value in self._added(self.new, ()):
            parent = path[:-1]
            if parent in self.last_pair and (not isinstance(value, dict) or len(path) > 2):
                index, table = self.last_pair[parent]
                pairs[index] += pair_text(path[len(table) :], value)
            elif value != {} or parent:
                tables[ends[self.header_of[self.last_within[parent]]]] += table_text(
                    *((path, value) if isinstance(value, dict) else (parent, {path[-1]: value}))
                )
        for parts in zip(self.texts, pairs, tables, strict=True):
            yield from parts
