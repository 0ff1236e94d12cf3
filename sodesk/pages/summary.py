"""A whole scenario in words: each item's verdict with its figures, and the notices."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext

from sodesk.core import limits
from sodesk.core.numbers import TooBigError
from sodesk.pages.catalogue import SECTIONS, kind_of
from sodesk.pages.types import why_not
from sodesk.results.figures import NoFigure
from sodesk.scenario.faults import Path, place
from sodesk.scenario.models import Scenario


def _items(scenario: Scenario) -> list[tuple[str, str]]:
    return [(section, name) for section in SECTIONS for name in scenario.section(section)]


def notices(scenario: Scenario, missing: Iterable[tuple[Path, Exception]] = ()) -> list[str]:
    """What a user should hear besides the results. `missing` has the items that lack a figure, and the reasons."""
    lines = list(scenario.notices)
    for section, name in _items(scenario):
        if of_item := kind_of(section).notices:
            lines += [f"{place((section, name))}: {notice}" for notice in of_item(scenario, name)]
    return lines + sorted({f"{place(path)}: {why_not(error)}" for path, error in missing})


def _printed_items(scenario: Scenario) -> list[tuple[str, str]]:
    """The section and the name of each item that has a block of its own in print."""
    is_crowded = len(scenario.beliefs) > limits.PRINTED_BELIEFS
    return [
        (section, name)
        for section, name in _items(scenario)
        if not (is_crowded and section == "beliefs") and kind_of(section).details
    ]


def _opening(scenario: Scenario) -> list[str]:
    """The blocks that come before the items'."""
    blocks = [scenario.title] if scenario.title else []
    if len(scenario.beliefs) > limits.PRINTED_BELIEFS:
        first = place(("beliefs", next(iter(scenario.beliefs))))
        blocks.append(
            f"The {len(scenario.beliefs):,} beliefs are too many to list. "
            f"--view {first} prints one, and --json all their figures."
        )
    return blocks


def _item_text(scenario: Scenario, section: str, name: str, trials: tuple[int, ...] | None) -> str:
    """`trials` are the sample sizes for EVSI; with None, there is the verdict alone."""
    kind = kind_of(section)
    lines = [place((section, name))]
    try:
        lines += [f"  {line}" for line in kind.verdict(scenario, name).splitlines()]
        if kind.details and trials is not None:
            lines += [f"    {line}" for line in kind.details(scenario, name, trials)]
    except (NoFigure, TooBigError) as error:
        lines.append(f"  This is {why_not(error)}.")
    return "\n".join(lines)


def blocks(
    scenario: Scenario,
    trials: tuple[int, ...] | None,
    working_on: Callable[[str], AbstractContextManager[object]] = nullcontext,
) -> Iterator[str]:
    """The paragraphs that `sodesk eval` prints, each computed only when it is asked for, within `working_on` its item."""
    yield from _opening(scenario)
    for section, name in _printed_items(scenario):
        with working_on(place((section, name))):
            text = _item_text(scenario, section, name, trials)
        yield text
    yield from notices(scenario)
