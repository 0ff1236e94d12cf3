"""Where a run ends if every trial has the same outcome: a quick first look at its range, and for faults."""

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.rules import Rules


def _extreme_outcomes(rules: Rules, belief: Belief) -> Ints:
    """The lowest and the highest in value of the possible outcomes, and then of those that do not end the run."""
    possible = np.arange(belief.size)
    if not belief.has_full_support:
        twice_each = 2 * np.eye(belief.size)
        possible = possible[belief.log_marginal_likelihood(twice_each) > -np.inf]
    possible = possible[np.argsort(np.array(rules.values)[possible])]
    continuing = possible[~np.array(rules.stops)[possible]]
    return np.concatenate([possible[[0, -1]], continuing[:1], continuing[-1:]])


def _repeated(rules: Rules, values: Floats, t: Ints) -> Floats:
    """The position after t trials of each value, by [trial, value]."""
    if rules.catastrophe.follows_last:
        return np.where(t > 0, values, rules.start)
    with np.errstate(all="ignore"):
        return np.asarray(rules.start * values**t if rules.multiply else rules.start + t * values)


def _latest(happens: Flags) -> Ints:
    """By [trial, outcome], one more than the last trial so far at which it happened, or 0."""
    return np.maximum.accumulate(happens * np.arange(1, len(happens) + 1)[:, None])


def extreme_ends(rules: Rules, belief: Belief) -> Cells:
    """A cell of weight 1 for each extreme outcome."""
    outcomes = _extreme_outcomes(rules, belief)
    t = np.arange(rules.trials + 1)[:, None]
    position = _repeated(rules, np.array(rules.values)[outcomes], t)

    catastrophe = rules.catastrophe
    fallen = np.zeros(position.shape, bool)
    if catastrophe.fall:
        falls = rules.reached(catastrophe.fall, position)
        falls[0] = rules.standing.fallen
        fallen = _latest(falls) > (
            _latest(rules.reached(catastrophe.recover, position)) if catastrophe.recover else 0
        )
    quit = rules.quits_at(position)
    played = np.full(len(outcomes), rules.trials)
    if rules.may_end_early:
        over = quit | ((t > 0) & np.array(rules.stops)[outcomes]) | (fallen & catastrophe.halts)
        over[-1] = True
        played = over.argmax(axis=0)
    end = (played, np.arange(len(outcomes)))
    weight = np.ones((len(outcomes), 1))
    return Cells(played, weight[:, 0] > 0, quit[end], fallen[end], rules.tidy(position[end])[:, None], weight)
