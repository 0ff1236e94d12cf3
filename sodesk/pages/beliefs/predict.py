"""How often an outcome will come in the next trials."""

from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from sodesk import words
from sodesk.core import limits
from sodesk.core.beliefs.forecast import Forecast, central_counts, forecast
from sodesk.core.distributions.distribution import CENTRAL_95
from sodesk.drawing.marks import DASHED, Bars, Curve, Dots, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up
from sodesk.pages.beliefs.pictures.labels import mean_text, times_text
from sodesk.pages.beliefs.shared import BeliefPage, GroupSettings
from sodesk.pages.charts.curves import HEIGHT_STEPS
from sodesk.pages.page import Picture
from sodesk.pages.settings import Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import analyse_groups
from sodesk.scenario.models import Scenario

PICTURE = "The next trials"
_MOST_TRIALS_SHOWN_WHOLE = 50
_UNSEEN_TAIL = 1e-4
"""What the picture of more trials leaves out at each end."""
_MOST_DOTS = 69
_KEY = "Bars: allowing for uncertainty in the true probability. Dashed: treating the estimate as certain."


class PredictSettings(GroupSettings):
    counted: Whole = 0
    """The outcome or the group that is counted, by its position."""
    trials: Annotated[int, Field(ge=1, le=limits.NEXT_TRIALS)] = 20


def _counts_shown(counts: Forecast, trials: int) -> tuple[int, int]:
    if trials <= _MOST_TRIALS_SHOWN_WHOLE:
        return 0, trials
    ends = [
        *central_counts(counts.second_order, _UNSEEN_TAIL),
        *central_counts(counts.first_order, _UNSEEN_TAIL),
    ]
    return min(ends), max(ends)


def _labels(counts: Forecast, colour: int, low: int, high: int) -> list[Mark]:
    """The first-order curve is named at its peak, and the bars in their tail on the side with more room."""
    peak = int(counts.first_order.argmax())
    left, right = central_counts(counts.second_order, 0.05)
    tail = int(np.clip(right if peak < (low + high) / 2 else left, low, high))
    certain = "treating the estimate as certain"
    anchor = (1 if tail < peak else 0, 1)
    return [
        Label(peak, counts.first_order[peak], certain, "ink", (0.5, 1), (0, -7), backed=True),
        Label(
            tail,
            counts.second_order[tail],
            "allowing for uncertainty",
            colour,
            anchor,
            (0, -7),
            bold=True,
            backed=True,
        ),
    ]


def _scene(name: str, counts: Forecast, outcome: str, colour: int, trials: int) -> Scene:
    low, high = _counts_shown(counts, trials)
    x = np.arange(low, high + 1.0)
    first_order = counts.first_order[low : high + 1]
    marks: list[Mark] = [
        Bars(x, counts.second_order[low : high + 1], 1.0, colour, key="with doubt"),
        Curve(x, first_order, "ink", 1.5, DASHED, key="first order"),
    ]
    if len(x) <= _MOST_DOTS:
        marks.append(Dots(x, first_order, "ink", 3, key="first order"))

    def read_off(x: float, y: float) -> str:
        k = round(x)
        if not low <= k <= high:
            return ""
        return (
            f"{k:,} times: {words.percent(counts.second_order[k])}\n"
            f"treating the estimate as certain: {words.percent(counts.first_order[k])}"
        )

    top = round_up(1.12 * max(counts.second_order.max(), counts.first_order.max()), HEIGHT_STEPS)
    return Scene(
        f"{name} {trials}",
        [*marks, *_labels(counts, colour, low, high)],
        Axis(
            low - 0.5,
            high + 0.5,
            f"count of {outcome} in the next {words.counted(trials, 'trial')}",
            whole=True,
        ),
        Axis(0, top, "probability", percent=True),
        read_off=read_off,
    )


def make(scenario: Scenario, name: str, settings: PredictSettings) -> BeliefPage:
    analysis = analyse_groups(scenario, name, settings.groups)
    counted = min(settings.counted, len(analysis.outcomes) - 1)
    outcome = words.named(analysis.outcomes[counted])
    counts = forecast(analysis.belief, counted, settings.trials)
    low, high = central_counts(counts.second_order, CENTRAL_95[0])
    certain_low, certain_high = central_counts(counts.first_order, CENTRAL_95[0])
    ahead = f"in the next {words.counted(settings.trials, 'trial')} of {words.named(name)}"
    expected = words.number(counts.expected)
    interval = (
        f"The 95% prediction interval is {low:,} to {high:,}. Treating the estimate of "
        f"{mean_text(analysis, counted)} as certain would say {certain_low:,} to {certain_high:,}."
    )
    figures = {
        f"the expected count of {outcome}": counts.expected,
        f"the lower 95% limit for the count of {outcome}": low,
        f"the upper 95% limit for the count of {outcome}": high,
        f"the probability of {outcome}": float(analysis.belief.mean[counted]),
        f"the lower limit for {outcome}, treating the estimate as certain": certain_low,
        f"the upper limit for {outcome}, treating the estimate as certain": certain_high,
    }
    if counts.expected >= 1:
        verdict = f"Expect {outcome} about {times_text(expected)} {ahead}.\n{interval}"
    else:
        at_least_once = float(counts.second_order[1:].sum())
        figures[f"the probability of {outcome} at least once"] = at_least_once
        verdict = (
            f"The probability of any {outcome} {ahead} is {words.percent(at_least_once)}.\n"
            f"The expected count is {expected}. {interval}"
        )
    scene = partial(_scene, name, counts, outcome, analysis.colours[counted], settings.trials)
    return BeliefPage(
        verdict=verdict,
        figures=figures,
        terms=f"The count is that of {outcome} {ahead}.",
        pictures={PICTURE: Picture(scene, (854, 440), key=_KEY)},
        outcomes=analysis.outcomes,
    )


PREDICT = PageType(
    "predict",
    "Predict",
    PredictSettings,
    make,
    about="How often will an outcome come up in the next trials?",
    method=(
        "The bars are the posterior predictive distribution: the binomial, averaged over all that the true probability "
        "may be. For a prior of weights that is the beta-binomial. The dashed line is the plain binomial at the "
        "posterior mean, which Myers (1992) calls first order. Both are exact, and each interval leaves out at most "
        "2.5% on each side."
    ),
    released_title="Next trials",
)
