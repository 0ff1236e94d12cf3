"""Count the trials in a table. Every row is counted, or is named in a notice or in an error."""

import csv
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Ints
from sodesk.files.bare_trials import BareTrials
from sodesk.files.disk import ScenarioError
from sodesk.files.labels import is_number, key_of
from sodesk.files.lists import TALLY_HEADINGS
from sodesk.files.named_columns import NamedColumns
from sodesk.files.reading import Reading, Request, unclear
from sodesk.files.tables import Sheet, Table
from sodesk.scenario.faults import first_repeat, quote
from sodesk.scenario.models import Observation


@dataclass(frozen=True)
class Data:
    outcomes: list[str]
    beliefs: dict[str, list[Observation]]
    notices: list[str]


def count_trials(sheet: Sheet, request: Request) -> Data:
    try:
        return _data(_reading(sheet, request))
    except ValueError as error:
        raise ScenarioError(f"{sheet.name}: {error}") from None
    except csv.Error:
        raise ScenarioError(
            f"{sheet.name}: a quotation mark is not closed, so the rows cannot be told apart"
        ) from None


def _reading(sheet: Sheet, request: Request) -> Reading:
    if sheet.is_tally and not request.names:
        request = replace(request, columns=TALLY_HEADINGS[:1], counts=TALLY_HEADINGS[1:])
    if request.of and (request.columns or len(request.counts) != 1):
        raise ValueError(
            "a column of totals (--of) goes with exactly one column of counts, and no column of trials"
        )
    if request.columns and request.counts and len(request.columns) + len(request.counts) > 2:
        raise ValueError("a tally is one column of outcomes with one column of counts")
    for names in (map(key_of, request.names), request.outcomes):
        if (repeated := first_repeat(names)) is not None:
            raise ValueError(f"{quote(repeated)} is named twice")
    table = Table(sheet, request.names)
    if not table.width:
        raise ValueError("there is nothing in it to count")
    if request.by and len(request.names) == 1:
        raise unclear(table)
    return NamedColumns(table, request) if request.names else BareTrials(table, request)


def _few(texts: list[str]) -> str:
    return ", ".join(map(quote, texts[:5])) + f" and {len(texts) - 5:,} more" * (len(texts) > 5)


def _data(reading: Reading) -> Data:
    items, codes, request, names = reading.items(), reading.codes, reading.request, reading.outcomes.names
    notices = list(reading.notices)
    if reading.skipped:
        notices.append(f"left out as none of the outcomes: {_few(list(reading.skipped))}")
    words = [name for name in names if not is_number(name)]
    if not request.outcomes and 0 < len(words) < len(names) / 3:
        notices.insert(
            0,
            f"counted {_few(words)} among outcomes that are numbers; to leave that out, name the outcomes and skip others (--skip-others)",
        )
    if not any(items):
        raise ValueError("; ".join(["no trial was found", *notices]))
    if len(names) < 2:
        raise ValueError(f"only {quote(names[0])} was seen; name every possible outcome (--outcomes)")
    if merged := [
        f"{quote(spelling)} as {quote(name)}" for spelling, name in reading.outcomes.merged.items()
    ]:
        notices.append(f"counted {', '.join(merged[:5])}; name the outcomes if they differ")
    # Give each row the items of the distinct row that it is.
    sizes = np.array([len(found) for found in items])
    group, outcome, times = np.array([item for found in items for item in found]).T
    which, each = (np.cumsum(sizes) - sizes)[codes], sizes[codes]
    if sizes.min() != 1 or sizes.max() != 1:
        which = np.repeat(which - np.cumsum(each) + each, each) + np.arange(each.sum())
    # A row of tallies is one batch, and so is a whole tally that has a row for each outcome.
    batch = np.repeat(np.arange(len(codes)) * (not request.columns), each) if request.counts else None
    parts: list[Ints | slice] = [slice(None)]
    if request.by:
        parts = [*np.split(np.argsort(group[which], kind="stable"), np.cumsum(np.bincount(group[which])))]
    beliefs = {}
    for name, own in zip(reading.groups.names or [reading.name], parts, strict=False):
        rank = np.arange(len(which[own])) if batch is None else np.unique(batch[own], return_inverse=True)[1]
        beliefs[name] = _timeline(rank, outcome[which[own]], times[which[own]], names, batch is None)
    return Data(names, beliefs, notices)


def _timeline(entry: Ints, outcome: Ints, times: Ints, names: list[str], singly: bool) -> list[Observation]:
    """Observations in order. Past a limit, neighbours are joined into batches."""
    entries = int(entry[-1]) + 1
    if singly and entries <= limits.TIMELINE_ENTRIES:
        return [names[i] for i in outcome.tolist()]
    size = -(-entries // 500) if entries > limits.TIMELINE_ENTRIES else 1
    counts = np.bincount(entry // size * len(names) + outcome, times, -(-entries // size) * len(names))
    rows = counts.reshape(-1, len(names)).tolist()
    return [{name: int(n) for name, n in zip(names, row, strict=True) if n} for row in rows if any(row)]
