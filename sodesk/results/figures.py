"""A tree of results in which a function stands for a part not yet computed."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeVar, overload

import numpy as np

from sodesk.core.numbers import Estimate, Floats

Figures = dict[str, Any]
T = TypeVar("T")


class NoFigure(Exception):
    """A figure does not apply. The message says why."""


class OnlyBounded(NoFigure):
    """A figure is only known to lie between two ends. The message is the start of a sentence that they complete."""

    def __init__(self, message: str, ends: Floats) -> None:
        super().__init__(message)
        self.ends = ends


class Analysis(Protocol):
    """All that is known of one item of a scenario."""

    def figures(self, trials: tuple[int, ...]) -> Figures: ...

    def verdict(self) -> str: ...

    def details(self, trials: tuple[int, ...]) -> list[str]:
        """Lines that follow the verdict in print."""


class once(Generic[T]):
    """A cached property without the lock that, before Python 3.12, all instances of a class share.

    The window must be able to read one analysis while the worker computes another.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> T | Self:
        if instance is None:
            return self
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


def plain(value: object) -> object:
    """A computed figure as JSON holds it."""
    if isinstance(value, Estimate):
        return {"value": float(value.value), "error": float(value.error)}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
