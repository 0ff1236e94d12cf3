"""The posterior: what the true probabilities may be, and the expected payoff of a trial."""

from functools import partial

from sodesk.pages.beliefs.components import component_tables
from sodesk.pages.beliefs.pictures.density import events_scene, expectation_scene
from sodesk.pages.beliefs.pictures.frame import Other
from sodesk.pages.beliefs.pictures.guides import guides_for
from sodesk.pages.beliefs.sentences import (
    belief_figures,
    belief_verdict,
    every_outcomes_figures,
    expectation_sentence,
)
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage, DensitySettings, posterior_scene
from sodesk.pages.beliefs.shift import POOLED, change_remark, shift_sentence
from sodesk.pages.page import Picture
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief, analyse_groups
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.models import Scenario

EVENTS = "Each outcome"
EXPECTATION = "The expected payoff"
ITS_PRIOR = "its prior"


class EstimateSettings(DensitySettings):
    compare: str = ""
    """What is drawn dashed beside it: "its prior", or the name of a belief with as many outcomes."""


def comparable(scenario: Scenario, name: str) -> list[str]:
    """The other beliefs that have as many outcomes."""
    size = len(scenario.beliefs[name].outcomes)
    return [
        other for other, belief in scenario.beliefs.items() if other != name and len(belief.outcomes) == size
    ]


def _other(scenario: Scenario, name: str, analysis: BeliefAnalysis, wanted: str) -> Other | None:
    if wanted in scenario.beliefs and wanted in comparable(scenario, name):
        return Other(wanted, analyse_belief(scenario, wanted).like(analysis, scenario.beliefs[name].outcomes))
    if wanted == ITS_PRIOR:
        return Other("prior", analysis.unobserved())
    return None


def make(scenario: Scenario, name: str, settings: EstimateSettings) -> BeliefPage:
    compiled = compile_belief(scenario, name)
    analysis = analyse_groups(scenario, name, settings.groups)
    other = _other(scenario, name, analysis, settings.compare)
    figures = belief_figures(analysis)
    verdict = belief_verdict(name, analysis)
    remarks = {}
    if compiled.change:
        remarks["change"] = change_remark(compiled)
    elif shift := shift_sentence(compiled):
        verdict += f" {shift}"
        remarks["change"] = POOLED
    beside = {}
    if len(analysis.outcomes) == 4:
        guides = guides_for(compiled, analysis)
        events = partial(events_scene, name, analysis, settings.zoom, other, guides, is_narrow=True)
        beside[EVENTS] = Picture(events, (340, 260))
    if analysis.expectation is not None:
        figures["the expected payoff of one trial"] = analysis.expectation.mean
        remarks["worth"] = expectation_sentence(analysis)
        beside[EXPECTATION] = Picture(
            partial(expectation_scene, name, analysis, settings.zoom, other),
            (256, 220),
            key="Dotted line: the mean. Shaded: 95% credible interval.",
        )
    main = Picture(
        partial(posterior_scene, compiled, analysis, settings, other), (592 if beside else 854, 460)
    )
    return BeliefPage(
        verdict=verdict,
        figures=figures,
        more_figures=partial(every_outcomes_figures, analysis),
        remarks=remarks,
        tables=component_tables(scenario, name),
        pictures={DENSITY: main, **beside},
        outcomes=analysis.outcomes,
    )


ESTIMATE = PageType(
    "estimate",
    "Estimate",
    EstimateSettings,
    make,
    about="What are the true probabilities, and how sure can you be?",
    method=(
        "Bayes' rule multiplies the prior by the likelihood of the observations, which gives the posterior: "
        "Myers (1992) calls it a second-order probability. The estimate is its mean (eq. 3). With a flat "
        "prior that is (k+1)/(m+n), for an outcome seen k times in m trials with n outcomes, where the "
        "share observed is k/m. Each outcome's curve is its marginal, or event distribution (eq. 2), and "
        "the credible interval leaves 2.5% of it on each side."
    ),
    method_with={
        "payoffs": "The expected payoff has the expectation distribution of eq. 9.",
    },
    released_title="Odds",
)
