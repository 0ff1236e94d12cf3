"""The edits of a tree's criteria. The payoffs follow them, so that none is left naming a criterion that is gone."""

from collections.abc import Callable, Mapping

from sodesk.core import limits
from sodesk.scenario.edits import Edit, apply, check_new_name, free_name, moved, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Branch, Node, Number, Payoff, Scenario, Tree
from sodesk.scenario.trees.compile import RULES, CompiledTree
from sodesk.scenario.trees.edits import Place

_PLAIN = "payoff"
"""The criterion, of weight 1, that plain payoffs go to when they meet criteria."""
_COST = "cost"
ONLY_COSTS = {_COST: -1}
"""The criteria of a tree whose payoffs are all costs, and whose totals are gains."""
_HIGHEST = "max-expected"
_LOWEST = "min-expected"
_PRICE_VARIABLE = "wtp"
_FIRST_PRICE = 50_000
"""The willingness to pay that a new effect starts with: a customary one for a year of life."""


def costs_in(tree: CompiledTree) -> list[str]:
    """The criteria that count against an option."""
    return [name for name, weight in tree.weights.items() if tree.layout.sense * weight < 0]


def _with_payoff(branch: Branch, payoff: Payoff | None) -> dict[str, object]:
    others = branch.model_dump(exclude_unset=True, exclude={"value"})
    if payoff is None or payoff == {}:
        return others
    return {**others, "value": payoff}


def _changed(nodes: Mapping[str, Node], change: Callable[[Payoff], Payoff | None]) -> dict[str, Node]:
    """The nodes, with every payoff changed."""
    changed = dict(nodes)
    for key, node in nodes.items():
        payoffs = [None if branch.value is None else change(branch.value) for branch in node.branches]
        if payoffs != [branch.value for branch in node.branches]:
            branches = list(map(_with_payoff, node.branches, payoffs))
            changed[key] = Node.of({**node.model_dump(exclude_unset=True), node.key: branches})
    return changed


def as_table(payoff: Payoff | None, criterion: str) -> dict[str, Number]:
    """A plain payoff counts towards the criterion."""
    if payoff is None:
        return {}
    return dict(payoff) if isinstance(payoff, dict) else {criterion: payoff}


def times(weight: Number, formula: Number) -> Number:
    """Their product, written as simply as it can be."""
    if not isinstance(weight, str) and not isinstance(formula, str):
        return weight * formula + 0
    if weight == 1:
        return formula
    if weight == -1:
        negated = str(formula).removeprefix("-")
        return negated if negated != formula and negated.isidentifier() else f"-{_bracketed(formula)}"
    return f"{_bracketed(weight)} * {_bracketed(formula)}"


def _bracketed(formula: Number) -> str:
    text = str(formula)
    return text if text.isidentifier() or text.isdecimal() else f"({text})"


def _replace(name: str, criteria: Mapping[str, Number], nodes: Mapping[str, Node]) -> list[Edit]:
    if len(criteria) > limits.CRITERIA:
        raise Fault(("trees", name, "criteria"), f"a tree may have at most {limits.CRITERIA} criteria")
    return [put(("trees", name, "criteria"), criteria or None), put(("trees", name, "nodes"), nodes)]


def add_criterion(scenario: Scenario, name: str, new: str) -> list[Edit]:
    """It has the weight 1. The tree's first criterion takes over its payoffs, so no result changes."""
    tree = scenario.trees[name]
    check_new_name(new, tree.criteria, ("trees", name, "criteria"))
    return _replace(name, {**tree.criteria, new: 1}, _changed(tree.nodes, lambda old: as_table(old, new)))


def weigh_cost_and_effect(scenario: Scenario, name: str) -> list[Edit]:
    """For a tree without criteria. Its payoffs become costs, with the sign that leaves every result as it was."""
    tree = scenario.trees[name]
    sense = RULES[tree.rule][0]

    def as_cost(payoff: Payoff) -> Payoff:
        return payoff if isinstance(payoff, dict) else {_COST: times(-sense, payoff)}

    criteria = {_COST: -sense, "effect": times(sense, _PRICE_VARIABLE)}
    edits = _replace(name, criteria, _changed(tree.nodes, as_cost))
    if _PRICE_VARIABLE not in scenario.variables:
        edits.append(put(("variables", _PRICE_VARIABLE), _FIRST_PRICE))
    return edits


def _turned(name: str, tree: Tree, rule: str) -> list[Edit]:
    """For a rule of the opposite sense. Every total changes sign, and what counted against an option still does."""
    weights = {key: times(-1, weight) for key, weight in tree.criteria.items()}
    return [
        put(("trees", name, "criteria"), weights),
        put(("trees", name, "rule"), None if rule == _HIGHEST else rule),
        put(("trees", name, "start"), times(-1, tree.start) or None),
    ]


def _has_costs_against(tree: Tree) -> bool:
    """Whether the weights already suit the rule: a criterion that is named so, or the only one, is a cost."""
    sense = RULES[tree.rule][0]
    against = [key for key, weight in tree.criteria.items() if str(weight).startswith("-") == (sense > 0)]
    return _COST in map(str.lower, against) or (sense > 0 and len(against) == len(tree.criteria) == 1)


def set_rule(scenario: Scenario, name: str, rule: str) -> list[Edit]:
    """Costs stay costs. With the weights left alone, the lowest of totals that are minus the costs would be the dearest."""
    tree = scenario.trees[name]
    if RULES[rule][0] != RULES[tree.rule][0] and _has_costs_against(tree):
        return _turned(name, tree, rule)
    return [put(("trees", name, "rule"), rule)]


def ready_for_utility(scenario: Scenario, name: str) -> list[Edit]:
    """A utility is of what one has, so the lowest expected cost becomes the highest expected value.

    The weights change sign and the payoffs do not: costs are still typed as they were, and no choice changes.
    """
    tree = scenario.trees[name]
    if tree.rule != _LOWEST:
        return []
    edits = [] if tree.criteria else add_criterion(scenario, name, _COST)
    return [*edits, *_turned(name, apply(scenario, edits).trees[name], _HIGHEST)]


def done_with_utility(scenario: Scenario, name: str) -> list[Edit]:
    """A tree that has only costs goes back to the lowest expected cost, with plain payoffs."""
    tree = scenario.trees[name]
    if tree.utility is None or tree.rule != _HIGHEST or tree.criteria != ONLY_COSTS:
        return []
    edits = _turned(name, tree, _LOWEST)
    return [*edits, *remove_criterion(apply(scenario, edits), name, _COST)]


def rename_criterion(scenario: Scenario, name: str, old: str, new: str) -> list[Edit]:
    tree = scenario.trees[name]
    check_new_name(new, tree.criteria, ("trees", name, "criteria"))

    def renamed(table: Mapping[str, Number]) -> dict[str, Number]:
        return {new if key == old else key: each for key, each in table.items()}

    nodes = _changed(tree.nodes, lambda payoff: renamed(payoff) if isinstance(payoff, dict) else payoff)
    return _replace(name, renamed(tree.criteria), nodes)


def remove_criterion(scenario: Scenario, name: str, old: str) -> list[Edit]:
    """Its payoffs go with it. Those of the last one become plain payoffs instead, weighted as they were."""
    tree = scenario.trees[name]
    kept = {key: weight for key, weight in tree.criteria.items() if key != old}

    def without(payoff: Payoff) -> Payoff:
        if not isinstance(payoff, dict) or old not in payoff:
            return payoff
        if not kept and len(payoff) == 1:
            return times(tree.criteria[old], payoff[old])
        return {key: each for key, each in payoff.items() if key != old}

    return _replace(name, kept, _changed(tree.nodes, without))


def set_price(scenario: Scenario, name: str, effect: str, weight: float) -> list[Edit]:
    """Set the effect's weight. If it is given as a variable or as minus one, which holds a number, set the variable."""
    given = scenario.trees[name].criteria[effect]
    variable = str(given).removeprefix("-")
    if variable != given and isinstance(scenario.variables.get(variable), int | float):
        return [moved(scenario, ("variables", variable), -weight)]
    return [moved(scenario, ("trees", name, "criteria", effect), weight)]


def _has_plain_payoffs(tree: Tree) -> bool:
    branches = (branch for node in tree.nodes.values() for branch in node.branches)
    return any(isinstance(branch.value, int | float | str) for branch in branches)


def made_alike(tree: Tree, pasted: Tree) -> tuple[Tree, Tree]:
    """Both, with the criteria that either needs. A criterion that both have keeps the first tree's weight."""
    criteria = {**tree.criteria}
    criteria |= {key: weight for key, weight in pasted.criteria.items() if key not in criteria}
    if not criteria:
        return tree, pasted
    plain = _PLAIN if criteria.get(_PLAIN, 1) == 1 else free_name(_PLAIN, criteria)
    if any(_has_plain_payoffs(each) for each in (tree, pasted) if not each.criteria):
        criteria[plain] = 1

    def with_criteria(each: Tree) -> Tree:
        nodes = each.nodes if each.criteria else _changed(each.nodes, lambda old: as_table(old, plain))
        return each.model_copy(update={"criteria": criteria, "nodes": nodes})

    return with_criteria(tree), with_criteria(pasted)


def set_payoff(place: Place, criterion: str | None, number: Number | None) -> list[Edit]:
    """Of the place's branch: for one criterion, if the tree has any. None removes it."""
    assert place.branch
    path = (*place.branch_path, "value")
    if criterion is None:
        return [put(path, number)]
    table = as_table(place.branch.value, next(iter(place.tree.criteria)))
    if number is not None:
        return [put(path, table), put((*path, criterion), number)]
    table.pop(criterion, None)
    return [put(path, table or None)] if place.branch.value is not None else []
