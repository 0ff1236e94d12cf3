"""What a tree's inputs are called, and the range of each."""

from collections.abc import Mapping
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.sensitivity.response import Range
from sodesk.pages.information.subjects import where
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.scenario.trees.events.joint import events_of


class NamedInput(NamedTuple):
    input: Input
    titles: list[str]
    """Its own, and then those that it had at each of its nodes. So a saved view finds it after a link or an unlink."""

    @property
    def title(self) -> str:
        return self.titles[0]

    def typed_range(self, ranges: Mapping[str, object]) -> Range | None:
        """The one that a view has saved for it, if that makes sense."""
        for title in self.titles:
            match ranges.get(title):
                case [float(low) | int(low), float(high) | int(high)]:
                    if -limits.MAGNITUDE < low < high < limits.MAGNITUDE:
                        return low, high
        return None


def named(sweep: Sweep, each: Input) -> NamedInput:
    if each.source == "variable":
        return NamedInput(each, [each.name])
    probability = f"P({each.outcome})"
    if each.source == "belief":
        return NamedInput(each, [f"{probability} in {each.name}"])
    event = sweep.events[each.name]
    places = [where(events_of(sweep.tree), event), *(f"at {node}" for node in event.nodes)]
    return NamedInput(each, [f"{probability} {place}" for place in places])


def title_of(sweep: Sweep, each: Input) -> str:
    return named(sweep, each).title
