"""The verdicts on fairness, change and sample size, against direct calculation and simulation."""

import numpy as np
import pytest
from scipy import special, stats

import sodesk
from tests.reference_change import plain_filter

COIN = ["heads", "tails"]
DIE = list("123456")


def results(**belief):
    return sodesk.evaluate(sodesk.from_dict({"format": 1, "beliefs": {"b": belief}}))


def page(which, belief, **settings):
    made = results(**belief).page("beliefs.b", which, **settings)
    made.prepare()
    return made


def counted(outcomes, counts):
    return {"outcomes": outcomes, "observations": [dict(zip(outcomes, counts, strict=True))]}


def flat_log_factor(counts):
    size = counts.shape[-1]
    trials = counts.sum(axis=-1)
    flat = special.gammaln(counts + 1).sum(axis=-1) + special.gammaln(size) - special.gammaln(trials + size)
    return flat + trials * np.log(size)


def test_a_die_heavy_on_sixes_leaves_the_flat_prior_even_and_the_page_says_why():
    counts = [91, 82, 71, 81, 79, 131]
    fair = page("fair", counted(DIE, counts))
    assert fair.headline == "For “b”, “6” comes up too often, but the case is not closed."
    assert fair.figures["the Bayes factor"] == pytest.approx(np.exp(flat_log_factor(np.array(counts))))
    one_face = np.mean([1 / 536 / stats.binom.pmf(count, 535, 1 / 6) for count in counts])
    assert "every way to load all 6 outcomes" in fair.remarks["why"]
    assert f"its Bayes factor is {one_face:.0f}." in fair.remarks["why"]


@pytest.mark.parametrize(
    ("belief", "said"),
    [
        (counted(COIN, [12012, 11988]), "“b” looks fair."),
        (counted(COIN, [2, 1]), "It is too early"),
        (counted(COIN, [30, 70]), "does not look fair: “heads” comes up too seldom"),
        (counted(DIE, [100, 100, 30, 100, 100, 100]), "does not look fair: “3” comes up too seldom"),
        (counted(DIE, [53222, 52118, 52465, 52338, 52244, 53285]), "yet fair fits better than the prior"),
        (counted(["a", "b", "c"], [2, 0, 1]) | {"null": [1, 0, 0]}, "“c” came up, which fair rules out"),
        (counted(COIN, [30, 0]) | {"known": [0.5, 0.5]}, "no observation can count against that"),
    ],
)
def test_the_headline(belief, said):
    assert said in page("fair", belief).headline


@pytest.mark.parametrize("counts", [[6, 4], [5, 3, 4, 2, 3, 8]])
def test_the_chance_of_strong_evidence_holds_in_simulation(counts):
    size = len(counts)
    figures = page("how-many", counted(DIE[:size], counts), aim="evidence").figures
    rng = np.random.default_rng(1)
    draws = 40_000
    is_loaded = rng.random(draws) < special.expit(flat_log_factor(np.array(counts)))
    truths = np.where(is_loaded[:, None], rng.dirichlet(np.add(counts, 1), draws), 1 / size)

    def reached(more):
        return np.mean(np.abs(flat_log_factor(counts + rng.multinomial(more, truths))) >= np.log(10))

    needed = figures["the observations still needed"]
    chance = figures["the chance of getting there"]
    assert reached(needed) == pytest.approx(chance.value, abs=chance.error + 0.006)
    assert reached(round(0.7 * needed)) < 0.8 <= chance.value


def test_steady_data_are_seldom_said_to_have_changed():
    rng = np.random.default_rng(0)
    records = (rng.choice(COIN, 100, p=rng.dirichlet([1, 1])).tolist() for _ in range(100))
    said = [
        results(outcomes=COIN, observations=each).page("beliefs.b", "estimate").verdict for each in records
    ]
    assert sum("look changed" in verdict for verdict in said) <= 3


def test_a_tree_and_a_run_use_the_belief_that_follows_a_change():
    observations = ["tails"] * 300 + ["heads", "heads", "heads", "tails"] * 50
    flip = {"belief": "b", "chance": [{"label": "heads", "value": 1}, {"label": "tails", "value": 0}]}
    scenario = {
        "format": 1,
        "beliefs": {"b": {"outcomes": COIN, "values": [1, 0], "change": 0.002, "observations": observations}},
        "trees": {"t": {"root": "flip", "nodes": {"flip": flip}}},
        "runs": {"r": {"trials": 10, "options": [{"label": "o", "belief": "b"}]}},
    }
    found = sodesk.evaluate(sodesk.from_dict(scenario)).to_dict()
    mean = found["beliefs"]["b"]["mean"][0]
    assert mean == pytest.approx(0.75, abs=0.02)
    assert found["beliefs"]["b"]["counts"] == [150, 350]
    assert found["trees"]["t"]["value"]["value"] == pytest.approx(mean)
    assert found["runs"]["r"]["options"]["o"]["udp"]["mean"]["value"] == pytest.approx(10 * mean)


def test_with_change_each_entry_need_only_be_possible_by_itself():
    belief = {"outcomes": COIN, "mixture": [{"known": [1, 0]}, {"known": [0, 1]}], "change": 0.1}
    found = results(**belief, observations=["heads", "heads", "tails"]).to_dict()["beliefs"]["b"]
    assert found["changed"][1:] == pytest.approx([1, 0.1])
    assert found["evidence"]["log_bayes_factor"] is None
    with pytest.raises(Exception, match="impossible"):
        results(**belief, observations=["heads", {"heads": 1, "tails": 1}]).to_dict()


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("null", [0.5, 0.4], "add up to 0.9"),
        ("null", [1], "one number for each"),
        ("change", -0.1, "from 0 to 1"),
    ],
)
def test_a_bad_key_is_a_fault_at_that_key(key, value, said):
    with pytest.raises(Exception, match=f"beliefs.b.{key}.*{said}"):
        results(outcomes=COIN, **{key: value}).to_dict()


@pytest.mark.parametrize("values", [[10, -12], [10, -3, -8]])
def test_the_worth_of_information_after_a_change_agrees_with_the_plain_recursion(values):
    size = len(values)
    rng = np.random.default_rng(size)
    flips = np.append(rng.choice(size, 200), rng.choice(size, 30, p=[0.6, 0.4, 0][:size]))
    bet = {"belief": "b", "chance": [{"label": DIE[i], "value": value} for i, value in enumerate(values)]}
    root = {"decision": [{"label": "bet", "to": "bet"}, {"label": "pass"}]}
    scenario = {
        "format": 1,
        "beliefs": {"b": {"outcomes": DIE[:size], "change": 0.02, "observations": [DIE[i] for i in flips]}},
        "trees": {"t": {"root": "root", "nodes": {"root": root, "bet": bet}}},
    }
    found = sodesk.evaluate(sodesk.from_dict(scenario), trials=[1]).get("trees", "t")
    shares, weights, _ = plain_filter(flips, size, 0.02)
    gammas = rng.gamma(weights[rng.choice(len(shares), 400_000, p=shares)])
    truths = gammas / gammas.sum(axis=1, keepdims=True)
    gains = truths @ values
    today = max(gains.mean(), 0)
    assert found["evpi"]["value"] == pytest.approx(gains.clip(0).mean() - today, abs=0.005)
    after_one = (gains @ truths / len(gains)).clip(0).sum()
    assert found["evsi"]["b"]["1"]["value"] == pytest.approx(after_one - today, abs=0.005)
