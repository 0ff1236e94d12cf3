"""A text with formulas and other insets, as plain data."""

from dataclasses import dataclass

from sodesk.drawing.formulas import Formula

INSET = "\ufde8"
"""Where an inset stands. Unicode keeps this character for a program's own use."""


@dataclass(frozen=True)
class Prose:
    source: str = ""
    """With `INSET` in place of each inset."""
    insets: tuple[Formula | str, ...] = ()
    """One that is a text is never read as markup."""
    is_markdown: bool = False

    def __bool__(self) -> bool:
        return bool(self.source)

    def __str__(self) -> str:
        """With each formula as its TeX."""
        first, *rest = self.source.split(INSET)
        texts = (each if isinstance(each, str) else each.tex for each in self.insets)
        return first + "".join(inset + after for inset, after in zip(texts, rest, strict=True))

    def between(self, before: str, after: str) -> "Prose":
        return Prose(f"{before}{self.source}{after}", self.insets, self.is_markdown)
