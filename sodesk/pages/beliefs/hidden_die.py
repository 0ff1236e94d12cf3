"""A coin or a die whose true probabilities are hidden: does the belief close in on them?"""

from functools import partial

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.pages.beliefs.pictures.labels import interval_text, outcome_rate
from sodesk.pages.beliefs.sentences import belief_figures, every_outcomes_figures, verdict_so_far
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage, DensitySettings, posterior_scene
from sodesk.pages.page import Picture
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_groups
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.models import Scenario


def _invitation(name: str, faces: int) -> str:
    thing = "coin" if faces == 2 else "die"
    return (
        f"Can you work out a mystery {thing} from its throws?\n"
        "Hide one, throw it, and watch the estimate close in. Then reveal its true probabilities."
    )


def _revealed_verdict(name: str, analysis: BeliefAnalysis, truth: Floats) -> str:
    lower, upper = analysis.intervals.T
    inside = (lower <= truth) & (truth <= upper)
    focus = analysis.focus
    outcome = words.named(analysis.outcomes[focus])
    probability = outcome_rate(analysis, focus, truth[focus])
    verdict = (
        f"For {words.named(name)}, the true probability of {outcome} is {probability}.\n"
        f"That is {'inside' if inside[focus] else 'outside'} the 95% credible interval, "
        f"{interval_text(analysis, focus)}, after {words.counted(analysis.trials, 'throw')}."
    )
    if len(truth) > 2:
        verdict += f" The true probability is inside {inside.sum()} of the {len(truth)} intervals."
    return verdict


def make(scenario: Scenario, name: str, settings: DensitySettings) -> BeliefPage:
    compiled = compile_belief(scenario, name)
    analysis = analyse_groups(scenario, name, settings.groups)
    figures = belief_figures(analysis)
    if compiled.secret is None:
        verdict = _invitation(name, len(compiled.outcomes))
    elif analysis.truth is None:
        verdict = verdict_so_far(name, analysis)
    else:
        verdict = _revealed_verdict(name, analysis, analysis.truth)
        outcome = words.named(analysis.outcomes[analysis.focus])
        figures = {f"the true probability of {outcome}": float(analysis.truth[analysis.focus]), **figures}
    return BeliefPage(
        verdict=verdict,
        figures=figures,
        more_figures=partial(every_outcomes_figures, analysis),
        pictures={DENSITY: Picture(partial(posterior_scene, compiled, analysis, settings), (854, 420))},
        outcomes=analysis.outcomes,
    )


HIDDEN_DIE = PageType(
    "hidden-die",
    "Mystery coin or die",
    DensitySettings,
    make,
    about="Throw a coin or a die whose true probabilities are hidden, and then reveal them",
    method=(
        "The true probabilities are drawn once from the prior, or are those that you typed. "
        "Each throw is a random draw from them, fixed by the seed, and updates the belief as any observation does. "
        "If they were drawn from the prior, a 95% credible interval holds its true probability at least 95% of the time."
    ),
    released_title="Hidden die",
    under_more=True,
)
