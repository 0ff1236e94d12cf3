"""The edits that describe a plan and carry it out."""

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, check_new_name, find, free_name, put
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Scenario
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
    """What the action did stays, for the outcomes in their order."""
    action, path, edits = scenario.plans[name].actions[key], ("plans", name, "actions", key), []
    if belief is NEW:
        belief, outcomes = free_name(key, scenario.beliefs), ["success", "failure"]
        edits = belief_edits.create(scenario, str(belief), outcomes)
    else:
        outcomes = [] if belief is None else list(scenario.beliefs[str(belief)].outcomes)
    own = action.model_dump(exclude_unset=True, include={"add", "remove", "value"})
    before = (
        scenario.beliefs[action.belief].outcomes
        if action.belief in scenario.beliefs
        else list(action.outcomes)
    )
    effects = {
        outcome: action.outcomes[outcome].plain() if outcome in action.outcomes else {} for outcome in before
    } or {"": own}
    spare = [effect for outcome, effect in effects.items() if outcome not in outcomes]
    given = {
        outcome: effects[outcome] if outcome in effects else spare.pop(0) if spare else {}
        for outcome in outcomes
    }
    rest = action.model_dump(exclude_unset=True, include={"needs", "unless", "cost", "note"})
    made = (
        {"belief": belief, "outcomes": {outcome: effect for outcome, effect in given.items() if effect}}
        if outcomes
        else spare[0]
    )
    return [*edits, put(path, {**rest, **made})]


def start(scenario: Scenario, name: str, action: str | None) -> list[Edit]:
    return [put(("plans", name, "started"), action and {"action": action})]


def _step(action: str, outcome: str) -> dict[str, str]:
    return {"action": action, **({"outcome": outcome} if outcome else {})}


def record(scenario: Scenario, name: str, outcome: str) -> list[Edit]:
    """The action under way has ended so. A certain one has an empty outcome."""
    model, path = scenario.plans[name], ("plans", name)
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
    plan, key = compile_plan(scenario, name), "seen" if holds else "absent"
    assert plan.model.started
    started = plan.model.started.model_copy(update={key: (*getattr(plan.model.started, key), fact)})
    if not (possible := plan.still_possible(started)):
        raise Fault(
            ("plans", name), f"no outcome of {quote(started.action)} fits that and what was seen before"
        )
    return (
        record(scenario, name, possible[0].label)
        if len(possible) == 1
        else [put(("plans", name, "started"), started)]
    )


def watch(scenario: Scenario, name: str, action: str, outcome: str) -> list[Edit]:
    return [put(("plans", name, "watched"), (*scenario.plans[name].watched, _step(action, outcome)))]


def as_tree(scenario: Scenario, name: str) -> tuple[str, list[Edit]]:
    """Every choice from here on, with one shared node for each situation at each step."""
    compiled = compile_plan(scenario, name).tree
    if isinstance(compiled, ReportedTree):
        raise Fault(
            ("plans", name), "a tree cannot hold a partly seen outcome; first say how the action ended"
        )
    nodes = compiled.layout.nodes
    tree = free_name(name, scenario.trees)
    if len(nodes) > limits.COPIED_NODES:
        raise Fault(
            ("plans", name),
            f"as a tree it would have more than {limits.COPIED_NODES:,} nodes; shorten the horizon",
        )
    names = {key: f"{key.action or 'choose'} {i + 1}" for i, key in enumerate(nodes)}
    made = {}
    for key, node in nodes.items():
        columns = zip(node.labels, node.values, map(names.get, node.children), strict=True)
        branches = [
            {k: v for k, v in zip(("label", "value", "to"), column, strict=True) if v is not None}
            for column in columns
        ]
        made[names[key]] = (
            {"decision": branches}
            if node.kind == Kind.DECIDE
            else {"belief": node.belief, "chance": branches}
        )
    return tree, [put(("trees", tree), {"root": next(iter(made)), "nodes": made})]
