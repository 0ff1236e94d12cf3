"""The states that repeated moves lead to, with those that cannot be told apart merged.

Each move has a tag, a whole number. A state is known by the sum of the tags of the moves that led to it, modulo 2^64.
Random tags keep every set of counts apart; tags in proportion to the moves' values merge the counts that give one sum.

States are counted relative to the first move, which therefore goes nowhere. Each layer (the states after t moves) is
then the start of the next, and one list of children serves them all.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import by_value, cached_property
from sodesk.core.numbers import Flags, Floats, Ints, TooBigError

MODULUS = 2**64
_LARGEST_DENOMINATOR = 100_000
"""Of a value as a fraction of the largest."""
_FRACTION_TOLERANCE = 1e-14
"""A value is such a fraction if it is within this share of one: a few dozen roundings."""
_LARGEST_MEASURE = 10**12
"""Of the common denominator, so that the tags of the longest run add up to less than the modulus."""


def tags(count: int, seed: int) -> list[int]:
    """Random 64-bit numbers. Sums of them tell states apart: two of a million agree about once in 40 million runs."""
    return list(np.random.PCG64(seed).random_raw(count).tolist())


def _whole_multiples(values: Sequence[float]) -> dict[float, int]:
    """Those of the values that have a common measure, each as a multiple of it."""
    unit = max(map(abs, values)) or 1
    fractions = {}
    for value in values:
        ratio = value / unit
        fraction = Fraction(ratio).limit_denominator(_LARGEST_DENOMINATOR)
        if not value or abs(fraction - ratio) < _FRACTION_TOLERANCE * abs(ratio):
            fractions[value] = fraction
    measure = math.lcm(*(fraction.denominator for fraction in fractions.values()))
    if measure > _LARGEST_MEASURE:
        return {}
    return {value: int(fraction * measure) for value, fraction in fractions.items()}


def common_measure(values: Sequence[float]) -> float | None:
    """The largest amount of which every value is a whole multiple. None if there is none, or it is minute."""
    multiples = _whole_multiples(values)
    largest = max(map(abs, multiples.values()), default=0)
    if len(multiples) < len(set(values)) or not 0 < largest <= _LARGEST_DENOMINATOR:
        return None
    return max(map(abs, values)) * math.gcd(*multiples.values()) / largest


def position_tags(values: Sequence[float], multiply: bool) -> list[int]:
    """Tags that add up alike when the values do. Factors, and values with no common measure, are kept apart."""
    random_tags = dict(zip(dict.fromkeys(values), tags(len(values), 0), strict=False))
    multiples = {} if multiply else _whole_multiples(values)
    return [multiples.get(value, random_tags[value]) for value in values]


@dataclass(frozen=True, eq=False)
class Lattice:
    sizes: list[int]
    """How many states there are after each number of moves."""
    uses: Ints
    """By [state, move], the counts of one way to reach it. The first move's column is minus the sum of the others."""
    children: Ints | None
    """By [move after the first, state], the state that follows. None if the states lie in a line."""
    origins: Ints
    """By state, which state of the first layer that way begins at."""

    def child(self, move: int, trials: int) -> Ints | slice:
        """Where the move takes each of the states of a layer."""
        size = self.sizes[trials]
        if self.children is None or move == 0:
            return slice(move, move + size)
        return self.children[move - 1, :size]

    def counts(self, trials: Ints | int, states: Ints | slice) -> Floats:
        """By [state, move], the counts of one way to reach these states in so many trials."""
        counts = self.uses[states].astype(float)
        counts[:, :1] += np.reshape(trials, (-1, 1))
        return counts

    def sums(self, values: Floats) -> Callable[[int], Floats]:
        """By layer, each state's sum of the moves' values. A move that it has not made leaves no rounding in it."""
        of_the_others = self.uses[:, 1:] @ values[1:]
        # Summing a slice also serves a lattice with no moves.
        first_uses = self.uses[:, :1].sum(axis=1)
        first_value = values[:1].sum()

        def in_layer(t: int) -> Floats:
            size = self.sizes[t]
            return np.asarray(of_the_others[:size] + (first_uses[:size] + t) * first_value)

        return in_layer

    @cached_property
    def work(self) -> int:
        """States times moves, in one pass over all the layers."""
        return sum(self.sizes) * int(self.uses.shape[1])


class Fence(NamedTuple):
    """States whose position lies outside it lead nowhere. The first move must leave the position as it is."""

    steps: tuple[int, ...]
    """By move, what it adds to the position. An origin's position is its tag."""
    low: float
    high: float

    def holds(self, uses: Ints, origins: Ints) -> Flags:
        positions = uses @ np.array(self.steps) + origins
        return np.asarray((self.low <= positions) & (positions <= self.high))


def _line(moves: int, trials: int) -> Lattice:
    """For at most two distinct moves. State k is the one in which the second has been made k times."""
    sizes = list(range(1, trials + 2)) if moves == 2 else [1] * (trials + 1)
    uses = np.outer(np.arange(sizes[-1]), np.array([-1, 1][:moves], dtype=int))
    return Lattice(sizes, uses, None, np.zeros(len(uses), dtype=int))


def _fewest_states_to_come(size: int, t: int, trials: int) -> int:
    """A lower bound on the states in layers t to `trials` - 1 together, if layer t has `size`.

    A sum of two sets has at least |A| + |B| - 1 members, so each further t moves add at least as many states again.
    """
    rounds, rest = divmod(trials, max(t, 1))
    return (size - 1) * (t * rounds * (rounds - 1) // 2 + rest * rounds) + trials - t


def first_appearances(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key first stands, in the keys' rising order, and by key its rank in that order.

    `np.unique` would need a stable sort for this, which is several times slower.
    """
    order = np.argsort(keys)
    in_order = keys[order]
    is_first = np.ones(len(keys), dtype=bool)
    is_first[1:] = in_order[1:] != in_order[:-1]
    ranks = np.empty(len(keys), dtype=int)
    ranks[order] = is_first.cumsum() - 1
    return np.minimum.reduceat(order, np.flatnonzero(is_first)), ranks


@by_value(6)
def lattice_of(
    moves: tuple[int, ...],
    trials: int,
    most_work: int,
    origins: tuple[int, ...] = (0,),
    fence: Fence | None = None,
) -> Lattice | None:
    """From a tag for each move, by breadth-first search. None as soon as it is sure to be too big.

    `origins` are the tags of the first layer's states, in rising order. The children of a state outside the `fence` mean nothing.
    """
    width = len(moves)
    if width <= 2 and len(set(moves)) == width and len(origins) == 1:
        return _line(width, trials)
    steps = np.array([(move - moves[0]) % MODULUS for move in moves], dtype=np.uint64)
    strides = np.eye(width, dtype=np.int16)  # what each move adds to a row of `uses`
    strides[:, 0] -= 1
    known = np.array(origins, dtype=np.uint64)  # the keys of all the states so far, sorted
    known_states = np.arange(len(origins), dtype=np.int32)
    new_keys = known  # of those that first appear in the latest layer
    new_children = [np.zeros((width - 1, 0), dtype=np.int32)]
    new_uses = [np.zeros((len(origins), width), dtype=np.int16)]
    new_origins = [np.arange(len(origins), dtype=np.int16)]
    origin_tags = np.array(origins)
    sizes = [len(origins)]
    work = 0
    for t in range(trials):
        to_come = sizes[-1] * (trials - t)
        if fence is None:
            to_come = _fewest_states_to_come(sizes[-1] // len(origins), t, trials)
        if work + to_come * width > most_work:
            return None
        if (sizes[-1] + len(new_keys)) * width > limits.RUN_CELLS:
            return None
        live = fence.holds(new_uses[-1], origin_tags[new_origins[-1]]) if fence else slice(None)
        ways = (new_keys[live, None] + steps[1:]).ravel()
        first_way, key_of_way = first_appearances(ways)
        reached = ways[first_way]
        places = np.searchsorted(known, reached)
        is_new = known[places.clip(max=len(known) - 1)] != reached
        if (sizes[-1] + is_new.sum()) * width > limits.RUN_CELLS:
            return None
        # In the order of their parents, so that neighbours have neighbouring children, which are quicker to gather.
        new_ways = np.sort(first_way[is_new])
        states = known_states.take(places, mode="clip")
        states[key_of_way[new_ways]] = sizes[-1] + np.arange(len(new_ways))
        children = np.zeros((len(new_keys), width - 1), dtype=np.int32)
        children[live] = states[key_of_way].reshape(children[live].shape)
        new_children.append(np.ascontiguousarray(children.T))
        known = np.insert(known, places[is_new], reached[is_new])
        known_states = np.insert(known_states, places[is_new], states[is_new])
        new_keys = ways[new_ways]
        parent, move = np.divmod(new_ways, width - 1)
        new_uses.append(new_uses[-1][live][parent] + strides[1 + move])
        new_origins.append(new_origins[-1][live][parent])
        work += sizes[-1] * width
        sizes.append(len(known))
    return Lattice(sizes, np.concatenate(new_uses), np.hstack(new_children), np.concatenate(new_origins))


def too_big(what: str) -> TooBigError:
    return TooBigError(f"{what} has too many states; fewer trials, options or outcomes would fit")
