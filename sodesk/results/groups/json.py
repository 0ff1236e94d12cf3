"""A group's part of the JSON."""

import numpy as np

from sodesk.core.groups.posterior import group_posterior
from sodesk.core.numbers import Estimate, Floats, estimates, rounding_error
from sodesk.results.figures import Figures, plain
from sodesk.results.groups.group import analyse_group
from sodesk.scenario.models import Scenario

_FINER = 1.4
"""Steps that are smaller by this factor make the error some thirty times smaller."""
_LEAST_ERROR = 1e-7
"""As a share of a figure: what lies beyond the ends of the grid, which finer steps do not show."""
_LOG_SIZE = 30
"""The log likelihood adds up terms of at most about this size for each observation."""


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    """Each error is twice what finer steps move its figure by, and what neither sees."""
    analysis = analyse_group(scenario, name)
    posterior = analysis.posterior
    finer = group_posterior(analysis.counts, _FINER)
    unseen = _LEAST_ERROR + rounding_error(_LOG_SIZE * analysis.pooled.trials)

    def listed(values: Floats, better: Floats) -> list[object]:
        errors = 2 * np.abs(values - better) + _LEAST_ERROR * values
        return [plain(each) for each in estimates(values, errors)]

    log_factor = posterior.log_bayes_factor
    rows = zip(analysis.members, posterior.member_means, finer.member_means, strict=True)
    return {
        "outcomes": list(analysis.outcomes),
        "counts": analysis.pooled.counts.astype(np.int64),
        "pooled": analysis.pooled.belief.mean,
        "log_bayes_factor": Estimate(log_factor, 2 * abs(log_factor - finer.log_bayes_factor) + unseen),
        "spread": Estimate(
            posterior.spread, 2 * abs(posterior.spread - finer.spread) + unseen * posterior.spread
        ),
        "mean": listed(posterior.mean, finer.mean),
        "members": {member: listed(means, better) for member, means, better in rows},
    }
