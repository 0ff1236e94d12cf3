"""The window's sizes of type and of space, in pixels. Widgets use no others."""

from sodesk.drawing.text import SMALL_PIXELS, TEXT_PIXELS

SMALL_TEXT = SMALL_PIXELS
"""Captions, and the headings of columns."""
TEXT = TEXT_PIXELS
LARGE_TEXT = 15
"""Titles of panels and cards, and running text that is the page's main matter."""
LONG_HEADLINE = 17
"""A headline that would not fit on one line."""
HEADLINE = 20

TIGHT = 4
"""Between things that belong together."""
GAP = 8
"""Between neighbours."""
WIDE = 16
"""Between groups, and around the edges."""
RADIUS = 6
"""Of every rounded corner."""
