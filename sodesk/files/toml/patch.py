"""Write new data into an existing TOML text, touching only the statements that changed."""

import difflib
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from sodesk.core.progress import give_way
from sodesk.files.toml.layout import key_text, pair_text, table_text, value_text
from sodesk.files.toml.reading import loads
from sodesk.files.toml.statements import Statement, comments, statements
from sodesk.scenario.faults import Path

Data = dict[str, Any]
_GONE: Any = object()
"""What `_at` finds where there is nothing."""
_LONG_ARRAY = 2000
"""In a longer one, difflib ignores the commonest items, or it would take quadratic time."""


def patch(text: str, old: Data, new: Data, meaning: Callable[[Data], Data]) -> str:
    """`meaning` turns parsed TOML into data as `old` and `new` hold it; `old` is the meaning of `text`."""
    patched = "".join(_Patch(text, old, new).pieces())
    try:
        if _is_alike(meaning(loads(patched)), new):
            return patched
    except tomllib.TOMLDecodeError:
        pass
    # TOML forbids some additions to some layouts. Start afresh then, with every comment at the top.
    return _as_lines(comments(text)) + table_text((), new)


def _as_lines(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n" for text in texts)


def _is_alike(first: Any, second: Any, depth: int = 0) -> bool:
    """Unlike `==`, NaN equals itself, 1 differs from 1.0, and the order of a section's items counts.

    It goes a value at a time, so that a worker that saves a large file never keeps the window from the interpreter.
    """
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        pairs = zip(first, second, strict=True)
        return len(first) == len(second) and all(_is_alike(*pair, depth + 1) for pair in pairs)
    if isinstance(first, dict) and isinstance(second, dict):
        give_way()
        keys = _keys_to_compare(first, depth)
        if keys != _keys_to_compare(second, depth):
            return False
        return all(_is_alike(first[key], second[key], depth + 1) for key in keys)
    return first is second or repr(first) == repr(second)


def _keys_to_compare(table: Data, depth: int) -> list[str]:
    if depth == 0:  # an empty section is not written
        return sorted(key for key, value in table.items() if value != {})
    return list(table) if depth == 1 else sorted(table)


def _same(old: Any, new: Any) -> bool:
    """Equal, or both NaN."""
    return bool(old == new) or (old != old and new != new)


def _at(data: Any, path: Path) -> Any:
    for step in path:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            return _GONE
    return data


def _renamed_keys(old: Data, new: Data) -> dict[str, str]:
    """A key that went from the place where another came is taken to have been renamed."""
    if old.keys() <= new.keys() or new.keys() <= old.keys():
        return {}
    before = list(old)
    after = list(new)
    renamed: dict[str, str] = {}
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        gone = [key for key in before[old_start:old_end] if key not in new]
        came = [key for key in after[new_start:new_end] if key not in old]
        if len(gone) > len(came):  # some were deleted, so prefer those whose values live on
            values = [new[key] for key in came]
            gone.sort(key=lambda key: old[key] not in values)
        renamed.update(zip(gone, came, strict=False))
    return renamed


def _renames(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """The old path and the new key of all that was renamed below the top, so that its comments can follow it."""
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for i, pair in enumerate(zip(old, new, strict=True)):
            yield from _renames(*pair, (*path, i))
    elif isinstance(old, dict) and isinstance(new, dict) and old != new:
        renamed = _renamed_keys(old, new) if path else {}
        for key, value in old.items():
            if key in renamed:
                yield (*path, key), renamed[key]
            yield from _renames(value, new.get(renamed.get(key, key)), (*path, key))


def _merge(holder: Any, key: str | int, old: Any, new: Any) -> None:
    """Change a parsed value in place where that can be done, since an array may hold comments."""
    item = holder[key]
    if isinstance(item, Array) and isinstance(new, list | tuple) and "#" in item.as_string():
        _merge_array(item, old, new)
    elif isinstance(item, InlineTable) and isinstance(new, dict) and old.keys() == new.keys() == item.keys():
        for name in new:
            if not _same(old[name], new[name]):
                _merge(item, name, old[name], new[name])
    else:
        holder[key] = tomlkit.value(value_text(new))


def _changed_stretches(old: Sequence[Any], new: Sequence[Any]) -> list[tuple[range, range]]:
    """In order, the indices of some old items, and those of the new ones that take their place."""
    if len(old) == len(new):  # to difflib, equal neighbours could make it look like a shift
        return [(range(i, i + 1), range(i, i + 1)) for i in range(len(old)) if not _same(old[i], new[i])]
    is_long = len(old) > _LONG_ARRAY
    matcher = difflib.SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=is_long)
    return [
        (range(old_start, old_end), range(new_start, new_end))
        for action, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if action != "equal"
    ]


def _merge_array(array: Array, old: Sequence[Any], new: Sequence[Any]) -> None:
    """It works from the end, so that the earlier indices stay right."""
    for gone, came in reversed(_changed_stretches(old, new)):
        paired = min(len(gone), len(came))
        for old_index, new_index in zip(gone, came, strict=False):
            _merge(array, old_index, old[old_index], new[new_index])
        for old_index in reversed(gone[paired:]):
            del array[old_index]
        for index, new_index in enumerate(came[paired:], gone.start + paired):
            array.insert(index, tomlkit.value(value_text(new[new_index])))


def _assignment(text: str, old: Any, new: Any) -> str:
    """Change "= value", keeping its comments. tomlkit is slow, so it is used only where there are some."""
    if not comments(text):
        return f"= {value_text(new)}\n"
    parsed = tomlkit.parse(f"k {text}")
    _merge(parsed, "k", old, new)
    return parsed.as_string().removeprefix("k ")


class _Patch:
    """Goes through the statements, keeping, changing or dropping each. Then it finds a place for what is new.

    Statements are known by their index. Paths are those of the new data, unless they come from a `Statement`.
    """

    def __init__(self, text: str, old: Data, new: Data) -> None:
        self._old = old
        self._new = new
        self._renames = dict(_renames(old, new))
        self._texts: list[str] = []
        """What each statement has become."""
        self._header_of: list[int] = []
        """For each statement, the header that it is under, or -1 before the first."""
        self._given_whole: set[Path] = set()
        """Paths whose value one statement gives."""
        self._last_pair: dict[Path, tuple[int, Path]] = {}
        """For each table that has a header or dotted keys: the statement that a key can follow, and its header's path."""
        self._last_within: dict[Path, int] = {}
        """For each path that is written, the last statement at it or below it."""
        header = -1
        for index, statement in enumerate(statements(text)):
            give_way()
            if statement.kind == "header":
                header = index
            self._header_of.append(header)
            self._texts.append(self._rewritten(statement, index))

    def _moved(self, path: Path) -> Path:
        """An old path after the renames."""
        if not self._renames:
            return path
        return tuple(self._renames.get(path[: i + 1], step) for i, step in enumerate(path))

    def _rewritten(self, statement: Statement, index: int) -> str:
        if statement.kind == "other":
            return statement.text
        path = self._moved(statement.path)
        new = _at(self._new, path)
        is_gone = not isinstance(new, dict) if statement.kind == "header" else new is _GONE
        if is_gone or self._is_in_resized_array(statement, path):
            # Only a deleted item, such as a whole belief, takes its comments with it.
            is_item_gone = _at(self._new, path[:2]) is _GONE
            return "" if is_item_gone else _as_lines(comments(statement.text))
        self._record(statement, path, index)
        keys = [step for step in path if isinstance(step, str)][-len(statement.keys) :]
        text = statement.with_keys(
            [None if new == old else key_text(new) for old, new in zip(statement.keys, keys, strict=True)]
        )
        return self._with_new_value(statement, path, text) if statement.kind == "pair" else text

    def _is_in_resized_array(self, statement: Statement, path: Path) -> bool:
        """An array of tables that has changed its length is written anew, as one value."""
        return any(
            isinstance(step, int) and len(_at(self._old, statement.path[:i])) != len(_at(self._new, path[:i]))
            for i, step in enumerate(path)
        )

    def _with_new_value(self, statement: Statement, path: Path, text: str) -> str:
        """`text` is the pair with its new keys. Comments that lose their place in the value go above it."""
        old = _at(self._old, statement.path)
        new = _at(self._new, path)
        if _same(old, new):
            return text
        assignment = statement.text[statement.key_end :]
        text = text.removesuffix(assignment) + _assignment(assignment, old, new)
        lost = Counter(comments(statement.text)) - Counter(comments(text))
        return _as_lines(lost.elements()) + text

    def _record(self, statement: Statement, path: Path, index: int) -> None:
        """Note what a statement that stays has written, and that new keys may follow it."""
        table = self._moved(statement.table)
        if statement.kind == "pair":
            self._given_whole.add(path)
            for length in range(len(table), len(path)):
                self._last_pair[path[:length]] = (index, table)
        else:
            self._last_pair[table] = (index, table)
        for length in range(len(path) + 1):
            self._last_within[path[:length]] = index

    def _unwritten(self, data: Any, path: Path) -> Iterator[tuple[Path, Any]]:
        """The values below a path that no statement gives, with their paths."""
        give_way()
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            if (*path, key) not in self._last_within:
                yield (*path, key), value
            elif (*path, key) not in self._given_whole:
                yield from self._unwritten(value, (*path, key))

    def pieces(self) -> Iterator[str]:
        """Each statement, and after it any new pairs, and then any new tables."""
        pairs = [""] * len(self._texts)
        tables = [""] * len(self._texts)
        # By header, its last statement. Comments and blank lines after that belong to the next header.
        last_under = {
            header: index
            for index, header in enumerate(self._header_of)
            if self._texts[index].strip()[:1] not in ("", "#")
        }
        for path, value in self._unwritten(self._new, ()):
            parent = path[:-1]
            needs_header = isinstance(value, dict) and len(path) <= 2  # a section or an item
            if parent in self._last_pair and not needs_header:
                index, table = self._last_pair[parent]
                pairs[index] += pair_text(path[len(table) :], value)
            elif value != {} or parent:
                index = last_under[self._header_of[self._last_within[parent]]]
                if isinstance(value, dict):
                    tables[index] += table_text(path, value)
                else:
                    tables[index] += table_text(parent, {str(path[-1]): value})
        for pieces in zip(self._texts, pairs, tables, strict=True):
            yield from pieces
