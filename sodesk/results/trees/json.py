"""A tree's figures, under the keys of `sodesk eval --json`."""

from collections.abc import Callable
from functools import partial

from sodesk.core.numbers import Estimate
from sodesk.results.figures import Figures, NoFigure
from sodesk.results.trees.criteria import criteria_of
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.models import Scenario


def _priced(price_of: Callable[..., Estimate | None], subject: object) -> Estimate:
    price = price_of(subject)
    if price is None:
        raise NoFigure("paying does no harm under this utility, so information has no price")
    return price


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    analysis = analyse_tree(scenario, name)
    beliefs = analysis.tree.beliefs
    return {
        "value": lambda: analysis.value_estimate,
        "options": lambda: dict(zip(analysis.labels, analysis.option_estimates, strict=True)),
        "best": lambda: analysis.contenders,
        "p_best": lambda: dict(zip(analysis.labels, analysis.probability_best, strict=True)),
        "evpi": lambda: analysis.evpi,
        "evppi": {subject: partial(analysis.gain, subject) for subject in analysis.subjects},
        "evsi": {
            subject: {str(size): partial(analysis.gain, subject, size) for size in trials}
            for subject in analysis.subjects
        },
        "clairvoyance": {belief: partial(analysis.clairvoyance, belief) for belief in beliefs},
        **criteria_of(analysis.tree).figures(),
        "certainty_equivalent": lambda: analysis.certainty_equivalent,
        "price": {
            "evpi": lambda: _priced(analysis.price, analysis.averaged.unknowns),
            "clairvoyance": {
                belief: partial(_priced, analysis.clairvoyance_price, belief) for belief in beliefs
            },
            "test": lambda: dict(analysis.test_prices),
        },
    }
