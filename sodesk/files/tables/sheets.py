"""The text of a file, or the cells of a workbook."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from sodesk.core import limits
from sodesk.files.disk import ScenarioError, read_bytes, readable
from sodesk.files.tables.lists import without_markup

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""Those that spreadsheets save in. With more to choose from, a short Western file is taken for Chinese or Urdu."""
_ROW_CHARACTERS = 5_000
"""How much text is looked at for each row that `top` is asked for."""

Row = list[str]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Text, or the cells of one sheet of a workbook."""

    name: str
    """For messages."""
    title: str
    """For a belief that has no other name."""
    content: str | list[Row]
    notice: str = ""
    is_tally: bool = False
    """It was typed as "heads: 4, tails: 6"."""
    is_hidden: bool = False

    @classmethod
    def of_text(cls, name: str, title: str, text: str) -> "Sheet":
        plain = without_markup(text)
        return cls(name, title, plain.content, plain.notice, plain.is_tally)

    def has_more_lines_than(self, most: int) -> bool:
        lines = re.finditer(r"\r\n?|\n", self.content) if isinstance(self.content, str) else self.content
        return any(True for _ in islice(lines, most, None))

    def rows(self, delimiter: str, strict: bool = False) -> Iterator[Row]:
        if not isinstance(self.content, str):
            return iter(self.content)
        csv.field_size_limit(limits.FILE_BYTES)
        # StringIO would take four bytes for each character.
        lines = io.TextIOWrapper(io.BytesIO(self.content.encode(errors="replace")), "utf-8", newline="")
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)

    def pieces(self, rows: int) -> Iterator["Sheet"] | None:
        """Of about so many whole rows each. None unless it is text in which every line feed ends a row."""
        text = self.content
        if not isinstance(text, str) or '"' in text or "\n" not in text:
            return None
        size = rows * len(text) // text.count("\n")
        cuts = [0]
        while cuts[-1] < len(text):
            cuts.append(text.find("\n", cuts[-1] + size) + 1 or len(text))
        return (Sheet(self.name, self.title, text[start:end]) for start, end in pairwise(cuts))

    def columns(self, delimiter: str, width: int) -> list[list[str]] | None:
        """Of one of the `pieces`, by splitting, which is quicker than parsing. None unless its rows are all plain and so wide."""
        assert isinstance(self.content, str)
        text = self.content.replace("\r\n", "\n") if "\r" in self.content else self.content
        marked = text.replace("\n", f"{delimiter}\n{delimiter}")  # so each line feed is a cell
        if "\r" in text or not text.endswith("\n") or (" " in text and f"{delimiter} " in delimiter + marked):
            return None
        cells = marked.split(delimiter)
        cells.pop()
        rows = text.count("\n")
        if len(cells) != rows * (width + 1) or cells[width :: width + 1].count("\n") != rows:
            return None
        return [cells[position :: width + 1] for position in range(width)]

    def top(self, delimiter: str, rows: int) -> list[Row]:
        start = Sheet(self.name, self.title, self.content[: rows * _ROW_CHARACTERS])
        return list(islice(start.rows(delimiter), rows))


def read_sheets(path: Path) -> dict[str, Sheet]:
    """By name, those that are not empty, with the hidden ones last. A text file has one."""
    data = read_bytes(path)
    if path.suffix.lower() not in WORKBOOKS:
        return {"": Sheet.of_text(readable(path), readable(path.stem), _decode(data, path))}
    from python_calamine import CalamineError

    try:
        try:
            sheets = _read_workbook(data, path)
        except OverflowError:  # a number formatted as a date or a duration is too large to be one
            sheets = _read_workbook(_without_formats(data), path)
    except (CalamineError, OverflowError, zipfile.BadZipFile) as error:
        raise ScenarioError(f"{path}: this workbook cannot be read: {error}") from None
    return sheets or {"": Sheet(readable(path), readable(path.stem), "")}


def _decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    # A table is not prose. Judged by a sample, its symbols count as noise, and UTF-8 "✓,✗" loses to Windows-1252.
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if match is None:
        raise ScenarioError(f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(match)


def _read_workbook(data: bytes, path: Path) -> dict[str, Sheet]:
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    def text_of(cell: object) -> str:
        if isinstance(cell, CellError):
            return cell.value
        return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    hidden = {each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
    cells = {}
    for name in [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if rows := sheet.to_python(skip_empty_area=False, preserve_errors=True):
            cells[name] = [list(map(text_of, row)) for row in rows]
    shown = [name for name in cells if name not in hidden]
    sheets = {}
    for name in sorted(cells, key=hidden.__contains__):
        notice = f"only the sheet {name} was read, of {', '.join(shown)}" if len(shown) > 1 else ""
        sheets[name] = Sheet(
            readable(path), readable(path.stem), cells[name], notice, is_hidden=name in hidden
        )
    return sheets


def _without_formats(workbook: bytes) -> bytes:
    """A copy in which dates and durations are plain numbers."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            if not name.startswith("xl/styles."):
                target.writestr(name, source.read(name))
    return copy.getvalue()
