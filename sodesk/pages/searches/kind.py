"""The pages of searches, in the order of their tabs."""

from sodesk.drawing.scene import Scene
from sodesk.pages.searches.pictures import alternatives_scene
from sodesk.pages.searches.search import SEARCH
from sodesk.pages.searches.sentences import details
from sodesk.pages.searches.time_allowed import TIME_ALLOWED
from sodesk.pages.types import ItemKind
from sodesk.results.searches.search import analyse_search
from sodesk.scenario.models import Scenario


def thumbnail(scenario: Scenario, name: str) -> Scene:
    return alternatives_scene(name, analyse_search(scenario, name))


KIND = ItemKind(pages=[SEARCH, TIME_ALLOWED], details=details, thumbnail=thumbnail)
