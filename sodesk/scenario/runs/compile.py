"""Compile a run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity
from sodesk.core.numbers import TooBigError
from sodesk.core.runs.distribution import RunDistribution
from sodesk.core.runs.length import Length
from sodesk.core.runs.option import Option, OutOfRangeError, VastMeanError, useful_length
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.switching import Play, Policy, switching
from sodesk.core.utilities.utility import Catastrophe, NotFiniteError, Threshold, Utility
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, by_outcome, compile_belief
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.utilities.compile import named_utility, not_finite
from sodesk.scenario.variables.formulas import Variables, variables_of

_POSITION = Utility()
_OPTIONS_IN_FULL = 4
"""A run of more options shares out the work that so many may take."""


@dataclass(frozen=True, eq=False)
class CompiledRun:
    """A run's options, with the distributions and the plays that have been worked out for them."""

    name: str
    model: models.Run
    options: list[Option]
    believed: list[Belief]
    """By option, before `doubt` is applied."""
    doubt: float
    """The factor on the beliefs' standard deviations."""
    length: Length
    """As it is given. The options' own may lack a negligible tail."""
    _distributions: dict[int, RunDistribution] = field(default_factory=dict)
    _plays: dict[Policy, Play] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return [option.label for option in self.model.options]

    @property
    def utility_names(self) -> list[str | None]:
        return [option.utility or self.model.utility for option in self.model.options]

    @contextmanager
    def naming_faults(self, option: int) -> Iterator[None]:
        """Turn what the mathematics raises about an option into a Fault at the place that causes it."""
        try:
            yield
        except NotFiniteError as error:
            raise not_finite(self.utility_names[option] or "", error.position, ("runs", self.name)) from None
        except OutOfRangeError as error:
            cause = (
                f"the total can grow beyond {limits.POSITION:g}; use fewer trials, or a total to quit at"
                if error.grows
                else "the total can shrink too near to 0 to be held; use fewer trials"
            )
            raise Fault(("runs", self.name, "trials"), cause) from None
        except VastMeanError:
            raise Fault(
                ("runs", self.name, "options", option),
                f"its expected utility is not finite, or is beyond {limits.POSITION:g} in size",
            ) from None

    @property
    def catastrophe(self) -> Catastrophe:
        """The one catastrophe among the options' utilities. If they have several, none."""
        found = {option.rules.catastrophe for option in self.options if option.rules.catastrophe.fall}
        return found.pop() if len(found) == 1 else Catastrophe()

    def distribution(self, option: int) -> RunDistribution:
        """Of the option's ends, if the true probabilities stay the same all run."""
        if option not in self._distributions:
            with self.naming_faults(option):
                distribution = self.options[option].distribution()
                self.options[option].checked_utilities(distribution)
            self._distributions[option] = distribution
        return self._distributions[option]

    def switching(self, policy: Policy = "best") -> Play:
        if policy not in self._plays:
            with self.naming_faults(0):
                self._plays[policy] = switching(self.options, policy)
        return self._plays[policy]

    def _check_option(self, index: int) -> None:
        option = self.options[index]
        if option.utility.is_position and not option.rules.may_leave_range:
            return
        self.distribution(index)
        # Mixing the components afresh for each trial may reach new ends.
        if option.belief.is_discrete and not option.belief.is_known:
            with self.naming_faults(index):
                option.utilities(option.first_order().distribution().cells)

    def check_ends(self) -> None:
        """Raise a Fault if the run can end where its utility is not finite. Being too big is no fault."""
        for index in range(len(self.options)):
            with suppress(TooBigError):
                self._check_option(index)
        if self.model.switching and not self.options[0].utility.is_position:
            with suppress(TooBigError):
                self.switching()


def _utility(scenario: models.Scenario, name: str | None, default: Utility, owner: Path) -> Utility:
    return default if name is None else named_utility(scenario, name, (*owner, "utility"))


def compile_run(scenario: models.Scenario, name: str) -> CompiledRun:
    """Raises a Fault. It is quick, since it looks only at the extreme ends: see `CompiledRun.check_ends`."""
    model = scenario.runs[name]
    path = ("runs", name)
    model.check_keys(path)
    if not 1 <= len(model.options) <= limits.RUN_OPTIONS:
        raise Fault((*path, "options"), f"a run needs from 1 to {limits.RUN_OPTIONS} options")
    shared = _utility(scenario, model.utility, _POSITION, path)
    beliefs = []
    utilities = []
    for i, option in enumerate(model.options):
        at = (*path, "options", i)
        option.check_keys(at)
        if not option.label:
            raise Fault(at, "an option needs a label")
        if option.belief not in scenario.beliefs:
            raise Fault((*at, "belief"), unknown("belief", option.belief, scenario.beliefs))
        beliefs.append(compile_belief(scenario, option.belief))
        utilities.append(_utility(scenario, option.utility, shared, at))
    repeated = first_repeat(option.label for option in model.options)
    if repeated is not None:
        raise Fault((*path, "options"), f"two options have the label {quote(repeated)}")
    if model.switching and len(set(utilities)) > 1:
        raise Fault((*path, "switching"), "switching needs all the options to have one utility")
    return _compile(name, model, variables_of(scenario), tuple(beliefs), tuple(utilities))


def _values(
    option: models.Option, belief: CompiledBelief, variables: Variables, path: Path
) -> tuple[float, ...]:
    values = belief.values
    if option.values is not None:
        values = by_outcome(option.values, len(belief.outcomes), variables, (*path, "values"))
    if values is None:
        raise Fault(
            path,
            f"{quote(option.label)} needs payoffs (values), since the belief {quote(belief.name)} has none",
        )
    return tuple(values.tolist())


def _stops(option: models.Option, belief: CompiledBelief, path: Path) -> tuple[bool, ...]:
    for outcome in option.stop_on:
        if outcome not in belief.outcomes:
            raise Fault((*path, "stop_on"), unknown("outcome", outcome, belief.outcomes))
    return tuple(outcome in option.stop_on for outcome in belief.outcomes)


def count_of_trials(given: float | str, variables: Variables, path: Path) -> int:
    trials = variables.number(given, path)
    if not 0 <= trials <= limits.RUN_TRIALS or trials % 1:
        raise Fault(
            path, f"the trials must be a whole number from 0 to {limits.RUN_TRIALS:,}, not {trials:,.15g}"
        )
    return int(trials)


def _weighted_lengths(
    given: Mapping[str, float | str], variables: Variables, path: Path
) -> tuple[tuple[int, float], ...]:
    """Those that have any weight."""
    lengths = []
    for key, given_weight in given.items():
        at = (*path, key)
        if not key.isdecimal():
            raise Fault(at, f"a length must be a whole number of trials, not {quote(key)}")
        trials = count_of_trials(float(key), variables, at)
        weight = variables.number(given_weight, at)
        if weight < 0:
            raise Fault(at, f"the weight of a length cannot be negative, but is {weight:g}")
        if weight:
            lengths.append((trials, weight))
    if not lengths:
        raise Fault(path, "no length has any weight; give at least one a weight above 0")
    return tuple(lengths)


def run_length(model: models.Run, variables: Variables, path: Path) -> Length:
    if model.trials is None:
        raise Fault(path, "a run needs its number of trials")
    goes_on = variables.number(model.goes_on, (*path, "goes_on"))
    if not 0 <= goes_on <= 1:
        raise Fault((*path, "goes_on"), f"the probability of going on must be from 0 to 1, not {goes_on:g}")
    if isinstance(model.trials, dict):
        return Length(_weighted_lengths(model.trials, variables, (*path, "trials")), goes_on)
    return Length(((count_of_trials(model.trials, variables, (*path, "trials")), 1.0),), goes_on)


@by_identity(16)
def _compile(
    name: str,
    model: models.Run,
    variables: Variables,
    beliefs: tuple[CompiledBelief, ...],
    utilities: tuple[Utility, ...],
) -> CompiledRun:
    path = ("runs", name)
    length = run_length(model, variables, path)
    switch_cost = variables.number(model.switch_cost, (*path, "switch_cost"))
    if switch_cost < 0:
        raise Fault((*path, "switch_cost"), "the cost of switching cannot be negative")
    start = variables.number(model.start, (*path, "start"))
    doubt = variables.number(model.doubt, (*path, "doubt"))
    if doubt < 0:
        raise Fault((*path, "doubt"), "the uncertainty cannot be negative")
    quit = None
    if model.quit_at is not None:
        quit = Threshold(variables.number(model.quit_at, (*path, "quit_at")), 1)
    # One for each belief, since the options that hold the same one share its true probabilities.
    doubted = {belief: belief.belief.spread(doubt) for belief in beliefs}
    options = []
    for i, (option, belief, utility) in enumerate(zip(model.options, beliefs, utilities, strict=True)):
        at = (*path, "options", i)
        rules = Rules(
            trials=length.longest,
            values=_values(option, belief, variables, at),
            stops=_stops(option, belief, at),
            start=start,
            starts_lower=model.starts_on == "lower",
            multiply=model.steps == "multiply",
            quit=quit,
            catastrophe=utility.catastrophe,
        )
        options.append(
            Option(
                rules,
                doubted[belief],
                utility,
                uncertain_length=None if length.is_fixed else length,
                scores_each=model.score == "each",
                reward=variables.number(option.reward, (*at, "reward")),
                switch_cost=switch_cost,
                effort=min(_OPTIONS_IN_FULL / len(beliefs), 1.0),
            )
        )
    run = CompiledRun(name, model, options, [belief.belief for belief in beliefs], doubt, length)
    for i, each in enumerate(options):
        with run.naming_faults(i):
            _ = each.extreme_utilities  # a quick first look for a curve that is not finite
    with suppress(NotFiniteError):  # at an earlier end, which `check_ends` will name
        useful = useful_length(options)
        if useful.longest < length.longest:
            return replace(run, options=[option.lasting(useful) for option in options])
    return run
