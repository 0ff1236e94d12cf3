"""A bounded cache keyed by identity. Edits share every part that they leave alone, so this finds it."""

import functools
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def _key(value: object) -> object:
    kind = type(value)
    if kind is tuple:
        return tuple(map(_key, value))  # type: ignore[call-overload]
    return (value,) if kind in (str, int, float, bool) else id(value)


def by_identity(size: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Remember the latest results. Names, numbers and plain tuples of arguments count by value."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        # Each entry holds its arguments too, so that their identities cannot be reused.
        entries: OrderedDict[object, tuple[R, object]] = OrderedDict()
        lock = Lock()

        @functools.wraps(function)
        def cached(*args: P.args, **kwargs: P.kwargs) -> R:
            key = _key((args, tuple(kwargs.items())) if kwargs else args)
            with lock:
                entry = entries.get(key)
            entry = entry or (function(*args, **kwargs), (args, kwargs))
            with lock:
                entries[key] = entry
                entries.move_to_end(key)
                if len(entries) > size:
                    entries.popitem(last=False)
            return entry[0]

        return cached

    return decorate


def by_name(function: Callable[P, R]) -> Callable[P, R]:
    """By identity, with room for each first argument, so that a scenario's many items do not push each other out."""
    room = functools.lru_cache(100_000)(lambda name: by_identity(16)(function))
    return functools.wraps(function)(lambda *args, **kwargs: room(args[0])(*args, **kwargs))
