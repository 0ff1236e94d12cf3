"""The calculus of section 7 of Myers (1992), each result with its formula and today's numbers in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, Interval
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.results.figures import NoFigure
from sodesk.scenario.cache import by_identity

OPERATIONS = ("maximum", "sum", "difference")


@dataclass(frozen=True, eq=False)
class Derived:
    title: str
    """What the distribution is of."""
    line: Distribution
    ends: tuple[float, float]
    """All that is possible."""
    sentence: str
    formulas: list[str]
    others: Sequence[tuple[str, Distribution, int | str]] = ()
    """What it was made from: names, distributions and colours."""
    subject: str = "It"
    """What the verdict's range is of."""

    def verdict(self, low: float, high: float) -> str:
        chance = words.percent(self.line.probability_between(low, high))
        return f"{self.sentence} {self.subject} is really from {low:.14g} to {high:.14g} with probability {chance}."

    def range_formula(self, low: float, high: float) -> str:
        within, upto = self.line.probability_between(low, high), float(self.line.cdf(np.array([high]))[0])
        return f"Range (eq. 14):   P({low:.14g} ≤ x ≤ {high:.14g}) = {upto:.4f} − {max(0.0, upto - within):.4f} = {within:.4f}"


def _sum(numbers: Floats) -> str:
    return " + ".join(map(words.number, numbers)) if len(numbers) <= 6 else words.number(numbers.sum())


def _law(belief: Belief, inside: Sequence[int]) -> str:
    """The curve of a union, urn by urn."""
    texts = []
    for weight, part in list(zip(belief.weights, belief.parts, strict=True))[:4]:
        if isinstance(part, Dirichlet):
            text = f"Beta({_sum(part.weights[list(inside)])}, {_sum(np.delete(part.weights, list(inside)))})"
        elif isinstance(part, Interval):
            a, b = part.seen if inside[0] == 0 else part.seen[::-1]
            line = part.expectation(np.eye(2)[inside[0]])
            text = f"Beta({a + 1:g}, {b + 1:g}) cut to [{line.low:g}, {line.high:g}]"
        else:
            text = f"spike at {words.number(part.predictive(np.zeros(belief.size))[list(inside)].sum())}"
        texts.append(text if len(belief.parts) == 1 else f"{words.number(weight)} × {text}")
    return " + ".join(texts) + " + …" * (len(belief.parts) > 4)


def _event(analysis: BeliefAnalysis, chosen: tuple[int, ...], negated: bool) -> tuple[str, list[int]]:
    size = len(analysis.outcomes)
    if not 0 < len(chosen) < size:
        raise NoFigure("tick some of the outcomes, but not all")
    name = words.listed((analysis.outcomes[i] for i in chosen), "or", 5)
    if not negated:
        return name, list(chosen)
    return f"not ({name})" if len(chosen) > 1 else f"not {name}", [i for i in range(size) if i not in chosen]


@by_identity(8)
def event(analysis: BeliefAnalysis, chosen: tuple[int, ...], negated: bool) -> Derived:
    """A union of outcomes, or its negation."""
    name, inside = _event(analysis, chosen, negated)
    belief, line = analysis.belief, analysis.belief.event(*inside)
    formulas = [
        f"{'Union (eq. 6)' if len(chosen) > 1 else 'Projection (eq. 2)'}:   q(p) = {_law(belief, chosen)}"
    ]
    if negated:
        formulas.append(f"Negation (eq. 4):   q(1 − p) = {_law(belief, inside)}")
    total = f"{_sum(belief.mean[inside])} = " if 1 < len(inside) <= 6 else ""
    formulas.append(f"Mean (eq. 3):   ∫ p q(p) dp = {total}{words.number(line.mean)}")
    parts = [(analysis.outcomes[i], analysis.events[i], i) for i in chosen[:6]] if len(chosen) > 1 else []
    others = [(_event(analysis, chosen, False)[0], belief.event(*chosen), chosen[0])] if negated else parts
    sentence = f"The chance of {words.named(name)} is {words.number(line.mean)}."
    return Derived(f"real probability of {words.named(name)}", line, (0, 1), sentence, formulas, others)


@by_identity(8)
def refinement(
    analysis: BeliefAnalysis, chosen: tuple[int, ...], negated: bool, other: BeliefAnalysis, outcome: int
) -> Derived:
    """An event, and then one of another belief's outcomes."""
    name, inside = _event(analysis, chosen, negated)
    first, second, then = analysis.belief.event(*inside), other.events[outcome], other.outcomes[outcome]
    line, both = calculus.multiply(first, second), words.named(f"{name}, then {then}")
    formulas = [
        "Refinement (eq. 8):   q(p) = ∫ qA(s) qB(p / s) / s ds, for s from p to 1",
        f"qA = {_law(analysis.belief, inside)}      qB = {_law(other.belief, [outcome])}",
        f"Mean:   {words.number(first.mean)} × {words.number(second.mean)} = {words.number(line.mean)}",
    ]
    sentence = f"The chance of {both} is {words.number(line.mean)}."
    return Derived(
        f"real probability of {both}",
        line,
        (0, 1),
        sentence,
        formulas,
        [(f"A: {name}", first, inside[0]), (f"B: {then}", second, "soft")],
    )


class Quantity(NamedTuple):
    """Something of a belief that can be set against something of another."""

    label: str
    """As it is offered."""
    phrase: str
    """As a sentence names it, before the belief's name."""
    values: tuple[float, ...] | None = None
    """It is the mean of these, by outcome."""
    outcome: int = 0
    """Without values, it is this outcome's probability."""

    def distribution(self, analysis: BeliefAnalysis) -> Distribution:
        if self.values is None:
            return analysis.belief.event(self.outcome)
        return analysis.belief.expectation(np.array(self.values))


def quantities(analysis: BeliefAnalysis) -> list[Quantity]:
    """Its average value, if it has values or its outcomes are numbers, and then each outcome's probability."""
    found = []
    if analysis.values is not None:
        found.append(Quantity("average value", "the average value of", tuple(analysis.values.tolist())))
    elif all(re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", outcome) for outcome in analysis.outcomes):
        found.append(
            Quantity("average outcome", "the average outcome of", tuple(map(float, analysis.outcomes)))
        )
    for i, outcome in enumerate(analysis.outcomes):
        found.append(Quantity(f"P({outcome})", f"the probability of {words.named(outcome)} in", outcome=i))
    return found


def compared(
    ours: list[Quantity], theirs: list[Quantity], x_label: str, y_label: str
) -> tuple[Quantity, Quantity]:
    """The quantities with these labels. Failing a label, like is set against like: averages, or the same outcome."""
    both_average = ours[0].values is not None and theirs[0].values is not None
    their_labels = {each.label for each in theirs}
    usual = [each for each in ours if both_average or each.values is None]
    shared = [each for each in usual if each.values is not None or each.label in their_labels]
    x = next((each for each in ours if each.label == x_label), (shared or usual)[0])
    same = [each for label in (y_label, x.label) for each in theirs if each.label == label]
    alike = [each for each in theirs if (each.values is None) == (x.values is None)]
    return x, (same or alike or theirs)[0]


class Operand(NamedTuple):
    name: str
    analysis: BeliefAnalysis
    quantity: Quantity

    @property
    def phrase(self) -> str:
        return f"{self.quantity.phrase} {words.named(self.name)}"


@lru_cache(8)
def combination(first: Operand, second: Operand, operation: str) -> Derived:
    x = first.quantity.distribution(first.analysis)
    y = second.quantity.distribution(second.analysis)
    means = words.number(x.mean), words.number(y.mean)
    if operation == "sum":
        line, symbol = calculus.add(x, y), "X + Y"
        formula = f"Sum (eq. 15):   q(z) = ∫ qX(z − s) qY(s) ds.   Mean: {' + '.join(means)} = "
    elif operation == "difference":
        line, symbol = calculus.subtract(x, y), "X − Y"
        formula = f"Difference (eq. 16):   q(z) = ∫ qX(z + s) qY(s) ds.   Mean: {' − '.join(means)} = "
    else:
        line, symbol = calculus.Maximum([x, y]), "max(X, Y)"
        formula = f"Maximum (eq. 12):   P(max ≤ z) = P(X ≤ z) P(Y ≤ z).   Means {' and '.join(means)} give "
    ahead = calculus.chance_at_least(x, y)
    formulas = [
        f"X is {first.phrase}; Y is {second.phrase}.",
        formula + words.number(line.mean),
        f"At least (eq. 13):   P(X ≥ Y) = ∫ qX(s) P(Y ≤ s) ds = {words.figure(ahead)}",
    ]
    sentence = (
        f"With probability {words.percent(ahead.value)}, {first.phrase} is at least {second.phrase}. "
        f"The {operation} averages {words.number(line.mean)}."
    )
    others = [(f"X: {first.name}", x, 0), (f"Y: {second.name}", y, 1)] if operation == "maximum" else []
    return Derived(
        symbol,
        line,
        (min(part.low for part in (line, *(o for _, o, _ in others))), line.high),
        sentence,
        formulas,
        others,
        f"The {operation}",
    )


@by_identity(8)
def expectation(analysis: BeliefAnalysis, with_heuristic: bool) -> Derived:
    line, values = analysis.expectation, analysis.values
    if line is None or values is None:
        raise NoFigure("give each outcome a value first, in the table on the right")
    terms = " + ".join(
        f"{words.number(p)} × {v:g}" for p, v in zip(analysis.belief.mean, values, strict=True)
    )
    mean = f"Mean:   {f'{terms} = ' if len(values) <= 6 else ''}{words.number(line.mean)}"
    formulas = [
        f"Expectation (eq. 9):   the distribution of p·V; its spread (sd) is {words.number(line.sd)}",
        mean,
    ]
    sentence, others = f"One trial is worth {analysis.expectation_text} on average.", []
    if with_heuristic:
        guess = analysis.belief.heuristic(values)
        others = [("heuristic (eq. 10)", guess, 4)]
        formulas.append(
            f"Heuristic (eq. 10):   (1/{len(values)}) Σ qi((E − bi) / (Vi − bi)) / |Vi − bi|, with bi the mean of the other values."
            f"   Mean {words.number(guess.mean)}, sd {words.number(guess.sd)}"
        )
        sentence = f"{sentence[:-1]}; the heuristic says {words.number(guess.mean)}."
    return Derived(
        "real average value", line, (float(values.min()), float(values.max())), sentence, formulas, others
    )
