"""A fact's label, as in de Kleer's ATMS: the smallest sets of assumptions under which it is sure to hold."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

from sodesk.core.progress import checkpoint

T = TypeVar("T", bound=Hashable)


def _minimal(sets: set[int]) -> list[int]:
    kept: list[int] = []
    for each in sorted(sets, key=int.bit_count):
        if all(other & each != other for other in kept):
            kept.append(each)
    return kept


def label(worlds: Sequence[Sequence[T]], holds: Sequence[bool]) -> list[tuple[T, ...]]:
    """Each world is the assumptions that lead to it. Every world that has all of a set in the label has the fact.

    Sets are drawn from within one world, so none has outcomes that exclude each other. To keep out each world
    without the fact, a set must include one of the assumptions that this world lacks.
    """
    number = {each: i for i, each in enumerate(dict.fromkeys(each for world in worlds for each in world))}
    others = [world for world, has in zip(worlds, holds, strict=True) if not has]
    lacks = np.ones((len(others), len(number)), dtype=bool)
    for row, world in zip(lacks, others, strict=True):
        row[[number[each] for each in world]] = False
    found: dict[tuple[T, ...], None] = {}
    for world in (world for world, has in zip(worlds, holds, strict=True) if has):
        checkpoint()
        bits = np.array([1 << i for i in range(len(world))], dtype=np.int64 if len(world) < 63 else object)
        sets = [0]
        for needed in _minimal(set((lacks[:, [number[each] for each in world]] @ bits).tolist())):
            choices = [bit for bit in bits.tolist() if bit & needed]
            sets = _minimal({own | bit for own in sets for bit in ([0] if own & needed else choices)})
        found.update(
            dict.fromkeys(tuple(each for i, each in enumerate(world) if own >> i & 1) for own in sets)
        )
    return sorted(found, key=len)
