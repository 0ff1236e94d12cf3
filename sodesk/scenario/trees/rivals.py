"""A tree that chooses among beliefs with the same outcomes, such as the variants of an A/B test."""

from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.edits import CHANCE, DECISION

_PERCENT = 100
"""With this payoff on one outcome, an option's expected value is that outcome's rate in percent."""


def rivals_of(scenario: Scenario, belief: str) -> list[str]:
    """The beliefs that have its outcomes, itself included."""
    outcomes = set(scenario.beliefs[belief].outcomes)
    return [name for name, other in scenario.beliefs.items() if set(other.outcomes) == outcomes]


def choose_between(scenario: Scenario, belief: str, outcome: str, seeks_most: bool) -> tuple[str, list[Edit]]:
    """The new tree's name and edits. It has an option for each of `rivals_of`, valued by its rate of the outcome."""
    options: list[dict[str, object]] = []
    nodes: dict[str, object] = {DECISION: {DECISION: options}}
    for rival in rivals_of(scenario, belief):
        node = free_name(CHANCE, nodes)
        options.append({"label": rival, "to": node})
        branches = [
            {"label": label, "value": _PERCENT} if label == outcome else {"label": label}
            for label in scenario.beliefs[rival].outcomes
        ]
        nodes[node] = {"belief": rival, CHANCE: branches}
    tree = {"root": DECISION, "unit": "%", "nodes": nodes}
    if not seeks_most:
        tree["rule"] = "min-expected"
    name = free_name("highest rate" if seeks_most else "lowest rate", scenario.trees)
    return name, [put(("trees", name), tree)]
