"""What whole policies are called, and their table."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Estimate
from sodesk.pages.page import Table
from sodesk.pages.trees.flipped import Flipped
from sodesk.pages.trees.policy_text import PolicyLine, policy_lines
from sodesk.results.trees.cost_effect import CostEffect
from sodesk.units import Unit

_MOST_STEPS = 30
_LONGEST_NAME = 14


class Named(NamedTuple):
    option: str
    """The root's option that it takes. It is empty if the root is chance."""
    steps: str
    """Its later choices."""
    number: str
    """As "#2". Policies are numbered only where their options would not do for short names."""

    @property
    def name(self) -> str:
        return f"{self.number} {self.option}".strip()

    @property
    def short(self) -> str:
        return self.number or self.option

    @property
    def in_full(self) -> str:
        return f"{self.name}{'; ' if self.option else ' '}{self.steps}" if self.steps else self.name


def _in_words(lines: Sequence[PolicyLine]) -> str:
    """Steps that depend on an earlier one follow it in brackets."""
    starts = [i for i, line in enumerate(lines) if line.depth == lines[0].depth]
    steps = []
    for start, end in pairwise([*starts, len(lines)]):
        later = _in_words(lines[start + 1 : end])
        steps.append(f"{lines[start].text} ({later})" if later else lines[start].text)
    return "; ".join(steps)


@by_identity(4)
def names_of(analysis: CostEffect) -> list[Named]:
    tree = analysis.tree
    options = [tree.labels[analysis.option_of(each)] if tree.decides else "" for each in analysis.policies]
    are_short_names = len(set(options)) == len(options) and all(
        0 < len(each) <= _LONGEST_NAME for each in options
    )
    names = []
    for number, (option, policy) in enumerate(zip(options, analysis.policies, strict=True), start=1):
        lines = policy_lines(Flipped(tree, analysis.space.chosen(policy)), _MOST_STEPS)
        steps = _in_words(lines[1:] if tree.decides else lines)
        if len(lines) == _MOST_STEPS:
            steps += "; …"
        names.append(Named(option, steps, "" if are_short_names else f"#{number}"))
    return names


def _standing(analysis: CostEffect, policy: int, unit: Unit) -> str:
    status, others = analysis.comparison.ranking.standings[policy]
    names = [names_of(analysis)[other].short for other in others]
    if status == "dominated":
        return f"dominated by {names[0]}"
    if status == "extended":
        return f"beaten by a mix: {names[0]}, {names[1]}"
    return unit.figure(analysis.comparison.icers[policy]) if others else "cheapest"


def _extras(analysis: CostEffect, units: Sequence[Unit]) -> list[list[str]]:
    """The columns of extra cost and extra effect, over the policy before on the frontier."""
    comparison = analysis.comparison
    extras = {
        each: comparison.extra(each, comparison.ranking.standings[each].others[0])
        for each in comparison.icers
    }
    return [
        [
            unit.number(extras[each][side].value) if each in extras else ""
            for each in range(len(analysis.policies))
        ]
        for side, unit in enumerate(units)
    ]


def policies_table(
    analysis: CostEffect, units: Sequence[Unit], best: Sequence[int], shares: Sequence[Estimate] | None
) -> Table:
    """`units` are those of the cost and of the effect."""
    names = names_of(analysis)
    units = list(map(Unit.within, units, analysis.comparison.sampled_errors))
    cost, effect = analysis.pair
    columns = [
        ("Policy", [f"✓ {each.in_full}" if i in best else each.in_full for i, each in enumerate(names)])
    ]
    totals = [unit.numbers(points) for unit, points in zip(units, analysis.comparison.points, strict=True)]
    columns += zip([f"Mean {cost}", f"Mean {effect}"], totals, strict=True)
    columns += zip(["Extra cost", "Extra effect"], _extras(analysis, units), strict=True)
    columns.append(("ICER", [_standing(analysis, i, units[0]) for i in range(len(names))]))
    if shares:
        columns.append(("Chance of being best", [words.percent(each.value) for each in shares]))
    rows = zip(*(cells for _, cells in columns), strict=True)
    return Table([heading for heading, _ in columns], [list(row) for row in rows], coloured=True)
