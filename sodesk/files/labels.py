"""Lists of names as they are typed into one field: `heads, tails`."""

import csv
import re
from collections.abc import Sequence

_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=0\d\d\b|\d{3} [^\W\d])")
"""That of "1,000" or of "2,500 units"."""
_HIDDEN_COMMA = "\uffff"
"""A noncharacter, which stands in for such a comma while the names are split."""


def names_in(text: str) -> list[str]:
    """Names with commas between them. One that holds a comma goes in double quotes, unless it is plainly that of 1,000."""
    if ", " in text:
        text = _THOUSANDS_COMMA.sub(_HIDDEN_COMMA, text)
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip().replace(_HIDDEN_COMMA, ",") for row in rows for name in row if name.strip()]


def names_text(names: Sequence[str]) -> str:
    """What `names_in` reads back."""
    return ", ".join(
        '"{}"'.format(name.replace('"', '""')) if re.search('[,"]', name) else name for name in names
    )
