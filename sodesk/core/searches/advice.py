"""The best that can be said of a search of any size, and the deadlines under which it is worth asking."""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TooBigError
from sodesk.core.searches import bounds
from sodesk.core.searches.optimal import least_rivals, optimal
from sodesk.core.searches.search import Outlook, Search

_MOST_DEADLINE_LOOKS = 30
_MOST_DEADLINES = 13
"""Each deadline is a whole search to solve, so they are few and not long."""


class Advice(NamedTuple):
    outlook: Outlook
    first_looks: list[int]
    ceiling: float | None = None
    """Given if the search is too big to solve, so that `outlook` is only a floor."""


def advise(search: Search) -> Advice:
    """The best policy or, if that is too big to compute, the best that is found and a ceiling."""
    try:
        return Advice(*optimal(search))
    except TooBigError:
        return Advice(*bounds.floor(search), bounds.ceiling(search))


def deadlines(search: Search, constant_gain: float | None) -> list[float]:
    """Times in slots, evenly spaced from the least that allows a choice to one look more than could possibly pay.

    No look gains more than the top of its range less what it has to beat or, by the myopic rule's account, than
    `constant_gain`. The steps are whole looks, of the mean length.
    """
    if not search.queue:
        return [0.0]
    most_gain = max(constant_gain or 0, (search.summaries.highs - least_rivals(search))[search.queue].max())
    paying_looks = np.flatnonzero(search.least_costs < most_gain).max(initial=0) + 1
    longest = min(len(search.queue), paying_looks + 1, _MOST_DEADLINE_LOOKS)
    looks = np.unique(np.linspace(0, longest, _MOST_DEADLINES).round())
    mean_length = search.slots_for(search.queue) / len(search.queue)
    shortest = 0.0 if search.may_stop else search.lengths[search.queue[0]]  # the rule's first look must fit
    return [float(each) for each in np.unique((looks * mean_length).clip(shortest))]
