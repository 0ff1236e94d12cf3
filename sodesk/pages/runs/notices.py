"""What a user should hear about a run, besides its results. The notices have no full stops."""

from contextlib import suppress

from sodesk.core.numbers import TooBigError
from sodesk.pages.precision import flat_notice, halted_notice
from sodesk.pages.runs.measures import unit_of
from sodesk.results.runs.run import analyse_run
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario


def _halted_notice(scenario: Scenario, name: str) -> str | None:
    """If some option is ruined before its first trial."""
    analysis = analyse_run(scenario, name)
    for option in analysis.run.options:
        rules = option.rules
        if rules.catastrophe.halted(rules.standing):
            return halted_notice(rules.start, unit_of(analysis))
    return None


def precision_notice(scenario: Scenario, name: str) -> str | None:
    """If the utility is too flat for floating point to tell the likely ends apart."""
    with suppress(TooBigError, Fault):  # the run's figures say so
        analysis = analyse_run(scenario, name)
        return flat_notice(analysis.blurred_positions, unit_of(analysis))
    return None


def notices(scenario: Scenario, name: str) -> list[str]:
    return list(filter(None, [_halted_notice(scenario, name), precision_notice(scenario, name)]))
