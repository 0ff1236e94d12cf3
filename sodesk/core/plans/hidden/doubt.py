"""What a plan with a hidden start is truly worth, given true probabilities p, and what it is worth to know more.

A possibility whose draws have the counts n has the weight p^n, so under a fixed policy any total is a ratio of
polynomials, sum_i c_i p^(n_i) / P(history | p). A belief whose p is not given contributes E[p^n] instead.
Worlds are drawn from the beliefs as they were before the history, and P(history | p) weights them: Bayes' rule.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.tails import Aims
from sodesk.core.information.regret import DIMENSION_COST
from sodesk.core.numbers import TINY, Estimate, Floats, TooBigError
from sodesk.core.plans.hidden.knowledge import Drawn, Knowledge, Possibility, Sight
from sodesk.core.plans.hidden.policy import HiddenMoment, HiddenPolicy, weights_of
from sodesk.core.plans.hidden.solver import solve
from sodesk.core.plans.nodes import HorizonError
from sodesk.core.progress import checkpoint

_SCRAMBLES = 8
_POINTS = 2**11
"""A sampled distribution has so many scrambles, of at most so many points. It is only drawn."""
_TERM_COST = 10
"""The time for one term of a polynomial in one world, in steps of the fold."""
_FEW_DRAWS = 6
"""After more draws than this, the posteriors are too narrow to be met by worlds drawn from the priors alone."""
_MOST_AIMS = 8
_BATCH_WORK = 10_000_000
"""Of a search times the worlds in which it is made at once."""
_SEARCH_OVERHEAD = 1_000
"""The time to weigh the possibilities and today's policy in one world, in steps of the fold."""
_THRIFT = 4
"""A page asks for the worth of many beliefs, so each gets one part in so many of the usual work."""
_FEWEST_WORLDS = 256
"""A search that cannot be afforded in so many worlds is not sampled."""
ROUNDING = 1e-11
"""As a share of the totals. A smaller gain is what sums of exponentials of log-likelihoods leave of 0."""


class Polynomial(NamedTuple):
    counts: Mapping[str, Floats]
    """By belief, the exponents by [term, outcome]."""
    coefficients: Floats


class Doubt:
    """Of one policy, under beliefs that need not be those that it was made for. They have the order of its observer's."""

    def __init__(self, policy: HiddenPolicy, beliefs: Mapping[str, Belief]) -> None:
        self._policy = policy
        self._domain = policy.observer.domain
        self._beliefs = beliefs
        self._first = policy.attempts[policy.root]
        self._is_started = policy.position.started is not None
        self._fronts = self._first[0].sights if self._is_started else [Sight("", 1.0, policy.root.knowledge)]
        """What may be known at the next free choice."""
        self._steps = policy.position.steps - int(self._is_started)
        self._possibilities = [each for sight in self._fronts for each in sight.knowledge.possibilities]
        self._evidence = self._polynomial((each.drawn, 1.0) for each in self._possibilities)
        log_terms = self._log_terms(self._evidence.counts, {})
        self._log_evidence = float(np.logaddexp.reduce(log_terms[:, 0] + np.log(self._evidence.coefficients)))
        used = {case.belief for action in self._domain.actions.values() for case in action.all_cases}
        self.unknowns = tuple(
            name
            for name, belief in beliefs.items()
            if not belief.is_known and (name in used or self._evidence.counts[name].any())
        )

    def _counts(self, draws: Sequence[Drawn]) -> dict[str, Floats]:
        return {
            name: np.array([drawn[place] for drawn in draws], dtype=float).reshape(-1, belief.size)
            for place, (name, belief) in enumerate(self._beliefs.items())
        }

    def _polynomial(self, terms: Iterable[tuple[Drawn, float]]) -> Polynomial:
        sums: dict[Drawn, float] = defaultdict(float)
        for drawn, coefficient in terms:
            if coefficient:
                sums[drawn] += coefficient
        return Polynomial(self._counts(list(sums)), np.array(list(sums.values())))

    def _log_terms(self, counts: Mapping[str, Floats], known: Worlds) -> Floats:
        """The logarithm of p^n, by [term, world]."""
        total: Floats = np.zeros((1, 1))
        for name, own in counts.items():
            if name not in known:
                total = total + self._beliefs[name].log_marginal_likelihood(own)[:, None]
        if known:
            exponents = np.hstack([counts[name] for name in known])
            probabilities = np.vstack(list(known.values()))
            total = total + exponents @ np.log(probabilities.clip(TINY))
            if not probabilities.all():
                total[exponents @ (probabilities == 0) > 0] = -np.inf
        return total

    def _weights(self, counts: Mapping[str, Floats], known: Worlds) -> Floats:
        return np.asarray(np.exp(self._log_terms(counts, known) - self._log_evidence))

    def _at(self, polynomial: Polynomial, known: Worlds) -> Floats:
        """By world, its value over P(history)."""
        checkpoint()
        return np.asarray(polynomial.coefficients @ self._weights(polynomial.counts, known))

    def _terms(
        self, moments: Iterable[HiddenMoment], at_end: Callable[[int], float], *, pays: bool
    ) -> Iterable[tuple[Drawn, float]]:
        """Those of all the paths from these decisions. Costs and payoffs count if it `pays`."""
        paths: dict[HiddenMoment, float] = defaultdict(float)
        for moment in moments:
            paths[moment] += 1
        for moment, attempts in self._policy.attempts.items():
            count = paths.get(moment)
            if count is None:
                continue
            checkpoint()
            if not attempts:
                yield from (
                    (each.drawn, count * at_end(each.situation)) for each in moment.knowledge.possibilities
                )
            for action, sights, children in attempts:
                for child in children:
                    paths[child] += count
                if pays:
                    yield from _step_terms(sights, action.cost, count)

    def _option(self, option: int, at_end: Callable[[int], float], *, pays: bool) -> Polynomial:
        """Options are numbered as the branches of the root."""
        if not self._is_started and option == 0:
            return self._polynomial((each.drawn, at_end(each.situation)) for each in self._possibilities)
        action, sights, children = self._first[option - int(not self._is_started)]
        own = _step_terms(sights, action.cost, 1.0) if pays else ()
        return self._polynomial([*own, *self._terms(children, at_end, pays=pays)])

    def value(self, option: int) -> Polynomial:
        return self._option(option, self._domain.collected, pays=True)

    def ending_with(self, option: int, wanted: int) -> Polynomial:
        """The probability that all of these facts hold at the end."""
        return self._option(option, lambda situation: self._domain.holds(situation, wanted), pays=False)

    def mean(self, polynomial: Polynomial) -> float:
        return float(self._at(polynomial, {})[0])

    def _aims(self, beliefs: Mapping[str, Belief]) -> Aims | None:
        """At the posteriors of the likeliest possibilities, after a long history."""
        counts = self._evidence.counts
        if np.hstack([counts[name] for name in beliefs]).sum(axis=1).max() <= _FEW_DRAWS:
            return None
        likeliest = np.argsort(-self._weights(counts, {})[:, 0])[:_MOST_AIMS]
        return Aims(beliefs, {name: np.insert(counts[name][likeliest], 0, 0, axis=0) for name in beliefs})

    def distributions(self, polynomials: Sequence[Polynomial]) -> list[Distribution]:
        """Of each total's true mean, over the posterior of the true probabilities."""
        if not self.unknowns:
            return [point(self.mean(each)) for each in polynomials]
        beliefs = {name: self._beliefs[name] for name in self.unknowns}

        def figures(worlds: Worlds, weights: Floats) -> Floats:
            """By [polynomial, world], with the posterior weights in a last row."""
            evidence = self._at(self._evidence, worlds)
            ratios = [self._at(each, worlds) / evidence.clip(TINY) for each in polynomials]
            return np.vstack([*ratios, weights * evidence])

        cost = _TERM_COST * sum(len(each.coefficients) for each in (self._evidence, *polynomials))
        if listed := sampling.listed_worlds(beliefs, cost):
            *by_figure, weights = figures(*listed)
            return [TabulatedDistribution.of_points(values, weights) for values in by_figure]
        aims = self._aims(beliefs)
        dimensions = sampling.dimensions_of(beliefs, aims)
        points = sampling.affordable(cost + DIMENSION_COST * dimensions, _POINTS)
        scrambles = [
            figures(*sampling.draw_worlds(beliefs, uniform, aims))
            for uniform in sampling.uniforms(dimensions, _SCRAMBLES)(points)
        ]
        *by_figure, weights = np.stack(scrambles, axis=1)
        return [
            TabulatedDistribution.of_samples(values, weights)
            if np.ptp(values) > ROUNDING * abs(values).max()
            else point(values.mean())
            for values in by_figure
        ]

    def _gains(self, roots: Sequence[Knowledge], weights: Sequence[Floats], known: Worlds) -> Floats:
        """By world, what the best plans from the roots add to stopping."""
        try:
            return np.asarray(
                solve(self._policy.observer, roots, self._steps, weights, known).gains.sum(axis=0)
            )
        except HorizonError:
            raise TooBigError("with more known, it has too many states of knowledge") from None

    def _kept_gain(self, leader: int) -> Polynomial:
        """What today's policy adds to stopping at the next free choice."""
        if self._is_started:
            going_on = self._terms(self._first[0].children, self._domain.collected, pays=True)
        elif leader:
            action, sights, children = self._first[leader - 1]
            later = self._terms(children, self._domain.collected, pays=True)
            going_on = [*_step_terms(sights, action.cost, 1.0), *later]
        else:
            return self._polynomial([])
        stopping = ((each.drawn, -self._domain.collected(each.situation)) for each in self._possibilities)
        return self._polynomial([*going_on, *stopping])

    def _regret(self, best: Floats, kept: Polynomial, known: Worlds) -> Floats:
        weights = self._weights(kept.counts, known)
        regret = best - kept.coefficients @ weights
        return np.where(regret > ROUNDING * (np.abs(kept.coefficients) @ weights), regret, 0)

    def clairvoyance(self, leader: int, draws: Sequence[int]) -> Estimate:
        """The gain from being told how some of the hidden draws came out. `leader` is today's option."""
        roots = []
        weights = []
        for sight, own in zip(self._fronts, weights_of(self._fronts), strict=True):
            told: dict[tuple[int, ...], list[int]] = defaultdict(list)
            possibilities = sight.knowledge.possibilities
            for i, each in enumerate(possibilities):
                told[tuple(each.start[draw] for draw in draws)].append(i)
            roots += [Knowledge.of([possibilities[i] for i in members]) for members in told.values()]
            weights += [own[members] for members in told.values()]
        # Each is searched alone, so that its arrays have only its own starts.
        best = sum(self._gains([root], [weight], {}) for root, weight in zip(roots, weights, strict=True))
        return Estimate(float(self._regret(np.asarray(best), self._kept_gain(leader), {})[0]))

    def evppi(self, leader: int, names: Sequence[str], scale: float) -> Estimate:
        """The gain from knowing these beliefs' true probabilities, with the start still hidden. Raises TooBigError.

        It is the mean over worlds of P(history | p) / P(history) times the regret of today's policy.
        """
        beliefs = {name: self._beliefs[name] for name in names}
        cost = self._policy.work + _SEARCH_OVERHEAD
        if not sampling.listed_worlds(beliefs, _THRIFT * cost) and cost * _FEWEST_WORLDS > limits.FOLD_WORK:
            raise TooBigError("the plan would have to be made again in too many worlds")
        kept = self._kept_gain(leader)
        roots = [sight.knowledge for sight in self._fronts]
        counts = [self._counts([each.drawn for each in root.possibilities]) for root in roots]
        batch = max(1, _BATCH_WORK // cost)

        def regrets(worlds: Worlds) -> Floats:
            found = []
            for first in range(0, worlds[names[0]].shape[1], batch):
                known = {name: each[:, first : first + batch] for name, each in worlds.items()}
                best = self._gains(roots, [self._weights(each, known) for each in counts], known)
                found.append(self._regret(best, kept, known))
            return np.concatenate(found)[None]

        return sampling.over_worlds(
            beliefs, regrets, _THRIFT * cost, np.array([scale]), aims=self._aims(beliefs)
        )[0]


def _step_terms(sights: Sequence[Sight], cost: float, paths: float) -> list[tuple[Drawn, float]]:
    """What an action pays, less its cost."""
    possibilities: Iterable[Possibility] = (
        each for sight in sights for each in sight.knowledge.possibilities
    )
    return [(each.drawn, paths * (each.payoff - cost)) for each in possibilities]
