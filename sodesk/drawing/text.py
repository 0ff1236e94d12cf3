"""How wide a text will be, for pictures that must leave room for it."""

TEXT_PIXELS = 13
SMALL_PIXELS = 12


def text_width(text: str, pixels: int = TEXT_PIXELS, bold: bool = False) -> float:
    """Only Qt knows its fonts, so it is loaded here, when a picture first asks. Verdicts and tables never do."""
    from sodesk.drawing.fonts import metrics

    return metrics(pixels, bold).horizontalAdvance(text)
