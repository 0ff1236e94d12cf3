"""A first guess at what each column of a table holds. The preview shows it, and the user has the last word."""

import re
from collections.abc import Sequence

from sodesk.files import labels
from sodesk.files.tables import Table

IGNORE, TRIALS, COUNTS, TOTALS, GROUPS = ROLES = ("ignore", "trials", "counts", "totals", "groups")
_TALLY = re.compile("count|tally|freq|how many|times|^n$")
_TRIES = re.compile(
    r"(total )?(n|of|total|tosses|throws|flips|rolls|trials|tries|attempts|shots|drops|spins)"
)
_SERIAL = re.compile(r"id|no|#|number|trial|row|bench|group|team|class|table|student|day|year")


def guess_roles(table: Table, outcomes: Sequence[str] = ()) -> list[str]:
    names = list(map(labels.key_of, table.columns))
    body = [cells for cells in table.top[table.start :] if len(cells) >= len(names)]
    if table.heading is None or not body:
        return [IGNORE] * len(names)
    columns = [[labels.key_of(cells[i]) for cells in body if cells[i].strip()] for i in range(len(names))]
    numeric = [i for i, cells in enumerate(columns) if cells and all(map(str.isdecimal, cells))]
    repeating = [i for i, cells in enumerate(columns) if len(set(cells)) < len(cells)]
    known = set(map(labels.key_of, outcomes))
    stems = [re.sub(r"\s*#?\d+$", "", name) for name in names]
    repeats = [i for i, stem in enumerate(stems) if stem and stem != "column" and stems.count(stem) > 1]
    tries = [i for i in numeric if _TRIES.fullmatch(names[i])]
    figures = [i for i in numeric if i not in tries and not _SERIAL.fullmatch(names[i])]
    headed = [i for i in figures if names[i] in known or labels.OUTCOME_WORDS.fullmatch(names[i])]
    if _TALLY.search(names[-1]) and len(names) == 2 and not headed:
        roles = {0: TRIALS, 1: COUNTS}
    elif len(headed) > 1 and (known or len(headed) == len(figures)):
        roles = dict.fromkeys(headed, COUNTS)
    elif repeats:
        roles = dict.fromkeys(repeats, TRIALS)
    elif len(figures) == 1 and tries and (headed or tries[-1] > figures[0]):
        roles = {figures[0]: COUNTS, tries[-1]: TOTALS}
    elif len(figures) > 1 and numeric[-len(names) + 1 :] == list(range(1, len(names))) and 0 not in repeating:
        roles = dict.fromkeys(figures, COUNTS)
    else:
        roles = {repeating[-1] if repeating else len(names) - 1: TRIALS}
    return [roles.get(i, IGNORE) for i in range(len(names))]
