"""The shape of a scenario, in a file for each kind. Whether it makes sense is found when an item is compiled.

Every field has a default and unknown keys are kept, so that half-finished work opens and saves.
To add a key, add a field with one of the types in `fields`. Reading, saving, the schema and renaming follow from it.
A model's docstring is its description in the schema.
"""

from sodesk.scenario.models.amounts import Amount, Correlation
from sodesk.scenario.models.base import Model, Noted, marked_paths
from sodesk.scenario.models.beliefs import Belief, Prior, Secret, Urn
from sodesk.scenario.models.fields import (
    Curve,
    FreeForm,
    HoldsFormulas,
    Name,
    Number,
    Observation,
    Payoff,
    Points,
    RefersTo,
    Table,
)
from sodesk.scenario.models.groups import Group
from sodesk.scenario.models.lessons import Change, Control, Lesson, LessonStep
from sodesk.scenario.models.plans import (
    Action,
    Behaviour,
    Case,
    Effect,
    Goal,
    Hidden,
    Inference,
    Opinion,
    Plan,
    Started,
    Step,
)
from sodesk.scenario.models.runs import Option, Run
from sodesk.scenario.models.scenario import FORMAT, Scenario, blank
from sodesk.scenario.models.searches import Look, Search
from sodesk.scenario.models.trees import Branch, Node, Rule, Tree
from sodesk.scenario.models.utilities import Cusp, Utility

__all__ = [
    "FORMAT",
    "Action",
    "Amount",
    "Behaviour",
    "Belief",
    "Branch",
    "Case",
    "Change",
    "Control",
    "Correlation",
    "Curve",
    "Cusp",
    "Effect",
    "FreeForm",
    "Goal",
    "Group",
    "Hidden",
    "HoldsFormulas",
    "Inference",
    "Lesson",
    "LessonStep",
    "Look",
    "Model",
    "Name",
    "Node",
    "Noted",
    "Number",
    "Observation",
    "Opinion",
    "Option",
    "Payoff",
    "Plan",
    "Points",
    "Prior",
    "RefersTo",
    "Rule",
    "Run",
    "Scenario",
    "Search",
    "Secret",
    "Started",
    "Step",
    "Table",
    "Tree",
    "Urn",
    "Utility",
    "blank",
    "marked_paths",
]
