"""Each result of the calculus of section 7 of Myers (1992), with its formula and the belief's numbers in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, Interval
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.pages.beliefs.pictures.labels import expectation_text
from sodesk.pages.charts.curves import Overlay
from sodesk.pages.page import Figures
from sodesk.results.beliefs import calculus
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.results.figures import NoFigure
from sodesk.units import NO_UNIT, Unit

_MOST_TERMS = 6
"""A longer sum is not written out."""
_MOST_COMPONENTS = 4
"""Of a mixture, in a formula."""
_NUMERAL = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]+)?")


@dataclass(frozen=True, kw_only=True, eq=False)
class Derivation:
    title: str
    """What the distribution is of."""
    distribution: Distribution
    ends: tuple[float, float]
    """The range of all that is possible."""
    headline: str
    aside: str = ""
    """A sentence for the second line."""
    figures: Figures
    """The numbers in those two."""
    formulas: list[str]
    terms: str = ""
    """What it is of, for a student who does not see the page."""
    overlays: Sequence[Overlay] = ()
    """What it was made from, or is compared with."""
    subject: str
    """How a sentence refers to the uncertain number."""
    is_percent: bool = False
    """It is a probability, or is made of two."""
    mean_text: str


def _sum_text(numbers: Floats) -> str:
    if len(numbers) > _MOST_TERMS:
        return words.number(numbers.sum())
    return " + ".join(map(words.number, numbers))


def _component_text(component: Component, outcomes: list[int]) -> str:
    if component.is_point_mass:
        return f"known to be {words.number(component.mean[outcomes].sum())}"
    if component.dirichlet:
        weights = component.dirichlet.weights
        return f"Beta({_sum_text(weights[outcomes])}, {_sum_text(np.delete(weights, outcomes))})"
    if not isinstance(component, Interval):
        return "the constrained density, integrated over the other probabilities"
    own = outcomes[0]
    marginal = component.expectation(np.eye(2)[own])
    beta = f"Beta({component.seen[own] + 1:g}, {component.seen[1 - own] + 1:g})"
    return f"{beta} cut to [{marginal.low:g}, {marginal.high:g}]"


def _density_text(belief: Belief, outcomes: Sequence[int]) -> str:
    """The distribution of a union's true probability, component by component."""
    texts = [_component_text(each, list(outcomes)) for each in belief.components[:_MOST_COMPONENTS]]
    if len(texts) == 1:
        return texts[0]
    terms = [f"{words.number(weight)} × {text}" for weight, text in zip(belief.weights, texts, strict=False)]
    if len(belief.components) > _MOST_COMPONENTS:
        terms.append("…")
    return " + ".join(terms)


class Event(NamedTuple):
    name: str
    outcomes: tuple[int, ...]
    """Those in which it occurs."""


def event_of(analysis: BeliefAnalysis, chosen: Sequence[int], negated: bool) -> Event:
    """The union of the chosen outcomes, or its negation."""
    size = len(analysis.outcomes)
    if not 0 < len(chosen) < size:
        raise NoFigure("tick the outcomes that make up the event: at least one, but not all")
    name = words.listed((analysis.outcomes[i] for i in chosen), "or", 5)
    if not negated:
        return Event(name, tuple(chosen))
    rest = tuple(sorted(set(range(size)).difference(chosen)))
    return Event(f"not ({name})" if len(chosen) > 1 else f"not {name}", rest)


def _rough_interval(distribution: Distribution) -> Floats:
    """Good enough to choose the digits of the mean."""
    return np.array([distribution.mean - 2 * distribution.sd, distribution.mean + 2 * distribution.sd])


def amount_texts(amounts: Sequence[float], is_percent: bool) -> list[str]:
    """A sum or a difference of probabilities is said in percent too."""
    return Unit("%").numbers([100 * each for each in amounts]) if is_percent else NO_UNIT.numbers(amounts)


def _of_probability(
    belief: str, name: str, distribution: Distribution, formulas: list[str], overlays: list[Overlay]
) -> Derivation:
    quoted = words.named(name)
    mean = f"{words.centre(100 * distribution.mean, 100 * _rough_interval(distribution))}%"
    return Derivation(
        title=f"true probability of {quoted}",
        distribution=distribution,
        ends=(0, 1),
        headline=f"For {belief}, the probability of {quoted} is about {mean}.",
        subject="the true probability",
        terms=f"The event is {quoted}, for {belief}.",
        is_percent=True,
        mean_text=mean,
        figures={f"the probability of {quoted}": distribution.mean},
        formulas=formulas,
        overlays=overlays,
    )


def union(name: str, analysis: BeliefAnalysis, chosen: Sequence[int], negated: bool) -> Derivation:
    """A union of outcomes, or its negation."""
    belief = analysis.belief
    event = event_of(analysis, chosen, negated)
    distribution = calculus.union(analysis, event.outcomes)
    rule = "Any of these" if len(chosen) > 1 else "One outcome"
    formulas = [f"{rule}:   q(p) = {_density_text(belief, chosen)}"]
    overlays = []
    if negated:
        formulas.append(f"Its opposite:   q(1 − p) = {_density_text(belief, event.outcomes)}")
        opposite = event_of(analysis, chosen, negated=False)
        overlays = [Overlay(opposite.name, calculus.union(analysis, opposite.outcomes), chosen[0])]
    elif len(chosen) > 1:
        overlays = [Overlay(analysis.outcomes[i], analysis.events[i], i) for i in chosen[:_MOST_TERMS]]
    mean = words.number(distribution.mean)
    if 1 < len(event.outcomes) <= _MOST_TERMS:
        mean = f"{_sum_text(belief.mean[list(event.outcomes)])} = {mean}"
    formulas.append(f"Mean:   ∫ p q(p) dp = {mean}")
    return _of_probability(words.named(name), event.name, distribution, formulas, overlays)


def refinement(
    names: tuple[str, str], analysis: BeliefAnalysis, event: Event, other: BeliefAnalysis, outcome: int
) -> Derivation:
    """An event, and then one of another belief's outcomes."""
    first = calculus.union(analysis, event.outcomes)
    second = calculus.union(other, (outcome,))
    both = calculus.refinement(first, second)
    then = other.outcomes[outcome]
    formulas = [
        "One, then the other:   q(p) = ∫ qA(s) qB(p / s) / s ds, for s from p to 1",
        f"qA = {_density_text(analysis.belief, event.outcomes)}      qB = {_density_text(other.belief, [outcome])}",
        f"Mean:   {words.number(first.mean)} × {words.number(second.mean)} = {words.number(both.mean)}",
    ]
    overlays = [Overlay(f"A: {event.name}", first, event.outcomes[0]), Overlay(f"B: {then}", second, "soft")]
    return _of_probability(
        words.listed(map(words.named, names)), f"{event.name}, then {then}", both, formulas, overlays
    )


def expectation(name: str, analysis: BeliefAnalysis, with_heuristic: bool) -> Derivation:
    distribution = analysis.expectation
    values = analysis.values
    if distribution is None or values is None:
        raise NoFigure("give each outcome a payoff first, under Payoffs in the panel")
    unit = NO_UNIT.within(analysis.expectation_error)
    mean = unit.number(distribution.mean)
    if len(values) <= _MOST_TERMS:
        terms = (
            f"{words.number(p)} × {NO_UNIT.number(value)}"
            for p, value in zip(analysis.belief.mean, values, strict=True)
        )
        mean = f"{' + '.join(terms)} = {mean}"
    formulas = [
        f"Expected payoff:   the sum of probability × payoff; its standard deviation is {unit.number(distribution.sd)}",
        f"Mean:   {mean}",
    ]
    aside = ""
    figures = {"the expected payoff of one trial": distribution.mean}
    overlays = []
    if with_heuristic:
        heuristic = calculus.heuristic(analysis)
        overlays.append(Overlay("approximation", heuristic, 4))
        formulas.append(
            f"Approximation:   (1/{len(values)}) Σ qi((E − bi) / (Vi − bi)) / |Vi − bi|, "
            f"with bi the mean of the other payoffs.   "
            f"Mean {unit.number(heuristic.mean)}, standard deviation {unit.number(heuristic.sd)}"
        )
        aside = f"The approximation says {unit.number(heuristic.mean)}."
        figures["the approximation's mean"] = heuristic.mean
    return Derivation(
        title="true expected payoff",
        distribution=distribution,
        ends=(float(values.min()), float(values.max())),
        headline=f"The expected payoff of one trial of {words.named(name)} is {expectation_text(analysis)}.",
        aside=aside,
        subject="the true expected payoff",
        mean_text=expectation_text(analysis),
        figures=figures,
        formulas=formulas,
        overlays=overlays,
    )


class Quantity(NamedTuple):
    """Something of a belief that can be set against something of another."""

    label: str
    """As it is saved."""
    phrase: str
    """As a sentence names it, before the belief's name."""
    values: tuple[float, ...] | None = None
    """It is the mean of these, by outcome."""
    outcome: int = 0
    """Without values, it is this outcome's probability."""

    @property
    def is_average(self) -> bool:
        return self.values is not None


def quantities(analysis: BeliefAnalysis) -> list[Quantity]:
    """Its average value, if it has values or its outcomes are numbers, and then each outcome's probability."""
    found = []
    if analysis.values is not None:
        found.append(Quantity("average value", "the expected payoff of", tuple(analysis.values.tolist())))
    elif all(map(_NUMERAL.fullmatch, analysis.outcomes)):
        found.append(
            Quantity("average outcome", "the average outcome of", tuple(map(float, analysis.outcomes)))
        )
    for i, outcome in enumerate(analysis.outcomes):
        found.append(Quantity(f"P({outcome})", f"the probability of {words.named(outcome)} in", outcome=i))
    return found


def choose_x(ours: list[Quantity], theirs: list[Quantity], label: str) -> Quantity:
    """The one with this label. Failing that, one that both beliefs have: an average, or the same outcome."""
    for quantity in ours:
        if quantity.label == label:
            return quantity
    if ours[0].is_average and theirs[0].is_average:
        return ours[0]
    probabilities = [each for each in ours if not each.is_average]
    their_labels = {each.label for each in theirs}
    return next((each for each in probabilities if each.label in their_labels), probabilities[0])


def choose_y(theirs: list[Quantity], x: Quantity, label: str) -> Quantity:
    """The one with this label. Failing that, the one most like `x`."""
    by_label = {each.label: each for each in theirs}
    alike = next((each for each in theirs if each.is_average == x.is_average), theirs[0])
    return by_label.get(label) or by_label.get(x.label) or alike


class Operand(NamedTuple):
    name: str
    analysis: BeliefAnalysis
    quantity: Quantity

    @property
    def phrase(self) -> str:
        return f"{self.quantity.phrase} {words.named(self.name)}"

    @property
    def distribution(self) -> Distribution:
        if self.quantity.values is None:
            return calculus.union(self.analysis, (self.quantity.outcome,))
        return calculus.expectation(self.analysis, self.quantity.values)

    @property
    def error(self) -> float:
        """What sampling may leave in its mean."""
        is_outcome = np.arange(len(self.analysis.outcomes)) == self.quantity.outcome
        return self.analysis.error_of(self.quantity.values or is_outcome.astype(float))


_TITLES = {"sum": "{} plus {}", "difference": "{} minus {}", "maximum": "the greater of {} and {}"}
_FORMULAS = {
    "sum": "Sum:   q(z) = ∫ qX(z − s) qY(s) ds.   Mean: {} + {} = {}",
    "difference": "Difference:   q(z) = ∫ qX(z + s) qY(s) ds.   Mean: {} − {} = {}",
    "maximum": "Maximum:   P(max ≤ z) = P(X ≤ z) P(Y ≤ z).   Means {} and {} give {}",
}


def _comparison(first: Operand, second: Operand) -> str:
    """That X is at least Y."""
    ours = words.named(first.name)
    theirs = words.named(second.name)
    if first.quantity.label != second.quantity.label:
        return f"{first.phrase} is at least {second.phrase}"
    if first.quantity.is_average:
        return f"{first.phrase} is at least that of {theirs}"
    outcome = words.named(first.analysis.outcomes[first.quantity.outcome])
    return f"{outcome} is at least as likely in {ours} as in {theirs}"


def combination(first: Operand, second: Operand, operation: calculus.Operation) -> Derivation:
    x = first.distribution
    y = second.distribution
    combined, at_least = calculus.combination(x, y, operation)
    comparison = _comparison(first, second)
    is_percent = not (first.quantity.is_average or second.quantity.is_average)
    unit = NO_UNIT.within(first.error + second.error)
    mean = (
        Unit("%", 100 * unit.error).number(100 * combined.mean) if is_percent else unit.number(combined.mean)
    )
    spoken_mean = mean.replace("%", " percentage points") if operation == "difference" else mean
    overlays = []
    if operation == "maximum":
        overlays = [Overlay(f"X: {first.name}", x, 0), Overlay(f"Y: {second.name}", y, 1)]
    operands = f"X is {first.phrase}; Y is {second.phrase}."
    return Derivation(
        title=_TITLES[operation].format(words.named(first.name), words.named(second.name)),
        terms=f"{operands} They are independent. The {operation} is {_TITLES[operation].format('X', 'Y')}.",
        distribution=combined,
        ends=(min([combined.low, *(each.distribution.low for each in overlays)]), combined.high),
        headline=f"With probability {words.percent(at_least.value)}, {comparison}.",
        aside=f"The {operation} averages {spoken_mean}.",
        figures={
            f"the probability that {comparison}": at_least,
            f"the mean of the {operation}": combined.mean,
        },
        formulas=[
            operands,
            _FORMULAS[operation].format(*(unit.number(each.mean) for each in (x, y, combined))),
            f"At least:   P(X ≥ Y) = ∫ qX(s) P(Y ≤ s) ds = {words.figure(at_least)}",
        ],
        overlays=overlays,
        subject=f"the true {operation}",
        is_percent=is_percent,
        mean_text=mean,
    )
