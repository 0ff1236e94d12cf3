"""What does each option add to each criterion? And, of a cost and an effect, what does more of the effect cost?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.shifts import error_from
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.criteria.frontier import rank
from sodesk.core.criteria.policies import Policies
from sodesk.core.numbers import Estimate, Floats, Ints, estimates, is_best, within
from sodesk.core.worlds.problem import AmountProblem
from sodesk.results.figures import Figures, NoFigure
from sodesk.scenario.trees.batches import criterion_values
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.criteria import costs_in


class Pair(NamedTuple):
    """The names of two criteria of opposite sign."""

    cost: str
    effect: str


def has_pair(tree: CompiledTree) -> bool:
    return len(tree.weights) == 2 and len(costs_in(tree)) == 1


def pair_of(tree: CompiledTree) -> Pair:
    if not has_pair(tree):
        raise NoFigure("this needs two criteria: a cost, and an effect whose weight has the opposite sign")
    (cost,) = costs_in(tree)
    (effect,) = tree.weights.keys() - {cost}
    return Pair(cost, effect)


def price_of(tree: CompiledTree) -> float:
    """The willingness to pay: the cost that one unit of the effect is worth."""
    cost, effect = pair_of(tree)
    return abs(tree.weights[effect] / tree.weights[cost])


@by_identity(64)
def edge_payoffs(tree: CompiledTree, criterion: str) -> Floats:
    """By edge of the tree's graph, the criterion's own payoff: with amounts, its mean given the path."""
    if isinstance(tree.problem, AmountProblem):
        return np.asarray(tree.problem.today.rewards(criterion).mean(axis=1))
    graph = tree.problem.graph
    place = np.arange(len(graph.child)) - graph.first[graph.parent]
    branches = tree.layout.shape.first_branch[graph.source[graph.parent]] + place
    return np.asarray(criterion_values(tree, criterion, {}, 1)[branches, 0])


def policies_of(tree: CompiledTree) -> Policies:
    return Policies(tree.problem.graph, tree.problem.probabilities)


def totals_after(tree: CompiledTree, criterion: str, policy: Ints) -> Floats:
    """By [root branch, replicate], the criterion's mean total under a policy. The last row is the whole tree's."""
    problem = tree.problem
    graph = problem.graph
    if isinstance(problem, AmountProblem):
        rewards = problem.today.rewards(criterion)
        values = graph.fold_back(problem.today.probabilities, rewards, policy)
    else:
        rewards = edge_payoffs(tree, criterion)[:, None]
        values = policies_of(tree).totals(policy, rewards[:, 0])[:, None]
    return np.vstack([graph.root_worths(values, rewards), values[graph.root]])


def means_of(tree: CompiledTree, totals: Floats) -> list[Estimate]:
    """Of figures that are by [figure, replicate]."""
    if isinstance(tree.problem, AmountProblem):
        return tree.problem.today.mean(totals)
    return estimates(totals[:, 0])


def sampled_errors_after(tree: CompiledTree, rewards: Floats, policy: Ints) -> Floats:
    """As `totals_after` is laid out, what the sampled beliefs that the tree draws from may leave in a mean total."""
    graph = tree.problem.graph
    states = np.append(graph.child[graph.edges(graph.root)], graph.root)
    if not tree.problem.is_sampled:
        return np.zeros(len(states))
    return np.asarray(error_from(tree.problem.shifts_under(rewards, policy)[states]))


def _widened(means: Sequence[Estimate], errors: Floats) -> list[Estimate]:
    return [mean + within(0.0, error) for mean, error in zip(means, errors.tolist(), strict=True)]


class Comparison:
    """Some whole policies, ranked by their mean cost and effect."""

    def __init__(self, tree: CompiledTree, policies: Sequence[Ints]) -> None:
        self._tree = tree
        pair = pair_of(tree)
        self._costs, self._effects = (
            np.array([totals_after(tree, criterion, policy)[-1] for policy in policies]) for criterion in pair
        )
        self._cost_errors, self._effect_errors = (
            np.array(
                [sampled_errors_after(tree, edge_payoffs(tree, criterion), policy)[-1] for policy in policies]
            )
            for criterion in pair
        )
        self.costs = _widened(means_of(tree, self._costs), self._cost_errors)
        self.effects = _widened(means_of(tree, self._effects), self._effect_errors)
        space = policies_of(tree)
        self.cost_rounding, self.effect_rounding = (
            np.array([space.rounding(policy, edge_payoffs(tree, criterion)) for policy in policies])
            for criterion in pair
        )
        self.points = np.array([[each.value for each in means] for means in (self.costs, self.effects)])
        """The costs and then the effects, by policy."""
        self.ranking = rank(self.points[0], self.points[1], self.cost_rounding, self.effect_rounding)

    def extra(self, policy: int, over: int) -> list[Estimate]:
        """Its extra cost and its extra effect."""
        return means_of(
            self._tree, np.array([each[policy] - each[over] for each in (self._costs, self._effects)])
        )

    @cached_property
    def icers(self) -> dict[int, Estimate]:
        """For each on the frontier but the cheapest. A ratio r = c / e errs by the error of c - r e, over e."""
        icers = {}
        for policy in self.ranking.frontier:
            for cheaper in self.ranking.standings[policy].others:
                cost, effect = self.extra(policy, cheaper)
                ratio = cost.value / effect.value
                balance = self._costs - ratio * self._effects
                (miss,) = means_of(self._tree, (balance[policy] - balance[cheaper])[None])
                of_beliefs = (self._cost_errors + abs(ratio) * self._effect_errors)[[policy, cheaper]].sum()
                miss += within(0.0, float(of_beliefs))
                icers[policy] = Estimate(ratio, miss.error / effect.value, miss.sampled)
        return icers

    def best_at(self, price: float) -> list[int]:
        """Those whose mean net benefit is highest, the cheapest first."""
        costs, effects = self.points
        best = is_best(price * effects - costs, price * self.effect_rounding + self.cost_rounding)
        return [each for each in self.ranking.order if best[each]]

    def contenders_at(self, price: float) -> list[int]:
        """The best, and any that sampled beliefs cannot tell from them."""
        costs, effects = self.points
        errors = price * (self.effect_rounding + self._effect_errors) + self.cost_rounding + self._cost_errors
        may_be_best = is_best(price * effects - costs, errors)
        return [each for each in self.ranking.order if may_be_best[each]]

    @property
    def sampled_errors(self) -> tuple[float, float]:
        """The most that sampled beliefs may leave in a policy's cost, and in its effect."""
        return float(self._cost_errors.max()), float(self._effect_errors.max())


def taking(tree: CompiledTree, option: int) -> Ints:
    """The policy that takes one of the root's options, and then follows the best."""
    graph = tree.problem.graph
    return np.append(tree.problem.policy[:-1], graph.first[graph.root] + option)


class CriteriaAnalysis:
    """The figures of the root's branches, with later choices as the best policy makes them."""

    def __init__(self, tree: CompiledTree) -> None:
        self._tree = tree

    @cached_property
    def means(self) -> dict[str, list[Estimate]]:
        """By criterion, its mean total after each of the root's branches, and last that of the whole tree."""
        tree = self._tree
        policy = tree.problem.policy
        return {
            name: _widened(
                means_of(tree, totals_after(tree, name, policy)),
                sampled_errors_after(tree, edge_payoffs(tree, name), policy),
            )
            for name in tree.weights
        }

    @property
    def by_label(self) -> dict[str, dict[str, Estimate]]:
        return {
            label: {name: means[option] for name, means in self.means.items()}
            for option, label in enumerate(self._tree.labels)
        }

    @cached_property
    def _comparison(self) -> Comparison:
        tree = self._tree
        return Comparison(tree, [taking(tree, option) for option in range(len(tree.labels))])

    @property
    def frontier(self) -> list[str]:
        return [self._tree.labels[option] for option in self._comparison.ranking.frontier]

    @property
    def icers(self) -> dict[str, Estimate]:
        return {self._tree.labels[option]: icer for option, icer in self._comparison.icers.items()}

    def figures(self) -> Figures:
        """Under the keys of the JSON. Those that cannot apply are left out."""
        tree = self._tree
        figures: Figures = {"criteria": lambda: self.by_label} if tree.weights else {}
        if tree.decides and has_pair(tree):
            figures |= {"frontier": lambda: self.frontier, "icer": lambda: self.icers}
        return figures


criteria_of = by_identity(8)(CriteriaAnalysis)
