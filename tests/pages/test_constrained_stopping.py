"""Test or decide under constraints, against backward induction over every count in closed form."""

from functools import cache

import numpy as np
import pytest
import scipy

from tests.pages.test_sampled_beliefs import choice, results_of, tree

OUTCOMES = ["early", "prompt", "late"]
PAYOFFS = np.array([900, 400, -2000])
SEEN = np.array([20, 25, 15])
CAP = 0.3
HORIZON = 150


@cache
def predictions(trials):
    """By [outcome, count of the second, count of the third]. The third's probability is a beta, cut at the cap."""
    second, third = np.indices((trials + 1, trials + 1))
    first = (trials - second - third).clip(0)
    a, b, c = np.array([first, second, third]) + SEEN[:, None, None] + 1
    late = c / (a + b + c) * scipy.special.betainc(c + 1, a + b, CAP) / scipy.special.betainc(c, a + b, CAP)
    return np.array([(1 - late) * a / (a + b), (1 - late) * b / (a + b), late])


def net_gain(sure, price):
    def deciding(trials):
        return np.maximum(np.tensordot(PAYOFFS, predictions(trials), 1), sure)

    values = deciding(HORIZON)
    for trials in reversed(range(HORIZON)):
        later = [values[:-1, :-1], values[1:, :-1], values[:-1, 1:]]
        going_on = (predictions(trials) * later).sum(axis=0) - price
        values = np.maximum(going_on, deciding(trials))
    return (going_on - deciding(0)).item()


def page(sure, price=0):
    belief = {
        "outcomes": OUTCOMES,
        "constraints": [{"sum": [0, 0, 1], "at_most": CAP}],
        "observations": [dict(zip(OUTCOMES, SEEN.tolist(), strict=True))],
    }
    branches = [{"label": label, "value": int(value)} for label, value in zip(OUTCOMES, PAYOFFS, strict=True)]
    nodes = {
        "start": choice(send={"to": "draw"}, keep={"value": sure}),
        "draw": {"belief": "b", "chance": branches},
    }
    return results_of({"b": belief}, trees={"t": tree(nodes, trial_cost=price)}).page("trees.t", "stopping")


@pytest.mark.parametrize("sure", [-70, 130])
def test_the_break_even_cost_and_the_advice_on_each_side(sure):
    truth = scipy.optimize.brentq(lambda price: net_gain(sure, price), 1e-4, 20, rtol=1e-4)
    even = page(sure).figures["the break-even cost"]
    assert abs(even.value - truth) <= even.error < 0.3 * truth
    assert page(sure, 1.4 * truth).verdict.startswith("Stop testing")
    gain = page(sure, 0.6 * truth).figures["the net gain"]
    assert abs(gain.value - net_gain(sure, 0.6 * truth)) <= gain.error < gain.value
