"""The page of an amount: what it may be, given its prior and its measurements."""

from pydantic import InstanceOf

from sodesk import words
from sodesk.core.amounts.amount import Amount
from sodesk.pages.amounts import sentences
from sodesk.pages.amounts.picture import AMOUNT_PICTURE, Axes, amount_scene, grips_of
from sodesk.pages.amounts.sentences import Scale
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.scenario.amounts.compile import CompiledAmount, compile_amount
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import NO_UNIT

FIGURES = "Figures"
REMARKS = ("surprise", "tail", "sign", "correlations")


class AmountSettings(Settings):
    zoom: bool = False
    """The axis fits the posterior alone."""
    held_axes: InstanceOf[Axes] | None = None


def _row(title: str, amount: Amount, scale: Scale) -> list[str]:
    mean = scale.centre(amount.mean, amount.sd)
    median = scale.centre(amount.median, amount.sd)
    return [
        title,
        mean,
        median,
        scale.number(amount.sd),
        scale.span(amount.interval(0.5)),
        scale.span(amount.interval()),
    ]


def _table(amount: CompiledAmount) -> Table:
    scale = Scale(amount.model)
    rows = [_row("Prior", amount.prior, scale)]
    if amount.has_learned:
        rows.append(_row("Posterior", amount.posterior, scale))
    return Table(
        ["Distribution", "Mean", "Median", "Standard deviation", "50% interval", "95% interval"], rows
    )


def make(scenario: Scenario, name: str, settings: AmountSettings) -> Page:
    amount = compile_amount(scenario, name)
    posterior = amount.posterior
    scale = Scale(amount.model)
    subject = words.named(name)
    remarks = (
        sentences.surprise_remark(amount),
        sentences.tail_remark(amount),
        sentences.sign_remark(amount),
        sentences.correlation_remark(scenario, name),
    )
    grips = grips_of(amount, variables_of(scenario))
    zoom = settings.zoom and amount.has_learned
    return Page(
        verdict=sentences.verdict(amount),
        figures={
            f"the mean of {subject}": posterior.mean,
            "its median": posterior.median,
            "its standard deviation": posterior.sd,
        },
        unit=NO_UNIT if scale.is_share else scale.unit,
        remarks={key: text for key, text in zip(REMARKS, remarks, strict=True) if text},
        tables={FIGURES: _table(amount)},
        pictures={AMOUNT_PICTURE: Picture(lambda: amount_scene(amount, grips, zoom, settings.held_axes))},
    )


ESTIMATE = PageType(
    "estimate",
    "Estimate",
    AmountSettings,
    make,
    about="How much is it, and how sure can I be?",
    method="The family is fitted to the numbers that were given. Nothing is sampled.",
    method_with={
        "measurements": (
            "Measurements multiply its density by the normal likelihood of their mean. For normal amounts "
            "the posterior is a closed form. For the others it is integrated on an adaptive grid, to about "
            "a millionth of its standard deviation."
        ),
        "correlations": "Correlated amounts are updated together.",
    },
)
