"""The families of amounts, each with its exact mean and standard deviation, and what measurements make of it."""

from abc import abstractmethod

import numpy as np
import scipy

from sodesk.core.amounts.amount import Amount, Measurements, score_of_interval
from sodesk.core.amounts.tabulated import Support, Tabulated
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats

_LANDMARKS = np.sinh(np.linspace(-12, 12, 97))
"""Distances from a centre, in its own scale: a quarter apart near it, and growing to 80,000."""
_LOG_SHAPE_RANGE = (-5.0, 27.0)
"""Of a fitted gamma. Below a shape of 0.007, its lower quantiles underflow."""


class Family(Amount):
    """A prior."""

    @abstractmethod
    def updated(self, measurements: Measurements) -> Amount:
        """The posterior, by Bayes' rule."""


class Normal(Family):
    def __init__(self, mean: float, sd: float) -> None:
        self.mean = mean
        self.sd = sd

    @classmethod
    def between(cls, low: float, high: float, sure: float) -> "Normal":
        return cls((low + high) / 2, (high - low) / (2 * score_of_interval(sure)))

    def at_scores(self, scores: Floats) -> Floats:
        return self.mean + self.sd * scores

    def scores_of(self, values: Floats) -> Floats:
        return (values - self.mean) / self.sd

    def updated(self, measurements: Measurements) -> "Normal":
        """Precisions add up, and weight the two means."""
        error = measurements.standard_error
        together = float(np.hypot(self.sd, error))
        mean = (error / together) ** 2 * self.mean + (self.sd / together) ** 2 * measurements.mean
        return Normal(mean, self.sd * (error / together))


class _Bounded(Family):
    """A family that has a lower bound at least. Its posterior is tabulated."""

    low = 0.0

    @abstractmethod
    def log_density(self, t: Floats) -> Floats:
        """Along the unbounded axis of its `Support`, up to a constant."""

    @property
    @abstractmethod
    def landmarks(self) -> Floats:
        """Points along that axis that span the mass."""

    @property
    def support(self) -> Support:
        return Support(self.low, self.high)

    @cached_property
    def _table(self) -> Tabulated:
        return Tabulated(self.support, self.log_density, self.landmarks)

    def at_scores(self, scores: Floats) -> Floats:
        return self._table.at_scores(scores)

    def scores_of(self, values: Floats) -> Floats:
        return self._table.scores_of(values)

    def updated(self, measurements: Measurements) -> Amount:
        """The log likelihood is -(x - m)^2 / (2 s^2), for the mean m and its standard error s.

        It is taken relative to the possible amount that is nearest to m, so it keeps its digits if m is out of bounds.
        """
        support = self.support
        error = measurements.standard_error
        nearest = min(max(measurements.mean, self.low), self.high)
        overshoot = (nearest - measurements.mean) / error

        def log_density(t: Floats) -> Floats:
            distance = (support.amounts(t) - nearest) / error
            return self.log_density(t) - distance * (distance / 2 + overshoot)

        near_measurements = support.positions(nearest + error * _LANDMARKS)
        return Tabulated(support, log_density, np.append(self.landmarks, near_measurements))


class Lognormal(_Bounded):
    """Its logarithm is normal, with the mean `mu` and the standard deviation `sigma`."""

    def __init__(self, mu: float, sigma: float) -> None:
        self.mu = mu
        self.sigma = sigma
        with np.errstate(over="ignore"):
            self.mean = float(np.exp(mu + sigma**2 / 2))
            self.sd = float(self.mean * np.sqrt(np.expm1(sigma**2)))

    @classmethod
    def of_moments(cls, mean: float, sd: float) -> "Lognormal":
        variance_of_log = np.log1p((sd / mean) ** 2)
        return cls(float(np.log(mean) - variance_of_log / 2), float(np.sqrt(variance_of_log)))

    @classmethod
    def between(cls, low: float, high: float, sure: float) -> "Lognormal":
        logarithm = Normal.between(float(np.log(low)), float(np.log(high)), sure)
        return cls(logarithm.mean, logarithm.sd)

    def log_density(self, t: Floats) -> Floats:
        return np.asarray(-0.5 * ((t - self.mu) / self.sigma) ** 2)

    @property
    def landmarks(self) -> Floats:
        return np.asarray(self.mu + self.sigma * _LANDMARKS)

    def at_scores(self, scores: Floats) -> Floats:
        return np.exp(self.mu + self.sigma * scores)

    def scores_of(self, values: Floats) -> Floats:
        return (self.support.positions(values) - self.mu) / self.sigma


class Gamma(_Bounded):
    def __init__(self, shape: float, mean: float) -> None:
        self.shape = shape
        self.mean = mean
        self.sd = float(mean / np.sqrt(shape))

    @classmethod
    def of_moments(cls, mean: float, sd: float) -> "Gamma":
        return cls((mean / sd) ** 2, mean)

    @classmethod
    def between(cls, low: float, high: float, sure: float) -> "Gamma":
        """The ratio of the two ends fixes the shape. Raises ValueError if no shape gives it.

        A range that starts at 0 has no lower tail, as for a beta: the shape is 1, and 1 - exp(-high / mean) = sure.
        """
        if low == 0:
            return cls(1.0, float(-high / np.log1p(-sure)))
        tail = (1 - sure) / 2

        def excess(log_shape: float) -> float:
            shape = np.exp(log_shape)
            ratio = scipy.special.gammaincinv(shape, tail) / scipy.special.gammainccinv(shape, tail)
            return float(ratio / (low / high) - 1)

        shape = float(np.exp(scipy.optimize.brentq(excess, *_LOG_SHAPE_RANGE)))
        return cls(shape, float(shape * high / scipy.special.gammainccinv(shape, tail)))

    def log_density(self, t: Floats) -> Floats:
        from_mean = t - np.log(self.mean)
        return np.asarray(self.shape * (from_mean - np.expm1(from_mean)))

    @property
    def landmarks(self) -> Floats:
        return np.asarray(np.log(self.mean) + _LANDMARKS / np.sqrt(self.shape))


class Beta(_Bounded):
    """With the weights a and b, stretched from `low` to `high`."""

    def __init__(self, a: float, b: float, low: float = 0.0, high: float = 1.0) -> None:
        self.a = a
        self.b = b
        self.low = low
        self.high = high
        self.mean = low + (high - low) * a / (a + b)
        self.sd = float((high - low) * np.sqrt(a * b / (a + b + 1)) / (a + b))

    @classmethod
    def of_moments(cls, mean: float, sd: float) -> "Beta":
        total = mean * (1 - mean) / sd**2 - 1
        return cls(mean * total, (1 - mean) * total)

    @classmethod
    def pert(cls, low: float, likely: float, high: float) -> "Beta":
        a = 1 + 4 * (likely - low) / (high - low)
        return cls(a, 6 - a, low, high)

    def log_density(self, t: Floats) -> Floats:
        return np.asarray(self.a * scipy.special.log_expit(t) + self.b * scipy.special.log_expit(-t))

    @property
    def landmarks(self) -> Floats:
        return np.asarray(np.log(self.a / self.b) + np.sqrt(1 / self.a + 1 / self.b) * _LANDMARKS)


class Uniform(Beta):
    def __init__(self, low: float, high: float) -> None:
        super().__init__(1.0, 1.0, low, high)

    def at_scores(self, scores: Floats) -> Floats:
        return np.asarray(self.low + (self.high - self.low) * scipy.special.ndtr(scores))


class Triangular(_Bounded):
    def __init__(self, low: float, likely: float, high: float) -> None:
        self.low = low
        self.high = high
        self._peak = (likely - low) / (high - low)
        """As a share of the way from low to high."""
        self.mean = (low + likely + high) / 3
        self.sd = float((high - low) * np.sqrt((1 - self._peak + self._peak**2) / 18))

    def log_density(self, t: Floats) -> Floats:
        """The lower of the two sides, times the slope u (1 - u) of the share u along t."""
        log_share = scipy.special.log_expit(t)
        log_rest = scipy.special.log_expit(-t)
        side = np.minimum(log_share - np.log(self._peak), log_rest - np.log1p(-self._peak))
        return np.asarray(side + log_share + log_rest)

    @property
    def landmarks(self) -> Floats:
        return np.append(_LANDMARKS, scipy.special.logit(self._peak))
