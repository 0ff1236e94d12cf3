"""The pages of trees, in the order of their tabs."""

from sodesk.pages.trees.sensitivity.page import SENSITIVITY
from sodesk.pages.types import ItemKind

KIND = ItemKind(pages=[SENSITIVITY])
