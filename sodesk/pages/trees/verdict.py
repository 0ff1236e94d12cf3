"""A tree's verdict and the lines that follow it in print: what to choose, and what information is worth."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import Estimate
from sodesk.core.progress import in_turn
from sodesk.pages import precision
from sodesk.pages.trees.at_means import at_means_sentence
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.measure import measure_of, measured, start_text
from sodesk.pages.trees.payoff_text import unit_of
from sodesk.pages.trees.policy_text import policy_lines, policy_sentence
from sodesk.results.information import gains
from sodesk.results.trees.criteria import criteria_of
from sodesk.results.trees.tree import TreeAnalysis, analyse_tree
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.units import Unit

_POLICY_STEPS = 20
"""More than a sentence can show, so that it knows when to end with "…"."""


class _Choice(NamedTuple):
    headline: str
    sentences: list[str]
    """For the second line. Some may be empty."""


def _with_error(analysis: TreeAnalysis, text: str, is_equivalent: bool) -> str:
    """The text of the tree's value, or another with its ± if sampling leaves its last digit in doubt."""
    if not analysis.value_estimate.error:
        return text
    estimate = analysis.certainty_equivalent if is_equivalent else analysis.value_estimate
    style = words if analysis.tree.layout.utility and not is_equivalent else Unit(analysis.tree.model.unit)
    # A lead that is less than the error gives the text more digits than sampling supports.
    lead = np.diff(np.unique(analysis.tree.problem.options))[-1:]
    is_in_doubt = analysis.tree.problem.has_sampling_errors or bool(
        (lead < analysis.value_estimate.error).any()
    )
    figure = style.figure(replace(estimate, sampled=is_in_doubt))
    return figure if "±" in figure else text


def _chance_first(analysis: TreeAnalysis) -> _Choice:
    tree = analysis.tree
    measure, (value,), is_equivalent = measured(analysis, [analysis.value])
    lines = policy_lines(flipped(tree), _POLICY_STEPS) if tree.layout.hides else []
    sentences = [
        "Chance moves first.",
        f"The best policy: {policy_sentence(lines)}." if lines else "",
        start_text(tree) if is_equivalent else "",
    ]
    return _Choice(
        f"The {measure} of {words.named(tree.name)} is {_with_error(analysis, value, is_equivalent)}.",
        sentences,
    )


def close_call(analysis: TreeAnalysis) -> str:
    """For a tree whose best option has close rivals. It has no full stop."""
    close = [*analysis.best, *(analysis.labels[i] for i in analysis.close_rivals)]
    return f"{words.listed(map(words.named, close))} are too close to call"


def _decision_first(analysis: TreeAnalysis) -> _Choice:
    best = analysis.best
    others = [i for i in analysis.ranking if analysis.labels[i] not in best][:1]
    measure, texts, are_equivalents = measured(analysis, [analysis.value, *analysis.options[others]])
    choose = f"Choose {words.listed(map(words.named, best), 'or')}"
    texts[0] = _with_error(analysis, texts[0], are_equivalents)
    if analysis.close_rivals:
        headline = f"{close_call(analysis)}, at about {texts[0]}."
        return _Choice(headline, [f"They differ in {measure} by less than the error of sampling."])
    if len(best) == 1:
        headline = f"{choose}: its {measure} is {texts[0]}."
    else:
        everyone = "Both" if len(best) == 2 else f"All {len(best)}"
        opening = choose if others else f"{everyone} options tie"
        headline = f"{opening}: the {measure} of each is {texts[0]}."
    sentences = [f"Next best is {words.named(analysis.labels[i])}, at {texts[1]}." for i in others]
    return _Choice(headline, [*sentences, start_text(analysis.tree) if are_equivalents else ""])


def choice(analysis: TreeAnalysis, *more: str) -> str:
    """The part of the verdict that needs only the fold. It says so if floating point has run out of digits.

    `more` are sentences to end the second line with.
    """
    headline, sentences = _decision_first(analysis) if analysis.tree.decides else _chance_first(analysis)
    if notice := precision.tree_notice(analysis.tree.layout, Unit(analysis.tree.model.unit)):
        sentences.append(precision.as_sentence(notice))
    detail = " ".join(filter(None, [*sentences, *more]))
    return f"{headline}\n{detail}" if detail else headline


def _price_text(analysis: TreeAnalysis, gain: Estimate, price: Estimate | None) -> str:
    """A price, followed by the gain in utility where that is another figure."""
    unit = Unit(analysis.tree.model.unit)
    if analysis.tree.layout.utility is None or not gain.value:
        return unit.figure(price or gain)
    if price is None:
        return f"{words.figure(gain)} in utility"
    return f"{unit.figure(price)} ({words.figure(gain)} in utility)"


def evpi_text(analysis: TreeAnalysis) -> str:
    return _price_text(analysis, analysis.evpi, analysis.price(analysis.tree.problem.unknowns))


def unknowns_text(tree: CompiledTree) -> str:
    """All that perfect information would tell."""
    if tree.uncertainty is None or not tree.uncertainty.amounts:
        return "the true probabilities"
    return "the amounts and true probabilities" if tree.uncertainty.sources.beliefs else "the amounts"


def verdict(analysis: TreeAnalysis) -> str:
    unit = Unit(analysis.tree.model.unit)
    sentences = []
    for label, price in analysis.test_prices.items():
        if price.value:
            sentences.append(f"Pay at most {unit.figure(price)} for {words.named(label)}.")
        else:
            sentences.append(f"Pay nothing for {words.named(label)}.")
    if analysis.is_uncertain:
        evpi = analysis.price(analysis.tree.problem.unknowns)
        worth = evpi_text(analysis) if evpi is None else unit.figure(evpi)
        sentences.append(f"Knowing {unknowns_text(analysis.tree)} is worth {worth}.")
    return choice(analysis, *sentences)


def choice_figures(analysis: TreeAnalysis) -> dict[str, float | Estimate]:
    """The numbers behind `choice`, for every option."""
    if analysis.tree.decides:
        options = analysis.options
        values = {words.named(analysis.labels[i]): float(options[i]) for i in analysis.ranking}
    else:
        values = {"the tree": analysis.value}
    equivalents = analysis.equivalents(list(values.values()))
    what = measure_of(analysis.tree, in_utility=equivalents is None)
    numbers = equivalents or values.values()
    return {f"the {what} of {subject}": number for subject, number in zip(values, numbers, strict=True)}


def criteria_figures(analysis: TreeAnalysis) -> dict[str, Estimate]:
    """Each criterion's mean total after each of the root's branches."""
    return {
        f"the mean {criterion} of {words.named(label)}": mean
        for label, means in criteria_of(analysis.tree).by_label.items()
        for criterion, mean in means.items()
    }


def information_figures(analysis: TreeAnalysis) -> dict[str, float | Estimate]:
    """The numbers that `verdict` adds to `choice`."""
    figures: dict[str, float | Estimate] = {
        f"the most to pay for {words.named(label)}": price for label, price in analysis.test_prices.items()
    }
    if analysis.is_uncertain:
        price = analysis.price(analysis.tree.problem.unknowns)
        if price is not None:
            figures["EVPI"] = price
        if analysis.tree.layout.utility:
            figures["EVPI in utility"] = analysis.evpi
    return figures


def _option_lines(analysis: TreeAnalysis) -> list[str]:
    measure, texts, are_equivalents = measured(analysis, analysis.options.tolist())
    texts = [f"{measure} {text}" for text in texts]
    if are_equivalents:
        pairs = zip(texts, words.numbers(analysis.options, exact=True), strict=True)
        texts = [f"{text} ({utility} in utility)" for text, utility in pairs]
    if analysis.is_uncertain and analysis.tree.decides:
        shares = words.percents(analysis.probability_best)
        texts = [f"{text}, chance of being best {share}" for text, share in zip(texts, shares, strict=True)]
    for name, means in criteria_of(analysis.tree).means.items():
        unit = unit_of(analysis.tree.model, name)
        texts = [
            f"{text}, {name} {unit.within(mean.error).number(mean.value)}"
            for text, mean in zip(texts, means, strict=False)
        ]
    return [f"{label}: {text}" for label, text in zip(analysis.labels, texts, strict=True)]


def _information_line(analysis: TreeAnalysis, subject: str, trials: tuple[int, ...]) -> str:
    def worth(size: int | None) -> str:
        price = analysis.price(analysis.subjects[subject], size)
        return _price_text(analysis, analysis.gain(subject, size), price)

    tree = analysis.tree
    members = analysis.subjects[subject]
    amounts = set(members).intersection(tree.uncertainty.amounts if tree.uncertainty else ())
    parts = []
    if not gains.variables_among(tree, members):
        truth = "its true value" if subject in amounts else "its true values"
        parts.append(f"{truth if amounts else 'its true probabilities'} {worth(None)}")
    if not gains.unmeasurable(tree, members):
        trial = "more measurement" if subject in amounts else "more trial"
        parts += [f"{words.counted(size, trial)} {worth(size)}" for size in trials]
    if subject in analysis.tree.beliefs:
        text = _price_text(analysis, analysis.clairvoyance(subject), analysis.clairvoyance_price(subject))
        parts.append(f"its next outcome {text}")
    return f"Value of finding out about {subject}: {'; '.join(parts) or 'none of it can be measured'}"


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    """A line for each option, and one for each belief or study that one could find out about."""
    analysis = analyse_tree(scenario, name)
    lines = [*_option_lines(analysis), *filter(None, [at_means_sentence(analysis)])]
    if analysis.tree.averages:
        subjects = list(analysis.subjects)
        if len(analysis.tree.beliefs) > limits.PRINTED_BELIEFS:
            subjects = [subject for subject in subjects if subject not in analysis.tree.beliefs]
            lines.append("--json gives the value of finding out about each belief.")
        lines += [_information_line(analysis, subject, trials) for subject in in_turn(subjects)]
    return lines
