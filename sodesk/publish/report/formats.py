"""The kinds of file that a report can be."""

from collections.abc import Callable

from sodesk.core import progress
from sodesk.publish.blocks import Publication
from sodesk.publish.html import html_of
from sodesk.publish.pdf.document import pdf_of
from sodesk.publish.report.contents import Contents
from sodesk.publish.report.writing import Reporter

_WRITERS: dict[str, Callable[[Publication], bytes]] = {".pdf": pdf_of, ".html": html_of}


def report_file(suffix: str, reporter: Reporter, contents: Contents) -> bytes:
    """Computing is the first half of its progress, and painting the second."""
    halves = progress.in_turn(range(2))
    next(halves)
    publication = reporter.report(contents)
    next(halves)
    return _WRITERS[suffix](publication)
