"""The calculus of section 7 of Myers (1992), each result with its formula and today's numbers in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.beliefs import BeliefAnalysis
from sodesk.analysis.figures import NoFigure
from sodesk.core import calculus
from sodesk.core.belief import Belief
from sodesk.core.line import Line
from sodesk.core.numbers import Floats
from sodesk.core.parts import Dirichlet, Interval
from sodesk.scenario.cache import by_identity

OPERATIONS = ("maximum", "sum", "difference")


@dataclass(frozen=True, eq=False)
class Derived:
    title: str
    """What the distribution is of."""
    line: Line
    ends: tuple[float, float]
    """All that is possible."""
    sentence: str
    formulas: list[str]
    others: Sequence[tuple[str, Line, int | str]] = ()
    """What it was made from: names, distributions and colours."""

    def verdict(self, low: float, high: float) -> str:
        chance = words.percent(self.line.chance_between(low, high))
        return f"{self.sentence} It is really from {low:.14g} to {high:.14g} with probability {chance}."

    def range_formula(self, low: float, high: float) -> str:
        within, upto = self.line.chance_between(low, high), float(self.line.cdf(np.array([high]))[0])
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
            text = f"spike at {words.number(part.chance_of_next(np.zeros(belief.size))[list(inside)].sum())}"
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


def _worth(analysis: BeliefAnalysis, name: str) -> tuple[Line, str]:
    """A belief with no values counts its first outcome as 1 and the rest as 0."""
    if analysis.expectation:
        return analysis.expectation, f"the real average value of {name}"
    return analysis.events[0], f"the real probability of {words.named(analysis.outcomes[0])} in {name}"


@by_identity(8)
def combination(
    analysis: BeliefAnalysis, name: str, other: BeliefAnalysis, other_name: str, operation: str
) -> Derived:
    (x, what_x), (y, what_y) = _worth(analysis, name), _worth(other, other_name)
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
        f"X is {what_x}; Y is {what_y}.",
        formula + words.number(line.mean),
        f"At least (eq. 13):   P(X ≥ Y) = ∫ qX(s) P(Y ≤ s) ds = {words.figure(ahead)}",
    ]
    sentence = f"{name} is at least {other_name} with probability {words.percent(ahead.value)}. The {operation} averages {words.number(line.mean)}."
    others = [(f"X: {name}", x, 0), (f"Y: {other_name}", y, 1)] if operation == "maximum" else []
    return Derived(
        symbol,
        line,
        (min(part.low for part in (line, *(o for _, o, _ in others))), line.high),
        sentence,
        formulas,
        others,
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
