"""The best policy under every rule of a run, against plain recursion."""

import itertools
import re

import numpy as np
import pytest

import sodesk
from sodesk import Scenario, evaluate
from sodesk.core import limits
from sodesk.core.numbers import TooBigError
from sodesk.core.runs.policy import size
from sodesk.core.runs.policy.game import BestPolicy, draw_luck
from sodesk.core.runs.policy.policy_map import MapPlan
from sodesk.core.runs.policy.states import Problem, states_of_run
from sodesk.results.runs.policy import curve_policy
from sodesk.scenario.runs.compile import compile_run
from tests.plain_switching import PlainRun
from tests.reference import standard_error


def random_case(seed):
    """A scenario with the run "r", and the same as a `PlainRun`."""
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def some(**keys):
        return {key: value for key, value in keys.items() if rng.random() < 0.4}

    beliefs = {
        "a": {"outcomes": ["p", "q"], "prior": [1, pick(0.5, 2)]},
        "b": {"outcomes": ["p", "q", "r"], "prior": [1, 2, 1]},
        "c": {"outcomes": ["p", "q"], "known": [0.55, 0.45]},
    }
    multiplies = rng.random() < 0.2
    payoffs = [0.5, 1, 1.25, 2] if multiplies else pick([-2, -1, 0, 1, 3], [-1, 1, 0.5, -(2**0.5) / 1.1])
    options = []
    for i in range(rng.integers(2, 4)):
        name = pick("a", "b", "c", "c")
        values = rng.choice(payoffs, len(beliefs[name]["outcomes"]), replace=False).tolist()
        extras = some(reward=pick(-1, 0.5), stop_on=pick([], ["q"]))
        options.append({"label": f"o{i}", "belief": name, "values": values, **extras})
    curves = {"upper": "9 + x - x * x / 20", "lower": "x / 3 - 4", "fall_at": 0.75 if multiplies else -2.25}
    utility = pick({"curve": "x"}, {"curve": "-exp(-x / 3)"}, curves, {**curves, "recover_at": 2.25})
    utility = {**utility, **some(follows=pick("last", "total"))}
    if "upper" in utility:
        utility.update(some(halts=True))
    run = {
        "trials": pick(4, 5, {"1": 2, "5": 1}, {"0": 1, "2": 1, "4": 3}),
        "start": pick(1, 2) if multiplies else pick(-3, 0, 1),
        "steps": "multiply" if multiplies else "add",
        "utility": "u",
        "switching": True,
        "options": options,
        **some(goes_on=0.8, score="each", switch_cost=pick(0.1, 2), quit_at=4.25, starts_on="lower"),
    }
    tables = {"format": 1, "beliefs": beliefs, "utilities": {"u": utility}, "runs": {"r": run}}
    return Scenario.of(tables), PlainRun(run, beliefs, utility)


def coins(trials, *beliefs, **keys):
    """A run with one option for each belief, each of which wins or loses 1."""
    named = {f"b{i}": {"outcomes": ["w", "l"], "values": [1, -1], **each} for i, each in enumerate(beliefs)}
    run = {"trials": trials, "options": [{"label": name, "belief": name} for name in named], **keys}
    return Scenario.of({"format": 1, "beliefs": named, "runs": {"r": run}})


@pytest.mark.parametrize("seed", range(80))
def test_the_value_and_the_first_move_are_those_of_recursion(seed):
    scenario, plain = random_case(seed)
    run = compile_run(scenario, "r")
    play = run.switching()
    assert play.value == pytest.approx(plain.value(), abs=1e-9)
    if not plain.is_over(*plain.start):
        wanted = np.array(plain.option_values(0, *plain.start, plain.no_counts))
        assert play.scores == pytest.approx(wanted, abs=1e-9)
        assert play.first_moves.tolist() == (wanted > wanted.max() - 1e-10).tolist()
        assert max(run.switching(rule).value for rule in ("greedy", "one ahead")) <= play.value + 1e-9


def test_a_simple_rule_does_not_switch_for_nothing():
    fair = {"known": [0.5, 0.5]}
    run = compile_run(coins(5, fair, fair, switch_cost=3), "r")
    assert run.switching("greedy").value == 0


@pytest.mark.parametrize("seed", range(40))
def test_greedy_play_is_that_of_recursion(seed):
    scenario, plain = random_case(seed)

    def arriving(t, x, fallen, counts, last, stopped):
        """In place of the best policy's choice, the best for one trial."""
        stop = 1 if stopped or plain.is_over(x, fallen) else plain.stops[t]
        share = (t > 0) if plain.scores_each else stop
        value = share * plain.curves[fallen](x) if share else 0
        if stop < 1:
            costs = np.array([plain.cost * (last not in (None, i)) for i in range(len(plain.options))])
            scores = one_trial.option_values(0, x, fallen, counts) - costs
            values = plain.option_values(t, x, fallen, counts) - costs
            value += (1 - stop) * values[scores > scores.max() - 1e-10].mean()
        return value

    one_trial = PlainRun({**plain.run, "trials": 1}, plain.beliefs, plain.utility)
    plain.arriving = arriving
    assert compile_run(scenario, "r").switching("greedy").value == pytest.approx(plain.value(), abs=1e-9)


@pytest.mark.parametrize("prior", [[12, 10], [3, 4]])
def test_a_bisected_row_has_the_choices_of_a_thorough_one(prior):
    coin = {"outcomes": ["win", "lose"], "values": [1, -1]}
    bank = {"upper": "50 + x / 5", "lower": "x / 5 - 50", "fall_at": -6, "recover_at": 6}
    options = [{"label": name, "belief": name} for name in "ab"]
    sections = {"beliefs": {"a": coin, "b": {**coin, "prior": prior}}, "utilities": {"u": bank}}
    scenario = sodesk.from_dict(
        {"format": 1, **sections, "runs": {"r": {"trials": 18, "utility": "u", "options": options}}}
    )
    run = compile_run(scenario, "r")
    plan = MapPlan(run.options)
    maps = [[*plan.further(plan.rows(2), thoroughly=each)][-1] for each in (False, True)]
    for fallen in (False, True):
        rough, fine = (curve_policy(run, each, fallen, None).winners for each in maps)
        assert rough.y[-1] == 18
        assert rough.winner[-1].tolist() == fine.winner[-1].tolist()


@pytest.mark.parametrize("curve", ["3 * log(x) + 2", "log(x + 1)"])
def test_shares_of_a_purse_are_those_of_recursion(curve):
    """Only the first curve lets the states forget the total."""
    beliefs = {"edge": {"outcomes": ["win", "lose"], "prior": [3, 2]}}
    options = [{"label": str(f), "belief": "edge", "values": [1 + f, 1 - f]} for f in (0.1, 0.3, 0.5)]
    run = {
        "trials": 6,
        "goes_on": 0.9,
        "start": 5,
        "steps": "multiply",
        "switch_cost": 0.01,
        "options": options,
    }
    sections = {
        "beliefs": beliefs,
        "utilities": {"u": {"curve": curve}},
        "runs": {"r": {**run, "utility": "u"}},
    }
    compiled = compile_run(sodesk.from_dict({"format": 1, **sections}), "r")
    plain = PlainRun(run, beliefs, {"curve": curve})
    assert compiled.switching().value == pytest.approx(plain.value(), rel=1e-12)
    found = MapPlan(compiled.options).rows(6)
    wanted = plain.option_values(0, found.positions[3], False, plain.no_counts)
    assert found.values[:, 0, -1, 3] == pytest.approx(wanted, rel=1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_the_states_are_no_more_than_were_promised(seed):
    options = compile_run(random_case(seed)[0], "r").options
    for problem in (Problem(options), Problem(options, starts_late=True)):
        assert (problem.lattice(problem.rules.trials, 10**8).sizes <= problem.most_states).all()


def test_next_names_the_first_options_only_with_switching():
    def next_of(trials, **keys):
        return evaluate(coins(trials, {"known": [0.52, 0.48]}, {}, **keys)).to_dict()["runs"]["r"]["next"]

    assert next_of(1, switching=True) == ["b0"]
    assert next_of(20, switching=True) == ["b1"]
    assert next_of(0, switching=True) == []
    assert next_of(20) is None


def test_a_large_start_makes_no_tie_among_first_moves():
    options = ({"known": [0.5, 0.5]}, {"known": [0.505, 0.495]})
    play = compile_run(coins(200, *options, start=1e12), "r").switching()
    assert play.first_moves.tolist() == [False, True]
    assert play.value - 1e12 == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("seed", range(30))
def test_the_bounds_on_the_states_hold(seed):
    options = compile_run(random_case(seed)[0], "r").options
    for problem in (Problem(options), Problem(options, True, first_start=options[0].rules.start)):
        sizes = problem.lattice(problem.rules.trials, limits.SWITCHING_WORK).sizes
        assert problem.fence or (size.fewest_states(problem.effects, problem.rules.trials) <= sizes).all()
        assert (problem.most_states >= sizes).all()


@pytest.mark.parametrize("falls", ["below", "above"])
def test_leaving_out_the_states_beyond_ruin_changes_nothing(falls):
    beliefs = {name: {"outcomes": ["p", "q"], "known": [0.9, 0.1]} for name in "ab"}
    options = [
        {"label": "a", "belief": "a", "values": [0.5, -3.5]},
        {"label": "b", "belief": "b", "values": [0.25, -1.5]},
    ]
    utility = {"upper": "x", "lower": "x - 9", "fall_at": -4, "halts": True}
    run = {"trials": 24, "start": 1, "quit_at": 5, "switch_cost": 0.1, "utility": "u", "options": options}
    plain = PlainRun(run, beliefs, utility)
    if falls == "above":  # its mirror image, but for quitting, which is always at a high total
        del run["quit_at"]
        mirrored = [{**each, "values": [-value for value in each["values"]]} for each in options]
        run = {**run, "start": -1, "options": mirrored}
        utility = {**utility, "upper": "-x", "lower": "-x - 9", "fall_at": 4, "falls": falls}
    tables = {"format": 1, "beliefs": beliefs, "utilities": {"u": utility}, "runs": {"r": run}}
    compiled = compile_run(Scenario.of(tables), "r")
    assert states_of_run(compiled.options).problem.fence
    assert compiled.switching().value == pytest.approx(plain.value())
    luck = draw_luck(compiled.options, 1)
    game = BestPolicy(compiled.options).follow(luck, [0, 1] * 12)
    assert game.losses == pytest.approx(plain_game(plain, luck, [0, 1] * 12)[1], abs=1e-9)


@pytest.mark.parametrize("other", [{}, {"known": [0.5, 0.5]}])
def test_a_policy_that_is_too_big_names_the_most_trials_that_fit(other):
    problem = Problem(compile_run(coins(10_000, {}, other), "r").options)
    with pytest.raises(TooBigError) as error:
        problem.lattice(10_000, 100_000)
    fits = int(re.search(r"(\d+) would fit", str(error.value))[1])
    assert len(problem.lattice(fits, 100_000).sizes) == fits + 1
    with pytest.raises(TooBigError):
        problem.lattice(fits + 1, 100_000)


@pytest.mark.parametrize("seed", range(40))
def test_each_cell_of_the_map_is_a_run_of_its_own(seed):
    scenario, plain = random_case(seed)
    run = compile_run(scenario, "r")
    longest = run.options[0].rules.trials
    plan = MapPlan(run.options)
    found = next(plan.further(plan.rows(2), thoroughly=True))
    for column in range(seed % 5, len(found.positions), 5):
        for surface, left in itertools.product(range(found.values.shape[1]), (1, 2, 3)):
            x = float(found.positions[column])
            if plain.is_over(x, plain.fallen_at(x, bool(surface))):
                continue
            wanted = plain.option_values(longest - left, x, bool(surface), plain.no_counts)
            assert found.values[:, surface, left - 1, column] == pytest.approx(wanted, rel=1e-9, abs=1e-9)


def plain_game(plain, luck, moves):
    """The score of these moves and what each gave up, by the manual's rules."""
    x, fallen = plain.start
    counts = [list(each) for each in plain.no_counts]
    score = 0
    losses = []
    for t, move in enumerate(moves):
        option = plain.options[move]
        costs = [plain.cost * (t > 0 and i != moves[t - 1]) for i in range(len(plain.options))]
        values = np.subtract(plain.option_values(t, x, fallen, tuple(map(tuple, counts))), costs)
        losses.append(values.max() - values[move])
        belief = plain.beliefs[option["belief"]]
        outcome = luck.outcomes[move][t]
        counts[list(plain.beliefs).index(option["belief"])][outcome] += "prior" in belief
        x = plain.moved(x, option["values"][outcome])
        fallen = plain.fallen_at(x, fallen)
        stops = belief["outcomes"][outcome] in option.get("stop_on", ())
        is_over = stops or plain.is_over(x, fallen) or t + 1 == luck.trials
        score += option.get("reward", 0) - costs[move]
        if is_over or plain.scores_each:
            score += plain.curves[fallen](x)
        if is_over:
            break
    return score, losses


@pytest.mark.parametrize("seed", range(60))
def test_a_game_is_scored_and_judged_by_the_rules(seed):
    scenario, plain = random_case(seed)
    options = compile_run(scenario, "r").options
    if plain.is_over(*plain.start):
        assert options[0].rules.is_over
        return
    policy = BestPolicy(options)
    luck = draw_luck(options, seed)
    moves = np.random.default_rng(seed).integers(len(options), size=6).tolist()
    own = policy.follow(luck, moves)
    score, losses = plain_game(plain, luck, moves)
    assert own.score == pytest.approx(score)
    assert own.losses == pytest.approx(losses, abs=1e-9)
    best = policy.play(luck)
    score, losses = plain_game(plain, luck, [turn.option for turn in best.turns])
    assert best.score == pytest.approx(score)
    assert max(losses) < 1e-9


def test_over_much_luck_the_best_policy_scores_its_value():
    """So the hidden probabilities of two beliefs are independent, and the length has its distribution."""
    run = compile_run(coins({"2": 1, "8": 3}, {}, {}, switch_cost=0.2), "r")
    policy = BestPolicy(run.options)
    scores = [policy.play(draw_luck(run.options, seed)).score for seed in range(1500)]
    assert abs(np.mean(scores) - run.switching().value) < 3 * standard_error(scores) < 0.35


def test_the_headline_names_the_choice_on_the_other_curve():
    """Only the last wait counts, so the total cannot change the choice. The rough answer alone can win the user back."""
    wait = {"outcomes": ["short", "long"], "known": [0.9, 0.1]}
    mood = {"upper": "1", "lower": "-9", "fall_at": 7, "recover_at": 2, "falls": "above", "follows": "last"}
    options = [
        {"label": "polished", "belief": "wait", "values": [4, 9], "reward": 3},
        {"label": "rough", "belief": "wait", "values": [1, 4]},
    ]
    run = {"trials": 8, "start": 4, "score": "each", "utility": "mood", "options": options}
    tables = {"format": 1, "beliefs": {"wait": wait}, "utilities": {"mood": mood}, "runs": {"r": run}}
    page = evaluate(Scenario.of(tables)).page("runs.r", "policy")
    assert page.headline == "Play “polished” now, at 4; in catastrophe it would be “rough”."
