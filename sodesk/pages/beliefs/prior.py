"""The prior, with handles for its mean, its interval's ends or its constraints."""

from dataclasses import replace
from functools import partial

from sodesk import words
from sodesk.drawing.marks import Handle
from sodesk.drawing.scene import Scene
from sodesk.drawing.triangle import CORNERS
from sodesk.pages.beliefs.pictures.constraints import constraint_marks
from sodesk.pages.beliefs.pictures.density import belief_scene, events_scene
from sodesk.pages.beliefs.pictures.guides import Guides, guides_for
from sodesk.pages.beliefs.sentences import (
    belief_figures,
    brief,
    every_outcomes_figures,
    prior_verdict,
    sampling_sentence,
)
from sodesk.pages.beliefs.shared import density_legend
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.beliefs.constraint_edits import ConstraintEditor
from sodesk.scenario.beliefs.constraints.sentences import sentence_of
from sodesk.scenario.beliefs.prior_edits import ComponentEditor
from sodesk.scenario.models import Scenario

PICTURE = "The prior"


class PriorSettings(Settings):
    urn: Whole = 0
    """The component of a mixture that has the handles, counting from 0."""


def _handle_places(component: ComponentEditor) -> dict[str, tuple[float, float]]:
    """By key: "end 0" and "end 1" of an interval, "mean all" in the triangle, or "mean i" for outcome i."""
    if component.kind == "interval":
        return {f"end {i}": (end, 0) for i, end in enumerate(component.numbers)}
    mean = component.mean
    if len(mean) == 2:
        return {"mean 0": (mean[0], 0)}
    if len(mean) == 3:
        x, y = CORNERS @ mean
        return {"mean all": (x, y)}
    return {f"mean {i}": (probability, -(i + 1)) for i, probability in enumerate(mean)}


def _scene(prior: BeliefAnalysis, component: ComponentEditor, guides: Guides) -> Scene:
    """It never zooms, so that what is dragged stays under the pointer."""
    draw = belief_scene if len(prior.outcomes) < 4 else events_scene
    if component.kind == "constraints":
        handles = constraint_marks(ConstraintEditor(component).numbers, len(prior.outcomes))
    else:
        places = _handle_places(component)
        handles = [Handle(x, y, "accent", radius=7, key=key) for key, (x, y) in places.items()]
    scene = draw(component.name, prior, zoom=False, guides=guides).plus(*handles)
    return replace(scene, legend=density_legend(prior, None, guides, scene))


def _constraints_remark(component: ComponentEditor) -> str:
    said = [sentence_of(each, component.belief) for each in component.model.constraints or ()]
    if not said:
        return "Type a constraint, or drag a ring inwards to add a bound."
    subject = "This component" if component.belief.mixture else "It"
    return f"{subject} assumes only that {words.listed(said)}. Drag a ring to move or add a bound."


def make(scenario: Scenario, name: str, settings: PriorSettings) -> Page:
    posterior = analyse_belief(scenario, name)
    prior = posterior.unobserved()
    component = ComponentEditor(scenario, name, settings.urn)
    guides = guides_for(compile_belief(scenario, name), prior)
    has_several_handles = len(prior.outcomes) > 3 or component.kind == "interval"
    remark = (
        "Drag the rings to change the prior." if has_several_handles else "Drag the ring to change the prior."
    )
    if component.kind == "constraints":
        remark = _constraints_remark(component)
    if prior.belief.is_sampled:
        remark += f" {sampling_sentence(prior)}"
    if component.kind == "flat" and len(prior.outcomes) > 3:
        remark += " A flat prior's curves slope because the outcomes share 100%, so most must be small."
    if posterior.trials:
        remark += f" {brief(posterior)}"
    return Page(
        verdict=prior_verdict(name, prior),
        figures=belief_figures(prior),
        more_figures=partial(every_outcomes_figures, prior),
        remarks={"posterior": remark},
        pictures={PICTURE: Picture(partial(_scene, prior, component, guides), (854, 420))},
    )


PRIOR = PageType(
    "prior",
    "Prior",
    PriorSettings,
    make,
    about="What did you believe before you saw any data?",
    method=(
        "Weights give a Dirichlet distribution, which for two outcomes is a beta distribution; the flat prior has "
        "every weight 1. An interval is uniform between its ends, and a known probability is a point mass. "
        "Constraints give the density of greatest entropy that meets them (sections 1.6 and 8.1): 0 outside the "
        "bounds, and proportional to exp(l·p) inside, with l chosen to give the means. Two or three outcomes are "
        "integrated by quadrature, and more by importance sampling. "
        "A mixture is a weighted sum of such components, the urns of Myers (1992), and each observation reweights "
        "them by their likelihoods. No data can move a belief to where its prior has no mass (section 9)."
    ),
)
