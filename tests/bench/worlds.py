"""Trees with amounts: the value of information in the Ades model, and in a large tree."""

import itertools
import json

import numpy as np
from scipy import stats
from scipy.special import betaincinv, expit, logit, ndtr, ndtri

import sodesk
from sodesk.core.cache import current_cache
from sodesk.results.trees.tree import analyse_tree
from tests.bench import Row, median_time, python

ADES = {
    "format": 1,
    "variables": {
        "treated": "expit(logit(chance('control', 'event')) + effect)",
        "after": "30 * (1 + expit(quality)) / 2",
    },
    "beliefs": {
        "control": {"outcomes": ["event", "none"], "prior": [15, 85]},
        "side": {"outcomes": ["side effect", "none"], "prior": [3, 9]},
    },
    "amounts": {
        "effect": {"family": "normal", "mean": -1.5, "sd": 3**-0.5},
        "quality": {"family": "normal", "mean": 0.6, "sd": 6**-0.5},
    },
    "trees": {
        "care": {
            "root": "choose",
            "criteria": {"qaly": 75_000, "cost": -1},
            "studies": {"three": ["control", "effect", "side"]},
            "nodes": {
                "choose": {
                    "decision": [
                        {"label": "standard", "to": "standard"},
                        {"label": "treat", "value": {"cost": 15_000}, "to": "side"},
                    ]
                },
                "standard": {
                    "belief": "control",
                    "chance": [
                        {"label": "event", "value": {"cost": 200_000, "qaly": "after"}},
                        {"label": "none", "value": {"qaly": 30}},
                    ],
                },
                "side": {
                    "belief": "side",
                    "chance": [
                        {"label": "side effect", "value": {"cost": 100_000, "qaly": -1}, "to": "treated"},
                        {"label": "none", "to": "treated"},
                    ],
                },
                "treated": {
                    "chance": [
                        {"label": "event", "p": "treated", "value": {"cost": 200_000, "qaly": "after"}},
                        {"label": "none", "p": "#", "value": {"qaly": 30}},
                    ]
                },
            },
        }
    },
}
VOI = 5.9
"""R's voi 1.0.3 was measured at this many times as long as `plain_ades`, for all the figures to errors of 2 to 8%."""
SIZES = (10, 20, 50, 100, 200, 500, 1000)


def plain_ades(rng, size=10**6):
    """The EVPI from plain draws."""
    control = rng.beta(15, 85, size)
    side = rng.beta(3, 9, size)
    treated = expit(logit(control) + rng.normal(-1.5, 3**-0.5, size))
    after = 30 * (1 + expit(rng.normal(0.6, 6**-0.5, size))) / 2
    event = 75_000 * (30 - after) + 200_000
    lead = (control - treated) * event - 15_000 - side * 175_000
    return np.maximum(lead, 0).mean() - max(lead.mean(), 0)


def script(power, seed=0):
    """The same figures for this one model, with the means over what stays unknown taken by hand.

    Two use 2^power Sobol points. Each single input takes a grid of normal scores, and the EVSIs are finite sums.
    """
    grid = np.linspace(-6, 6, 257)
    tables = [betaincinv(a, b, ndtr(grid)) for a, b in [(15, 85), (3, 9)]]

    def inputs(z):
        control = np.interp(z[0], grid, tables[0])
        event = 75_000 * 15 * (1 - expit(0.6 + z[3] * 6**-0.5)) + 200_000
        return control, np.interp(z[1], grid, tables[1]), -1.5 + z[2] * 3**-0.5, event

    def saved(control, effect):
        return control - expit(logit(control) + effect)

    def gain(saved, event, side, weights=None):
        lead = saved * event - 15_000 - side * 175_000
        return np.average(lead.clip(0), weights=weights) - max(np.average(lead, weights=weights), 0)

    nodes, shares = np.polynomial.hermite_e.hermegauss(12)
    shares /= shares.sum()
    some_controls, _, some_effects, some_events = inputs([nodes] * 4)
    mean_event = some_events @ shares
    mean_saved = shares @ saved(some_controls[:, None], some_effects) @ shares
    control, side, effect, event = inputs(ndtri(stats.qmc.Sobol(4, rng=seed).random_base2(power).T))
    together = saved(control, effect)
    whole = gain(together, event, side)
    three = gain(together, mean_event, side)
    levels = np.linspace(-6, 6, 2 ** (power // 2 + 2))
    density = np.exp(-(levels**2) / 2)
    control, side, effect, event = inputs([levels] * 4)
    found = [
        whole,
        gain(saved(control[:, None], some_effects) @ shares, mean_event, 0.25, density),
        gain(mean_saved, mean_event, side, density),
        gain(saved(some_controls, effect[:, None]) @ shares, mean_event, 0.25, density),
        gain(mean_saved, event, 0.25, density),
        three,
    ]
    for size in SIZES:
        seen = np.arange(size + 1)
        chances = stats.betabinom.pmf(seen, size, 3, 9)
        found.append(gain(mean_saved, mean_event, (3 + seen) / (12 + size), chances))
    return np.array(found)


def ades_figures():
    """With nothing remembered: the EVPI first."""
    current_cache().clear()
    analysis = analyse_tree(sodesk.Scenario.of(ADES), "care")
    return [
        analysis.evpi,
        *map(analysis.gain, analysis.subjects),
        *(analysis.gain("side", size) for size in SIZES),
    ]


def large_tree(nodes=200, count=50, seed=0):
    """Decisions and chance in turn. Ten shares are probabilities, and payoffs are products, caps and costs of the rest."""
    rng = np.random.default_rng(seed)
    families = itertools.cycle(
        [
            {"family": "lognormal", "between": [5, 20]},
            {"family": "pert", "low": 4, "likely": 9, "high": 22},
            {"family": "normal", "mean": 11, "sd": 4},
            {"family": "gamma", "mean": 11, "sd": 5},
        ]
    )
    amounts = {
        f"p{i}": {"family": "beta", "mean": rng.uniform(0.3, 0.7), "sd": 0.15} for i in range(count // 5)
    }
    amounts |= {f"x{i}": next(families) for i in range(count - count // 5)}
    forms = ["{} - {}", "{} * {} / 11 - 11", "min({}, {}) - 9"]
    tree = {}
    for i in range(nodes):
        branches = []
        for child in (2 * i + 1, 2 * i + 2):
            names = (f"x{each}" for each in rng.choice(count - count // 5, 2, replace=False))
            branches.append({"label": f"b{child}", "value": forms[child % 3].format(*names)})
            if child < nodes:
                branches[-1]["to"] = f"n{child}"
        is_chance = (i + 1).bit_length() % 2 == 0
        if is_chance:
            branches[0]["p"] = f"p{rng.integers(count // 5)}"
            branches[1]["p"] = "#"
        tree[f"n{i}"] = {"chance" if is_chance else "decision": branches}
    return {"format": 1, "amounts": amounts, "trees": {"t": {"root": "n0", "nodes": tree}}}


ALL_EVPPIS = """
import json, sys, time, sodesk.api
start = time.perf_counter()
results = sodesk.evaluate(sodesk.Scenario.of(json.loads(sys.argv[1])))
errors = [each["error"] for each in results.get("trees", "t", "evppi").values()]
print(time.perf_counter() - start, max(errors) / results.get("trees", "t", "evpi", "value"))
"""


def rows(user):
    wanted = script(20, seed=99)
    off = np.abs([each.value for each in ades_figures()] - wanted).max()
    power = 8
    while (
        power < 18 and np.median([np.abs(script(power + 1, seed) - wanted).max() for seed in range(5)]) > off
    ):
        power += 1
    ours = median_time(lambda _: ades_figures(), 5)
    yield Row(
        "Ades model: EVPI, five EVPPIs and seven EVSIs",
        ours,
        None,
        f"a million NumPy draws for the EVPI alone, of which voi takes {VOI} times as long",
        median_time(lambda seed: plain_ades(np.random.default_rng(seed)), 5),
        2 / VOI,
    )
    yield Row(
        "The same, beside a script",
        ours,
        None,
        f"a SciPy script for this model alone, with no error bounds, and the most points that leave a larger error (2^{power})",
        median_time(lambda _: script(power), 5),
        2,
        f"within {off / wanted[0]:.3%} of the EVPI from the script at its finest",
    )
    _, megabytes, output = python(ALL_EVPPIS, json.dumps(large_tree()))
    seconds, worst = map(float, output.split())
    note = f"{megabytes:.0f} MB, errors within {worst:.3%} of the EVPI"
    yield Row("All EVPPIs of 50 amounts in 200 nodes", seconds, 3, note=note)
