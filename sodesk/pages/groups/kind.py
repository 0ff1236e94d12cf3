"""The pages of groups, in the order of their tabs."""

from dataclasses import replace

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.groups.alike import ALIKE, PICTURE
from sodesk.pages.groups.fair import FAIR
from sodesk.pages.groups.helped import HELPED
from sodesk.pages.groups.new_member import NEW_MEMBER
from sodesk.pages.groups.pooled import POOLED, outcomes_table
from sodesk.pages.groups.shared import MemberSettings
from sodesk.pages.types import ItemKind
from sodesk.results.groups.group import analyse_group
from sodesk.scenario.models import Scenario


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    """A line for each outcome, and one for the spread."""
    analysis = analyse_group(scenario, name)
    lines = [
        f"{outcome}: pooled {pooled}, the group's mean {mean}, seen {seen}"
        for outcome, seen, pooled, mean in outcomes_table(analysis).rows
    ]
    return [
        *lines,
        f"The spread, from 0 (all alike) to 1, is about {words.number(analysis.posterior.spread)}.",
    ]


def thumbnail(scenario: Scenario, name: str) -> Scene:
    """With every row in sight."""
    scene = ALIKE.make(scenario, name, MemberSettings(ranked=True)).pictures[PICTURE].scene
    return replace(scene, y=replace(scene.y, least_pixels=0))


KIND = ItemKind([ALIKE, POOLED, FAIR, HELPED, NEW_MEMBER], details, thumbnail)
