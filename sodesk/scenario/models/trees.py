"""Decision trees. Nodes are named, so that several branches can lead to one."""

from typing import Literal

from pydantic import StrictBool

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.base import Noted
from sodesk.scenario.models.fields import BeliefName, Name, Number, Payoff, Table, UtilityName


class Branch(Noted):
    label: Name = ""
    value: Payoff | None = None
    p: Number | None = None
    to: Name | None = None


class Node(Noted):
    decision: tuple[Branch, ...] | None = None
    chance: tuple[Branch, ...] | None = None
    belief: BeliefName | None = None
    hidden: StrictBool = False
    event: Name | None = None
    """Chance nodes that are alike are one event, unless this differs."""

    @property
    def key(self) -> str:
        return "chance" if self.decision is None else "decision"

    @property
    def branches(self) -> tuple[Branch, ...]:
        return self.decision or self.chance or ()


Rule = Literal["max-expected", "min-expected", "maximin", "maximax", "minimax", "minimin"]


class Tree(Noted):
    root: Name = ""
    rule: Rule = "max-expected"
    unit: Name = ""
    utility: UtilityName | None = None
    start: Number = 0
    criteria: Table[Number] = FrozenDict()
    """The weight of each."""
    studies: Table[tuple[BeliefName, ...]] = FrozenDict()
    fixed_cost: Number = 0
    trial_cost: Number = 0
    decisions: Number = 1
    nodes: Table[Node] = FrozenDict()
