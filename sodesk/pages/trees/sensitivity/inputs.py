"""What a tree's inputs are called, and the range of each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Estimate
from sodesk.core.progress import checkpoint
from sodesk.core.sensitivity.response import Range
from sodesk.drawing.scene import Axis
from sodesk.pages.information.amounts import amount_texts
from sodesk.pages.information.subjects import placed
from sodesk.pages.trees.payoff_text import unit_of
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.scenario.trees.events.joint import Event, Events, events_of
from sodesk.scenario.trees.names import at_node
from sodesk.units import NO_UNIT, Unit

_DIGITS_TRIED = range(3, 13)


def _percentages(probabilities: Sequence[float]) -> list[str]:
    """With three digits, or as many as tell them apart. However rare, none gets an exponent."""
    for digits in _DIGITS_TRIED:
        texts = [
            np.format_float_positional(100 * p, digits, fractional=False, trim="-") for p in probabilities
        ]
        if len(set(texts)) == len(set(probabilities)):
            break
    return [f"{text}%" for text in texts]


class NamedInput(NamedTuple):
    input: Input
    titles: list[str]
    """What a view saves, and then what it had at each of its nodes. So a saved view finds it after a link or an unlink."""
    name: str
    """What is shown, as "probability of “Sun”"."""
    unit: Unit

    @property
    def title(self) -> str:
        return self.titles[0]

    @property
    def phrase(self) -> str:
        """For a sentence."""
        return self.name if self.input.source in ("variable", "amount") else f"the {self.name}"

    def is_called(self, title: str) -> bool:
        return title == self.name or title in self.titles

    def axis(self, low: float, high: float) -> Axis:
        return Axis(low, high, self.name, unit=self.unit, percent=self.input.is_probability)

    def texts(self, settings: Sequence[float]) -> list[str]:
        """Some of its settings, with the digits that tell them apart."""
        if self.input.is_probability:
            return _percentages(settings)
        return amount_texts(self.unit, settings)

    def figure(self, setting: Estimate) -> str:
        """A setting with its ±."""
        return Unit("%").figure(setting * 100) if self.input.is_probability else self.unit.figure(setting)

    def typed_range(self, ranges: Mapping[str, object]) -> Range | None:
        """The one that a view has saved for it, if that makes sense."""
        for title in [*self.titles, self.name]:
            match ranges.get(title):
                case [float(low) | int(low), float(high) | int(high)]:
                    if -limits.MAGNITUDE < low < high < limits.MAGNITUDE:
                        return low, high
        return None


Names = Mapping[Input, NamedInput]


def _saved_places(events: Events, event: Event) -> list[str]:
    """Released views hold these words, with the nodes' keys."""
    first, *others = event.nodes
    each_node = [f"at {node}" for node in event.nodes]
    if not others:
        return each_node
    if len(event.nodes) == events.count_alike(event):
        return [f"at all {len(event.nodes)} nodes", *each_node]
    return [f"at {first} and {len(others)} more", *each_node]


@by_identity(2)
def _outcome_counts(sweep: Sweep) -> Counter[str]:
    """By label, how many beliefs and events have such an outcome."""
    tree = sweep.tree
    beliefs = tree.uncertainty.beliefs if tree.uncertainty else tree.beliefs
    labels: list[Sequence[str]] = [compiled.outcomes for compiled in beliefs.values()]
    labels += [event.labels for event in sweep.events.values()]
    return Counter(label for each in labels for label in each)


def _named(sweep: Sweep, each: Input) -> NamedInput:
    checkpoint()
    model = sweep.tree.model
    outcome = words.named(each.outcome)
    match each.source:
        case "variable":
            return NamedInput(each, [each.name], each.name, NO_UNIT)
        case "payoff":
            place = "" if each.name == model.root else f" {at_node(model, each.name)}"
            noun = each.criterion or "payoff"
            unit = unit_of(model, each.criterion) if each.criterion else Unit(model.unit)
            return NamedInput(
                each, [f"{noun} of {each.outcome} at {each.name}"], f"{noun} of {outcome}{place}", unit
            )
        case "amount":
            amount = sweep.scenario.amounts[each.name]
            return NamedInput(each, [each.name], each.name, Unit(amount.unit))
        case "belief" | "truth":
            name = f"{'true ' if each.distribution else ''}probability of {outcome}"
            if _outcome_counts(sweep)[each.outcome] > 1:
                name += f" in {words.named(each.name)}"
            return NamedInput(each, [f"P({each.outcome}) in {each.name}"], name, NO_UNIT)
        case "event":
            events = events_of(sweep.tree)
            event = sweep.events[each.name]
            titles = [f"P({each.outcome}) {place}" for place in _saved_places(events, event)]
            return NamedInput(
                each, titles, placed(f"probability of {outcome}", model, events, event), NO_UNIT
            )


@by_identity(2)
def names_of(sweep: Sweep) -> Names:
    """Of every input: variables, probabilities, and then payoffs. Those that would read alike are numbered."""
    names = {}
    seen: Counter[str] = Counter()
    for each in [*sweep.inputs, *sweep.payoffs]:
        named = _named(sweep, each)
        seen[named.name] += 1
        count = seen[named.name]
        names[each] = named._replace(name=f"{named.name} ({count})") if count > 1 else named
    return names
