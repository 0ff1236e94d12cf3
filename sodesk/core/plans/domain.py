"""Actions over situations: section 4 of Myers (1992).

A set of facts is an integer with a bit for each fact. A situation is the set of those that were given or added; the
facts that rules derive from them are worked out when they are needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sodesk.core.progress import checkpoint

STOP = "stop"
"""The label of the move that ends a plan and collects the goals that hold."""
DONE = "done"
"""The name of a certain outcome that has been given none."""
_MOST_EXPLORED = 20_000
"""Situations that `Domain.explore` lists. It serves only warnings, which are not worth a long wait."""


class Effect(NamedTuple):
    label: str
    add: int
    remove: int
    value: float

    def on(self, situation: int) -> int:
        return situation & ~self.remove | self.add


class Case(NamedTuple):
    """What an action does where all of `when` hold, and none of `unless`."""

    when: int
    unless: int
    belief: str | None
    effects: Sequence[Effect]


class Action(NamedTuple):
    name: str
    needs: int
    unless: int
    """Any one of these facts forbids it."""
    cost: float
    belief: str | None
    effects: Sequence[Effect]
    """One for each of the belief's outcomes, or else just one."""
    cases: Sequence[Case] = ()
    """The first that fits takes the place of `belief` and `effects`."""

    @property
    def all_cases(self) -> list[Case]:
        """With its own behaviour last, as a case that always fits."""
        return [*self.cases, Case(0, 0, self.belief, self.effects)]

    @property
    def all_effects(self) -> list[Effect]:
        return [effect for case in self.all_cases for effect in case.effects]

    @property
    def labels(self) -> list[str]:
        """The names that its outcome can have."""
        return list(dict.fromkeys(effect.label for effect in self.all_effects))

    def is_allowed(self, facts: int) -> bool:
        return facts & self.needs == self.needs and not facts & self.unless

    def given(self, facts: int) -> "Action":
        """What it is where these facts hold: an action without cases."""
        for when, unless, belief, effects in self.cases:
            if facts & when == when and not facts & unless:
                return self._replace(belief=belief, effects=effects, cases=())
        return self._replace(cases=()) if self.cases else self

    def ending(self, effect: Effect) -> str:
        return f"{self.name}: {effect.label}" if effect.label else self.name


class Rule(NamedTuple):
    """Wherever all of `needs` hold, the one fact `gives` holds too."""

    needs: int
    gives: int


class Goal(NamedTuple):
    """Stopping where all of `wanted` hold collects the value."""

    wanted: int
    value: float


class Explored(NamedTuple):
    """All that can happen within a horizon."""

    situations: set[int]
    actions: set[str]


@dataclass(frozen=True, eq=False)
class Domain:
    actions: dict[str, Action]
    rules: Sequence[Rule]
    goals: Sequence[Goal]
    _closures: dict[int, int] = field(default_factory=dict, init=False)

    def facts(self, situation: int) -> int:
        """The situation with all that follows from it: the rules are applied until nothing changes."""
        if situation not in self._closures:
            facts = situation
            before = None
            while facts != before:
                before = facts
                for needs, gives in self.rules:
                    if facts & needs == needs:
                        facts |= gives
            self._closures[situation] = facts
        return self._closures[situation]

    def holds(self, situation: int, wanted: int) -> bool:
        return self.facts(situation) & wanted == wanted

    def possible(self, situation: int) -> list[Action]:
        """Each as it is in this situation."""
        facts = self.facts(situation)
        return [action.given(facts) for action in self.actions.values() if action.is_allowed(facts)]

    def action_in(self, situation: int, name: str) -> Action:
        return self.actions[name].given(self.facts(situation))

    def collected(self, situation: int) -> float:
        """What stopping here gives."""
        facts = self.facts(situation)
        return sum(value for wanted, value in self.goals if facts & wanted == wanted)

    @property
    def has_paying_action(self) -> bool:
        return any(effect.value > each.cost for each in self.actions.values() for effect in each.all_effects)

    def can_gain(self, situation: int) -> bool:
        """False if no sequence of actions, however long, could do better than stopping here."""
        if self.has_paying_action:
            return True
        return any(value < 0 if self.holds(situation, wanted) else value > 0 for wanted, value in self.goals)

    def support(self, situation: int, fact: int) -> int:
        """The needs of the first rule that derives a fact here. They hold without it, so that no reason is circular."""
        without = replace(self, rules=[rule for rule in self.rules if rule.gives != fact])
        return next(needs for needs, gives in self.rules if gives == fact and without.holds(situation, needs))

    def lacking(self, situation: int, fact: int) -> int:
        """For a fact that does not hold, what the first rule that could derive it still needs: 0 if there is none."""
        return next((needs & ~self.facts(situation) for needs, gives in self.rules if gives == fact), 0)

    @property
    def facts_made(self) -> int:
        """Those that some action or rule makes true."""
        made = 0
        for action in self.actions.values():
            for effect in action.all_effects:
                made |= effect.add
        for rule in self.rules:
            made |= rule.gives
        return made

    @property
    def facts_removed(self) -> int:
        removed = 0
        for action in self.actions.values():
            for effect in action.all_effects:
                removed |= effect.remove
        return removed

    @property
    def facts_used(self) -> int:
        """Those on which some action, rule or goal depends."""
        used = 0
        for action in self.actions.values():
            used |= action.needs | action.unless
            for case in action.cases:
                used |= case.when | case.unless
        for rule in self.rules:
            used |= rule.needs
        for goal in self.goals:
            used |= goal.wanted
        return used

    def explore(self, starts: set[int], horizon: int) -> Explored | None:
        """Breadth first, as if each start were seen, and whatever the probabilities. None if there are very many situations."""
        found = Explored(set(starts), set())
        newest = starts
        for _ in range(horizon):
            checkpoint()
            reached: set[int] = set()
            for situation in newest:
                for action in self.possible(situation):
                    found.actions.add(action.name)
                    reached.update(effect.on(situation) for effect in action.effects)
            newest = reached - found.situations
            found.situations.update(newest)
            if len(found.situations) > _MOST_EXPLORED:
                return None
        return found
