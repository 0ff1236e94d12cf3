"""The numbers of a run that can be moved to see where its choice flips."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from sodesk.core import limits
from sodesk.scenario.edits import Edit, moved, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Model, Scenario
from sodesk.scenario.runs.compile import CompiledRun
from sodesk.scenario.variables.finding import variables_in
from sodesk.scenario.variables.formulas import variables_of

START = "start"
TRIALS = "number of trials"
DOUBT = "degree of uncertainty"
GOES_ON = "probability of going on"
LONGEST = "probability of the longest run"
"""The ids of the inputs that are one to a run. Files save them."""

Role = Literal[
    "start", "trials", "doubt", "goes_on", "longest", "quit_at", "fall_at", "recover_at", "centre", "split", "reward", "variable"
]  # fmt: skip
_POSITIONS = ("start", "quit_at", "fall_at", "recover_at", "centre")
_MOST_DOUBT = 3.0
"""The largest factor on the beliefs' standard deviations that is tried."""
_WEIGHT_DECIMALS = 12


@dataclass(frozen=True)
class RunInput:
    id: str
    role: Role
    path: Path
    now: float
    owner: str = ""
    """The name of the utility, option or variable that it belongs to."""
    least: float = -limits.MAGNITUDE
    most: float = limits.MAGNITUDE

    @property
    def is_position(self) -> bool:
        return self.role in _POSITIONS

    @property
    def is_probability(self) -> bool:
        return self.role in ("goes_on", "longest")

    @property
    def sets_length(self) -> bool:
        return self.is_probability or self.role == "trials"

    def edit(self, scenario: Scenario, value: float) -> Edit:
        """It changes nothing but this number. In a table of lengths, the number of trials is the longest."""
        given = scenario.runs[str(self.path[1])].trials if self.role in ("trials", "longest") else None
        if not isinstance(given, dict):
            return put(self.path, value)
        longest = max(given, key=int)
        others = {trials: weight for trials, weight in given.items() if trials != longest}
        if self.role == "trials":
            return put(self.path, {**others, str(int(value)): given[longest]})
        weights = variables_of(scenario).numbers(list(others.values()), self.path)
        shares = (weights / weights.sum() * (1 - value)).round(_WEIGHT_DECIMALS)
        return put(self.path, {**dict(zip(others, shares.tolist(), strict=True)), longest: value})

    def move(self, scenario: Scenario, value: float) -> Edit:
        """As a drag would set it: where it is given as a variable, the variable moves."""
        edit = self.edit(scenario, value)
        return edit if isinstance(edit.value, dict) else moved(scenario, self.path, value)


def _of_the_length(scenario: Scenario, run: CompiledRun) -> Iterator[RunInput]:
    path = ("runs", run.name, "trials")
    given = run.model.trials
    if isinstance(given, dict):
        *shorter, longest = sorted(given, key=int)
        least = max(map(int, shorter), default=0) + 1
        yield RunInput(TRIALS, "trials", path, int(longest), least=least, most=limits.RUN_TRIALS)
        total = sum(weight for _, weight in run.length.weights)
        share = variables_of(scenario).number(given[longest], path) / total
        if share < 1:
            yield RunInput(LONGEST, "longest", path, share, least=0, most=1)
    else:
        yield RunInput(TRIALS, "trials", path, run.length.weights[0][0], least=1, most=limits.RUN_TRIALS)
    yield RunInput(GOES_ON, "goes_on", ("runs", run.name, "goes_on"), run.length.goes_on, least=0, most=1)


def _of_the_utilities(scenario: Scenario, run: CompiledRun) -> Iterator[RunInput]:
    for name in dict.fromkeys(filter(None, run.utility_names)):
        model = scenario.utilities[name]
        holder = model.cusp or model
        roles: tuple[Role, ...] = ("centre", "split") if model.cusp else ("fall_at", "recover_at")
        for role in roles:
            path = ("utilities", name, "cusp", role) if model.cusp else ("utilities", name, role)
            if (given := getattr(holder, role)) is not None:
                yield RunInput(
                    f"{role} of {name}", role, path, variables_of(scenario).number(given, path), name
                )


def _variables(scenario: Scenario, run: CompiledRun) -> list[RunInput]:
    """Those that the run, its beliefs or its utilities use, directly or through other variables."""
    models: list[Model] = [run.model, *(scenario.beliefs[option.belief] for option in run.model.options)]
    models += [scenario.utilities[name] for name in filter(None, run.utility_names)]
    variables = variables_of(scenario)
    used = variables.sources(name for model in models for name in variables_in(model))
    inputs = []
    for name in filter(used.__contains__, scenario.variables):
        with suppress(Fault):  # a variable called x, which no curve means
            inputs.append(
                RunInput(f"variable {name}", "variable", ("variables", name), variables[name], name)
            )
    return inputs


def inputs_of(scenario: Scenario, run: CompiledRun) -> dict[str, RunInput]:
    """By id."""
    path = ("runs", run.name)
    rules = run.options[0].rules
    spread = max((belief.most_spread for belief in run.believed if not belief.is_known), default=1)
    most_doubt = math.floor(min(spread, _MOST_DOUBT) * 10) / 10
    inputs = [
        RunInput(START, "start", (*path, "start"), rules.start),
        *_of_the_length(scenario, run),
        RunInput(DOUBT, "doubt", (*path, "doubt"), run.doubt, least=0, most=max(most_doubt, run.doubt)),
        *_of_the_utilities(scenario, run),
    ]
    if rules.quit:
        inputs.append(RunInput("quit_at", "quit_at", (*path, "quit_at"), rules.quit.at))
    inputs += [
        RunInput(f"reward of {label}", "reward", (*path, "options", i, "reward"), option.reward, label)
        for i, (label, option) in enumerate(zip(run.labels, run.options, strict=True))
        if option.reward
    ]
    return {each.id: each for each in inputs + _variables(scenario, run)}
