"""What a skilled user would write for the distribution of p.V, where p is Dirichlet. None of it uses sodesk."""

import numpy as np
from scipy import interpolate


def spline_cdf(weights, values):
    """For whole weights the density is the B-spline whose knots are the values, each as often as its weight."""
    knots = np.repeat(values, np.asarray(weights, dtype=int)).astype(float)
    degree = len(knots) - 1
    padded = np.r_[np.full(degree + 1, knots[0] - 1), knots, np.full(degree + 1, knots[-1] + 1)]
    # Its integral is the sum of the splines of the next degree, from that knot on.
    return interpolate.BSpline(padded, (np.arange(len(padded) - degree - 1) > degree).astype(float), degree)


def imhof_cdf(weights, values, step):
    """Invert the characteristic function of sum G_i (V_i - x), by the trapezoid rule in log t with this step."""
    weights = np.asarray(weights, dtype=float)
    total = weights.sum()
    grid = np.exp(np.arange(-14 - 0.4 / step, 2.5 + 20 / total, step))

    def cdf(x):
        d = np.subtract.outer(values, x)
        td = (d / np.sqrt(weights @ d**2))[..., None] * grid
        phase = np.tensordot(weights, np.arctan(td), 1)
        modulus = np.exp(np.tensordot(-weights / 2, np.log1p(td * td), 1))
        return 0.5 - step / np.pi * (np.sin(phase) * modulus).sum(axis=1)

    return cdf


def best_cdf(weights, values, step):
    """The quicker of the two. A spline's work grows as the square of the total weight."""
    if sum(weights) < 60 and not np.any(np.mod(weights, 1)):
        return spline_cdf(weights, values)
    return imhof_cdf(weights, values, step)


def bulk(weights, values, reach):
    """The mean less and plus so many standard deviations, within the values."""
    mean = np.average(values, weights=weights)
    sd = np.sqrt(np.average((values - mean) ** 2, weights=weights) / (sum(weights) + 1))
    return np.clip([mean - reach * sd, mean + reach * sd], min(values), max(values))


def mean_of_best(priors, values, nodes, step):
    """E[max] of independent ones: the integral of 1 - prod F, by Gauss's rule between the values and the bulks' ends."""
    values = np.asarray(values, dtype=float)
    bulks = np.array([bulk(prior, values, 7) for prior in priors])
    edges = np.unique(np.append(values, bulks).clip(*bulks.max(axis=0)))
    t, shares = np.polynomial.legendre.leggauss(nodes)
    x = (edges[:-1, None] + np.diff(edges)[:, None] * (t + 1) / 2).ravel()
    product = np.ones(len(x))
    for prior, (_, high) in zip(priors, bulks, strict=True):
        product[x < high] *= best_cdf(prior, values, step)(x[x < high])
    return edges[0] + np.diff(edges) @ (1 - product).reshape(-1, nodes) @ shares / 2
