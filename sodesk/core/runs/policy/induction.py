"""Backward induction for the agent who may take another option after every trial, and learns as it goes: a bandit.

With the predictive probabilities P, the option's reward r, and the cost of switching c,

    Q_t(state, option) = r + sum over outcomes i of P(i | state, option) A_(t+1)(the state after i, option),
    V_t(state, last) = max over options of Q_t(state, option) - c [option is not last].

A_t is the value of arriving. If the run then ends with probability s, it is s u + (1 - s) V_t, or u + (1 - s) V_t where every
trial is scored. Ruin and quitting make s 1. Footnote 16 of Myers (1992) asks about this problem.

Where each outcome adds a fixed gain to the utility, A_(t+1) is that gain + (1 - s) V_(t+1), and no position is needed.

Q is by [option, surface, state]. V and A are by [last option, surface, state], with one row for all if switching is free.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from sodesk.core.numbers import Flags, Floats, rounding_error
from sodesk.core.progress import checkpoint
from sodesk.core.runs.policy.states import Lookup, Move, Positions, States, taken
from sodesk.core.utilities.utility import NotFiniteError, Standing

ByPart = Callable[[slice], Floats]
"""Gives a figure for the states in one part of a layer."""

_OPERATIONS_A_TRIAL = 4
"""What is allowed for the rounding of one step of the induction."""


class Induction:
    """One pass over some states. `start` is the first of their problem's starts."""

    def __init__(self, states: States, start: float) -> None:
        problem = states.problem
        first = problem.options[0]
        self._states = states
        self._options = problem.options
        self._start = start
        farthest = max(start, start + (problem.starts - 1) * problem.spacing, key=abs)
        self._rules = replace(problem.rules, start=farthest)  # for the bounds on rounding
        self._utility = first.capped
        self._scores_each = first.scores_each
        self.offset = 0.0
        if problem.gains is not None:
            self.offset = first.utility.at(Standing(start, fallen=False))
        elif first.utility.is_position and self._rules.adds and not first.scores_each:
            self.offset = start
        """It is left out of Q, V and A, so that a large start is not rounded again on every trial."""
        self._switch_cost = first.switch_cost
        self._stops = first.length.stops[-1 - states.trials :]
        self._fallen_before = np.array([False, True][: problem.surfaces])[:, None]
        self._undefined: list[float] = []
        """Positions at which the utility is not finite. They matter only if they can be reached."""
        self.errors = np.zeros((len(self._options), problem.surfaces, problem.starts))
        """Bounds on the rounding in Q at the starts, in the latest layer where play may begin."""

    def _utilities(self, positions: Floats, fallen: Flags, wanted: Flags) -> Floats:
        """By [surface before, position], and 0 where they are not `wanted`."""
        utilities = np.zeros(fallen.shape)
        scored = self._rules.tidy(np.broadcast_to(positions, fallen.shape)[wanted])
        utilities[wanted] = self._utility(scored, fallen[wanted]) - self.offset
        undefined = scored[np.isnan(utilities[wanted])]
        if len(undefined):
            self._undefined.append(NotFiniteError.nearest(undefined, self._start).position)
        return utilities

    def _on_arrival(self, t: int, positions: Positions, later: Floats | None) -> Lookup:
        """A_t, by [last option, surface before, state].

        `later` is V_t, which is overwritten. It is None where the run ends in any case.
        """
        rules = self._rules
        stop = 1.0 if later is None else self._stops[t]
        # The share of the utility that is counted where the run may go on.
        share = float(t > 0) if self._scores_each else stop
        plays_on = not (share or stop or rules.catastrophe.halts or rules.quit)
        if later is not None and plays_on and not rules.catastrophe.fall:
            return Lookup(later)
        distinct, of_state = positions
        fallen = np.empty((len(self._fallen_before), len(distinct)), dtype=bool)
        fallen[:] = rules.fallen_at(distinct, self._fallen_before)
        if later is not None and len(fallen) > 1:
            from_upper, from_lower = taken(fallen, of_state)
            np.copyto(later[:, 0], later[:, 1], where=from_upper)
            np.copyto(later[:, 1], later[:, 0], where=~from_lower)
            if plays_on:
                return Lookup(later)
        ends = (fallen & rules.catastrophe.halts) | rules.quits_at(distinct) | (later is None)
        weights = np.where(ends, share if self._scores_each else 1.0, share)
        if later is None:
            return Lookup(self._utilities(distinct, fallen, weights > 0)[None], of_state)
        if ends.any():
            np.copyto(later, 0, where=taken(ends, of_state))
        if stop:
            later *= 1 - stop
        if weights.any():
            later += taken(weights * self._utilities(distinct, fallen, weights > 0), of_state)
        return Lookup(later)

    def _arrivals(self, t: int, later: Floats | None) -> Lookup | None:
        """A_t of a whole layer, if its states give the position."""
        if not self._states.problem.has_positions:
            return None
        return self._on_arrival(t, self._states.positions(t, self._start), later)

    def _after(self, move: Move, t: int, later: Floats | None, arrivals: Lookup | None) -> ByPart:
        """By [surface, state], the value of the states of layer t, given that this is their next trial."""
        states = self._states
        goes_on = move in states.problem.moves
        if states.problem.gains is not None:
            gain = states.problem.gains[move.option][move.outcome]
            if later is None or not goes_on:
                return lambda part: np.array([[gain]])
            own = later[move.option % len(later)]
            share = 1 - self._stops[t + 1]
            return lambda part: gain + share * taken(own, states.child(move, t, part))
        if goes_on and arrivals is not None:
            arrival = Lookup(arrivals.table[move.option % len(arrivals.table)], arrivals.entries)
            return lambda part: arrival.of(states.child(move, t, part))
        following = None
        if goes_on and later is not None:
            following = taken(later[move.option % len(later)], states.child(move, t))[None].copy()
        before = states.positions(t, self._start)
        value = self._options[move.option].rules.values[move.outcome]
        after = before._replace(distinct=self._rules.moved(before.distinct, value))
        table, entries = self._on_arrival(t + 1, after, following)
        return Lookup(table[0], entries).of

    @np.errstate(all="ignore")
    def values_after(self, t: int, later: Floats | None) -> list[list[ByPart]]:
        """By option and outcome, `_after`. With no `later`, that is the utility less the `offset` after trial t."""
        arrivals = self._arrivals(t + 1, later)
        return [
            [self._after(Move(i, outcome), t, later, arrivals) for outcome in range(len(option.rules.values))]
            for i, option in enumerate(self._options)
        ]

    @np.errstate(all="ignore")  # in states that are never reached
    def option_values(self, t: int, probabilities: list[Lookup], later: Floats | None) -> Floats:
        """Q_t, from V_(t+1), which is overwritten. That is None after the last trial."""
        checkpoint()
        states = self._states
        problem = states.problem
        after = self.values_after(t, later)
        totals = np.empty((len(self._options), problem.surfaces, states.lattice.sizes[t]))
        sizes = np.zeros(self.errors.shape)
        for part in states.parts(t):
            has_starts = part.start == 0 and (problem.starts_late or t == 0)
            scratch = np.empty((problem.surfaces, part.stop - part.start))
            for index, total in enumerate(totals[..., part]):
                for outcome, probability in enumerate(probabilities[index].of(part)):
                    term = scratch if outcome else total
                    np.multiply(after[index][outcome](part), probability, out=term)
                    if self._undefined:
                        np.copyto(term, 0, where=probability == 0)
                    if outcome:
                        total += term
                    if has_starts:
                        sizes[index] += np.abs(term[:, : problem.starts])
                if self._options[index].reward:
                    total += self._options[index].reward
        left = states.trials - t
        sizes += left * max(abs(option.reward) for option in self._options)
        self.errors = rounding_error(sizes, _OPERATIONS_A_TRIAL * left) + rounding_error(abs(self.offset))
        return totals

    def best_values(self, option_values: Floats) -> Floats:
        """V_t of the best policy."""
        best = option_values.max(axis=0, keepdims=True)
        if not self._switch_cost:
            return np.asarray(best)
        best -= self._switch_cost
        return np.asarray(np.maximum(option_values, best))

    def best_layers(self, known: tuple[int, Floats] | None = None) -> Iterator[Floats]:
        """Q_t of the best policy, back to the first trial: from the last, or from before a t whose V_t is `known`."""
        later = known[1].copy() if known else None
        for t in reversed(range(known[0] if known else self._states.trials)):
            option_values = self.option_values(t, self._states.probabilities(t), later)
            yield option_values
            later = self.best_values(option_values)

    @np.errstate(all="ignore")
    def value(self, first: Floats | None) -> float:
        """Of the run, from the value of its first trial by [surface, state]. Raises NotFiniteError."""
        start = Positions(np.array([self._start]), slice(1))
        values = self._on_arrival(0, start, None if first is None else first[None]).of(slice(1))
        value = float(values[0, -1 if self._rules.starts_lower else 0, 0])
        if np.isnan(value):
            raise NotFiniteError.nearest(np.array(self._undefined), self._start)
        return value + self.offset
