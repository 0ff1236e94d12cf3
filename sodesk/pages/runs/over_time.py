"""The page "Over time": the fan of a run's totals, and its probability of having fallen or quit."""

from dataclasses import replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.runs.over_time import FAN_LEVELS, SamplePath
from sodesk.core.runs.rules import Rules
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Data, Scene, round_up
from sodesk.pages.page import Page, Picture
from sodesk.pages.runs.advice import AS_CERTAIN
from sodesk.pages.runs.axes import position_axis, trials_axis
from sodesk.pages.runs.measures import catastrophe_name, setting_of, total_name, unit_of
from sodesk.pages.runs.options import OptionSettings
from sodesk.pages.types import PageType
from sodesk.pages.utilities.pictures import threshold_names
from sodesk.results.runs import over_time
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario

FAN_PICTURE = "The total, trial by trial"
FALLEN_PICTURE = "The risk so far"
_MOST_JUMPS = 20
"""That are marked on one sample path."""
_MOST_POINTS = 500
"""In one curve."""


class OverTimeSettings(OptionSettings):
    samples: int = 0
    """The seed of the sample runs."""


def threshold_marks(rules: Rules, x: Axis, y: Axis) -> list[Mark]:
    thresholds = {"fall": rules.catastrophe.fall, "recover": rules.catastrophe.recover, "quit": rules.quit}
    colours = {"fall": "fault", "recover": "accent", "quit": "soft"}
    names = {**threshold_names(rules.catastrophe), "quit": "quit"}
    marks: list[Mark] = []
    for name, threshold in thresholds.items():
        if threshold:
            height = float(y.place(threshold.at))
            marks.append(Curve([0, x.high], [height, height], colours[name], 1.2, DASHED, key=name))
            text = f"{names[name]} at {y.unit.brief.threshold(threshold.at)}"
            marks.append(
                Label(0, height, text, colours[name], (0, 1), (6, -2), pixels=12, backed=True, key=name)
            )
    return marks


def _path_marks(path: SamplePath, y: Axis) -> list[Mark]:
    trials = np.arange(len(path.positions), dtype=float)
    heights = y.place(path.positions)
    marks: list[Mark] = [Curve(trials, heights, "ink", 1, opacity=0.65)]
    for jump in np.flatnonzero(np.diff(path.fallen))[:_MOST_JUMPS] + 1:
        if path.fallen[jump]:
            marks.append(Dot(trials[jump], heights[jump], "fault", "cross", 3.5))
        else:
            marks.append(Dot(trials[jump], heights[jump], "accent", "dot", 3.5))
    return marks


def _fan_legend(analysis: RunAnalysis) -> str:
    legend = "Thick line: the median. Bands: 50%, 80% and 95% of runs. Thin lines: sample runs."
    if not analysis.run.length.is_fixed:
        legend = legend.replace("of runs.", "of the runs that last so long.")
    return f"{legend} Crosses: {catastrophe_name(analysis)}." if analysis.has_catastrophe else legend


def _fan_scene(subject: str, analysis: RunAnalysis, index: int, seed: int) -> Scene:
    option = analysis.run.options[index]
    fan = over_time.fan_of(option)
    x = trials_axis(analysis)
    y = replace(position_axis(analysis, index, fan.positions), title=total_name(analysis))
    heights = y.place(fan.positions)
    median = len(FAN_LEVELS) // 2
    out_and_back = np.append(fan.trials, fan.trials[::-1])
    marks: list[Mark] = [
        Area(out_and_back, np.append(heights[:, i], heights[::-1, -1 - i]), index, 0.16, key=f"band {i}")
        for i in range(median)
    ]
    for path in over_time.sample_paths_of(option, seed):
        marks += _path_marks(path, y)
    marks.append(Curve(fan.trials, heights[:, median], index, 2.5, key="median"))
    marks += threshold_marks(option.rules, x, y)

    def read_off(across: float, _: float) -> str:
        stage = int(np.abs(fan.trials - across).argmin())
        trials = words.counted(fan.trials[stage], "trial")
        return f"after {trials}\n95% of runs: {y.unit.span(fan.positions[stage, [0, -1]])}"

    def table() -> Data:
        headings = ["trials", *(f"{level:.1%}" for level in FAN_LEVELS)]
        return headings, np.column_stack([fan.trials, fan.positions]).tolist()

    legend = _fan_legend(analysis)
    return Scene(
        f"{subject} {y.log}", marks, x, y, (4, 18, 18, 0), read_off=read_off, table=table, legend=legend
    )


def _fallen_scene(subject: str, analysis: RunAnalysis) -> Scene:
    """If no option can fall, it shows quitting instead."""
    marks: list[Mark] = []
    legend = ""
    highest = 0.0
    for i, (label, option) in enumerate(zip(analysis.labels, analysis.run.options, strict=True)):
        if analysis.has_catastrophe and not option.rules.catastrophe.fall:
            stopped: Floats = np.zeros(option.rules.trials + 1)
        else:
            stopped = over_time.stopping_of(option).by_trial
        stopped = stopped[: int(trials_axis(analysis).high) + 1]
        highest = max(highest, stopped[-1])
        trials = np.arange(len(stopped))[:: 1 + len(stopped) // _MOST_POINTS]
        marks.append(Curve(trials * 1.0, stopped[trials], i, 2.5, key=label))
        if option.rules.catastrophe.recover and not option.uncertain_length:
            fan = over_time.fan_of(option)
            marks.append(Curve(fan.trials, fan.lower, i, 1.6, DOTTED, key=f"{label} now"))
            legend = "Dotted: not yet recovered."
        text = f"{words.percent(stopped[-1])} {label}"
        marks.append(
            Label(
                trials[-1],
                stopped[-1],
                text,
                i,
                (1, 1),
                (0, -4),
                pixels=12,
                bold=True,
                width=200,
                backed=True,
                key=label,
            )
        )
    title = (
        f"risk of {catastrophe_name(analysis)} so far"
        if analysis.has_catastrophe
        else "probability of having quit"
    )
    y = Axis(0, min(round_up(highest), 1), title, percent=True)
    return Scene(subject, marks, trials_axis(analysis), y, (4, 18, 14, 0), legend=legend)


def _stopping_sentence(analysis: RunAnalysis, index: int) -> tuple[str, dict[str, Estimate]]:
    """What to say of falling or quitting, with its figures. It is empty if the option can do neither."""
    option = analysis.run.options[index]
    name = words.named(analysis.labels[index])
    rules = option.rules
    if rules.standing.fallen:
        upper = over_time.probability_of_ending_upper(option)
        sentence = f"They start in {catastrophe_name(analysis)}, and {words.share(upper)} end out of it."
        return sentence, {f"the probability that {name} ends recovered": upper}
    if not (rules.catastrophe.fall or rules.may_quit):
        return "", {}
    verb = f"met {catastrophe_name(analysis)}" if rules.catastrophe.fall else "quit"
    stopped = over_time.stopping_of(option).in_all
    first_order = over_time.first_order_stopping_of(option).in_all
    sentence = f"By then {words.share(stopped)} have {verb}."
    if words.share(first_order) != words.share(stopped):
        sentence += f" {AS_CERTAIN} would put that at {words.share(first_order)}."
    figures = {
        f"the probability that {name} has {verb}": stopped,
        f"that probability for {name} if the estimate is treated as certain": first_order,
    }
    return sentence, figures


def make(scenario: Scenario, name: str, settings: OverTimeSettings) -> Page:
    analysis = analyse_run(scenario, name)
    index = settings.option_in(analysis.run.model)
    label = words.named(analysis.labels[index])
    distribution = analysis.udp[index].distribution
    positions = distribution.quantiles(FAN_LEVELS)
    low, high = positions[[0, -1]].tolist()
    share = "about 95%" if distribution.sampled else "95%"
    unit = unit_of(analysis)
    low_text, high_text = unit.numbers([low, high])
    if low_text == high_text:
        share = "about 95% or more" if distribution.sampled else "at least 95%"
        where = f"at {low_text}"
    else:
        where = f"between {low_text.removesuffix(f' {unit.name}')} and {high_text}"
    median = unit.number(positions[len(FAN_LEVELS) // 2])
    ends = f"With {label}, {share} of runs end {where}.\nThe median is {median} after {setting_of(analysis)}."
    stopping, stopping_figures = _stopping_sentence(analysis, index)
    draw_fan = partial(_fan_scene, name, analysis, index, settings.samples)
    if analysis.has_catastrophe or any(each.rules.may_quit for each in analysis.run.options):
        pictures = {
            FAN_PICTURE: Picture(draw_fan, (510, 460)),
            FALLEN_PICTURE: Picture(partial(_fallen_scene, name, analysis), (340, 460)),
        }
    else:
        pictures = {FAN_PICTURE: Picture(draw_fan)}
    return Page(
        verdict=f"{ends} {stopping}".rstrip(),
        figures={f"the low end for {label}": low, f"the high end for {label}": high, **stopping_figures},
        pictures=pictures,
    )


OVER_TIME = PageType(
    "over-time",
    "Over time",
    OverTimeSettings,
    make,
    about="How may the total move, trial by trial?",
    method=(
        "The bands are central intervals of the total after each number of trials, with the true probabilities the same "
        "all run: the UDP of Myers (1993). A run that has ended stays where it ended. The risk is the distribution "
        "function of the time of the first fall or, with no catastrophe, of quitting. The six thin lines are seeded simulations."
    ),
    released_title="Unfolding",
)
