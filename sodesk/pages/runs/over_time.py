"""The page "Unfolding": the fan of a run's positions, and its probability of having fallen or quit."""

from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.runs.option import Option
from sodesk.core.runs.over_time import FAN_LEVELS, SamplePath
from sodesk.core.runs.rules import Rules
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dot, Label, Mark
from sodesk.drawing.scene import Axis, Data, Scene
from sodesk.pages.page import Page, Picture
from sodesk.pages.runs.axes import position_axis, trials_axis
from sodesk.pages.runs.options import OptionSettings
from sodesk.pages.types import PageType
from sodesk.results.runs import over_time
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario

FAN_PICTURE = "Positions over the trials"
FALLEN_PICTURE = "The chance of having fallen"
_MOST_JUMPS = 20
"""That are marked on one sample path."""
_MOST_POINTS = 500
"""In one curve."""


class OverTimeSettings(OptionSettings):
    samples: int = 0
    """The seed of the sample runs."""


def _threshold_marks(rules: Rules, x: Axis, y: Axis) -> list[Mark]:
    thresholds = {"fall": rules.catastrophe.fall, "recover": rules.catastrophe.recover, "quit": rules.quit}
    colours = {"fall": "fault", "recover": "accent", "quit": "soft"}
    marks: list[Mark] = []
    for name, threshold in thresholds.items():
        if threshold:
            height = float(y.place(threshold.at))
            marks.append(Curve([0, x.high], [height, height], colours[name], 1.2, DASHED, key=name))
            marks.append(Label(x.high, height, name, colours[name], (0, 0.5), (4, 0), pixels=12, key=name))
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
    legend = "Bands hold 50, 80 and 95%. Thin lines are sample runs."
    return f"{legend} × falls." if analysis.has_catastrophe else legend


def _fan_scene(subject: str, analysis: RunAnalysis, index: int, seed: int) -> Scene:
    option = analysis.run.options[index]
    fan = over_time.fan_of(option)
    x = trials_axis(analysis)
    y = position_axis(analysis, "position", index)
    heights = y.place(fan.positions)
    median = len(FAN_LEVELS) // 2
    out_and_back = np.append(fan.trials, fan.trials[::-1])
    marks: list[Mark] = [
        Area(out_and_back, np.append(heights[:, i], heights[::-1, -1 - i]), index, 0.16, key=f"band {i}")
        for i in range(median)
    ]
    marks += _threshold_marks(option.rules, x, y)
    for path in over_time.sample_paths_of(option, seed):
        marks += _path_marks(path, y)
    marks.append(Curve(fan.trials, heights[:, median], index, 2.5, key="median"))

    def read_off(across: float, _: float) -> str:
        stage = int(np.abs(fan.trials - across).argmin())
        low, high = map(words.number, fan.positions[stage, [0, -1]])
        return f"after {fan.trials[stage]:,.0f}: 95% from {low} to {high}"

    def table() -> Data:
        headings = ["trials", *(f"{level:.1%}" for level in FAN_LEVELS)]
        return headings, np.column_stack([fan.trials, fan.positions]).tolist()

    legend = _fan_legend(analysis)
    return Scene(
        f"{subject} {y.log}", marks, x, y, (4, 10, 56, 0), read_off=read_off, table=table, legend=legend
    )


def _fallen_scene(subject: str, analysis: RunAnalysis) -> Scene:
    """If no option can fall, it shows quitting instead."""
    marks: list[Mark] = []
    legend = ""
    for i, (label, option) in enumerate(zip(analysis.labels, analysis.run.options, strict=True)):
        if analysis.has_catastrophe and not option.rules.catastrophe.fall:
            stopped: Floats = np.zeros(option.rules.trials + 1)
        else:
            stopped = over_time.stopping_of(option).by_trial
        trials = np.arange(len(stopped))[:: 1 + len(stopped) // _MOST_POINTS]
        marks.append(Curve(trials * 1.0, stopped[trials], i, 2.5, key=label))
        if option.rules.catastrophe.recover:
            fan = over_time.fan_of(option)
            marks.append(Curve(fan.trials, fan.lower, i, 1.6, DOTTED, key=f"{label} now"))
            legend = "Dotted: on the lower curve at that trial."
        text = f"{label} {words.percent(stopped[-1])}"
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
    y = Axis(0, 1, f"chance of having {'fallen' if analysis.has_catastrophe else 'quit'}")
    return Scene(subject, marks, trials_axis(analysis), y, (4, 18, 14, 0), legend=legend)


def _stopping_sentence(option: Option, name: str) -> tuple[str, dict[str, Estimate]]:
    """What to say of falling or quitting, with its figures. It is empty if the option can do neither."""
    rules = option.rules
    if rules.standing.fallen:
        upper = over_time.probability_of_ending_upper(option)
        sentence = f"They start on the lower curve, and {words.share(upper)} end on the upper."
        return sentence, {f"the probability that {name} ends on the upper curve": upper}
    if not (rules.catastrophe.fall or rules.may_quit):
        return "", {}
    verb = "fallen" if rules.catastrophe.fall else "quit"
    stopped = over_time.stopping_of(option).in_all
    first_order = over_time.first_order_stopping_of(option).in_all
    sentence = f"By then {words.share(stopped)} have {verb}"
    if words.share(first_order) != words.share(stopped):
        sentence += f"; the first-order answer says {words.share(first_order)}"
    figures = {
        f"the probability that {name} has {verb}": stopped,
        f"the first-order answer for {name}": first_order,
    }
    return f"{sentence}.", figures


def make(scenario: Scenario, name: str, settings: OverTimeSettings) -> Page:
    analysis = analyse_run(scenario, name)
    index = settings.option_in(analysis.run.model)
    option = analysis.run.options[index]
    label = words.named(analysis.labels[index])
    fan = over_time.fan_of(option)
    low, high = fan.positions[-1, [0, -1]].tolist()
    share = "about 95%" if fan.sampled else "95%"
    ends = f"With {label}, {share} of runs end from {words.number(low)} to {words.number(high)}."
    stopping, stopping_figures = _stopping_sentence(option, label)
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


OVER_TIME = PageType("over-time", "Unfolding", OverTimeSettings, make, about="The run, trial by trial")
