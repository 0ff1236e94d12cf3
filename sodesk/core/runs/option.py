"""One option of a run: the exact distribution of where it leads, by the cheapest route that fits."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief, log_orders
from sodesk.core.beliefs.components import Dirichlet, Interval, PointMass
from sodesk.core.numbers import Estimate, Floats, rounding_error
from sodesk.core.runs import moments
from sodesk.core.runs.aimed import aim, aimed_cells, beyond_the_cap
from sodesk.core.runs.distribution import RunDistribution
from sodesk.core.runs.lattice import Lattice, lattice_of, position_tags, tags, too_big
from sodesk.core.runs.rules import Cells, Rules
from sodesk.core.runs.simulate import simulated_cells
from sodesk.core.runs.tilts import Draws, Mixture
from sodesk.core.runs.vast import VAST, CappedUtility
from sodesk.core.runs.walk import Walk
from sodesk.core.utilities.utility import NotFiniteError, Utility

FEWEST_WALKS = 16
"""In each set of sampled probabilities, for exact walks from them to beat simulated runs."""
FEWEST_AIMED_WALKS = 256
"""The same where a tail matters, which a few sets of probabilities cover badly."""


def counts_work(rules: Rules, stages: Collection[int], starts: int = 1) -> float:
    """Of the table over counts, as a share of what is allowed."""
    going = rules.stops.count(False)
    held = sum(math.comb(t + going - 1, t) if going else 1 for t in stages) * max(going, 2 * starts)
    passing = (
        0
        if rules.is_orderless
        else math.comb(rules.trials + going, going) * going * (1 if going <= 2 else 4) * starts
    )
    return max(min(held, 10**30) / limits.RUN_CELLS, min(passing, 10**30) / limits.RUN_WORK)


@lru_cache(maxsize=8)
def counts_table(rules: Rules, stages: tuple[int, ...], starts: tuple[float, ...]) -> Cells:
    lattice = lattice_of(tuple(tags(rules.stops.count(False), 1)), rules.trials, 20 * limits.RUN_WORK)
    if lattice is None:
        raise too_big("the run")
    return Walk(rules, lattice, np.array(starts), stages).run()


def _evenly_by_drift(mixture: Mixture, rules: Rules, most: int) -> tuple[Floats, Floats]:
    """Independent sets of true probabilities, with weights.

    Each set is thinned from many draws, in order of their mean step, which matters most.
    """
    many = 2**14
    step = many >> int(np.log2(most))
    rng = np.random.default_rng(0)
    values = np.array(rules.values)
    steps = np.log(np.abs(values) + 1e-9) if rules.multiply else values
    probabilities = []
    weights = []
    for points in sampling.uniforms(mixture.dimensions)(many):
        draws = mixture.draw(points)
        kept = np.argsort(steps @ draws.p)[np.arange(0, many, step) + rng.integers(step, size=many // step)]
        draws = Draws(draws.tilt[kept], draws.p[:, kept])
        probabilities.append(draws.p)
        weights.append(np.exp(mixture.log_weights(draws)))
    return np.hstack(probabilities), np.hstack(weights)


class OutOfRangeError(Exception):
    """The position leaves the range of floats often enough to matter."""

    def __init__(self, grows: bool) -> None:
        super().__init__(grows)
        self.grows = grows


class VastMeanError(Exception):
    """The utility is finite wherever the run can end, but its mean is too large to hold."""


@dataclass(frozen=True, eq=False)
class Option:
    rules: Rules
    belief: Belief
    utility: Utility

    @cached_property
    def _merged(self) -> tuple[Rules, Floats]:
        return self.rules.merged()

    @property
    def simple_rules(self) -> Rules:
        return self._merged[0]

    def simple(self, belief: Belief) -> Belief:
        """A belief about the outcomes of `simple_rules`."""
        members = self._merged[1]
        return belief.grouped(members) if len(members) > 1 else Belief.of([PointMass(np.ones(1))], 1)

    def first_order(self) -> "Option":
        """A new urn for each trial (the paper's NDP) is the same as knowing that the odds are their mean."""
        return replace(self, belief=Belief.of([PointMass(self.belief.mean)], self.belief.size))

    def until_fallen(self) -> "Option":
        """The same, but ending at the first fall."""
        return replace(
            self,
            rules=replace(
                self.rules,
                cliff=replace(self.rules.cliff, recover=None, halts=True),
                starts_lower=self.rules.standing.fallen,
            ),
        )

    @property
    def uncertainty(self) -> tuple[float, float]:
        """The variance of a trial's real mean value, and then that of a trial's value."""
        values, mean = np.array(self.rules.values), self.belief.mean
        values -= values[0]
        return self.belief.expectation(values).variance, float(mean @ (values - mean @ values) ** 2)

    def _positions_lattice(self) -> Lattice | None:
        rules = self.simple_rules
        going = rules.values[: rules.stops.count(False)]
        if len(going) <= 2:
            return None
        moves = [0] * len(going) if rules.cliff.follows_last else position_tags(going, rules.multiply)
        return lattice_of(tuple(moves), rules.trials, limits.RUN_WORK)

    def distribution(self, stages: tuple[int, ...] = ()) -> RunDistribution:
        """At the end or, if `stages` are given, after each of those numbers of trials."""
        distribution = self._distribution(stages)
        belief = self.simple(self.belief)
        # The mean of vast products may rest on cells whose probability underflows.
        has_closed_form = not any(isinstance(part, Interval) for part in belief.parts)
        if (distribution.sampled or self.rules.may_leave_range) and has_closed_form:
            return replace(distribution, known=moments.mean_and_sd(self.simple_rules, belief))
        return distribution

    def _distribution(self, stages: tuple[int, ...]) -> RunDistribution:
        rules, belief, stages = self.simple_rules, self.simple(self.belief), stages or (self.rules.trials,)
        lattice, start = self._positions_lattice(), np.array([rules.start])
        if lattice and (belief.is_discrete or rules.is_orderless):
            parts = []
            for weight, part in zip(belief.weights, belief.parts, strict=True):
                walk, odds = Walk(rules, lattice, start, stages), part.predictive(np.zeros(belief.size))
                cells = (
                    walk.sum_of_dirichlet(part.weights)
                    if isinstance(part, Dirichlet)
                    else walk.run(odds[:, None])
                )
                parts.append(cells._replace(weight=cells.weight * weight)[:-1])
            trials, ended, quit, fallen, position, weights = map(np.concatenate, zip(*parts, strict=True))
            return RunDistribution(Cells(trials, ended, quit, fallen, position, weights))
        if counts_work(rules, stages) <= 1:
            table = counts_table(rules, stages, (rules.start,))
            assert table.counts is not None
            log_chance = belief.log_counts_probability(table.counts)
            kept = table.taken(log_chance > -np.inf)
            return RunDistribution(
                kept._replace(weight=kept.weight * np.exp(log_chance[log_chance > -np.inf, None]))
            )
        return self._sampled_distribution(lattice, stages)

    def _sampled_distribution(self, lattice: Lattice | None, stages: tuple[int, ...]) -> RunDistribution:
        rules = self.simple_rules
        sets = sampling.SCRAMBLES
        walks = (
            min(1024, 2 * limits.RUN_WORK // (lattice.work * sets * len(stages[:2]) ** 2)) if lattice else 0
        )
        if lattice and walks >= (FEWEST_WALKS if self.aim.is_plain else FEWEST_AIMED_WALKS):
            probabilities, weights = _evenly_by_drift(self.aim, rules, walks)
            pool = np.repeat(np.eye(sets), len(weights) // sets, axis=0) * weights[:, None]
            walk = Walk(rules, lattice, np.array([rules.start]), stages, pool / pool.sum(axis=0))
            return RunDistribution(walk.run(probabilities), True)
        if stages == (rules.trials,):
            return RunDistribution(aimed_cells(rules, self.aim), True, is_played=True)
        return RunDistribution(simulated_cells(rules, self.aim.belief, 3200, 0, stages, sets), True)

    @cached_property
    def capped(self) -> CappedUtility:
        return CappedUtility(self.utility, self.simple_rules)

    @cached_property
    def aim(self) -> Mixture:
        """What to sample from, over the outcomes of `simple_rules`."""
        return aim(self.capped, self.simple(self.belief))

    @cached_property
    def unmerged_aim(self) -> Mixture:
        """The same over the belief's own outcomes, for true probabilities that are shared with other options."""
        return aim(CappedUtility(self.utility, self.rules), self.belief)

    @property
    def lives_in_a_tail(self) -> bool:
        """Whether a plain sample would miss what matters."""
        return not self.unmerged_aim.is_plain

    def utilities(self, cells: Cells) -> Floats:
        """By [cell, start], capped at `VAST`. Raises NotFiniteError."""
        found = self.capped(cells.position, cells.fallen[:, None])
        if len(bad := cells.position[np.isnan(found)]):
            raise NotFiniteError(float(bad[np.abs(bad - self.rules.start).argmin()]))
        return found

    @cached_property
    def extreme_utilities(self) -> Floats:
        """Of the `extremes`. Raises NotFiniteError."""
        return self.utilities(self.extremes)

    @cached_property
    def beyond_the_cap(self) -> Estimate:
        """What the cap on `utilities` takes from their mean: nearly always nothing. Raises VastMeanError."""
        if np.abs(self.extreme_utilities).max() < VAST:
            return Estimate(0.0)
        found = beyond_the_cap(self.capped, self.aim)
        if not abs(found.value) + found.error < limits.POSITION:
            raise VastMeanError
        return found

    def checked_utilities(self, distribution: RunDistribution) -> tuple[Floats, Estimate]:
        """The utilities of this option's own distribution, and `beyond_the_cap`. Raises whatever keeps them from having a mean."""
        utilities = self.utilities(distribution.cells)[:, 0]
        self._check_range(distribution, utilities)
        return utilities, self.beyond_the_cap

    def expected_utility(self, distribution: RunDistribution) -> Estimate:
        utilities, excess = self.checked_utilities(distribution)
        if (
            distribution.known
            and np.array_equal(utilities, distribution.position)
            and self._is_risk_neutral()
        ):
            return distribution.mean
        found = distribution.average(utilities)
        if excess.error and abs(excess.value) + excess.error > distribution.rounding(utilities):
            return found + excess
        return found

    def certainty_equivalent(self, distribution: RunDistribution, utility: Estimate) -> Estimate | None:
        """The certain final position that is worth `utility`, with the error that a sampled one leaves in it.

        None unless there is just one such position, for the estimate and for each end of its error.
        """
        low = distribution.position.min()
        high = distribution.position.max()

        def inverse(level: float) -> float | None:
            return self.utility.equivalent(level, self.rules.standing, low, high)

        position = inverse(utility.value)
        if position is None:
            return None
        if not utility.error:
            return Estimate(position)
        below = inverse(utility.value - utility.error)
        above = inverse(utility.value + utility.error)
        if below is None or above is None:
            return None
        return Estimate(position, max(abs(below - position), abs(above - position)), sampled=True)

    def _check_range(self, distribution: RunDistribution, utilities: Floats) -> None:
        """Raise OutOfRangeError if a figure rests on products too large or too small to hold."""
        if not self.rules.may_leave_range:
            return
        sizes = np.abs(distribution.position)
        too_large = sizes >= limits.POSITION
        if (
            distribution.probability @ (sizes * too_large) > distribution.rounding(sizes)
            or not distribution.sd.value < limits.POSITION
        ):
            raise OutOfRangeError(grows=True)
        at_start = np.nan_to_num(
            self.capped(np.array([self.rules.start]), np.array([self.rules.starts_lower]))
        )
        negligible = distribution.rounding(utilities) + rounding_error(abs(at_start[0]))
        # Clipping matters if the utility is still changing there, as it shows ten powers of ten further in.
        for clipped, inwards in ((too_large, 1e-10), (sizes <= 1 / limits.POSITION, 1e10)):
            nearer = self.capped(distribution.position[clipped] * inwards, distribution.cells.fallen[clipped])
            if distribution.probability[clipped] @ np.abs(nearer - utilities[clipped]) > negligible:
                raise OutOfRangeError(grows=inwards < 1)

    def _is_risk_neutral(self) -> bool:
        """Whether the utility is the position everywhere that the run can end, and not only where a sample did."""
        ends = self.extremes.position
        between = np.linspace(ends.min(), ends.max(), 1000)
        return self.rules.cliff.fall is None and np.array_equal(self.utility.upper(between), between)

    def rounding(self, distribution: RunDistribution) -> float:
        """A bound on the rounding in `expected_utility`: that of the sum, and that of the curve at the likeliest ends."""
        likeliest = distribution.typical
        position = distribution.position[likeliest]
        curve = self.utility.error_at(
            position, distribution.cells.fallen[likeliest], self.rules.position_error(position)
        )
        return distribution.rounding(self.utilities(distribution.cells)[:, 0]) + float(
            np.average(curve, weights=distribution.probability[likeliest])
        )

    @cached_property
    def extremes(self) -> Cells:
        """Where the run ends if every trial has the lowest or the highest value: a quick first look for faults."""
        rules, cliff = self.rules, self.rules.cliff
        possible = np.flatnonzero(self.belief.log_marginal_likelihood(2 * np.eye(self.belief.size)) > -np.inf)
        possible = possible[np.argsort(np.array(rules.values)[possible])]
        going = possible[~np.array(rules.stops)[possible]]
        outcomes = np.r_[possible[[0, -1]], going[:1], going[-1:]]
        t, values = np.arange(rules.trials + 1)[:, None], np.array(rules.values)[outcomes]
        with np.errstate(all="ignore"):
            position = rules.start * values**t if rules.multiply else rules.start + t * values
        position = np.where(t > 0, values, rules.start) if cliff.follows_last else position
        fell, rose, quit = (
            rules.reached(edge, position) if edge else np.zeros(position.shape, bool)
            for edge in (cliff.fall, cliff.recover, rules.quit)
        )
        fell[0] = rules.standing.fallen
        fallen = np.maximum.accumulate(fell * (t + 1)) > np.maximum.accumulate(rose * (t + 1))
        over = (
            quit | (fallen & cliff.halts) | ((t > 0) & np.array(rules.stops)[outcomes]) | (t == rules.trials)
        )
        end = over.argmax(axis=0), np.arange(len(outcomes))
        return Cells(
            end[0],
            over[end],
            quit[end],
            fallen[end],
            rules.tidy(position[end])[:, None],
            np.ones((len(outcomes), 1)),
        )

    def knowing(self, centre: float) -> tuple[Callable[[Floats], Floats], int]:
        """The expected utility less `centre`, as a function of the true probabilities (columns); and the work of one."""
        if self.utility.is_position and moments.ignores_position(self.rules):
            work = 2 * self.rules.trials + self.belief.size
            return lambda p: moments.mean_knowing(self.rules, p) - centre, work
        (rules, members), lattice, stages = self._merged, self._positions_lattice(), (self.rules.trials,)
        start = np.array([rules.start])

        def worth(cells: Cells) -> Floats:
            # A cell with no finite utility has no chance either, or the distribution would have been refused.
            return np.nan_to_num(self.capped(cells.position[:, 0], cells.fallen) - centre)

        def by_walking(p: Floats) -> Floats:
            assert lattice
            walks = (
                Walk(rules, lattice, start, stages).run(part)
                for part in np.array_split(members @ p, 1 + p.shape[1] // 256, axis=1)
            )
            return np.concatenate([worth(cells) @ cells.weight for cells in walks])

        table = (
            counts_table(rules, stages, (rules.start,))
            if counts_work(rules, stages) <= (0.1 if lattice else 1)
            else None
        )
        if table is None or table.counts is None or (lattice and lattice.work < 4 * len(table.counts)):
            if lattice is None:
                raise too_big("the worth of knowing the odds")
            return by_walking, lattice.work // 2
        counts, terms = table.counts, worth(table) * table.weight[:, 0]
        orders = log_orders(counts)

        def by_counts(p: Floats) -> Floats:
            parts = np.array_split(
                np.log((members @ p).clip(1e-300)), 1 + p.shape[1] * len(counts) // 500_000, axis=1
            )
            return np.concatenate(
                [terms @ np.exp((counts @ part + orders[:, None]).clip(-700)) for part in parts]
            )

        return by_counts, 2 * len(counts)
