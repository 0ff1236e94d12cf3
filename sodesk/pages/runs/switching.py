"""The page "Switching": what it is worth to be free to change options."""

from dataclasses import replace
from functools import partial

from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.page import Page, Picture
from sodesk.pages.precision import as_sentence
from sodesk.pages.runs.measures import gap_text, measured
from sodesk.pages.runs.options import has_choice, named_options
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.runs.agents import agents_of
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario

AGENTS_PICTURE = "What each way of playing is worth"
_COMMIT = "Commit to the best option"


def may_switch(scenario: Scenario, name: str) -> bool:
    run = scenario.runs[name]
    return has_choice(scenario, name) and len({option.utility or run.utility for option in run.options}) == 1


def _worth(analysis: RunAnalysis, gain: Estimate) -> str:
    if not (gain.value or gain.error):
        return "nothing"
    return gap_text(analysis, analysis.best_utility.value, gain)


def evpi_sentence(analysis: RunAnalysis, evpi: Estimate) -> str:
    return f"Perfect information on the true probabilities (EVPI) is worth {_worth(analysis, evpi)}."


def agents_verdict(analysis: RunAnalysis) -> str:
    """Where switching cannot be computed, the EVPI takes the headline."""
    agents = agents_of(analysis)
    best = named_options(analysis, analysis.best)
    measure = measured(analysis, [agents.committed])
    committing = (
        f"Committing to {best} has {measure.with_article} of {measure.unit.figure(measure.figures[0])}."
    )
    information = "" if agents.evpi is None else evpi_sentence(analysis, agents.evpi)
    if agents.cost_of_committing is None:
        headline = information or "The freedom to switch cannot be valued for this run."
        return f"{headline}\n{committing} {as_sentence(agents.why_no_switching)}"
    headline = (
        f"Being free to switch after each trial is worth {_worth(analysis, agents.cost_of_committing)}."
    )
    return f"{headline}\n{committing} {information}".rstrip()


def _scene(subject: str, analysis: RunAnalysis) -> Scene:
    agents = agents_of(analysis)
    utilities: dict[str, Estimate | None] = {}
    if agents.first_order is not None:
        utilities["Commit, treating the estimate as certain (at worst)"] = agents.first_order
    utilities[_COMMIT] = agents.committed
    how = "at a cost" if analysis.run.options[0].switch_cost else "freely"
    utilities[f"Switch {how} after each trial, learning as you go"] = agents.switching
    utilities["Learn the true probabilities, then commit"] = agents.informed
    computed = {name: utility for name, utility in utilities.items() if utility is not None}
    measure = measured(analysis, list(computed.values()))
    figures = dict(zip(computed, measure.figures, strict=True))
    texts = dict(zip(computed, measure.texts, strict=True))
    base = figures[_COMMIT].value
    bars = []
    for i, name in enumerate(utilities):
        if name in computed:
            bars.append(Bar(name, texts[name], base, figures[name].value, "ink" if name == _COMMIT else i))
        else:
            bars.append(Bar(name, "not computed", base, None, "soft"))
    scene = bars_scene(subject, bars, measure.name, base)
    return replace(scene, x=replace(scene.x, unit=measure.unit))


def make(scenario: Scenario, name: str, settings: Settings) -> Page:
    analysis = analyse_run(scenario, name)
    agents = agents_of(analysis)
    figures = {
        "the expected utility of committing": agents.committed,
        "the cost of not switching": agents.cost_of_committing,
        "EVPI": agents.evpi,
    }
    return Page(
        verdict=agents_verdict(analysis),
        figures={what: figure for what, figure in figures.items() if figure is not None},
        pictures={AGENTS_PICTURE: Picture(partial(_scene, name, analysis))},
    )


SWITCHING = PageType(
    "switching",
    "Switching",
    Settings,
    make,
    about="What would it be worth to change options along the way, or to know more first?",
    method=(
        "Section 6 of Myers (1993) asks what it costs to live with a decision. The best way to switch is "
        "found by backward induction over the total and the outcomes seen so far, with the posterior at "
        "each step. The EVPI is the mean, over the true probabilities, of the best option's expected "
        "utility, less that of committing now."
    ),
    method_with={
        "utility": (
            "Under a utility a gain is the difference between two certainty equivalents, which need not be "
            "the most that you should pay."
        ),
    },
    released_title="Living with it",
    applies=has_choice,
)
