"""The expectation distribution of each of a root's options, once some beliefs' real odds are known.

Where every path draws a belief at most once, an option's value is usually built from independent
pieces by sums, products and maxima, and eqs. 8, 9, 12 and 15 give its distribution. The rest is sampled.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem, knowing_odds
from sodesk.core.numbers import Floats
from sodesk.core.plans.partial_draw import PartialDrawProblem

_MOST_BELIEFS = 4
"""In one option. Each adds a step of integration, and past this sampling is as good."""


@dataclass(frozen=True, eq=False)
class _Piece:
    line: Distribution
    beliefs: frozenset[str]


@dataclass(frozen=True)
class LinearForm:
    """constant + the sum of p.V over some beliefs + multiples of pieces whose distribution is known."""

    constant: float
    terms: dict[str | _Piece, tuple[float, ...]] = field(default_factory=dict)

    @property
    def beliefs(self) -> list[str]:
        """With repeats, if two terms depend on each other."""
        return [name for key in self.terms for name in ([key] if isinstance(key, str) else key.beliefs)]

    def plus(self, constant: float) -> "LinearForm":
        return LinearForm(self.constant + constant, self.terms)


def weighted_sum(forms: Sequence[LinearForm], weights: Sequence[float]) -> LinearForm:
    terms: dict[str | _Piece, Floats] = {}
    for form, weight in zip(forms, weights, strict=True):
        for key, factors in form.terms.items():
            terms[key] = terms.get(key, 0.0) + weight * np.array(factors)
    constant = float(np.dot(weights, [form.constant for form in forms]))
    return LinearForm(
        constant, {key: tuple(factors.tolist()) for key, factors in terms.items() if factors.any()}
    )


def independent(forms: Sequence[LinearForm]) -> bool:
    names = [name for form in forms for name in form.beliefs]
    return len(names) == len(set(names)) and all(len(form.beliefs) <= _MOST_BELIEFS for form in forms)


def line_of(problem: Problem, form: LinearForm) -> Distribution:
    """The distribution of a form whose terms are independent."""
    lines, shift = [], form.constant
    for key, factors in form.terms.items():
        if isinstance(key, str):
            lines.append(problem.beliefs[key].expectation(np.array(factors) + shift))
        else:
            lines.append(key.line.affine(factors[0], shift))
        shift = 0.0
    return reduce(calculus.add, lines) if lines else point(shift)


def _decided(problem: Problem, forms: list[LinearForm]) -> LinearForm | None:
    if all(form.terms == forms[0].terms for form in forms):
        return max(forms, key=lambda form: form.constant)
    if not independent(forms):
        return None
    names = frozenset(name for form in forms for name in form.beliefs)
    return LinearForm(
        0.0, {_Piece(calculus.Maximum([line_of(problem, form) for form in forms]), names): (1.0,)}
    )


def _drawn(problem: Problem, name: str, forms: list[LinearForm]) -> LinearForm | None:
    """A draw of the named belief, with what follows each of its outcomes."""
    if any(name in form.beliefs for form in forms):
        return None
    if all(form.terms == forms[0].terms for form in forms):
        return LinearForm(0.0, {**forms[0].terms, name: tuple(form.constant for form in forms)})
    going_on = [outcome for outcome, form in enumerate(forms) if form.terms]
    later, ends = forms[going_on[0]], {form.constant for form in forms if not form.terms}
    if len(ends) != 1 or any(forms[outcome] != later for outcome in going_on) or not independent([later]):
        return None
    end = ends.pop()
    line = calculus.multiply(problem.beliefs[name].event(*going_on), line_of(problem, later.plus(-end)))
    return LinearForm(end, {_Piece(line, frozenset([name, *later.beliefs])): (1.0,)})


def option_forms(problem: Problem, revealed: Sequence[str], *, choose_again: bool) -> list[LinearForm | None]:
    """Each option's value as a form in the revealed beliefs' real odds, where it has one."""
    graph = problem.graph
    if graph.information_sets and choose_again:  # a choice then depends on what lies behind it too
        return [None] * len(problem.options)
    if (
        isinstance(problem, PartialDrawProblem) and problem.drawn in revealed
    ):  # p[o] / p(S) is not linear in p
        return [None] * len(problem.options)
    owner: list[str | None] = [None] * graph.rows
    for name in revealed:
        owner[graph.draws[name].rows] = [name] * graph.draws[name].seen.size
    first, children, rewards, rows = (a.tolist() for a in (graph.first, graph.child, graph.reward, graph.row))
    forms: dict[int, LinearForm | None] = {}  # only for the states whose value depends on what is revealed

    def along(edge: int) -> LinearForm | None:
        if children[edge] not in forms:
            return LinearForm(float(problem.worth[edge]))
        form = forms[children[edge]]
        return form and form.plus(rewards[edge])

    for state, kind in enumerate(graph.kind[1:-1].tolist(), start=1):
        edges = range(first[state], first[state + 1])
        drawn = owner[rows[edges[0]]]
        if not drawn and not any(children[edge] in forms for edge in edges):
            continue
        if kind == Kind.DECIDE and not choose_again:
            forms[state] = along(int(problem.policy[state]))
            continue
        after = [
            form
            for edge in (sorted(edges, key=rows.__getitem__) if drawn else edges)
            if (form := along(edge))
        ]
        if len(after) < len(edges) or len({name for form in after for name in form.beliefs}) > _MOST_BELIEFS:
            forms[state] = None
        elif drawn:
            forms[state] = _drawn(problem, drawn, after)
        elif kind == Kind.DECIDE:
            forms[state] = _decided(problem, after) if len(graph.kind) < 2000 else None
        else:
            forms[state] = weighted_sum(after, problem.odds[[rows[edge] for edge in edges]].tolist())
    return [along(edge) for edge in range(first[-2], first[-1])]


def option_lines(
    problem: Problem, *, choose_again: bool, revealed: Iterable[str] | None = None
) -> list[Distribution]:
    """The distribution of each option's real expected value or, if only some beliefs are revealed, of its mean then."""
    names = problem.uncertain(problem.beliefs if revealed is None else revealed)
    if not names:
        return [point(worth) for worth in problem.options.tolist()]
    forms = option_forms(problem, names, choose_again=choose_again)
    lines = [line_of(problem, form) if form and independent([form]) else None for form in forms]

    def options(worlds: sampling.Worlds) -> Floats:
        return problem.options_in(worlds, knowing_odds, choose_again=choose_again)[:-1]

    others = by_folding(problem, names, options, 2**15 if choose_again else 2**13) if None in lines else []
    return [line or others[i] for i, line in enumerate(lines)]


def by_folding(
    problem: Problem, names: Sequence[str], figures: Callable[[sampling.Worlds], Floats], most: int
) -> list[Distribution]:
    """The distributions of some figures (rows) over the real odds of some beliefs."""
    beliefs = {name: problem.beliefs[name] for name in names}
    if listed := sampling.listed_worlds(beliefs, len(problem.graph.child)):
        return [TabulatedDistribution.of_points(row, listed[1]) for row in figures(listed[0])]
    aims = problem.aims(names)
    dimensions = sampling.dimensions_of(beliefs, aims)
    size = sampling.affordable(4 * len(problem.graph.child) + 40 * dimensions, most)
    drawn = (
        sampling.draw_worlds(beliefs, uniform, aims) for uniform in sampling.uniforms(dimensions, 8)(size)
    )
    samples = np.stack(
        [np.vstack([figures(worlds), weights]) for worlds, weights in drawn],
        axis=1,
    )
    return [TabulatedDistribution.of_samples(rows, samples[-1]) for rows in samples[:-1]]
