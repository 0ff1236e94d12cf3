"""Put counted rows back in the order of the table, as the observations of each belief."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Ints
from sodesk.scenario.models import Observation

_MOST_BATCHES = 500


class Item(NamedTuple):
    group: int
    outcome: int
    times: int


def timelines(
    items: list[list[Item]], codes: Ints, outcomes: list[str], groups: int, batches: Ints | None
) -> list[list[Observation]]:
    """For each group. Row i holds `items[codes[i]]`, and is part of batch `batches[i]`, or else of single trials."""
    sizes = np.array([len(found) for found in items])
    group, outcome, times = (
        np.fromiter(chain.from_iterable(chain.from_iterable(items)), dtype=np.int64).reshape(-1, 3).T
    )
    # `which` indexes those three arrays, once for each item of each row.
    which = (np.cumsum(sizes) - sizes)[codes]
    per_row = sizes[codes]
    if (per_row != 1).any():
        row_starts = np.cumsum(per_row) - per_row
        which = np.repeat(which - row_starts, per_row) + np.arange(per_row.sum())
    if batches is not None:
        batches = np.repeat(batches, per_row)
    parts: list[Ints | slice] = [slice(None)]
    if groups > 1:
        ends = np.cumsum(np.bincount(group[which]))
        parts = [*np.split(np.argsort(group[which], kind="stable"), ends[:-1])]
    found: list[list[Observation]] = []
    for part in parts:
        own = which[part]
        if batches is None and len(own) <= limits.TIMELINE_ENTRIES:
            found.append([outcomes[i] for i in outcome[own].tolist()])
        else:
            entry = (
                np.arange(len(own)) if batches is None else np.unique(batches[part], return_inverse=True)[1]
            )
            found.append(_batches(entry, outcome[own], times[own], outcomes))
    return found


def _batches(entry: Ints, outcome: Ints, times: Ints, names: list[str]) -> list[Observation]:
    """A batch for each entry. Past a limit, neighbours are joined."""
    entries = int(entry[-1]) + 1
    joined = -(-entries // _MOST_BATCHES) if entries > limits.TIMELINE_ENTRIES else 1
    size = -(-entries // joined)
    counts = np.bincount(entry // joined * len(names) + outcome, times, size * len(names))
    rows = counts.reshape(size, len(names)).tolist()
    return [{name: int(n) for name, n in zip(names, row, strict=True) if n} for row in rows if any(row)]
