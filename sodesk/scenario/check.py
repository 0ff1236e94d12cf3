"""Find every fault of a scenario.

The larger kinds' compilers are imported where they are used, since their mathematics is slow to load.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from sodesk.core import progress
from sodesk.core.numbers import TooBigError
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.faults import Fault
from sodesk.scenario.groups.compile import compile_group
from sodesk.scenario.lessons.steps import compile_lesson
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities.compile import compile_utility
from sodesk.scenario.variables.chances import Chance, check_chance
from sodesk.scenario.variables.formulas import names_used, variables_of


def _check_amount(scenario: Scenario, name: str) -> None:
    from sodesk.scenario.amounts.compile import compile_amount

    compile_amount(scenario, name)


def _check_correlation(scenario: Scenario, name: str) -> None:
    from sodesk.scenario.amounts.compile import compile_correlation

    compile_correlation(scenario, name)


def _check_tree(scenario: Scenario, name: str) -> None:
    from sodesk.scenario.trees.compile import compile_tree

    tree = compile_tree(scenario, name)
    with suppress(TooBigError):  # not a fault: its figures say so
        if tree.uncertainty:
            _ = tree.amount_unfolding
        elif tree.model.utility is not None or tree.layout.hides:
            _ = tree.problem


def _check_search(scenario: Scenario, name: str) -> None:
    from sodesk.scenario.searches.compile import compile_search

    compile_search(scenario, name)


def _check_run(scenario: Scenario, name: str, *, every_end: bool = False) -> None:
    from sodesk.scenario.runs.compile import compile_run

    run = compile_run(scenario, name)
    if every_end:
        run.check_ends()


def _check_plan(scenario: Scenario, name: str) -> None:
    from sodesk.scenario.plans.compile import compile_plan

    plan = compile_plan(scenario, name)
    _ = plan.watched, plan.candidates


_CHECKS: dict[str, Callable[[Scenario, str], object]] = {
    "beliefs": compile_belief,
    "groups": compile_group,
    "amounts": _check_amount,
    "correlations": _check_correlation,
    "utilities": compile_utility,
    "trees": _check_tree,
    "searches": _check_search,
    "runs": _check_run,
    "plans": _check_plan,
    "lessons": compile_lesson,
}


def fault_of(scenario: Scenario, section: str, name: str) -> Fault | None:
    """What blocks an item. It may lie in something that the item uses."""
    progress.checkpoint()
    try:
        _CHECKS[section](scenario, name)
    except Fault as fault:
        return fault
    return None


def own_faults(scenario: Scenario) -> Iterator[Fault]:
    """Those that belong to no item."""
    try:
        scenario.check_keys(())
    except Fault as fault:
        yield fault
    yield from variables_of(scenario).faults
    for name, given in scenario.variables.items():
        try:
            for used in sorted(names_used(given)):
                if isinstance(used, Chance):
                    check_chance(scenario, used, ("variables", name))
        except Fault as fault:
            yield fault


def faults(scenario: Scenario) -> Iterator[Fault]:
    yield from own_faults(scenario)
    for section in _CHECKS:
        for name in scenario.section(section):
            if fault := fault_of(scenario, section, name):
                yield fault


def faults_by_address(scenario: Scenario, leave_out: str | None = None) -> dict[str, Fault | None]:
    """What blocks each item, but that at the address `leave_out`. The empty address is the scenario's own."""
    found = {"": next(own_faults(scenario), None)}
    for section in _CHECKS:
        for name in scenario.section(section):
            address = f"{section}.{name}"
            if address != leave_out:
                found[address] = fault_of(scenario, section, name)
    return found


def all_faults(scenario: Scenario) -> Iterator[Fault]:
    """Also those that show only when every end of every run is worked out, which may take seconds."""
    yield from faults(scenario)
    for name in scenario.runs:
        try:
            _check_run(scenario, name, every_end=True)
        except Fault as fault:
            yield fault
