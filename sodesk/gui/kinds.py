"""The widgets of each kind of item."""

from importlib import import_module

from sodesk.gui.workspace.workspace import ItemWidgets


def widgets_of(section: str) -> ItemWidgets:
    """`WIDGETS` in gui/SECTION/kind.py, or the overview's for no section.

    Only the kinds that are used are loaded, so that the first window opens quickly.
    """
    widgets: ItemWidgets = import_module(f"sodesk.gui.{section or 'overview'}.kind").WIDGETS
    return widgets
