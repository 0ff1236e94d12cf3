"""Which whole policy is worth its cost at this willingness to pay, and how sure is that?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import Estimate
from sodesk.core.progress import report
from sodesk.drawing.scene import round_up
from sodesk.pages.charts.curves import HEIGHT_STEPS
from sodesk.pages.page import Page, Picture
from sodesk.pages.settings import Real, Settings
from sodesk.pages.trees.cost_effect.pictures import Shown, acceptability_scene, evpi_scene, plane_scene
from sodesk.pages.trees.cost_effect.policies import names_of, policies_table
from sodesk.pages.trees.payoff_text import unit_of
from sodesk.pages.types import PageType
from sodesk.results.trees.cost_effect import CostEffect, analyse_cost_effect
from sodesk.results.trees.criteria import Pair, price_of
from sodesk.results.trees.tree import analysis_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree

PLANE = "The cost-effectiveness plane"
ACCEPTABILITY = "Acceptability"
EVPI = "The value of perfect information"
POLICIES = "The policies"
_LONGEST_HEADLINE = 90
_NEAR_ICERS = 10
"""An ICER of more than so many times the lowest would squeeze the others against the axis, so it sets no range."""
_METHOD = (
    "A whole policy fixes a choice at every decision that it can reach. Its mean cost and effect come from folding the"
    " tree back under it. A policy is dominated if another costs no more and does no less, and dominated by extension"
    " if a mix of two would dominate it. The rest are the frontier, along which the ICER is the extra cost of each extra"
    " unit of effect. Acceptability is the probability that a policy has the highest net benefit, price × effect − cost,"
    " over sampled values of the amounts and true probabilities. The EVPI is eq. 23 of Myers (1992) at each price."
)
_PRICE_KEY = "Dashed line: your willingness to pay."


class CostEffectSettings(Settings):
    highest_price: Real = 0.0
    """Where the axis of the willingness to pay ends, or 0 for automatic. It always reaches today's."""
    against: str = ""
    """The policy at the plane's origin. By default it is the cheapest."""
    held_rough: bool = False
    """During a drag the EVPI is that of the curves' own sample, which takes no time."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CostEffectPage(Page):
    pair: Pair
    price: float
    cost_weight: float
    highest_price: float
    names: Sequence[str]
    against: int


def _highest_price(analysis: CostEffect, price: float, settings: CostEffectSettings) -> float:
    """By default it is well past the ICERs, and so holds still while the price moves among them."""
    if settings.highest_price >= price and settings.highest_price > 0:
        return settings.highest_price
    icers = [each.value for each in analysis.comparison.icers.values()]
    near = [icer for icer in icers if icer <= _NEAR_ICERS * max(icers[0], price)]
    return round_up(1.5 * max([price, *near]) or 1, HEIGHT_STEPS)


def _headline(shown: Shown, best: Sequence[int]) -> str:
    names = names_of(shown.analysis)
    opening = f"At {shown.cost_unit.given(shown.price)} per {shown.analysis.pair.effect}"
    contenders = shown.analysis.comparison.contenders_at(shown.price)
    if len(contenders) > len(best):
        close = words.listed(words.named(names[each].name) for each in contenders)
        return f"{opening}, {close} are too close to call."
    if len(best) > 1:
        return f"{opening}, {words.listed(words.named(names[each].name) for each in best)} tie."
    option, steps, number = names[best[0]]
    choice = f"choose {words.named(option)}" if option else f"follow policy {number}"
    whole = f"{opening}, {choice}{';' if option else ':'} {steps}." if steps else f"{opening}, {choice}."
    if len(whole) <= _LONGEST_HEADLINE or not steps:
        return whole
    return f"{opening}, {choice} (policy {number})." if option and number else f"{opening}, {choice}."


def _range_sentence(shown: Shown, policy: int) -> str:
    """The prices at which the policy is best."""
    comparison = shown.analysis.comparison
    standings = comparison.ranking.standings
    # Policies that are alike in both criteria have one standing.
    dearer = [
        each
        for each in comparison.icers
        if standings[standings[each].others[0]] == standings[policy] and standings[each] != standings[policy]
    ]
    low = comparison.icers.get(policy)
    high = comparison.icers[dearer[0]] if dearer else None
    figure = shown.cost_unit.figure
    if low and high:
        return f"It is best from its ICER of {figure(low)} up to {figure(high)}."
    if low:
        return f"It is best at any price above its ICER of {figure(low)}."
    if high:
        rival = words.named(names_of(shown.analysis)[dearer[0]].name)
        return f"It is the cheapest, and best up to {figure(high)}, the ICER of {rival}."
    return "It is best at any price: no policy costs less or does more."


def _utility_sentence(tree: CompiledTree, analysis: CostEffect, best: Sequence[int]) -> str:
    """It is empty unless the tree's attitude to risk rules out what the means recommend."""
    if tree.layout.utility is None or not tree.decides:
        return ""
    preferred = analysis_of(tree.rough)
    tenable = {*map(tree.labels.index, preferred.best), *preferred.close_rivals}
    if any(analysis.option_of(analysis.policies[each]) in tenable for each in best):
        return ""
    options = words.listed(map(words.named, preferred.best), "or")
    return f"Under the utility {words.named(tree.model.utility or '')}, though, choose {options}."


def _remark(analysis: CostEffect, has_utility: bool) -> str:
    sentences = []
    if not analysis.are_all:
        sentences.append(
            f"There are more than {limits.POLICIES} policies. All corners of the frontier are listed,"
            " and one policy for each other option."
        )
    if has_utility:
        sentences.append(
            "These figures are mean costs and effects, so the tree's utility plays no part in them."
        )
    return " ".join(sentences)


def make(scenario: Scenario, name: str, settings: CostEffectSettings) -> CostEffectPage:
    tree = compile_tree(scenario, name)
    analysis = analyse_cost_effect(scenario, name)
    price = price_of(tree)
    units = [unit_of(tree.model, criterion) for criterion in analysis.pair]
    names = [each.name for each in names_of(analysis)]
    against = names.index(settings.against) if settings.against in names else 0
    shown = Shown(analysis, units[0], units[1], price, _highest_price(analysis, price, settings), against)
    best = analysis.comparison.best_at(price)
    now = analysis.at(price) if analysis.acceptability else None
    sentences = [_range_sentence(shown, best[0])] if len(best) == 1 else []
    caveat = _utility_sentence(tree, analysis, best)
    figures: dict[str, float | Estimate] = {
        f"the ICER of {words.named(names[each])}": icer for each, icer in analysis.comparison.icers.items()
    }
    pictures = {PLANE: Picture(partial(plane_scene, name, shown), (440, 400))}
    if now:
        pictures[ACCEPTABILITY] = Picture(
            partial(acceptability_scene, name, shown), (414, 220), key=_PRICE_KEY
        )
        pictures[EVPI] = Picture(partial(evpi_scene, name, shown), (414, 180), key=_PRICE_KEY)
        subject = "Its" if len(best) == 1 else f"{words.named(names[best[0]])}'s"
        sentences.append(f"{subject} chance of being the best is {words.share(now.shares[best[0]])}.")
    headline = _headline(shown, best)
    if caveat:
        headline = f"On average, {headline[0].lower()}{headline[1:]}"
        sentences.append(caveat)
    page = CostEffectPage(
        verdict="\n".join(filter(None, [headline, " ".join(sentences)])),
        figures=figures,
        unit=units[0],
        remarks={"scope": _remark(analysis, tree.layout.utility is not None)},
        tables={POLICIES: policies_table(analysis, units, best, now.shares if now else None)},
        pictures=pictures,
        pair=analysis.pair,
        price=price,
        cost_weight=tree.weights[analysis.pair.cost],
        highest_price=shown.highest,
        names=names,
        against=against,
    )
    if now is None:
        return page
    evpi = now.evpi
    if tree.layout.utility is None and not settings.held_rough:  # the Tree page's own figure is more exact
        report(0.0, _with_evpi(page, evpi))
        evpi = analysis_of(tree).evpi * (1 / abs(page.cost_weight))
    return _with_evpi(page, evpi)


def _with_evpi(page: CostEffectPage, evpi: Estimate) -> CostEffectPage:
    verdict = f"{page.verdict} Perfect information is worth {page.unit.figure(evpi)}."
    return replace(page, verdict=verdict, figures={**page.figures, "EVPI": evpi})


COST_EFFECT = PageType(
    "cost-effect",
    "Cost and effect",
    CostEffectSettings,
    make,
    about="Which policy is worth its cost, at each willingness to pay",
    manual="criteria",
    method=_METHOD,
    applies=lambda scenario, name: len(scenario.trees[name].criteria) == 2,
)
