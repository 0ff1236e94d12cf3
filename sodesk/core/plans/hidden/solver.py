"""Backward induction over states of knowledge, one layer of arrays for each number of actions.

A state has a weight w[h] for each start h: the probability of that start together with one history that leads to the
state. What acting can add to stopping, times the probability of that history, is

    U(state) = max(0, max over allowed actions of [sum_h w[h] E(gain - cost | h) + sum over outcomes of U(next state)]).

This is the value iteration of a partially observed decision process, on the states that can be reached. Histories
share a state if they leave each start with the same situation and the same counts of draws. That is found by a 64-bit
hash, so a million states have a chance below 1 in 10^7 that any two are confused.

Weights have a last axis of worlds, in each of which some beliefs' true probabilities may be known.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TIE, Flags, Floats, Ints
from sodesk.core.plans.domain import Action
from sodesk.core.plans.hidden.cells import ArrayDomain, Move, Patterns, Words
from sodesk.core.plans.hidden.histories import Histories
from sodesk.core.plans.hidden.knowledge import Drawn, Knowledge, Observer
from sodesk.core.plans.nodes import HorizonError
from sodesk.core.progress import checkpoint

STOPS = -1
"""In place of an action's number."""
_STATE_SIZE = 16
"""What a state takes besides its starts and moves, with the sort that finds it, in units of four bytes."""
_FORECAST_FROM = 1 / 8
"""The share of the limit past which a search is refused if its growth would take it there. A smaller one always runs."""


class _Link(NamedTuple):
    """The states in which a move leaves something to decide, in rising order, and where it leads in the next layer."""

    states: Ints
    children: Ints


@dataclass
class _Layer:
    mass: Floats
    """By [state, world], the sum of its weights."""
    worths: list[Floats] = field(default_factory=list)
    """For each action, its U by [state, world]: minus infinity where it is not allowed."""
    links: dict[tuple[int, str], _Link] = field(default_factory=dict)
    """By an action's number and its outcome's name."""


class Solution(NamedTuple):
    gains: Floats
    """U, by [root, world]."""
    choices: list[Ints]
    """For each layer, the best action's number by state, in the first world. The roots are the first layer's states."""
    links: list[dict[tuple[int, str], _Link]]
    work: int
    """For each world: the states, times their starts and moves."""

    def following(self, layer: int, state: int, label: str) -> int | None:
        """The state after the best action has had this outcome, or None if it is then best to stop."""
        link = self.links[layer].get((int(self.choices[layer][state]), label))
        if link is None:
            return None
        place = np.searchsorted(link.states, state)
        return int(link.children[place]) if place < len(link.states) and link.states[place] == state else None


class _States(NamedTuple):
    """Those of one layer."""

    pattern: Ints
    weights: Floats
    """By [state, start, world]."""
    tallies: Words
    """By [state, start], a hash of the counts of all its draws, which is a sum over them. 0 if it is ruled out."""
    histories: Ints
    """By [state, start, belief that learns], the number of its earlier draws in that belief's `Histories`."""


def _scrambled(words: Words) -> Words:
    """The finaliser of SplitMix64, in which every bit of a word moves all of the result's."""
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(words ^ words >> np.uint64(31))


def _distinct(hashes: Words) -> tuple[Flags, Ints]:
    """Marks one of each set of equal hashes. Also gives, for each hash, the place of its set among those marked."""
    order = np.argsort(hashes)
    ordered = hashes[order]
    opens_a_set = np.append(True, ordered[1:] != ordered[:-1])[: len(hashes)]
    chosen = order[opens_a_set]
    is_chosen = np.zeros(len(hashes), dtype=bool)
    is_chosen[chosen] = True
    places = np.empty(len(hashes), dtype=np.int32)
    places[order] = (np.cumsum(is_chosen) - 1)[chosen][np.cumsum(opens_a_set) - 1]
    return is_chosen, places


def size_of(states: int, patterns: int, starts: int, moves: int, learning: int) -> int:
    """What a search holds, in units of about four bytes. `learning` is the number of beliefs that learn."""
    return states * (starts * (4 + learning // 2) + 2 * moves + _STATE_SIZE) + 4 * patterns * starts * moves


def _layers_that_fit(size: float, growth: float, slowing: float, room: int, most: int) -> int:
    """After one of this size, if each is `growth` times the last, and that is multiplied by `slowing` each time."""
    total = 0.0
    for layers in range(most):
        growth *= slowing
        size *= growth
        total += size
        if total > room:
            return layers
    return most


class _Step(NamedTuple):
    """A move that leaves something to decide."""

    action: int
    move: Move
    is_taken: Flags
    """By state."""
    goes_on: Ints
    """The patterns in which it does so."""


class _Solver:
    def __init__(
        self, observer: Observer, roots: Sequence[Knowledge], horizon: int, known: Mapping[str, Floats]
    ) -> None:
        self._horizon = horizon
        self._actions = list(observer.domain.actions.values())
        self._observer = observer
        self._roots = roots
        facts = 0
        self._starts: dict[tuple[int, ...], int] = {}
        for root in roots:
            for each in root.possibilities:
                facts |= each.situation
                self._starts.setdefault(each.start, len(self._starts))
        self._arrays = ArrayDomain(observer.domain, facts)
        drawn = {case.belief for action in self._actions for case in action.all_cases}
        self._known = {name: each.mean[:, None] for name, each in observer.beliefs.items() if each.is_known}
        self._known.update(known)
        learning = [name for name in observer.beliefs if name in drawn and name not in self._known]
        self._histories = {name: Histories(observer.beliefs[name]) for name in learning}
        self._columns = {name: column for column, name in enumerate(learning)}
        random = np.random.default_rng(0)

        def salts(columns: int) -> Words:
            return random.integers(2**64, size=(len(self._starts), columns), dtype=np.uint64)

        self._situation_salts = salts(len(self._arrays.words(0)))
        self._draw_salts = {name: salts(belief.size) for name, belief in observer.beliefs.items()}
        self._layers_size = 0
        self._held = [0]
        """In all, after each layer, with the histories."""
        self._work = 0

    def _count(self, states: int, patterns: int) -> None:
        """Add a layer's size before it is made. Raises HorizonError if it, or those to come, will not fit."""
        moves = sum(len(action.labels) for action in self._actions)
        starts = len(self._starts)
        self._layers_size += size_of(states, patterns, starts, moves, len(self._histories))
        self._work += states * (starts + moves)
        held = self._layers_size + sum(each.size for each in self._histories.values())
        self._held.append(held)
        layers = len(self._held) - 1
        if held > limits.HIDDEN_WORK:
            raise HorizonError(layers - 1)
        if held > _FORECAST_FROM * limits.HIDDEN_WORK and layers > 2:
            self._forecast(layers, limits.HIDDEN_WORK - held)

    def _forecast(self, layers: int, room: int) -> None:
        """Raises HorizonError if the layers to come would not fit, even if their growth went on slowing as it has.

        Counts of draws grow as a polynomial, whose growth slows less and less, so that errs on the low side.
        The horizon that is offered fits with room to spare, even if the growth slows no more.
        """
        earlier, previous, size = np.diff(self._held[-4:]).clip(1).tolist()
        growth = size / previous
        slowing = min(growth * earlier / previous, 1)
        left = self._horizon - layers
        if _layers_that_fit(size, growth, slowing, room, left) < left:
            raise HorizonError(layers + _layers_that_fit(size, growth, 1, 3 * room // 4, left))

    def _history_type(self) -> np.dtype[Any]:
        """The smallest that can number every history: with k outcomes, each at a root grows in C(horizon + k, k) ways."""
        most = 0
        for place, (name, belief) in enumerate(self._observer.beliefs.items()):
            if name in self._histories:
                at_roots = {each.drawn[place] for root in self._roots for each in root.possibilities}
                most = max(most, len(at_roots) * math.comb(self._horizon + belief.size, belief.size))
        return np.min_scalar_type(min(most, limits.HIDDEN_WORK))

    def _tally(self, start: int, drawn: Drawn) -> int:
        tally = 0
        for salts, counts in zip(self._draw_salts.values(), drawn, strict=True):
            tally += sum(count * salts.item(start, outcome) for outcome, count in enumerate(counts) if count)
        return tally % (1 << 64)

    def _first(self, weights: Sequence[Floats]) -> tuple[Patterns, _States]:
        shape = (len(self._roots), len(self._starts))
        patterns = Patterns(
            np.zeros((*shape, len(self._arrays.words(0))), dtype=np.uint64), np.zeros(shape, dtype=bool)
        )
        states = _States(
            np.arange(len(self._roots)),
            np.zeros((*shape, weights[0].shape[1])),
            np.zeros(shape, dtype=np.uint64),
            np.zeros((*shape, len(self._histories)), dtype=self._history_type()),
        )
        for state, root in enumerate(self._roots):
            checkpoint()
            for each, weight in zip(root.possibilities, weights[state], strict=True):
                start = self._starts[each.start]
                drawn = dict(zip(self._observer.beliefs, each.drawn, strict=True))
                patterns.situations[state, start] = self._arrays.words(each.situation)
                patterns.possible[state, start] = True
                states.weights[state, start] = weight
                states.tallies[state, start] = self._tally(start, each.drawn)
                states.histories[state, start] = [
                    own.number(drawn[name]) for name, own in self._histories.items()
                ]
        return patterns, states

    def _weights_after(self, states: _States, move: Move, rows: Ints | slice, starts: Ints | slice) -> Floats:
        """By [row, start, world], for some rows or else some starts."""
        pattern = states.pattern[rows]
        weights = states.weights[rows, starts] * move.after.possible[:, starts][pattern][..., None]
        for belief, outcome, where in move.draws:
            if belief in self._known:
                chances = self._known[belief][outcome]
            else:
                histories = states.histories[rows, starts, self._columns[belief]]
                chances = self._histories[belief].predictive(outcome)[histories][..., None]
            np.multiply(weights, chances, out=weights, where=where[:, starts][pattern][..., None])
        return np.asarray(weights)

    def _is_allowed(self, patterns: Patterns, facts: Words, states: _States, action: Action) -> Flags:
        """By [state, world]."""
        forbids = patterns.possible & ~self._arrays.allows(facts, action)
        starts = np.flatnonzero(forbids.any(axis=0))
        is_possible = states.weights[:, starts] > 0
        return np.asarray(~(forbids[:, starts][states.pattern][..., None] & is_possible).any(axis=1))

    def _value_actions(self, patterns: Patterns, states: _States) -> tuple[_Layer, list[_Step]]:
        """What each action gains at once."""
        layer = _Layer(np.einsum("shw->sw", states.weights))
        facts = self._arrays.facts(patterns.situations)
        steps = []
        for number, action in enumerate(self._actions):
            checkpoint()
            is_allowed = self._is_allowed(patterns, facts, states, action) & (layer.mass > 0)
            is_taken = np.asarray(is_allowed.any(axis=1))
            worth = -action.cost * layer.mass
            for move in self._arrays.moves(patterns, facts, action):
                starts = np.flatnonzero(move.gain.any(axis=0))
                if len(starts):
                    weights = self._weights_after(states, move, slice(None), starts)
                    worth += np.einsum("shw,sh->sw", weights, move.gain[:, starts][states.pattern])
                goes_on = move.after.possible.any(axis=1) & ~_is_idle(patterns, move, action.cost)
                steps.append(_Step(number, move, is_taken, np.flatnonzero(goes_on)))
            layer.worths.append(np.where(is_allowed, worth, -np.inf))
        return layer, steps

    def _next_patterns(self, steps: Sequence[_Step]) -> tuple[Patterns, Words, list[Ints]]:
        """Those in which there is something to decide, with their hashes. Also where each step's `goes_on` lead, or -1."""
        situations = np.concatenate([step.move.after.situations[step.goes_on] for step in steps])
        possible = np.concatenate([step.move.after.possible[step.goes_on] for step in steps])
        hashes = (_scrambled(situations + self._situation_salts) * possible[..., None]).sum(axis=(1, 2))
        is_chosen, places = _distinct(hashes)
        distinct = Patterns(situations[is_chosen], possible[is_chosen])
        is_open = self._arrays.is_open(distinct)
        numbers = np.where(is_open, np.cumsum(is_open) - 1, -1)[places]
        return (
            Patterns(distinct.situations[is_open], distinct.possible[is_open]),
            hashes[is_chosen][is_open],
            np.split(numbers, np.cumsum([len(step.goes_on) for step in steps])[:-1]),
        )

    def _salts_of(self, move: Move) -> Words:
        """By [pattern, start], what the move adds to a tally."""
        salts = np.zeros(move.gain.shape, dtype=np.uint64)
        for belief, outcome, where in move.draws:
            salts += self._draw_salts[belief][:, outcome] * where
        return salts

    def _next(
        self, patterns: Patterns, states: _States, layer: _Layer, steps: Sequence[_Step]
    ) -> tuple[Patterns, _States]:
        """The next layer, to which it links this one."""
        following, pattern_hashes, leads_to = self._next_patterns(steps)
        whole_tallies = states.tallies.sum(axis=1)
        sources: list[tuple[Ints, Ints]] = []
        hashes = []
        for step, targets in zip(steps, leads_to, strict=True):
            checkpoint()
            target = np.full(len(patterns.possible), -1, dtype=np.int32)
            target[step.goes_on] = targets
            rows: Ints = np.flatnonzero(step.is_taken & (target >= 0)[states.pattern])
            pattern = states.pattern[rows]
            is_lost = patterns.possible & ~step.move.after.possible & (target >= 0)[:, None]
            starts = np.flatnonzero(is_lost.any(axis=0))
            lost = (states.tallies[:, starts][rows] * is_lost[:, starts][pattern]).sum(axis=1)
            added = self._salts_of(step.move).sum(axis=1)[pattern]
            sources.append((rows.astype(np.int32), target[pattern]))
            hashes.append(whole_tallies[rows] - lost + added + pattern_hashes[target[pattern]])
        is_chosen, children = _distinct(np.concatenate(hashes))
        count = int(np.count_nonzero(is_chosen))
        self._count(count, len(following.possible))
        arrived = _States._make(np.empty((count, *part.shape[1:]), dtype=part.dtype) for part in states)
        first = 0
        filled = 0
        for step, (rows, targets) in zip(steps, sources, strict=True):
            checkpoint()
            own = slice(first, first + len(rows))
            first = own.stop
            layer.links[step.action, step.move.label] = _Link(rows, children[own])
            is_new = is_chosen[own]
            into = slice(filled, filled + int(np.count_nonzero(is_new)))
            filled = into.stop
            arrived.pattern[into] = targets[is_new]
            self._follow(states, step.move, rows[is_new], _States._make(part[into] for part in arrived))
        return following, arrived

    def _follow(self, states: _States, move: Move, rows: Ints, arrived: _States) -> None:
        """Fill in the states to which the move leads from these rows."""
        pattern = states.pattern[rows]
        arrived.weights[:] = self._weights_after(states, move, rows, slice(None))
        tallies = states.tallies[rows] + self._salts_of(move)[pattern]
        np.multiply(tallies, move.after.possible[pattern], out=arrived.tallies)
        np.take(states.histories, rows, axis=0, out=arrived.histories, mode="clip")
        for belief, outcome, where in move.draws:
            if belief in self._histories:
                histories = arrived.histories[..., self._columns[belief]]
                is_drawn = where[pattern]
                histories[is_drawn] = self._histories[belief].after(histories[is_drawn], outcome)

    def solve(self, weights: Sequence[Floats]) -> Solution:
        layers = []
        if self._horizon:
            self._count(len(self._roots), len(self._roots))
        patterns, states = self._first(weights)
        for done in range(self._horizon):
            layer, steps = self._value_actions(patterns, states)
            layers.append(layer)
            if done == self._horizon - 1 or not steps:
                break
            patterns, states = self._next(patterns, states, layer, steps)
        gains: Floats = np.zeros((len(self._roots), weights[0].shape[1]))
        choices = []
        for layer in reversed(layers):
            checkpoint()
            for (action, _), link in layer.links.items():
                layer.worths[action][link.states] += gains[link.children]
            gains, choice = self._best(layer)
            choices.append(choice)
        return Solution(gains, choices[::-1], [layer.links for layer in layers], self._work)

    def _best(self, layer: _Layer) -> tuple[Floats, Ints]:
        """Ties go to stopping, and then to the earlier action."""
        best = np.zeros_like(layer.mass)
        choice = np.full(len(best), STOPS, dtype=np.int32)
        for number, (action, worth) in enumerate(zip(self._actions, layer.worths, strict=True)):
            is_better = worth > best + TIE * (best + abs(action.cost) * layer.mass)
            np.copyto(best, worth, where=is_better)
            choice[is_better[:, 0]] = number
        return best, choice


def _is_idle(patterns: Patterns, move: Move, cost: float) -> Flags:
    """By pattern: the move is certain, changes nothing and gains nothing. It only uses up an action, so it is never best."""
    is_same = (move.after.possible == patterns.possible) & (move.gain <= cost)
    is_same &= (move.after.situations == patterns.situations).all(axis=-1)
    for draw in move.draws:
        is_same &= ~draw.where
    return np.asarray(is_same.all(axis=1))


def solve(
    observer: Observer,
    roots: Sequence[Knowledge],
    horizon: int,
    weights: Sequence[Floats],
    known: Mapping[str, Floats] | None = None,
) -> Solution:
    """The best plan of up to `horizon` actions from each root. Raises HorizonError.

    `known` has some beliefs' true probabilities, by [outcome, world]. `weights` then has each root's, by
    [possibility, world]. Roots that share a start must weigh it by one rule, since their futures may meet.
    """
    return _Solver(observer, roots, horizon, known or {}).solve(weights)
