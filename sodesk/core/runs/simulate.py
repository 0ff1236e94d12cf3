"""Runs played out one by one, as Myers (1993) did: for comparison, and where no lattice fits."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from sodesk.core.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints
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
