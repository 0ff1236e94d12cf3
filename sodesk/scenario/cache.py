"""The decorators of `sodesk.core.cache`."""

from sodesk.core.cache import by_identity, by_name

__all__ = ["by_identity", "by_name"]
