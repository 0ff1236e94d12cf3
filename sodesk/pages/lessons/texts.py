"""A step's text as prose: its figures filled in from a page, and its formulas typeset."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.formulas import Formula, typeset
from sodesk.drawing.prose import INSET, Prose
from sodesk.pages.page import Blocked, Page
from sodesk.scenario.lessons.quotes import QUOTE, VERDICT, figure_of, quote_of
from sodesk.units import NO_UNIT, amounts_unbroken

NO_FIGURE = "–"
_TEX = r"(?:\\.|“[^”\n]*”|[^$\\])"
"""One piece of a formula. A $ that is escaped, or is in a quoted name, does not end it."""
_INSETS = re.compile(
    rf"""
      `[^`\n]+`                                                  # code stays as it is
    | {QUOTE.pattern}
    | ^[ ]*\$\$(?P<display>{_TEX}++)\$\$[ ]*$
    | (?<![\w\\$])\$(?![\s).,;:/])(?P<inline>(?:(?!\n){_TEX})++)(?<![\s(])\$(?![\w$])
    """,
    re.MULTILINE | re.VERBOSE,
)
"""As in Pandoc, an inline formula has no space inside either $, and no digit after the last: so no two prices make one."""
_PRICE = re.compile(r"-?\d[^\\^_=]*\s[^\\^_=]*")
"""Such as "5 here and 7" in "$5 here and 7$ there": a number, then a space, and no sign of TeX."""
_TEX_SIGNS = str.maketrans({"<": "&lt;", "&": "&amp;", "{": "(", "}": ")"})
"""What cannot stand as it is in `\\text`."""
_COUNTED_IN_FULL = 1e6
_RATIO = re.compile(r"[^“]*\b(Bayes factor|ratio|ICER)\b")
"""The name of a figure that is no probability, even when it is below 1."""


def figure_text(figure: float | Estimate, page: Page, as_percent: bool) -> str:
    estimate = figure if isinstance(figure, Estimate) else Estimate(float(figure))
    if as_percent:
        is_extreme = not 0.001 <= estimate.value <= 0.999
        return words.share(estimate) if estimate.sampled or is_extreme else words.rates([estimate.value])[0]
    is_count = estimate.value % 1 == 0 and abs(estimate.value) < _COUNTED_IN_FULL and not estimate.error
    return page.unit.given(estimate.value) if is_count else page.unit.figure(estimate)


def _named_text(name: str, figure: float | Estimate, page: Page, as_percent: bool) -> str:
    """A variable is told in full, and without the page's unit, which it need not have."""
    is_plain = name.isidentifier() and not as_percent
    if is_plain and not isinstance(figure, Estimate) and name in page.variables():
        return NO_UNIT.given(figure)
    return figure_text(figure, page, as_percent)


class Quotable(NamedTuple):
    figure: str
    quote: str
    """As it stands in a step."""
    text: str
    """What that now says."""


def quotable(page: Page) -> list[Quotable]:
    """A figure that could be a probability is offered as a percentage too."""
    quotes = []
    for name, figure in page.all_figures.items():
        value = figure.value if isinstance(figure, Estimate) else figure
        may_be_share = not page.unit.name and 0 < value < 1 and not _RATIO.match(name)
        forms = (True, False) if may_be_share else (False,)
        quotes += [
            Quotable(name, quote_of(name, form), _named_text(name, figure, page, form)) for form in forms
        ]
    return [*quotes, Quotable(VERDICT, quote_of(VERDICT), page.headline)]


def _quoted(quote: re.Match[str], page: Page | None) -> str:
    if page is None or isinstance(page, Blocked):
        return NO_FIGURE
    name = figure_of(quote)
    if name == VERDICT:
        return page.headline
    figure = page.all_figures.get(name)
    return NO_FIGURE if figure is None else _named_text(name, figure, page, bool(quote["percent"]))


def _formula(found: re.Match[str], page: Page | None) -> Formula | None:
    def as_tex(quote: re.Match[str]) -> str:
        return r"\text{" + _quoted(quote, page).translate(_TEX_SIGNS) + "}"

    tex = QUOTE.sub(as_tex, found["display"] or found["inline"]).strip()
    return typeset(tex, bool(found["display"]))


def _insets(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while found := _INSETS.search(text, position):
        is_price = found["inline"] and _PRICE.fullmatch(found["inline"])
        position = found.start() + 1 if is_price else found.end()
        if found.lastgroup and not is_price:
            yield found


def _kept_together(text: str) -> str:
    """So that a line does not break inside a product, after "=", or inside an amount."""
    text = text.replace(" × ", "\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}").replace(" = ", " =\N{NO-BREAK SPACE}")
    return amounts_unbroken(text)


def prose_of(text: str, page: Page | None = None, *, is_markdown: bool = False) -> Prose:
    """A figure that the page lacks is a dash, and a formula that cannot be set stays as it was typed."""
    text = text.strip().replace(INSET, "")
    source = ""
    insets: list[Formula | str] = []
    position = 0
    for found in _insets(text):
        if found["figure"]:
            insets.append(amounts_unbroken(_quoted(found, page)))
        else:
            insets.append(_formula(found, page) or found[0])
        gap = "\n\n" if found["display"] and is_markdown else ""
        source += f"{text[position : found.start()]}{gap}{INSET}{gap}"
        position = found.end()
    source += text[position:]
    return Prose(_kept_together(source) if is_markdown else source, tuple(insets), is_markdown)


def mistakes_in(text: str, page: Page | None) -> Iterator[str]:
    """A sentence for the author about each figure that the page lacks, and each formula that cannot be set."""
    for found in _insets(text):
        if not found["figure"] and _formula(found, page) is None:
            yield f"{found[0].strip()} cannot be typeset, and is shown as typed."
        for quote in QUOTE.finditer(found[0]):
            if _quoted(quote, page) == NO_FIGURE:
                yield f"The page has no figure {quote[0]} just now, so a dash is shown."
