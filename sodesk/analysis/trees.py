"""What should I choose? Is it worth finding out first?"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import Figures, NoFigure, once
from sodesk.analysis.flipped import flipped
from sodesk.analysis.policy import policy_lines, policy_sentence
from sodesk.analysis.spots import Spot
from sodesk.core import information, laws
from sodesk.core.graph import Kind
from sodesk.core.line import Line
from sodesk.core.numbers import Estimate, Floats, estimates
from sodesk.core.problem import Problem
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees import CompiledTree, compile_tree


class TreeAnalysis:
    def __init__(self, tree: CompiledTree) -> None:
        self.tree, self.labels, self.sense = tree, tree.labels, tree.layout.sense
        self.subjects: dict[str, Sequence[str]] = {
            **{name: [name] for name in tree.beliefs},
            **tree.model.studies,
        }
        """What one could find out about: each belief, and each study."""
        self._gains: dict[tuple[tuple[str, ...], int | None], Estimate] = {}

    @property
    def value(self) -> float:
        return self.sense * self.tree.problem.value + 0.0

    @property
    def options(self) -> Floats:
        return self.sense * self.tree.problem.options + 0.0

    @property
    def best(self) -> list[str]:
        graph = self.tree.problem.graph
        return [self.labels[i] for i in np.flatnonzero(self.tree.problem.best[graph.edges(graph.root)])]

    @property
    def averaged(self) -> Problem:
        if not self.tree.averages:
            raise NoFigure(
                f"the rule {self.tree.model.rule} ignores probabilities, so information has no value"
            )
        return self.tree.problem

    @property
    def is_uncertain(self) -> bool:
        return self.tree.averages and bool(self.tree.problem.uncertain(self.tree.beliefs))

    @once
    def _revelation(self) -> information.Revelation:
        return information.perfect(self.averaged, self.tree.beliefs, shares=self.tree.decides)

    @property
    def evpi(self) -> Estimate:
        return self._revelation.gain

    @property
    def chance_best(self) -> list[Estimate]:
        if not self.tree.decides:
            raise NoFigure("the root is a chance node, so no branch of it is best")
        return self._revelation.chance_best()

    def gain(self, subject: str, trials: int | None = None) -> Estimate:
        """From so many more trials of a belief or a study (EVSI), or from its real odds (EVPPI)."""
        problem = self.averaged
        names = problem.uncertain(self.subjects[subject])
        if trials is None and names == problem.uncertain(problem.beliefs):
            return self.evpi
        if (names, trials) not in self._gains:
            self._gains[names, trials] = (
                information.perfect(problem, names).gain
                if trials is None
                else information.of_sample(problem, names, trials)
            )
        return self._gains[names, trials]

    def clairvoyance(self, belief: str) -> Estimate:
        return information.clairvoyance(self.averaged, belief)

    @once
    def curves(self) -> list[Line]:
        """By option, the distribution of its real worth under today's policy. Its mean is the value shown."""
        return [line.affine(self.sense, 0) for line in laws.option_lines(self.averaged, choose_again=False)]

    @once
    def revealed_lines(self) -> list[Line]:
        """By option, what a look may show, with later choices made again. A minimiser's are negated."""
        return laws.option_lines(self.averaged, choose_again=True)

    @once
    def revealed_curves(self) -> list[Line]:
        return [line.affine(self.sense, 0) for line in self.revealed_lines]

    def curves_at(self, spot: Spot) -> list[Line]:
        """Like `curves`, for a decision's branches or else for the spot itself, given all that its path has drawn."""
        problem, seen = self.averaged, dict[str, Floats]()
        if not spot.possible:
            raise NoFigure("this path cannot happen")
        for each in spot.lineage():
            if each.parent and (name := each.parent.belief):
                seen.setdefault(name, np.zeros(problem.beliefs[name].size))[each.outcome] += 1
        graph, edges = problem.graph, problem.graph.edges(spot.state)
        children, rewards = (
            (graph.child[edges], graph.reward[edges])
            if spot.kind == Kind.DECIDE
            else (np.array([spot.state]), np.zeros(1))
        )
        lines = laws.option_lines(problem.onward(children, rewards + spot.upstream, seen), choose_again=False)
        return [line.affine(self.sense, 0) for line in lines]

    def figures(self, trials: tuple[int, ...]) -> Figures:
        return {
            "value": lambda: Estimate(self.value),
            "options": lambda: dict(zip(self.labels, estimates(self.options), strict=True)),
            "best": lambda: self.best,
            "p_best": lambda: dict(zip(self.labels, self.chance_best, strict=True)),
            "evpi": lambda: self.evpi,
            "evppi": {name: partial(self.gain, name) for name in self.subjects},
            "evsi": {name: {str(n): partial(self.gain, name, n) for n in trials} for name in self.subjects},
            "clairvoyance": {name: partial(self.clairvoyance, name) for name in self.tree.beliefs},
        }

    def choice(self) -> str:
        """The verdict's first sentence, which needs only the fold."""
        best, unit = self.best, " in utility" if self.tree.model.utility else ""
        if not self.tree.decides:
            lines = policy_lines(flipped(self.tree).sprout, 20) if self.tree.layout.hides else []
            return f"Chance moves first. The tree is worth {words.number(self.value)}{unit}{f': {policy_sentence(lines)}' * bool(lines)}."
        choose = f"Choose {words.listed(map(words.named, best), 'or')}"
        others = [
            i for i in np.argsort(-self.sense * self.options, kind="stable") if self.labels[i] not in best
        ]
        if not others:
            choose = f"All {len(best)} options tie" if len(best) > 1 else choose
            return f"{choose}: worth {words.number(self.value)}{unit}."
        first, second = words.numbers([self.value, self.options[others[0]]])
        lower = " (lower is better)" if self.sense < 0 else unit
        return f"{choose}: {first} against {second} for {words.named(self.labels[others[0]])}{lower}."

    def verdict(self) -> str:
        if not self.is_uncertain:
            return self.choice()
        return f"{self.choice()} Knowing the real odds is worth {words.figure(self.evpi)}{' in utility' * bool(self.tree.layout.utility)}."

    def details(self, trials: tuple[int, ...]) -> list[str]:
        lines = [
            f"{label}: {text}" for label, text in zip(self.labels, words.numbers(self.options), strict=True)
        ]
        if self.is_uncertain and self.tree.decides:
            lines = [
                f"{line}, really best {share}"
                for line, share in zip(lines, words.percents(self.chance_best), strict=True)
            ]
        for name in self.subjects if self.tree.averages else ():
            parts = [f"its real odds {words.figure(self.gain(name))}"]
            parts += [f"{words.counted(n, 'more trial')} {words.figure(self.gain(name, n))}" for n in trials]
            parts += (
                [f"its first draw {words.figure(self.clairvoyance(name))}"]
                if name in self.tree.beliefs
                else []
            )
            lines.append(f"Worth of finding out about {name}: {'; '.join(parts)}")
        return lines


@by_identity(16)
def analysis_of(tree: CompiledTree) -> TreeAnalysis:
    return TreeAnalysis(tree)


def analyse_tree(scenario: Scenario, name: str) -> TreeAnalysis:
    return analysis_of(compile_tree(scenario, name))
