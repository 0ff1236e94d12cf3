"""The posterior: what the true probabilities may be, and what one trial is worth."""

from functools import partial

from sodesk.pages.beliefs.pictures.density import events_scene, expectation_scene
from sodesk.pages.beliefs.pictures.frame import Other
from sodesk.pages.beliefs.sentences import belief_figures, belief_verdict, expectation_sentence
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage, DensitySettings, posterior_scene
from sodesk.pages.page import Picture
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief, analyse_groups
from sodesk.scenario.models import Scenario

EVENTS = "The event curves"
EXPECTATION = "The real average value"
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
    if wanted in comparable(scenario, name):
        return Other(wanted, analyse_belief(scenario, wanted).like(analysis, scenario.beliefs[name].outcomes))
    if wanted == ITS_PRIOR:
        return Other("prior", analysis.unobserved())
    return None


def make(scenario: Scenario, name: str, settings: EstimateSettings) -> BeliefPage:
    analysis = analyse_groups(scenario, name, settings.groups)
    other = _other(scenario, name, analysis, settings.compare)
    figures = belief_figures(analysis)
    remarks = {}
    beside = {}
    if len(analysis.outcomes) == 4:
        beside[EVENTS] = Picture(partial(events_scene, name, analysis, settings.zoom, other), (256, 260))
    if analysis.expectation is not None:
        figures["the worth of one trial"] = analysis.expectation.mean
        remarks["worth"] = expectation_sentence(analysis)
        beside[EXPECTATION] = Picture(
            partial(expectation_scene, name, analysis, settings.zoom, other), (256, 220)
        )
    main = Picture(partial(posterior_scene, name, analysis, settings, other), (592 if beside else 854, 460))
    return BeliefPage(
        verdict=belief_verdict(analysis),
        figures=figures,
        remarks=remarks,
        pictures={DENSITY: main, **beside},
        outcomes=analysis.outcomes,
    )


ESTIMATE = PageType("estimate", "Odds", EstimateSettings, make, about="What the real odds may be")
