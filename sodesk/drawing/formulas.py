"""Formulas in TeX, typeset as outlines. They need no font, so a window, a web page and a PDF all draw the same."""

import re
import threading
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from sodesk.core import limits

EM = 100
"""The size of a formula's type, in the units of its outlines."""
_LONGEST_SIDE = 200 * EM
"""A few characters can ask for miles of space."""
_GEOMETRY = ("d", "x", "y", "width", "height", "cx", "cy", "rx", "ry", "stroke-width")
_MACRO = re.compile(r"\\(def|newcommand|newenvironment)\b")
"""Macros that call each other can take any time to expand."""
_THOUSANDS = re.compile(r"(\\text\{[^}]*\})|(?<=\d),(?=\d{3}\b)")
"""A comma after which TeX would leave a gap, unless it is in a text."""
_LIBRARY = threading.Lock()
"""ziamath reads its one font through one file position."""


class Formula(NamedTuple):
    tex: str
    is_display: bool
    """It stands on a line of its own."""
    shapes: str
    """SVG elements, in the colour `currentColor`. The baseline is at y = 0."""
    left: float
    width: float
    ascent: float
    descent: float

    def svg(self, attributes: str = "") -> str:
        box = f"{self.left:g} {-self.ascent:g} {self.width:g} {self.ascent + self.descent:g}"
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" fill="currentColor" {attributes}>'
        return f"{opening}{self.shapes}</svg>"


def _shape(drawn: ElementTree.Element) -> str:
    """Only its geometry is kept, so nothing that a user typed can reach a page as markup."""
    kept = {key: value for key, value in drawn.attrib.items() if key in _GEOMETRY}
    if drawn.get("fill") == "none":
        kept["fill"] = "none"
    if "stroke" in drawn.attrib:
        kept["stroke"] = "currentColor"
    return ElementTree.tostring(ElementTree.Element(drawn.tag, kept), encoding="unicode")


@lru_cache(maxsize=256)
def typeset(tex: str, is_display: bool) -> Formula | None:
    """None if it is not TeX that can be set."""
    from ziamath.config import config
    from ziamath.zmath import Latex

    if len(tex) > limits.EXPRESSION_LENGTH or _MACRO.search(tex):
        return None
    closed_up = _THOUSANDS.sub(lambda found: found[1] or "{,}", tex)
    with _LIBRARY:
        config.svg2 = False  # outlines in place, where symbols' ids would clash within a page
        config.precision = 1
        try:
            drawing = Latex(closed_up, EM, inline=not is_display).svgxml()
        except Exception:  # its parsers have no common class of error
            return None
    left, top, width, height = map(float, drawing.attrib["viewBox"].split())
    if not 0 < min(width, height) <= max(width, height) < _LONGEST_SIDE:
        return None
    shapes = "".join(_shape(each) for each in drawing if each.tag in ("path", "rect", "ellipse"))
    return Formula(tex, is_display, shapes, left, width, -top, height + top)
