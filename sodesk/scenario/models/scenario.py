"""A whole scenario: its variables, and a section for each kind of item."""

from typing import Annotated, Any

from pydantic import Field, StrictInt, StrictStr
from pydantic.json_schema import SkipJsonSchema

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.amounts import Amount, Correlation
from sodesk.scenario.models.base import Model
from sodesk.scenario.models.beliefs import Belief
from sodesk.scenario.models.fields import Number, Table
from sodesk.scenario.models.groups import Group
from sodesk.scenario.models.lessons import Lesson
from sodesk.scenario.models.plans import Plan
from sodesk.scenario.models.runs import Run
from sodesk.scenario.models.searches import Search
from sodesk.scenario.models.trees import Tree
from sodesk.scenario.models.utilities import Utility

FORMAT = 1


class Scenario(Model):
    format: StrictInt = FORMAT
    title: StrictStr = ""
    notes: StrictStr = ""
    variables: Table[Number] = FrozenDict()
    beliefs: Table[Belief] = FrozenDict()
    groups: Table[Group] = FrozenDict()
    amounts: Table[Amount] = FrozenDict()
    correlations: Table[Correlation] = FrozenDict()
    utilities: Table[Utility] = FrozenDict()
    trees: Table[Tree] = FrozenDict()
    searches: Table[Search] = FrozenDict()
    runs: Table[Run] = FrozenDict()
    plans: Table[Plan] = FrozenDict()
    lessons: Table[Lesson] = FrozenDict()
    notices: Annotated[tuple[StrictStr, ...], SkipJsonSchema(), Field(exclude=True)] = ()
    """From reading another program's file. They are not saved."""

    def section(self, name: str) -> dict[str, Any]:
        """A section's items, by name."""
        items: dict[str, Any] = getattr(self, name)
        return items

    def section_of(self, address: str) -> str:
        """The section of an address such as "beliefs.coin". It is empty unless there is an item at that address."""
        section, _, name = address.partition(".")
        items = vars(self).get(section)
        return section if isinstance(items, dict) and name in items else ""


def blank() -> Scenario:
    return Scenario(format=FORMAT)
