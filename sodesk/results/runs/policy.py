"""The best policy of a run: its map, and games against it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.numbers import Flags, Floats, is_best
from sodesk.core.runs.policy.game import BestPolicy, Game, Luck, draw_luck
from sodesk.core.runs.policy.policy_map import MapPlan, PolicyMap
from sodesk.results.figures import NoFigure
from sodesk.results.runs.run import RunAnalysis
from sodesk.results.winners import Winners
from sodesk.scenario.runs.compile import CompiledRun

map_plan_of = by_identity(4)(lambda run: MapPlan(run.options))
_best_policy = by_identity(1)(lambda run, error: BestPolicy(run.options, error))


def require_play(analysis: RunAnalysis) -> None:
    """Raise NoFigure or TooBigError unless there is a best policy, with a trial to play."""
    analysis.switching()
    if analysis.rules.is_over:
        raise NoFigure("this run ends before its first trial, so there is nothing to play")


def switch_costs(run: CompiledRun, last: int | None) -> Floats:
    """By option, what taking it costs after the `last`. The first trial has none before it."""
    costs = np.zeros(len(run.options))
    if last is not None:
        costs[np.arange(len(costs)) != last] = run.options[0].switch_cost
    return costs


class CurvePolicy(NamedTuple):
    """The part of a policy's map that lies on one curve, by [trials left, position]."""

    winners: Winners
    stays: Flags
    """Where it pays to stay put: the last option is kept, although another would be taken if switching were free."""


def curve_policy(
    run: CompiledRun, found: PolicyMap, fallen: bool, last: int | None, error: float = 0.0
) -> CurvePolicy | None:
    """None if no trial is played on that curve. With no `last` option, `stays` is where some option would be kept.

    `error` is what sampled beliefs may leave in the value of the whole run.
    """
    rules = run.options[0].rules
    if fallen and (rules.surfaces == 1 or rules.catastrophe.halts):
        return None
    is_played = rules.plays_at(found.positions, fallen)
    if not is_played.any():
        return None
    values = found.values[:, int(fallen)][..., is_played]
    errors = found.errors[:, int(fallen)][..., is_played]
    is_kept = ~is_best(values, errors) & (values + run.options[0].switch_cost > values.max(axis=0))
    net_values = values - switch_costs(run, last)[:, None, None]
    winners = Winners(found.positions[is_played], found.trials_left, net_values, rounding=errors)
    if error:
        sampled = error * np.sqrt(found.trials_left / rules.trials)
        winners = replace(winners, error=errors + sampled[:, None])
    return CurvePolicy(winners, is_kept.any(axis=0) if last is None else is_kept[last])


class Match(NamedTuple):
    """A game by hand, and that of the best policy on the same luck."""

    luck: Luck
    own: Game
    best: Game | None
    """None until one's own is over, since it would give the luck away."""


def match_of(analysis: RunAnalysis, seed: int, moves: tuple[int, ...]) -> Match:
    require_play(analysis)
    policy = _best_policy(analysis.run, analysis.policy_error)
    luck = draw_luck(analysis.run.options, seed)
    own = policy.follow(luck, moves)
    return Match(luck, own, None if own.advice else policy.play(luck))
