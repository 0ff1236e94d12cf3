"""One option of a run: the exact law of where it leads, by the cheapest route that fits."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from sodesk.core import limits, sampling
from sodesk.core.belief import Belief, log_orders
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.parts import Dirichlet, Spike
from sodesk.core.runs import moments
from sodesk.core.runs.lattice import Lattice, lattice_of, position_tags, tags, too_big
from sodesk.core.runs.rules import Cells, Rules
from sodesk.core.runs.simulate import simulated_cells, weighted_cells
from sodesk.core.runs.walk import Walk
from sodesk.core.utility import NotFiniteError, Utility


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


def _evenly_by_drift(belief: Belief, rules: Rules, most: int) -> tuple[Floats, Floats]:
    """Independent sets of real odds, with weights. Each is thinned from many, in order of the mean step, which matters most."""
    many, rng, odds, weights = 2**14, np.random.default_rng(0), [], []
    step, values = many >> int(np.log2(most)), np.array(rules.values)
    for points in sampling.uniforms(belief.dimensions)(many):
        worlds, weight = sampling.draw_worlds({"": belief}, points)
        drift = (np.log(np.abs(values) + 1e-9) if rules.multiply else values) @ worlds[""]
        kept = np.argsort(drift)[np.arange(0, many, step) + rng.integers(step, size=many // step)]
        odds.append(worlds[""][:, kept])
        weights.append(weight[kept])
    return np.hstack(odds), np.hstack(weights)


@dataclass(frozen=True, eq=False)
class Law:
    """Cells whose weight is their probability, with a column for each independent estimate of it."""

    cells: Cells
    sampled: bool = False
    known: tuple[float, float] | None = None
    """The final position's exact mean and standard deviation, where the cells are only a sample."""

    is_played: bool = False
    """Each cell is one simulated run."""

    @cached_property
    def chance(self) -> Floats:
        return np.asarray(self.cells.weight.mean(axis=1))

    @property
    def position(self) -> Floats:
        return self.cells.position[:, 0]

    def quantiles(self, levels: Floats, trials: int) -> Floats:
        """Of the position after so many trials, which must be one of the law's stages."""
        present = self.cells.at(trials)
        order = np.argsort(position := self.position[present])
        below = np.cumsum(self.chance[present][order])
        return np.asarray(position[order][np.searchsorted(below, levels * below[-1] - 1e-12)])

    def average(self, of: Floats, reach: float = 0.0) -> Estimate:
        """`reach` is how far it may lie from the rest in a run that is too rare to have been simulated."""
        if self.known and np.array_equal(of, self.position):
            return Estimate(self.known[0])
        found = of @ self.cells.weight
        found[np.abs(found) < 1e-13 * (np.abs(of) @ self.cells.weight)] = 0
        if not self.sampled:
            return Estimate(float(found[0]))
        # What no sample met may still be there, and a mean that rests on a few runs has no normal error.
        unseen = (float(np.ptp(of)) or 1e-9) * 5 / len(self.chance) if not np.ptp(found) else 0.0
        if self.is_played:
            unseen += 10 * reach / len(of) + 3 * np.abs((of - found.mean()) * self.chance).max()
        return Estimate(float(found.mean()), float(sampling.error_of(found) + unseen), True)

    @property
    def sd(self) -> Estimate:
        if self.known:
            return Estimate(self.known[1])
        apart = self.position - self.position @ self.chance
        unit = max(1.0, float(np.abs(apart).max()) / 1e140)  # so that squares stay finite
        variance = self.average((apart / unit) ** 2)
        sd = math.sqrt(variance.value) if np.ptp(self.position) else 0.0
        return replace(variance, value=sd, error=variance.error / (2 * sd) if sd else 0.0) * unit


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
        return belief.grouped(members) if len(members) > 1 else Belief.of([Spike(np.ones(1))], 1)

    def first_order(self) -> "Option":
        """A new urn for each trial (the paper's NDP) is the same as knowing that the odds are their mean."""
        return replace(self, belief=Belief.of([Spike(self.belief.mean)], self.belief.size))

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

    def law(self, stages: tuple[int, ...] = ()) -> Law:
        """At the end or, if `stages` are given, after each of those numbers of trials."""
        rules, belief, stages = self.simple_rules, self.simple(self.belief), stages or (self.rules.trials,)
        lattice, start = self._positions_lattice(), np.array([rules.start])
        if lattice and (belief.is_discrete or rules.is_orderless):
            parts = []
            for weight, part in zip(belief.weights, belief.parts, strict=True):
                walk, odds = Walk(rules, lattice, start, stages), part.chance_of_next(np.zeros(belief.size))
                cells = (
                    walk.sum_of_dirichlet(part.weights)
                    if isinstance(part, Dirichlet)
                    else walk.run(odds[:, None])
                )
                parts.append(cells._replace(weight=cells.weight * weight)[:-1])
            trials, ended, quit, fallen, position, weights = map(np.concatenate, zip(*parts, strict=True))
            return Law(Cells(trials, ended, quit, fallen, position, weights))
        if counts_work(rules, stages) <= 1:
            table = counts_table(rules, stages, (rules.start,))
            assert table.counts is not None
            log_chance = belief.log_chance_of_counts(table.counts)
            kept = table.taken(log_chance > -np.inf)
            return Law(kept._replace(weight=kept.weight * np.exp(log_chance[log_chance > -np.inf, None])))
        sets, known = sampling.SCRAMBLES, moments.mean_and_sd(rules, belief)
        if (
            lattice
            and (size := min(1024, 2 * limits.RUN_WORK // (lattice.work * sets * len(stages[:2]) ** 2))) >= 16
        ):
            odds, weights = _evenly_by_drift(belief, rules, size)
            pool = np.repeat(np.eye(sets), len(weights) // sets, axis=0) * weights[:, None]
            return Law(Walk(rules, lattice, start, stages, pool / pool.sum(axis=0)).run(odds), True, known)
        if stages == (rules.trials,):
            return Law(weighted_cells(rules, belief), True, known, is_played=True)
        return Law(simulated_cells(rules, belief, 3200, 0, stages, sets), True)

    def utilities(self, cells: Cells) -> Floats:
        """By [cell, start]. Raises NotFiniteError."""
        found = self.utility(cells.position, cells.fallen[:, None])
        if len(bad := cells.position[np.isnan(found)]):
            raise NotFiniteError(float(bad[np.abs(bad - self.rules.start).argmin()]))
        return found

    def extremes(self) -> Cells:
        """Where the run ends if every trial has the lowest or the highest value: a quick first look for faults."""
        rules, cliff = self.rules, self.rules.cliff
        possible = np.flatnonzero(self.belief.log_sequence(2 * np.eye(self.belief.size)) > -np.inf)
        possible = possible[np.argsort(np.array(rules.values)[possible])]
        going = possible[~np.array(rules.stops)[possible]]
        outcomes = np.r_[possible[[0, -1]], going[:1], going[-1:]]
        t, values = np.arange(rules.trials + 1)[:, None], np.array(rules.values)[outcomes]
        with np.errstate(all="ignore"):
            position = rules.start * values**t if rules.multiply else rules.start + t * values
        position = np.where(t > 0, values, rules.start) if cliff.follows_last else position
        fell, rose, quit = (
            threshold.reached(position, rules.size(rules.trials))
            if threshold
            else np.zeros(position.shape, bool)
            for threshold in (cliff.fall, cliff.recover, rules.quit)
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

    def knowing(self) -> tuple[Callable[[Floats], Floats], int]:
        """The expected utility as a function of the real probabilities (columns), and the work of one of them."""
        if self.utility.is_position and moments.ignores_position(self.rules):
            return partial(moments.mean_knowing, self.rules), 2 * self.rules.trials + self.belief.size
        (rules, members), lattice, stages = self._merged, self._positions_lattice(), (self.rules.trials,)
        start = np.array([rules.start])

        def worth(cells: Cells) -> Floats:
            # A cell with no finite utility has no chance either, or the law would have been refused.
            return np.nan_to_num(self.utility(cells.position[:, 0], cells.fallen))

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


def worth_of_knowing(options: list[Option], best: int, scale: float) -> Estimate:
    """The gain from learning the real odds before committing. Options that hold the same belief share its urn."""
    beliefs = {str(id(option.belief)): option.belief for option in options if not option.belief.is_known}
    if not beliefs or len(options) < 2:
        return Estimate(0.0)
    functions, costs = zip(*(option.knowing() for option in options), strict=True)
    fixed = [
        function(option.belief.mean[:, None]) for function, option in zip(functions, options, strict=True)
    ]

    def regret(worlds: sampling.Worlds) -> Floats:
        found = np.array(np.broadcast_arrays(*(
            function(worlds[key]) if (key := str(id(option.belief))) in worlds else known
            for function, option, known in zip(functions, options, fixed, strict=True)
        )))  # fmt: skip
        gain = found.max(axis=0) - found[best]
        return np.asarray(np.where(gain > 1e-11 * np.abs(found[best]), gain, 0)[None])

    cost = sum(cost for cost, option in zip(costs, options, strict=True) if not option.belief.is_known)
    if cost * 16 * sampling.SCRAMBLES > 4 * limits.FOLD_WORK and not all(
        belief.is_discrete for belief in beliefs.values()
    ):
        raise too_big("the worth of knowing the odds")
    return sampling.over_worlds(beliefs, regret, cost, np.array([scale]))[0]
