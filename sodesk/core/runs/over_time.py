"""How a run unfolds, trial by trial: quantiles of its position, the probability of having stopped, and sample paths."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Estimate, Flags, Floats
from sodesk.core.runs.option import Option
from sodesk.core.runs.sampled.simulate import random_runs

FAN_LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
"""The median, and the ends of the central 50%, 80% and 95% intervals."""
_FAN_STAGES = 50
_FAN_STAGES_OF_MANY_OUTCOMES = 20
"""With four or more distinct outcomes, each stage holds many more cells."""


def evenly_spaced_stages(trials: int, most: int) -> tuple[int, ...]:
    """Numbers of trials from 0 to `trials`, with at most `most` steps between them.

    The steps are equal but for the last, so that the odd and even trials of a coin do not make a saw.
    """
    step = max(math.ceil(trials / most), 1)
    return (*range(0, trials, step), trials)


class Fan(NamedTuple):
    trials: Floats
    """By stage."""
    positions: Floats
    """By [stage, level], the quantiles at `FAN_LEVELS`."""
    lower: Floats
    """By stage, the probability of being on the lower surface."""
    sampled: bool


def fan(option: Option) -> Fan:
    """The quantiles of the position as the run goes on, if its length allows. One that ends early stays where it ended."""
    has_few_outcomes = len(option.merged_rules.values) < 4
    most_stages = _FAN_STAGES if has_few_outcomes else _FAN_STAGES_OF_MANY_OUTCOMES
    stages = evenly_spaced_stages(option.rules.trials, most_stages)
    distribution = option.over_time(stages)
    cells = distribution.cells
    return Fan(
        trials=np.array(stages, dtype=float),
        positions=np.array([distribution.quantiles(FAN_LEVELS, t) for t in stages]),
        lower=np.array([distribution.probability @ (cells.at(t) & cells.fallen) for t in stages]),
        sampled=distribution.sampled,
    )


class Stopping(NamedTuple):
    by_trial: Floats
    """The cumulative probability after 0, 1, 2, ... trials."""
    in_all: Estimate
    """The last of those, with its error."""


def stopping(option: Option) -> Stopping:
    """The distribution of the time of the first fall or, with no catastrophe, of the time of quitting."""
    if option.rules.catastrophe.fall:
        distribution = option.until_fallen().distribution()
        stopped = distribution.cells.fallen
    else:
        distribution = replace(option, scores_each=False).distribution()
        stopped = distribution.cells.quit
    masses = np.bincount(
        distribution.cells.trials, distribution.probability * stopped, option.rules.trials + 1
    )
    return Stopping(np.cumsum(masses).clip(0, 1), distribution.average(stopped * 1.0, 1))


class SamplePath(NamedTuple):
    """Both are by trial, from the start to where the run ends."""

    positions: Floats
    fallen: Flags


def sample_paths(option: Option, count: int, seed: int) -> list[SamplePath]:
    history = list(random_runs(option.rules, option.belief, count, seed, option.uncertain_length))
    positions = np.array([runs.position for runs in history])  # [trial, run]
    fallen = np.array([runs.fallen for runs in history])
    return [
        SamplePath(positions[: played + 1, run], fallen[: played + 1, run])
        for run, played in enumerate(history[-1].played)
    ]
