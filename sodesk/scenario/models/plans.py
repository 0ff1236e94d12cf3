"""Plans: actions on facts, and goals."""

from typing import TYPE_CHECKING

from pydantic import create_model

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import BeliefName, Name, Number, Table, Word


class Effect(Noted):
    add: tuple[Name, ...] = ()
    remove: tuple[Name, ...] = ()
    value: Number = 0


class Behaviour(Effect):
    """What an action does: its own effect, or else one for each outcome of a belief."""

    unless: tuple[Name, ...] = ()
    belief: BeliefName | None = None
    outcomes: Table[Effect] = FrozenDict()
    outcome: Name | None = None


class Case(Behaviour):
    when: tuple[Name, ...] = ()


if TYPE_CHECKING:
    ForObjects = Behaviour
else:  # a class statement cannot have a field named "for"
    ForObjects = create_model("ForObjects", __base__=Behaviour, **{"for": (tuple[Table[Word], ...], ())})


class Action(ForObjects):
    needs: tuple[Name, ...] = ()
    cost: Number = 0
    cases: tuple[Case, ...] = ()

    @property
    def objects(self) -> tuple[dict[str, int | float | str], ...]:
        """The tables under `for`."""
        objects: tuple[dict[str, int | float | str], ...] = getattr(self, "for")
        return objects


class Hidden(Noted):
    belief: BeliefName | None = None
    outcomes: Table[tuple[Name, ...]] = FrozenDict()


class Goal(Noted):
    label: Name = ""
    when: tuple[Name, ...] = ()
    value: Number = 0


class Inference(Noted):
    when: tuple[Name, ...] = ()
    then: Name = ""


class Step(Noted):
    """`seen` and `absent` are the facts that were reported after it, in a plan with a hidden start."""

    action: Name = ""
    outcome: Name | None = None
    seen: tuple[Name, ...] = ()
    absent: tuple[Name, ...] = ()


class Started(Model):
    """The action under way, and the facts that have been seen to hold, or not to, since it began."""

    action: Name = ""
    seen: tuple[Name, ...] = ()
    absent: tuple[Name, ...] = ()


class Opinion(Noted):
    """What another agent may think of one belief. Those with the same label are held together."""

    label: Name = ""
    belief: BeliefName | None = None
    probabilities: tuple[Number, ...] = ()
    trials: Number | None = None
    weight: Number = 1


class Plan(Noted):
    start: tuple[Name, ...] = ()
    hidden: tuple[Hidden, ...] = ()
    horizon: Number | None = None
    unit: Name = ""
    goals: tuple[Goal, ...] = ()
    rules: tuple[Inference, ...] = ()
    seen: tuple[Name, ...] = ()
    absent: tuple[Name, ...] = ()
    history: tuple[Step, ...] = ()
    started: Started | None = None
    watched: tuple[Step, ...] = ()
    care: Number = 0.5
    thinks: tuple[Opinion, ...] = ()
    actions: Table[Action] = FrozenDict()
