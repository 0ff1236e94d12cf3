"""Several amounts together. Normal ones may be correlated, and then a measurement of one tells of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk.core.amounts.amount import Amount, Measurements
from sodesk.core.amounts.families import Normal
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats

_NO_VARIANCE = 1e-12
"""Of a score whose variance is 1: what rounding leaves when the others determine it."""


def can_hold(correlation: Floats) -> bool:
    """Whether any amounts can have this matrix of correlations: no combination of them has a negative variance."""
    return bool(np.linalg.eigvalsh(correlation)[0] >= -_NO_VARIANCE)


@dataclass(frozen=True, eq=False)
class JointAmounts:
    marginals: tuple[Amount, ...]
    correlation: Floats
    """Between the amounts' normal scores, by [amount, amount]."""

    @classmethod
    def of_normals(
        cls, priors: Sequence[Normal], correlation: Floats, measured: Sequence[Measurements | None]
    ) -> "JointAmounts":
        """The posterior of correlated normal amounts, by one Kalman update for each that was measured.

        In units of the prior standard deviations, with the covariance C and a measurement of amount i whose error has the
        variance r, the gain is K = C[:, i] / (C[i, i] + r). The new covariance is (I - K e_i') C (I - K e_i')' + r K K',
        Joseph's form, which keeps its digits when r is tiny.
        """
        shift = np.zeros(len(priors))
        covariance = correlation
        for i, (prior, measurements) in enumerate(zip(priors, measured, strict=True)):
            if measurements is None:
                continue
            error_variance = (measurements.standard_error / prior.sd) ** 2
            gain = covariance[:, i] / (covariance[i, i] + error_variance)
            shift = shift + gain * ((measurements.mean - prior.mean) / prior.sd - shift[i])
            kept = covariance - np.outer(gain, covariance[i])
            covariance = kept - np.outer(kept[:, i], gain) + error_variance * np.outer(gain, gain)
        shrinking = np.sqrt(np.diag(covariance))
        marginals = tuple(
            Normal(float(prior.mean + prior.sd * moved), float(prior.sd * share))
            for prior, moved, share in zip(priors, shift, shrinking, strict=True)
        )
        return cls(marginals, (covariance / np.outer(shrinking, shrinking)).clip(-1, 1))

    def only(self, indices: Sequence[int]) -> "JointAmounts":
        """These amounts alone, in this order."""
        marginals = tuple(self.marginals[i] for i in indices)
        return JointAmounts(marginals, self.correlation[np.ix_(indices, indices)])

    @cached_property
    def factor(self) -> Floats:
        """Cholesky's lower triangle L, with L L' = correlation. An amount that earlier ones determine has a column of 0."""
        factor = np.zeros(self.correlation.shape)
        for i in range(len(factor)):
            left = self.correlation[i:, i] - factor[i:, :i] @ factor[i, :i]
            if left[0] > _NO_VARIANCE:
                factor[i:, i] = left / np.sqrt(left[0])
        return factor
