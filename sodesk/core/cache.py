"""Remembering results. Each window owns a `Cache`, and scripts and commands share one that the process owns."""

import functools
import sys
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Lock, Thread, current_thread
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from sodesk.core import limits, progress
from sodesk.core.footprint import footprint

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Without the lock that Python 3.11 shares among all instances: a small tree would wait for a large one."""

        def __init__(self, compute):
            super().__init__(compute)
            self.lock = nullcontext()


P = ParamSpec("P")
R = TypeVar("R")

_LEAST_SECONDS = 0.25
"""Of work between two weighings. Memory grows only by work, so an idle cache is never weighed."""
_WORK_PER_WEIGHING = 40
"""Weighing takes at most one part in this many of the time."""
_TRIFLING_BYTES = 4096
"""Dropping an entry that alone keeps less than this alive would gain nothing."""


@dataclass(slots=True)
class _Entry:
    result: Any
    arguments: object
    """Held so that their identities cannot be reused."""
    used: int
    """When it was last asked for, on the cache's clock."""


class Cache:
    """The results of the functions that are decorated below, within `max_bytes` in all.

    Results share their parts, and grow as their lazy figures are computed. So they are weighed together from time to
    time, newest first, and those that do not fit are dropped. What was used since the last weighing always stays.
    `busy_thread` is one that must never pause to weigh.
    """

    def __init__(self, max_bytes: int = limits.CACHE_BYTES, busy_thread: Thread | None = None) -> None:
        self.max_bytes = max_bytes
        self._busy_thread = busy_thread
        self._shelves: dict[Hashable, OrderedDict[Hashable, _Entry]] = {}
        self._lock = Lock()
        self._clock = 0
        self._weighed_at = 0
        self._weighing_due = time.process_time() + _LEAST_SECONDS

    def use(self) -> None:
        """From now on in this thread, and in the contexts that are copied from it."""
        _current.set(self)

    def clear(self) -> object:
        """Returns all that it held, for a caller who would rather not free it at once."""
        with self._lock:
            held = self._shelves
            self._shelves = {}
        return held

    def forget(self, function: Callable[..., object]) -> None:
        """Drop the results of one function that is remembered by identity or by value."""
        with self._lock:
            self._shelves.pop(function, None)

    def find(self, shelf: Hashable, key: Hashable) -> _Entry | None:
        with self._lock:
            entries = self._shelves.get(shelf)
            entry = entries.get(key) if entries else None
            if entries and entry:
                entries.move_to_end(key)
                self._clock += 1
                entry.used = self._clock
        return entry

    def keep(self, shelf: Hashable, key: Hashable, result: object, arguments: object, most: int) -> None:
        """A shelf holds the `most` latest results of one function."""
        with self._lock:
            entries = self._shelves.setdefault(shelf, OrderedDict())
            self._clock += 1
            entries[key] = _Entry(result, arguments, self._clock)
            if len(entries) > most:
                entries.popitem(last=False)
        if current_thread() is not self._busy_thread and time.process_time() > self._weighing_due:
            self.trim()

    def trim(self) -> float:
        """Drop what does not fit. Returns the bytes that stay."""
        began = time.process_time()
        self._weighing_due = float("inf")  # one thread at a time
        with self._lock:
            in_use_since = self._weighed_at
            self._weighed_at = self._clock
            listed = [
                (entry, entries, key) for entries in self._shelves.values() for key, entry in entries.items()
            ]
        total = 0.0
        counted: dict[int, object] = {}
        for entry, entries, key in sorted(listed, key=lambda each: -each[0].used):
            progress.give_way()
            size, met = footprint(entry, counted)
            if entry.used > in_use_since or size < _TRIFLING_BYTES or total + size <= self.max_bytes:
                total += size
                counted.update(met)
            else:
                with self._lock:
                    entries.pop(key, None)
        now = time.process_time()
        self._weighing_due = now + max(_LEAST_SECONDS, _WORK_PER_WEIGHING * (now - began))
        return total


_PROCESS_CACHE = Cache()
_current = ContextVar("cache", default=_PROCESS_CACHE)


def current_cache() -> Cache:
    return _current.get()


def _identity(value: object) -> Hashable:
    kind = type(value)
    if kind is tuple:
        return tuple(map(_identity, value))  # type: ignore[call-overload]
    return (value,) if kind in (str, int, float, bool) else id(value)


def _remembered(
    function: Callable[P, R], most: int, key_of: Callable[[Any], Hashable], by_first: bool = False
) -> Callable[P, R]:
    @functools.wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> R:
        progress.give_way()
        cache = _current.get()
        arguments = (args, tuple(kwargs.items())) if kwargs else args
        shelf = (remembered, args[0]) if by_first else remembered
        key = key_of(arguments)
        entry = cache.find(shelf, key)
        if entry:
            found: R = entry.result
            return found
        result = function(*args, **kwargs)
        cache.keep(shelf, key, result, arguments, most)
        return result

    return remembered


def by_identity(most: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Remember the latest results by the identity of the arguments, which an edit shares wherever it changes nothing.

    Names, numbers and plain tuples count by value.
    """
    return lambda function: _remembered(function, most, _identity)


def by_value(most: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Remember the latest results for equal arguments."""
    return lambda function: _remembered(function, most, tuple)


def by_name(function: Callable[P, R]) -> Callable[P, R]:
    """By identity, with a shelf for each first argument, so that a scenario's many items do not push each other out."""
    return _remembered(function, 16, _identity, by_first=True)
