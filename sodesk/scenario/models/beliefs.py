"""Beliefs, with their priors and observations."""

from pydantic import StrictBool, StrictInt, StrictStr

from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import Name, Number, Observation


class Constraint(Model):
    """On the sum of the true probabilities, each times its number in `sum`."""

    sum: tuple[Number, ...] = ()
    at_least: Number | None = None
    at_most: Number | None = None
    mean: Number | None = None


class Prior(Noted):
    prior: tuple[Number, ...] | None = None
    known: tuple[Number, ...] | None = None
    interval: tuple[Number, ...] | None = None
    constraints: tuple[Constraint, ...] | None = None


class Urn(Prior):
    weight: Number = 1
    name: StrictStr = ""


class Secret(Model):
    """A hidden coin or die."""

    odds: tuple[Number, ...] = ()
    seed: StrictInt = 0
    throws: StrictInt = 0
    revealed: StrictBool = False


class Belief(Prior):
    outcomes: tuple[Name, ...] = ()
    values: tuple[Number, ...] | None = None
    mixture: tuple[Urn, ...] | None = None
    observations: tuple[Observation, ...] = ()
    secret: Secret | None = None
    null: tuple[Number, ...] | None = None
    change: Number | None = None
