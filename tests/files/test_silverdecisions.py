import json
import math

import pytest

import sodesk
from sodesk.files import scenarios
from sodesk.files.mathjs import Term, translate
from sodesk.scenario.expressions import parse

END = {"type": "terminal", "childEdges": []}


def node(kind, *edges, **more):
    keys = ("name", "payoff", "probability", "childNode")
    return {
        "type": kind,
        "childEdges": [{"childNode": END, **dict(zip(keys, edge, strict=False))} for edge in edges],
        **more,
    }


@pytest.fixture
def saved(tmp_path):
    def write(*trees, data=None, **top):
        (path := tmp_path / "tree.json").write_text(
            json.dumps({"data": {"trees": trees, **(data or {})}, **top})
        )
        return path

    return write


def value(path, tree="1"):
    return sodesk.evaluate(sodesk.load(path)).get("trees", tree, "value")["value"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1 1/2", 1.5), ("-1 1/2", -1.5), ("2a", 6), ("1/2a", 1.5), ("6 / a a", 2 / 3), ("2(a + 1)", 8), ("(a)(2)", 6),
        ("10%", 0.1), ("10% + 1", 1.1), ("7 % 4", 3), ("7 mod a", 1), ("-a^2", -9), ("2^-1", 0.5), ("2^a^2", 512), ("(2^a)^2", 64),
        ("a - (1 - 2)", 4), ("12 / (a * 2)", 2), ("a > 2 ? 5 : 6", 5), ("a < 2 ? 5 : a == 3 ? 7 : 8", 7), ("a and not 0", 1),
        ("log(8, 2)", 3), ("round(2.567, 2)", 2.57), ("round(-2.5)", -3), ("a!", 6), ("combinations(5, 2)", 10),
        ("mean(1, 2, 6)", 3), ("pow(1 + 1, a)", 8), ("e^2 # why", math.e**2), ("cos(pi)", -1), ("1e2", 100),
        ("100 + 10%", 110), ("200-10%", 180), ("ceil(0.07*100)", 7), ("floor(4.35*100)", 435), ("0.1 + 0.2 == 0.3 ? 1 : 0", 1),
        ("4 < a < 5", 0), ("1 < a < 5", 1), ("0.1(6)", 1 / 6), ("round(1.005, 2)", 1.01), ("mod(-7, 3)", 2), ("max([1, a])", 3), (".5", 0.5),
    ],
)  # fmt: skip
def test_expressions(text, wanted):
    assert parse(translate(text, {"a": Term("a")}).text)({"a": 3.0}.get) == pytest.approx(wanted)


def test_code_has_scopes_functions_and_saved_draws(saved):
    inner = node("chance", ("w", "f(k)", "p"), ("l", "k", "#"), code="k = k + 1; f(x) = x^2 * k")
    root = node("chance", ("a", 0, "1/2", inner), ("b", "k", "#"))
    path = saved(root, data={"code": "k = 1\nk = 2k # again\np = random()", "expressionScope": {"p": 0.25}})
    assert value(path) == pytest.approx((0.25 * 27 + 0.75 * 3) / 2 + 2 / 2)
    assert any(
        "draw that was saved" in notice for notice in sodesk.evaluate(sodesk.load(path)).get("notices")
    )


@pytest.mark.parametrize(
    ("top", "weight", "wanted"),
    [
        ({}, 1, 4), ({"viewMode": "criterion2"}, 1, 7), ({"rule": "expected-value-minimization"}, 1, 1), ({"rule": "mini-min"}, 1, 1),
        ({"rule": "max-max"}, "2", 10), ({"rule": "min-max"}, 3, 4), ({"rule": "min-min"}, 1, -6), ({"rule": "min-max"}, "Infinity", -1),
    ],
)  # fmt: skip
def test_rules_and_criteria(saved, top, weight, wanted):
    root = node("decision", ("a", ["3 + 1", 2]), ("b", [1, "8 - 1"]))
    assert value(saved(root, data={"defaultCriterion1Weight": weight}, **top)) == wanted


def test_every_invalid_tree_is_named_and_still_opens(saved):
    trees = node("decision"), END, node("chance", *[("x", 1, "0.333")] * 3), node("decision", ("a", [1, ""]))
    with pytest.raises(sodesk.ScenarioError, match=r"trees.1.*one branch.*trees.3.*0.999.*trees.4"):
        sodesk.load(path := saved(*trees))
    assert len(scenarios.read(path).scenario.trees) == 4 and value(saved(END)) == 0


def test_an_error_in_code_matters_only_where_a_variable_is_missed(saved):
    code = {"code": "z = a = 3 -\n 2\nbig = 1 / 0\nnothing\na = 5\nc = 3"}
    assert value(saved(node("decision", ("x", "a")), data=code)) == 1
    with pytest.raises(sodesk.ScenarioError, match="c"):
        sodesk.load(saved(node("decision", ("x", "c")), data=code))


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"data": 3}', '{"trees": [1]}', '{"trees": [{"type": "x"}]}', "[" * 10**5]
)
def test_what_is_no_such_file_is_refused(tmp_path, text):
    (path := tmp_path / "x.json").write_text(text)
    with pytest.raises(sodesk.ScenarioError, match=r"not (valid JSON|a SilverDecisions file)"):
        sodesk.load(path)
