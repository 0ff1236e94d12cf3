"""A fact's label, as in de Kleer's ATMS: the smallest sets of assumptions under which it is sure to hold."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from sodesk.core.progress import checkpoint

T = TypeVar("T", bound=Hashable)
_MOST_MACHINE_BITS = 62
"""Larger sets of assumptions need Python's own integers."""


def label(worlds: Sequence[Sequence[T]], holds: Sequence[bool]) -> list[tuple[T, ...]]:
    """The minimal sets such that the fact holds in every world that has all of one set. The shortest come first.

    A world is the assumptions that lead to it, and `holds` is by world. Sets are drawn from within one world that
    has the fact, so none has outcomes that exclude each other. To keep out a world without the fact, a set must
    include an assumption that this world lacks. So the sets are the minimal hitting sets of what those worlds lack.
    """
    with_fact = [world for world, has in zip(worlds, holds, strict=True) if has]
    without_fact = [world for world, has in zip(worlds, holds, strict=True) if not has]
    assumptions = dict.fromkeys(assumption for world in worlds for assumption in world)
    column = {assumption: i for i, assumption in enumerate(assumptions)}
    lacks = np.ones((len(without_fact), len(column)), dtype=bool)  # by [world without the fact, assumption]
    for row, world in zip(lacks, without_fact, strict=True):
        row[[column[assumption] for assumption in world]] = False
    found: dict[tuple[T, ...], None] = {}
    for world in with_fact:
        checkpoint()
        # From here on a set is an integer, with bit i for this world's assumption i.
        bits = [1 << i for i in range(len(world))]
        dtype = np.int64 if len(world) <= _MOST_MACHINE_BITS else object
        lacked = lacks[:, [column[assumption] for assumption in world]] @ np.array(bits, dtype=dtype)
        for members in _minimal_hitting_sets(lacked.tolist(), bits):
            found[tuple(each for each, bit in zip(world, bits, strict=True) if members & bit)] = None
    return sorted(found, key=len)


def _minimal_hitting_sets(targets: Iterable[int], bits: Sequence[int]) -> list[int]:
    """The minimal sets that meet every target. Each target in turn extends those that miss it, in every way."""
    hitting = [0]
    for target in _minimal(set(targets)):
        members = [bit for bit in bits if bit & target]
        extended = set()
        for each in hitting:
            extended.update([each] if each & target else [each | bit for bit in members])
        hitting = _minimal(extended)
    return hitting


def _minimal(sets: set[int]) -> list[int]:
    """Those that contain no other."""
    kept: list[int] = []
    for each in sorted(sets, key=int.bit_count):
        if all(smaller & each != smaller for smaller in kept):
            kept.append(each)
    return kept
