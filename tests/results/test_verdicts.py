"""What the window says of awkward trees and runs, against answers that can be seen by inspection."""

import numpy as np
import pytest
import scipy.stats

from sodesk import words
from sodesk.pages.beliefs import derivations
from sodesk.pages.information.information import ranking_verdict
from sodesk.pages.information.sample_size import SAMPLE_SIZE, SampleSizeSettings
from sodesk.pages.information.subjects import event_name
from sodesk.pages.trees import verdict as tree_verdict
from sodesk.pages.trees.policy import dominance_sentences, options_table
from sodesk.pages.trees.sensitivity.sentences import tornado_verdict
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.results.figures import NoFigure
from sodesk.results.information import prices, stopping
from sodesk.results.information.ranking import ranking
from sodesk.results.runs import bandit
from sodesk.results.runs.run import analyse_run
from sodesk.results.trees import sensitivity
from sodesk.results.trees.risk import Risks
from sodesk.results.trees.sweep import Sweep
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.compile import compile_tree
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.subtrees import copied, paste
from sodesk.scenario.variables.edits import rename_variable
from tests.reference import scenario_of
from tests.run_maps import map_of


def choice(options, tree=(), **sections):
    """Each option is a sure value, a list of (chance, value), or a belief's name and then its values."""
    nodes = {"root": {"decision": []}}
    for label, option in options.items():
        if isinstance(option, list):
            nodes[label] = {
                "chance": [{"label": str(i), "p": p, "value": x} for i, (p, x) in enumerate(option)]
            }
        elif isinstance(option, tuple):
            branches = [{"label": name, "value": x} for name, x in zip("wl", option[1:], strict=True)]
            nodes[label] = {"belief": option[0], "chance": branches}
        nodes["root"]["decision"].append(
            {"label": label, **({"to": label} if label in nodes else {"value": option})}
        )
    return scenario_of(trees={"t": {"root": "root", "nodes": nodes, **dict(tree)}}, **sections)


def belief(**keys):
    return {"b": {"outcomes": ["w", "l"], **keys}}


def tornado(scenario):
    sweep = Sweep(scenario, "t")
    found = sensitivity.tornado(sweep, {each: sensitivity.usual_range(each, True) for each in sweep.inputs})
    return list(found.swings.values()), tornado_verdict(sweep, found)


def risks(*arguments, **sections):
    return Risks(compile_tree(choice(*arguments, **sections), "t"))


@pytest.mark.parametrize("formula", ["100 / (x - 2)", "(x - 1.5) / sqrt((x - 1) * (x - 2))"])
def test_a_switch_is_found_across_a_fault(formula):
    sweep = Sweep(choice({"A": formula, "B": 0}, variables={"x": 4}), "t")
    assert sensitivity.one_way(sweep, sweep.inputs[0], (0, 8)).switches == [(2, 1, 0)]


def test_a_sweep_has_no_figure_where_typing_the_setting_would_be_a_fault():
    bet = {"bet": [(0, -100), ("#", 10)], "keep": 0}
    sweep = Sweep(choice(bet, {"utility": "u", "start": 100}, utilities={"u": {"curve": "log(x)"}}), "t")
    worths = sweep.worths({sweep.inputs[0]: np.array([0, 0.5])})[-1]
    assert worths == pytest.approx([np.log(110), np.nan], nan_ok=True)
    sweep = Sweep(choice({"A": [("p", 5), ("#", 2)], "B": 1}, {"rule": "maximin"}, variables={"p": 0.5}), "t")
    assert sweep.worths({sweep.inputs[0]: np.array([1.0, 2])})[-1] == pytest.approx([2, np.nan], nan_ok=True)


def test_a_tornado_sees_a_peak_inside_a_range_and_says_when_nothing_matters():
    swings, _ = tornado(choice({"A": "100 - 10 * (x - 10)^2 + k", "B": 0}, variables={"k": 1, "x": 10}))
    assert [(*swing.ends, *swing.worths) for swing in swings] == [(8, 10, 61, 101), (0.8, 1.2, 100.8, 101.2)]
    assert tornado(choice({"A": 10, "B": "x"}, variables={"x": 2}))[1].startswith("No one input moves")


@pytest.mark.parametrize("vast", [-1e12, -1e15, -1e90])
def test_one_vast_payoff_leaves_the_other_ends_alone(vast):
    found = risks({"safe": 3.4, "bet": [(0.5, 4.4), (0.4, 2.6), (0.1, vast)], "never": vast})
    assert [each.ends.tolist() for each in found.profiles] == [[3.4], [vast, 2.6, 4.4], [vast]]


def test_merged_ends_keep_their_shape_beside_a_far_one():
    ends = [-1e12, *range(1, 6000)]
    profile = risks({"A": [(1 / 6000, end) for end in ends]}).profiles[0]
    assert len(profile.ends) <= 4000 and profile.ends[[0, -1]].tolist() == [-1e12, 5999]
    assert [profile.probabilities[profile.ends <= x].sum() for x in (600, 3000)] == pytest.approx(
        [0.1, 0.5], abs=0.002
    )


def test_a_rare_end_counts_in_dominance():
    assert not dominance_sentences(risks({"A": [(1e-18, -1e9), ("#", 1)], "B": 0}))
    assert not dominance_sentences(risks({"A": [(1e-18, 1e30), ("#", -1)], "B": 0}))
    assert "avoids risk" in dominance_sentences(risks({"A": [(0.3, 7), (0.7, -3)], "B": 0}))[0]


def test_one_end_after_a_fall_is_not_its_own_sure_value():
    nodes = {
        "root": {"decision": [{"label": "A", "value": -6, "to": "up"}, {"label": "B"}]},
        "up": {"decision": [{"label": "up", "value": 7}]},
    }
    utilities = {"u": {"upper": "x", "lower": "x - 10", "fall_at": -5}}
    scenario = scenario_of(trees={"t": {"root": "root", "nodes": nodes, "utility": "u"}}, utilities=utilities)
    assert [row[-2:] for row in options_table(Risks(compile_tree(scenario, "t"))).rows] == [
        ["-9", "–"],
        ["0", "0"],
    ]


def test_the_worth_of_testing_is_in_money_whatever_is_seen_later():
    def found(seen, follows="total"):
        scenario = choice(
            {"bet": ("b", 100, -80), "no": 0},
            {"utility": "u", "trial_cost": 1},
            beliefs=belief(observations=seen),
            utilities={"u": {"curve": "1 - exp(-x / 200)", "follows": follows}},
        )
        tree = compile_tree(scenario, "t")
        stopping.stopping_advice(tree, "b")
        return stopping.history(tree, "b", 1)

    # Under an exponential utility a price is a difference of sure values. One bets after a win alone.
    without, told = (np.exp([-0.5, 0.4]) @ [p, 1 - p] for p in (1 / 2, 2 / 3))
    price = 200 * np.log(min(without, 1) / (told / 2 + 1 / 2))
    assert found([{"w": 160, "l": 20}]).break_even == pytest.approx([price, 0], rel=0.04)
    with pytest.raises(NoFigure, match="no price"):
        found([], "last")


@pytest.mark.parametrize(("sure", "cost"), [(30.8, 0.2), (44, 0.01), (36.1, 0.001)])
def test_the_best_size_is_found_among_the_teeth_of_a_saw(sure, cost):
    def net(n):
        wins = np.arange(n + 1)
        return (
            scipy.stats.betabinom.pmf(wins, n, 2, 3) @ np.maximum(100 * (2 + wins) / (5 + n), sure) - cost * n
        )

    scenario = choice({"go": ("b", 100, 0), "no": sure}, {"trial_cost": cost}, beliefs=belief(prior=[2, 3]))
    verdict = SAMPLE_SIZE.make(scenario, "t", SampleSizeSettings(sample=1000)).verdict
    assert verdict.startswith(f"Buy {max(range(400), key=net)} observations")


@pytest.mark.parametrize("prior", [{"known": [0.7, 0.3]}, {"prior": [0.7, 0.3]}, {"interval": [0.6, 0.8]}])
def test_a_fair_bet_is_worth_nothing(prior):
    analysis = analyse_belief(scenario_of(beliefs=belief(values=[3, -7], **prior)), "b")
    assert derivations.expectation("b", analysis, False).distribution.mean == 0


@pytest.mark.parametrize("unit", [1, 1e-7, 1e9])
def test_who_gambles_depends_on_neither_order_nor_unit(unit):
    def fails(order, unit):
        values = {"sure": [0, 0], "mild": [1, -1], "wild": [3, -3], "mirrored": [-3, 3]}
        options = [
            {"label": key, "belief": "b", "values": [x * unit for x in each]} for key, each in values.items()
        ]
        scenario = scenario_of(
            beliefs=belief(),
            utilities={
                "u": {"upper": "x", "lower": f"x - {10 * unit}", "fall_at": -unit, "recover_at": 3 * unit}
            },
            runs={"r": {"trials": 4, "utility": "u", "options": options[::order]}},
        )
        return map_of(scenario, "r", np.arange(-4.0, 8) * unit).fails

    assert (fails(-1, unit) == fails(1, 1)).all() and not fails(1, 1)[:, :3].any()


@pytest.mark.parametrize("keys", [{"trials": 0}, {"trials": 3, "quit_at": 0}])
def test_a_run_that_is_over_has_no_next_move(keys):
    options = [{"label": str(x), "belief": "b", "values": [x, -1]} for x in (1, 3)]
    with pytest.raises(NoFigure, match="before its first trial"):
        bandit.plays_of(
            analyse_run(scenario_of(beliefs=belief(), runs={"r": {**keys, "options": options}}), "r")
        )


def test_an_edit_compiles_only_its_own_belief_however_many_there_are():
    scenario = scenario_of(beliefs={str(i): belief()["b"] for i in range(1500)})
    before = [compile_belief(scenario, name) for name in scenario.beliefs]
    after = apply(scenario, [put(("beliefs", "7", "prior"), [2, 1])])
    assert [each.name for each in before if compile_belief(after, each.name) is not each] == ["7"]


def drilling(nodes, **odds):
    """With a choice to drill, for 100 or -100, at each of these chances of oil."""
    for key, p in odds.items():
        nodes[key] = {"decision": [{"label": "drill", "to": f"{key} well"}, {"label": "pass"}]}
        nodes[f"{key} well"] = {
            "chance": [{"label": "oil", "p": p, "value": 100}, {"label": "dry", "p": "#", "value": -100}]
        }
    analysis = analyse_tree(scenario_of(trees={"t": {"root": "root", "nodes": nodes}}), "t")
    return {row.name: row.outcome.amount.value for row in ranking(analysis.tree, event_name).rows}


def offer(**prices):
    return {"decision": [{"label": key, "value": -price, "to": key} for key, price in prices.items()]}


def result(labels, p, *targets):
    return {
        "chance": [
            {"label": label, "p": q, "to": to} for label, q, to in zip(labels, (p, "#"), targets, strict=True)
        ]
    }


def test_a_free_result_of_an_80_percent_test_is_worth_30_wherever_it_is_offered():
    twice = {"root": offer(a=40, b=45, even=0), **{key: result("+-", 0.5, "good", "bad") for key in "ab"}}
    assert drilling(twice, good=0.8, bad=0.2, even=0.5)["+ or -"] == pytest.approx(30)
    again = {
        "root": offer(a=70, even=0),
        "a": result("+-", 0.5, "again", "bad"),
        "again": offer(b=70, good=0),
        "b": result("YN", 0.68, "best", "mixed"),
    }
    assert drilling(again, best=16 / 17, mixed=0.5, good=0.8, bad=0.2, even=0.5)["Y or N"] == pytest.approx(
        30
    )


def test_the_ranking_names_all_that_tie_even_one_called_everything():
    beliefs = dict.fromkeys(("everything", "other"), belief()["b"])
    analysis = analyse_tree(choice({name: (name, 10, -10) for name in beliefs}, beliefs=beliefs), "t")
    verdict = ranking_verdict(ranking(analysis.tree, event_name))
    assert "is worth 3.33." in verdict and verdict.endswith("or “other” alone is worth the most: 2.5.")


def test_an_option_that_nobody_takes_changes_no_price():
    def price(**others):
        utilities = {"u": {"curve": [[-10, -20], [0, 0], [10, 10]]}}
        scenario = choice(
            {"bet": ("b", 10, -10), "no": 0, **others},
            {"utility": "u"},
            beliefs=belief(),
            utilities=utilities,
        )
        return prices.price(compile_tree(scenario, "t"), ("b",)).value

    assert price(never=-1e15) == pytest.approx(price())


def test_a_small_figure_keeps_its_digits_beside_a_large_one():
    assert (
        tree_verdict.choice(analyse_tree(choice({"a": "1/3", "b": -1000}), "t"))
        == "Choose “a”: its expected value is 0.33.\nNext best is “b”, at -1,000."
    )
    assert words.numbers([1 / 3, 0.2, -1e15]) == ["0.33", "0.20", "-1e+15"]
    assert [*map(words.number, (1e30, 3.5e25, 2e-9))] == ["1e+30", "3.5e+25", "2.00e-9"]
    assert words.numbers([1.0001e16, 1e16]) == ["1.0001e+16", "1e+16"]


def test_an_impossible_outcome_has_no_negative_chance():
    assert compile_belief(scenario_of(beliefs=belief(known=[1, 0])), "b").belief.event(1).quantile(0.025) == 0


def test_doubt_scales_the_spread_of_a_lopsided_mixture():
    urns = [{"weight": 9, "known": [0.5, 0.5]}, {"prior": [0.1, 1.9]}]
    believed = compile_belief(scenario_of(beliefs=belief(mixture=urns)), "b").belief
    assert believed.spread(0.25).event(0).sd == pytest.approx(believed.event(0).sd / 4)


def test_a_paste_keeps_the_constant_e_and_a_variable_e_apart():
    own, constant = choice({"a": "e", "b": 0}, variables={"e": 100}), choice({"a": "e", "b": 0})
    for source, target, worths in ((own, constant, [np.e, 100]), (constant, own, [100, np.e])):
        pasted = apply(target, paste(Place(target, "t", [1]), copied(Place(source, "t"), "here"), "there"))
        assert analyse_tree(pasted, "t").options == pytest.approx(worths)
    with pytest.raises(Fault, match="constant e"):
        rename_variable(choice({"a": "e"}, variables={"v": 1}), "v", "e")


def test_dominance_is_blind_to_rounding_and_to_a_large_start():
    assert not dominance_sentences(
        risks({"A": [(0.99999, 100), ("#", 0)], "B": [(0.99999, 100), (0.00001, 0)]})
    )
    assert "avoids risk" in dominance_sentences(risks({"A": [(0.99999, 0), ("#", -100000)], "B": -1}))[0]
    assert not dominance_sentences(risks({"A": [(0.5, -0.5), (0.5, 100)], "B": 0}, {"start": 1e9}))


def test_a_tornado_keeps_to_a_typed_range():
    sweep = Sweep(choice({"A": "x", "B": 0}, {"start": 1e10}, variables={"x": 10}), "t")
    found = sensitivity.tornado(sweep, {sweep.inputs[0]: (20, 30)})
    (swing,) = found.swings.values()
    verdict = tornado_verdict(sweep, found)
    assert swing.ends == (20, 30) and verdict.startswith("The expected value depends most on x")


def test_a_sure_option_is_its_own_sure_value():
    utilities = {"u": {"curve": "1 - exp(-(x - 10000) / 10)"}}
    rows = options_table(
        risks({"A": "1/3", "B": 0}, {"utility": "u", "start": 10000}, utilities=utilities)
    ).rows
    assert [row[-1] for row in rows] == ["10,000.3", "10,000.0"]
