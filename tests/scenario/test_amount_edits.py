"""Typed ranges, the faults of amounts, and formulas that follow what they name."""

import re

import pytest

import sodesk
from sodesk.scenario import items
from sodesk.scenario.amounts import correlation_edits, edits
from sodesk.scenario.amounts.compile import compile_amount, joint_of
from sodesk.scenario.amounts.typed_ranges import set_variable, with_amounts
from sodesk.scenario.beliefs.edits import rename_outcome
from sodesk.scenario.check import faults
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault, Unclear
from sodesk.scenario.lessons.steps import needed_by
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees import subtrees
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.variables.typed import Marks, TypedRange, read_typed

PAYOFF = ("trees", "t", "nodes", "pick", "decision", 0, "value")


def scenario_of(value=1, **sections):
    nodes = {"pick": {"decision": [{"label": "Open shop", "value": value}, {"label": "wait"}]}}
    return Scenario.of({"format": 1, "trees": {"t": {"root": "pick", "nodes": nodes}}, **sections})


def typed(text, unit=""):
    return read_typed(text, Marks(), unit)


def payoff(scenario):
    return scenario.trees["t"].nodes["pick"].decision[0].value


@pytest.mark.parametrize(
    ("text", "formula", "amount"),
    [
        ("400 to 900", "open_shop_payoff", {"family": "lognormal", "between": (400, 900)}),
        ("$2m to $9m", "open_shop_payoff", {"family": "lognormal", "between": (2e6, 9e6), "unit": "$"}),
        ("€2 to 9m", "open_shop_payoff", {"family": "lognormal", "between": (2e6, 9e6), "unit": "€"}),
        ("500 to 2k", "open_shop_payoff", {"family": "lognormal", "between": (500, 2000)}),
        ("3 to 5 days", "open_shop_payoff", {"family": "lognormal", "between": (3, 5), "unit": "days"}),
        ("0 to 50", "open_shop_payoff", {"family": "gamma", "between": (0, 50)}),
        ("0% to 4%", "open_shop_payoff", {"family": "beta", "between": (0, 0.04)}),
        ("0 to 100%", "open_shop_payoff", {"family": "uniform", "low": 0, "high": 1}),
        ("-1,500 to 9,000", "open_shop_payoff", {"family": "normal", "between": (-1500, 9000)}),
        ("-400 to -900", "-open_shop_cost", {"family": "lognormal", "between": (400, 900)}),
        ("-900 to -400", "-open_shop_cost", {"family": "lognormal", "between": (400, 900)}),
        ("400, 520, 900", "open_shop_payoff", {"family": "pert", "low": 400, "likely": 520, "high": 900}),
        ("400 to 900, likely 520", "open_shop_payoff", {"family": "pert", "low": 400, "likely": 520, "high": 900}),
        ("1,000, 1,500, 4,000", "open_shop_payoff", {"family": "pert", "low": 1000, "likely": 1500, "high": 4000}),
    ],
)  # fmt: skip
def test_a_typed_range_becomes_an_amount_that_keeps_its_sign(text, formula, amount):
    after = with_amounts(scenario_of(), [put(PAYOFF, typed(text))])
    assert payoff(after) == formula
    assert after.amounts[formula.removeprefix("-")].plain() == amount
    assert not list(faults(after))


def test_three_numbers_are_never_taken_for_one_nor_one_for_three():
    assert all(type(typed(text)) is Unclear for text in ("50,100,200", "100,100,200", "40,52,90"))
    assert (
        isinstance(typed("400,520,900"), Unclear)
        and "400520900, or 400, 520, 900" in typed("400,520,900").reason
    )
    assert [typed(text) for text in ("$400,520,900", "1,250,000", "900,520,400")] == [
        400520900,
        1250000,
        900520400,
    ]
    assert not any(
        isinstance(typed(text), TypedRange) for text in ("min(1, 2, 3)", "400, 900", "a to b", "400-900")
    )
    assert read_typed("1,5; 2,5; 4", Marks(",", ".")).numbers == (1.5, 2.5, 4)
    assert typed("0% to 4%", "%").numbers == (0, 4)


def test_a_range_typed_again_changes_the_branchs_own_amount_and_no_shared_one():
    first = with_amounts(scenario_of(), [put(PAYOFF, typed("400 to 900"))])
    first = apply(first, edits.measure(first, "open_shop_payoff", [500], 50))
    second = with_amounts(first, [put(PAYOFF, typed("1, 2, 6"))])
    assert list(second.amounts) == ["open_shop_payoff"] and second.amounts[
        "open_shop_payoff"
    ].observations == (500,)
    assert payoff(with_amounts(first, [put(PAYOFF, typed("-9 to -4"))])) == "-open_shop_cost"
    shared = apply(first, [put(("variables", "twice"), "2 * open_shop_payoff")])
    third = with_amounts(shared, [put(PAYOFF, typed("1 to 2"))])
    assert payoff(third) == "open_shop_payoff_2" and third.amounts["open_shop_payoff"].between == (400, 900)


def test_a_range_for_one_criterion_is_named_after_it():
    scenario = apply(scenario_of({"cost": 1}), [put(("trees", "t", "criteria"), {"cost": -1, "qaly": 9})])
    after = with_amounts(scenario, [put(PAYOFF, {"cost": 1, "qaly": typed("2 to 3")})])
    assert payoff(after) == {"cost": 1, "qaly": "open_shop_qaly"}


def test_a_variable_turns_into_an_amount_and_back():
    scenario = scenario_of("rate", variables={"rate": 3})
    after = apply(scenario, set_variable(scenario, "rate", typed("0.3 to 0.8")))
    assert not after.variables and after.amounts["rate"].family == "beta"
    back = apply(after, set_variable(after, "rate", 3))
    assert (back.variables, back.amounts) == ({"rate": 3}, {})


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (PAYOFF, "900 to 400", "type 400 to 900"),
        (PAYOFF, "400, 950, 900", "must be from 400 to 900"),
        (("trees", "t", "start"), "1 to 2", "may stand only in"),
    ],
)
def test_a_range_that_cannot_be_is_refused(path, text, message):
    with pytest.raises(Fault, match=message):
        with_amounts(scenario_of(), [put(path, typed(text))])


NORMALS = {name: {"mean": 0, "sd": 1} for name in "abc"}


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"amounts": {"x": {"family": "lognormal", "between": [-1, 4]}}}, "amounts.x.between: .*cannot be negative.*normal"),
        ({"amounts": {"x": {"family": "beta", "mean": 0.5, "sd": 0.6}}}, "amounts.x.sd: .*below 0.5"),
        ({"amounts": {"x": {"between": [1, 2], "sure": 90}}}, "amounts.x.sure: .*0.9 is for 90%"),
        ({"amounts": {"x": {"between": [1, 2], "mean": 3}}}, "remove mean"),
        ({"amounts": {"x": {"between": [1, 2], "observations": [1]}}}, "measurements need noise"),
        ({"amounts": {"x": {"mean": 1, "sd": 1}}, "variables": {"x": 1}}, "a variable has the name"),
        ({"amounts": {**NORMALS, "x": {"mean": "a", "sd": 1}}}, 'amounts.x.mean: "a" is uncertain'),
        ({"amounts": NORMALS, "variables": {"v": "a"}, "utilities": {"u": {"curve": "x + v"}}}, '"v" depends on "a"'),
        ({"amounts": {"e": NORMALS["a"]}, "beliefs": {"b": {"outcomes": [1, 2], "values": ["e", 0]}}}, '"e" is uncertain'),
        ({"variables": {"v": "chance('con', 'h')"}, "beliefs": {"coin": {"outcomes": ["h", "t"]}}}, 'did you mean "coin"'),
        ({"variables": {"v": "chance(coin, h)"}}, "in quotes"),
        ({"amounts": NORMALS, "correlations": {"k": {"amounts": ["a", "b", "c"], "value": -0.8}}}, "from -0.5 to 1"),
        (
            {"amounts": NORMALS, "correlations": {"k": {"amounts": ["a", "b"], "value": 0.8}, "m": {"amounts": ["b", "c"], "value": 0.8}}},
            'correlations.m.value: .*together with "k".*from -0.6 to 0.6',
        ),
        (
            {"amounts": {**NORMALS, "g": {"family": "gamma", "mean": 1, "sd": 1}}, "correlations": {"k": {"amounts": ["a", "g"]}}},
            "only normal amounts",
        ),
    ],
)  # fmt: skip
def test_a_fault_has_its_place_and_says_what_to_type(sections, message):
    assert re.search(message, str(next(faults(scenario_of(**sections)))))


def test_any_numbers_give_a_fault_or_a_finite_posterior():
    sizes = [-1e100, -1, 0, 1e-200, 1e-9, 0.5, 1, 1 + 1e-12, 7, 1e100]
    for family in ("normal", "lognormal", "gamma", "beta", "triangular"):
        for a, b in ((a, b) for a in sizes for b in sizes if a < b):
            ways = [{"between": [a, b]}, {"mean": a, "sd": b}, {"mean": b, "sd": a}]
            for way in [{"low": a, "likely": b, "high": b}] if family == "triangular" else ways:
                amount = {"family": family, **way, "noise": abs(b) or 1, "observations": [a]}
                try:
                    posterior = compile_amount(Scenario.of({"amounts": {"x": amount}}), "x").posterior
                except Fault:
                    continue
                low, high = posterior.interval()
                assert -1e102 < low <= high < 1e102 and 0 < posterior.sd < 1e102, amount


def linked_scenario():
    return scenario_of(
        "a + p",
        variables={"p": 'chance( "it\'s", "a" ) * expit(logit(0.5))'},
        beliefs={"it's": {"outcomes": ["a", "b"]}},
        amounts=NORMALS,
        correlations={"k": {"amounts": ["a", "b", "c"], "value": 0.3}},
    )


def test_formulas_studies_and_correlations_follow_renames():
    scenario = apply(linked_scenario(), [put(("trees", "t", "studies"), {"s": ["a", "it's"]})])
    scenario = apply(scenario, items.rename(scenario, "amounts", "a", "gain"))
    assert payoff(scenario) == "gain + p" and '"a"' in scenario.variables["p"]
    scenario = apply(scenario, items.rename(scenario, "beliefs", "it's", "coin"))
    scenario = apply(scenario, rename_outcome(scenario, "coin", 0, "heads"))
    assert scenario.variables["p"].startswith("chance('coin', 'heads') *")
    assert scenario.trees["t"].studies == {"s": ("gain", "coin")}
    assert scenario.correlations["k"].amounts[0] == "gain"
    with pytest.raises(Fault, match="taken"):
        items.rename(scenario, "amounts", "gain", "coin")


def test_amounts_are_duplicated_deleted_and_needed_with_what_belongs_to_them():
    scenario = linked_scenario()
    copies = apply(scenario, items.duplicate(scenario, [("amounts", "a"), ("trees", "t")]).edits)
    assert copies.trees["t copy"].nodes["pick"].decision[0].value == "a_copy + p"
    assert (
        items.left_wanting(scenario, [("amounts", "a")])
        == items.left_wanting(scenario, [("beliefs", "it's")])
        == ["t"]
    )
    assert apply(scenario, items.delete(scenario, [("amounts", "b")])).correlations["k"].amounts == ("a", "c")
    assert {("amounts", "c"), ("correlations", "k"), ("beliefs", "it's")} < set(
        needed_by(scenario, ("trees", "t"))
    )


def test_a_subtree_brings_its_amounts_to_a_scenario_where_their_names_are_taken():
    text = subtrees.copied(Place(linked_scenario(), "t"), "one")
    there = scenario_of(variables={"a": 5}, amounts={"p": {"mean": 9, "sd": 1}})
    after = apply(there, subtrees.paste(Place(there, "t"), text, "another"))
    assert after.correlations["k"].amounts == ("a_2", "b", "c")
    assert sodesk.evaluate(sodesk.from_dict(after.plain())).get("trees", "t", "value")[
        "value"
    ] == pytest.approx(0.25, abs=1e-3)


def test_one_pair_of_a_larger_correlation_can_be_changed_alone():
    scenario = linked_scenario()
    after = apply(scenario, correlation_edits.correlate(scenario, "a", "c", -0.2))
    assert joint_of(after, "abc").correlation.tolist() == [[1, 0.3, -0.2], [0.3, 1, 0.3], [-0.2, 0.3, 1]]


@pytest.mark.parametrize("way", ["moments", "likely", "bounds"])
def test_an_amount_given_another_way_and_back_stays_near(way):
    scenario = scenario_of(amounts={"x": {"family": "lognormal", "between": [400, 900], "unit": "$"}})
    for step in (way, "range"):
        scenario = apply(scenario, edits.give_in_way(scenario, "x", step))
    assert scenario.amounts["x"].between == pytest.approx((400, 900), rel=0.01 if way == "moments" else 0.22)
    assert (scenario.amounts["x"].family, scenario.amounts["x"].unit) == ("lognormal", "$")
