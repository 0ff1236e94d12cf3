"""What a user should hear about a run, besides its results. The notices have no full stops."""

from contextlib import suppress

from sodesk.core.numbers import TooBigError
from sodesk.pages.precision import flat_notice, halted_notice
from sodesk.pages.runs.measures import unit_of
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario


def unplayed_notice(analysis: RunAnalysis) -> str | None:
    """If some option is ruined or given up before its first trial. A total to quit at is easily taken for a floor."""
    unit = unit_of(analysis)
    for option in analysis.run.options:
        rules = option.rules
        if rules.catastrophe.halted(rules.standing):
            return halted_notice(rules.start, unit)
        if rules.quit and rules.quits_at(rules.start):
            return (
                f"it quits at {unit.given(rules.quit.at)} or more, so nothing is played; "
                "to stop at a loss, use a utility with ruin"
            )
    return None


def precision_notice(scenario: Scenario, name: str) -> str | None:
    """If the utility is too flat for floating point to tell the likely ends apart."""
    with suppress(TooBigError, Fault):  # the run's figures say so
        analysis = analyse_run(scenario, name)
        return flat_notice(analysis.blurred_positions, unit_of(analysis))
    return None


def notices(scenario: Scenario, name: str) -> list[str]:
    found = [unplayed_notice(analyse_run(scenario, name)), precision_notice(scenario, name)]
    return list(filter(None, found))
