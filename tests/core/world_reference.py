"""Random trees with amounts, and their values by brute force on a grid of worlds. It shares no code with the product."""

import itertools
from collections import defaultdict

import numpy as np
from scipy import special, stats

AMOUNTS = {
    "a": {"family": "uniform", "low": -4, "high": 6, "noise": 3},
    "b": {"family": "beta", "mean": 0.4, "sd": 0.2, "noise": 0.3},  # Beta(2, 3)
}
BELIEFS = {"coin": {"outcomes": ["x", "y"], "prior": [3, 2]}}
VARIABLES = {"mixed": "expit(a / 2) * chance('coin', 'x')"}
UTILITIES = {
    "smooth": {"curve": "20 * (1 - exp(-x / 20))"},
}
PAYOFFS = [
    0,
    1.5,
    -2,
    "a",
    "2 - a",
    "10 * b - 4",
    "a * b",
    "8 * chance('coin', 'x') - 5",
    "a * a / 4 - b",
    "mixed * 9",
]
PROBABILITIES = [0.3, "b", "b * b", "expit(a - 1)", "mixed"]


def random_tree(seed):
    """Four layers of two nodes each, so that paths meet again. The second layer may be hidden."""
    rng = np.random.default_rng(seed)
    nodes = {}
    for layer, kind in enumerate(["decision", "chance", "decision", "chance"]):
        for place in range(2 if layer else 1):
            branches = [{"label": label, "value": PAYOFFS[rng.integers(len(PAYOFFS))]} for label in "xy"]
            for i, branch in enumerate(branches if layer < 3 else []):
                branch["to"] = f"n{layer + 1}{rng.integers(2) if layer else i}"
            node = {kind: branches}
            if kind == "chance" and rng.random() < 0.35:
                node["belief"] = "coin"
            elif kind == "chance":
                branches[0]["p"] = PROBABILITIES[rng.integers(len(PROBABILITIES))]
                branches[1]["p"] = "#"
            if layer == 1 and rng.random() < 0.3:
                node["hidden"] = True
            nodes[f"n{layer}{place}"] = node
    tree = {"root": "n00", "nodes": nodes, "studies": {"arms": ["coin", "mixed"], "pair": ["a", "coin"]}}
    return {**tree, "utility": "smooth"} if seed % 2 else tree


class Grid:
    """Gauss-Legendre nodes along a, b and the coin's probability, which are the three axes of every array."""

    def __init__(self, size=48):
        nodes, weights = special.roots_sh_legendre(size)
        self.a, self.b, self.p = np.ix_(10 * nodes - 4, nodes, nodes)
        densities = (1, stats.beta.pdf(nodes, 2, 3), stats.beta.pdf(nodes, 3, 2))
        self.weights = np.einsum("i,j,k", *(weights * density for density in densities))
        self.mixed = special.expit(self.a / 2) * self.p

    def number(self, formula):
        names = {"a": self.a, "b": self.b, "mixed": self.mixed, "expit": special.expit}
        return eval(str(formula), {**names, "chance": lambda *_: self.p})

    def knowing(self, *axes):
        return lambda mass: mass.sum(axis=tuple({0, 1, 2} - set(axes)))

    def measuring_a(self, count):
        error = 3 / np.sqrt(count)
        means, step = np.linspace(-4 - 6 * error, 6 + 6 * error, 400, retstep=True)
        likelihood = stats.norm.pdf(means[:, None], self.a.ravel(), error) * step
        return lambda mass: likelihood @ mass.sum(axis=(1, 2))

    def two_arms(self, trials):
        pairs = itertools.product(range(trials + 1), repeat=2)
        pmf = stats.binom.pmf
        likelihood = np.array(
            [(pmf(i, trials, self.p) * pmf(j, trials, self.mixed)).ravel() for i, j in pairs]
        )
        return lambda mass: likelihood @ mass.sum(axis=1).ravel()

    def value(self, tree, knowledge, foreseen=None, event=()):
        """`knowledge` turns a mass by world into one by what is known.

        `foreseen` is the coin's first outcome or, if the nodes of an `event` are given, the outcome of that.
        """

        def utility(total):
            return 20 * (1 - np.exp(-total / 20)) if "utility" in tree else total

        def seen_together(paths):
            """Paths that look alike so far, each as its node, mass, total and whether it has drawn the coin."""
            ended = 0
            choices = defaultdict(list)
            sights = defaultdict(list)
            for name, mass, total, has_drawn in paths:
                if name is None:
                    ended = ended + knowledge(mass * utility(total))
                    continue
                node = tree["nodes"][name]
                for i, branch in enumerate(node.get("decision") or node["chance"]):
                    after = total + self.number(branch["value"])
                    if "decision" in node:
                        choices[i].append((branch.get("to"), mass, after, has_drawn))
                        continue
                    first = self.p if "belief" in node else self.number(node["chance"][0]["p"])
                    if (
                        name in event
                        if event
                        else "belief" in node and foreseen is not None and not has_drawn
                    ):
                        first = 1 - foreseen
                    share = 1 - first if i else first
                    path = (branch.get("to"), mass * share, after, has_drawn or "belief" in node)
                    sights[None if node.get("hidden") else i].append(path)
            best = np.max([seen_together(each) for each in choices.values()], axis=0) if choices else 0
            return ended + best + sum(map(seen_together, sights.values()))

        told = self.number(tree["nodes"][event[0]]["chance"][0]["p"]) if event else self.p
        mass = self.weights if foreseen is None else self.weights * (1 - told if foreseen else told)
        return float(np.sum(seen_together([(tree["root"], mass, 0.0, False)])))
