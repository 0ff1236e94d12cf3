"""How one option of a run unfolds, and simulations of it."""

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity, by_value
from sodesk.core.numbers import Estimate
from sodesk.core.runs import over_time
from sodesk.core.runs.distribution import RunDistribution
from sodesk.core.runs.length import Length
from sodesk.core.runs.option import Option
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.simulate import simulated_distribution

SAMPLE_PATHS = 6
SIMULATED_RUNS = 10_000

_RARE_LENGTH = 1e-3

stopping_of = by_identity(16)(over_time.stopping)


@by_identity(16)
def shown_option(option: Option) -> Option:
    """For a picture over time: without a long tail of lengths that `goes_on` makes rare."""
    return option.lasting(option.length.until(_RARE_LENGTH)) if option.uncertain_length else option


@by_identity(16)
def fan_of(option: Option) -> over_time.Fan:
    return over_time.fan(shown_option(option))


@by_identity(16)
def first_order_stopping_of(option: Option) -> over_time.Stopping:
    return over_time.stopping(option.first_order())


@by_identity(16)
def probability_of_ending_upper(option: Option) -> Estimate:
    distribution = option.distribution()
    return distribution.average(1.0 - distribution.cells.fallen, 1)


@by_identity(4)
def sample_paths_of(option: Option, seed: int) -> list[over_time.SamplePath]:
    return over_time.sample_paths(shown_option(option), SAMPLE_PATHS, seed)


@by_value(16)
def simulated_ends(rules: Rules, belief: Belief, length: Length | None, seed: int) -> RunDistribution:
    """It is cached by the rules' value, so that dragging a utility's curve does not simulate again."""
    return simulated_distribution(rules, belief, SIMULATED_RUNS, seed, length=length)
