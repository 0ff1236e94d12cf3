"""The pages of plans, in the order of their tabs."""

from sodesk.pages.types import ItemKind

KIND = ItemKind(pages=[])
