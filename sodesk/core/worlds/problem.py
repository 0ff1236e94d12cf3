"""Today's problem of a tree with amounts: each edge has its probability and its mean reward, given the path to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.sampling import error_of
from sodesk.core.cache import cached_property
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Estimate, Floats, Ints, estimates, rounding_error, within
from sodesk.core.worlds.checks import survey
from sodesk.core.worlds.expressions import Expression
from sodesk.core.worlds.moments import Bundle, bundles_of, exact_mean
from sodesk.core.worlds.outlook import Outlook, Revelation, joined_outlooks, levels_for
from sodesk.core.worlds.rules import REPLICATES, points_at
from sodesk.core.worlds.unfolding import AmountUnfolding

_FIRST_POINTS = 512
"""In each replicate of a moment."""
_MEAN_POINTS = 4096
"""In each replicate of a mean that is taken once, and not refined."""
_ACCURACY = 0.001
"""The error that an option's value aims for, as a share of it or of the range of the options, whichever is less..."""
_LEAST_SIZE = 0.02
"""...though that counts as at least this share of the `spread`."""
_CONVERGED = 1e-9
"""A moment whose error is a smaller share of it gains nothing from more points. So small an error can make a tie."""
_TABLE_ERROR = 2e-6
"""What the tables of quantiles may move a mean by, as a share of the `spread`."""
_OPERATIONS = 20
"""Behind one term of a reward."""
_SPREAD_WORK = 300_000
_SPREAD_POINTS = 64
_SAMPLE_WORK = 20_000_000
_SAMPLE_POINTS = 1024
"""The most work, in steps of the fold, and the most points in each replicate: to judge the spread, and for a picture."""


@dataclass(frozen=True, eq=False, kw_only=True)
class AmountProblem(Problem):
    """Values, worths and the policy are read as in any `Problem`. What depends on the worlds needs an `Outlook`."""

    today: Outlook
    """With one point in each replicate."""

    @classmethod
    def of(
        cls, unfolding: AmountUnfolding, rough: bool = False, like: Outlook | None = None
    ) -> "AmountProblem":
        """Points are added to the moments that need them, until the options are accurate or the work is at its limit.

        Any moments that it shares with `like`, today's outlook on a variation of the tree, are taken from that.
        """
        known = dict(zip(like.unfolding.products, like.moments[..., 0], strict=True)) if like else {}
        sources = unfolding.tree.sources
        moments = np.ones((len(unfolding.products), REPLICATES))
        sampled = {}
        for number, product in enumerate(unfolding.products[1:], start=1):
            mean = known[product] if product in known else exact_mean(product, sources)
            if mean is None:
                sampled[number] = product
            else:
                moments[number] = mean
        bundles = bundles_of(sources, sampled)

        def work(level: int) -> float:
            return REPLICATES * points_at(_FIRST_POINTS, 2 * level) * sum(each.cost for each in bundles)

        for level in levels_for(work, rough):
            for bundle in bundles:
                moments[list(bundle.products)] = bundle.means(points_at(_FIRST_POINTS, 2 * level))
            problem = cls._from_moments(unfolding, moments.copy(), rough)
            bundles = [bundle for bundle in bundles if not _has_converged(bundle, moments)]
            if rough or not bundles or problem._is_accurate:
                break
        return problem

    @classmethod
    def _from_moments(cls, unfolding: AmountUnfolding, moments: Floats, rough: bool) -> "AmountProblem":
        today = Outlook(unfolding, moments[..., None], np.ones((REPLICATES, 1)))
        pooled = today.pooled
        sizes = abs(unfolding.coefficients[None]) @ np.abs(pooled.ratios[:, 0])
        converged = np.minimum(error_of(today.rewards().T), _CONVERGED * sizes)
        errors = rounding_error(sizes, _OPERATIONS) + converged
        graph = unfolding.structure.with_rewards(pooled.rewards()[:, 0], errors)
        tree = unfolding.tree
        return cls(graph, tree.fixed, tree.drawn, rough=rough, today=today)

    @property
    def unfolding(self) -> AmountUnfolding:
        return self.today.unfolding

    @cached_property
    def probabilities(self) -> Floats:
        return self.today.pooled.probabilities[:, 0]

    def varied(self, **changes: Any) -> "AmountProblem":
        """The problem of the same `AmountTree` with these fields changed."""
        return self.of(AmountUnfolding(replace(self.unfolding.tree, **changes)), self.rough, self.today)

    def mean_of(self, expression: Expression) -> Estimate:
        """Of any formula in the sources, before the root."""
        sources = self.unfolding.tree.sources
        product = frozenset([(expression, 1)])
        if (mean := exact_mean(product, sources)) is not None:
            return Estimate(mean)
        return self.today.mean(Bundle(sources, {0: product}).means(_MEAN_POINTS))[0]

    @cached_property
    def final_totals(self) -> Floats:
        """Under a utility: the lowest and the highest that a sample meets at each end."""
        positions = [self.unfolding.positions[edge] for edge in self.unfolding.possible_ends]
        uncertain = [each for each in positions if isinstance(each, Expression)]
        ranges = [
            (each.lowest, each.highest) for each in survey(self.unfolding.tree.sources, uncertain).values()
        ]
        return np.append(ranges, [each for each in positions if not isinstance(each, Expression)])

    @property
    def unknowns(self) -> tuple[str, ...]:
        return self.unfolding.used

    def uncertain(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of these amounts, beliefs and studies' variables that tell of anything that the tree uses."""
        sources = self.unfolding.tree.sources
        telling = sources.tied_to(self.unfolding.used)
        wanted = set(names)
        members = (name for name in (*sources.names, *sources.variables) if name in wanted)
        return tuple(name for name in members if not telling.isdisjoint(sources.behind([name])))

    def aims(self, names: Iterable[str]) -> None:
        """Its own rules reach into every tail."""

    # Errors

    @cached_property
    def _option_spreads(self) -> Floats:
        """The mean absolute deviation of each of the root's options, over the worlds."""
        revelation = Revelation(self.today, self.unfolding.used)
        sample = self._joined(revelation, revelation.points_within(_SPREAD_WORK, _SPREAD_POINTS))
        deviations = np.abs(sample.worths()[:-1] - self.options[:, None])
        by_option = np.array([each.value for each in sample.mean(deviations)])
        return np.where(by_option > self.option_errors, by_option, 0)

    @cached_property
    def spread(self) -> float:
        """How far the sources typically move the value: a scale that no constant added to every total changes.

        It is that of the best of the root's options that has any.
        """
        return float(next((each for each in self._option_spreads[np.argsort(-self.options)] if each), 0.0))

    def _errors(self, replicates: Floats) -> Floats:
        """From figures by [figure, replicate]. One that is the same in every replicate is exact."""
        errors = error_of((replicates - replicates[:, :1]).T)
        return np.where(errors > 0, errors + _TABLE_ERROR * self.spread, 0) if errors.any() else errors

    @cached_property
    def _root_estimates(self) -> list[Estimate]:
        values = np.append(self.options, self.value)
        errors = self._errors(self.today.best_worths)
        return [replace(each, sampled=each.error > 0) for each in estimates(values, errors)]

    @cached_property
    def sampled_belief_error(self) -> Estimate:
        """An error of so many standard deviations in a belief's mean moves the value by about as many of its `spread`."""
        deviations = sum(
            max(belief.error * event.mean / event.sd for event in map(belief.event, range(belief.size)))
            for name, belief in self.unfolding.tree.sources.beliefs.items()
            if belief.is_sampled and name in self.unknowns
        )
        return Estimate(0.0, deviations * self.spread, sampled=True) if deviations else Estimate(0.0)

    @cached_property
    def sampling_errors(self) -> Floats:
        """A belief may enter any formula, so every state has the whole error."""
        return np.full(len(self.graph.kind), self.sampled_belief_error.error)

    @property
    def has_sampling_errors(self) -> bool:
        return self.sampled_belief_error.sampled

    @property
    def option_estimates(self) -> list[Estimate]:
        if not self.has_sampling_errors:
            return self._root_estimates[:-1]
        errors = self.sampled_belief_error.error * self._option_spreads / (self.spread or 1)
        pairs = zip(self._root_estimates[:-1], errors.tolist(), strict=True)
        return [each + within(0.0, error) for each, error in pairs]

    @property
    def value_estimate(self) -> Estimate:
        decides = self.graph.kind[self.graph.root] == Kind.DECIDE
        if (
            self.has_sampling_errors
            and decides
            and not (self._option_spreads[self.leader] or self.close_rivals)
        ):
            return self._root_estimates[-1]  # today's choice is sure
        return self._root_estimates[-1] + self.sampled_belief_error

    def regret_error(self, rows: Ints, given: Floats, prior: Floats) -> float:
        """Of the mean regret, if news with the probabilities `prior` changes these rows to `given`, by [row, outcome].

        It is taken from the regret in each replicate, so an end that no informed decider reaches adds nothing to it.
        """
        probabilities = self.today.probabilities.repeat(len(prior), axis=1)
        probabilities[rows] = np.tile(given, REPLICATES)
        rewards = self.today.rewards().repeat(len(prior), axis=1)
        best = self.graph.fold_back(probabilities, rewards)[-1]
        kept = self.graph.fold_back(probabilities, rewards, self.policy)[-1]
        means = (best - kept).reshape(REPLICATES, -1) @ prior
        return float(self._errors(means[None])[0]) + 2 * self.sampled_belief_error.error

    @cached_property
    def close_rivals(self) -> list[int]:
        """The root's options that do not tie with today's, yet that sampling cannot tell from it."""
        options = self.today.best_worths[:-1]
        errors = self._errors(options - options[self.leader]) + 2 * self.sampled_belief_error.error
        behind = self.options[self.leader] - self.options
        return [int(option) for option in np.flatnonzero((behind > 0) & (behind <= errors))]

    @property
    def _is_accurate(self) -> bool:
        sizes = np.minimum(np.abs(self.options), np.ptp(self.options) or np.inf)
        wanted = _ACCURACY * np.maximum(sizes, _LEAST_SIZE * self.spread)
        return bool((np.array([each.error for each in self._root_estimates[:-1]]) <= wanted).all())

    # Other worlds

    def _joined(self, revelation: Revelation, points: int) -> Outlook:
        return joined_outlooks([outlook for _, outlook in revelation.draws(points, 0)])

    def sample(self, names: Iterable[str] | None = None, most: int = _SAMPLE_POINTS) -> Outlook:
        """Enough worlds for a picture, at `most` so many a replicate, in each of which these sources are known, or all.

        What they leave untouched is pooled, or each replicate's error would look like a way that things may turn out.
        """
        revelation = Revelation(self.today.pooled, self.unfolding.used if names is None else names)
        work = _SAMPLE_WORK / (REPLICATES if self.rough else 1)
        return self._joined(revelation, revelation.points_within(work, most))

    def held(self, values: Mapping[str, Floats]) -> Outlook:
        """With some sources known to have these values, whose last axis is by point. The others are averaged over.

        It has one world for each point, in which the replicates are pooled. With nothing known, that is today's.
        """
        if not values:
            return self.today.pooled
        revelation = Revelation(self.today, values)
        sources = self.unfolding.tree.sources
        count = next(iter(values.values())).shape[-1]
        step = revelation.points_within(limits.FOLD_WORK / REPLICATES, count)
        parts = []
        for start in range(0, count, step):
            known = sources.holding({name: each[..., start : start + step] for name, each in values.items()})
            parts.append(revelation.given(known, np.ones((REPLICATES, min(step, count - start))), 0).moments)
        return Outlook(self.unfolding, np.concatenate(parts, axis=2), np.ones((REPLICATES, count))).pooled


def _has_converged(bundle: Bundle, moments: Floats) -> bool:
    own = moments[list(bundle.products)]
    return bool((error_of(own.T) <= _CONVERGED * np.abs(own[:, 0])).all())
