"""A whole scenario in words: each item's verdict with its figures, and the notices."""

from collections.abc import Iterable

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


def scenario_text(scenario: Scenario, trials: tuple[int, ...] | None) -> str:
    """As `sodesk eval` prints it. `trials` are the sample sizes for EVSI; with None, there are verdicts alone."""
    blocks = [scenario.title] if scenario.title else []
    for section, name in _items(scenario):
        kind = kind_of(section)
        if kind.details is None:
            continue
        lines = [place((section, name))]
        try:
            lines += [f"  {line}" for line in kind.verdict(scenario, name).splitlines()]
            if trials is not None:
                lines += [f"    {line}" for line in kind.details(scenario, name, trials)]
        except (NoFigure, TooBigError) as error:
            lines.append(f"  This is {why_not(error)}.")
        blocks.append("\n".join(lines))
    return "\n\n".join([*blocks, *notices(scenario)])
