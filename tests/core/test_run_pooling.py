"""Runs whose states are pooled by position, against a plain recurrence over every state."""

import numpy as np
import pytest

import sodesk
from sodesk.core.runs.over_time import stopping
from sodesk.results.runs.run import analyse_run


def analysis_of(belief, utility, **keys):
    tables = {
        "format": 1,
        "beliefs": {"b": {"outcomes": ["first", "second"], **belief}},
        "utilities": {"u": utility},
        "runs": {"r": {"utility": "u", "options": [{"label": "a", "belief": "b", "reward": 0.25}], **keys}},
    }
    return analyse_run(sodesk.from_dict(tables), "r")


def recurrence(prior, values, utility, run):
    """The expected utility, the probability of ending fallen, and the mean trials. The curves are x + 9 and x / 2."""
    mass = np.zeros((2, run["trials"] + 2))
    mass[int(run["starts_on"] == "lower"), 0] = 1
    k = np.arange(mass.shape[1])
    figures = np.zeros(3)
    for t in range(1, run["trials"] + 1):
        raised = mass * (prior[0] + k) / (sum(prior) + t - 1)
        mass += np.roll(raised, 1, axis=1) - raised
        x = run["start"] + k * values[0] + (t - k) * values[1]
        falls = x <= utility["fall_at"]
        recovers = x >= utility.get("recover_at", np.inf)
        mass += (mass[0] * falls - mass[1] * recovers) * np.array([[-1], [1]])
        is_over = (x >= run.get("quit_at", np.inf)) | np.array([[False], [utility["halts"]]])
        ending = mass * np.where(is_over | (t == run["trials"]), 1, 1 - run["goes_on"])
        scored = mass if run["score"] == "each" else ending
        figures += [(scored * [x + 9, x / 2]).sum() + 0.25 * mass.sum(), ending[1].sum(), mass.sum()]
        mass -= ending
    return figures


@pytest.mark.parametrize("seed", range(40))
def test_pooled_figures_are_those_of_every_state(seed):
    rng = np.random.default_rng(seed)
    values = [[1, -1], [-7, 3], [0.5, 0.75], [-3, 0], [-9, -10], [19, -18], [0, 1]][seed % 7]
    utility = {"upper": "x + 9", "lower": "x / 2", "fall_at": -20, "halts": bool(rng.random() < 0.4)}
    run = {"trials": int(rng.choice([319, 320, 370])), "goes_on": 0.99, "start": 0.5, "starts_on": "upper"}
    run["score"] = str(rng.choice(["end", "each"]))
    if not utility["halts"] and rng.random() < 0.7:
        utility["recover_at"] = 5
        run["starts_on"] = str(rng.choice(["upper", "lower"]))
    if rng.random() < 0.4:
        run["quit_at"] = 45
    priors = [[[1, 1]], [[0.01, 0.002]], [[4000, 3]], [[30, 12], [2, 9]]][seed % 4]
    belief = {"values": values, "mixture": [{"weight": 1, "prior": prior} for prior in priors]}
    ending = analysis_of(belief, utility, **run).udp[0]
    cells = ending.distribution.cells
    assert (cells.trials[~cells.ended] == run["trials"]).all()  # as pooled cells have
    wanted = np.mean([recurrence(prior, values, utility, run) for prior in priors], axis=0)
    found = [ending.utility.value, ending.p_lower.value, ending.trials_played.value]
    assert found == pytest.approx(wanted, rel=1e-9, abs=1e-13)


def test_thousands_of_trials_with_ruin_and_a_vague_prior_are_exact():
    utility = {"upper": "x + 9", "lower": "x / 2", "fall_at": -20, "halts": True}
    run = {"trials": 3000, "goes_on": 0.999, "start": 0.5, "starts_on": "upper", "score": "end"}
    ending = analysis_of({"values": [2, -3]}, utility, **run).udp[0]
    score, fallen, _ = recurrence([1, 1], [2, -3], utility, run)
    assert ending.utility.error == 0
    assert ending.utility.value == pytest.approx(score, rel=1e-9)
    assert stopping(ending.option).by_trial[-1] == pytest.approx(fallen, rel=1e-9)


@pytest.mark.parametrize("start", [-20, 45])
def test_a_run_that_is_over_at_once_plays_no_trial(start):
    utility = {"upper": "x + 9", "lower": "x / 2", "fall_at": -20, "halts": True}
    ending = analysis_of({"values": [1, -1]}, utility, trials=300, goes_on=0.99, start=start, quit_at=45).udp[
        0
    ]
    assert ending.trials_played.value == 0
    assert ending.utility.value == pytest.approx(start / 2 if start < 0 else start + 9)


def test_a_fall_of_one_in_1e200_keeps_its_digits():
    """Ruin 100 steps below, against odds of 99 to 1: the classic (q / p)^100, which 1,000 trials all but complete."""
    utility = {"upper": "x", "lower": "x", "fall_at": -100, "halts": True}
    ending = analysis_of({"values": [1, -1], "known": [0.99, 0.01]}, utility, trials=1000, score="each").udp[
        0
    ]
    assert ending.p_lower.value == pytest.approx(99.0**-100, rel=1e-9, abs=0)


def test_the_coarse_map_of_a_long_run_agrees_with_its_verdict():
    """A lucky run climbs to millions, but the choice turns on starts near ruin, and on going on 999 times in 1,000."""
    days = {"outcomes": ["good", "bad"]}
    options = [{"label": name, "belief": name} for name in ("new", "old")]
    tables = {
        "format": 1,
        "beliefs": {
            "new": days | {"values": [3000, -2000], "prior": [4, 5]},
            "old": days | {"values": [1000, -1000], "prior": [530, 470]},
        },
        "utilities": {"u": {"upper": "x", "lower": -1_500_000, "fall_at": 0, "halts": True}},
        "runs": {
            "r": {"trials": 2500, "goes_on": 0.999, "start": 50_000, "utility": "u", "options": options}
        },
    }
    page = sodesk.evaluate(sodesk.from_dict(tables)).page("runs.r", "preference-map")
    winners = page.winners
    assert "If the start is above 352,000, choose “new”" in page.verdict
    assert winners.winner[np.abs(winners.y - 50_000).argmin(), np.abs(winners.x - 0.999).argmin()] == 1
    assert (winners.winner == 1).sum() > 10
