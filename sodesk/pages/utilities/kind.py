"""The one page of a utility."""

from sodesk.drawing.scene import Scene
from sodesk.pages.types import ItemKind
from sodesk.pages.utilities.curve import CURVE, CurveSettings, make
from sodesk.pages.utilities.pictures import UTILITY_PICTURE
from sodesk.scenario.models import Scenario


def thumbnail(scenario: Scenario, name: str) -> Scene:
    return make(scenario, name, CurveSettings()).pictures[UTILITY_PICTURE].scene


KIND = ItemKind(pages=[CURVE], thumbnail=thumbnail)
