"""Pictures as compact inline SVG, laid out once for a phone and once for a wider screen."""

import re
from collections.abc import Iterator
from html import escape
from itertools import count
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sodesk.drawing.qt.export import Sheet, size_of, svg_of
from sodesk.drawing.text import text_width

_PHONE_WIDTH = 360
_PHONE_HEIGHT = 330
_LEAST_SCALE = 0.8
"""A picture that would have to shrink further scrolls sideways."""
_INHERITED = {
    "fill": "none",
    "fill-opacity": "1",
    "fill-rule": "evenodd",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "stroke-linecap": "butt",
    "stroke-linejoin": "bevel",
    "stroke-dashoffset": "0",
    "font-size": "12",
    "font-weight": "400",
    "font-style": "normal",
    "transform": "matrix(1,0,0,1,0,0)",
    "vector-effect": "none",
}
"""What goes without saying, since it is SVG's default or the style sheet's."""
_COORDINATES = ("d", "points", "x", "y", "cx", "cy", "width", "height", "r", "rx", "ry")
_FINER_THAN_A_TENTH = re.compile(r"(?<=\.\d)\d+")


def _local(name: str) -> str:
    """Without its namespace."""
    return name.rpartition("}")[2]


def _shape(tag: str, text: str, given: dict[str, str]) -> Element:
    """With only the attributes that bear on it."""
    shape = Element(tag)
    unused = ["font-family", "space"]
    if tag == "text" or given.get("stroke") == "none":
        unused.append("stroke")
    if tag == "text":  # as wide as Qt measured it, in whatever font the reader has
        is_bold = int(given["font-weight"]) > int(_INHERITED["font-weight"])
        shape.text = text
        shape.set("textLength", f"{text_width(text, round(float(given['font-size'])), is_bold):.0f}")
        shape.set("lengthAdjust", "spacingAndGlyphs")
    else:
        unused.append("font")
    for qualified, value in given.items():
        key = _local(qualified)
        if _INHERITED.get(key) != value and not key.startswith(tuple(unused)):
            shape.set(key, _FINER_THAN_A_TENTH.sub("", value) if key in _COORDINATES else value)
    return shape


def _shapes(group: Element, state: dict[str, str]) -> Iterator[Element]:
    """Qt writes a group for each change of pen, and nests no transforms. So each shape can take its groups' attributes."""
    for child in group:
        tag = _local(child.tag)
        if tag == "g":
            yield from _shapes(child, state | child.attrib)
        elif tag not in ("title", "desc", "defs"):
            yield _shape(tag, child.text or "", state | child.attrib)


def _scrolls(sheet: Sheet) -> bool:
    """Whether its scene needs more width than it was offered."""
    return size_of(sheet).width() > max(sheet.size[0], _PHONE_WIDTH)


class Pictures:
    """Those of one web page, within which every clip and pattern needs an id of its own."""

    def __init__(self, has_spares: bool) -> None:
        self.has_spares = has_spares
        self._numbers = count()

    def svg(self, sheet: Sheet, kind: str) -> str:
        """`kind` is its class, for the style sheet."""
        drawn = ElementTree.fromstring(svg_of([sheet]))
        prefix = f"p{next(self._numbers)}"
        size = size_of(sheet)
        style = f"max-width:{size.width() / _LEAST_SCALE:.0f}px"
        if _scrolls(sheet):
            style += f";min-width:{size.width() * _LEAST_SCALE:.0f}px"
        svg = Element("svg", {"class": kind, "role": "img", "aria-label": sheet.title, "style": style})
        svg.set("viewBox", drawn.attrib["viewBox"])
        group = None
        used = set()
        for shape in _shapes(drawn, {}):
            for key, value in shape.attrib.items():
                if value.startswith("url(#"):
                    used.add(value[5:-1])
                    shape.set(key, value.replace("#", f"#{prefix}"))
            clip = {"clip-path": shape.attrib.pop("clip-path", "none")}
            if group is None or group.attrib != clip:
                group = ElementTree.SubElement(svg, "g", clip)
            group.append(shape)
        definitions = ElementTree.SubElement(svg, "defs")
        for definition in drawn.iterfind(".//{*}defs/*"):
            if definition.get("id") in used or not definition.tag.endswith("clipPath"):
                definitions.append(_renamed(definition, prefix))
        return ElementTree.tostring(svg, encoding="unicode")

    def figure(self, sheet: Sheet, key: str, is_alone: bool) -> str:
        """With its key, and with its title if it is one of several."""
        narrow = sheet._replace(size=(_PHONE_WIDTH, min(sheet.size[1], _PHONE_HEIGHT)))
        if size_of(narrow).width() < size_of(sheet).width():
            drawings = self.svg(sheet, "wide") + self.svg(narrow, "narrow")
        else:
            drawings = self.svg(sheet, "any")
        title = "" if is_alone else f"<figcaption>{escape(sheet.title)}</figcaption>"
        entries = "".join(f"<span>{escape(entry)}</span>" for entry in re.split(r"\s{2,}", key))
        focus = ' tabindex="0"' if _scrolls(narrow) else ""
        return (
            f'<figure style="flex:{sheet.size[0]} 1 {sheet.size[0] * _LEAST_SCALE:.0f}px">{title}'
            f'<div class="drawing"{focus}>{drawings}</div><p class="key">{entries}</p></figure>'
        )


def _renamed(definition: Element, prefix: str) -> Element:
    """With its ids, and those that it refers to, made its picture's own."""
    for each in definition.iter():
        each.tag = _local(each.tag)
        each.text = each.tail = None
        for key, value in each.attrib.items():
            each.set(key, prefix + value if key == "id" else value.replace("url(#", f"url(#{prefix}"))
    return definition
