"""The edits that describe a plan: its actions with their objects and cases, its hidden draws, and their probabilities."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.plans.domain import DONE
from sodesk.scenario.action_types import Objects, beliefs_named, beliefs_used, filled, with_own_names
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import Edit, apply, check_new_name, find, free_name, put, value_at
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.models import Action, Behaviour, Number, Opinion, Scenario
from sodesk.scenario.trees.edits import as_probability
from sodesk.scenario.variables.formulas import variables_of

NEW = object()
"""In place of a belief's name, asks for a new one."""
NEW_FOR_EACH = object()
"""Asks for a new one for each of an action type's objects."""
_NO_CHANGE = "no change"
_DIGITS = 12
"""Of a number that is worked out and written to the file: enough that a typed probability comes back as typed."""


def _steps_following(scenario: Scenario, name: str, renamed: dict[str, str]) -> Iterator[Edit]:
    for pattern in (("history", "*"), ("watched", "*"), ("started",)):
        for at, action in find(scenario, ("plans", name, *pattern, "action")):
            if renamed.get(action, action) != action:
                yield put(at, renamed[action])


def rename_action(scenario: Scenario, name: str, old: str, new: str) -> list[Edit]:
    path = ("plans", name)
    actions = scenario.plans[name].actions
    check_new_name(new, actions, path)
    renamed = {filled(old, given): filled(new, given) for given in actions[old].objects or [{}]}
    return [*_steps_following(scenario, name, renamed), Edit("rename", (*path, "actions", old), new)]


def set_object(
    scenario: Scenario, name: str, action: str, index: int, key: str, value: Number | None
) -> list[Edit]:
    """Set one key of an object, which may be a new one at the end. One that is left with no key goes."""
    objects = list(scenario.plans[name].actions[action].objects)
    before = objects[index] if index < len(objects) else {}
    after = {each: own for each, own in {**before, key: value}.items() if own is not None}
    objects[index : index + 1] = [after] if after else []
    renamed = {filled(action, before): filled(action, after)} if before and value is not None else {}
    return [
        put(("plans", name, "actions", action, "for"), objects or None),
        *_steps_following(scenario, name, renamed),
    ]


def belief_for(action: Action, behaviour: Behaviour, index: int = 0) -> str | None:
    """The one that it draws from, for one of the action's objects."""
    objects: Sequence[Objects] = action.objects or [{}]
    return behaviour.belief and filled(behaviour.belief, objects[min(index, len(objects) - 1)])


def outcomes_of(scenario: Scenario, action: Action, behaviour: Behaviour, index: int = 0) -> Sequence[str]:
    """None if it is certain, or if its belief is missing."""
    belief = belief_for(action, behaviour, index)
    return scenario.beliefs[belief].outcomes if belief and belief in scenario.beliefs else ()


def _effects_of(outcomes: Sequence[str], behaviour: Behaviour) -> dict[str, dict[str, Any]]:
    """By outcome, as a file has them. A certain action has one, under its name or an empty one."""
    outcomes = outcomes or list(behaviour.outcomes)
    if not outcomes:
        return {
            behaviour.outcome or "": behaviour.model_dump(
                exclude_unset=True, include={"add", "remove", "value"}
            )
        }
    return {each: behaviour.outcomes[each].plain() if each in behaviour.outcomes else {} for each in outcomes}


def _new_beliefs(
    scenario: Scenario, stems: Sequence[str], like: str | None, outcomes: Sequence[str]
) -> tuple[list[str], list[Edit]]:
    """Each has the prior of `like`, if there is one, and none of its observations."""
    names: list[str] = []
    edits = []
    for stem in stems:
        names.append(free_name(stem, [*scenario.beliefs, *scenario.amounts, *names]))
        if like and like in scenario.beliefs:
            data = scenario.beliefs[like].plain()
            edits.append(
                put(("beliefs", names[-1]), {key: data[key] for key in data if key != "observations"})
            )
        else:
            edits += belief_edits.create(scenario, names[-1], outcomes)
    return names, edits


def _visible_outcomes(scenario: Scenario, action: Action) -> Sequence[str]:
    """For a new belief: those of the action's other cases, so that their names give nothing away."""
    drawn = (name for _, name, _ in beliefs_named(action) if name in scenario.beliefs)
    return next((scenario.beliefs[name].outcomes for name in drawn), ("success", "failure"))


def set_belief(scenario: Scenario, path: Path, belief: object) -> list[Edit]:
    """Give the action or the case at `path` a belief, a new one, or None. What it did stays: by name, or else in order."""
    key = str(path[3])
    action: Action = value_at(scenario, path[:4])
    behaviour: Behaviour = value_at(scenario, path)
    if belief == behaviour.belief:
        return []
    edits: list[Edit] = []
    names = [] if belief is None else [str(belief)]
    suffix = f" if {', '.join(value_at(behaviour, ('when',)))}" if value_at(behaviour, ("when",)) else ""
    if belief is NEW:
        stem = f"{key}{suffix}".replace("{", "").replace("}", "")
        names, edits = _new_beliefs(scenario, [stem], None, _visible_outcomes(scenario, action))
    elif belief is NEW_FOR_EACH:
        stems = [filled(f"{key}{suffix}", given) for given in action.objects]
        like = belief_for(action, behaviour)
        names, edits = _new_beliefs(scenario, stems, like, _visible_outcomes(scenario, action))
    outcomes = apply(scenario, edits).beliefs[names[0]].outcomes if names else ()
    effects = _effects_of(outcomes_of(scenario, action, behaviour), behaviour)
    spare = (effect for outcome, effect in effects.items() if outcome not in outcomes)
    kept = {"for", "needs", "when", "unless", "cost", "cases", "note"}
    changed = behaviour.model_dump(exclude_unset=True, include=kept)
    if outcomes:
        given = {outcome: effects[outcome] if outcome in effects else next(spare, {}) for outcome in outcomes}
        changed["belief"] = names[0]
        changed["outcomes"] = {outcome: effect for outcome, effect in given.items() if effect}
    else:
        changed.update(next(spare))
    edits.append(put(path, changed))
    if belief is NEW_FOR_EACH:
        action = value_at(apply(scenario, edits), path[:4])
        edits += with_own_names(path[:4], action, (*path[4:], "belief"), names)
    return edits


def name_outcome(scenario: Scenario, beliefs: Sequence[str], index: int, text: str) -> list[Edit]:
    """Add, rename or, with no text, remove an outcome of the first belief. The others that have it follow."""
    outcomes = scenario.beliefs[beliefs[0]].outcomes
    edits: list[Edit] = []
    for name in dict.fromkeys(beliefs):
        now = apply(scenario, edits)
        own = now.beliefs[name].outcomes
        if index == len(outcomes):
            if set(own) == set(outcomes):
                check_new_name(text, own, ())
                edits += belief_edits.add_outcome(now, name, text)
        elif outcomes[index] in own and text:
            edits += belief_edits.rename_outcome(now, name, own.index(outcomes[index]), text)
        elif outcomes[index] in own:
            edits += belief_edits.remove_outcome(now, name, own.index(outcomes[index]))
    return edits


def name_certain(scenario: Scenario, path: Path, text: str) -> list[Edit]:
    """Name the one outcome of the action or the case at `path`. The steps that ended in it follow."""
    old = value_at(scenario, (*path, "outcome")) or DONE
    action: Action = value_at(scenario, path[:4])
    edits = [put((*path, "outcome"), text or None)]
    if sum((each.outcome or DONE) == old for each in (action, *action.cases) if not each.belief) == 1:
        renamed = {
            (filled(str(path[3]), given), filled(old, given)): filled(text, given)
            for given in action.objects or [{}]
        }
        for record in ("history", "watched"):
            for at, step in find(scenario, (*path[:2], record, "*")):
                if (step.action, step.outcome) in renamed:
                    edits.append(put((*at, "outcome"), renamed[step.action, step.outcome] or None))
    return edits


def name_hidden(scenario: Scenario, name: str, index: int, belief: str) -> list[Edit]:
    """Say which belief a hidden draw is from, or with no name remove it. A new name makes a belief about that one fact."""
    hidden = [each.plain() for each in scenario.plans[name].hidden]
    edits = []
    if belief and belief not in scenario.beliefs:
        edits = belief_edits.create(scenario, belief, ["yes", "no"])
        hidden[index : index + 1] = [{"belief": belief, "outcomes": {"yes": [belief]}}]
    elif belief:
        given = hidden[index].get("outcomes", {}) if index < len(hidden) else {}
        outcomes = {each: given.get(each, [each]) for each in scenario.beliefs[belief].outcomes}
        hidden[index : index + 1] = [{"belief": belief, "outcomes": outcomes}]
    else:
        del hidden[index : index + 1]
    return [*edits, put(("plans", name, "hidden"), hidden or None)]


def make_hidden(scenario: Scenario, name: str, belief: str) -> list[Edit]:
    """Draw the belief once, unseen, and give each action that drew it a case for each outcome that it awaited."""
    path = ("plans", name)
    plan = scenario.plans[name]
    facts = {outcome: f"{belief}: {outcome}" for outcome in scenario.beliefs[belief].outcomes}
    hidden = {"belief": belief, "outcomes": {outcome: [fact] for outcome, fact in facts.items()}}
    edits = [Edit("extend", (*path, "hidden"), [hidden])]
    for key, action in plan.actions.items():
        if action.belief == belief:
            data = {each: own for each, own in action.plain().items() if each not in ("belief", "outcomes")}
            cases = [
                {"when": [f"{belief}: {outcome}"], "outcome": outcome, **effect.plain()}
                for outcome, effect in action.outcomes.items()
            ]
            data.update(outcome=_NO_CHANGE, cases=[*data.get("cases", ()), *cases])
            edits.append(put((*path, "actions", key), data))
    return [*edits, *(put((*path, key), None) for key in ("history", "started", "watched"))]


def tidy(numbers: Iterable[float]) -> list[float]:
    return [float(f"{number:.{_DIGITS}g}") for number in numbers]


def typed_probability(scenario: Scenario, given: Number) -> float:
    probability = variables_of(scenario).number(as_probability(given, scenario), ())
    if not 0 <= probability <= 1:
        raise Fault((), f"a probability must be from 0 to 1, or a percentage such as 30%, unlike {given}")
    return probability


def _with_probability(mean: Floats, index: int, probability: float) -> Floats:
    """The outcomes below it give way if they can, so that a column can be typed from the top down. Otherwise all do."""
    moved = mean.copy()
    moved[index] = probability
    gives_way = np.arange(len(mean)) > index
    if not gives_way.any() or moved[~gives_way].sum() >= 1:
        gives_way = np.arange(len(mean)) != index
    shares = mean[gives_way] if mean[gives_way].any() else np.ones(gives_way.sum())
    moved[gives_way] = (1 - moved[~gives_way].sum()) * shares / shares.sum()
    return moved


def set_probability(scenario: Scenario, belief: str, index: int, given: Number) -> list[Edit]:
    """Make this an outcome's probability today, by changing the prior. The belief stays as sure as it was."""
    path = ("beliefs", belief)
    compiled = compile_belief(scenario, belief)
    mean = _with_probability(compiled.belief.mean, index, typed_probability(scenario, given))
    is_plain = not scenario.beliefs[belief].mixture and not compiled.change
    if is_plain and compiled.prior.is_known:
        edits = [put((*path, "known"), tidy(mean))]
    elif not is_plain or not compiled.belief.dirichlet:
        raise Fault(
            (),
            f"{quote(belief)} has a prior that one probability cannot set; open it, and use its page Prior",
        )
    elif not mean.all() and not compiled.counts.any():
        edits = [put((*path, "prior"), None), put((*path, "known"), tidy(mean))]
    else:
        weights = mean * compiled.belief.dirichlet.weights.sum() - compiled.counts
        if weights.min() <= 0:
            cause = f"the observations of {quote(belief)} outweigh that; open it, and make its prior surer on the page Prior"
            raise Fault((), cause)
        edits = [put((*path, "prior"), tidy(weights))]
    compile_belief(apply(scenario, edits), belief)
    return edits


def add_opinion(scenario: Scenario, name: str, label: str) -> list[Edit]:
    """It is about the belief of the last one, or else the plan's first, and begins with one's own probabilities."""
    plan = scenario.plans[name]
    used = [each.belief for each in reversed(plan.thinks)] + [belief for _, belief in beliefs_used(plan)]
    belief = next((each for each in used if each in scenario.beliefs), None)
    if belief is None:
        raise Fault(
            (), "no action is uncertain yet, so there is nothing that they could think differently of"
        )
    added = Edit("extend", ("plans", name, "thinks"), [{"label": label}])
    return [added, *set_opinion_belief(scenario, ("plans", name, "thinks", len(plan.thinks)), belief)]


def set_opinion_belief(scenario: Scenario, path: Path, belief: str | None) -> list[Edit]:
    """The other agent's probabilities begin as one's own."""
    mean = tidy(compile_belief(scenario, belief).belief.mean) if belief else None
    return [put((*path, "belief"), belief), put((*path, "probabilities"), mean)]


def set_opinion_probability(scenario: Scenario, path: Path, index: int, given: Number) -> list[Edit]:
    opinion: Opinion = value_at(scenario, path)
    size = len(scenario.beliefs[str(opinion.belief)].outcomes)
    mean = variables_of(scenario).numbers([*opinion.probabilities, *[0] * size][:size], path).clip(0)
    moved = _with_probability(mean, index, typed_probability(scenario, given))
    return [put((*path, "probabilities"), tidy(moved))]
