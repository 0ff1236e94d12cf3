"""Which of several beliefs is best on an outcome, an event or a payoff, and by how much."""

from dataclasses import dataclass, replace

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.marks import DASHED, Curve
from sodesk.drawing.scene import Scene, rounded_range
from sodesk.pages.beliefs.compare.choices import (
    MOST_CONTRASTED,
    CompareSettings,
    candidates,
    chosen_measure,
    chosen_rivals,
    measure_kinds,
)
from sodesk.pages.beliefs.compare.texts import MeasureTexts, ratio_text, texts_for
from sodesk.pages.charts.curves import Profile, bulk, density_scene
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.types import PageType
from sodesk.results.beliefs.comparison import (
    Comparison,
    Contrast,
    Measure,
    compare,
    contrast,
    interval_of,
)
from sodesk.scenario.models import Scenario

EACH = "Each belief"
DIFFERENCE = "The difference"
TABLE = "The comparison"
_SURE = 0.95
_PROBABLE = 0.75
_NEARLY_CERTAIN = 0.9999
"""A chance that rounds to 1 is still not said to be 100%."""
_DEVIATIONS = 4
"""Each side of a mean, in a picture."""
_KEY = "Shaded: 95% credible interval."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ComparePage(Page):
    measure: Measure
    offered: list[str]
    """The other beliefs that could be compared on it."""
    rivals: list[str]


@dataclass(frozen=True, eq=False)
class _Compared:
    """The first belief is the page's own, and the baseline of every difference and ratio."""

    names: list[str]
    comparison: Comparison
    texts: MeasureTexts

    def contrast(self, rival: int) -> Contrast:
        return contrast(self.comparison.distributions[rival], self.comparison.distributions[0])

    def headline(self) -> str:
        comparison = self.comparison
        names = [words.named(name) for name in self.names]
        chances = [chance.value for chance in comparison.chances]
        chance = max(chances)
        leader = chances.index(chance)
        is_known = all(each.low == each.high for each in comparison.distributions)
        word = "low" if comparison.seeks_lowest else "high"
        best = f"{word}{'er' if len(names) == 2 else 'est'} {self.texts.name}"
        if is_known and len(comparison.picks) > 1:
            return f"{words.listed(names[i] for i in comparison.picks)} have the same {self.texts.name}."
        if chance < _PROBABLE:
            which = f"whether {names[0]} or {names[1]}" if len(names) == 2 else f"which of the {len(names):,}"
            return f"It is not yet clear {which} has the {best}."
        has = f"{names[leader]} {'has' if chance >= _SURE else 'probably has'}"
        sure = "" if is_known else f" ({words.percent(min(chance, _NEARLY_CERTAIN))} sure)"
        if len(names) == 2:
            return f"{has} a {best} than {names[1 - leader]}{sure}."
        return f"Of the {len(names):,}, {has} the {best}{sure}."

    def terms(self) -> str:
        extreme = "lowest" if self.comparison.seeks_lowest else "highest"
        return (
            f"The best has the {extreme} {self.texts.name}. "
            f"A difference or a ratio is measured against {words.named(self.names[0])}."
        )

    def detail(self) -> str:
        comparison = self.comparison
        rival = comparison.best_rival
        pair = self.contrast(rival)
        ratio = ratio_text(pair)
        against = (
            f"Against {words.named(self.names[0])}, {words.named(self.names[rival])} differs by "
            f"{self.texts.difference(pair, with_unit=True)}{f', a ratio of {ratio}' if ratio else ''}."
        )
        picks = words.listed((words.named(self.names[i]) for i in comparison.picks), "or")
        loss = self.texts.loss(comparison.losses[comparison.picks[0]])
        return f"{against} Picking {picks} has the least expected loss: {self.texts.with_unit(loss)}."

    def table(self) -> Table:
        comparison = self.comparison
        headings = ["Belief", "Chance of being best", self.texts.titled("Expected loss")]
        chances = words.percents(comparison.chances)
        rows = [
            [name, chance, self.texts.loss(loss)]
            for name, chance, loss in zip(self.names, chances, comparison.losses, strict=True)
        ]
        if len(rows) <= MOST_CONTRASTED + 1:
            headings += [self.texts.titled("Difference"), "Ratio"]
            rows[0] += ["–", "–"]
            for i in range(1, len(rows)):
                rows[i] += [self.texts.difference(self.contrast(i)), ratio_text(self.contrast(i)) or "–"]
        return Table(headings, rows, coloured=True)

    def figures(self) -> Figures:
        comparison = self.comparison
        pair = self.contrast(comparison.best_rival)
        rival = words.named(self.names[comparison.best_rival])
        figures: dict[str, float | Estimate] = {}
        for name, chance in zip(self.names, comparison.chances, strict=True):
            figures[f"the chance that {words.named(name)} is best"] = chance
        figures[f"the difference for {rival}"] = pair.mean_difference
        figures[f"the lower 95% limit of the difference for {rival}"] = float(pair.difference_interval[0])
        figures[f"the upper 95% limit of the difference for {rival}"] = float(pair.difference_interval[1])
        if pair.ratio is not None:
            parts = ("the median", "the lower 95% limit", "the upper 95% limit")
            for part, value in zip(parts, pair.ratio.tolist(), strict=True):
                figures[f"{part} of the ratio for {rival}"] = value
        for name, loss in zip(self.names, comparison.losses, strict=True):
            figures[f"the expected loss of {words.named(name)}"] = loss
        return figures

    def _axis_title(self, title: str) -> str:
        return title if self.texts.is_percent else self.texts.titled(title)

    def each_scene(self) -> Scene:
        texts = self.texts
        rows = []
        for i, (name, each) in enumerate(zip(self.names, self.comparison.distributions, strict=True)):
            drawn = texts.drawn(each.table)  # it is there already, and quicker to draw
            rows.append(Row(name, texts.estimate(each), drawn, i, texts.axis_scale * interval_of(each)))
        ends = np.array([bulk(row.distribution, _DEVIATIONS) for row in rows])
        low, high = rounded_range(ends.min(), ends.max())
        if texts.is_percent:
            low = max(low, 0)
            high = min(high, 1)
        title = self._axis_title(f"true {texts.name}")
        return rows_scene(f"{self.names[0]} compared", rows, title, (low, high), percent=texts.is_percent)

    def difference_scene(self) -> Scene:
        texts = self.texts
        rival = self.comparison.best_rival
        pair = self.contrast(rival)
        drawn = texts.drawn(pair.difference)
        low, high = bulk(drawn, _DEVIATIONS)
        scene = density_scene(
            f"{self.names[0]} difference",
            Profile(drawn, *rounded_range(min(low, 0), max(high, 0))),
            rival,
            self._axis_title(f"{words.named(self.names[rival])} less {words.named(self.names[0])}"),
            texts.axis_scale * pair.difference_interval,
            texts.with_unit(texts.mean_difference(pair)),
            percent=texts.is_percent,
        )
        no_difference = Curve([0, 0], [0, scene.y.high], "soft", 1.4, DASHED, key="none")
        return replace(scene, y=replace(scene.y, title="")).plus(no_difference)


def make(scenario: Scenario, name: str, settings: CompareSettings) -> ComparePage:
    measure = chosen_measure(scenario, name, settings)
    offered = candidates(scenario, name, measure)
    names = [name, *chosen_rivals(scenario, name, offered, settings.rivals)]
    distributions = tuple(measure.distribution(scenario, each, name) for each in names)
    error = max(measure.error(scenario, each, name) for each in names)
    comparison = compare(distributions, settings.lowest, error)
    compared = _Compared(names, comparison, texts_for(measure, comparison))
    return ComparePage(
        verdict=f"{compared.headline()}\n{compared.detail()}",
        figures=compared.figures(),
        terms=compared.terms(),
        tables={TABLE: compared.table()},
        pictures={
            EACH: Picture(compared.each_scene, (510, 400), key=f"● mean. {_KEY}"),
            DIFFERENCE: Picture(compared.difference_scene, (338, 400), key=_KEY),
        },
        measure=measure,
        offered=offered,
        rivals=names[1:],
    )


COMPARE = PageType(
    "compare",
    "Compare",
    CompareSettings,
    make,
    about="Is it better than the others, and by how much?",
    method=(
        "The beliefs are taken as independent, each with its own posterior. The chance of being best integrates the "
        "product of the others' distribution functions (Myers 1992, eq. 13), with ties shared. The expected loss is the "
        "mean of the best (eq. 12) less its own. A difference is a convolution (eq. 16), and a ratio is that of the "
        "logarithms; a ratio is given by its median. Brackets hold 95% credible intervals. Nothing is sampled."
    ),
    applies=lambda scenario, name: bool(measure_kinds(scenario, name)),
)
