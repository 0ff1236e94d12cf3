import numpy as np
from scipy import stats

from sodesk.core.distributions.beta_mixture import BetaMixture


def test_quantiles_of_mixtures_with_peaks_far_apart():
    rng = np.random.default_rng(0)
    levels = np.array([1e-4, 0.025, 0.5, 0.975])
    for _ in range(1500):
        size = rng.integers(1, 40)
        weights = rng.dirichlet(np.full(size, rng.choice([0.1, 1])))
        scales = 10 ** rng.uniform(-1, 6, 2)
        a = scales[0] * np.exp(rng.normal(size=size) * rng.choice([0.01, 1, 3]))
        b = scales[1] * np.exp(rng.normal(size=size) * rng.choice([0.01, 1]))
        found = BetaMixture(weights, a, b).quantile(levels)
        has_digits = (found > 1e-290) & (found < 1 - 1e-6)
        reached = stats.beta.cdf(found[:, None], a, b) @ weights
        np.testing.assert_allclose(reached[has_digits], levels[has_digits], rtol=1e-7)
