"""What a student must be told besides the data, to work a question out: a tree's branches, and the priors."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sodesk import words
from sodesk.pages.inputs.cells import cell_of, text_of
from sodesk.pages.inputs.labels import label_of
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Belief, Node, Number, Scenario, Tree
from sodesk.scenario.models.base import Model
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.names import START, route_text
from sodesk.scenario.trees.nodes import is_rest
from sodesk.scenario.variables.formulas import names_used, variables_of
from sodesk.units import NO_UNIT, Unit

_MOST_BRANCHES = 40
"""Of a tree that is put into words. No student would fold a larger one by hand."""
_FLAT = "flat, with a weight of 1 on each outcome"


def _listed(numbers: tuple[Number, ...]) -> str:
    return words.listed(map(text_of, numbers), most=len(numbers))


def _is_flat(belief: Belief) -> bool:
    return not (belief.prior or belief.known or belief.interval or belief.constraints or belief.mixture)


def prior_sentence(name: str, belief: Belief) -> str:
    named = words.named(name)
    if _is_flat(belief):
        return f"The prior of {named} is {_FLAT}."
    if belief.mixture and all(each.known for each in belief.mixture):
        cases = (
            f"{_listed(each.known or ())} (with weight {text_of(each.weight)})" for each in belief.mixture
        )
        return f"The true probabilities of {named} are either {', or '.join(cases)}."
    if belief.known:
        return f"The probabilities of {named} are {_listed(belief.known)}."
    if belief.prior:
        return f"The prior of {named} has the weights {_listed(belief.prior)}."
    return f"The prior of {named}: {'; '.join(cell_of(belief, 'prior', NO_UNIT).splitlines())}."


def _changed_keys(model: Model, keys: tuple[str, ...], unit: Unit) -> Iterator[str]:
    """A sentence for each that is not at its default."""
    for key in keys:
        if getattr(model, key) != type(model).model_fields[key].default:
            yield f"{label_of(model, key)}: {cell_of(model, key, unit)}."


def _prior_sentences(beliefs: Mapping[str, Belief]) -> Iterator[str]:
    are_all_flat = len(beliefs) > 1 and all(map(_is_flat, beliefs.values()))
    if are_all_flat:
        yield f"Each prior is {_FLAT}."
    for name, belief in beliefs.items():
        if not are_all_flat:
            yield prior_sentence(name, belief)
        if others := " ".join(_changed_keys(belief, ("values", "null", "change"), NO_UNIT)):
            yield f"For {words.named(name)}: {others}"


def _number_text(tree: CompiledTree, number: Number, unit: Unit) -> str:
    """With today's variables put in. A formula stays one if the tree has amounts, since their means would not do."""
    is_worked_out = isinstance(number, str) and bool(names_used(number)) and not tree.uncertainty
    return text_of(tree.variables.number(number, ()) if is_worked_out else number, unit)


def _branch_texts(tree: CompiledTree, node: Node) -> Iterator[str]:
    noun = "cost" if tree.model.rule.startswith("min") else "payoff"
    are_several_left = sum(is_rest(branch.p) for branch in node.branches) > 1
    is_any_paid = any(branch.value is not None for branch in node.branches)
    for branch in node.branches:
        facts = []
        if is_rest(branch.p):
            facts.append("an equal share of the probability left" if are_several_left else "otherwise")
        elif branch.p is not None:
            facts.append(f"probability {_number_text(tree, branch.p, NO_UNIT)}")
        if isinstance(branch.value, dict):
            facts += [f"{key} {_number_text(tree, each, NO_UNIT)}" for key, each in branch.value.items()]
        elif is_any_paid:  # or the last branch's payoff might be read as that of all
            facts.append(f"{noun} {_number_text(tree, branch.value or 0, Unit(tree.model.unit))}")
        yield f"{words.named(branch.label)} ({', '.join(facts)})" if facts else words.named(branch.label)


def _node_sentence(tree: CompiledTree, node: Node, route: tuple[str, ...]) -> str:
    where = f"After {route_text([words.named(label) for label in route])}" if route else f"At {START}"
    branches = words.listed(_branch_texts(tree, node), "or", most=_MOST_BRANCHES)
    if node.decision:
        return f"{where}, you choose {branches}."
    source = f"a trial of {words.named(node.belief)}" if node.belief else "chance"
    unseen = ", which you do not see" if node.hidden else ""
    return f"{where}, {source} gives {branches}{unseen}."


def _routes(tree: Tree) -> list[tuple[tuple[str, ...], Node]]:
    """Each node by every route to it, the nearest first. There are none if the tree is too large."""
    routes: list[tuple[tuple[str, ...], Node]] = [((), tree.nodes[tree.root])]
    branches = 0
    for route, node in routes:
        branches += len(node.branches)
        if branches > _MOST_BRANCHES:
            return []
        routes += [((*route, each.label), tree.nodes[each.to]) for each in node.branches if each.to]
    return routes


def _tree_text(scenario: Scenario, name: str) -> str:
    tree = compile_tree(scenario, name)
    sentences = [_node_sentence(tree, node, route) for route, node in _routes(tree.model)]
    sentences += _changed_keys(tree.model, ("start", "criteria", "rule", "utility"), Unit(tree.model.unit))
    return " ".join(sentences)


def _other_sentences(scenario: Scenario, items: Sequence[Path]) -> Iterator[str]:
    """Of amounts as they were before any measurement, of their correlations, and of utilities."""
    for item in items:
        if item[0] in ("amounts", "correlations", "utilities"):
            model = value_at(scenario, item)
            bare = model.model_copy(update={"observations": (), "note": ""})
            yield f"{words.named(str(item[1]))}: {text_of(bare, Unit(getattr(model, 'unit', '')))}."


def setting_of(subject: Subject) -> tuple[str, ...]:
    """As paragraphs, which end with any variables that are left in their formulas. Raises Fault if the item has one."""
    scenario = subject.scenario
    section, name = map(str, subject.path)
    if section == "groups":
        return (f"The prior is {_FLAT}.",)
    items = subject.items()
    beliefs = {str(each): scenario.beliefs[str(each)] for kind, each in items if kind == "beliefs"}
    tree = _tree_text(scenario, name) if section == "trees" else ""
    sentences = [*_prior_sentences(beliefs), *_other_sentences(scenario, items)]
    named = {word for text in (tree, *sentences) for word in re.findall(r"\w+", text)}
    used = variables_of(scenario).sources(
        str(each) for kind, each in items if kind == "variables" and each in named
    )
    sentences += [f"{each} = {text_of(value)}." for each, value in scenario.variables.items() if each in used]
    return tuple(filter(None, [tree, " ".join(sentences)]))
