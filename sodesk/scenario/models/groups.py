"""Groups of beliefs that are studied together."""

from sodesk.scenario.models.base import Noted
from sodesk.scenario.models.fields import BeliefName


class Group(Noted):
    """Beliefs with the same outcomes, such as the coins of a class."""

    members: tuple[BeliefName, ...] = ()
