"""Runs played out one by one, as Myers (1993) did: for comparison, and where no lattice fits."""

from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from sodesk.core import sampling
from sodesk.core.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.parts import Dirichlet, Part, Spike
from sodesk.core.progress import checkpoint
from sodesk.core.runs.rules import Cells, Rules


class Runs(NamedTuple):
    """Many runs at one moment. One that is over stays as it ended."""

    position: Floats
    fallen: Flags
    quit: Flags
    over: Flags
    played: Ints


def play(
    rules: Rules, outcomes: Callable[[], Ints], size: int, starts: Floats | None = None
) -> Iterator[Runs]:
    """The runs at the start and after each trial, with a row for each of `starts` if given. `outcomes` gives every run's next."""
    values, stops, cliff = np.array(rules.values), np.array(rules.stops), rules.cliff
    position = np.zeros(size) + (rules.start if starts is None else starts[:, None])
    fallen, quit, played = (
        np.full(position.shape, rules.starts_lower),
        np.zeros(position.shape, dtype=bool),
        np.zeros(position.shape, dtype=np.int16),
    )
    for t in range(rules.trials + 1):
        checkpoint()
        fallen = cliff.fallen_at(position, fallen, rules.size(t))
        quit = quit | rules.quit.reached(position, rules.size(t)) if rules.quit else quit
        over = quit | fallen if cliff.halts else quit
        yield Runs(position, fallen, quit, over, played)
        drawn = outcomes()
        with np.errstate(all="ignore"):
            position = np.where(over, position, rules.moved(position, values[drawn]))
        quit, played = quit | (stops[drawn] & ~over), played + ~over


def random_runs(
    rules: Rules, belief: Belief, size: int, seed: int, starts: Floats | None = None
) -> Iterator[Runs]:
    """Each run draws one urn, and keeps it."""
    rng = np.random.default_rng(abs(seed))
    edges = np.cumsum(belief.draw(rng.random((belief.dimensions, size))), axis=0)[:-1]
    return play(rules, lambda: (rng.random(size) >= edges).sum(axis=0), size, starts)


def simulated_cells(
    rules: Rules, belief: Belief, size: int, seed: int, stages: Collection[int], sets: int = 1
) -> Cells:
    """The weight has a column for each of so many independent sets of runs."""
    weight, parts = np.eye(sets)[np.arange(size) % sets] * sets / size, []
    for t, runs in enumerate(random_runs(rules, belief, size, seed)):
        if t in stages:
            kept = ~runs.over | (t == max(stages))
            columns = (
                runs.played,
                runs.over,
                runs.quit,
                runs.fallen,
                rules.tidy(runs.position)[:, None],
                weight,
            )
            parts.append([column[kept] for column in columns])
    trials, ended, quit, fallen, position, weights = map(np.concatenate, zip(*parts, strict=True))
    return Cells(trials, ended, quit, fallen, position, weights)


def _searching(rules: Rules, belief: Belief) -> Belief:
    """What to draw from so that nothing that matters is missed: half the belief itself, and half urns that are
    tilted towards its rare urns, its rare outcomes and, where values are factors, the luck that carries the mean.
    """
    trials, sizes, tilted = max(rules.trials, 1), np.abs(rules.values) * ~np.array(rules.stops), list[Part]()
    for weight, part in zip(belief.weights, belief.parts, strict=True):
        mean = part.chance_of_next(np.zeros(belief.size))
        rare = (mean > 0) & (mean * trials < 0.05)
        total = float(part.weights.sum()) if isinstance(part, Dirichlet) else 0.0
        tilted += [part] * bool(weight < 0.02)
        if rare.any():
            odds = np.where(rare, 1 / (rare.sum() * min(trials, total or trials)), mean)
            tilted.append(Dirichlet(odds * total) if total else Spike(odds / odds.sum()))
        for power, odds in (
            product((1, 2), (mean, np.sign(mean))) if rules.multiply and (sizes * mean).any() else ()
        ):
            for _ in range(30):  # a Dirichlet learns from its own luck
                odds = (mean * total + trials * odds if total else mean) * (sizes / sizes.max()) ** power
                odds = odds / odds.sum()
            # A little of the untilted odds lets a lucky run still meet an outcome that stops it.
            tilted.append(
                Dirichlet(total * mean / 4 + trials * odds / 4)
                if total
                else Spike(odds + (mean - odds) / trials)
            )
    if not tilted:
        return belief
    weights = [*belief.weights, *[1 / len(tilted)] * len(tilted)]
    return Belief.of([*belief.parts, *tilted], belief.size, weights)


def weighted_cells(rules: Rules, belief: Belief) -> Cells:
    """The ends of as many runs as can be afforded, spread evenly over the urns and over each trial's outcomes.

    Each weighs its sequence's real probability over the one that it was drawn with, which is at most 2.
    """
    sets, source, rng = sampling.SCRAMBLES, _searching(rules, belief), np.random.default_rng(0)
    weighing = 10 * belief.size * len(source.parts) * (source is not belief)
    each = sampling.affordable(2 * (rules.trials * (4 + belief.size) + weighing + 1), 2**14)
    uniform = np.hstack([*sampling.uniforms(max(source.dimensions, 1))(each)])
    edges, runs = np.cumsum(source.draw(uniform), axis=0)[:-1], np.arange(sets * each)
    strata, drawn, counts = (
        np.tile(np.arange(each) / each, (sets, 1)),
        runs,
        np.zeros((len(runs), belief.size)),
    )

    def outcomes() -> Ints:
        nonlocal drawn
        levels = rng.permuted(strata, axis=1) + rng.random((sets, 1)) / each
        drawn = (levels.ravel() >= edges).sum(axis=0)
        return np.asarray(drawn)

    for t, now in enumerate(play(rules, outcomes, len(runs))):
        if t and weighing:
            counts[runs, drawn] += now.played == t
    weight = (
        np.exp(belief.log_sequence(counts) - source.log_sequence(counts)).reshape(sets, each)
        if weighing
        else np.ones((sets, each))
    )
    columns = np.eye(sets).repeat(each, axis=0) * (weight / weight.sum(axis=1, keepdims=True)).reshape(-1, 1)
    cells = Cells(now.played, now.over, now.quit, now.fallen, rules.tidy(now.position)[:, None], columns)
    return cells.taken(weight.ravel() > 0)
