"""Measurements from a column, and the criteria and random draws of SilverDecisions files."""

import json

import numpy as np
import pytest
from scipy import stats

from sodesk.files.silverdecisions import convert, with_amounts
from sodesk.files.tables import Sheet
from sodesk.files.tables.measurements import columns_of, read_column
from sodesk.scenario.amounts.compile import joint_of
from sodesk.scenario.check import faults
from sodesk.scenario.variables.formulas import variables_of


@pytest.mark.parametrize(
    ("text", "values", "notice"),
    [
        ("4.5\n5\n\n-6e1\n", [4.5, 5, -60], ""),
        ("weight\n4,5\n5,25\n6\n", [4.5, 5.25, 6], "weight"),
        ("1,200\n950\n12,300\n", [1200, 950, 12300], ""),
        ("run,cost\n1,40\n2,45\n3,61\n", [40, 45, 61], ""),
        ('site,cost\nnorth,"$1,200"\nsouth,($300)\neast,n/a\nTotal,$900\n', [1200, -300], "row 5"),
        ("site;cost\nnorth;1.200,50\nsouth;1.300\n", [1200.5, 1300], "decimal marks"),
        ("site\tcost\nnorth\t3\nsouth\t5\nwest\t1\nAverage\t3\n", [3, 5, 1], "summary"),
        ("3\n5\n1\n9\n18\n", [3, 5, 1, 9], "total"),
        ("nan\n2\ninf\n1e999\n3\n", [2, 3], "not a number"),
    ],
)
def test_a_column_is_read_and_whatever_is_left_out_is_named(text, values, notice):
    sheet = Sheet("data", "data", text)
    measured = read_column(sheet, columns_of(sheet, "")[0], "")
    assert measured.values == values
    assert notice in " ".join(measured.notices) if notice else not measured.notices


def file_of(payoff, code="", **top):
    edge = {"name": "go", "payoff": payoff, "childNode": {"type": "terminal"}}
    data = {"code": code, "payoffNames": ["Cost", "Effect"], "defaultCriterion1Weight": 3}
    return json.dumps({"data": {**data, "trees": [{"type": "decision", "childEdges": [edge]}]}, **top})


@pytest.mark.parametrize(
    ("payoff", "rule", "criteria", "value"),
    [
        ([5, 2], "min-max", {"Cost": "-weight", "Effect": 1}, {"Cost": 5, "Effect": 2}),
        ([5, 2], "expected-value-maximization", {"Cost": 1, "Effect": 0}, {"Cost": 5, "Effect": 2}),
        ([5, 0], "expected-value-maximization", {}, 5),
    ],
)
def test_two_criteria_are_kept_apart(payoff, rule, criteria, value):
    tree = convert(file_of(payoff, rule=rule))[0].trees["1"]
    assert (tree.criteria, tree.nodes["decision"].decision[0].value) == (criteria, value)


@pytest.mark.parametrize(
    ("call", "law"),
    [
        ("random()", stats.uniform()),
        ("random(k)", stats.uniform(0, 3)),
        ("10 - 2 * Uniform(1, k)", stats.uniform(4, 4)),
        ("Normal(-1, k)", stats.norm(-1, 3)),
        ("LogNormal(-1, 0.5)", stats.lognorm(0.5, scale=np.exp(-1))),
        ("Exponential(k)", stats.expon(scale=3)),
        ("Gamma(2, k)", stats.gamma(2, scale=3)),
        ("Erlang(4, 2)", stats.gamma(4, scale=0.5)),
        ("Triangular(0, 10, k)", stats.triang(0.3, 0, 10)),
        ("Trapezoidal(1, 11, k, 7)", stats.trapezoid(0.2, 0.6, 1, 10)),
        ("Pareto(5, k)", stats.pareto(5, scale=3)),
        ("Weibull(2, k)", stats.weibull_min(2, scale=3)),
        ("Loglogistic(5, k)", stats.fisk(5, scale=3)),
        ("1 + Bernoulli(0.3)", stats.bernoulli(0.3, loc=1)),
        ("Geometric(0.3)", stats.geom(0.3, loc=-1)),
        ("Binomial(7, 0.4)", stats.binom(7, 0.4)),
        ("Poisson(k)", stats.poisson(3)),
        ("randomInt(2, 9)", stats.randint(2, 9)),
        ("pickRandom([2, k, 4])", stats.randint(2, 5)),
    ],
)
def test_a_draw_becomes_an_amount_with_its_distribution(call, law):
    scenario = with_amounts(file_of(["x", 0], f"k = 3\nx = {call}"))
    (name,) = scenario.amounts
    values = joint_of(scenario, [name]).marginals[0].quantile((np.arange(2000) + 0.5) / 2000)
    drawn = variables_of(scenario).following({name: values})("x")
    levels = [0.06, 0.31, 0.52, 0.94]
    assert np.quantile(drawn, levels) == pytest.approx(law.ppf(levels), rel=0.01, abs=0.01)
    assert not list(faults(scenario))


def test_a_draw_about_another_and_one_in_a_field_are_draws_of_their_own():
    scenario = with_amounts(file_of(["y + Uniform(0, 1)", 0], "x = Normal(5, 3)\ny = Normal(x, 4)"))
    assert list(scenario.amounts) == ["x", "y_draw", "draw"]
    assert scenario.variables["y"] == "x + 4 * y_draw"
    assert with_amounts(file_of([1, 0], "x = Poisson(900)")) is None
