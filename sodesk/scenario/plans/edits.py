"""The edits that describe a plan and carry it out."""

from collections.abc import Mapping
from typing import Any

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import Node
from sodesk.core.numbers import TooBigError
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, check_new_name, find, free_name, put
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Action, Scenario
from sodesk.scenario.plans.compile import ReportedTree, compile_plan

NEW = object()
"""In place of a belief's name, asks for a new one."""


def create(scenario: Scenario) -> tuple[str, list[Edit]]:
    name = free_name("plan", scenario.plans)
    return name, [put(("plans", name), {"horizon": 4})]


def rename_action(scenario: Scenario, name: str, old: str, new: str) -> list[Edit]:
    path = ("plans", name)
    check_new_name(new, scenario.plans[name].actions, path)
    patterns = (("history", "*"), ("watched", "*"), ("started",))
    uses = [
        at
        for pattern in patterns
        for at, action in find(scenario, (*path, *pattern, "action"))
        if action == old
    ]
    return [*(put(at, new) for at in uses), Edit("rename", (*path, "actions", old), new)]


def set_belief(scenario: Scenario, name: str, key: str, belief: object) -> list[Edit]:
    """Give an action a belief, a `NEW` one, or None. What it did stays: by name, and otherwise in order."""
    action = scenario.plans[name].actions[key]
    edits = []
    outcomes = []
    if belief is NEW:
        belief = free_name(key, scenario.beliefs)
        outcomes = ["success", "failure"]
        edits = belief_edits.create(scenario, str(belief), outcomes)
    elif belief is not None:
        outcomes = list(scenario.beliefs[str(belief)].outcomes)
    effects = _effects_of(scenario, action)
    spare = (effect for outcome, effect in effects.items() if outcome not in outcomes)
    changed = action.model_dump(exclude_unset=True, include={"needs", "unless", "cost", "note"})
    if outcomes:
        given = {outcome: effects[outcome] if outcome in effects else next(spare, {}) for outcome in outcomes}
        changed["belief"] = belief
        changed["outcomes"] = {outcome: effect for outcome, effect in given.items() if effect}
    else:
        changed.update(next(spare))
    return [*edits, put(("plans", name, "actions", key), changed)]


def _effects_of(scenario: Scenario, action: Action) -> dict[str, dict[str, Any]]:
    """By outcome, as a file has them. A certain action has one, under an empty name."""
    outcomes = (
        scenario.beliefs[action.belief].outcomes if action.belief in scenario.beliefs else action.outcomes
    )
    if not outcomes:
        return {"": action.model_dump(exclude_unset=True, include={"add", "remove", "value"})}
    return {each: action.outcomes[each].plain() if each in action.outcomes else {} for each in outcomes}


def start_over(scenario: Scenario, name: str) -> list[Edit]:
    """The observations that the history made stay with their beliefs."""
    return [put(("plans", name, key), None) for key in ("history", "started")]


def start(scenario: Scenario, name: str, action: str | None) -> list[Edit]:
    """With None, no action is under way."""
    return [put(("plans", name, "started"), action and {"action": action})]


def _step(action: str, outcome: str) -> dict[str, str]:
    return {"action": action, "outcome": outcome} if outcome else {"action": action}


def record(scenario: Scenario, name: str, outcome: str) -> list[Edit]:
    """The action under way has ended so. A certain one has an empty outcome."""
    model = scenario.plans[name]
    path = ("plans", name)
    assert model.started
    belief = model.actions[model.started.action].belief
    if outcome not in (effect.label for effect in compile_plan(scenario, name).still_possible(model.started)):
        raise Fault(path, f"{quote(model.started.action)} cannot have ended in {quote(outcome)}")
    return [
        *(belief_edits.observe(scenario, belief, [outcome]) if belief else ()),
        put((*path, "history"), (*model.history, _step(model.started.action, outcome))),
        put((*path, "started"), None),
    ]


def report(scenario: Scenario, name: str, fact: str, holds: bool) -> list[Edit]:
    """A recognition demon (section 4.3 of Myers 1992): once only one outcome fits the facts seen, it is recorded."""
    plan = compile_plan(scenario, name)
    assert plan.model.started
    key = "seen" if holds else "absent"
    started = plan.model.started.model_copy(update={key: (*getattr(plan.model.started, key), fact)})
    possible = plan.still_possible(started)
    if not possible:
        raise Fault(
            ("plans", name), f"no outcome of {quote(started.action)} fits that and what was seen before"
        )
    if len(possible) == 1:
        return record(scenario, name, possible[0].label)
    return [put(("plans", name, "started"), started)]


def watch(scenario: Scenario, name: str, action: str, outcome: str) -> list[Edit]:
    return [put(("plans", name, "watched"), (*scenario.plans[name].watched, _step(action, outcome)))]


def as_tree(scenario: Scenario, name: str) -> tuple[str, list[Edit]]:
    """Every choice from here on, with one shared node for each situation at each step. It may take seconds."""
    path = ("plans", name)
    try:
        compiled = compile_plan(scenario, name).tree
    except TooBigError as error:
        raise Fault(path, str(error)) from None
    if isinstance(compiled, ReportedTree):
        raise Fault(path, "a tree cannot hold a partly seen outcome; first record the action's outcome")
    nodes = compiled.layout.nodes
    if len(nodes) > limits.COPIED_NODES:
        raise Fault(
            path, f"as a tree it would have more than {limits.COPIED_NODES:,} nodes; shorten the horizon"
        )
    names = {moment: f"{moment.action or 'choose'} {i + 1}" for i, moment in enumerate(nodes)}
    written = {names[moment]: _written(node, names) for moment, node in nodes.items()}
    tree = free_name(name, scenario.trees)
    unit = {"unit": compiled.model.unit} if compiled.model.unit else {}
    return tree, [put(("trees", tree), {"root": next(iter(written)), **unit, "nodes": written})]


def _written(node: Node, names: Mapping[Any, str]) -> dict[str, object]:
    """As a file has it."""
    branches = []
    for label, value, child in zip(node.labels, node.values, node.children, strict=True):
        branch = {"label": label, "value": value, "to": names.get(child)}
        branches.append({key: each for key, each in branch.items() if each is not None})
    if node.kind == Kind.DECIDE:
        return {"decision": branches}
    return {"belief": node.belief, "chance": branches}
