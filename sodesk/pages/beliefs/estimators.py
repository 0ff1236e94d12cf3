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
    "Draw a die with n faces at random, throw it m times, and estimate one face's probability from its count k. "
    "The curves are each estimate's exact mean error. This is appendix B of Myers (1992), which takes k/m as 0 at m = 0."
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
        Label(4, exact.frequency[4], "k/m", 4, (0, 1), (6, -5), bold=True),
        Label(40, exact.posterior_mean[40], "(k+1)/(m+n)", 0, (0.5, 0), (4, 12), bold=True),
        Label(60, exact.gain[60], "how much nearer", "soft", (0, 1), (6, -5), bold=True),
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
            f"m = {m}\nk/m is off by {exact.frequency[m]:.4f}\n(k+1)/(m+n) by {exact.posterior_mean[m]:.4f}"
        )

    y = Axis(
        *rounded_range(min(0, np.min(curves)), np.max(curves)), "mean distance from the real probability"
    )
    return Scene("estimators", marks, Axis(0, trials[-1], "trials, m", whole=True), y, read_off=read_off)


def _verdict(faces: int, exact: estimators.Distances) -> str:
    gain = exact.gain
    early = (
        f"With {faces:,} outcomes, (k+1)/(m+n) is nearer to the truth than k/m "
        f"by {gain[0]:.4g}, {gain[1]:.4g} and {gain[2]:.3g} after 0, 1 and 2 trials."
    )
    wins = exact.frequency_wins
    if len(wins):
        return (
            f"{early} k/m is the nearer at {len(wins)} of the counts of trials, from {wins[0]} to {wins[-1]}."
        )
    return f"{early} Up to {len(gain) - 1} trials, k/m is never nearer."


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
    "Why not k/m?",
    EstimatorsSettings,
    make,
    about="Two estimates of a probability, and their errors",
)
