"""Where a run's choice flips, and why, against runs that are set up and solved one at a time."""

import itertools

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.pages.runs.inputs import usual_span
from sodesk.results.runs.flips import flips_in
from sodesk.results.runs.preference import preference_map
from sodesk.results.runs.run import analyse_run
from sodesk.results.runs.spans import Span
from sodesk.results.runs.sweep import Sweep
from sodesk.results.runs.why import gap_of
from sodesk.scenario.edits import apply, put
from tests.core.test_run_scoring import learning, plain, random_scored_run
from tests.reference import scenario_of

UTILITY = {"upper": "50 + 0.2 * x", "lower": "-50 + 0.2 * x", "fall_at": -4, "recover_at": 4}


def game(utility=UTILITY, **keys):
    coin = {"outcomes": ["win", "lose"], "values": [1, -1]}
    beliefs = {"steady": {**coin, "known": ["p", "1 - p"]}, "unsure": {**coin, "prior": [1.2, 0.8]}}
    options = [
        {"label": "steady", "belief": "steady", "reward": 0.01},
        {"label": "unsure", "belief": "unsure"},
    ]
    run = {"trials": 12, "start": 2, "utility": "u", "options": options, **keys}
    return scenario_of(
        variables={"p": "half", "half": 0.5, "idle": 3},
        beliefs=beliefs,
        utilities={"u": utility},
        runs={"r": run},
    )


GAMES = {
    "fixed": {},
    "lengths": {"trials": {"1": 3, "12": 1}, "goes_on": 0.95, "quit_at": 9},
    "each": {"score": "each", "goes_on": 0.9},
}


def moved(scenario, values):
    for each, value in values.items():
        scenario = apply(scenario, [each.edit(scenario, float(value))])
    return scenario


@pytest.mark.parametrize("keys", GAMES.values(), ids=GAMES)
def test_the_choice_differs_on_the_two_sides_of_every_flip(keys):
    sweep = Sweep(game(**keys), "r")
    assert "variable half" in sweep.inputs and "variable idle" not in sweep.inputs
    found = [
        (each, flip)
        for each in sweep.inputs.values()
        for flip in flips_in(sweep, usual_span(sweep.analysis, each)).nearest
    ]
    assert len(found) >= 6
    for each, flip in found:
        before, after = (
            analyse_run(moved(sweep.scenario, {each: x}), "r").best for x in (flip.before, flip.at)
        )
        assert set(sweep.analysis.best) <= set(before) and after == flip.options != sweep.analysis.best
        assert flip.is_sharp and abs(flip.at - flip.before) <= (1 if each.role == "trials" else 0.011)


def test_a_map_of_any_two_inputs_has_each_runs_own_utilities():
    sweep = Sweep(game(**GAMES["lengths"]), "r")
    ids = [
        "start",
        "number of trials",
        "degree of uncertainty",
        "probability of the longest run",
        "variable p",
    ]
    pairs = [*itertools.permutations(ids, 2), ("fall_at of u", "variable p")]
    rng = np.random.default_rng(0)
    for pair in pairs:
        x, y = (sweep.inputs[each] for each in pair)
        winners = preference_map(sweep, usual_span(sweep.analysis, x), usual_span(sweep.analysis, y)).winners
        row, column = rng.permutation(np.argwhere(np.isfinite(winners.worth[0])))[0]
        alone = analyse_run(moved(sweep.scenario, {x: winners.x[column], y: winners.y[row]}), "r")
        assert winners.worth[:, row, column] == pytest.approx(alone.utilities), pair


def test_the_chance_of_going_on_at_which_it_flips():
    """Two lengths mix their expected utilities, so the flip is where a straight line crosses 0."""
    short, long = (np.diff(analyse_run(game(trials=n), "r").utilities)[0] for n in (1, 12))
    page = sodesk.evaluate(game(trials={"1": 1, "12": 1})).page("runs.r", "preference-map")
    flip = page.figures["the probability of the longest run at which the choice flips"]
    assert flip.value == pytest.approx(short / (short - long), rel=0.005)
    assert (
        page.headline.startswith("If the probability of the longest run is")
        and "choose “unsure”" in page.headline
    )


def test_a_flip_beyond_the_usual_range_is_found_and_shown():
    scenario = game(trials=3, start=9)
    wanted = next(n for n in range(3, 40) if analyse_run(game(trials=n, start=9), "r").best == [0])
    page = sodesk.evaluate(scenario).page("runs.r", "preference-map", across="number of trials")
    assert wanted > 10 and f" {wanted}" in page.headline and page.winners.x[-1] >= wanted


def test_a_range_without_a_flip_is_named():
    page = sodesk.evaluate(game()).page("runs.r", "preference-map", spans={"start": (1.5, 2.5)})
    assert page.headline == "Nothing beats “steady” at any start tried, from 1.5 to 2.5."


def test_values_with_a_fault_are_no_flip():
    sweep = Sweep(game(), "r")
    flips = flips_in(sweep, Span(sweep.inputs["recover_at of u"], -20, 6))
    assert not flips.nearest and flips.tried[0] > UTILITY["fall_at"]


def test_a_sampled_flip_brackets_the_true_one(monkeypatch):
    exact = Sweep(game(trials=40, start=8), "r")
    wanted = flips_in(exact, Span(exact.inputs["start"], -10, 10)).nearest[0]
    monkeypatch.setattr(limits, "RUN_WORK", 100)
    monkeypatch.setattr(limits, "FOLD_WORK", 10_000_000)
    sweep = Sweep(game(trials=40, start=8), "r")
    found = flips_in(sweep, Span(sweep.inputs["start"], -10, 10)).nearest[0]
    assert not found.is_sharp and found.at <= wanted.at < wanted.before <= found.before


@pytest.mark.parametrize("starts_on", ["upper", "lower"])
@pytest.mark.parametrize("score", ["end", "each"])
def test_the_breakdown_agrees_with_every_sequence(starts_on, score):
    def parts(predict, reward):
        total = np.zeros(4)
        for wins in itertools.product([1, 0], repeat=12):
            probability = np.prod(
                [
                    predict(sum(wins[:t]), t) if win else 1 - predict(sum(wins[:t]), t)
                    for t, win in enumerate(wins)
                ]
            )
            x = 0
            lower = began = starts_on == "lower"
            has_changed = False
            for t, win in enumerate(wins, start=1):
                x += 2 * win - 1
                lower = x <= -2 or (lower and x < 2)
                has_changed |= lower != began
                back = has_changed and lower == began
                falling, recovering = (back, has_changed) if began else (has_changed, back)
                if score == "each" or t == 12:
                    total += probability * np.array([-100 * falling, 100 * recovering, 0.2 * x, 0])
        return total + np.array([0, 0, 0, 12 * reward])

    utility = {**UTILITY, "fall_at": -2, "recover_at": 2}
    gap = gap_of(analyse_run(game(utility, start=0, starts_on=starts_on, score=score), "r"))
    both = [parts(lambda *_: 0.5, 0.01), parts(lambda wins, t: (1.2 + wins) / (2 + t), 0)]
    assert [part.value for part in gap.parts] == pytest.approx(both[gap.best] - both[gap.rival])


@pytest.mark.parametrize("seed", range(12))
def test_the_parts_add_up_to_the_gap(seed):
    run, utility, weights, scenario = random_scored_run(seed, 2)
    worths = [plain(run, utility, i, learning(each))[0] for i, each in enumerate(weights)]
    assert sum(part.value for part in gap_of(analyse_run(scenario, "r")).parts) == pytest.approx(
        np.ptp(worths), abs=1e-8
    )


def test_rewards_without_a_utility_are_amounts():
    scenario = apply(
        game(unit="$", trials=1000),
        [put(("runs", "r", "utility"), None), put(("runs", "r", "options", 0, "reward"), 5)],
    )
    page = sodesk.evaluate(scenario).page("runs.r", "outcome")
    assert page.headline == "Choose “steady”: it is as good as $5,002 for certain, against $202 for “unsure”."


def two_bets(first, second, belief, utility, **keys):
    options = [{"label": "risky", "belief": "b", **first}, {"label": "safe", "belief": "b", **second}]
    return {
        "format": 1,
        "beliefs": {"b": {"outcomes": ["usual", "rare"], **belief}},
        "utilities": {"u": utility},
        "runs": {"r": {"utility": "u", "options": options, **keys}},
    }


def test_years_of_a_rare_disaster_have_an_exact_map():
    """The worths are those of Polya's urn, carried forward over the number of disasters."""
    payoffs = ([400, -250_000], [170, -10_000])
    ruin = {"upper": "x", "lower": "x - 5e6", "fall_at": 0, "halts": True}
    options = ({"values": values} for values in payoffs)
    tables = two_bets(*options, {"prior": [4001, 3]}, ruin, trials=2500, start=200_000)
    winners = sodesk.evaluate(sodesk.from_dict(tables)).page("runs.r", "preference-map").winners
    assert winners.error is None
    disasters = np.arange(120)
    for (usual, rare), worth in zip(payoffs, winners.worth[:, -1, 60], strict=True):
        alive = 1.0 * (disasters == 0)
        wanted = 0
        for t in range(1, int(winners.y[-1]) + 1):
            struck = alive * (3 + disasters) / (4003 + t)
            alive += np.append(0, struck[:-1]) - struck
            x = winners.x[60] + (t - disasters) * usual + disasters * rare
            wanted += alive[x <= 0] @ (x[x <= 0] - 5e6)
            alive[x <= 0] = 0
        assert worth == pytest.approx(wanted + alive @ x, rel=1e-9)


def test_a_flip_between_two_values_of_the_scan_is_found():
    """With a known reward of 0.1 - |v - 33.4|, "risky" wins only from 33.3 to 33.5. The scan steps by 5."""
    risky = {"values": [0, 0], "reward": "0.1 - abs(v - 33.4)"}
    tables = two_bets(risky, {"values": [0, 0]}, {"known": [0.5, 0.5]}, {"curve": "x"}, trials=1)
    scenario = sodesk.from_dict({**tables, "variables": {"v": 50}})
    page = sodesk.evaluate(scenario).page("runs.r", "preference-map", across="variable v")
    assert "33.4" in page.headline or "33.5" in page.headline
    assert "choose “risky”" in page.headline


def test_the_headline_goes_to_an_input_that_has_a_flip():
    results = sodesk.evaluate(sodesk.load("telephone"))
    assert results.page("runs.call", "preference-map").headline.startswith(
        "If the number of trials is 14 or less"
    )
    asked = results.page("runs.call", "preference-map", across="start")
    assert (
        asked.headline.startswith("Nothing beats")
        and "A flip may still lie beyond that range" in asked.verdict
    )
