"""The one page of a utility."""

from sodesk.pages.types import ItemKind
from sodesk.pages.utilities.curve import CURVE

KIND = ItemKind(pages=[CURVE])
