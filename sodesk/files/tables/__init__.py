"""Count the trials in a table or a typed list. docs/data.md states the rules, in the order of these steps.

| module | the question that it answers |
|---|---|
| `sheets` | What text or cells does the file hold? (`lists` takes the numbers and bullets off a typed list.) |
| `layout` | What parts the cells, and which row has the headings? |
| `columns` | Which columns are asked for? (`bare`, where none is.) |
| `rows` | Which rows are alike, and which have been left out? |
| `asides`, `totals` | Which rows are not data? |
| `splitting` | Is a cell one trial or several? |
| `counting` | What do the other rows add up to? |

`cells` and `names` know the spellings, and `roles` makes the window's first guess. Every row is counted, or is named in
a notice or in an error. Inside this package bad input raises ValueError, which `count_trials` makes a `TableError`.
"""

from sodesk.files.tables.counting import Data, TableError, count_trials
from sodesk.files.tables.layout import Table, pick_sheet
from sodesk.files.tables.request import Request
from sodesk.files.tables.sheets import Sheet, read_sheets

__all__ = ["Data", "Request", "Sheet", "Table", "TableError", "count_trials", "pick_sheet", "read_sheets"]
