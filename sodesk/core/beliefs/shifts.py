"""The error of a sampled belief, in a form that can be carried through any calculation.

A sample is made of independent scrambles. A figure has one *shift* for each, which is how far that scramble alone
would move it, scaled so that the root of the sum of their squares bounds its error. To first order, the shifts of a
result follow from those of its inputs. So errors that two figures share cancel in their difference, as bounds would not.
"""

import math
from typing import Any

import numpy as np

from sodesk.core.numbers import Floats

SCRAMBLES = 16
STUDENT = 3.8
"""Student's t for 15 degrees of freedom at 99.8%: room for means that are not quite normal."""
MEAN_SCALE = STUDENT / math.sqrt(SCRAMBLES * (SCRAMBLES - 1))
"""It turns how far each scramble's own estimate lies from their mean into the shifts of that mean."""


def shifts_of_sum(residuals: Floats) -> Floats:
    """Of a sum over the scrambles, from how far each term is from their mean. Both are by [..., scramble]."""
    return MEAN_SCALE * SCRAMBLES * residuals


def error_from(shifts: Floats | float) -> Any:
    """The bound on a figure's error, from its shifts by [..., scramble]. A figure that is exact may have a plain 0."""
    return np.linalg.norm(np.atleast_1d(shifts), axis=-1)
