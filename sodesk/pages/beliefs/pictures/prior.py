"""The picture of a prior, with handles for its mean or for its interval's ends."""

import numpy as np

from sodesk.drawing.marks import Handle
from sodesk.drawing.scene import Scene
from sodesk.drawing.triangle import CORNERS, shares_at
from sodesk.pages.beliefs.pictures.density import events_scene, odds_scene
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.beliefs.prior_edits import Urn, with_share
from sodesk.scenario.edits import Edit


def prior_scene(subject: str, prior: BeliefAnalysis, urn: Urn) -> Scene:
    """It never zooms, so that what is dragged stays under the pointer."""
    size, mean = len(prior.outcomes), urn.mean
    scene = (odds_scene if size < 4 else events_scene)(subject, prior, False)
    if urn.kind == "interval":
        return scene.plus(
            *(Handle(end, 0, "accent", radius=7, key=f"end {i}") for i, end in enumerate(urn.numbers))
        )
    if size == 3:
        x, y = CORNERS @ mean
        return scene.plus(Handle(x, y, "accent", radius=7, key="mean all"))
    places = [(mean[0], 0)] if size == 2 else [(share, -(i + 1)) for i, share in enumerate(mean)]
    return scene.plus(*(Handle(x, y, "accent", radius=7, key=f"mean {i}") for i, (x, y) in enumerate(places)))


def prior_dragged(urn: Urn, key: str, x: float, y: float) -> list[Edit]:
    what, which = key.split()
    if what == "end":
        return urn.move_end(int(which), x)
    return urn.move_mean(
        shares_at(x, y) if which == "all" else with_share(urn.mean, int(which), float(np.clip(x, 0, 0.999)))
    )
