"""How may each option of a tree turn out?"""

from itertools import permutations

import numpy as np

from sodesk.analysis import words
from sodesk.core import risk
from sodesk.core.numbers import mean_of
from sodesk.core.risk import Profile
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees import CompiledTree

_WHO = {
    "always": "always does at least as well as",
    "first order": "is better, under any rising utility, than",
    "second order": "is better, for anyone who avoids risk, than",
}


class Risks:
    def __init__(self, tree: CompiledTree) -> None:
        self.tree, self.labels = tree, tree.labels if tree.decides else [tree.name]
        self.profiles = risk.profiles(tree.problem, tree.layout.unfolded.position)

    def dominance(self) -> list[str]:
        """For each option that is dominated, the strongest way. With a catastrophe, the end alone does not decide."""
        layout, strength = self.tree.layout, list(_WHO)
        if layout.utility and layout.utility.cliff.fall:
            return []
        if not self.tree.averages:
            return [
                "These profiles use the probabilities. The rule ignores them, and counts even a branch that cannot happen."
            ]
        signed = [
            each if layout.sense > 0 else Profile(-each.ends[::-1], each.chances[::-1])
            for each in self.profiles[:30]
        ]
        found = [
            (strength.index(how), i, j)
            for i, j in permutations(range(len(signed)), 2)
            if (how := risk.dominance(signed[i], signed[j]))
        ]
        strongest = {j: (how, i) for how, i, j in sorted(found, reverse=True)}
        return [
            f"{words.named(self.labels[i])} {_WHO[strength[how]]} {words.named(self.labels[j])}."
            for j, (how, i) in sorted(strongest.items())
        ]

    def table(self) -> tuple[list[str], list[list[str]]]:
        layout, problem, rows = self.tree.layout, self.tree.problem, []
        utility = layout.utility
        for label, (ends, chances), worth in zip(
            self.labels, self.profiles, problem.options if self.tree.decides else [problem.value], strict=True
        ):
            mean = mean_of(ends, chances)
            figures: list[float | None] = [
                mean,
                float(np.sqrt((ends - mean) ** 2 @ chances)) * (len(ends) > 1),
                ends[0],
                ends[-1],
            ]
            if utility:
                figures += [
                    worth,
                    utility.equivalent(worth, utility.cliff.arrive(layout.start), ends[0], ends[-1]),
                ]
            rows.append([label, *("–" if figure is None else words.number(figure) for figure in figures)])
        return [
            "Option",
            "Mean",
            "Spread",
            "Lowest",
            "Highest",
            *(["Utility", "Sure value"] if utility else []),
        ], rows


risks_of = by_identity(4)(Risks)
