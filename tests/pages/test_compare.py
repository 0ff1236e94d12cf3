"""The page Compare, against quadrature, closed forms and simulation."""

import numpy as np
import pytest
from scipy import stats

import sodesk

LEVELS = (np.arange(4000) + 0.5) / 4000


def results_of(**beliefs):
    return sodesk.evaluate(sodesk.from_dict({"format": 1, "beliefs": beliefs}))


def rate(successes, failures, **more):
    return {"outcomes": ["yes", "no"], "observations": [{"yes": successes, "no": failures}], **more}


def figure(page, name):
    found = page.figures[name]
    return getattr(found, "value", found)


def limits(page, of):
    return np.array([figure(page, f"the {end} 95% limit of the {of} for “b”") for end in ("lower", "upper")])


@pytest.mark.parametrize(
    ("first", "second"),
    [((2, 3), (4, 1)), ((91_800, 2_908_200), (92_790, 2_907_210)), ((12, 9 * 10**6), (0, 4 * 10**6))],
)
def test_two_rates_agree_with_quadrature(first, second):
    page = results_of(a=rate(*first), b=rate(*second)).page("beliefs.a", "compare")
    a = stats.beta(first[0] + 1, first[1] + 1).ppf(LEVELS)[:, None]
    b = stats.beta(second[0] + 1, second[1] + 1)
    assert figure(page, "the chance that “b” is best") == pytest.approx(b.sf(a).mean(), abs=5e-5)
    assert b.cdf(a + limits(page, "difference")).mean(axis=0) == pytest.approx([0.025, 0.975], abs=5e-5)
    assert b.cdf(a * limits(page, "ratio")).mean(axis=0) == pytest.approx([0.025, 0.975], abs=5e-5)
    # E[(b - a)+] = E[b; b > a] - a P(b > a), and b's density times b is that of the beta with one more success.
    gain = b.mean() * stats.beta(second[0] + 2, second[1] + 1).sf(a) - a * b.sf(a)
    assert figure(page, "the expected loss of “a”") == pytest.approx(gain.mean(), rel=0.003)


def test_a_ratio_of_very_rare_events_has_the_f_distribution():
    page = results_of(a=rate(0, 4 * 10**9), b=rate(3, 10**9)).page("beliefs.a", "compare")
    assert limits(page, "ratio") == pytest.approx(16 * stats.f(8, 2).ppf([0.025, 0.975]), rel=1e-3)
    assert "per million" in page.detail


@pytest.mark.parametrize("lowest", [False, True])
@pytest.mark.parametrize(
    ("settings", "values"),
    [
        ({"measure": "probability", "event": ["1", "3"]}, [1, 0, 1]),
        ({"measure": "payoff"}, [-5, 0, 20]),
        ({"measure": "average outcome"}, [1, 2, 3]),
    ],
)
def test_chances_losses_and_advice_agree_with_simulation(settings, values, lowest):
    counts = {"a": [9, 4, 6], "b": [2, 3, 1], "c": [30, 41, 35]}
    beliefs = {
        name: {"outcomes": [3, 2, 1], "observations": [dict(zip("123", row, strict=True))]}
        for name, row in counts.items()
    }
    beliefs["a"] |= {"outcomes": [1, 2, 3], "values": [-5, 0, 20]}
    page = results_of(**beliefs).page("beliefs.a", "compare", lowest=lowest, **settings)
    rng = np.random.default_rng(0)
    draws = np.array([rng.dirichlet(np.add(row, 1), 60_000) @ values for row in counts.values()])
    scores = -draws if lowest else draws
    losses = (scores.max(axis=0) - scores).mean(axis=1)
    for i, name in enumerate(counts):
        chance = (scores.argmax(axis=0) == i).mean()
        assert figure(page, f"the chance that “{name}” is best") == pytest.approx(chance, abs=0.007)
        assert figure(page, f"the expected loss of “{name}”") == pytest.approx(losses[i], rel=0.03)
    assert f"Picking “{'abc'[losses.argmin()]}” has" in page.detail


def test_the_intervals_are_calibrated():
    rng = np.random.default_rng(0)
    covered = []
    for truths in rng.random((120, 2)):
        first, second = rng.binomial(12, truths)
        page = results_of(a=rate(first, 12 - first), b=rate(second, 12 - second)).page("beliefs.a", "compare")
        ends = np.array([limits(page, "difference"), limits(page, "ratio")])
        true = np.array([truths[1] - truths[0], truths[1] / truths[0]])
        covered.append((ends[:, 0] <= true) & (true <= ends[:, 1]))
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.04)


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        (rate(5, 5), rate(5, 5), "Picking “a” or “b”"),
        (rate(0, 0, known=[0.5, 0.5]), rate(0, 0, known=[0.5, 0.5]), "have the same probability"),
        (rate(0, 0, known=[0.2, 0.8]), rate(0, 0, known=[0.5, 0.5]), "+30 points, a ratio of 2.5."),
        (rate(0, 0, known=[0, 1]), rate(1, 1), "+50 points (9 to 91). "),
        (rate(1, 900), rate(900, 1), "(over 99.9% sure)"),
        (rate(0, 0, prior=[1e-3, 1e-3]), rate(0, 0, interval=[0.6, 0.7]), "not yet clear"),
        (rate(3, 1, mixture=[{"known": [0.5, 0.5]}, {"known": [0.9, 0.1]}]), rate(30, 0), "“b” has a higher"),
        (rate(0, 0, mixture=[{"known": [0.5, 0.5]}, {}]), rate(40, 2, change=0.1), "than “a”"),
        (rate(30, 70, values=[10, 0]), rate(20, 80, values=[40, 0]), "“b” has a higher expected payoff"),
    ],
)
def test_every_kind_of_belief_gets_its_words_and_pictures(a, b, said):
    page = results_of(a=a, b=b).page("beliefs.a", "compare")
    page.prepare()
    assert said in page.verdict
    assert "nan" not in repr(page)


def test_a_ratio_of_payoffs_that_reach_zero_agrees_with_simulation():
    die = {"outcomes": [1, 2, 3], "values": [0, 1, 1e7]}
    page = results_of(a=die, b={**die, "observations": [3, 3, 1]}).page("beliefs.a", "compare")
    rng = np.random.default_rng(0)
    a, b = (rng.dirichlet(weights, 100_000) @ die["values"] for weights in ([1, 1, 1], [2, 1, 3]))
    assert limits(page, "ratio") == pytest.approx(np.quantile(b / a, [0.025, 0.975]), rel=0.05)


def test_a_belief_with_nothing_in_common_is_told_so():
    results = results_of(a=rate(1, 1), b={"outcomes": ["x", "y"]})
    assert "no other belief" in results.page("beliefs.a", "compare").problem
