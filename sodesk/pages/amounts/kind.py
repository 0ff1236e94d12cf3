"""The one page of an amount."""

from sodesk.drawing.scene import Scene
from sodesk.pages.amounts.estimate import ESTIMATE, AmountSettings, make
from sodesk.pages.amounts.picture import amount_scene
from sodesk.pages.amounts.sentences import Scale
from sodesk.pages.types import ItemKind
from sodesk.scenario.amounts.compile import compile_amount
from sodesk.scenario.models import Scenario


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    amount = compile_amount(scenario, name)
    interval = Scale(amount.model).span(amount.posterior.interval())
    return [f"95% credible interval: {interval}", *make(scenario, name, AmountSettings()).remarks.values()]


def thumbnail(scenario: Scenario, name: str) -> Scene:
    return amount_scene(compile_amount(scenario, name), {}, zoom=True, held=None)


KIND = ItemKind([ESTIMATE], details, thumbnail)
