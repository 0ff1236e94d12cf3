"""Count the trials in a table or a typed list. docs/data.md states the rules, in the order of these steps.

| module | the question that it answers |
|---|---|
| `sheets` | What text or cells does the file hold? (`lists` takes the numbers and bullets off a typed list.) |
| `layout` | What parts the cells, and which row has the headings? |
| `columns` | Which columns are asked for? |
| `rows` | Which rows are alike, and which have been left out? |
| `asides` | Which rows are further headings or remarks? |
| `totals` | Which rows are totals or summaries, and where does the data end? |
| `trials` | Is a cell one trial, several, or a heading over them? |
| `counting` | What do the other rows add up to? (`timeline` puts them back in order.) |

`cells` knows the spellings, and `preview` makes the window's first guess. Every row is counted, or is named in
a notice or in an error. Inside this package bad input raises ValueError, which `count_trials` makes a `TableError`.
"""

from sodesk.files.tables.columns import Request
from sodesk.files.tables.counting import Data, TableError, count_trials
from sodesk.files.tables.layout import Table, pick_sheet
from sodesk.files.tables.sheets import Sheet, read_sheets

__all__ = ["Data", "Request", "Sheet", "Table", "TableError", "count_trials", "pick_sheet", "read_sheets"]
