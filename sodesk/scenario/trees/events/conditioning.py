"""A tree written out once for each outcome of an event, so that the event can be drawn first, unseen."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.scenario.edits import free_name
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Node, Number
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.copies import branch_order, labels_of
from sodesk.scenario.trees.events.joint import events_of
from sodesk.scenario.trees.nodes import is_rest
from sodesk.scenario.variables.formulas import Variables, names_used

Plain = dict[str, Any]
"""A node or a branch, as a file holds it."""


def probability_formulas(node: Node) -> list[str]:
    """Each branch's probability as a formula in brackets, with "#" written out."""
    given = [f"({branch.p})" for branch in node.branches if not is_rest(branch.p)]
    rest = f"({' - '.join(['1', *given])}) / {len(node.branches) - len(given)}".removesuffix(" / 1")
    return [f"({rest})" if is_rest(branch.p) else f"({branch.p})" for branch in node.branches]


def simplified(formula: str, variables: Variables) -> Number:
    """The formula without needless brackets or, if it has no variable in it, its number."""
    plain = re.sub(r"(?<![\w)])\(([\w.]+)\)", r"\1", formula)
    return plain if names_used(plain) else float(f"{variables.number(plain, ()):.12g}")


class Conditioned:
    """A version, for each outcome, of every node on the way to the event's nodes, `members`.

    A member keeps only that outcome's branch. Each of `tests`, which are fixed nodes that tell of the event, gets
    P(branch | outcome) = P(branch) P(outcome | branch) / P(outcome), as a formula where variables are involved.
    With `compact`, a member that would tell nobody anything is merged into the branch that leads to it.
    """

    def __init__(
        self,
        tree: CompiledTree,
        members: Sequence[str],
        labels: Sequence[str],
        tests: Collection[str],
        *,
        compact: bool,
    ) -> None:
        self._tree = tree
        self._members = set(members)
        self._labels = labels
        self._tests = set(tests)
        self._compact = compact
        self._before_decisions: set[object] = set()
        for key, node in reversed(list(tree.layout.nodes.items())):
            if node.kind == Kind.DECIDE or not self._before_decisions.isdisjoint(node.children):
                self._before_decisions.add(key)
        self.originals = self._on_the_way(members)
        """The nodes that get versions, each after those below it."""
        if len(self.originals) * len(labels) > limits.COPIED_NODES:
            raise Fault(("trees", tree.name), f"that would add more than {limits.COPIED_NODES:,} nodes")
        self.nodes: dict[str, Plain] = {}
        self.names: dict[tuple[str, int], str] = {}
        """Of the versions, by original and outcome."""
        self._has_versions = set(self.originals)
        self._formulas: dict[str, list[str]] = {}
        """By original, P(outcome) on arriving there. Only fixed events have them."""
        for key in self.originals:
            self._add_versions(key)

    def _on_the_way(self, members: Sequence[str]) -> list[str]:
        """Only as far as the first member on each path: a belief's later draws stay as they are."""
        upwards = events_of(self._tree).above(members)
        reached: set[object] = {self._tree.model.root}
        for key in reversed(upwards):
            if key in reached and key not in self._members:
                reached.update(self._tree.layout.nodes[key].children)
        return [key for key in upwards if key in reached]

    @property
    def prior(self) -> list[str]:
        """By outcome, the formula of a fixed event's probability before anything is seen."""
        return self._formulas[self._tree.model.root]

    def _outcome_branch(self, member: str, outcome: int) -> Plain:
        node = self._tree.model.nodes[member]
        branch = node.branches[branch_order(labels_of(node), self._labels)[outcome]]
        return {**branch.plain(), "p": 1}

    def lead_on(self, branch: Plain, outcome: int) -> Plain:
        """The branch, leading to this outcome's version of its node."""
        key = branch.get("to")
        if key not in self._has_versions:
            return branch
        node = self._tree.model.nodes[key]
        if key in self._members:
            kept = self._outcome_branch(key, outcome)
            tells_nobody = node.hidden or key not in self._before_decisions
            if self._compact and tells_nobody and not ("value" in branch and "value" in kept):
                merged = {name: item for name, item in branch.items() if name != "to"}
                return {**merged, **{name: kept[name] for name in ("value", "to") if name in kept}}
            if (key, outcome) not in self.names:
                shell = node.model_dump(exclude_unset=True, exclude={"belief", "event"}, exclude_none=True)
                self._add(key, outcome, {**shell, "chance": [kept]})
        return {**branch, "to": self.names[key, outcome]}

    def _add(self, key: str, outcome: int, version: Plain) -> None:
        name = f"{key}, if {self._labels[outcome]}"
        if name in self.nodes or name in self._tree.model.nodes:
            name = free_name(name, [*self.nodes, *self._tree.model.nodes])
        self.names[key, outcome] = name
        self.nodes[name] = version

    def _add_versions(self, key: str) -> None:
        node = self._tree.model.nodes[key]
        if key in self._members:  # its versions are made as branches come to need them
            if node.belief is None:
                own = probability_formulas(node)
                self._formulas[key] = [own[place] for place in branch_order(labels_of(node), self._labels)]
            return
        later = [self._formulas[branch.to] for branch in node.branches if branch.to in self._formulas]
        joint: list[list[str]] = []
        if key in self._tests:
            own = probability_formulas(node)
            joint = [[f"{p} * {each}" for each in after] for p, after in zip(own, later, strict=True)]
            self._formulas[key] = [f"({' + '.join(terms)})" for terms in zip(*joint, strict=True)]
        elif later:
            self._formulas[key] = min(later, key=lambda formulas: len(formulas[0]))
        for outcome in range(len(self._labels)):
            branches = [self.lead_on(branch.plain(), outcome) for branch in node.branches]
            for branch, terms in zip(branches, joint, strict=False):
                formula = f"{terms[outcome]} / {self._formulas[key][outcome]}"
                branch["p"] = simplified(formula, self._tree.variables)
            self._add(key, outcome, {**node.plain(), node.key: branches})
