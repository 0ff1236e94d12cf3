"""Runs played out one by one, as Myers (1993) did."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import Cells, RunDistribution
from sodesk.core.runs.length import Length
from sodesk.core.runs.rules import Rules


class Runs(NamedTuple):
    """Many runs at one moment, by run or by [start, run]. One that is over stays as it ended."""

    position: Floats
    fallen: Flags
    quit: Flags
    over: Flags
    played: Ints
    """How many trials."""

    def as_cells(self, rules: Rules, weight: Floats) -> Cells:
        """A cell for each run from one start."""
        return Cells(
            self.played, self.over, self.quit, self.fallen, rules.tidy(self.position)[:, None], weight
        )


def play(
    rules: Rules,
    next_outcomes: Callable[[], Ints],
    size: int,
    starts: Floats | None = None,
    lengths: Ints | None = None,
) -> Iterator[Runs]:
    """`size` runs, at the start and after each trial.

    With `starts`, each run's outcomes are played from all of them. With `lengths`, each is over after its own.
    """
    values = np.array(rules.values)
    stops = np.array(rules.stops)
    start = np.array(rules.start) if starts is None else starts[:, None]
    # Sums are kept apart from the start, whose size would otherwise round every one of them.
    origin = start if rules.adds else 0.0
    from_origin = np.zeros(size) if rules.adds else np.zeros(size) + start
    shape = np.broadcast_shapes(start.shape, (size,))
    fallen = np.full(shape, rules.starts_lower)
    never = np.zeros(shape, dtype=bool)
    stopped = never
    played = np.zeros(shape, dtype=np.int16)
    for t in range(rules.trials + 1):
        checkpoint()
        position = from_origin + origin
        fallen = rules.fallen_at(position, fallen)
        if rules.quit:
            stopped = stopped | rules.quits_at(position)
        halted = fallen if rules.catastrophe.halts else never
        over = stopped | halted
        if lengths is not None:
            over |= lengths <= t
        # A step that halts is a fall, whatever else would have ended the run there.
        yield Runs(position, fallen, stopped & ~halted, over, played)
        if t == rules.trials:
            return
        outcomes = next_outcomes()
        with np.errstate(all="ignore"):
            moved = rules.moved(from_origin, values.take(outcomes))
        from_origin = np.where(over, from_origin, moved) if over.any() else moved
        played = played + ~over
        if stops.any():
            stopped = stopped | (stops.take(outcomes) & ~over)


def outcome_edges(probabilities: Floats) -> Floats:
    """By [outcome but the last, run], the cumulative probabilities that part one outcome from the next."""
    return np.cumsum(probabilities, axis=0)[:-1]


def draw_outcomes(edges: Floats, rng: np.random.Generator) -> Ints:
    """One for each run, by inversion."""
    return np.asarray((rng.random(edges.shape[1]) >= edges).sum(axis=0))


def random_runs(
    rules: Rules, belief: Belief, size: int, seed: int, length: Length | None = None
) -> Iterator[Runs]:
    """Each run draws its true probabilities from the belief, and keeps them. It draws an unknown `length` too."""
    rng = np.random.default_rng(abs(seed))
    edges = outcome_edges(belief.draw(rng.random((belief.dimensions, size))))
    lengths = rng.choice(length.longest + 1, size, p=length.exactly) if length else None
    return play(rules, lambda: draw_outcomes(edges, rng), size, lengths=lengths)


def simulated_distribution(
    rules: Rules,
    belief: Belief,
    size: int,
    seed: int,
    stages: Collection[int] = (),
    sets: int = 1,
    length: Length | None = None,
) -> RunDistribution:
    """Of `size` plain runs, dealt into independent `sets`: at their end or, if given, at each of the `stages`."""
    stages = stages or [rules.trials]
    weight = np.eye(sets)[np.arange(size) % sets] * sets / size
    parts = []
    for t, runs in enumerate(random_runs(rules, belief, size, seed, length)):
        if t in stages:
            # A run that is over is listed once, at the last stage.
            parts.append(runs.as_cells(rules, weight).taken(~runs.over | (t == max(stages))))
    return RunDistribution(Cells.joined(parts), sampled=True)
