"""How a step's text quotes a figure of its page: {{NAME}}, or {{NAME|%}} for a percentage."""

import re

QUOTE = re.compile(r"\{\{(?P<figure>(?=[^\W\d]|“)(?:“[^”]*”|[^{}|“\n])+)(?P<percent>\|%)?\}\}")
"""A figure's name begins with a letter. The names that it quotes in turn may hold anything."""
_INNER_NAME = re.compile(r'“[^”]*”|"(?P<typed>[^"]*)"')
VERDICT = "the verdict"
"""The name under which a page's headline is quoted."""
QUOTING_KEYS = ("text", "question", "why", "figure")


def figure_of(quote: re.Match[str]) -> str:
    """Its name on the page. A keyboard's straight quotation marks stand for the page's curly ones."""
    return _INNER_NAME.sub(lambda name: f"“{name['typed']}”" if name["typed"] else name[0], quote["figure"])


def is_percent(quote: str) -> bool:
    return quote.endswith("|%}}")


def quote_of(figure: str, as_percent: bool = False) -> str:
    return "{{" + figure + ("|%" if as_percent else "") + "}}"
