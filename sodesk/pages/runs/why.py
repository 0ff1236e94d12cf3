"""Why the best option of a run beats the next: the gap between them, part by part."""

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.runs.measures import EXPECTED_UTILITY
from sodesk.pages.runs.options import named_options
from sodesk.results.runs.run import RunAnalysis
from sodesk.results.runs.why import Gap

_TRIFLING = 1e-3
"""A part below this share of the gap does not show in its three digits."""


def named_parts(analysis: RunAnalysis, gap: Gap) -> dict[str, Estimate]:
    """Those that the run has."""
    options = [analysis.run.options[i] for i in (gap.best, gap.rival)]
    catastrophes = [option.rules.catastrophe for option in options]
    parts = {}
    if any(each.fall for each in catastrophes):
        parts["the chance of falling"] = gap.parts.falling
    if any(each.recover and not each.halts for each in catastrophes):
        parts["the chance of recovering"] = gap.parts.recovering
    if options[0].utility is not options[1].utility:
        parts["the two utilities"] = gap.parts.slope
    else:
        parts["the slope of the curve" if analysis.has_utility else "the payoffs"] = gap.parts.slope
    if any(option.reward for option in options):
        parts["the rewards"] = gap.parts.rewards
    return parts


def why_sentence(analysis: RunAnalysis, gap: Gap) -> str:
    parts = named_parts(analysis, gap)
    largest = max(parts, key=lambda name: parts[name].value)
    leads = f"leads {named_options(analysis, [gap.rival])}" if len(analysis.labels) > 2 else "leads"
    return (
        f"Now {named_options(analysis, [gap.best])} {leads} by {words.figure(gap.total)} in {EXPECTED_UTILITY}, "
        f"above all through {largest}."
    )


def _signed(part: Estimate, gap: Gap) -> str:
    if 0 < abs(part.value) + part.error < _TRIFLING * gap.total.value:
        return "about 0"
    return f"+{words.figure(part)}" if part.value > 0 else words.figure(part)


def why_scene(subject: str, analysis: RunAnalysis, gap: Gap) -> Scene:
    """Each bar has the colour of the option that its part favours."""
    bars = [
        Bar(
            name.removeprefix("the ").removeprefix("chance of ").removesuffix(" of the curve"),
            _signed(part, gap),
            0,
            part.value,
            gap.best if part.value >= 0 else gap.rival,
        )
        for name, part in named_parts(analysis, gap).items()
    ]
    bars.append(Bar("in all", _signed(gap.total, gap), 0, gap.total.value, "ink", bold=True))
    return bars_scene(f"{subject} why", bars, f"lead in {EXPECTED_UTILITY}")
