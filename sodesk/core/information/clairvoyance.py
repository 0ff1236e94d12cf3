"""The value of foreseeing an outcome before the root: the textbook's EVPI.

It is the sum over the outcomes o of P(o) regret(o). With `constant`, each regret is replaced by 1 if today's choice
would then be wrong and by 0 otherwise, which gives the probability of that.
"""

import numpy as np

from sodesk.core.graph.focus import focused, focused_on_rows
from sodesk.core.graph.problem import Problem, foreseeing_first
from sodesk.core.information.regret import advantage_in, regret, regret_between, root_decides
from sodesk.core.information.samples import with_amounts
from sodesk.core.numbers import Estimate, Floats, Ints, as_columns
from sodesk.core.worlds.problem import AmountProblem


def _mean_regret(problem: Problem, regrets: Floats, probabilities: Floats) -> Estimate:
    """With sampled beliefs, it is the difference of two values that may each have an error."""
    error = 2 * max(option.error for option in problem.option_estimates) if regrets.any() else 0.0
    return Estimate(float(regrets @ probabilities), error, sampled=error > 0)


def of_first_draw(problem: Problem, name: str, *, constant: bool = False) -> Estimate:
    """The gain from foreseeing the belief's first draw, on whichever path it is made."""
    size = problem.beliefs[name].size
    probabilities = problem.probabilities[problem.graph.draws[name].rows][:size]
    if not len(probabilities):  # no path draws it
        return Estimate(0.0)
    if isinstance(problem, AmountProblem) and problem.uncertain([name]):
        return with_amounts.of_first_draw(problem, name, constant)
    worlds = {name: np.eye(size)}
    if isinstance(problem, AmountProblem):
        rows = np.arange(problem.graph.rows)[problem.graph.draws[name].rows]
        given = problem.probabilities_in(worlds, foreseeing_first)[rows]
        return of_fixed_event(problem, rows, given, probabilities, constant=constant)
    if constant:
        return Estimate(float((advantage_in(problem, worlds, foreseeing_first) > 0) @ probabilities))
    problem = focused(problem, (name,))
    return _mean_regret(problem, regret(problem, worlds, foreseeing_first), probabilities)


def of_fixed_event(
    problem: Problem, rows: Ints, given: Floats, prior: Floats, *, constant: bool = False
) -> Estimate:
    """The gain from foreseeing an event whose probabilities are fixed at `prior`, by outcome.

    Being told it changes these `rows` of the problem's probabilities to `given`, by [row, outcome].
    """
    if not constant:
        problem, rows = focused_on_rows(problem, rows)
    graph = problem.graph
    probabilities = as_columns(problem.probabilities, len(prior))
    probabilities[rows] = given
    values = graph.fold(probabilities)
    if constant and root_decides(problem):
        is_wrong = ~problem.best_among(graph.options(values))[problem.leader]
        return Estimate(float(is_wrong @ prior))
    regrets = regret_between(problem, graph.fold(probabilities, problem.policy)[-1], values[-1])
    if constant:
        return Estimate(float((regrets > 0) @ prior))
    if isinstance(problem, AmountProblem) and regrets.any():
        error = problem.regret_error(rows, given, prior)
        return Estimate(float(regrets @ prior), error, sampled=error > 0)
    return _mean_regret(problem, regrets, prior)
