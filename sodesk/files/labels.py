"""Lists of names as they are typed into one field: `heads, tails`."""

import csv
import re
from collections.abc import Sequence


def names_in(text: str) -> list[str]:
    """Names with commas between them. One that holds a comma goes in double quotes, unless it is plainly that of 1,000."""
    text = re.sub(r"(?<=\d),(?=0\d\d\b|\d{3} [^\W\d])", "\uffff", text) if ", " in text else text
    return [
        name.strip().replace("\uffff", ",")
        for row in csv.reader(text.splitlines(), skipinitialspace=True)
        for name in row
        if name.strip()
    ]


def names_text(names: Sequence[str]) -> str:
    """What `names_in` reads back."""
    return ", ".join(
        '"{}"'.format(name.replace('"', '""')) if re.search('[,"]', name) else name for name in names
    )
