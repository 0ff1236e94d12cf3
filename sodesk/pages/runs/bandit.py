"""The page "Bandit": three ways to switch between options as one learns."""

from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.runs.switching import Play
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.runs.options import named_options
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.runs.bandit import Plays, plays_of
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario

POLICIES_PICTURE = "Three ways to switch"
NEXT_TRIAL_TABLE = "The next trial"
_POLICY_NAMES = ("The best policy", "Eq. 24: one trial ahead", "Greedy: the best mean")
"""In the order of `Plays`."""
_FIRST_COLOUR = 2
"""Those before it are left to the two arms of the usual bandit."""


def _next_move(analysis: RunAnalysis, play: Play) -> str:
    return named_options(analysis, np.flatnonzero(play.first_moves).tolist())


def _table(analysis: RunAnalysis, plays: Plays) -> Table:
    headings = ["Next trial", "Then playing best", "Eq. 24's score", "Mean of one trial"]
    scores = [words.numbers(play.scores) for play in plays]
    return Table(headings, [list(row) for row in zip(analysis.labels, *scores, strict=True)], coloured=True)


def _scene(subject: str, analysis: RunAnalysis, plays: Plays) -> Scene:
    committed = analysis.best_utility.value
    values = words.numbers([play.value for play in plays])
    bars = []
    for i, play in enumerate(plays):
        note = f"{values[i]} · next: {_next_move(analysis, play)}"
        bars.append(Bar(_POLICY_NAMES[i], note, committed, play.value, _FIRST_COLOUR + i))
    bars.append(Bar("Never switching", words.number(committed), committed, committed, "ink"))
    return bars_scene(subject, bars, "expected utility", committed)


def make(scenario: Scenario, name: str, settings: Settings) -> Page:
    analysis = analyse_run(scenario, name)
    plays = plays_of(analysis)
    best = plays.best
    one_ahead_shortfall = best.lead_over(plays.one_ahead)
    greedy_shortfall = best.lead_over(plays.greedy)
    unit = " in utility" if any(analysis.run.utility_names) else ""
    verdict = (
        f"Play {_next_move(analysis, best)} next. The best policy is worth {words.number(best.value)}{unit}; "
        f"eq. 24's rule falls short by {words.number(one_ahead_shortfall)}, "
        f"and greedy play by {words.number(greedy_shortfall)}."
    )
    return Page(
        verdict=verdict,
        figures={
            "the worth of the best policy": best.value,
            "the shortfall of eq. 24's rule": one_ahead_shortfall,
            "the shortfall of greedy play": greedy_shortfall,
        },
        tables={NEXT_TRIAL_TABLE: _table(analysis, plays)},
        pictures={POLICIES_PICTURE: Picture(partial(_scene, name, analysis, plays), (854, 400))},
    )


BANDIT = PageType(
    "bandit",
    "Bandit",
    Settings,
    make,
    about="Three ways to switch between options as you learn",
    manual="information",
)
