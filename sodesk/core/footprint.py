"""A quick estimate of the memory that an object keeps alive."""

import gc
import sys
from collections.abc import Container
from itertools import islice
from types import FunctionType, ModuleType

import numpy as np

_SAMPLE = 16
"""Of a longer list, tuple or dict, about this many items are measured and stand for the rest."""
_MOST_OBJECTS = 20_000
"""Are visited in one estimate, so that a long chain of small objects cannot take seconds."""


def _parts(value: object) -> tuple[list[object], float]:
    """Some of the objects that it refers to, and how many each of them stands for."""
    if isinstance(value, np.ndarray):
        return [value.base], 1.0
    if isinstance(value, FunctionType):  # its globals are not its own
        return list(value.__closure__ or ()), 1.0
    if isinstance(value, list | tuple) and len(value) > _SAMPLE:
        sample = list(value[:: len(value) // _SAMPLE])
        return sample, len(value) / len(sample)
    if isinstance(value, dict) and len(value) > 4 * _SAMPLE:  # a smaller one may be an object's attributes
        return list(islice(value.items(), _SAMPLE)), len(value) / _SAMPLE
    return gc.get_referents(value), 1.0


def footprint(root: object, counted: Container[int] = ()) -> tuple[float, dict[int, object]]:
    """Its bytes, less those of the objects whose identities are already `counted`, and the objects that it met."""
    met: dict[int, object] = {}
    weights = {id(root): 1.0}
    queue = [root]
    total = 0.0
    for value in islice(queue, _MOST_OBJECTS):
        met[id(value)] = value
        weight = weights[id(value)]
        total += weight * sys.getsizeof(value)
        parts, share = _parts(value)
        for part in parts:
            if id(part) in weights:  # several items of a sample refer to it, so it stands only for itself
                weights[id(part)] = 1.0
            elif id(part) not in counted and not isinstance(part, type | ModuleType):
                weights[id(part)] = weight * share
                queue.append(part)
    return total, met
