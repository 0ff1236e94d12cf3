"""Plans: actions on facts, and goals."""

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import BeliefName, Name, Number, Table


class Effect(Noted):
    add: tuple[Name, ...] = ()
    remove: tuple[Name, ...] = ()
    value: Number = 0


class Action(Effect):
    needs: tuple[Name, ...] = ()
    unless: tuple[Name, ...] = ()
    cost: Number = 0
    belief: BeliefName | None = None
    outcomes: Table[Effect] = FrozenDict()


class Goal(Noted):
    label: Name = ""
    when: tuple[Name, ...] = ()
    value: Number = 0


class Inference(Noted):
    when: tuple[Name, ...] = ()
    then: Name = ""


class Step(Noted):
    action: Name = ""
    outcome: Name | None = None


class Started(Model):
    """The action under way, and the facts that have been seen to hold, or not to, since it began."""

    action: Name = ""
    seen: tuple[Name, ...] = ()
    absent: tuple[Name, ...] = ()


class Plan(Noted):
    start: tuple[Name, ...] = ()
    horizon: Number | None = None
    unit: Name = ""
    goals: tuple[Goal, ...] = ()
    rules: tuple[Inference, ...] = ()
    history: tuple[Step, ...] = ()
    started: Started | None = None
    watched: tuple[Step, ...] = ()
    care: Number = 0.5
    actions: Table[Action] = FrozenDict()
