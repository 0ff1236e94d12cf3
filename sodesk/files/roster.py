"""The names of a class, from a list as it is typed, pasted or exported; and a safe file name for each."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from email.utils import getaddresses
from itertools import count, islice
from pathlib import Path

from sodesk.core import limits
from sodesk.files.disk import ScenarioError
from sodesk.files.tables import Sheet, read_sheets
from sodesk.files.tables.cells import filled, key_of
from sodesk.files.tables.forms import ADDRESS, STAMP
from sodesk.files.tables.sheets import Row

_WHOLE = re.compile(
    r"((full|students?|student's|pupil|display|participant) ?)?names?|(student|pupil|participant)s?|nombre|naam"
)
_FIRST = re.compile(r"(students? )?(first|given|fore|preferred) ?(names?)?|vorname|prénom|voornaam")
_LAST = re.compile(r"(students? )?((last|family) ?(names?)?|surnames?)|nachname|nom|apellidos?|achternaam")
_OTHER = re.compile(r"(student )?(e-?mail( address)?|id( number)?|user ?(name|id)|login|number)")
"""Headings, in lower case. A column of the last kind stands in where there are no names."""
_ASKING = re.compile(r"^(please )?((what is|what's|enter|type|write) )?your |[:?* ]+$")
"""What a form's question puts round a heading."""
_ALSO_SURNAMES = ("first", "given", "fore", "last", "family")
"""Alone, these are no headings."""
_NO_STUDENT = re.compile(r"points possible|student, test|test student|total|.*:", re.IGNORECASE)
"""Rows that a gradebook adds, and titles."""
_ITEM_MARK = re.compile(r"^(\d+[.)]|[-*•])\s+")
_HEADING_ROWS = 10
"""In which headings are looked for. Titles may stand above them."""
_LONGEST_NAME = 200
_LONGEST_STEM = 100
"""Bytes of a file's name, which leaves room for its folder where paths are short."""
_UNSAFE = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
"""Names that Windows keeps for itself."""


def _tidy(cell: str) -> str:
    """On one line, with no control characters or marks of direction."""
    kept = (
        each if unicodedata.category(each) not in ("Cc", "Cf", "Cs") or each in "\u200c\u200d" else " "
        for each in unicodedata.normalize("NFC", cell)
    )
    return " ".join("".join(kept).split())


def _name_columns(row: Row) -> list[int]:
    """If these are headings: the positions of the cells that make up a name."""
    keys = [_ASKING.sub("", _tidy(cell[:_LONGEST_NAME]).casefold().replace("_", " ")) for cell in row]

    def column(heading: re.Pattern[str]) -> list[int]:
        return [i for i, key in enumerate(keys) if heading.fullmatch(key)][:1]

    first = column(_FIRST)
    last = column(_LAST)
    whole = column(_WHOLE)
    if first and last:
        return first + last
    if any(keys[i] not in _ALSO_SURNAMES for i in first + last):
        return first + whole + last  # beside either, "Name" is the other part
    return whole or column(_OTHER)


def _under_headings(rows: list[Row], columns: list[int]) -> list[str]:
    """A student whose name is blank is known by the rest of the row."""
    return [" ".join(row[i] for i in columns if i < len(row)).strip() or " ".join(row) for row in rows]


def _once_each(headings: Row, rows: list[Row], names: list[str]) -> list[str]:
    """A name that comes again with the same address, or in a form that takes no addresses, is a second answer."""
    is_form = any(STAMP.fullmatch(key_of(heading)) for heading in headings)
    columns = [i for i, heading in enumerate(headings) if ADDRESS.fullmatch(key_of(heading))]
    people: dict[object, str] = {}
    for index, (row, name) in enumerate(zip(rows, names, strict=True)):
        address = "".join(row[i] for i in columns if i < len(row)).strip()
        person = (_tidy(name).casefold(), address.casefold()) if is_form or address else index
        people.setdefault(person, name)
    return list(people.values())


def _in_one_line(line: str) -> list[str]:
    """Semicolons or commas part the names. Two words with a comma between are one name, as in "Family, Given"."""
    if "<" in line and "@" in line:
        return [name or address for name, address in getaddresses([line.replace(";", ",")])]
    names = re.split("[;\t]" if re.search("[;\t]", line) else ",", line)
    return (
        [line] if len(names) == 2 and all(len(each.split()) == 1 for each in names) and "," in line else names
    )


def _without_headings(row: Row) -> str:
    """Its cells with letters, unless those are addresses."""
    cells = filled(row)
    names = [cell for cell in cells if "@" not in cell and any(map(str.isalpha, cell))]
    return " ".join(names or cells[:1])


def _line_as_name(line: str) -> str:
    """A comma stays in a name, unless it parts the name from a number or an address."""
    if re.fullmatch(r".+<\S+@\S+>[,;]?", line):
        return line.rpartition("<")[0].strip(' "')
    delimiter = next((each for each in "\t;" if each in line), ",")
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    name = _without_headings(cells)
    is_plain = delimiter == "," and name == " ".join(cells) and not line.startswith('"')
    return line if is_plain else name


def _cells_with_names(sheet: Sheet) -> list[str]:
    for delimiter in "\t;,":
        top = list(islice(sheet.rows(delimiter), _HEADING_ROWS))
        for depth, row in enumerate(top, 1):
            columns = _name_columns(row)
            is_list_of_one = len(filled(row)) == 1 and isinstance(sheet.content, str)
            if columns and not is_list_of_one and not _NO_STUDENT.fullmatch(", ".join(row)):
                rows = list(sheet.rows(delimiter))[depth:]
                return _once_each(row, rows, _under_headings(rows, columns))
    if not isinstance(sheet.content, str):
        return [_without_headings(row) for row in sheet.content]
    lines = [_ITEM_MARK.sub("", line.strip()) for line in filled(sheet.content.splitlines())]
    headed = [i for i, line in enumerate(lines[:_HEADING_ROWS], 1) if _name_columns([line.strip('",;')])]
    if len(lines) == 1 and not headed:
        return _in_one_line(lines[0])
    return [_line_as_name(line) for line in lines[min(headed, default=0) :] if not line.startswith("#")]


def _names_in(sheet: Sheet) -> list[str]:
    too_many = f"{sheet.name}: homework is for at most {limits.STUDENTS:,} students"
    if sheet.has_more_lines_than(100 * limits.STUDENTS):
        raise ScenarioError(too_many)
    try:
        cells = _cells_with_names(sheet)
    except csv.Error as error:
        raise ScenarioError(f"{sheet.name}: this is no list of names: {error}") from None
    if any(len(cell) > _LONGEST_NAME for cell in cells):
        raise ScenarioError(
            f"{sheet.name}: a name is longer than {_LONGEST_NAME} characters; put one on each line"
        )
    names = [name for name in map(_tidy, cells) if name and not _NO_STUDENT.fullmatch(name)]
    if not names:
        raise ScenarioError(f"{sheet.name}: there are no names in it")
    if len(names) > limits.STUDENTS:
        raise ScenarioError(too_many)
    return names


def read_names(path: Path) -> list[str]:
    """From a text, or a workbook's first sheet. Raises ScenarioError if it has none, or too many."""
    return _names_in(next(iter(read_sheets(path).values())))


def typed_names(text: str) -> list[str]:
    return _names_in(Sheet("The list", "", text))


def numbered_names(students: int) -> list[str]:
    if not 1 <= students <= limits.STUDENTS:
        raise ScenarioError(f"homework is for 1 to {limits.STUDENTS:,} students, not {students:,}")
    return [f"Student {number:0{len(str(students))}}" for number in range(1, students + 1)]


def told_apart(names: Iterable[str]) -> Iterator[str]:
    """A name that has come before, in any case or spelling of its accents, gets "(2)" and so on after it."""
    taken = set()
    for name in names:
        for number in count(1):
            numbered = name if number == 1 else f"{name} ({number})"
            key = unicodedata.normalize("NFKC", numbered).casefold()
            if key not in taken:
                taken.add(key)
                yield numbered
                break


def _stem(name: str) -> str:
    stem = _UNSAFE.sub("_", name).encode()[:_LONGEST_STEM].decode(errors="ignore").strip(". -") or "student"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """One for each name, which any system takes and tells from the others."""
    return told_apart(map(_stem, names))
