import json
import math
import shutil
from pathlib import Path

import pytest

import sodesk
from sodesk.files import scenarios
from sodesk.files.silverdecisions import convert
from sodesk.scenario.faults import Fault
from sodesk.scenario.variables.formulas import Variables

FAULTS = Path(__file__).parents[1] / "faults"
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
        ("100+(10%)", 100.1), ("a*1/2a", 4.5), ("-1/2a", -1 / 6), ("2 * 7 % 4", 6), ("1:4", 0.25), ("min(a, Infinity)", 3),
        ("a < Infinity ? 1 : 2", 1), ("LN2", math.log(2)), ("[5, 6][2]", 6),
    ],
)  # fmt: skip
def test_expressions_stay_formulas(saved, text, wanted):
    path = saved(node("decision", ("x", text)), data={"code": "a = 3"})
    assert value(path) == pytest.approx(wanted)
    assert not sodesk.load(path).notices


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


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("y = 10\nk = LN2\ny = 100", 100),
        ("y = 10\nk = Infinity\ny = 100", 100),
        ("y = 10\nk = 'a; b # c'\ny = 100", 100),
        ("y = 10\nk = misspelt\ny = 100", 10),
        ("y = 0.3(1000)", 300),
        ("costs = [10, 20, 60]\ny = mean(costs) + costs[1]", 40),
    ],
)
def test_code_runs_as_far_as_in_mathjs(saved, code, wanted):
    assert value(saved(node("decision", ("x", "y")), data={"code": code})) == pytest.approx(wanted)


def test_code_that_may_have_stopped_takes_saved_values_or_is_a_fault(saved):
    root = node("decision", ("x", "y"))
    code = "y = 10\nk = mad(1, 2, 4)\ny = 100"
    assert value(saved(root, data={"code": code, "expressionScope": {"y": 100, "k": 1}})) == 100
    assert value(saved(root, data={"code": code, "expressionScope": {"y": 10}})) == 10
    with pytest.raises(sodesk.ScenarioError, match="could not be carried over"):
        sodesk.load(saved(root, data={"code": code}))


def test_syntax_that_we_cannot_judge_puts_its_whole_block_in_doubt(saved):
    root = node("decision", ("x", "y"), code="y = 100\nmisspelt\nz = {", expressionScope={"y": 10})
    assert value(saved(root, data={"code": "y = 10"})) == 10


def test_what_no_formula_of_ours_gives_is_kept_as_a_number_with_a_notice(saved):
    path = saved(node("decision", ("x", "median(a, 1, 7)")), data={"code": "a = 3"})
    assert value(path) == 3
    assert "kept as a number" in sodesk.load(path).notices[0]


def test_functions_that_double_their_work_are_given_up(saved):
    doubling = [f"f{i + 1}(x) = first(f{i}(x), f{i}(x))" for i in range(60)]
    code = "\n".join(["first(x, y) = 1", "f0(x) = x", *doubling])
    with pytest.raises(sodesk.ScenarioError, match="could not be carried over"):
        sodesk.load(saved(node("decision", ("x", "f60(1)")), data={"code": code}))


@pytest.mark.parametrize(
    ("name", "branch_a"), [("implicit-product", 3), ("bracketed-percent", 100.1), ("named-constant", 100)]
)
def test_files_that_were_once_misread(name, branch_a):
    results = sodesk.evaluate(sodesk.load(FAULTS / f"{name}.json"))
    assert results.get("trees", "1", "options", "A")["value"] == pytest.approx(branch_a)


def test_a_random_field_takes_the_draw_that_was_saved(saved):
    assert value(FAULTS / "random-in-field.json") == 4.0005
    root = node("chance", ("win", "Normal(0, 9)", "random()"), ("lose", 0, "#"))
    root["childEdges"][0]["computed"] = {"payoff": ["-7 1/2", "0"], "probability": "2/5"}
    assert value(saved(root)) == pytest.approx(-3)
    with pytest.raises(sodesk.ScenarioError, match="could not be carried over"):
        sodesk.load(saved(node("decision", ("x", "random()"))))


def test_a_tree_saved_as_txt_opens_and_is_never_overwritten(tmp_path):
    path = shutil.copy(FAULTS / "tree-saved-as.txt", tmp_path)
    assert value(path) == 5
    source = scenarios.read(path)
    with pytest.raises(sodesk.ScenarioError, match="never over"):
        scenarios.save(source, source.scenario, source.view, Path(path))


def test_a_seeded_sample_agrees_with_the_real_engine():
    """The answers are those of sd-computations 0.6.1, on math.js 9.5.0. Ours may be a fault, but never another number."""
    sample = json.loads(Path(__file__).with_name("mathjs_answers.json").read_text(encoding="utf-8"))
    faults = []
    for code, inner_code, field, answer in sample["cases"]:
        root = node("decision", ("x", field), code=inner_code)
        scenario, _ = convert(json.dumps({"trees": [root], "code": f"{sample['code']}\n{code}"}))
        given = scenario.plain()["trees"]["1"]["nodes"]["decision"]["decision"][0].get("value", 0)
        try:
            ours = Variables(scenario.variables).number(given, ())
        except Fault:
            faults.append(field)
        else:
            assert ours == pytest.approx(answer, rel=1e-8), (code, inner_code, field)
    assert len(faults) < 0.05 * len(sample["cases"])
