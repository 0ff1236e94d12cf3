"""What to expect of one more member, before it has been tried."""

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.rows import Row
from sodesk.pages.groups.pictures import outcome_rows_scene
from sodesk.pages.groups.shared import MEAN_ASTRAY, MODEL, GroupPage, OutcomeSettings, of_every_outcome
from sodesk.pages.page import Figures, Picture
from sodesk.pages.types import PageType
from sodesk.results.groups.group import GroupAnalysis, analyse_group
from sodesk.scenario.models import Scenario

PICTURE = "The true probabilities of a new one"
_LEGEND = ("● estimate", "Shaded: 95% credible interval")


def _scene(name: str, analysis: GroupAnalysis, chosen: int) -> Scene:
    events = analysis.posterior.new_events
    rows = [
        Row(
            outcome,
            words.rate(analysis.posterior.mean[i], ends),
            events.distribution(i),
            i,
            ends,
            small_note=words.rate_span(ends),
        )
        for i, (outcome, ends) in enumerate(zip(analysis.outcomes, analysis.new_intervals, strict=True))
    ]
    return outcome_rows_scene(f"{name} new", rows, chosen, _LEGEND)


def make(scenario: Scenario, name: str, settings: OutcomeSettings) -> GroupPage:
    analysis = analyse_group(scenario, name)
    outcome = analysis.focus(settings.outcome)
    named = words.named(analysis.outcomes[outcome])
    mean = float(analysis.posterior.mean[outcome])
    ends = analysis.new_intervals[outcome]
    basis = "That allows for the doubt about the group's mean, and for how much its members differ."
    verdict = (
        f"For a new one like those of {words.named(name)}, the probability of {named} is about {words.rate(mean, ends)}.\n"
        f"Before it is tried, its 95% credible interval is {words.rate_span(ends)}. "
        f"{MEAN_ASTRAY if analysis.is_mean_astray(outcome) else basis}"
    )

    def figures_of(index: int) -> Figures:
        quoted = words.named(analysis.outcomes[index])
        low, high = analysis.new_intervals[index].tolist()
        return {
            f"the probability of {quoted}": float(analysis.posterior.mean[index]),
            f"the lower 95% limit for {quoted}": low,
            f"the upper 95% limit for {quoted}": high,
        }

    return GroupPage(
        verdict=verdict,
        figures=figures_of(outcome),
        more_figures=lambda: of_every_outcome(analysis, figures_of),
        pictures={PICTURE: Picture(lambda: _scene(name, analysis, outcome))},
        analysis=analysis,
        outcome=outcome,
    )


NEW_MEMBER = PageType(
    "new-one",
    "A new one",
    OutcomeSettings,
    make,
    about="What should you expect of one more like these, before you try it?",
    method=(
        f"{MODEL} A new member is one more draw, averaged over the posterior of k and m. That answers the question "
        "of a new situation type, which Myers (1992, section 11) leaves open. The belief that is made from it has a short "
        "mixture of Dirichlet distributions for its prior, one for each band of k, with that band's mean and total variance."
    ),
)
