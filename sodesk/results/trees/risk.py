"""How may each option of a tree turn out?"""

import numpy as np

from sodesk import words
from sodesk.core.graph import risk
from sodesk.core.graph.risk import Profile
from sodesk.core.numbers import mean_of
from sodesk.core.progress import report
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.edits import below

_WHO = {
    "always": "always does at least as well as",
    "first order": "is better, under any rising utility, than",
    "second order": "is better, for anyone who avoids risk, than",
}
_MOST_SENTENCES = 3


class Risks:
    def __init__(self, tree: CompiledTree) -> None:
        self.tree, self.labels = tree, tree.labels if tree.decides else [tree.name]
        self.profiles = risk.profiles(tree.problem, tree.layout.unfolded.position)

    def dominance(self) -> list[str]:
        """For each option that is dominated, the strongest way."""
        strength = list(_WHO)
        signed = [
            each if self.tree.layout.sense > 0 else Profile(-each.ends[::-1], each.chances[::-1])
            for each in self.profiles
        ]
        sentences = []
        for loser, profile in enumerate(signed):
            report(loser / len(signed))
            found = []
            for winner, other in enumerate(signed):
                if winner != loser and (how := risk.dominance(other, profile)):
                    found.append((strength.index(how), winner))
                    if how == strength[0]:
                        break
            if found:
                rank, winner = min(found)
                # Someone with another utility might choose otherwise later on, and do better with the loser.
                proviso = ", with its later choices as they are" if self._chooses_again(loser) else ""
                names = words.named(self.labels[winner]), words.named(self.labels[loser])
                sentences.append(f"{names[0]} {_WHO[strength[rank]]} {names[1]}{proviso}.")
            if len(sentences) == _MOST_SENTENCES:
                break
        return sentences

    def _chooses_again(self, option: int) -> bool:
        nodes = self.tree.model.nodes
        return any(
            nodes[key].decision for key in below(nodes, [nodes[self.tree.model.root].branches[option].to])
        )

    def dominance_text(self) -> str:
        utility = self.tree.layout.utility
        if not self.tree.averages:
            return "These profiles use the probabilities. The rule ignores them, and counts even a branch that cannot happen."
        if len(self.labels) < 2:
            return ""
        if utility and utility.cliff.fall:
            return "With a catastrophe the end alone does not decide, so dominance is not judged."
        return " ".join(self.dominance()) or "No option dominates another."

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
