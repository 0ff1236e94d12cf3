"""The page "Bandit rules": three ways to switch between options as one learns."""

from dataclasses import replace
from functools import partial

import numpy as np

from sodesk.core.numbers import Estimate, within
from sodesk.core.runs.switching import Play
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.runs.measures import Measured, gap_text, measured, unit_of
from sodesk.pages.runs.options import close_call, named_options
from sodesk.pages.runs.switching import may_switch
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.runs.bandit import Plays, plays_of
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario
from sodesk.units import NO_UNIT

POLICIES_PICTURE = "Three ways to switch"
NEXT_TRIAL_TABLE = "The next trial"
_POLICY_NAMES = ("The best policy", "Look one trial ahead", "Greedy: the best for one trial")
"""In the order of `Plays`."""
_FIRST_COLOUR = 2
"""Those before it are left to the two arms of the usual bandit."""


def _next_move(analysis: RunAnalysis, play: Play) -> str:
    return named_options(analysis, np.flatnonzero(play.first_moves).tolist())


def _measured(analysis: RunAnalysis, utilities: list[float]) -> Measured:
    return measured(analysis, [within(utility, analysis.policy_error) for utility in utilities])


def _table(analysis: RunAnalysis, plays: Plays) -> Table:
    then_best = _measured(analysis, plays.best.scores.tolist())
    unit = (NO_UNIT if analysis.has_utility else unit_of(analysis)).within(analysis.policy_error)
    is_payoff = analysis.rules.adds and not (analysis.has_utility or analysis.rules.quit)
    columns = {
        "Next trial": analysis.labels,
        f"{then_best.name.capitalize()}, best policy": then_best.texts,
        "Score, looking one ahead": unit.numbers(plays.one_ahead.scores),
        "Average payoff" if is_payoff else "Score, greedy": unit.numbers(plays.greedy.scores),
    }
    return Table(list(columns), [list(row) for row in zip(*columns.values(), strict=True)], coloured=True)


def _scene(subject: str, analysis: RunAnalysis, plays: Plays) -> Scene:
    utilities = [within(play.value, analysis.policy_error) for play in plays]
    measure = measured(analysis, [*utilities, analysis.best_utility])
    texts = measure.texts
    committed = measure.figures[-1].value
    bars = []
    for i, play in enumerate(plays):
        note = f"{texts[i]} · plays {_next_move(analysis, play)} next"
        bars.append(Bar(_POLICY_NAMES[i], note, committed, measure.figures[i].value, _FIRST_COLOUR + i))
    bars.append(Bar("Never switch", texts[-1], committed, committed, "ink"))
    scene = bars_scene(subject, bars, measure.name, committed)
    return replace(scene, x=replace(scene.x, unit=measure.unit))


def _lead(analysis: RunAnalysis, best: Play, other: Play) -> Estimate:
    return within(best.lead_over(other), 2 * analysis.policy_error)


def _shortfall(analysis: RunAnalysis, best: Play, other: Play) -> str:
    lead = _lead(analysis, best, other)
    if lead.value > lead.error:
        return f"loses {gap_text(analysis, other.value, lead)}"
    return "does about as well" if lead.value else "does as well"


def make(scenario: Scenario, name: str, settings: Settings) -> Page:
    analysis = analyse_run(scenario, name)
    plays = plays_of(analysis)
    best = plays.best
    measure = _measured(analysis, [best.value])
    one_ahead = _shortfall(analysis, best, plays.one_ahead)
    greedy = _shortfall(analysis, best, plays.greedy)
    rules = (
        f"{one_ahead}, and so does greedy play"
        if greedy == one_ahead
        else f"{one_ahead}, and greedy play {greedy}"
    )
    advice = close_call(analysis, best.scores, best.errors) or f"play {_next_move(analysis, best)} next"
    verdict = (
        f"If you may switch after every trial, {advice}.\n"
        f"The best policy has {measure.with_article} of {measure.texts[0]}. "
        f"Looking only one trial ahead {rules}."
    )
    return Page(
        verdict=verdict,
        figures={
            "the expected utility of the best policy": analysis.switching().or_exact,
            "the shortfall of looking one trial ahead": _lead(analysis, best, plays.one_ahead).or_exact,
            "the shortfall of greedy play": _lead(analysis, best, plays.greedy).or_exact,
        },
        tables={NEXT_TRIAL_TABLE: _table(analysis, plays)},
        pictures={POLICIES_PICTURE: Picture(partial(_scene, name, analysis, plays), (854, 400))},
    )


BANDIT = PageType(
    "bandit",
    "Bandit rules",
    Settings,
    make,
    about="Which option next, and how good are the simple rules for switching?",
    method=(
        "Each rule is valued exactly, by backward induction over the total and the outcomes seen so far. Greedy play takes "
        "the highest expected utility after one more trial, with its reward and less any cost of switching. "
        "Looking one trial ahead adds the gain of eq. 24 of Myers (1992), once for each trial that "
        "is left; footnote 16 there suggests that this solves the multi-armed bandit. A rule that finds a tie tosses a coin."
    ),
    released_title="Bandit",
    under_more=True,
    applies=may_switch,
)
