"""A coin or a die whose true probabilities are hidden: does the belief close in on them?"""

from functools import partial

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.pages.beliefs.pictures.labels import interval_text
from sodesk.pages.beliefs.sentences import belief_figures, belief_verdict
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage, DensitySettings, posterior_scene
from sodesk.pages.page import Picture
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_groups
from sodesk.scenario.models import Scenario

_NOTHING_HIDDEN = (
    "Hide a coin or a die on the right. Then throw it, watch the belief close in, and reveal its real odds."
)


def _revealed_verdict(analysis: BeliefAnalysis, truth: Floats) -> str:
    lower, upper = analysis.intervals.T
    inside = (lower <= truth) & (truth <= upper)
    focus = analysis.focus
    sentence = (
        f"The real probability of {words.named(analysis.outcomes[focus])} is {words.number(truth[focus])}: "
        f"{'inside' if inside[focus] else 'outside'} the 95% interval, {interval_text(analysis, focus)}, "
        f"after {words.counted(analysis.trials, 'throw')}."
    )
    if len(truth) > 2:
        sentence += f" Of the {len(truth)} intervals, {inside.sum()} hold their real value."
    return sentence


def make(scenario: Scenario, name: str, settings: DensitySettings) -> BeliefPage:
    analysis = analyse_groups(scenario, name, settings.groups)
    figures = belief_figures(analysis)
    if scenario.beliefs[name].secret is None:
        verdict = _NOTHING_HIDDEN
    elif analysis.truth is None:
        verdict = belief_verdict(analysis)
    else:
        verdict = _revealed_verdict(analysis, analysis.truth)
        outcome = words.named(analysis.outcomes[analysis.focus])
        figures = {f"the real probability of {outcome}": float(analysis.truth[analysis.focus]), **figures}
    return BeliefPage(
        verdict=verdict,
        figures=figures,
        pictures={DENSITY: Picture(partial(posterior_scene, name, analysis, settings), (854, 420))},
        outcomes=analysis.outcomes,
    )


HIDDEN_DIE = PageType(
    "hidden-die",
    "Hidden die",
    DensitySettings,
    make,
    about="Throw a die whose odds are hidden, then reveal them",
)
