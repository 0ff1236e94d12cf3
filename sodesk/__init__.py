"""sodesk: deciding when you are not sure of the probabilities.

>>> from sodesk import evaluate, load
>>> results = evaluate(load("bet"))
>>> results.get("trees", "bet", "best")
['pass']
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Page",
    "Results",
    "Scenario",
    "ScenarioError",
    "Sweep",
    "Table",
    "evaluate",
    "from_dict",
    "load",
    "sweep",
]

if TYPE_CHECKING:
    from sodesk.api import (
        Page,
        Results,
        Scenario,
        ScenarioError,
        Sweep,
        Table,
        evaluate,
        from_dict,
        load,
        sweep,
    )
else:

    def __getattr__(name: str) -> object:
        """The names load on first use, so that the command is ready for Ctrl+C before its slow imports."""
        if name not in __all__:
            raise AttributeError(f"module 'sodesk' has no attribute {name!r}")
        return getattr(import_module("sodesk.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
