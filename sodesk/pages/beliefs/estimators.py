"""Why not k/m? The experiment of appendix B of Myers (1992), and its figure 4."""

from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from sodesk import words
from sodesk.core import limits
from sodesk.drawing.marks import DASHED, SOLID, Curve, Dots, Label, Mark
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs import estimators
from sodesk.scenario.models import Scenario

PICTURE = "The two estimators"
EXPLANATION = (
    "Pick a die with n faces at random, and throw it m times. One face comes up k times. "
    "Which is nearer to its true probability, on average: the share observed, k/m, or the posterior mean, (k+1)/(m+n)?"
)


class EstimatorsSettings(Settings):
    faces: Annotated[int, Field(ge=2, le=limits.OUTCOMES)] | None = None
    """n, the number of outcomes. None is as many as the belief has."""
    simulation: Whole = 0
    """The seed of the simulations that are laid over the exact curves, or 0 for none."""

    def faces_for(self, scenario: Scenario, name: str) -> int:
        return self.faces or min(max(len(scenario.beliefs[name].outcomes), 2), limits.OUTCOMES)


def _scene(faces: int, seed: int) -> Scene:
    exact = estimators.exact(faces)
    curves = [*exact, exact.gain]
    trials = np.arange(float(len(exact.gain)))
    labels = [
        Label(4, exact.frequency[4], "share observed, k/m", 4, (0, 1), (6, -5), bold=True),
        Label(40, exact.posterior_mean[40], "posterior mean, (k+1)/(m+n)", 0, (0.5, 0), (4, 12), bold=True),
        Label(60, exact.gain[60], "the difference", "soft", (0, 1), (6, -5), bold=True),
    ]
    marks: list[Mark] = []
    for i, label in enumerate(labels):
        marks.append(Curve(trials, curves[i], label.colour, 2, DASHED if i == 0 else SOLID, key=label.text))
        if seed:
            simulated = estimators.simulated(faces, seed)
            marks.append(Dots(trials, [*simulated, simulated.gain][i], label.colour, 2.5, key=label.text))
        marks.append(label)

    def read_off(x: float, y: float) -> str:
        m = round(x)
        if not 0 <= m < len(trials):
            return ""
        return (
            f"after {words.counted(m, 'trial')}\nthe share observed is off by {100 * exact.frequency[m]:.3g} points\n"
            f"the posterior mean by {100 * exact.posterior_mean[m]:.3g} points"
        )

    y = Axis(*rounded_range(min(0, np.min(curves)), np.max(curves)), "average error", percent=True)
    return Scene("estimators", marks, Axis(0, trials[-1], "trials, m", whole=True), y, read_off=read_off)


def _verdict(faces: int, exact: estimators.Distances) -> str:
    points = 100 * exact.gain
    early = (
        "The estimate is the posterior mean. Its average error is smaller "
        f"by {points[0]:.4g}, {points[1]:.4g} and {points[2]:.3g} percentage points after 0, 1 and 2 trials."
    )
    wins = exact.frequency_wins
    if len(wins):
        return (
            f"With {faces:,} outcomes, the estimate errs less than the share observed at first, but not always.\n{early} "
            f"The share observed is nearer at {words.counted(len(wins), 'sample size')}, from {wins[0]} to {wins[-1]}."
        )
    return (
        f"With {faces:,} outcomes, the estimate errs less than the share observed.\n{early} "
        f"Up to {len(points) - 1} trials, the share observed is never nearer on average."
    )


def make(scenario: Scenario, name: str, settings: EstimatorsSettings) -> Page:
    faces = settings.faces_for(scenario, name)
    exact = estimators.exact(faces)
    gains = {f"the gain over k/m after {words.counted(m, 'trial')}": float(exact.gain[m]) for m in range(3)}
    return Page(
        verdict=_verdict(faces, exact),
        figures={"outcomes": faces, **gains},
        pictures={PICTURE: Picture(partial(_scene, faces, settings.simulation), (854, 440))},
    )


ESTIMATORS = PageType(
    "estimators",
    "Estimators",
    EstimatorsSettings,
    make,
    about="Why is the estimate not simply the share that was observed?",
    method=(
        "This is the experiment of appendix B of Myers (1992), and its figure 4. The true probabilities are drawn from "
        "the flat prior, and each curve is the exact mean absolute error of one estimate. As in the paper, k/m is "
        "taken as 0 when there are no trials. The dots repeat the paper's 2,000 simulations."
    ),
    released_title="Why not k/m?",
    under_more=True,
)
