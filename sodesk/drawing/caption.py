"""The words about a picture that is to stand alone."""

from typing import NamedTuple


class Caption(NamedTuple):
    title: str = ""
    verdict: str = ""
    """Its first line is set large."""
    key: str = ""


NO_CAPTION = Caption()
