"""The states that repeated moves lead to, with those that cannot be told apart merged.

States are counted relative to the first move, which therefore goes nowhere. Each layer is then the
start of the next, and one list of children serves them all.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Floats, Ints, TooBigError

_WRAP = 2**64


def tags(count: int, seed: int) -> list[int]:
    """Random 64-bit numbers. Sums of them tell states apart: two of a million agree about once in 40 million runs."""
    return list(np.random.PCG64(seed).random_raw(count).tolist())


def position_tags(values: Sequence[float], multiply: bool) -> list[int]:
    """Tags that add up alike when the values do. Values with no common measure are kept apart."""
    distinct = dict(zip(dict.fromkeys(values), tags(len(values), 0), strict=False))
    unit = max(map(abs, values)) or 1
    ratios = {value: Fraction(value / unit).limit_denominator(100_000) for value in distinct}
    whole = {
        value: ratio
        for value, ratio in ratios.items()
        if abs(ratio - value / unit) < 1e-14 * abs(value / unit) or not value
    }
    measure = math.lcm(*(ratio.denominator for ratio in whole.values()))
    if multiply or measure > 10**12:
        whole = {}
    return [int(whole[value] * measure) if value in whole else distinct[value] for value in values]


@dataclass(frozen=True, eq=False)
class Lattice:
    sizes: list[int]
    """How many states there are after each number of moves."""
    uses: Floats
    """By [state, move], for one way to reach it. The first move's column is minus the sum of the others."""
    children: Sequence[Ints] | None
    """By move, and by state. None where the states lie in a line."""

    def child(self, move: int, trials: int) -> Ints | slice:
        """Where the move takes each of the states of a layer."""
        size = self.sizes[trials]
        return slice(move, move + size) if self.children is None or not move else self.children[move][:size]

    def counts(self, trials: Ints | int, states: Ints | slice) -> Floats:
        counts = self.uses[states].copy()
        counts[:, :1] += np.reshape(trials, (-1, 1))
        return counts

    def sums(self, values: Floats) -> Callable[[int], Floats]:
        """By layer, each state's sum of the moves' values. A move that it has not made leaves no rounding in it."""
        rest, first = self.uses[:, 1:] @ values[1:], self.uses[:, :1].sum(axis=1)
        return lambda t: rest[: self.sizes[t]] + (first[: self.sizes[t]] + t) * values[:1].sum()

    @cached_property
    def work(self) -> int:
        """Of one pass over all the layers."""
        return sum(self.sizes) * int(self.uses.shape[1])


@lru_cache(maxsize=6)
def lattice_of(moves: tuple[int, ...], trials: int, most_work: int) -> Lattice | None:
    """From a tag for each move. None if it would be too big."""
    if len(moves) <= 2 and len(set(moves)) == len(moves):
        sizes = [1 + t * (len(moves) == 2) for t in range(trials + 1)]
        return Lattice(sizes, np.outer(np.arange(sizes[-1] * 1.0), [-1, 1][: len(moves)]) + 0.0, None)
    steps = np.array([(move - moves[0]) % _WRAP for move in moves], dtype=np.uint64)
    strides = np.eye(len(moves), dtype=np.int32)
    strides[:, 0] -= 1
    layers, uses, known = [np.zeros(1, dtype=np.uint64)], [strides[:1]], np.zeros(1, dtype=np.uint64)
    sizes, work = [1], 0
    for t in range(trials):
        # Sums of two sets are at least |A| + |B| - 1, so each further t moves add at least as many states again.
        rounds, rest = divmod(trials, max(t, 1))
        to_come = (sizes[-1] - 1) * (t * rounds * (rounds - 1) // 2 + rest * rounds)
        if (
            work + (to_come + trials - t) * len(moves) > most_work
            or (sizes[-1] + len(layers[-1])) * len(moves) > limits.RUN_CELLS
        ):
            return None
        reached, first = np.unique(layers[-1][:, None] + steps, return_index=True)
        places = np.searchsorted(known, reached)
        new = known[places.clip(max=len(known) - 1)] != reached
        if (sizes[-1] + new.sum()) * len(moves) > limits.RUN_CELLS:
            return None
        parent, move = np.divmod(first[new], len(moves))
        known = np.insert(known, places[new], reached[new])
        layers.append(reached[new])
        uses.append(uses[-1][parent] + strides[move])
        sizes.append(len(known))
        work += sizes[-2] * len(moves)
    keys = np.concatenate(layers)
    order = np.argsort(keys)
    # Searching for keys that are themselves nearly in order is several times faster.
    children = np.empty((len(moves), len(keys)), dtype=np.intp)
    for child, step in zip(children, steps, strict=True):
        child[order] = order[np.searchsorted(known, known + step).clip(max=len(known) - 1)]
    return Lattice(sizes, np.concatenate(uses) * 1.0, list(children))


def too_big(what: str) -> TooBigError:
    return TooBigError(f"{what} has too many states; fewer trials, options or outcomes would fit")
