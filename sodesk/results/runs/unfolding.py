"""How a run unfolds, trial by trial."""

from dataclasses import dataclass

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Flags, Floats
from sodesk.core.runs.option import Option
from sodesk.core.runs.simulate import random_runs
from sodesk.scenario.cache import by_identity

LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
SAMPLES = 6


def stages_of(trials: int, most: int) -> tuple[int, ...]:
    """Evenly spaced, so that the odd and even trials of a coin do not make a saw."""
    return tuple(sorted({*range(0, trials, -(-trials // most) or 1), trials}))


@dataclass(frozen=True, eq=False)
class Fan:
    trials: Floats
    positions: Floats
    """By [stage, level]."""
    lower: Floats
    """By stage, the chance of being on the lower surface."""
    sampled: bool


@by_identity(16)
def fan_of(option: Option) -> Fan:
    stages = stages_of(option.rules.trials, 50 if len(option.simple_rules.values) < 4 else 20)
    law = option.law(stages)
    lower = [law.chance @ (law.cells.at(t) & law.cells.fallen) for t in stages]
    return Fan(
        np.array(stages) * 1.0,
        np.array([law.quantiles(LEVELS, t) for t in stages]),
        np.array(lower),
        law.sampled,
    )


@by_identity(16)
def stopped_by(option: Option) -> tuple[Floats, Estimate]:
    """By trial, the chance of having fallen or, with no catastrophe, of having quit. Then the last, with its error."""
    law = (option.until_fallen() if option.rules.cliff.fall else option).law()
    flags = law.cells.fallen if option.rules.cliff.fall else law.cells.quit
    by_trial = np.bincount(law.cells.trials, law.chance * flags, option.rules.trials + 1)
    return np.cumsum(by_trial).clip(0, 1), law.average(flags * 1.0, 1)


@by_identity(4)
def sample_runs(option: Option, seed: int) -> list[tuple[Floats, Flags]]:
    """Each one's positions and surfaces, up to where it ends."""
    moments = list(random_runs(option.rules, option.belief, SAMPLES, seed))
    position, fallen = (
        np.array([runs.position for runs in moments]),
        np.array([runs.fallen for runs in moments]),
    )
    return [(position[: n + 1, i], fallen[: n + 1, i]) for i, n in enumerate(moments[-1].played)]


def verdict(label: str, option: Option) -> str:
    fan, rules = fan_of(option), option.rules
    low, high = map(words.number, fan.positions[-1, [0, -1]])
    text = f"With {words.named(label)}, {'about ' * fan.sampled}95% of runs end from {low} to {high}."
    if rules.standing.fallen:
        law = option.law()
        return f"{text} They start on the lower curve, and {words.share(law.average(1.0 - law.cells.fallen, 1))} end on the upper."
    if rules.is_orderless or not (rules.cliff.fall or rules.quit or any(rules.stops)):
        return text
    what = "have fallen" if rules.cliff.fall else "have quit"
    ours, theirs = (words.share(stopped_by(each)[1]) for each in (option, option.first_order()))
    return f"{text} By then {ours} {what}{f'; the first-order answer says {theirs}' * (ours != theirs)}."
