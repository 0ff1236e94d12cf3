"""Bayes' rule for an event with a few outcomes, and the tests that tell of it."""

import numpy as np

from sodesk.core.numbers import Floats

_TINY = 1e-300
"""Added to a joint probability, so that one can condition on what cannot happen."""


def conditional(joint: Floats) -> Floats:
    """P(row | column), from P(row, column): each column divided by its sum."""
    joint = joint + _TINY
    return np.asarray(joint / joint.sum(axis=0))


def likelihoods(results: Floats, posteriors: Floats) -> Floats:
    """P(result | outcome), by [result, outcome], from P(result) and P(outcome | result) by [result, outcome].

    P(result | outcome) = P(result) P(outcome | result) / P(outcome).
    """
    return conditional(results[:, None] * posteriors)


def under_other_priors(posterior: Floats, prior: Floats, priors: Floats) -> Floats:
    """What the same evidence would make of each column of `priors`, by [outcome, column] and not yet normalised.

    The evidence's likelihood is proportional to posterior / prior. An outcome with no prior probability keeps its new one.
    """
    likelihood = np.divide(posterior, prior, np.ones(len(prior)), where=prior > 0)
    return np.asarray(likelihood[:, None] * priors)


def given_report(likelihood: Floats, current: Floats, report_likelihood: Floats) -> Floats:
    """P(result | report), by [result, report], where both depend only on one event's outcome.

    P(result | report) is proportional to the sum over outcomes of P(result | outcome) P(outcome) P(report | outcome).
    `likelihood` is by [result, outcome], and `report_likelihood` by [report, outcome].
    """
    return conditional((likelihood * current) @ report_likelihood.T)
