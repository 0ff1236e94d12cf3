"""The page "Outcome": where each option ends, under the utility that judges it."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from pydantic import InstanceOf

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Axis, Scene
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.precision import as_sentence, flat_notice
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.histograms import endings_scene
from sodesk.pages.runs.options import OptionSettings, named_options
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import UTILITY_PICTURE, height_axis, standing_marks, utility_scene
from sodesk.results.runs.run import RunAnalysis, analyse_run, best_of
from sodesk.scenario.models import Scenario

ENDINGS_PICTURE = "Where each option ends"
OPTIONS_TABLE = "The options"


class OutcomeSettings(OptionSettings):
    simulation: int = 0
    """The seed of the simulated runs that are shown as dots, or 0 for none."""
    held_positions: InstanceOf[Axis] | None = None
    held_height: InstanceOf[Axis] | None = None
    """The axes of positions and of utilities, while a drag holds them still."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OutcomePage(Page):
    name: str
    utility_name: str | None
    """Of the utility that is drawn, which is that of the chosen option."""


def _ranking(analysis: RunAnalysis) -> list[int]:
    return list(np.argsort(-analysis.utilities, kind="stable").tolist())


def _first_order_value_sentence(analysis: RunAnalysis) -> str:
    """For a run with nothing to choose. It is empty if the first-order answer is the same."""
    endings = [analysis.udp[0], analysis.ndp[0]]
    ours, theirs = (words.figure(ending.utility) for ending in endings)
    if ours == theirs or len(best_of(endings)) > 1:
        return ""
    return f"The first-order answer would say {theirs}."


def _first_order_choice_sentence(analysis: RunAnalysis) -> str:
    loss = analysis.first_order_loss
    if loss is None:
        return "The first-order answer chooses alike."
    mistakes = analysis.first_order_mistakes
    if len(mistakes) < len(analysis.first_order_best):
        return f"The first-order answer cannot tell them apart, and may lose {words.figure(loss)}."
    lose = "lose up to" if len(mistakes) > 1 else "lose"
    return f"The first-order answer would take {named_options(analysis, mistakes)}, and {lose} {words.figure(loss)}."


def _advice(analysis: RunAnalysis) -> list[str]:
    best = analysis.best
    utilities = [ending.utility for ending in analysis.udp]
    opening = f"From {words.precise(analysis.rules.start, 15)}"
    all_the_best = named_options(analysis, best, "and")
    if analysis.is_too_close:
        figures = words.listed(words.figure(utilities[i]) for i in best)
        return [f"{opening}, {all_the_best} cannot be told apart within their errors: {figures}."]
    others = [i for i in _ranking(analysis) if i not in best]
    if not others:
        verb = "tie, each" if len(best) > 1 else "is"
        worth = f"{opening}, {all_the_best} {verb} worth {words.figure(utilities[0])}."
        return [worth, _first_order_value_sentence(analysis)]
    compared = [utilities[best[0]], utilities[others[0]]]
    exact_texts = words.numbers([utility.value for utility in compared])
    first, second = (
        words.figure(utility) if utility.sampled else text
        for utility, text in zip(compared, exact_texts, strict=True)
    )
    runner_up = words.named(analysis.labels[others[0]])
    choice = f"{opening}, take {named_options(analysis, best)}: {first} against {second} for {runner_up}."
    return [choice, _first_order_choice_sentence(analysis)]


def verdict(analysis: RunAnalysis) -> str:
    sentences = _advice(analysis)
    if len(analysis.best) > 1 and (notice := flat_notice(analysis.blurred_positions)):
        sentences.append(as_sentence(notice))
    return " ".join(filter(None, sentences))


def _figures(analysis: RunAnalysis) -> Figures:
    figures: dict[str, float | Estimate] = {
        f"the utility of {words.named(analysis.labels[i])}": analysis.udp[i].utility
        for i in _ranking(analysis)
    }
    figures["the start"] = analysis.rules.start
    if not analysis.is_too_close:
        if len(analysis.best) == len(analysis.labels):
            figures["the first-order answer"] = analysis.ndp[0].utility
        else:
            figures["the first-order answer's loss"] = analysis.first_order_loss or 0.0
    return figures


def _equivalent_text(equivalent: Estimate | None) -> str:
    if equivalent is None:
        return "–"
    return words.figure(equivalent) if equivalent.sampled else words.number(equivalent.value)


def options_table(analysis: RunAnalysis) -> Table:
    endings = analysis.udp
    columns = {
        "Option": analysis.labels,
        "Utility": [words.figure(ending.utility) for ending in endings],
        "First order": [words.figure(ending.utility) for ending in analysis.ndp],
        "Sure value": [_equivalent_text(ending.certainty_equivalent) for ending in endings],
        "Mean end": [words.figure(ending.mean) for ending in endings],
        "Spread": [words.figure(ending.sd) for ending in endings],
    }
    if analysis.has_catastrophe:
        columns["Ends lower"] = [words.share(ending.p_lower) for ending in endings]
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
        y = settings.held_height or height_axis(option.utility, x)
        start = standing_marks(option.utility, option.rules.standing, x, y, "start", "start")
        return utility_scene(scenario, utility_name, option.utility, replace(x, title=""), y).plus(*start)

    return OutcomePage(
        verdict=verdict(analysis),
        figures=_figures(analysis),
        tables={OPTIONS_TABLE: options_table(analysis)},
        pictures={
            ENDINGS_PICTURE: Picture(draw_endings, (854, 240)),
            UTILITY_PICTURE: Picture(draw_utility, (854, 160)),
        },
        name=name,
        utility_name=utility_name,
    )


OUTCOME = PageType("outcome", "Outcome", OutcomeSettings, make, about="Where each option ends")
