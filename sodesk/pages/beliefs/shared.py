"""The settings and the main picture that several of a belief's pages share."""

from dataclasses import dataclass, replace

from pydantic import Field

from sodesk.core.numbers import Floats
from sodesk.drawing.scene import Scene
from sodesk.pages.beliefs.pictures.density import belief_scene
from sodesk.pages.beliefs.pictures.frame import Other
from sodesk.pages.beliefs.pictures.tetrahedron import FIRST_VIEW
from sodesk.pages.page import Page
from sodesk.pages.settings import Real, Settings
from sodesk.results.beliefs.belief import BeliefAnalysis

DENSITY = "The real odds"
"""The title of the picture of the posterior."""


class GroupSettings(Settings):
    groups: dict[str, str] = Field(default_factory=dict)
    """From an outcome to the name of its group. If any outcome has a group, the rest form one more."""


class DensitySettings(GroupSettings):
    zoom: bool = True
    """Show only the part of the simplex where a narrow posterior lies."""
    turned: tuple[Real, Real] = FIRST_VIEW
    """The tetrahedron's yaw and pitch, in degrees."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BeliefPage(Page):
    outcomes: tuple[str, ...]
    """After any grouping."""


def posterior_scene(
    name: str,
    analysis: BeliefAnalysis,
    settings: DensitySettings,
    other: Other | None = None,
    trail: Floats | None = None,
) -> Scene:
    """`belief_scene` as the settings have it, with its legend."""
    scene = belief_scene(name, analysis, settings.zoom, other, settings.turned, trail)
    return replace(scene, legend=_legend(analysis, scene))


def _legend(analysis: BeliefAnalysis, scene: Scene) -> str:
    is_grouped = len(analysis.outcomes) < len(analysis.seen)
    entries = ["● (k+1)/(m+n)" if analysis.prior.is_flat and not is_grouped else "● mean"]
    if analysis.frequencies is not None:
        entries.append("× k/m")
    if analysis.truth is not None:
        entries.append("★ real")
    hints = {3: "Each edge's curve is the hill's shadow.", 4: "Drag, or press the arrows, to turn it."}
    entries.append(hints.get(len(analysis.outcomes), "The shaded part holds 95%."))
    if scene.zoomed:
        entries.append("Zoomed in.")
    return "     ".join(entries)
