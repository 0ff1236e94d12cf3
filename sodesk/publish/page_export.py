"""One page on its own: a picture for a slide, and its numbers for a spreadsheet."""

from collections.abc import Sequence
from numbers import Real

from sodesk.core.numbers import Estimate
from sodesk.drawing.caption import Caption
from sodesk.drawing.scene import Scene
from sodesk.numerals import Numeral
from sodesk.pages.columns import Column, columns_of
from sodesk.pages.page import Page
from sodesk.publish.workbook import Worksheet
from sodesk.scenario.faults import Fault


def caption_of(page: Page, name: str, title: str) -> Caption:
    """For the picture with this title, of the item with this name."""
    picture = page.pictures.get(title)
    return Caption(f"{name} · {title}", page.verdict, picture.key if picture else "")


def _figure_columns(page: Page) -> list[Column]:
    estimates = {
        name: each if isinstance(each, Estimate) else Estimate(each) for name, each in page.figures.items()
    }
    rows = [(name, Numeral.of_estimate("", each, unit=page.unit.name)) for name, each in estimates.items()]
    return columns_of(("Figure", "Value"), rows) if rows else []


def _cell(value: object) -> str:
    if isinstance(value, Real):
        return Numeral("", float(value))
    return "" if value is None else str(value)


def _scene_columns(scene: Scene) -> list[Column]:
    headings, rows = scene.numbers()
    cells = [list(map(_cell, row)) for row in rows]
    return columns_of(headings, cells) if cells else []


def _tables(page: Page) -> list[Worksheet]:
    return [Worksheet(title, table.columns) for title, table in page.tables.items()]


def _pictures(page: Page) -> list[Worksheet]:
    sheets = (Worksheet(title, _scene_columns(each.scene)) for title, each in page.pictures.items())
    return [sheet for sheet in sheets if sheet.columns]


def worksheets_of(page: Page, name: str) -> list[Worksheet]:
    """Its verdict and figures, then each table, and then the numbers behind each picture."""
    notes = [name, *page.verdict.splitlines(), *page.printed_remarks]
    return [Worksheet("Answer", _figure_columns(page), notes), *_tables(page), *_pictures(page)]


def tables_to_copy(page: Page) -> Sequence[Worksheet]:
    """Its tables or, if it has none, the numbers behind its main picture."""
    sheets = _tables(page) or _pictures(page)[:1]
    if not sheets:
        raise Fault((), "This page has no table, and no picture with numbers behind it.")
    return sheets
