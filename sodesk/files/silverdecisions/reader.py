"""Read a SilverDecisions file as a scenario."""

import re
from collections import deque
from typing import Any, NamedTuple

from sodesk.files.silverdecisions.library import RANDOM_FUNCTIONS
from sodesk.files.silverdecisions.names import UniqueNames
from sodesk.files.silverdecisions.saved import load, one_line, part
from sodesk.files.silverdecisions.translation import Scope
from sodesk.files.silverdecisions.variables import Variables, as_number
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import FORMAT, Number, Scenario
from sodesk.scenario.view import ViewState

_RULES = {
    "expected-value-minimization": "min-expected",
    "maxi-min": "maximin",
    "maxi-max": "maximax",
    "mini-max": "minimax",
    "mini-min": "minimin",
}
"""Any other rule takes the highest expected score."""
_MOST_NOTICES = 20

_Json = dict[str, Any]


class _Criterion(NamedTuple):
    position: int
    """In the pair of payoffs."""
    name: str
    weight: Number


class _Visit(NamedTuple):
    """A node that waits to be converted."""

    node: _Json
    branch: _Json
    """Ours, that leads to it."""
    scope: Scope
    path: tuple[int, ...]
    """The positions of the branches from the root."""


class _Tree(NamedTuple):
    model: _Json
    view: _Json


def _pair(payoff: object) -> list[object]:
    """Older files have a single payoff, bare or in a list."""
    payoffs = payoff if isinstance(payoff, list) else [payoff]
    return [*payoffs, 0, 0][:2]


class _Reader:
    def __init__(self, file: _Json, data: _Json, makes_amounts: bool) -> None:
        self.notices: dict[str, None] = {}
        self.variables = Variables(self.notify, makes_amounts)
        self._scope = self.variables.run(data, {})
        rule = str(file.get("rule"))
        self._rule = _RULES.get(rule)
        self._weighs_both = bool(re.fullmatch("(max|min)-(max|min)", rule))
        self._shown = 1 if file.get("viewMode") == "criterion2" else 0
        """The payoff that any other rule uses."""
        weights = self._weights(rule, data) if self._weighs_both else [1 - self._shown, self._shown]
        given = [*part(data, "payoffNames", list), None, None]
        names = UniqueNames(" ")
        self._criteria = [
            _Criterion(i, names.take(one_line(given[i]) or f"payoff {i + 1}"), weights[i]) for i in range(2)
        ]

    def notify(self, notice: str) -> None:
        self.notices[notice] = None

    def _weights(self, rule: str, data: _Json) -> list[Number]:
        """The score is ± weight * payoff 1 ± payoff 2. An infinite weight leaves the first payoff alone."""
        first, second = (1 if word == "max" else -1 for word in rule.split("-"))
        given = one_line(data.get("defaultCriterion1Weight")) or "1"
        if given.startswith("Inf"):
            return [first, 0]
        weight = self.variables.field(given, {}, "the weight")
        if weight.value < 0:
            raise Fault((), f"the weight of the first criterion cannot be negative, but it is {given}")
        name = self.variables.define("weight", weight).formula
        return [name if first > 0 else f"-{name}", second]

    def _payoffs(self, edge: _Json, label: str, scope: Scope) -> dict[str, Number]:
        """By criterion, those that are not 0."""
        where = f"the payoff of {quote(label)}"
        saved = part(edge, "computed", dict).get("payoff")
        saved_pair = [*saved, None, None] if isinstance(saved, list) else [saved, None]
        given = _pair(edge.get("payoff", 0))
        terms = {
            criterion.name: self.variables.field(
                given[criterion.position], scope, where, saved_pair[criterion.position]
            )
            for criterion in self._criteria
        }
        return {name: payoff for name, term in terms.items() if (payoff := as_number(term.formula))}

    def _weigh(self, model: _Json, branches: list[_Json]) -> None:
        """Keep two criteria apart, unless the rule uses one and the other is 0 throughout."""
        shown = self._criteria[self._shown].name
        if self._weighs_both or any(branch["value"].keys() != {shown} for branch in branches):
            model["criteria"] = {criterion.name: criterion.weight for criterion in self._criteria}
        else:
            for branch in branches:
                branch["value"] = branch["value"][shown]

    def _probability(self, edge: _Json, label: str, scope: Scope) -> Number:
        given = edge.get("probability")
        if one_line(given) == "#":
            return "#"
        saved = part(edge, "computed", dict).get("probability")
        term = self.variables.field(given, scope, f"the probability of {quote(label)}", saved)
        return as_number(term.formula)

    def _branches(self, node: _Json, scope: Scope) -> list[_Json]:
        labels = UniqueNames(" ")
        branches = []
        for position, edge in enumerate(part(node, "childEdges", list), 1):
            if not isinstance(edge, dict):
                raise Fault((), f"this is not a SilverDecisions file: an edge is {quote(edge)}")
            given = one_line(edge.get("name"))
            label = labels.take(given or f"branch {position}")
            if label != given:
                self.notify("labels that were empty or repeated are numbered")
            branch: _Json = {"label": label}
            if value := self._payoffs(edge, label, scope):
                branch["value"] = value
            if node["type"] == "chance":
                branch["p"] = self._probability(edge, label, scope)
            branches.append(branch)
        return branches

    def tree(self, root: _Json) -> _Tree:
        """Breadth first, so that no depth of tree overflows the stack."""
        nodes: _Json = {}
        view: _Json = {}
        names = UniqueNames(" ")
        waiting = deque([_Visit(root, {}, self._scope, ())])
        while waiting:
            visit = waiting.popleft()
            kind = part(visit.node, "type", str)
            if kind not in ("decision", "chance", "terminal"):
                raise Fault((), f"this is not a SilverDecisions file: a node has the type {quote(kind)}")
            given = one_line(visit.node.get("name"))
            if kind == "terminal":
                if given:
                    visit.branch["note"] = given
                continue
            if given:
                view["names"] = True
            if visit.node.get("folded"):
                view.setdefault("closed", []).append("/".join(map(str, visit.path)))
            name = names.take(given or kind)
            visit.branch["to"] = name
            scope = self.variables.run(visit.node, visit.scope)
            branches = self._branches(visit.node, scope)
            nodes[name] = {kind: branches}
            for position, branch in enumerate(branches):
                child = part(visit.node["childEdges"][position], "childNode", dict)
                waiting.append(_Visit(child, branch, scope, (*visit.path, position)))
        paying = [
            branch
            for node in nodes.values()
            for each in node.values()
            for branch in each
            if "value" in branch
        ]
        if not nodes:
            nodes["end"] = {"chance": [{"label": "end", "p": 1}]}
        model: _Json = {"root": next(iter(nodes))}
        if self._rule:
            model["rule"] = self._rule
        self._weigh(model, paying)
        model["nodes"] = nodes
        return _Tree(model, view)


def _data(file: _Json) -> _Json:
    """Before version 0.7 the trees were at the top of the file. Some people keep a bare root."""
    data: _Json = part(file, "data", dict) or file
    if "trees" in data:
        return data
    if "childEdges" in file:
        return {"trees": [file]}
    raise Fault((), "this is not a SilverDecisions file: it has no trees")


def _notes(file: _Json, data: _Json, notices: list[str]) -> str:
    """Markdown of the description, the loose texts and the notices."""
    texts = [part(file, "description", str)]
    texts += [part(text, "value", str) for text in part(data, "texts", list)]
    if notices:
        texts.append("From SilverDecisions:\n\n" + "\n".join(map(_list_item, notices)))
    return "\n\n".join(text.strip().replace("\n", "  \n") for text in texts if text.strip())


def _list_item(notice: str) -> str:
    """A formula's asterisks would be read as emphasis."""
    if "*" not in notice:
        return f"- {notice}"
    code = notice.replace("`", "'")
    return f"- `{code}`"


def convert(text: str, *, makes_amounts: bool = False) -> tuple[Scenario, ViewState]:
    """Raises Fault if it is no such file. An invalid tree is kept, with its faults.

    A random draw takes the value that was saved, as it does there, or with `makes_amounts` becomes an amount.
    """
    file = load(text)
    data = _data(file)
    reader = _Reader(file, data, makes_amounts)
    trees = {str(i): reader.tree(root) for i, root in enumerate(part(data, "trees", list), 1)}
    if file.get("sensitivityAnalysis"):
        reader.notify("the settings of its sensitivity analysis are not carried over")
    notices = list(reader.notices)
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES:] = [f"there are {len(notices) - _MOST_NOTICES} more notices"]
    optional = {
        "title": one_line(file.get("title")),
        "notes": _notes(file, data, notices),
        "variables": reader.variables.definitions,
        "amounts": reader.variables.amounts,
        "notices": notices,
    }
    scenario = Scenario.of(
        {
            "format": FORMAT,
            **{key: value for key, value in optional.items() if value},
            "trees": {name: tree.model for name, tree in trees.items()},
        }
    )
    view = ViewState(
        selected="trees.1" if trees else "",
        items={f"trees.{name}": tree.view for name, tree in trees.items() if tree.view},
    )
    return scenario, view


def with_amounts(text: str) -> Scenario | None:
    """The scenario with its random draws as amounts, if it has any that can be."""
    if not any(name in text for name in RANDOM_FUNCTIONS):
        return None
    scenario, _ = convert(text, makes_amounts=True)
    return scenario if scenario.amounts else None
