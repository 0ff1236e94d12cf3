"""A graph with today's beliefs: its values, its best policy, and its values in other worlds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.graph.tails import Aims, weighty_paths
from sodesk.core.numbers import ROUNDOFF, Flags, Floats, Ints, is_best, rounding_error

Update = Callable[[Belief, Floats, Floats], Floats]
"""(belief, counts of earlier draws, what is learned) -> odds by [earlier draws, outcome, world]."""
_COMPLEMENT_ERROR = 1e-9
"""A small fixed probability may be what is left of 1, and so be off by a rounding of 1; but not by more than this share."""
_CLEARLY_APART = 1e-7
"""No rounding bound reaches this share of the largest figure in a graph, so wider gaps need none worked out."""
_NEGLIGIBLE_PATH = 1e-8
"""As a share of the stake. A path that moves the mean by less is within the error of any figure, even with others like it."""


def knowing_odds(belief: Belief, seen: Floats, probabilities: Floats) -> Floats:
    return probabilities[None]


def after_sample(belief: Belief, seen: Floats, counts: Floats) -> Floats:
    return belief.predictive(seen[:, None] + counts.T).transpose(0, 2, 1)


def foreseeing_first(belief: Belief, seen: Floats, first: Floats) -> Floats:
    return np.where((seen.sum(axis=1) > 0)[:, None, None], belief.predictive(seen)[..., None], first)


@dataclass(frozen=True, eq=False)
class Problem:
    graph: Graph
    fixed: Floats
    beliefs: Mapping[str, Belief]
    kept: tuple[Floats, Ints] | None = None
    """The odds and the policy, where this is a part of a larger problem that has settled them."""
    rough: bool = False
    """Sampled figures are to come quickly, with larger errors."""

    @cached_property
    def odds(self) -> Floats:
        """Today's, with each path's earlier draws learned from."""
        if self.kept:
            return self.kept[0]
        learned = (
            self.beliefs[name].predictive(draws.seen).ravel() for name, draws in self.graph.draws.items()
        )
        return np.concatenate([self.fixed, *learned])

    @cached_property
    def values(self) -> Floats:
        """By state, the value still to come."""
        return self.graph.fold(self.odds[:, None], self.kept and self.kept[1])[:, 0]

    @cached_property
    def _raw_worth(self) -> Floats:
        return np.asarray(self.graph.reward + self.values[self.graph.child])

    @cached_property
    def worth_error(self) -> Floats:
        """By edge, a bound on the rounding in its worth.

        It is a running error bound (Higham, Accuracy and Stability of Numerical Algorithms, section 3.3), folded back
        as the values are. An edge adds the error of its reward and of one addition. A chance state adds that of its
        weighted sum, and that of each probability times how far the branch lies from the mean. A choice passes on the
        error of the branch that it takes, so a vast penalty on a branch that nobody takes blurs nothing.
        """
        graph = self.graph
        worth = self._raw_worth
        odds = self.odds[graph.row]
        is_chance = graph.kind[graph.parent] == Kind.AVERAGE
        from_mean = np.abs(worth - self.values[graph.parent])
        own = rounding_error(np.abs(graph.reward)) + graph.reward_error
        own += np.where(graph.reward == 0, 0, ROUNDOFF * np.abs(worth))
        branches = np.diff(graph.first)[graph.parent]
        averaging = rounding_error(np.abs(worth), branches) + self._odds_error[graph.row] * from_mean
        is_taken = from_mean <= np.minimum.reduceat(from_mean, graph.first[1:-1])[graph.parent - 1]
        evenly = is_taken / np.bincount(graph.parent, is_taken)[graph.parent].clip(1)
        later = graph.accumulate(np.where(is_chance, odds, evenly), own + np.where(is_chance, averaging, 0))
        return np.asarray(own + later[graph.child])

    @cached_property
    def _odds_error(self) -> Floats:
        """By row of the odds, its rounding as a share of itself."""
        errors = 2 * ROUNDOFF / np.maximum(self.odds, 2 * ROUNDOFF / _COMPLEMENT_ERROR)
        for name, draws in self.graph.draws.items():
            errors[draws.rows] += self.beliefs[name].rounding
        return np.asarray(errors)

    def _may_be_rounding(self, gaps: Floats) -> bool:
        """Whether any of these differences is small enough that `worth_error`, which costs a fold, must judge it."""
        graph = self.graph
        largest = max(np.abs(graph.reward).max(), np.abs(self.values).max())
        reach = _CLEARLY_APART * largest + 4 * np.max(graph.reward_error)
        return bool(((gaps != 0) & (np.abs(gaps) <= reach)).any())

    @cached_property
    def worth(self) -> Floats:
        """By edge, the value still to come on taking it. A fair bet's is exactly 0.

        Root options that tie are made equal, so that whatever is built on them sees the tie.
        """
        worth = self._raw_worth.copy()
        if self._may_be_rounding(worth):
            worth[np.abs(worth) <= self.worth_error] = 0
        root = self.graph.edges(self.graph.root)
        order = root.start + np.argsort(-worth[root])
        if self._may_be_rounding(np.diff(worth[order])):
            head = order[0]
            for edge in order[1:]:
                if worth[head] - worth[edge] <= self.worth_error[head] + self.worth_error[edge]:
                    worth[edge] = worth[head]
                else:
                    head = edge
        return worth

    @property
    def option_errors(self) -> Floats:
        """A bound on the rounding in each of the root's options."""
        return self.worth_error[self.graph.edges(self.graph.root)]

    @property
    def value_error(self) -> float:
        """A bound on the rounding in the root's value."""
        if self.graph.kind[self.graph.root] != Kind.AVERAGE:
            return float(self.option_errors[np.abs(self.options - self.value).argmin()])
        odds = self.odds[self.graph.row[self.graph.edges(self.graph.root)]]
        return float(odds @ (self.option_errors + rounding_error(np.abs(self.options), len(odds))))

    def errors_of(self, options: Floats) -> Floats:
        """Bounds on the rounding in the root's options under other probabilities or inputs, by [option, world].

        Today's bound allows for terms that cancel. It grows with an option that is larger than today's.
        """
        operations = 4 * self.graph.layer[-1] + np.diff(self.graph.first).max()
        growth = (np.abs(options) - np.abs(self.options)[:, None]).clip(0)
        return np.asarray(self.option_errors[:, None] + rounding_error(growth, operations))

    def best_among(self, options: Floats) -> Flags:
        """Mark the best of the root's options, by [option, world], with all that tie."""
        return is_best(options, self.errors_of(options))

    @property
    def options(self) -> Floats:
        return self.worth[self.graph.edges(self.graph.root)]

    @property
    def value(self) -> float:
        root = self.graph.root
        if self.graph.kind[root] == Kind.DECIDE:
            return float(self.options.max())
        return float(self.values[root])

    @cached_property
    def _deviation(self) -> Floats:
        """By edge, how far chance moves the value if it takes that edge."""
        graph = self.graph
        deviation = np.abs(self._raw_worth - self.values[graph.parent])
        is_real = deviation > 4 * self.worth_error
        return np.where((graph.kind[graph.parent] == Kind.AVERAGE) & is_real, deviation, 0)

    @cached_property
    def stake(self) -> float:
        """How far chance typically moves the value: a scale that no constant added to every total changes.

        It is the mean absolute deviation of each chance state, summed along today's policy, for the best of the
        root's options that has any. Failing that it is the largest deviation anywhere.
        """
        graph = self.graph
        deviation = self._deviation
        totals = graph.accumulate(self.shares(self.policy), deviation)
        by_option = totals[graph.child[graph.edges(graph.root)]][np.argsort(-self.options, kind="stable")]
        return float(next((total for total in (totals[-1], *by_option) if total), deviation.max()))

    @cached_property
    def _weighty_paths(self) -> dict[str, Floats]:
        return weighty_paths(self.graph, self.odds, self._deviation, _NEGLIGIBLE_PATH * self.stake or np.inf)

    def aims(self, names: Iterable[str]) -> Aims | None:
        """Where a sample of these beliefs' true probabilities must be aimed, if a plain one would miss what matters."""
        return Aims.at({name: self.beliefs[name] for name in names}, self._weighty_paths)

    def _pooled(self, by_edge: Floats) -> Floats:
        """Averaged over the decisions that look alike."""
        graph = self.graph
        if not graph.information_sets:
            return by_edge
        pooled = by_edge.copy()
        weights = graph.weights(self.odds[:, None])
        for kind, states, edges in graph.blocks:
            if kind == Kind.DECIDE:
                aligned = graph.information_sets.aligned[edges].reshape(states.stop - states.start, -1)
                pooled[aligned] = graph.pooled(states, by_edge[aligned, None], weights)[..., 0]
        return pooled

    @cached_property
    def _merit_error(self) -> Floats:
        graph = self.graph
        if not graph.information_sets:
            return self.worth_error
        # A member's weight is a product along its path, and the pooling is a sum over its group.
        members = np.bincount(graph.information_sets.group + 1)[graph.information_sets.group + 1]
        operations = (members + 2 * (graph.layer[-1] - graph.layer))[graph.parent]
        pooling = rounding_error(np.abs(self.worth), operations)
        return self._pooled(self.worth_error + np.where(members[graph.parent] > 1, pooling, 0))

    @cached_property
    def merit(self) -> Floats:
        """By edge, its worth as the decider sees it: averaged over the decisions that look alike."""
        merit = self._pooled(self.worth)
        if self.graph.information_sets and self._may_be_rounding(merit):
            return np.where(np.abs(merit) <= self._merit_error, 0, merit)
        return merit

    @cached_property
    def best(self) -> Flags:
        """By edge: it is a decision's best, or rounding can explain how far it falls short."""
        graph = self.graph

        def highest(by_edge: Floats) -> Floats:
            return np.asarray(np.maximum.reduceat(by_edge, graph.first[1:-1])[graph.parent - 1])

        decides = graph.kind[graph.parent] == Kind.DECIDE
        shortfall = highest(self.merit) - self.merit
        if not self._may_be_rounding(shortfall[decides]):
            return np.asarray(decides & (shortfall == 0))
        return np.asarray(
            decides & (self.merit + self._merit_error >= highest(self.merit - self._merit_error))
        )

    @cached_property
    def policy(self) -> Ints:
        """By state, the first of its best edges."""
        if self.kept:
            return self.kept[1]
        count = len(self.best)
        order = self.graph.information_sets.aligned if self.graph.information_sets else np.arange(count)
        firsts = np.minimum.reduceat(
            np.where(self.best[order], np.arange(count), count - 1), self.graph.first[1:-1]
        )
        return np.append(0, order[firsts])

    @property
    def leader(self) -> int:
        """The root's option that today's policy takes."""
        return int(self.policy[-1] - self.graph.first[-2])

    def shares(self, policy: Ints) -> Floats:
        """By edge, the chance that it is taken from its state."""
        graph = self.graph
        shares = self.odds[graph.row] * (graph.kind[graph.parent] != Kind.DECIDE)
        shares[policy[graph.kind == Kind.DECIDE]] = 1
        return np.asarray(shares)

    def onward(self, children: Ints, rewards: Floats, seen: Mapping[str, Floats]) -> "Problem":
        """What remains in some states, under today's policy, for one who has seen these counts on the way."""
        graph = self.graph.rooted(children, rewards)
        beliefs = {
            name: belief.updated(seen[name]) if name in seen else belief
            for name, belief in self.beliefs.items()
        }
        return Problem(
            graph, self.fixed, beliefs, (self.odds, np.append(self.policy[: graph.root], graph.first[-2]))
        )

    def uncertain(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of the beliefs that are drawn here and have something left to learn."""
        wanted = set(names)
        drawn = self.graph.draws.items()
        return tuple(
            name
            for name, draws in drawn
            if name in wanted and draws.seen.size and not self.beliefs[name].is_known
        )

    def options_in(self, worlds: Worlds, learn: Update, *, choose_again: bool) -> Floats:
        """The root's options in each world, followed by the root's own value."""
        graph, results = self.graph, []
        size = next(iter(worlds.values())).shape[1]
        batch = max(16, min(8192, 2_000_000 // (len(graph.child) + graph.rows)))
        for start in range(0, size, batch):
            odds = np.repeat(self.odds[:, None], min(batch, size - start), axis=1)
            for name, learned in worlds.items():
                draws = graph.draws[name]
                rows = odds[draws.rows].reshape(*draws.seen.shape, odds.shape[1])
                rows[:] = learn(self.beliefs[name], draws.seen, learned[:, start : start + batch])
            values = graph.fold(odds, None if choose_again else self.policy)
            results.append(np.vstack([graph.options(values), values[-1]]))
        result = np.hstack(results)
        result[:-1][np.abs(result[:-1]) <= self.option_errors[:, None]] = 0
        return result
