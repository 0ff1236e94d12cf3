"""A tree's whole policies by their cost and effect, and how sure the choice is at each willingness to pay."""

import math
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.criteria.acceptability import Acceptability, AtPrice, Sample
from sodesk.core.graph.problem import knowing_probabilities
from sodesk.core.information.regret import DIMENSION_COST, ever_decides
from sodesk.core.numbers import Floats, Ints
from sodesk.core.worlds.problem import AmountProblem
from sodesk.results.figures import NoFigure
from sodesk.results.trees.criteria import Comparison, edge_payoffs, pair_of, policies_of, price_of, taking
from sodesk.scenario.models import Scenario, Tree
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.variables.finding import variables_in

FEW_POLICIES = 5
"""So many can all be seen at once."""
_PRICES = 61
"""Evenly spaced along a curve. The ICERs, where the EVPI has its peaks, are added."""
_MOST_POINTS = 1024
"""In each replicate of the worlds: enough for a probability to within half a percent."""


class Curves(NamedTuple):
    prices: Floats
    shares: Floats
    """By [policy, price], the probability of being best."""
    evpi: Floats


class CostEffect:
    """The policies are in the order of their mean cost. If they are many, those of the frontier come first."""

    def __init__(self, tree: CompiledTree) -> None:
        self.tree = tree
        self.pair = pair_of(tree)
        self.space = policies_of(tree)
        every = self.space.every(limits.POLICIES)
        self.are_all = every is not None
        """If not, the policies are those of the frontier, and one for each option that has none there."""
        found = every or self._efficient()
        ranking = Comparison(tree, found).ranking
        order = (
            ranking.order
            if len(found) <= FEW_POLICIES
            else dict.fromkeys([*ranking.frontier, *ranking.order])
        )
        self.policies = [found[each] for each in order]
        self.comparison = Comparison(tree, self.policies)

    def _efficient(self) -> list[Ints]:
        tree = self.tree
        found = self.space.efficient(*(edge_payoffs(tree, criterion) for criterion in self.pair))
        found = list({self.space.taken(policy).tobytes(): policy for policy in found}.values())
        found = [found[each] for each in Comparison(tree, found).ranking.frontier]
        if tree.decides:
            listed = set(map(self.option_of, found))
            missing = [option for option in range(len(tree.labels)) if option not in listed]
            found += [taking(tree, option) for option in missing[: limits.POLICIES]]
        return found

    def option_of(self, policy: Ints) -> int:
        """Which of the root's options it takes, if the root is a decision."""
        graph = self.space.graph
        return int(policy[graph.root] - graph.first[graph.root])

    @cached_property
    def acceptability(self) -> Acceptability | None:
        """None if nothing is uncertain but chance itself."""
        graph = self.space.graph
        folds = 2 * len(self.policies) if self.are_all else 2 * (len(self.policies) + _PRICES)
        sample = self._sample(folds * len(graph.child) + 4 * _PRICES * len(self.policies))
        return sample and Acceptability(graph, sample, self.policies, are_all=self.are_all)

    def _sample(self, cost: int) -> Sample | None:
        """`cost` is the time that one world will take, in steps of the fold."""
        problem = self.tree.problem
        names = problem.unknowns
        if not names:
            return None
        if isinstance(problem, AmountProblem):
            outlook = problem.sample(most=sampling.affordable(cost, _MOST_POINTS))
            return Sample(outlook.weights, outlook.probabilities, *map(outlook.rewards, self.pair))
        beliefs = {name: problem.beliefs[name] for name in names}
        if listed := sampling.listed_worlds(beliefs, cost):
            worlds, weights = listed
            replicates = 1
        else:
            aims = problem.aims(names)
            dimensions = sampling.dimensions_of(beliefs, aims)
            points = sampling.affordable(cost + DIMENSION_COST * dimensions, _MOST_POINTS)
            uniform = np.hstack(list(sampling.uniforms(dimensions)(points)))
            worlds, weights = sampling.draw_worlds(beliefs, uniform, aims)
            replicates = sampling.SCRAMBLES
        costs, effects = (edge_payoffs(self.tree, criterion)[:, None] for criterion in self.pair)
        probabilities = problem.probabilities_in(worlds, knowing_probabilities)
        return Sample(weights.reshape(replicates, -1), probabilities, costs, effects)

    def at(self, price: float) -> AtPrice:
        assert self.acceptability
        return self.acceptability.at(price, self.comparison.best_at(price)[0])


@by_identity(4)
def curves_of(analysis: CostEffect, highest: float) -> Curves:
    """From a price of 0 up to `highest`."""
    icers = [icer.value for icer in analysis.comparison.icers.values() if icer.value < highest]
    prices = np.unique([*np.linspace(0, highest, _PRICES), *icers[:_PRICES]])
    found = [analysis.at(price) for price in prices.tolist()]
    shares = np.array([[share.value for share in each.shares] for each in found])
    return Curves(prices, shares.T, np.array([each.evpi.value for each in found]))


@by_identity(4)
def _analyse(
    name: str,
    given: tuple[tuple[str, object], ...],
    weights: tuple[tuple[str, float], ...],
    variables: tuple[tuple[str, float | str], ...],
    sections: tuple[tuple[str, object], ...],
) -> CostEffect:
    model = Tree.model_construct(criteria=dict(weights), **dict(given))  # type: ignore[arg-type]
    scenario = Scenario.model_construct(trees={name: model}, variables=dict(variables), **dict(sections))  # type: ignore[arg-type]
    return CostEffect(compile_tree(scenario, name))


def analyse_cost_effect(scenario: Scenario, name: str) -> CostEffect:
    """It is neutral to risk, whatever the tree's utility, and is the same object while the price alone is dragged.

    For that it is made from only what it depends on, with the nearest power of ten for a price.
    """
    tree = compile_tree(scenario, name)
    if not tree.averages:
        raise NoFigure(
            f"the rule {tree.model.rule} ignores probabilities, so there is no mean cost or effect"
        )
    cost = pair_of(tree).cost
    if not ever_decides(tree.problem):
        raise NoFigure("the tree has no decision, so there are no policies to compare")
    sense = tree.layout.sense
    round_price = 10.0 ** round(math.log10(price_of(tree) or 1))
    weights = tuple((key, -sense if key == cost else sense * round_price) for key in tree.weights)
    given = tuple((key, getattr(tree.model, key)) for key in ("root", "rule", "unit", "nodes"))
    sections = tuple((key, scenario.section(key)) for key in ("beliefs", "amounts", "correlations"))
    users = [
        Tree.model_construct(nodes=tree.model.nodes),
        *(each for _, items in sections for each in items.values()),
    ]
    used = tree.variables.sources(each for user in users for each in variables_in(user))
    variables = tuple(item for item in scenario.variables.items() if item[0] in used)
    return _analyse(name, given, weights, variables, sections)
