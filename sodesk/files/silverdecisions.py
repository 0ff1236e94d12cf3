"""Read a SilverDecisions file as a scenario."""

import json
import math
import re
from collections import Counter
from typing import Any

from sodesk.files.mathjs import BrokenError, Function, RandomError, Term, translate
from sodesk.scenario.expressions import parse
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
_STATEMENT = re.compile(r"\s*([\w$]+)\s*(?:\(([\w$,\s]*)\))?\s*=(?!=)(.*)", re.DOTALL)
_LONE_SURROGATE = r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w"
"""JSON allows half a character, which no file of ours could hold."""
_Scope = dict[str, Term | Function | None]


def _part(holder: object, key: str, kind: type) -> Any:
    """Empty if it is not there."""
    if not isinstance(holder, dict):
        raise Fault((), f"this is not a SilverDecisions file: {quote(holder)} stands where an object belongs")
    value = holder.get(key)
    if value is not None and not isinstance(value, kind):
        raise Fault((), f"this is not a SilverDecisions file: its {key} is {quote(value)}")
    return kind() if value is None else value


def _line(text: object) -> str:
    return "" if text is None else " ".join(str(text).split())


def _number(formula: str) -> Number:
    """A formula that is only a number becomes one."""
    if re.fullmatch(r"-?\d{1,15}", formula):
        return int(formula)
    return float(formula) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", formula) else formula


def _statements(code: str) -> list[tuple[str, str | None, str]]:
    """Each one's name, a function's parameters, and its formula. A line that ends in an operator goes on."""
    found: list[tuple[str, str | None, str]] = []
    for line in re.split(r"[;\n]", re.sub(r"([-+*/^,(=?:])\s*\n", r"\1 ", re.sub("#.*", "", code))):
        names: list[tuple[str, str | None]] = []
        while (match := _STATEMENT.fullmatch(line)) and not (names and names[-1][1] is not None):  # a = b = 2
            names.append((match[1], match[2]))
            line = match[3]
        for name, parameters in reversed(names or [("", None)] * bool(line.strip())):
            found.append((name, parameters, line))
            line = name
    return found


class _Names:
    """Makes names unique by numbering the repeats."""

    def __init__(self, joiner: str) -> None:
        self._joiner, self._used, self._taken = joiner, Counter[str](), set[str]()

    def __call__(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._used[stem] += 1
            name = f"{stem}{self._joiner}{self._used[stem] + 1}"
        self._taken.add(name)
        return name


class _Reader:
    def __init__(self, saved: dict[str, Any], data: dict[str, Any]) -> None:
        self.variables: dict[str, Number] = {}
        self.notices: dict[str, None] = {}
        self._values: dict[str, float] = {}
        self._variable = _Names("_")
        self.scope = self._run(data, {})
        rule, self._signs = (
            str(saved.get("rule")),
            (0, 1) if saved.get("viewMode") == "criterion2" else (1, 0),
        )
        self.rule, self._weight = _RULES.get(rule), ""
        if re.fullmatch("(max|min)-(max|min)", rule):
            self._weigh(rule, data)

    def _weigh(self, rule: str, data: dict[str, Any]) -> None:
        first, second = (1 if word == "max" else -1 for word in rule.split("-"))
        weight = _line(data.get("defaultCriterion1Weight")) or "1"
        self._signs = (first, 0) if weight.startswith("Inf") else (first, second)
        if self._signs[1]:
            formula = self._field(weight, {}, "the weight")
            if formula.startswith("-"):
                raise Fault((), f"the weight of the first criterion cannot be negative, but it is {weight}")
            self.variables[name := self._variable("weight")] = _number(formula)
            self._weight = f"{name} * "
        names = [*map(_line, _part(data, "payoffNames", list)), "", ""]
        score = self._score([Term(f"[{name or f'payoff {i + 1}'}]") for i, name in enumerate(names[:2])])
        self.notices[
            f"its two criteria are joined into one score, {score}; the table of weights is not carried over"
        ] = None

    def _evaluated(self, formula: str) -> float:
        return float(parse(formula)(self._values.__getitem__))

    def _run(self, holder: dict[str, Any], outer: _Scope) -> _Scope:
        """Each assignment of a block of code becomes a variable of its own."""
        statements = _statements(_part(holder, "code", str))
        scope, left = dict(outer) if statements else outer, Counter(name for name, *_ in statements)
        for name, parameters, body in statements:
            left[name] -= 1
            if parameters is not None:
                scope[name] = Function(parameters.replace(",", " ").split(), body, scope)
                self.notices[f"the function {name} is written out wherever it is used"] = None
                continue
            try:
                term = translate(body, scope)
                value = self._evaluated(term.text)
            except BrokenError as error:
                self.notices[f"the code stops at {quote(name or body.strip())}, since {error}"] = None
                break
            except ValueError as error:
                # What was saved is the value after the whole block.
                value = math.nan if left[name] else _saved(_part(holder, "expressionScope", dict).get(name))
                kept = (
                    "so the draw that was saved is used"
                    if isinstance(error, RandomError)
                    else "so its saved value is used"
                )
                self.notices[
                    f"{name} = {_line(body)[:60]}: {error}, {kept if value == value else 'and no value was saved'}"
                ] = None
                if value != value:
                    scope[name] = None
                    continue
                term = Term(repr(value))
            if name and abs(value) < 1e100:  # or it is a fault only where it is used
                own = self._variable(name.replace("$", "_"))
                self.variables[own], self._values[own], term = _number(term.text), value, Term(own)
                if own != name:
                    self.notices[
                        f"{name} is set more than once, so it becomes several numbered variables"
                    ] = None
            scope[name] = term
        return scope

    def _term(self, given: object, scope: _Scope, where: str) -> Term:
        """What cannot be read gets a question mark, which is a fault on its node."""
        try:
            return translate("" if given is None else str(given), scope)
        except ValueError as error:
            self.notices[f"{where}, {quote(_line(given))}, cannot be read: {error}"] = None
            return Term(f"? {_line(given)}")

    def _field(self, given: object, scope: _Scope, where: str) -> str:
        return self._term(given, scope, where).text

    def _score(self, payoffs: list[Term]) -> str:
        used = [(i, term) for i, term in enumerate(payoffs) if self._signs[i] and term.text != "0"]
        if len(used) == 1 and self._signs[used[0][0]] > 0 and not self._weight:
            return used[0][1].text
        return (
            " ".join(
                f"{'+-'[self._signs[i] < 0]} {self._weight * (not i)}{term.within(9)}" for i, term in used
            ).removeprefix("+ ")
            or "0"
        )

    def _branch(self, edge: dict[str, Any], label: str, key: str, scope: _Scope) -> dict[str, Any]:
        given = edge.get("payoff", 0)
        payoffs = [
            self._term(each, scope, f"the payoff of {quote(label)}")
            for each in (*(given if isinstance(given, list) else [given]), 0, 0)[:2]
        ]
        if any(term.text != "0" for term, sign in zip(payoffs, self._signs, strict=True) if not sign):
            self.notices[
                "only the criterion that its rule uses is carried over, and not the other payoff"
            ] = None
        value = next((term.text for term in payoffs if term.text.startswith("?")), self._score(payoffs))
        branch: dict[str, Any] = {"label": label, **({"value": _number(value)} if value != "0" else {})}
        if key == "chance":
            p = edge.get("probability")
            branch["p"] = (
                "#"
                if _line(p) == "#"
                else _number(self._field(p, scope, f"the probability of {quote(label)}"))
            )
        return branch

    def tree(self, root: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The tree, and its view's settings."""
        nodes: dict[str, Any] = {}
        named, closed, top = _Names(" "), [], dict[str, Any]()
        queue = [(root, top, self.scope, "")]
        for node, branch, outer, path in queue:
            key = _part(node, "type", str)
            if key not in ("decision", "chance", "terminal"):
                raise Fault((), f"this is not a SilverDecisions file: a node has the type {quote(key)}")
            if key == "terminal":
                branch.update({"note": name} if (name := _line(node.get("name"))) else {})
                continue
            branch["to"] = name = named(_line(node.get("name")) or key)
            scope, labelled, nodes[name] = self._run(node, outer), _Names(" "), {key: []}
            closed += [path] * bool(node.get("folded"))
            for i, edge in enumerate(_part(node, "childEdges", list)):
                child, given = _part(edge, "childNode", dict), _line(edge.get("name"))
                if (label := labelled(given or f"branch {i + 1}")) != given:
                    self.notices["labels that were empty or repeated are numbered"] = None
                nodes[name][key].append(made := self._branch(edge, label, key, scope))
                queue.append((child, made, scope, f"{path}/{i}".lstrip("/")))
        nodes = nodes or {"end": {"chance": [{"label": "end", "p": 1}]}}
        tree = {"root": next(iter(nodes)), **({"rule": self.rule} if self.rule else {}), "nodes": nodes}
        has_names = any(_line(node.get("name")) for node, *_ in queue if node["type"] != "terminal")
        return tree, {**({"closed": closed} if closed else {}), **({"names": True} if has_names else {})}


def _saved(value: object) -> float:
    """math.js may have saved a fraction."""
    try:
        if isinstance(value, dict):
            return float(value.get("s", 1)) * float(value["n"]) / float(value["d"])
        return float(value) if isinstance(value, int | float | str) else math.nan
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return math.nan


def convert(text: str) -> tuple[Scenario, ViewState]:
    """Raises Fault if it is no such file. An invalid tree is kept, with its faults."""
    try:
        saved = json.loads(re.sub(_LONE_SURROGATE, lambda match: match[1] or "?", text))
    except (ValueError, RecursionError) as error:
        raise Fault(
            (),
            f"this is not valid JSON: {'it is nested too deeply' if isinstance(error, RecursionError) else error}",
        ) from None
    data = _part(saved, "data", dict) or ({"trees": [saved]} if "childEdges" in saved else saved)
    if "trees" not in data:
        raise Fault((), "this is not a SilverDecisions file: it has no trees")
    reader = _Reader(saved, data)
    trees = {str(i + 1): reader.tree(root) for i, root in enumerate(_part(data, "trees", list))}
    texts = [
        _part(saved, "description", str),
        *(_part(each, "value", str) for each in _part(data, "texts", list)),
    ]
    notices = list(reader.notices) + ["the settings of its sensitivity analysis are not carried over"] * bool(
        saved.get("sensitivityAnalysis")
    )
    notices[20:] = [f"there are {len(notices) - 20} more notices"] * (len(notices) > 20)
    remarks = "From SilverDecisions:\n\n" + "\n".join(
        f"- `{notice.replace('`', chr(39))}`" if "*" in notice else f"- {notice}" for notice in notices
    )
    notes = "\n\n".join(
        text.strip().replace("\n", "  \n") for text in (*texts, remarks * bool(notices)) if text.strip()
    )
    given = {
        "title": _line(saved.get("title")),
        "notes": notes,
        "variables": reader.variables,
        "notices": notices,
    }
    scenario = Scenario.of(
        {
            "format": FORMAT,
            **{key: value for key, value in given.items() if value},
            "trees": {name: tree for name, (tree, _) in trees.items()},
        }
    )
    return scenario, ViewState(
        selected="trees.1" * bool(trees),
        items={f"trees.{name}": view for name, (_, view) in trees.items() if view},
    )
