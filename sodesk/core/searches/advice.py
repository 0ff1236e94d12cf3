"""The best that can be said of a search of any size, and the deadlines under which it is worth asking."""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import TooBigError
from sodesk.core.searches import bounds
from sodesk.core.searches.optimal import optimal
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


def deadlines(search: Search, constant_gain: float | None) -> list[int]:
    """Limits on the number of looks, evenly spaced from 0 to one more than could possibly pay.

    No look gains more than the top of its range less its mean or, by the myopic rule's account, than `constant_gain`.
    """
    most_gain = max(constant_gain or 0, *(each.high - each.mean for each in search.distributions))
    may_pay = np.flatnonzero(search.costs[:-1] < most_gain)
    paying_looks = may_pay.max(initial=0) + 1
    longest = min(len(search.queue), paying_looks + 1, _MOST_DEADLINE_LOOKS)
    return sorted({round(looks) for looks in np.linspace(0, longest, _MOST_DEADLINES).tolist()})
