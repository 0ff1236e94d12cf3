"""The distribution of each root option's expected value, over the true probabilities of some beliefs.

Where every path draws a belief at most once, an option's value is usually built from independent pieces by sums,
products and maxima, and eqs. 8, 9, 12 and 15 of Myers (1992) give its distribution. So the graph is folded back
symbolically, with a `LinearForm` for each state in place of a number. What has no such form is sampled.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem, knowing_probabilities
from sodesk.core.information.amounts import perfect as with_amounts
from sodesk.core.information.regret import DIMENSION_COST
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.problem import AmountProblem

_MOST_BELIEFS = 4
"""In one option. Each adds a step of integration, and past this sampling is as good."""
_MOST_STATES = 2000
"""In a larger graph, tabulating the maximum at each later decision is slower than sampling."""
_SCRAMBLES = 8
_POINTS = 2**13
_REVEALED_POINTS = 2**15
"""A sampled distribution has so many scrambles, of at most so many points. With later choices made again, searches
compute from it, so it needs more points than one that is only drawn."""
_FOLDS_ALLOWED = 4
"""A point of such a distribution is reckoned at so many folds, which leaves time for the figures beside it."""


@dataclass(frozen=True, eq=False)
class _Piece:
    """A maximum or a product: it is not linear in its beliefs, but its distribution is known."""

    distribution: Distribution
    beliefs: frozenset[str]


@dataclass(frozen=True)
class LinearForm:
    """constant + sum over some beliefs of p.V + sum over some pieces of factor * piece.

    `terms` maps a belief's name to its V, by outcome, and a piece to (factor,). p are the belief's true probabilities.
    """

    constant: float
    terms: dict[str | _Piece, tuple[float, ...]] = field(default_factory=dict)

    @property
    def beliefs(self) -> list[str]:
        """The beliefs of each term in turn. So a name is repeated if two terms depend on each other."""
        return [name for key in self.terms for name in ([key] if isinstance(key, str) else key.beliefs)]

    @property
    def is_linear(self) -> bool:
        """Whether it has no pieces, and so is linear in the true probabilities themselves."""
        return all(isinstance(key, str) for key in self.terms)

    def plus(self, constant: float) -> "LinearForm":
        return LinearForm(self.constant + constant, self.terms)


def weighted_sum(forms: Sequence[LinearForm], weights: Sequence[float]) -> LinearForm:
    """Terms that cancel are left out."""
    sums: dict[str | _Piece, Floats] = {}
    for form, weight in zip(forms, weights, strict=True):
        for key, factors in form.terms.items():
            sums[key] = sums.get(key, 0.0) + weight * np.array(factors)
    constant = float(np.dot(weights, [form.constant for form in forms]))
    return LinearForm(constant, {key: tuple(each.tolist()) for key, each in sums.items() if each.any()})


def independent(forms: Sequence[LinearForm]) -> bool:
    """Whether no two of all their terms share a belief, and each form has few enough to integrate."""
    names = [name for form in forms for name in form.beliefs]
    return len(names) == len(set(names)) and all(len(form.beliefs) <= _MOST_BELIEFS for form in forms)


def distribution_of(problem: Problem, form: LinearForm) -> Distribution:
    """The convolution of a form's terms, which must be `independent`. The first term takes the constant."""
    if not form.terms:
        return point(form.constant)
    terms: list[Distribution] = []
    for key, factors in form.terms.items():
        shift = 0.0 if terms else form.constant
        if isinstance(key, str):
            terms.append(problem.beliefs[key].expectation(np.array(factors) + shift))
        else:
            terms.append(key.distribution.affine(factors[0], shift))
    return reduce(calculus.add, terms)


def _differ_by_constants(forms: Sequence[LinearForm]) -> bool:
    return all(form.terms == forms[0].terms for form in forms)


def _beliefs_of(forms: Sequence[LinearForm]) -> frozenset[str]:
    return frozenset(name for form in forms for name in form.beliefs)


def _maximum(problem: Problem, forms: list[LinearForm]) -> LinearForm | None:
    """The form of a decision, from those of its branches."""
    if _differ_by_constants(forms):
        return max(forms, key=lambda form: form.constant)
    if not independent(forms):
        return None
    maximum = calculus.Maximum([distribution_of(problem, form) for form in forms])
    return LinearForm(0.0, {_Piece(maximum, _beliefs_of(forms)): (1.0,)})


def _draw(problem: Problem, name: str, forms: list[LinearForm]) -> LinearForm | None:
    """The form of sum_o p[o] forms[o]: a draw of the named belief, from what follows each of its outcomes.

    It is linear in p if the forms differ only by constants. If a set S of outcomes leads to one form X and the others
    to one constant c, it is the product c + p(S) (X - c).
    """
    if name in _beliefs_of(forms):
        return None
    if _differ_by_constants(forms):
        return LinearForm(0.0, {**forms[0].terms, name: tuple(form.constant for form in forms)})
    going_on = [outcome for outcome, form in enumerate(forms) if form.terms]
    later = forms[going_on[0]]
    ends = {form.constant for form in forms if not form.terms}
    if len(ends) != 1 or any(forms[outcome] != later for outcome in going_on) or not independent([later]):
        return None
    end = ends.pop()
    product = calculus.multiply(
        problem.beliefs[name].event(*going_on), distribution_of(problem, later.plus(-end))
    )
    return LinearForm(end, {_Piece(product, frozenset([name, *later.beliefs])): (1.0,)})


class _SymbolicFold:
    """Folds the graph back, from the ends to just below the root, with a form for each state.

    Each entry of an array is visited alone, so they are read through memory views, which give plain numbers.
    """

    def __init__(self, problem: Problem, revealed: Sequence[str], choose_again: bool) -> None:
        graph = problem.graph
        self._problem = problem
        self._choose_again = choose_again
        self._children = graph.child.data
        self._rewards = graph.reward.data
        self._rows = graph.row.data
        self._belief_of_row: list[str | None] = [None] * graph.rows
        for name in revealed:
            self._belief_of_row[graph.draws[name].rows] = [name] * graph.draws[name].seen.size
        self._forms: dict[int, LinearForm | None] = {}
        """Only for the states whose value depends on what is revealed. None if it has no form."""

    def options(self) -> list[LinearForm | None]:
        graph = self._problem.graph
        first = graph.first.data
        children = self._children
        for state, kind in enumerate(graph.kind[1:-1].data, start=1):
            edges = range(first[state], first[state + 1])
            drawn = self._belief_of_row[self._rows[edges[0]]]
            if drawn or any(children[edge] in self._forms for edge in edges):
                checkpoint()
                self._forms[state] = self._at(state, kind, edges, drawn)
        return [self._along(edge) for edge in range(first[-2], first[-1])]

    def _along(self, edge: int) -> LinearForm | None:
        if self._children[edge] not in self._forms:
            return LinearForm(float(self._problem.worth[edge]))
        form = self._forms[self._children[edge]]
        return form and form.plus(self._rewards[edge])

    def _at(self, state: int, kind: int, edges: Sequence[int], drawn: str | None) -> LinearForm | None:
        """`drawn` names the revealed belief that the state draws from, if any."""
        problem = self._problem
        if kind == Kind.DECIDE and not self._choose_again:
            return self._along(int(problem.policy[state]))
        if drawn:
            edges = sorted(edges, key=self._rows.__getitem__)  # into the order of the belief's outcomes
        branches = [form for form in map(self._along, edges) if form]
        if len(branches) < len(edges) or len(_beliefs_of(branches)) > _MOST_BELIEFS:
            return None
        if drawn:
            return _draw(problem, drawn, branches)
        if kind == Kind.DECIDE:
            return _maximum(problem, branches) if len(problem.graph.kind) < _MOST_STATES else None
        return weighted_sum(branches, problem.probabilities[[self._rows[edge] for edge in edges]].tolist())


def option_forms(problem: Problem, revealed: Sequence[str], *, choose_again: bool) -> list[LinearForm | None]:
    """Each root option's value as a form in the revealed beliefs' true probabilities, or None where it has none."""
    # Within an information set, a choice depends on the paths that lead to it too.
    looks_back = choose_again and problem.graph.information_sets
    if looks_back or not all(map(problem.is_linear_in, revealed)):
        return [None] * len(problem.options)
    return _SymbolicFold(problem, revealed, choose_again).options()


def option_distributions(
    problem: Problem, *, choose_again: bool, revealed: Iterable[str] | None = None
) -> list[Distribution]:
    """The distribution of each root option's expected value, given the true probabilities of the `revealed` beliefs.

    By default those are all the beliefs. Later decisions keep today's policy, unless they `choose_again`.
    """
    names = problem.uncertain(problem.unknowns if revealed is None else revealed)
    if not names:
        return [point(worth) for worth in problem.options.tolist()]
    if isinstance(problem, AmountProblem):
        return with_amounts.option_distributions(problem, names, choose_again)
    forms = option_forms(problem, names, choose_again=choose_again)
    exact = [distribution_of(problem, form) if form and independent([form]) else None for form in forms]

    def options(worlds: Worlds) -> Floats:
        return problem.options_in(worlds, knowing_probabilities, choose_again=choose_again)[:-1]

    points = _REVEALED_POINTS if choose_again else _POINTS
    folded = by_folding(problem, names, options, points) if None in exact else []
    return [distribution or folded[option] for option, distribution in enumerate(exact)]


def by_folding(
    problem: Problem, names: Sequence[str], figures: Callable[[Worlds], Floats], most_points: int
) -> list[Distribution]:
    """The distributions, over the beliefs' true probabilities, of some figures that are by [figure, world].

    The worlds are listed if they are few, and otherwise sampled, with at most `most_points` in each scramble.
    """
    beliefs = {name: problem.beliefs[name] for name in names}
    fold_cost = len(problem.graph.child)
    if listed := sampling.listed_worlds(beliefs, fold_cost):
        worlds, probabilities = listed
        return [TabulatedDistribution.of_points(values, probabilities) for values in figures(worlds)]
    aims = problem.aims(names)
    dimensions = sampling.dimensions_of(beliefs, aims)
    points = sampling.affordable(_FOLDS_ALLOWED * fold_cost + DIMENSION_COST * dimensions, most_points)
    scrambles = []
    for uniform in sampling.uniforms(dimensions, _SCRAMBLES)(points):
        drawn, weights = sampling.draw_worlds(beliefs, uniform, aims)
        scrambles.append(np.vstack([figures(drawn), weights]))
    *by_figure, all_weights = np.stack(scrambles, axis=1)  # each is by [scramble, point]
    return [TabulatedDistribution.of_samples(values, all_weights) for values in by_figure]
