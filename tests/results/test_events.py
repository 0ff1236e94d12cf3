"""One event is one event: for Sensitivity, Information, a new belief and a test. Expected values are worked by hand."""

from pathlib import Path

import numpy as np
import pytest
import scipy.optimize

import sodesk
from sodesk.pages.information.information import ranking_verdict
from sodesk.pages.information.subjects import event_name
from sodesk.pages.trees.sensitivity.inputs import names_of
from sodesk.pages.trees.sensitivity.page import SENSITIVITY, TORNADO, SensitivitySettings
from sodesk.pages.trees.verdict import verdict
from sodesk.results.information.ranking import ranking
from sodesk.results.trees import sensitivity
from sodesk.results.trees.sweep import Sweep
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.copies import copies_in
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.events import belief_edits as link_edits
from sodesk.scenario.trees.events import edits as event_edits
from sodesk.scenario.trees.events.added_tests import add_test
from sodesk.scenario.variables.formulas import variables_of
from tests.reference import scenario_of

PARTY = Path(__file__).parents[1] / "faults" / "party.toml"
PAYOFFS = np.array([[100, 0], [90, 20], [40, 50]])
"""By [place, weather]."""
WEATHER = np.array([0.4, 0.6])
RISK_TOLERANCE = 72.13


def utility(x):
    return RISK_TOLERANCE * (1 - np.exp(-x / RISK_TOLERANCE))


def equivalent(u):
    return -RISK_TOLERANCE * np.log(1 - u / RISK_TOLERANCE)


def with_a_test(payoffs, prior, likelihood):
    """The best expected payoff for one who sees a result. `likelihood` is by [outcome, result]."""
    return (payoffs @ (prior[:, None] * likelihood)).max(axis=0).sum()


def party(has_utility=False):
    scenario = sodesk.load(PARTY)
    return scenario if has_utility else apply(scenario, [put(("trees", "tree", "utility"), None)])


def chance(*branches, **keys):
    names = ("label", "p", "value", "to")
    return {"chance": [dict(zip(names, branch, strict=False)) for branch in branches], **keys}


def choice_of(nodes, options=None, tree=(), **sections):
    root = {"decision": [{"label": key, "to": key} for key in options or nodes]}
    return scenario_of(
        trees={"tree": {"root": "root", "nodes": {"root": root, **nodes}, **dict(tree)}}, **sections
    )


def groups(scenario):
    return sorted(map(sorted, copies_in(scenario.trees["tree"], variables_of(scenario)).groups))


def edited(scenario, edit, steps, *arguments, name="tree"):
    return apply(scenario, edit(Place(scenario, name, steps), *arguments))


def worths(scenario, name="tree"):
    rows = ranking(analyse_tree(scenario, name).tree, event_name).rows
    return {row.name: row for row in rows}


def switches(scenario, name="tree"):
    sweep = Sweep(scenario, name)
    return [switch.at for switch in sensitivity.one_way(sweep, sweep.inputs[0], (0, 1)).switches]


def test_no_information_is_worth_more_than_the_weather():
    rows = worths(sodesk.load(PARTY), "tree 2")
    foreseen = utility(PAYOFFS).max(axis=0) @ WEATHER
    today = with_a_test(utility(PAYOFFS), WEATHER, np.array([[0.8, 0.2], [0.2, 0.8]]))
    weather = rows.pop("Sun or Rain")
    assert (
        weather.outcome.in_utility.value == pytest.approx(foreseen - today) == pytest.approx(4.96, abs=0.005)
    )
    assert weather.outcome.amount.value == pytest.approx(equivalent(foreseen) - equivalent(today))
    assert [row.outcome.amount.value for row in rows.values()] == [0]  # the detector is free already


def test_the_three_copies_switch_together():
    assert switches(party()) == pytest.approx([3 / 8, 2 / 3], abs=1e-6)
    sweep = Sweep(party(), "tree")
    (sun,) = sweep.inputs
    (swing,) = sensitivity.tornado(sweep, {sun: (0.2, 0.9)}).swings.values()
    assert swing.ends[1] == 0.9 and swing.worths[1] == pytest.approx(90)


def informed(payoffs):
    """The best expected payoff for one who knows the real P(Sun), which is Beta(4, 6)."""
    p = np.linspace(0, 1, 200_001)
    density = p**3 * (1 - p) ** 5
    return (payoffs @ [p, 1 - p]).max(axis=0) @ density / density.sum()


def test_a_belief_takes_all_the_copies():
    scenario = edited(party(True), link_edits.make_uncertain, [1], 10)
    evpi = informed(utility(PAYOFFS)) - (utility(PAYOFFS) @ WEATHER).max()
    assert analyse_tree(scenario, "tree").evpi.value == pytest.approx(evpi, abs=1e-5)
    assert evpi == pytest.approx(1.234, abs=5e-4)


def awkward_party():
    nodes = {
        "out": chance(("Sun", 0.4, 100), ("Rain", "#", 0)),
        "porch": chance(("rain ", "3/5", 20), ("SUN", "#", 90)),
        "in": chance(("sun", "p", 40), ("Rain", "1 - p", 50)),
    }
    return choice_of(nodes, variables={"p": 0.4})


def test_copies_may_differ_in_order_case_and_formula():
    scenario = awkward_party()
    assert groups(scenario) == [["in", "out", "porch"]]
    assert switches(scenario) == pytest.approx([3 / 8, 2 / 3], abs=1e-6)
    assert [row.outcome.amount.value for row in worths(scenario).values()] == pytest.approx([70 - 48])
    believed = edited(scenario, link_edits.make_uncertain, [1], 10)
    assert analyse_tree(believed, "tree").evpi.value == pytest.approx(informed(PAYOFFS) - 48, abs=1e-5)
    typed = edited(scenario, Place.set_probability, [1, 0], "30%")
    assert analyse_tree(typed, "tree").options == pytest.approx(PAYOFFS @ [0.7, 0.3])


def test_different_variables_and_different_risks_are_different_events():
    nodes = {
        key: chance(("fails", p, -1e6), ("holds", "#", 0))
        for key, p in zip("abcd", ("x", "y", 1e-3, 4e-3), strict=True)
    }
    scenario = choice_of(nodes, variables={"x": 0.002, "y": 0.002})
    assert groups(scenario) == [] and len(worths(scenario)) == 4


def two_tosses():
    nodes = {}
    for key, stake in (("a", 1), ("b", -2)):
        nodes[key] = chance(("H", 0.7, stake, f"{key}2"), ("T", "#", -stake, f"{key}2"))
        nodes[f"{key}2"] = chance(("H", 0.7, -3 * stake), ("T", "#", 3 * stake))
    return choice_of(nodes, "ab")


def test_two_on_one_path_are_two_draws():
    scenario = two_tosses()
    assert groups(scenario) == [["a", "b"], ["a2", "b2"]]
    assert groups(edited(scenario, event_edits.unlink, [0])) == [["a2", "b2"]]
    assert event_edits.linkable(Place(scenario, "tree", [0])) == []


def test_a_test_of_the_second_draw_leaves_the_first_an_event_of_its_own():
    tested = edited(two_tosses(), add_test, [0, 0], [1, 1])
    assert groups(tested) == [
        ["H or T", "a2", "b2"],
        ["a", "a, if H", "a, if T", "b", "b, if H", "b, if T"],
    ]
    # After H, b is worth 5.2; after T, a is worth 3.4; and b is worth 1.6 unseen.
    assert analyse_tree(tested, "tree").test_prices["test"].value == pytest.approx(
        0.7 * 5.2 + 0.3 * 3.4 - 1.6
    )


def test_unlinking_and_linking():
    apart = edited(party(), event_edits.unlink, [0])
    assert groups(apart) == [["chance 2", "chance 3"]] and len(Sweep(apart, "tree").inputs) == 2
    assert edited(apart, event_edits.link_again, [0]).plain() == party().plain()
    changed = edited(apart, Place.set_probability, [0, 0], 0.9)
    assert analyse_tree(changed, "tree").options == pytest.approx([90, 48, 46])
    assert not event_edits.link_again(Place(changed, "tree", [0]))
    assert edited(changed, event_edits.link_to, [0], "chance 2").plain() == party().plain()


def test_copies_stay_linked_while_their_probabilities_do_not_add_up():
    scenario = choice_of({key: chance(("x", 0.5, 1), ("y", 0.3, 2), ("z", 0.2, 3)) for key in "ab"})
    scenario = edited(
        edited(scenario, Place.set_probability, [0, 0], 0.6), Place.set_probability, [1, 2], 0.1
    )
    assert analyse_tree(scenario, "tree").options == pytest.approx([1.5, 1.5])


def test_a_first_probability_overwrites_none_that_was_typed():
    scenario = choice_of(
        {"a": chance(("up", 0.5, 1), ("down", "#")), "b": chance(("up", "#", 1), ("down", "#"))}
    )
    assert analyse_tree(edited(scenario, Place.set_probability, [1, 0], 0.7), "tree").options.tolist() == [
        0.5,
        0.7,
    ]


@pytest.mark.parametrize("accuracies", [(0.8, 0.8), (0.95, 0.6)])
@pytest.mark.parametrize("is_belief", [False, True])
def test_the_party_with_a_detector(accuracies, is_belief):
    scenario = party(True)
    scenario = edited(scenario, link_edits.make_uncertain, [0], 10) if is_belief else scenario
    scenario = edited(scenario, add_test, [1], accuracies, 5)
    likelihood = np.array([[accuracies[0], 1 - accuracies[0]], [1 - accuracies[1], accuracies[1]]])
    blind = (utility(PAYOFFS) @ WEATHER).max()
    analysis = analyse_tree(scenario, "tree")
    assert analysis.options == pytest.approx([with_a_test(utility(PAYOFFS - 5), WEATHER, likelihood), blind])
    price = equivalent(with_a_test(utility(PAYOFFS), WEATHER, likelihood)) - equivalent(blind)
    assert analysis.test_prices["test"].value == pytest.approx(price)

    weather, result = worths(scenario).values()
    foreseen = utility(PAYOFFS).max(axis=0) @ WEATHER
    assert weather.outcome.amount.value == pytest.approx(equivalent(foreseen) - equivalent(analysis.value))
    assert result.outcome.amount.value == pytest.approx(min(price, 5))  # told the result, one need not buy it

    sweep = Sweep(scenario, "tree")
    prior = np.array([0.7, 0.3])
    moved = [with_a_test(utility(PAYOFFS - 5), prior, likelihood), (utility(PAYOFFS) @ prior).max()]
    assert sweep.worths({sweep.inputs[0]: prior[:1]})[:-1, 0] == pytest.approx(moved)


DRILLING = np.array([[-70, 50, 200], [0, 0, 0]])
GROUND = np.array([0.5, 0.3, 0.2])
SEISMIC = np.array([[0.6, 0.3, 0.1], [0.3, 0.4, 0.3], [0.1, 0.4, 0.5]])


def test_the_wildcatters_seismic_test_is_worth_raiffas_figure():
    scenario = edited(sodesk.load("wildcatter"), add_test, [0], [0.6, 0.4, 0.5], 10, name="untested")
    for ground, result in ((0, 1), (2, 0)):
        scenario = edited(
            scenario, Place.set_probability, [0, ground, result], SEISMIC[ground, result], name="untested"
        )
    assert verdict(analyse_tree(scenario, "untested")) == (
        "Choose “test”: its expected value is 22.5.\nNext best is “no test”, at 20. Pay at most 12.5 for “test”."
    )


def test_a_prior_moves_what_a_test_leaves_of_it():
    sweep = Sweep(sodesk.load("wildcatter"), "tested")
    assert [names_of(sweep)[each].title for each in sweep.inputs[1:]] == [
        f"P({x}) at all 4 nodes" for x in ("dry", "wet", "soaking")
    ]
    prior = np.array([0.8, 0.12, 0.08])
    wanted = [with_a_test(DRILLING, prior, SEISMIC) - 10, 0]
    assert sweep.worths({sweep.inputs[1]: prior[:1]})[:-1, 0] == pytest.approx(wanted)


def test_a_second_test_joins_the_first():
    scenario = edited(sodesk.load("wildcatter"), add_test, [0, 1, 0], [0.7] * 3, name="tested")
    second = 0.15 + 0.55 * np.eye(3)
    each = [
        max(with_a_test(DRILLING - 10, joint, SEISMIC), (DRILLING @ joint).max())
        for joint in (GROUND[:, None] * second).T
    ]
    analysis = analyse_tree(scenario, "tested")
    assert analysis.options == pytest.approx([sum(each), 22.5])
    assert next(iter(worths(scenario, "tested").values())).outcome.amount.value == pytest.approx(
        55 - sum(each)
    )


def test_a_tested_belief_still_learns_from_its_first_draw():
    def toss(to=None):
        return {
            "belief": "coin",
            "chance": [{"label": "H", "value": 3, "to": to}, {"label": "T", "value": -2, "to": to}],
        }

    def offer(to):
        return {"decision": [{"label": "bet", "to": to}, {"label": "pass"}]}

    nodes = {"first": offer("one"), "one": toss("again"), "again": offer("two"), "two": toss()}
    scenario = scenario_of(
        beliefs={"coin": {"outcomes": ["H", "T"]}}, trees={"tree": {"root": "first", "nodes": nodes}}
    )
    after_heads = 3 + (2 * 3 - 2) / 3
    tested = analyse_tree(edited(scenario, add_test, [0], [0.9, 0.9]), "tree")
    assert tested.options == pytest.approx([0.45 * after_heads - 0.05 * 2, after_heads / 2 - 1])


def test_a_minimiser_pays_for_a_test_too():
    scenario = apply(party(), [put(("trees", "tree", "rule"), "min-expected")])
    analysis = analyse_tree(edited(scenario, add_test, [0], [1, 1], 3), "tree")
    assert analysis.options == pytest.approx([16 + 3, 40]) and analysis.test_prices[
        "test"
    ].value == pytest.approx(24)


@pytest.mark.parametrize(
    ("accuracy", "cost", "cause"), [(80, 0, "80%"), (0.8, -1, "negative"), ("q", 0, "no variable")]
)
def test_a_bad_test_is_refused(accuracy, cost, cause):
    with pytest.raises(Fault, match=cause):
        edited(party(), add_test, [0], [accuracy] * 2, cost)


def test_the_json_has_the_certainty_equivalent_and_the_prices():
    scenario = apply(
        edited(party(True), link_edits.make_uncertain, [0], 10), [put(("trees", "tree", "start"), 30)]
    )
    found = sodesk.evaluate(scenario).get("trees", "tree")
    blind = equivalent((utility(PAYOFFS) @ WEATHER).max())
    assert found["certainty_equivalent"]["value"] == pytest.approx(blind)
    foreseen = equivalent(utility(PAYOFFS).max(axis=0) @ WEATHER)
    assert found["price"]["clairvoyance"]["Sun or Rain"]["value"] == pytest.approx(foreseen - blind)
    price = equivalent(informed(utility(PAYOFFS))) - blind
    assert found["price"]["evpi"]["value"] == pytest.approx(price, rel=1e-4)


@pytest.mark.parametrize("unit", [1e-3, 1, 1e7])
def test_a_price_may_pass_the_point_where_a_bet_that_is_then_avoided_would_ruin(unit):
    nodes = {"bet": chance(("win", 0.5, 400 * unit), ("lose", "#", -95 * unit)), "keep": chance(("so", 1))}
    scenario = choice_of(
        nodes, tree={"utility": "u", "start": 100 * unit}, utilities={"u": {"curve": "log(x)"}}
    )
    price = scipy.optimize.brentq(lambda c: (500 - c) * (100 - c) - 100**2, 0, 100)
    assert [row.outcome.amount.value for row in worths(scenario).values()] == pytest.approx([price * unit])


def test_the_event_that_matters_is_found_among_many():
    nodes = {
        f"n{i}": chance((f"up {i}", 0.5, 1 + 99 * (i == 230)), ("down", "#", -2 - 99 * (i == 230)))
        for i in range(250)
    }
    scenario = choice_of(nodes)
    verdict = ranking_verdict(ranking(analyse_tree(scenario, "tree").tree, event_name))
    assert "“up 230 or down” before you choose is worth 50.2" in verdict and "210 more" in verdict
    verdict = SENSITIVITY.make(scenario, "tree", SensitivitySettings(sweep=TORNADO)).verdict
    assert verdict.startswith("The expected value depends most on the probability of “up 230”")


def random_tree_of_events(rng):
    """Nodes in which three independent events are drawn at most once on a path; and each event's probabilities."""
    priors = {name: rng.dirichlet([3] * size).round(3) for name, size in zip("xyz", (2, 2, 3), strict=True)}
    for prior in priors.values():
        prior[-1] = 1 - prior[:-1].sum()
    nodes = {}

    def grow(depth, left):
        if not depth:
            return None
        key = f"n{len(nodes)}"
        nodes[key] = {}
        name = str(rng.choice(left)) if left and len(nodes) > 1 and rng.random() < 0.65 else None
        onward = [other for other in left if other != name]
        branches = []
        for i in rng.permutation(len(priors[name]) if name else 2).tolist():
            branch = {"label": f"{name or 'option '}{i}", "to": grow(depth - 1, onward)}
            if name:
                branch["p"] = float(priors[name][i])
            if rng.random() < 0.6:
                branch["value"] = int(rng.integers(-20, 20))
            branches.append(branch)
        nodes[key] = {"chance" if name else "decision": branches}
        return key

    grow(4, list(priors))
    return nodes, priors


def plain_fold(nodes, key, chances, total=0.0):
    """The expected utility, by recursion. `chances` is by event."""
    if key is None:
        return utility(total)
    branches = nodes[key].get("decision") or nodes[key]["chance"]
    later = [plain_fold(nodes, b["to"], chances, total + b.get("value", 0)) for b in branches]
    if "decision" in nodes[key]:
        return max(later)
    return sum(
        chances[b["label"][0]][int(b["label"][1])] * worth for b, worth in zip(branches, later, strict=True)
    )


def steps_to_chance(scenario):
    tree = scenario.trees["tree"]
    queue = [(tree.root, [])]
    for key, steps in queue:
        node = tree.nodes[key]
        if node.chance:
            return steps
        queue += [(branch.to, [*steps, i]) for i, branch in enumerate(node.branches) if branch.to]
    raise AssertionError("the tree has no chance node")


@pytest.mark.parametrize("seed", range(20))
def test_added_tests_agree_with_bayes_rule_on_random_trees(seed):
    rng = np.random.default_rng(seed)
    nodes, priors = random_tree_of_events(rng)
    scenario = scenario_of(
        trees={"tree": {"root": "n0", "nodes": nodes, "utility": "utility"}},
        utilities=party().plain()["utilities"],
    )
    steps = steps_to_chance(scenario)
    labels = [branch.label for branch in Place(scenario, "tree", steps).node.branches]
    name = labels[0][0]
    size = len(labels)
    accuracies = rng.uniform(0.5, 1, size).round(2)
    likelihood = np.where(np.eye(size), accuracies[:, None], (1 - accuracies[:, None]) / (size - 1))
    tested = edited(scenario, add_test, steps, [float(accuracies[int(label[1])]) for label in labels])

    def seeing(likelihood, event, chances):
        joint = chances[event][:, None] * likelihood
        return sum(
            each.sum() * plain_fold(nodes, "n0", {**chances, event: each / each.sum()}) for each in joint.T
        )

    def options(chances):
        return [seeing(likelihood, name, chances), plain_fold(nodes, "n0", chances)]

    with_it, without = options(priors)
    analysis = analyse_tree(tested, "tree")
    assert analysis.options == pytest.approx([with_it, without])
    assert analysis.test_prices["test"].value == pytest.approx(
        equivalent(with_it) - equivalent(without), abs=1e-9
    )

    for title, row in worths(tested).items():
        if title[0] in priors:
            outcomes = np.eye(len(priors[title[0]]))
            told = (
                [max(options({**priors, title[0]: each})) for each in outcomes] if title[0] != name else None
            )
            foreseen = priors[title[0]] @ told if told else seeing(outcomes, name, priors)
            assert row.outcome.amount.value == pytest.approx(
                equivalent(foreseen) - equivalent(with_it), abs=1e-9
            )

    sweep = Sweep(tested, "tree")
    for each in (each for each in sweep.inputs if each.outcome[:1] in priors):
        event, outcome = each.outcome[0], int(each.outcome[1])
        moved = priors[event] * 0.1 / (1 - priors[event][outcome])
        moved[outcome] = 0.9
        assert sweep.worths({each: np.array([0.9])})[:-1, 0] == pytest.approx(
            options({**priors, event: moved})
        )


def test_a_sure_option_is_exactly_its_own_certainty_equivalent():
    scenario = choice_of(
        {"stay": chance(("so", 1)), "bet": chance(("win", 0.5, 10), ("lose", "#", -30))},
        tree={"utility": "u", "start": 250000.1},
        utilities={"u": {"curve": "log(x)"}},
    )
    assert analyse_tree(scenario, "tree").certainty_equivalent.value == 0
