"""The page "Outcome": where each option ends, under the utility that judges it."""

from dataclasses import dataclass, replace
from functools import cache

from pydantic import InstanceOf

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Axis, Scene
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.runs.advice import ranking, verdict
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.histograms import UTILITY_AXIS_ROOM, endings_scene
from sodesk.pages.runs.measures import catastrophe_name, texts_of, unit_of
from sodesk.pages.runs.options import OptionSettings
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import (
    UTILITY_KEY,
    UTILITY_PICTURE,
    height_axis,
    standing_marks,
    utility_scene,
)
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario
from sodesk.units import NO_UNIT, Unit

ENDINGS_PICTURE = "Where each option ends"
OPTIONS_TABLE = "The options"


class OutcomeSettings(OptionSettings):
    simulation: int = 0
    """The seed of the simulated runs that are shown as dots, or 0 for none."""
    certain: bool = False
    """Whether the table treats the estimates as certain."""
    held_positions: InstanceOf[Axis] | None = None
    held_height: InstanceOf[Axis] | None = None
    """The axes of positions and of utilities, while a drag holds them still."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OutcomePage(Page):
    name: str
    utility_name: str | None
    """Of the utility that is drawn, which is that of the chosen option."""
    is_uncertain: bool
    """Whether treating the estimates as certain can change anything."""


def _figures(analysis: RunAnalysis) -> Figures:
    measure = "expected utility" if analysis.has_utility else "expected value"
    figures: dict[str, float | Estimate] = {
        f"the {measure} of {words.named(analysis.labels[i])}": analysis.udp[i].utility
        for i in ranking(analysis)
    }
    figures["the start"] = analysis.rules.start
    if not analysis.is_too_close:
        if len(analysis.best) == len(analysis.labels):
            figures[f"the {measure} if the estimate is treated as certain"] = analysis.ndp[0].utility
        else:
            figures["the loss from treating the estimate as certain"] = analysis.first_order_loss or 0.0
    return figures


def _equivalent_texts(equivalents: list[Estimate | None], unit: Unit) -> list[str]:
    texts = iter(texts_of([equivalent for equivalent in equivalents if equivalent is not None], unit))
    return ["–" if equivalent is None else next(texts) for equivalent in equivalents]


def options_table(analysis: RunAnalysis, *, as_certain: bool = False) -> Table:
    """`as_certain` gives the first-order answer."""
    endings = analysis.ndp if as_certain else analysis.udp
    unit = unit_of(analysis).brief
    suffix = f" ({analysis.run.model.unit})" if unit_of(analysis).is_word else ""
    columns = {"Option": analysis.labels}
    if analysis.has_utility:
        equivalents = [ending.certainty_equivalent for ending in endings]
        if any(equivalents):
            columns[f"Certainty equivalent{suffix}"] = _equivalent_texts(equivalents, unit)
        columns["Expected utility"] = texts_of([ending.utility for ending in endings], NO_UNIT)
    columns[f"Expected value{suffix}"] = texts_of([ending.mean for ending in endings], unit)
    columns[f"Standard deviation{suffix}"] = texts_of([ending.sd for ending in endings], unit)
    if analysis.has_catastrophe:
        columns[f"Ends in {catastrophe_name(analysis)}"] = [words.share(ending.p_lower) for ending in endings]
    if any(ending.p_quit.value for ending in endings):
        columns["Quits"] = [words.share(ending.p_quit) for ending in endings]
    return Table(list(columns), [list(row) for row in zip(*columns.values(), strict=True)], coloured=True)


def make(scenario: Scenario, name: str, settings: OutcomeSettings) -> OutcomePage:
    analysis = analyse_run(scenario, name)
    index = settings.option_in(analysis.run.model)
    option = analysis.run.options[index]
    utility_name = analysis.run.utility_names[index]

    @cache
    def positions() -> Axis:
        return settings.held_positions or position_axis(analysis)

    def draw_endings() -> Scene:
        return endings_scene(name, analysis, positions(), settings.simulation or None)

    def draw_utility() -> Scene:
        x = positions()
        y = settings.held_height or replace(height_axis(option.utility, x), least_room=UTILITY_AXIS_ROOM)
        start = standing_marks(option.utility, option.rules.standing, x, y, "start", "start")
        return utility_scene(scenario, utility_name, option.utility, replace(x, title=""), y).plus(*start)

    has_curve = any(analysis.run.utility_names)
    pictures = {ENDINGS_PICTURE: Picture(draw_endings, (854, 240) if has_curve else (854, 400))}
    if has_curve:
        pictures[UTILITY_PICTURE] = Picture(draw_utility, (854, 160), key=UTILITY_KEY)
    return OutcomePage(
        verdict=verdict(analysis),
        figures=_figures(analysis),
        tables={OPTIONS_TABLE: options_table(analysis, as_certain=settings.certain)},
        pictures=pictures,
        name=name,
        utility_name=utility_name,
        is_uncertain=analysis.is_uncertain,
    )


OUTCOME = PageType(
    "outcome",
    "Outcome",
    OutcomeSettings,
    make,
    about="Which option should I commit to, and where may it leave me?",
    method=(
        "Each option's true probabilities are drawn once from its belief, and stay the same all run: the "
        "UDP of Myers (1993), sections 4 to 6. Treating the estimate as certain is that paper's NDP, or "
        "first-order answer. The distribution of the final total is exact where its states can be listed, "
        "and is otherwise sampled, with a ±."
    ),
    method_with={
        "utility": (
            "Under a utility the best option has the highest expected utility. Its certainty equivalent is "
            "the one total with that utility."
        ),
        "catastrophe": "The jump of a catastrophe may leave none.",
    },
)
