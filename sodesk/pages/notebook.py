"""The HTML by which things show themselves in a notebook. It has no script, and takes the notebook's own styles."""

import base64
from collections.abc import Sequence
from html import escape
from typing import Protocol


class Html(str):
    """A text that is markup already. Any other is escaped."""


class _Texts(Protocol):
    @property
    def headings(self) -> Sequence[str]: ...

    @property
    def rows(self) -> Sequence[Sequence[str]]: ...


def heading(text: str) -> Html:
    return Html(f"<p><b>{escape(text)}</b></p>" if text else "")


def table_html(table: _Texts, title: str = "", *, to_left: bool = False) -> Html:
    """A notebook sets cells to the right, which suits numbers and not sentences."""
    style = ' style="text-align:left;white-space:pre-wrap"' if to_left else ""

    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}{style}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in table.rows)
    return Html(f"{heading(title)}<table>{row('th', table.headings)}{body}</table>")


def image(svg: str, title: str) -> Html:
    """As an image, since the ids of two inline drawings would clash, and a notebook that is not trusted drops them."""
    data = base64.b64encode(svg.encode()).decode()
    return Html(
        f'<p><img alt="{escape(title)}" style="max-width:100%" src="data:image/svg+xml;base64,{data}"></p>'
    )


def shown(*parts: str) -> str:
    """One below another. The classes keep MathJax from setting what stands between two prices as a formula."""
    blocks = (
        part if isinstance(part, Html) else f'<p style="white-space:pre-wrap">{escape(part)}</p>'
        for part in parts
        if part
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'
