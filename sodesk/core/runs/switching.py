"""The agent who may take another option after every trial, and learns as it goes: backward induction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints, gain_over, is_best, rounding_error
from sodesk.core.progress import checkpoint
from sodesk.core.runs.lattice import Lattice, lattice_of, position_tags, tags, too_big
from sodesk.core.runs.option import Option
from sodesk.core.runs.rules import products
from sodesk.core.utilities.utility import NotFiniteError


def _predictor(belief: Belief, lattice: Lattice, outcomes: Floats) -> Callable[[int], Floats]:
    """The odds in each state of a layer, an outcome a row. `outcomes` says which one each move observes, if any."""
    if belief.is_known:
        return lambda t: belief.mean[:, None]
    # Far fewer sets of counts than states: list each at its first state, so that a layer needs only the first few.
    fixed = lattice.uses @ outcomes
    keys = fixed.astype(np.int64).view(np.uint64) @ np.array(tags(belief.size, 3), dtype=np.uint64)
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    which, first = np.argsort(np.argsort(first))[which], np.sort(first)

    def odds(t: int) -> Floats:
        size = lattice.sizes[t]
        counts = fixed[first[: np.searchsorted(first, size)]] + t * outcomes[:1].sum(axis=0)
        return np.ascontiguousarray(belief.predictive(counts).T).take(which[:size], axis=1)

    return odds


Policy = Literal["best", "one ahead", "greedy"]
"""Greedy takes the highest mean value. One ahead adds eq. 24's gain, once for each trial that is left."""


class Play(NamedTuple):
    value: float
    scores: Floats
    """By option, what the policy goes by on the first trial. It takes the highest."""
    errors: Floats
    """Bounds on the rounding in the scores."""

    @property
    def first_moves(self) -> Flags:
        """By option, whether its score is the highest or ties with it."""
        return is_best(self.scores, self.errors)

    def lead_over(self, other: "Play") -> float:
        """How much more this policy, which must be the best, is worth than another. 0 if that is only rounding."""
        return float(gain_over(np.array(other.value), np.array(self.value), 2 * self.errors.max()))


def switching(options: Sequence[Option], policy: Policy = "best") -> Play:
    """The options must have the same rules, but for their values and their stops, and the same utility."""
    rules, utility = options[0].rules, options[0].capped
    cliff, beliefs = rules.cliff, list(dict.fromkeys(option.belief for option in options))
    moves = [
        (o, i)
        for o, option in enumerate(options)
        for i in range(option.belief.size)
        if not option.rules.stops[i]
    ]
    values = np.array([options[o].rules.values[i] for o, i in moves])
    every = replace(rules, values=tuple(value for option in options for value in option.rules.values))
    learned = {belief: tags(belief.size, 10 + b) for b, belief in enumerate(beliefs) if not belief.is_known}
    placed = (
        [0] * len(moves)
        if cliff.follows_last or not moves
        else position_tags(values.tolist(), rules.multiply)
    )
    keys = [
        place + (learned[options[o].belief][i] if options[o].belief in learned else 0)
        for place, (o, i) in zip(placed, moves, strict=True)
    ]
    lattice = lattice_of(tuple(keys), rules.trials, limits.RUN_WORK // 2)
    if lattice is None or lattice.work > limits.RUN_WORK:
        raise too_big("the agent who may switch")
    seen = {belief: np.zeros((len(moves), belief.size)) for belief in beliefs}
    for move, (o, i) in enumerate(moves):
        seen[options[o].belief][move, i] = 1
    predictors = {belief: _predictor(belief, lattice, seen[belief]) for belief in beliefs}
    surfaces, sums = (
        np.array([False, True][: 1 + (cliff.fall is not None)])[:, None],
        lattice.sums(values),
    )
    undefined: list[float] = []
    score_error = rounding_error(
        max(map(abs, every.values)) * (1 if policy == "greedy" else rules.trials), 64
    )

    def positions(t: int) -> Floats:
        if rules.multiply:
            return rules.start * products(values, lattice.counts(t, slice(lattice.sizes[t])), rules.trials)
        return rules.start + sums(t)

    def on_arrival(position: Floats, later: Floats | None) -> Floats:
        """By [surface before, state]. `later` is by the surface after, and is None where the run ends anyway."""
        if later is not None and cliff.fall is None and rules.quit is None:
            return later
        fallen = np.broadcast_to(every.fallen_at(position, surfaces), (len(surfaces), len(position)))
        ends = (fallen & cliff.halts) | (later is None) | every.quits_at(position)
        found = np.zeros(fallen.shape) if later is None else np.where(fallen, later[-1], later[0])
        final = every.tidy(np.broadcast_to(position, ends.shape)[ends])
        found[ends] = worth = utility(final, fallen[ends])
        if len(bad := final[np.isnan(worth)]):
            undefined.append(float(bad[np.abs(bad - rules.start).argmin()]))
        return found

    def scores_at(t: int, odds: dict[Belief, Floats], following: Floats | None) -> tuple[Floats, Floats]:
        """By [option, state]; and the highest mean, which is `following` for the trial before."""
        means = np.array(
            [
                np.broadcast_to(np.array(option.rules.values) @ odds[option.belief], lattice.sizes[t])
                for option in options
            ]
        )
        top, scores = means.max(axis=0), means.copy()
        for move, (o, i) in enumerate(moves if policy == "one ahead" and following is not None else ()):
            scores[o] += (
                (rules.trials - t - 1)
                * odds[options[o].belief][i]
                * (np.asarray(following)[lattice.child(move, t)] - top)
            )
        return scores, top

    sizes = np.zeros(len(options))  # of the terms in each option's first score
    later: Floats | None = None
    top: Floats | None = None
    scores: Floats = np.zeros((len(options), 1))
    with np.errstate(all="ignore"):  # in states that are never reached
        for t in reversed(range(rules.trials)):
            checkpoint()
            shared = None if cliff.follows_last or not moves else on_arrival(positions(t + 1), later)
            odds, totals = {belief: predict(t) for belief, predict in predictors.items()}, []
            for o, option in enumerate(options):
                total = np.zeros((len(surfaces), lattice.sizes[t]))
                for i, (value, chance) in enumerate(
                    zip(option.rules.values, odds[option.belief], strict=True)
                ):
                    child = lattice.child(moves.index((o, i)), t) if (o, i) in moves else None
                    if shared is not None and child is not None:
                        worth = _taken(shared, child)
                    else:
                        worth = on_arrival(
                            rules.moved(positions(t), value),
                            None if later is None or child is None else _taken(later, child),
                        )
                    total += np.where(chance > 0, worth * chance, 0) if undefined else worth * chance
                    if not t and chance[0] > 0:
                        sizes[o] += chance[0] * abs(worth[-rules.standing.fallen, 0])
                totals.append(total)
            if policy == "best":
                later, scores = (
                    reduce(np.maximum, totals),
                    np.array([total[-rules.standing.fallen, :1] for total in totals]),
                )
            else:
                scores, top = scores_at(t, odds, top)
                taken = is_best(scores, score_error)[:, None]  # of those that tie, each is as likely
                later = np.where(taken, totals, 0).sum(axis=0) / taken.sum(axis=0)
        value = on_arrival(np.array([rules.start]), later)[-1 if rules.starts_lower else 0, 0]
    if np.isnan(value):
        raise NotFiniteError(min(undefined, key=lambda position: abs(position - rules.start)))
    errors = (
        rounding_error(sizes, 4 * rules.trials) if policy == "best" else np.full(len(options), score_error)
    )
    return Play(float(value), scores[:, 0], errors)


def _taken(values: Floats, states: Ints | slice) -> Floats:
    return values[:, states] if isinstance(states, slice) else values.take(states, axis=1)
