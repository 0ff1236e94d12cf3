"""What should I choose? Is it worth finding out first?"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.worlds.problem import AmountProblem
from sodesk.core.worlds.risk import distributions_at
from sodesk.results.figures import NoFigure
from sodesk.results.information import gains, prices
from sodesk.results.trees.equivalents import certainty_equivalent
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree


class TreeAnalysis:
    """A tree's figures, with values in the user's own direction. Those on information come from `results.information`."""

    def __init__(self, tree: CompiledTree) -> None:
        self.tree = tree
        self.labels = tree.labels
        self.sense = tree.layout.sense
        """1, or -1 where lower is better. The problem always maximises, so a minimiser's values are negated in it."""
        self.subjects = gains.beliefs_and_studies(tree)

    @property
    def value(self) -> float:
        return self.sense * self.tree.problem.value + 0.0

    @property
    def options(self) -> Floats:
        return self.sense * self.tree.problem.options + 0.0

    @property
    def value_estimate(self) -> Estimate:
        return self.tree.problem.value_estimate * self.sense

    @property
    def option_estimates(self) -> list[Estimate]:
        return [each * self.sense for each in self.tree.problem.option_estimates]

    @property
    def best(self) -> list[str]:
        graph = self.tree.problem.graph
        return [self.labels[i] for i in np.flatnonzero(self.tree.problem.best[graph.edges(graph.root)])]

    @property
    def ranking(self) -> list[int]:
        """The root's options, the best first."""
        return [int(i) for i in np.argsort(-self.tree.problem.options, kind="stable")]

    @property
    def close_rivals(self) -> list[int]:
        """The options that sampling cannot tell from the best."""
        return self.tree.problem.close_rivals if self.tree.decides else []

    @property
    def contenders(self) -> list[str]:
        """The best options, and any that sampled beliefs cannot tell from them."""
        close = self.close_rivals if self.tree.problem.has_sampling_errors else []
        best = self.best
        return [label for i, label in enumerate(self.labels) if i in close or label in best]

    @property
    def averaged(self) -> Problem:
        return gains.averaged(self.tree)

    @property
    def is_uncertain(self) -> bool:
        return self.tree.averages and bool(self.tree.problem.unknowns)

    @property
    def evpi(self) -> Estimate:
        return gains.gain(self.tree, self.averaged.unknowns)

    @property
    def probability_best(self) -> list[Estimate]:
        return gains.probability_best(self.tree, self.tree.problem.unknowns)

    def gain(self, subject: str, trials: int | None = None) -> Estimate:
        """The gain from so many more trials of a belief or a study (EVSI), or from its true probabilities (EVPPI)."""
        members = self.subjects[subject]
        if trials is None and gains.variables_among(self.tree, members):
            raise NoFigure(
                "a study that lists a variable has no EVPPI, since trials may not reveal all behind it"
            )
        return gains.gain(self.tree, members, trials)

    def clairvoyance(self, belief: str) -> Estimate:
        return gains.clairvoyance(self.tree, belief)

    def price(self, beliefs: Iterable[str], trials: int | None = None) -> Estimate | None:
        """The most to pay for so many trials of each of the beliefs, or for their true probabilities."""
        return prices.price(self.tree, beliefs, trials)

    def clairvoyance_price(self, belief: str) -> Estimate | None:
        return prices.clairvoyance_price(self.tree, belief)

    @cached_property
    def test_prices(self) -> dict[str, Estimate]:
        """By label, the most to pay for each test that the root offers."""
        found = {self.labels[i]: prices.option_price(self.tree, i) for i in prices.offered_tests(self.tree)}
        return {label: price for label, price in found.items() if price is not None}

    @property
    def certainty_equivalent(self) -> Estimate:
        equivalent = certainty_equivalent(self.tree, self.value)
        if equivalent is None:
            raise NoFigure("under this utility no one sure sum is as good, so it has no certainty equivalent")
        value = self.value_estimate
        if not value.error:
            return Estimate(equivalent)
        ends = [certainty_equivalent(self.tree, value.value + each) for each in (-value.error, value.error)]
        return Estimate(
            equivalent, max((abs(end - equivalent) for end in ends if end is not None), default=0), True
        )

    def equivalents(self, worths: Sequence[float]) -> list[float] | None:
        """The certainty equivalents of some expected utilities, if there is a utility and each has one."""
        if self.tree.layout.utility is None:
            return None
        found = [certainty_equivalent(self.tree, worth) for worth in worths]
        return None if None in found else [each for each in found if each is not None]

    @cached_property
    def curves(self) -> list[Distribution]:
        """By option, the distribution of its true expected value under today's policy. Its mean is the value shown."""
        return [
            line.affine(self.sense, 0)
            for line in linear_forms.option_distributions(self.averaged, choose_again=False)
        ]

    @cached_property
    def revealed_distributions(self) -> list[Distribution]:
        """By option, what a look may show, with later choices made again. A minimiser's are negated."""
        return linear_forms.option_distributions(self.averaged, choose_again=True)

    @cached_property
    def revealed_curves(self) -> list[Distribution]:
        return [line.affine(self.sense, 0) for line in self.revealed_distributions]

    def curves_at(self, state: int, way: list[int], drawn: Mapping[str, Sequence[int]]) -> list[Distribution]:
        """Like `curves`, for the branches of a decision or else for the state itself.

        `way` is the edges of a path to it, and `drawn` has, by belief, the outcomes on that path.
        """
        problem = self.averaged
        if isinstance(problem, AmountProblem):
            return [line.affine(self.sense, 0) for line in distributions_at(problem, state, way)]
        graph = problem.graph
        upstream = self.tree.problem.graph.reward[way].sum()
        seen = {
            name: np.bincount(outcomes, minlength=problem.beliefs[name].size).astype(float)
            for name, outcomes in drawn.items()
        }
        if graph.kind[state] == Kind.DECIDE:
            edges = graph.edges(state)
            onward = problem.onward(graph.child[edges], graph.reward[edges] + upstream, seen)
        else:
            onward = problem.onward(np.array([state]), np.array([upstream], dtype=float), seen)
        return [
            line.affine(self.sense, 0)
            for line in linear_forms.option_distributions(onward, choose_again=False)
        ]


@by_identity(16)
def analysis_of(tree: CompiledTree) -> TreeAnalysis:
    return TreeAnalysis(tree)


def analyse_tree(scenario: Scenario, name: str) -> TreeAnalysis:
    return analysis_of(compile_tree(scenario, name))
