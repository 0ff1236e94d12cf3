"""A search's verdict against brute force, within the limit on its size and past it."""

import functools
from pathlib import Path

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.core.graph.problem import knowing_probabilities
from sodesk.core.searches.look_range import look_ranges
from sodesk.pages.searches import sentences
from sodesk.results.searches.search import analyse_search
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.plans.compile import compile_plan
from sodesk.scenario.searches import edits as search_edits
from sodesk.scenario.searches.compile import compile_search
from tests.core.test_plans import BELIEFS, random_plan
from tests.reference import agrees, alternatives, scenario_of


def search_among(beliefs, costs, values=(16, 0), rule="max-expected", **more):
    tree = {**alternatives(beliefs, dict.fromkeys(beliefs, values)), "rule": rule}
    search = {"tree": "t", "seconds_per_look": 1, "stop_value": list(enumerate(costs)), **more}
    return scenario_of(beliefs=beliefs, trees={"t": tree}, searches={"s": search})


def boxes_of(contents):
    """Each box holds one of some values out of 16, all as likely."""
    return {
        f"b{i}": {"outcomes": ["x", "y"], "mixture": [{"known": [k / 16, 1 - k / 16]} for k in box]}
        for i, box in enumerate(contents)
    }


def first_moves(contents, costs):
    """What stopping and each first look net, by trying every order."""

    @functools.cache
    def moves(unseen, top):
        found = {"stop": max([top, *(np.mean(contents[i]) for i in unseen)])}
        for i in unseen:
            after = [max(moves(unseen - {i}, max(top, value)).values()) for value in contents[i]]
            found[f"b{i}"] = np.mean(after) - costs[len(contents) - len(unseen)]
        return found

    return moves(frozenset(range(len(contents))), -1)


@pytest.mark.parametrize("too_big", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_stop_and_look_are_said_only_when_true(seed, too_big, monkeypatch):
    rng = np.random.default_rng(seed)
    contents = [rng.choice(17, rng.integers(2, 4), replace=False).tolist() for _ in range(rng.integers(2, 6))]
    costs = (rng.uniform(0.3, 2.5) * rng.choice([1, 1, 1, 0.3], len(contents) + 1)).round(3).tolist()
    if too_big:
        monkeypatch.setattr(limits, "SEARCH_MOVES", 0)
    analysis = analyse_search(search_among(boxes_of(contents), costs), "s")
    moves = first_moves(contents, costs)
    best = max(moves.values())
    verdict = sentences.verdict(analysis)
    outlook, firsts, ceiling = analysis.advice
    if verdict.startswith("Stop and take"):
        assert best == pytest.approx(moves["stop"])
    elif verdict.startswith("Look at"):
        assert best > moves["stop"]
        assert [moves[f"b{i}"] for i in firsts] == pytest.approx([best] * len(firsts))
    elif verdict.startswith("Search on"):
        assert moves["stop"] < outlook.net.value <= moves[f"b{firsts[0]}"] + 1e-9
    else:
        assert too_big and "too many alternatives to tell" in verdict
    assert ceiling is None or best <= ceiling + 1e-9


def test_past_the_limit_a_look_at_the_leader_is_not_missed(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_MOVES", 0)
    contents = [[0, 12, 12, 12], [8, 9], *[[0] * 15 + [16]] * 3]
    costs = [0.4, 9, 9, 9, 9, 9]
    analysis = analyse_search(search_among(boxes_of(contents), costs), "s")
    assert analysis.advice.first_looks == [0]
    assert analysis.advice.outlook.net.value == pytest.approx(max(first_moves(contents, costs).values()))


def test_stopping_names_all_that_tie():
    verdict = sentences.verdict(analyse_search(search_among(boxes_of([[2, 6], [3, 5]]), [9]), "s"))
    assert (
        verdict
        == "Stop and take “b0” or “b1”.\nIts expected value is 4, and no further look repays its cost."
    )


def test_a_look_that_just_breaks_even_is_no_advice():
    """The first look costs about what it gains, and a second is too dear."""
    beliefs = {name: {"outcomes": ["x", "y"], "prior": [2, 2]} for name in "ab"}
    gain = 16 * 3 / 32  # E[max(p - 1/2, 0)] under Beta(2, 2)
    verdicts = [
        sentences.verdict(analyse_search(search_among(beliefs, [gain * f, 99]), "s"))
        for f in (0.99, 1 - 1e-7, 1.01)
    ]
    assert verdicts[0].startswith("Look at") and verdicts[2].startswith("Stop and take")
    assert "cannot be told apart" in verdicts[1]


@pytest.mark.parametrize("scale", [1e-2, 1, 1e5])
def test_a_new_search_advises_alike_in_any_units(scale):
    beliefs = {name: {"outcomes": ["x", "y"]} for name in "abc"}
    scenario = search_among(beliefs, [0], (100 * scale, 0))
    made = analyse_search(apply(scenario, search_edits.on_tree(scenario, "new", "t")), "new")
    assert made.compiled.stop_points[:, 1] == pytest.approx([0.5 * scale, 5 * scale])
    assert sentences.verdict(made).startswith("Look at")


def test_json_says_where_the_search_now_stands():
    scenario = search_among(boxes_of([[0, 16], [2, 12]]), [1], looks=[{"label": "b0", "value": 0}])
    now = sodesk.evaluate(scenario).get("searches", "s", "now")
    assert now["best"] == ["b1"] and agrees(now["value"], 7) and now["optimal"]["next"] == []


def test_an_impossible_look_in_a_file_is_refused():
    with pytest.raises(sodesk.ScenarioError, match=r'line 15.*no look at "a" can show more than 100'):
        sodesk.load(Path(__file__).parents[1] / "faults" / "impossible-look.toml")


@pytest.mark.parametrize("rule", ["max-expected", "min-expected"])
@pytest.mark.parametrize(
    ("prior", "low", "high"),
    [({}, 0, 16), ({"interval": [0.25, 0.5]}, 4, 8), ({"known": [0.75, 0.25]}, 12, 12)],
)
def test_a_look_keeps_to_what_its_belief_allows(rule, prior, low, high):
    scenario = search_among({name: {"outcomes": ["x", "y"], **prior} for name in "ab"}, [1], rule=rule)
    for value in (low, high):
        looked = apply(scenario, search_edits.look(scenario, "s", "a", value))
        assert compile_search(looked, "s").revealed == {0: value}
    for value, message in ((low - 0.01, f"less than {low},"), (high + 0.01, f"more than {high},")):
        with pytest.raises(Fault, match=message):
            compile_search(
                apply(scenario, [put(("searches", "s", "looks"), [{"label": "a", "value": value}])]), "s"
            )


@pytest.mark.parametrize("seed", range(10))
def test_no_possible_look_is_refused(seed):
    problem = compile_plan(scenario_of(beliefs=BELIEFS, plans={"p": random_plan(seed)}), "p").tree.problem
    rng = np.random.default_rng(seed)
    worlds = {name: rng.dirichlet([0.2] * each.size, 200).T for name, each in problem.beliefs.items()}
    shown = (
        problem.options_in(worlds, knowing_probabilities, choose_again=True)[:-1]
        if worlds
        else problem.options[:, None]
    )
    low, high = look_ranges(problem).T
    assert (low - 1e-9 <= shown.min(axis=1)).all() and (shown.max(axis=1) <= high + 1e-9).all()
