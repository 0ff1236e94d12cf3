"""Quantiles by even steps, and Sobol points that are turned towards a figure's bends."""

import numpy as np
import pytest
from scipy import special, stats

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.beliefs.rotation import rotation_for
from sodesk.core.distributions.dirichlet_mean import dirichlet_mean
from sodesk.core.distributions.shares import ShareTable


@pytest.mark.parametrize("weights", [(1, 1), (3, 9), (0.3, 2), (0.001, 0.001), (50, 0.02), (2, 1e9)])
def test_steps_keep_the_quantiles_even_beside_an_end(weights):
    table = dirichlet_mean(np.array(weights[::-1], dtype=float), np.array([0.0, 1.0])).tabulate(1000)
    levels = np.r_[0, 1e-12, 1, np.random.default_rng(0).random(20_000)]
    wanted = table.draw(levels)
    gaps = np.abs(ShareTable(table).draw(levels) - wanted)
    assert (gaps <= np.minimum(3e-5 * table.sd, 3e-4 * np.minimum(wanted, 1 - wanted)) + 2e-16).all()


def test_one_slanting_bend_becomes_the_first_direction_and_separate_bends_stay():
    slant = np.arange(1, 7) / np.sqrt(91)
    rotation = rotation_for(lambda u: (slant @ special.ndtri(u)).clip(0), 6)
    assert abs(rotation[:, 0] @ slant) == pytest.approx(1)
    assert rotation_for(lambda u: special.ndtri(u).clip(0).sum(axis=0), 6) is None


def test_a_turned_mean_is_right_within_its_error():
    """The sum of eight uniform probabilities has the Irwin-Hall distribution."""
    beliefs = {str(i): Belief.of([Dirichlet(np.ones(2))], 2) for i in range(8)}

    def excess(worlds):
        return (sum(each[0] for each in worlds.values()) - 4.5).clip(0)[None]

    (found,) = sampling.over_worlds(beliefs, excess, 10, np.ones(1))
    x = np.linspace(4.5, 8, 501)
    wanted = np.trapezoid(stats.irwinhall(8).sf(x), x)
    assert abs(found.value - wanted) <= found.error < 3e-4
