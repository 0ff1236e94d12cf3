"""A tree of results in which a function stands for a part not yet computed."""

from typing import Any

import numpy as np

from sodesk.core.numbers import Estimate, Floats

Figures = dict[str, Any]


class NoFigure(Exception):
    """A figure does not apply. The message says why."""


class OnlyBounded(NoFigure):
    """A figure is only known to lie between two ends. The message is the start of a sentence that they complete."""

    def __init__(self, message: str, ends: Floats) -> None:
        super().__init__(message)
        self.ends = ends


def plain(value: object) -> object:
    """A computed figure as JSON holds it."""
    if isinstance(value, Estimate):
        return {"value": float(value.value), "error": float(value.error)}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
