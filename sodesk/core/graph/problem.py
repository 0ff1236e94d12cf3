"""A graph with today's beliefs: its values, its best policy, and its values in other worlds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.beliefs.shifts import SCRAMBLES, error_from
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.graph.graph import Draws, Graph, Kind
from sodesk.core.graph.revealed import RevealedFold
from sodesk.core.graph.rounding import pooling_errors, worth_errors
from sodesk.core.graph.sampled import FixedShifts
from sodesk.core.graph.tails import Aims, weighty_paths
from sodesk.core.numbers import (
    Estimate,
    Flags,
    Floats,
    Ints,
    as_columns,
    estimates,
    is_best,
    rounding_error,
    within,
)

Update = Callable[[Belief, Floats, Floats], Floats]
"""How news changes a belief's draws. It takes the belief, the counts of earlier draws by [history, outcome] and the news
by [outcome, world]. It gives the next draw's probabilities by [history, outcome, world]."""
_CLEARLY_APART = 1e-7
"""No rounding bound reaches this share of the largest figure in a graph, so wider gaps need none worked out."""
_MANY_WORLDS = 16
"""A sample has at least so many in each scramble, and its scrambles together repay the making of a `RevealedFold`."""
_NEGLIGIBLE_PATH = 1e-8
"""As a share of the stake. A path that moves the mean by less is within the error of any figure, even with others like it."""


def knowing_probabilities(belief: Belief, seen: Floats, probabilities: Floats) -> Floats:
    """The news is the true probabilities, so earlier draws add nothing."""
    return probabilities[None]


def after_sample(belief: Belief, seen: Floats, counts: Floats) -> Floats:
    """The news is the counts of a sample, which add to the earlier draws."""
    return belief.predictive(seen[:, None] + counts.T).transpose(0, 2, 1)


def foreseeing_first(belief: Belief, seen: Floats, first: Floats) -> Floats:
    """The news is the outcome of the first draw, as a 1 among 0s. Later draws learn from it as usual."""
    is_later = seen.sum(axis=1) > 0
    return np.where(is_later[:, None, None], belief.predictive(seen)[..., None], first)


class _Drawn:
    """What follows from the beliefs alone. The problems that a search for a price tries share it."""

    def __init__(self, beliefs: Mapping[str, Belief], draws: Mapping[str, Draws]) -> None:
        self._beliefs = beliefs
        self._draws = draws

    @cached_property
    def probabilities(self) -> Floats:
        """By row, after the fixed ones."""
        rows = (self._beliefs[name].predictive(own.seen).ravel() for name, own in self._draws.items())
        return np.concatenate([np.empty(0), *rows])

    @cached_property
    def roundings(self) -> Floats:
        """By row, as far as the last belief's: the rounding that its belief leaves in it, as a share."""
        roundings = np.zeros(max((own.rows.stop for own in self._draws.values()), default=0))
        for name, own in self._draws.items():
            roundings[own.rows] = self._beliefs[name].rounding
        return roundings

    @cached_property
    def largest_error(self) -> float:
        return max((each.quadrature_error for each in self._beliefs.values()), default=0)

    @cached_property
    def is_sampled(self) -> bool:
        return any(self._beliefs[name].is_sampled for name in self._draws)

    @cached_property
    def places_of_unknowns(self) -> dict[str, int]:
        return {
            name: place
            for place, (name, own) in enumerate(self._draws.items())
            if own.seen.size and not self._beliefs[name].is_known
        }


_drawn_of = by_identity(8)(_Drawn)


@dataclass(frozen=True, eq=False)
class Problem:
    """A state has a value, which is what is still to come from it. An edge has a worth: its reward plus its child's value.

    Its merit is its worth as the decider sees it, which differs only after a hidden node. The root's edges are the options.
    """

    graph: Graph
    fixed: Floats
    """The rows of the probabilities that come from no belief."""
    beliefs: Mapping[str, Belief]
    kept: tuple[Floats, Ints] | None = None
    """The probabilities and the policy, where this is a part of a larger problem that has settled them."""
    rough: bool = False
    """Sampled figures are to come quickly, with larger errors."""
    behind_fixed: tuple[Belief, ...] = ()
    """Any beliefs that the `fixed` probabilities were worked out from, by Bayes' rule, and whose errors they have."""
    fixed_shifts: FixedShifts | None = None
    """If any of those is sampled."""

    @cached_property
    def _drawn(self) -> _Drawn:
        return _drawn_of(self.beliefs, self.graph.draws)

    @property
    def _fixed_error(self) -> float:
        """As a share of each. It is a ratio of two likelihoods."""
        return 2 * sum(belief.quadrature_error for belief in self.behind_fixed)

    @cached_property
    def probabilities(self) -> Floats:
        """Today's probabilities by row, with each path's earlier draws learned from."""
        if self.kept:
            return self.kept[0]
        return np.append(self.fixed, self._drawn.probabilities)

    @cached_property
    def values(self) -> Floats:
        """By state, the value still to come."""
        policy = self.kept[1] if self.kept else None
        return self.graph.fold(self.probabilities[:, None], policy)[:, 0]

    @cached_property
    def _raw_worth(self) -> Floats:
        return np.asarray(self.graph.reward + self.values[self.graph.child])

    @cached_property
    def worth_error(self) -> Floats:
        """By edge, a bound on the rounding in its worth."""
        return worth_errors(
            self.graph, self.probabilities, self._drawn.roundings, self.values, self._fixed_error
        )

    @cached_property
    def _rounding_reach(self) -> float:
        graph = self.graph
        largest = max(graph.largest_reward, self.values.max(), -self.values.min())
        error = self._drawn.largest_error + self._fixed_error
        of_beliefs = 4 * graph.layer[graph.root] * error
        return float((_CLEARLY_APART + of_beliefs) * largest + 4 * graph.largest_reward_error)

    def _may_be_rounding(self, gaps: Floats) -> bool:
        """Whether any of these differences is small enough that `worth_error`, which costs a fold, must judge it."""
        return bool(((gaps != 0) & (np.abs(gaps) <= self._rounding_reach)).any())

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
    def option_estimates(self) -> list[Estimate]:
        """The root's options, with any error of sampling."""
        if not self.is_sampled:
            return estimates(self.options)
        return list(map(within, self.options.tolist(), self._option_sampling_errors.tolist()))

    @property
    def value_estimate(self) -> Estimate:
        return within(self.value, self.sampling_error_at(self.graph.root))

    @cached_property
    def probability_shifts(self) -> Floats:
        """By [row, scramble], what sampled beliefs leave in the `probabilities`: see `beliefs/shifts.py`."""
        if self.fixed_shifts:
            return self.fixed_shifts.probabilities
        shifts = np.zeros((self.graph.rows, SCRAMBLES))
        for name, draws in self.graph.draws.items():
            if self.beliefs[name].is_sampled:
                shifts[draws.rows] = self.beliefs[name].shifts(draws.seen).reshape(-1, SCRAMBLES)
        return shifts

    @property
    def _shifted_probabilities(self) -> Floats:
        return self.probabilities[:, None] + self.probability_shifts

    def shifts_under(self, rewards: Floats, policy: Ints | None = None) -> Floats:
        """By [state, scramble], those of the mean total of some exact rewards, which are by edge."""
        by_world = rewards[:, None]
        values = self.graph.fold(self.probabilities[:, None], policy, by_world)
        return self.graph.fold(self._shifted_probabilities, policy, by_world) - values

    @property
    def _shifted_rewards(self) -> Floats:
        return self.graph.reward[:, None] + (self.fixed_shifts.rewards if self.fixed_shifts else 0)

    @cached_property
    def _shifted_values(self) -> Floats:
        """By [state, scramble], under today's policy."""
        return self.graph.fold(self._shifted_probabilities, self.policy, self._shifted_rewards)

    @property
    def _shifted_worths(self) -> Floats:
        return np.asarray(self._shifted_rewards + self._shifted_values[self.graph.child])

    @cached_property
    def _possible_leads(self) -> Floats:
        """By edge of a decision, how far sampling may have hidden its lead over today's choice. Below 0, it has none."""
        graph = self.graph
        merits = np.column_stack(
            list(map(self._pooled, self._shifted_worths.T, self._shifted_probabilities.T))
        )
        chosen = self.policy[graph.parent]
        lead = self.merit - self.merit[chosen]
        error = error_from(merits - merits[chosen] - lead[:, None])
        return np.where(graph.leaves(Kind.DECIDE), lead + error, 0)

    @cached_property
    def _possible_gains(self) -> Floats:
        """By state, the most that choosing otherwise may gain there and later, where sampling cannot tell."""
        gains = self.graph.among_siblings(np.maximum, self._possible_leads)
        return self.graph.accumulate(self.shares(self.policy), gains)

    @cached_property
    def sampling_errors(self) -> Floats:
        """By state, what sampled beliefs may leave in its value."""
        return np.asarray(error_from(self._shifted_values - self.values[:, None]) + self._possible_gains)

    @property
    def has_sampling_errors(self) -> bool:
        return self.is_sampled

    def sampling_error_at(self, state: int) -> float:
        return float(self.sampling_errors[state]) if self.has_sampling_errors else 0.0

    @cached_property
    def _option_sampling_errors(self) -> Floats:
        edges = self.graph.edges(self.graph.root)
        errors = self.sampling_errors[self.graph.child[edges]]
        return errors + error_from(self.fixed_shifts.rewards[edges]) if self.fixed_shifts else errors

    @property
    def option_sampling_error(self) -> float:
        """The most that sampled beliefs may leave in the root's value or in one of its options."""
        if not self.has_sampling_errors:
            return 0.0
        return max(self.sampling_error_at(self.graph.root), float(self._option_sampling_errors.max()))

    def probability_error_at(self, state: int) -> float:
        """The most that sampled beliefs may leave in the probability of any of its edges."""
        if not self.is_sampled or self.graph.kind[state] != Kind.AVERAGE:
            return 0.0
        rows = self.graph.row[self.graph.edges(state)]
        return float(error_from(self.probability_shifts[rows]).max())

    @cached_property
    def close_calls(self) -> Flags:
        """By edge: it is not its decision's best, but falls short by less than sampled beliefs leave in the difference."""
        graph = self.graph
        if not self.is_sampled:
            return np.zeros(len(graph.child), dtype=bool)
        may_lead = self._possible_leads + self._possible_gains[graph.child] >= 0
        return np.asarray(graph.leaves(Kind.DECIDE) & ~self.best & may_lead)

    @cached_property
    def close_rivals(self) -> list[int]:
        """The root's options that do not tie with today's, yet that sampling cannot tell from it."""
        return np.flatnonzero(self.close_calls[self.graph.edges(self.graph.root)]).tolist()

    @cached_property
    def sampled_belief_error(self) -> Estimate:
        """0, within what beliefs that are computed from a sample may leave in an option, today or after some news."""
        if not self.is_sampled:
            return Estimate(0.0)
        graph = self.graph
        after_news = np.zeros(graph.rows)
        for name, draws in graph.draws.items():
            after_news[draws.rows] = self.beliefs[name].sampling_error
        # Probabilities that are off by the share e move a value V by at most sum p e |worth - V|.
        errors = graph.accumulate(self.shares(self.policy), after_news[graph.row] * self._deviation)
        of_options = errors[graph.child[graph.edges(graph.root)]]
        largest = max(errors[graph.root], of_options.max(), self.option_sampling_error)
        return Estimate(0.0, float(largest), sampled=True)

    @cached_property
    def is_sampled(self) -> bool:
        """Whether some probabilities come from a sample. The fold takes them as they are, and their error goes beside it."""
        return self._drawn.is_sampled or any(belief.is_sampled for belief in self.behind_fixed)

    @property
    def option_errors(self) -> Floats:
        """A bound on the rounding in each of the root's options."""
        return self.worth_error[self.graph.edges(self.graph.root)]

    @property
    def value_error(self) -> float:
        """A bound on the rounding in the root's value."""
        if self.graph.kind[self.graph.root] != Kind.AVERAGE:
            return float(self.option_errors[np.abs(self.options - self.value).argmin()])
        probabilities = self.probabilities[self.graph.row[self.graph.edges(self.graph.root)]]
        summing = rounding_error(np.abs(self.options), len(probabilities))
        return float(probabilities @ (self.option_errors + summing))

    def errors_of(self, options: Floats) -> Floats:
        """Bounds on the rounding in the root's options under other probabilities or inputs, by [option, world].

        Today's bound allows for terms that cancel. It grows with an option that is larger than today's, by four
        operations for each layer and one for each branch of the widest state.
        """
        operations = 4 * self.graph.layer[-1] + np.diff(self.graph.first).max()
        growth = (np.abs(options) - np.abs(self.options)[:, None]).clip(0)
        return np.asarray(self.option_errors[:, None] + rounding_error(growth, operations))

    def best_among(self, options: Floats) -> Flags:
        """Mark the best of the root's options, by [option, world], with all that tie."""
        return is_best(options, self.errors_of(options))

    @cached_property
    def options(self) -> Floats:
        """The worths of the root's edges. Those of all the others are needed only if rounding may matter."""
        edges = self.graph.edges(self.graph.root)
        options = self.graph.reward[edges] + self.values[self.graph.child[edges]]
        if self._may_be_rounding(np.append(options, np.diff(np.sort(options)))):
            return self.worth[edges]
        return np.asarray(options)

    @property
    def value(self) -> float:
        """Of the root."""
        root = self.graph.root
        if self.graph.kind[root] == Kind.DECIDE:
            return float(self.options.max())
        return float(self.values[root])

    @cached_property
    def _deviation(self) -> Floats:
        """By edge, how far chance moves the value if it takes that edge. What may be only rounding is 0."""
        graph = self.graph
        deviation = np.abs(self._raw_worth - self.values[graph.parent])
        is_real = deviation > 4 * self.worth_error
        return np.where(graph.leaves(Kind.AVERAGE) & is_real, deviation, 0)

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
        for total in (totals[graph.root], *by_option):
            if total:
                return float(total)
        return float(deviation.max())

    @cached_property
    def _weighty_paths(self) -> dict[str, Floats]:
        least = _NEGLIGIBLE_PATH * self.stake or np.inf  # with nothing at stake, no path matters
        return weighty_paths(self.graph, self.probabilities, self._deviation, least)

    def aims(self, names: Iterable[str]) -> Aims | None:
        """Where a sample of these beliefs' true probabilities must be aimed, if a plain one would miss what matters."""
        return self._aims(tuple(names))

    @by_identity(8)
    def _aims(self, names: tuple[str, ...]) -> Aims | None:
        return Aims.at({name: self.beliefs[name] for name in names}, self._weighty_paths)

    def _pooled(self, by_edge: Floats, probabilities: Floats | None = None) -> Floats:
        """A figure by edge, averaged over each information set, under today's probabilities or others."""
        graph = self.graph
        if not graph.information_sets:
            return by_edge
        pooled = by_edge.copy()
        weights = graph.weights((self.probabilities if probabilities is None else probabilities)[:, None])
        for kind, states, edges in graph.blocks:
            if kind == Kind.DECIDE:
                aligned = graph.aligned(states, edges)
                pooled[aligned] = graph.pooled(states, by_edge[aligned, None], weights)[..., 0]
        return pooled

    @cached_property
    def _merit_error(self) -> Floats:
        if not self.graph.information_sets:
            return self.worth_error
        return self._pooled(self.worth_error + pooling_errors(self.graph, self.worth))

    @cached_property
    def merit(self) -> Floats:
        """By edge, its worth as the decider sees it: averaged over its information set."""
        merit = self._pooled(self.worth)
        if self.graph.information_sets and self._may_be_rounding(merit):
            return np.where(np.abs(merit) <= self._merit_error, 0, merit)
        return merit

    @cached_property
    def best(self) -> Flags:
        """By edge: it is a decision's best, or rounding can explain how far it falls short."""
        graph = self.graph
        decides = graph.leaves(Kind.DECIDE)
        shortfall = graph.among_siblings(np.maximum, self.merit) - self.merit
        if not self._may_be_rounding(shortfall[decides]):
            return np.asarray(decides & (shortfall == 0))
        surely_reached = graph.among_siblings(np.maximum, self.merit - self._merit_error)
        return np.asarray(decides & (self.merit + self._merit_error >= surely_reached))

    @cached_property
    def policy(self) -> Ints:
        """By state, the first of its best edges, in the order that its information set shares. Only decisions have one."""
        if self.kept:
            return self.kept[1]
        count = len(self.best)
        order = self.graph.information_sets.aligned if self.graph.information_sets else np.arange(count)
        places = np.where(self.best[order], np.arange(count), count - 1)
        firsts = np.minimum.reduceat(places, self.graph.first[1:-1])
        return np.append(0, order[firsts])

    @property
    def leader(self) -> int:
        """The root's option that today's policy takes."""
        return int(self.policy[self.graph.root] - self.graph.first[self.graph.root])

    def shares(self, policy: Ints) -> Floats:
        """By edge, the probability that it is taken from its state."""
        graph = self.graph
        shares = np.where(graph.leaves(Kind.DECIDE), 0.0, self.probabilities[graph.row])
        shares[policy[graph.kind == Kind.DECIDE]] = 1
        return np.asarray(shares)

    def onward(self, children: Ints, rewards: Floats, seen: Mapping[str, Floats]) -> "Problem":
        """What remains in some states, under today's policy, for one who has seen these counts on the way."""
        graph = self.graph.rooted(children, rewards)
        beliefs = {
            name: belief.updated(seen[name]) if name in seen else belief
            for name, belief in self.beliefs.items()
        }
        policy = np.append(self.policy[: graph.root], graph.first[graph.root])
        return Problem(graph, self.fixed, beliefs, kept=(self.probabilities, policy))

    @property
    def is_plain(self) -> bool:
        """Whether its probabilities are the beliefs' own, and each choice depends only on what lies ahead of it."""
        return type(self) is Problem and not (self.graph.information_sets or self.kept)

    def is_linear_in(self, name: str) -> bool:
        """Whether the belief's true probabilities enter the fold as they are, so that a value is linear in one draw of it."""
        return True

    @property
    def unknowns(self) -> tuple[str, ...]:
        """All that is used here and has something left to learn."""
        return tuple(self._drawn.places_of_unknowns)

    def uncertain(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of the beliefs that are drawn here and have something left to learn."""
        places = self._drawn.places_of_unknowns
        return tuple(sorted({name for name in names if name in places}, key=places.__getitem__))

    def probabilities_in(self, worlds: Worlds, learn: Update) -> Floats:
        """By [row, world], given news of some beliefs, which is by [outcome, world]."""
        size = next(iter(worlds.values())).shape[1]
        probabilities = as_columns(self.probabilities, size)
        for name, news in worlds.items():
            draws = self.graph.draws[name]
            rows = probabilities[draws.rows].reshape(*draws.seen.shape, size)
            rows[:] = learn(self.beliefs[name], draws.seen, news)
        return probabilities

    def options_in(self, worlds: Worlds, learn: Update, *, choose_again: bool) -> Floats:
        """The root's options by [option, world], and its own value in a last row, given news of some beliefs.

        `worlds` has the news of each, by [outcome, world]. Later decisions keep today's policy unless they `choose_again`.
        """
        graph = self.graph
        size = next(iter(worlds.values())).shape[1]
        step = graph.batch_size
        policy = None if choose_again else self.policy
        batches = []
        for start in range(0, size, step):
            batch = {name: news[:, start : start + step] for name, news in worlds.items()}
            if learn is knowing_probabilities and size >= _MANY_WORLDS and self.is_plain:
                batches.append(_revealed_fold(self, tuple(worlds), choose_again).worths(batch))
                continue
            values = graph.fold(self.probabilities_in(batch, learn), policy)
            batches.append(np.vstack([graph.options(values), values[graph.root]]))
        worths = np.hstack(batches)
        options = worths[:-1]
        options[np.abs(options) <= self.option_errors[:, None]] = 0  # a fair bet
        return worths


@by_identity(8)
def _revealed_fold(problem: Problem, names: tuple[str, ...], choose_again: bool) -> RevealedFold:
    policy = None if choose_again else problem.policy
    return RevealedFold(problem.graph, names, problem.values, problem.probabilities, policy)


@by_identity(8)
def roughened(problem: Problem) -> Problem:
    """The same problem, with quick samples. All its rough figures share it, and so what it has worked out."""
    return replace(problem, rough=True)
