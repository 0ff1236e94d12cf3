"""How a step's text quotes a figure of its page: {{NAME}}, or {{NAME|%}} for a percentage."""

import re

QUOTE = re.compile(r"\{\{(?P<figure>(?=[^\W\d]|“)(?:“[^”]*”|[^{}|“\n])+)(?P<percent>\|%)?\}\}")
"""A figure's name begins with a letter. The names that it quotes in turn may hold anything."""
VERDICT = "the verdict"
"""The name under which a page's headline is quoted."""
QUOTING_KEYS = ("text", "question", "why", "figure")


def is_percent(quote: str) -> bool:
    return quote.endswith("|%}}")


def quote_of(figure: str, as_percent: bool = False) -> str:
    return "{{" + figure + ("|%" if as_percent else "") + "}}"
