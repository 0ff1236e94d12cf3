"""Parse TOML without holding up a window."""

import tomllib
from typing import Any

from sodesk.core import progress


class _WatchedText(str):
    """tomllib has no hook for progress, but it asks its text `startswith` at each header, string and item of a list."""

    __slots__ = ()

    def replace(self, *arguments: Any) -> "_WatchedText":
        """tomllib parses a copy, with its own line endings."""
        return _WatchedText(super().replace(*arguments))

    def startswith(self, *arguments: Any) -> bool:
        progress.checkpoint()
        return str.startswith(self, *arguments)


def loads(text: str) -> dict[str, Any]:
    """As `tomllib.loads`. On a worker it gives way to the window, and can be dropped."""
    return tomllib.loads(_WatchedText(text) if progress.local.watch else text)
