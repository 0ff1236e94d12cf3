"""Why not k/m?"""

from functools import lru_cache

import numpy as np

from sodesk.core.beliefs import estimators

exact = lru_cache(8)(estimators.exact_distances)
simulated = lru_cache(8)(estimators.simulated_distances)


def verdict(n: int) -> str:
    gap = -np.diff(exact(n), axis=0)[0]
    first = f"by {gap[0]:.4g}, {gap[1]:.4g} and {gap[2]:.3g} after 0, 1 and 2 trials"
    worse = np.flatnonzero(gap < -1e-12)
    rest = f"Up to {estimators.TRIALS} trials, k/m is never nearer."
    if len(worse):
        rest = f"k/m is the nearer at {len(worse)} of the counts of trials, from {worse[0]} to {worse[-1]}."
    return f"With {n:,} outcomes, (k+1)/(m+n) is nearer to the truth than k/m {first}. {rest}"
