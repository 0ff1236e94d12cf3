"""A run takes a route only if that fits, and otherwise the next."""

import itertools

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.core.cache import current_cache
from sodesk.core.numbers import TooBigError
from sodesk.core.runs.exact.counts import counts_fit, counts_table
from sodesk.core.runs.option import Option
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

VALUES = np.array([412.37, -1738.53, -187241.84])
PROBABILITIES = np.array([0.9195, 0.08, 0.0005])


def insurer():
    days = {"outcomes": ["none", "small", "big"], "values": VALUES.tolist(), "known": PROBABILITIES.tolist()}
    return {
        "beliefs": {"day": days},
        "utilities": {"u": {"curve": "1 - exp(-x / 150000)"}},
        "runs": {"r": {"trials": 3000, "utility": "u", "options": [{"label": "write", "belief": "day"}]}},
    }


def test_a_long_run_in_cents_is_sampled_where_its_lattice_cannot_be_built():
    results = sodesk.evaluate(sodesk.from_dict({"format": 1, **insurer()}))
    found = results.get("runs", "r", "options", "write", "udp", "utility")
    exact = 1 - (PROBABILITIES @ np.exp(-VALUES / 150000)) ** 3000
    assert abs(found["value"] - exact) <= found["error"] < 0.05 * abs(exact)


@pytest.mark.parametrize("quit", [None, Threshold(1e6, 1)])
def test_every_table_that_is_said_to_fit_can_be_made(quit, monkeypatch):
    monkeypatch.setattr(limits, "RUN_WORK", 500)
    monkeypatch.setattr(limits, "RUN_CELLS", 5000)
    answers = set()
    for outcomes, trials in itertools.product(range(1, 7), range(45)):
        rules = Rules(trials, tuple(np.sqrt(np.arange(outcomes)).tolist()), (False,) * outcomes, quit=quit)
        fits = counts_fit(rules, [trials])
        answers.add(fits)
        if fits:
            assert counts_table(rules, (trials,), (0.0,)).trials.max() == trials
    assert answers == {True, False}
    current_cache().clear()


def test_a_run_that_is_too_big_still_loads(monkeypatch):
    def refuse(*_):
        raise TooBigError("the run has too many states")

    monkeypatch.setattr(Option, "distribution", refuse)
    results = sodesk.evaluate(sodesk.from_dict({"format": 1, **insurer()}))
    assert results.get("runs", "r", "evpi") is None
