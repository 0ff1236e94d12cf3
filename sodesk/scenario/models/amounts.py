"""Uncertain amounts, and the correlations among them."""

from typing import Annotated, Literal

from sodesk.scenario.models.base import Noted
from sodesk.scenario.models.fields import Name, Number, Payoff, RefersTo

SURE = 0.9
"""The probability of a range, unless another is given."""

Measurement = Payoff
"""One measurement, or a table of the `mean` and the `count` of several."""
AmountName = Annotated[Name, RefersTo("amounts")]
Family = Literal["normal", "lognormal", "gamma", "beta", "uniform", "triangular", "pert"]


class Amount(Noted):
    """A number that is not known, such as a cost."""

    family: Family = "normal"
    between: tuple[Number, ...] | None = None
    sure: Number = SURE
    mean: Number | None = None
    sd: Number | None = None
    low: Number | None = None
    likely: Number | None = None
    high: Number | None = None
    unit: Name = ""
    noise: Number | None = None
    observations: tuple[Measurement, ...] = ()


class Correlation(Noted):
    """Each pair of these normal amounts has this correlation, before any measurement."""

    amounts: tuple[AmountName, ...] = ()
    value: Number = 0
