"""Each option's expected utility as some inputs of a run move.

Starts, lengths and degrees of uncertainty are worked out in batches, from one table. Any other input needs the run to
be compiled afresh for each of its values.
"""

import itertools
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats, TooBigError
from sodesk.core.progress import report
from sodesk.core.runs.preference import Batch
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import CompiledRun, compile_run, run_length
from sodesk.scenario.runs.inputs import RunInput, inputs_of
from sodesk.scenario.variables.formulas import variables_of

_OVERHEAD = 100_000
_CELL_COST = 30
_SAMPLING_COST = 1e8
"""In states of a walk: of one option however small, of listing one of its ends, and of simulating it."""
_POOLED_COST = 0.125
"""The same for pooling its states, as a multiple of the square of its trials."""


class Line(NamedTuple):
    """Values of an input, in rising order."""

    input: RunInput
    values: Floats

    @property
    def is_batched(self) -> bool:
        return is_batched(self.input)


def is_batched(each: RunInput) -> bool:
    return each.sets_length or each.role in ("start", "doubt")


class Worths(NamedTuple):
    """Both arrays are by option, and then by each line's value."""

    value: Floats
    """NaN where the run has a fault, or is too big."""
    error: Floats
    """That of rounding, and that of any sampling."""
    sampled: bool = False


def _batch_order(line: Line) -> int:
    """A batch's axes are by [belief, length, start]."""
    return {"doubt": 0, "start": 2}.get(line.input.role, 1)


class Sweep:
    def __init__(self, scenario: Scenario, name: str) -> None:
        self.scenario = scenario
        self.name = name
        self.analysis: RunAnalysis = analyse_run(scenario, name)
        self.inputs = inputs_of(scenario, self.analysis.run)

    @cached_property
    def is_sampled(self) -> bool:
        """Whether the run as it stands is."""
        return any(ending.distribution.sampled for ending in self.analysis.udp)

    @cached_property
    def cost(self) -> float:
        """Of working out the run once, in states of a walk."""
        total = 0.0
        for ending in self.analysis.udp:
            option = ending.option
            trials = option.rules.trials
            cells = len(ending.distribution.probability)
            if ending.distribution.sampled:
                total += _SAMPLING_COST
            elif option.is_pooled:
                total += _OVERHEAD + cells * _CELL_COST + trials**2 * _POOLED_COST
            else:
                walked = 0 if option.uncertain_length else trials
                if option.scores_each:
                    walked = trials * _CELL_COST // 2
                total += _OVERHEAD + cells * (walked + _CELL_COST)
        return total

    @staticmethod
    def _set(scenario: Scenario, lines: Sequence[Line], values: Sequence[float]) -> Scenario:
        for line, value in zip(lines, values, strict=True):
            scenario = apply(scenario, [line.input.edit(scenario, float(value))])
        return scenario

    def _batches(self, scenario: Scenario, lines: Sequence[Line]) -> list[Batch]:
        """By option, for lines that are all batched."""
        run = compile_run(scenario, self.name)
        values = {line.input.role: line.values for line in lines}
        of_length = [line for line in lines if line.input.sets_length]
        lengths = [run.options[0].length]
        if of_length:
            settings = itertools.product(*(line.values for line in of_length))
            models = [self._set(scenario, of_length, setting).runs[self.name] for setting in settings]
            lengths = [run_length(model, variables_of(scenario), ("runs", self.name)) for model in models]
        starts = values.get("start", np.array([run.options[0].rules.start]))
        return [
            Batch(option, [*map(believed.spread, values["doubt"])] if "doubt" in values else [option.belief], lengths, starts)
            for option, believed in zip(run.options, run.believed, strict=True)
        ]  # fmt: skip

    def fits_exactly(self, lines: Sequence[Line]) -> bool:
        """Whether those of the lines that are batched can be worked out from tables."""
        batched = [line for line in lines if line.is_batched]
        return bool(batched) and all(batch.fits_exactly for batch in self._batches(self.scenario, batched))

    def can_be_sampled(self, lines: Sequence[Line]) -> bool:
        """Whether one simulation can serve all their values."""
        return (
            all(line.is_batched for line in lines) and self._batches(self.scenario, lines)[0].can_be_sampled
        )

    def in_batch(self, lines: Sequence[Line], scenario: Scenario, *, exactly: bool) -> Worths:
        found = [batch.expected_utilities(exactly=exactly) for batch in self._batches(scenario, lines)]
        order = np.argsort([_batch_order(line) for line in lines], kind="stable")
        shape = (len(found), *(len(lines[i].values) for i in order))
        value, error = (
            np.reshape(part, shape).transpose(0, *np.argsort(order) + 1) for part in zip(*found, strict=True)
        )
        return Worths(value, error, not exactly)

    def _alone(self, run: CompiledRun) -> Worths:
        utilities = []
        roundings = np.zeros(len(run.options))
        for i, own in enumerate(run.options):
            option = replace(own, is_for_means=True)
            with run.naming_faults(i):
                distribution = option.distribution()
                utilities.append(option.expected_utility(distribution))
            roundings[i] = option.rounding(distribution)
        return Worths(
            np.array([utility.value for utility in utilities]),
            roundings + [utility.error for utility in utilities],
            any(utility.sampled for utility in utilities),
        )

    def one_by_one(self, lines: Sequence[Line], batched: Sequence[Line] = ()) -> Worths:
        """For each setting of `lines`, the run alone or an exact batch. The axes of `batched` come last."""
        shape = tuple(len(line.values) for line in lines)
        value = np.full((len(self.analysis.labels), *shape, *(len(line.values) for line in batched)), np.nan)
        error = np.zeros_like(value)
        sampled = False
        for done, place in enumerate(np.ndindex(shape)):
            report(done / math.prod(shape))
            setting = [line.values[i] for line, i in zip(lines, place, strict=True)]
            with suppress(Fault, TooBigError):
                scenario = self._set(self.scenario, lines, setting)
                if batched:
                    found = self.in_batch(batched, scenario, exactly=True)
                else:
                    found = self._alone(compile_run(scenario, self.name))
                value[:, *place] = found.value
                error[:, *place] = found.error
                sampled |= found.sampled
        return Worths(value, error, sampled)
