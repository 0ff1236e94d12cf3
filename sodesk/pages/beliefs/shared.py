"""The settings and the main picture that several of a belief's pages share."""

from dataclasses import dataclass, replace

from pydantic import Field

from sodesk.core.numbers import Floats
from sodesk.drawing.scene import Scene
from sodesk.pages.beliefs.pictures.density import belief_scene
from sodesk.pages.beliefs.pictures.frame import Other
from sodesk.pages.beliefs.pictures.guides import Guides, guides_for
from sodesk.pages.beliefs.pictures.tetrahedron import FIRST_VIEW
from sodesk.pages.page import Page
from sodesk.pages.settings import Real, Settings
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.beliefs.compile import CompiledBelief

DENSITY = "The true probabilities"
"""The title of the picture of the posterior."""
LEGEND_GAP = "     "


class GroupSettings(Settings):
    groups: dict[str, str] = Field(default_factory=dict)
    """From an outcome to the name of its group. If any outcome has a group, the rest form one more."""


class DensitySettings(GroupSettings):
    zoom: bool = True
    """Fit the axes, or the part of the simplex that is shown, to the posterior."""
    turned: tuple[Real, Real] = FIRST_VIEW
    """The tetrahedron's yaw and pitch, in degrees."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BeliefPage(Page):
    outcomes: tuple[str, ...]
    """After any grouping."""


def posterior_scene(
    compiled: CompiledBelief,
    analysis: BeliefAnalysis,
    settings: DensitySettings,
    other: Other | None = None,
    trail: Floats | None = None,
    is_narrow: bool = False,
) -> Scene:
    """`belief_scene` as the settings have it, with its guides and its legend."""
    guides = guides_for(compiled, analysis)
    scene = belief_scene(
        compiled.name, analysis, settings.zoom, other, settings.turned, trail, guides, is_narrow
    )
    return replace(scene, legend=density_legend(analysis, other, guides, scene))


def density_legend(analysis: BeliefAnalysis, other: Other | None, guides: Guides, scene: Scene) -> str:
    size = len(analysis.outcomes)
    entries = ["● estimate"]
    if analysis.frequencies is not None:
        entries.append("× share observed")
    if analysis.truth is not None:
        entries.append("★ true probability")
    if guides.fair is not None and size > 4:
        entries.append("¦ fair")
    if other and size > 2:
        entries.append(f"Dashed curves: {other.name}")
    if size != 4 and not analysis.belief.is_discrete:
        entries.append("Shaded: 95% credible interval")
    if size == 2 and analysis.belief.is_discrete and not analysis.belief.is_known:
        entries.append("Stems: how credible each value is")
    if size in (3, 4) and not analysis.belief.is_discrete:
        entries.append("Stronger colour: more credible")
    if size == 4:
        entries.append("Drag to turn it")
    if scene.zoomed:
        entries.append("Zoomed in")
    return LEGEND_GAP.join(entries)
