"""Every inverse gives back what its forward function was asked for."""

import numpy as np
import pytest
from scipy import special, stats

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.beliefs.elicit import beta_between
from sodesk.core.distributions.beta import beta_quantile
from tests.reference import agrees, results_of

BAD_FOR_SCIPY = """
[beliefs.a]
outcomes = ["y", "n"]
prior = [1000, 9090]
[trees.t]
root = "d"
[trees.t.nodes]
d = { decision = [{ label = "A", to = "c" }, { label = "B", to = "e" }] }
c = { belief = "a", chance = [{ label = "y", value = 1000, to = "e" }, { label = "n", value = -120, to = "e" }] }
e = { belief = "a", chance = [{ label = "y", value = 1 }, { label = "n" }] }
"""


def test_the_weights_that_scipy_gets_wrong_give_the_right_interval_and_evpi():
    results = results_of(BAD_FOR_SCIPY)
    interval = results.get("beliefs", "a", "interval95")[0]
    assert special.betainc(1000, 9090, interval) == pytest.approx([0.025, 0.975], abs=1e-9)
    even = 120 / 1120  # A gains 1120 p - 120 over B
    evpi = 1120 * 1000 / 10090 * stats.beta.sf(even, 1001, 9090) - 120 * stats.beta.sf(even, 1000, 9090)
    assert agrees(results.get("trees", "t", "evpi"), evpi)


def test_a_timeline_keeps_its_intervals_through_those_counts():
    counts = np.column_stack([np.full(200, 999.0), np.r_[9050:9150, 20120:20220]])
    ends = Belief.of([Dirichlet(np.ones(2))], 2).intervals_after(counts, np.eye(2)[:1], [0.025, 0.975])[:, 0]
    levels = special.betainc(counts[:, :1] + 1, counts[:, 1:] + 1, ends)
    assert np.abs(levels - [0.025, 0.975]).max() < 1e-9


@pytest.mark.parametrize("spoil", [lambda x: x, lambda x: 0.999 * x, lambda x: x * np.nan])
def test_quantiles_are_right_whatever_scipy_answers(monkeypatch, spoil):
    inverse = special.betaincinv
    monkeypatch.setattr(special, "betaincinv", lambda *arguments: spoil(inverse(*arguments)))
    rng = np.random.default_rng(0)
    a, b = 10 ** rng.uniform(-3, 9, (2, 200))
    levels = rng.choice([1e-12, 0.025, 0.5, 0.975], 200)
    x = beta_quantile(a, b, levels)
    assert (special.betainc(a, b, (x * (1 - 1e-12) - 1e-300).clip(0)) <= levels * (1 + 1e-7)).all()
    assert (special.betainc(a, b, (x * (1 + 1e-12) + 1e-300).clip(max=1)) >= levels * (1 - 1e-7)).all()


def test_a_stated_range_is_met_or_refused():
    assert special.betainc(*beta_between(1e-9, 1e-8, 0.9), [1e-9, 1e-8]) == pytest.approx([0.05, 0.95])
    with pytest.raises(ValueError, match="narrow"):
        beta_between(0.5, 0.500001, 0.9)
