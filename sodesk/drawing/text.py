"""How wide a text will be, for pictures that must leave room for it."""

from functools import lru_cache

TEXT_PIXELS = 13
SMALL_PIXELS = 12


@lru_cache(maxsize=4096)
def text_width(text: str, pixels: int = TEXT_PIXELS, bold: bool = False) -> float:
    """Only Qt knows its fonts, so it is loaded here, when a picture first asks. Verdicts and tables never do."""
    from sodesk.drawing.fonts import metrics

    return metrics(pixels, bold).horizontalAdvance(text)


def wrapped(text: str, width: float, pixels: int, bold: bool, most: int) -> list[str]:
    """Its lines, broken at spaces. The last of at `most` so many has all the rest, and so may be too wide."""
    first, *others = text.split(" ")
    lines = [first]
    for word in others:
        longer = f"{lines[-1]} {word}"
        if len(lines) < most and text_width(longer, pixels, bold) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


def in_two_lines(text: str) -> str:
    """Broken at the space that is nearest to its middle, if it has one."""
    spaces = [i for i, character in enumerate(text) if character == " "]
    if not spaces or "\n" in text:
        return text
    cut = min(spaces, key=lambda i: abs(2 * i + 1 - len(text)))
    return f"{text[:cut]}\n{text[cut + 1 :]}"
