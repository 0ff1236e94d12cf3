"""The edits that make a plan and carry it out."""

from collections.abc import Mapping
from typing import Any

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import Node
from sodesk.core.numbers import TooBigError
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, apply, free_name, put, value_at
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Scenario, Started
from sodesk.scenario.plans.compile import CompiledPlan, ReportedTree, compile_plan

_MOST_USUAL_CARE = 100
_FITTING_CARE = 20
"""These are care times the largest payoff. At 20, an action that is worse by a tenth of that is 7 times rarer."""


def create(scenario: Scenario) -> tuple[str, list[Edit]]:
    name = free_name("plan", scenario.plans)
    return name, [put(("plans", name), {"horizon": 4})]


def start_over(scenario: Scenario, name: str) -> list[Edit]:
    """Any observations that the history made stay with their beliefs."""
    return [put(("plans", name, key), None) for key in ("history", "started", "seen", "absent")]


def start(scenario: Scenario, name: str, action: str | None) -> list[Edit]:
    """With None, no action is under way."""
    return [put(("plans", name, "started"), action and {"action": action})]


def _step(action: str, outcome: str) -> dict[str, str]:
    return {"action": action, "outcome": outcome} if outcome else {"action": action}


def record(scenario: Scenario, name: str, outcome: str) -> list[Edit]:
    """The action under way has ended so. A certain one may have an empty outcome."""
    plan = compile_plan(scenario, name)
    assert plan.model.started
    return _ended(scenario, plan, plan.model.started, outcome)


def _ended(scenario: Scenario, plan: CompiledPlan, started: Started, outcome: str) -> list[Edit]:
    """Under a hidden start nobody knows which belief was drawn, so the step is the evidence, and keeps its reports."""
    path = ("plans", plan.name)
    if outcome not in plan.still_possible(started):
        raise Fault(path, f"{quote(started.action)} cannot have ended in {quote(outcome)}")
    step = _step(started.action, outcome)
    if plan.course:
        step = {**started.plain(), **step}
    belief = plan.awaited_belief
    return [
        *(belief_edits.observe(scenario, belief, [outcome]) if belief else ()),
        put((*path, "history"), (*plan.model.history, step)),
        put((*path, "started"), None),
    ]


def report(scenario: Scenario, name: str, fact: str, holds: bool) -> list[Edit]:
    """A recognition demon (section 4.3 of Myers 1992): once only one outcome fits the facts seen, it is recorded.

    With no action under way, it is news of a hidden start.
    """
    plan = compile_plan(scenario, name)
    path = ("plans", name)
    key = "seen" if holds else "absent"
    if plan.model.started is None:
        at = (*path, "history", len(plan.history) - 1, key) if plan.history else (*path, key)
        edits = [put(at, (*value_at(scenario, at), fact))]
        compile_plan(apply(scenario, edits), name)
        return edits
    started = plan.model.started.model_copy(update={key: (*getattr(plan.model.started, key), fact)})
    possible = plan.still_possible(started)
    if not possible:
        raise Fault(path, f"no outcome of {quote(started.action)} fits that and what was seen before")
    if len(possible) == 1:
        return _ended(scenario, plan, started, possible[0])
    return [put((*path, "started"), started)]


def watch(scenario: Scenario, name: str, action: str, outcome: str) -> list[Edit]:
    """With large payoffs the usual care would make one action look like proof, so the first gives it a fitting one."""
    plan = scenario.plans[name]
    edits = [put(("plans", name, "watched"), (*plan.watched, _step(action, outcome)))]
    if plan.watched or "care" in plan.model_fields_set:
        return edits
    compiled = compile_plan(scenario, name)
    largest = max((abs(goal.value) for goal in compiled.world.domain.goals), default=0)
    if compiled.care * largest > _MOST_USUAL_CARE:
        edits.append(put(("plans", name, "care"), float(f"{_FITTING_CARE / largest:.1g}")))
    return edits


def as_tree(scenario: Scenario, name: str) -> tuple[str, list[Edit]]:
    """Every choice from here on, with one shared node for each situation at each step. It may take seconds."""
    path = ("plans", name)
    if scenario.plans[name].hidden:
        raise Fault(path, "a plan with a hidden start has too many choices to be copied as a tree")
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
