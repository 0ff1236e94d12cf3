"""A group's figures and verdicts, against importance sampling, closed forms and simulation."""

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk.cli.main import main
from sodesk.core.beliefs.belief import Belief
from sodesk.core.groups.posterior import group_posterior
from sodesk.results.groups.group import GroupAnalysis, Likeness
from sodesk.scenario import items
from sodesk.scenario.check import fault_of
from sodesk.scenario.edits import apply, put
from sodesk.scenario.groups import edits as group_edits
from sodesk.scenario.models import Scenario
from tests.core.group_reference import group_data, reference, simulated

CASES = {
    "a few tacks": np.array([[14.0, 6], [9, 11], [17, 3], [12, 8], [4, 1], [0, 0], [31, 9]]),
    "five short records": simulated(5, 10, [3, 9]),
    "200 dice": simulated(200, 100, np.full(6, 30)),
    "millions, and a rare outcome": simulated(12, 5_000_000, [2, 3e5, 7e5]),
    "an outcome never seen": np.column_stack([simulated(30, 40, [2, 5]), np.zeros(30)]),
}


def analysis_of(counts):
    names = [tuple(map(str, range(size))) for size in counts.shape]
    return GroupAnalysis(*names, np.asarray(counts, dtype=float))


def results_of(counts):
    return sodesk.evaluate(sodesk.from_dict(group_data(counts)))


@pytest.mark.parametrize("name", CASES)
def test_the_figures_and_intervals_are_those_of_importance_sampling(name):
    counts = CASES[name]
    wanted = reference(counts)
    analysis = analysis_of(counts)
    posterior = analysis.posterior
    assert posterior.log_bayes_factor == pytest.approx(wanted.log_bayes_factor, abs=0.005)
    assert posterior.spread == pytest.approx(wanted.spread, rel=0.005)
    assert posterior.mean == pytest.approx(wanted.mean, rel=0.005)
    assert posterior.member_means == pytest.approx(wanted.members, rel=0.005)
    first = wanted.draws[:, 0]
    rest = wanted.draws.sum(axis=1) - first
    for ends, own in [(analysis.helped(0).ends[0], counts[0]), (analysis.new_intervals[0], np.zeros(2))]:
        below = stats.beta.cdf(ends[:, None], first + own[0], rest + own[1:].sum()) @ wanted.weights
        assert below == pytest.approx([0.025, 0.975], abs=0.0012)


@pytest.mark.parametrize("outcomes", [2, 7, 40])
def test_single_trials_say_nothing_of_the_spread(outcomes):
    # One trial of a member is a draw from m, whatever k is. So m is Dirichlet, and the Bayes factor is 1.
    seen = np.random.default_rng(0).integers(outcomes, size=25)
    found = results_of(np.eye(outcomes)[seen]).get("groups", "g")
    means = (np.bincount(seen, minlength=outcomes) + 1) / (25 + outcomes)
    own = (means + np.eye(outcomes)[seen[0]]) / 2
    figures = [found["log_bayes_factor"], found["spread"], *found["mean"], *found["members"]["m1"]]
    for figure, exact in zip(figures, [0, 0.5, *means, *own], strict=True):
        assert abs(figure["value"] - exact) <= figure["error"] < 1e-5


def test_intervals_and_the_bayes_factor_are_calibrated():
    rng = np.random.default_rng(1)
    covered = []
    beliefs_in_a_difference = []
    for _ in range(200):
        mean = rng.dirichlet([1, 1])
        truths = rng.dirichlet((1 / rng.random() - 1) * mean + 1e-9, 9).clip(1e-300, 1 - 1e-16)
        analysis = analysis_of(rng.multinomial(rng.integers(3, 30, 8), truths[:8]))
        # A truth within rounding of 0 or 1 is covered by an interval that reaches as near.
        held = [*truths[:, 0], mean[0]]
        ends = np.vstack([analysis.helped(0).ends, analysis.new_intervals[:1], analysis.mean_intervals[:1]])
        covered.append((ends[:, 0] - 1e-12 <= held) & (held <= ends[:, 1] + 1e-12))
        alike = group_posterior(rng.multinomial(10, mean, 4).astype(float))
        unlike = group_posterior(rng.multinomial(10, truths[:4]).astype(float))
        beliefs_in_a_difference.append(stats.logistic.cdf([alike.log_bayes_factor, unlike.log_bayes_factor]))
    shares = np.mean(covered, axis=0)
    assert [shares[:8].mean(), *shares[8:]] == pytest.approx([0.955] * 3, abs=0.035)
    # Half of the groups differ. Of those that are given under 1 in 4, so many should.
    beliefs = np.array(beliefs_in_a_difference)
    is_low = beliefs < 0.25
    assert is_low[:, 1].sum() / is_low.sum() == pytest.approx(beliefs[is_low].mean(), abs=0.05)
    assert beliefs.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("counts", "likeness"),
    [
        ([[10, 10]] * 12, Likeness.ALIKE),
        ([[18, 2], [3, 17], [10, 10]], Likeness.DIFFERENT),
        ([[2, 1], [1, 2]], Likeness.UNCLEAR),
        ([[5, 5], [0, 0]], Likeness.UNTESTED),
        ([[0, 10**6]] * 5, Likeness.TOO_RARE),
        ([[1, 10**6]] + [[0, 10**6]] * 4, Likeness.TOO_RARE),
        ([[15, 10**6]] + [[0, 10**6]] * 4, Likeness.DIFFERENT),
    ],
)
def test_the_verdict_claims_a_difference_only_where_the_counts_show_one(counts, likeness):
    assert analysis_of(np.array(counts)).likeness is likeness
    results = results_of(counts)
    assert ("differ in their" in results.page("groups.g").headline) == (likeness is Likeness.DIFFERENT)
    for name in results.pages("groups.g"):
        page = results.page("groups.g", name)
        page.prepare()
        assert "nan" not in repr(page)


def test_a_new_one_learns_as_a_further_member_would():
    counts = simulated(15, 30, [8, 4, 2])
    weights, components = group_posterior(counts).new_prior()
    prior = Belief.of(components, 3, weights)
    assert prior.mean == pytest.approx(reference(counts).mean, abs=1e-3)
    seen = np.array([1.0, 9, 2])
    assert prior.updated(seen).mean == pytest.approx(
        reference(np.vstack([counts, seen])).members[-1], abs=0.005
    )


def test_the_published_tacks_differ():
    results = sodesk.evaluate(sodesk.load("tacks"))
    found = results.get("groups", "tacks")
    assert found["counts"] == [1869, 1011]
    # A run of nine has the variance 3.46, where one probability gives 2.05; their ratio is 1 + 8 spread.
    assert found["spread"]["value"] == pytest.approx((3.46 / 2.05 - 1) / 8, abs=0.003)
    assert "differ in their" in results.page("groups.tacks").headline


def test_outcomes_match_by_name_and_priors_play_no_part():
    data = group_data([[3, 9], [8, 2]])
    plain = sodesk.evaluate(sodesk.from_dict(data)).get("groups")
    data["beliefs"]["m2"] |= {"outcomes": ["2", "1"], "prior": [50, 1]}
    assert sodesk.evaluate(sodesk.from_dict(data)).get("groups") == plain


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("beliefs", "m2", "outcomes"), ["1", "2", "edge"], '"m2" has "edge" and "m1" does not'),
        (("groups", "g", "members"), ["m1", "m1"], "twice"),
        (("groups", "g", "members"), ["m1", "m3"], "no belief"),
        (("groups", "g", "members"), [], "from 1 to 1,000"),
        (("groups", "g", "member"), [], "no key"),
        (("beliefs", "m2", "observations"), [{"1": 10**12}], "in all"),
    ],
)
def test_a_fault_blocks_the_group_and_none_of_its_members(path, value, cause):
    scenario = apply(Scenario.of(group_data([[3, 9], [8, 2]])), [put(path, value)])
    assert cause in str(fault_of(scenario, "groups", "g"))
    assert fault_of(scenario, "beliefs", "m2") is None


def test_further_data_go_to_members_and_never_to_a_stranger_of_that_name():
    scenario = apply(Scenario.of(group_data([[3, 9]])), [put(("beliefs", "x"), {"outcomes": ["a", "b"]})])
    data = {"M1": ["3"], "x": ["1"]}
    after = apply(scenario, group_edits.add_data(scenario, "g", ["1", "2", "3"], data, are_named=True))
    assert after.groups["g"].members == ("m1", "x (2)")
    assert after.beliefs["x"] is scenario.beliefs["x"]
    assert sodesk.evaluate(after).get("groups", "g", "counts") == [4, 9, 1]
    assert apply(after, items.delete(after, [("beliefs", "m1")])).groups["g"].members == ("x (2)",)


def test_the_command_makes_a_group_and_adds_to_it(tmp_path, capsys):
    into = tmp_path / "class.toml"
    for rows in ("a,3,1\nb,2,2", "b,1,0\nc,0,4"):
        (tmp_path / "t.csv").write_text(f"who,up,down\n{rows}")
        options = ["--count", "up", "--count", "down", "--by", "who", "--group", "class", "--into", str(into)]
        assert main(["observe", str(tmp_path / "t.csv"), *options]) == 0
    assert "3 members of “class”" in capsys.readouterr().out
    assert sodesk.evaluate(sodesk.load(into)).get("groups", "class", "counts") == [6, 7]
