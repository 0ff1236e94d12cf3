"""Runs played out one by one, as Myers (1993) did."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import RunDistribution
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
    values = np.array(rules.values)
    stops = np.array(rules.stops)
    cliff = rules.cliff
    start = np.array(rules.start) if starts is None else starts[:, None]
    # Sums are kept apart from the start, whose size would otherwise round every one of them.
    origin = start if rules.adds else 0.0
    moving = np.zeros(size) if rules.adds else np.zeros(size) + start
    shape = np.broadcast_shapes(start.shape, (size,))
    fallen = np.full(shape, rules.starts_lower)
    never = np.zeros(shape, dtype=bool)
    stopped = never
    played = np.zeros(shape, dtype=np.int16)
    for t in range(rules.trials + 1):
        checkpoint()
        position = moving + origin
        fallen = rules.fallen_at(position, fallen)
        if rules.quit:
            stopped = stopped | rules.quits_at(position)
        halted = fallen if cliff.halts else never
        over = stopped | halted
        # A step that halts is a fall, whatever else would have ended the run there.
        quit = stopped & ~halted
        yield Runs(position, fallen, quit, over, played)
        if t == rules.trials:
            return
        drawn = outcomes()
        with np.errstate(all="ignore"):
            moved = rules.moved(moving, values.take(drawn))
        moving = np.where(over, moving, moved) if over.any() else moved
        played = played + ~over
        if stops.any():
            stopped = stopped | (stops.take(drawn) & ~over)


def random_runs(
    rules: Rules, belief: Belief, size: int, seed: int, starts: Floats | None = None
) -> Iterator[Runs]:
    """Each run draws one urn, and keeps it."""
    rng = np.random.default_rng(abs(seed))
    edges = np.cumsum(belief.draw(rng.random((belief.dimensions, size))), axis=0)[:-1]
    return play(rules, lambda: (rng.random(size) >= edges).sum(axis=0), size, starts)


def simulated_distribution(rules: Rules, belief: Belief, size: int, seed: int) -> RunDistribution:
    """Where so many plain runs end."""
    return RunDistribution(simulated_cells(rules, belief, size, seed, (rules.trials,)), sampled=True)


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
