"""A tree's verdict and the lines that follow it in print: what to choose, and what information is worth."""

from collections.abc import Sequence

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.pages import precision
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.policy_text import policy_lines, policy_sentence
from sodesk.results.trees.tree import TreeAnalysis, analyse_tree
from sodesk.scenario.models import Scenario

_POLICY_STEPS = 20
"""More than a sentence can show, so that it knows when to end with "…"."""


def _worth_texts(analysis: TreeAnalysis, worths: Sequence[float]) -> tuple[list[str], str]:
    """Some worths as texts, in the units of the values where that can be; and the words that say what they are."""
    layout = analysis.tree.layout
    equivalents = analysis.equivalents(worths)
    shown = equivalents or worths
    texts = words.numbers(shown, exact=True) if len(shown) > 1 else [words.number(shown[0])]
    if layout.utility is None:
        return texts, " (lower is better)" if analysis.sense < 0 and len(worths) > 1 else ""
    if equivalents is None:
        return texts, " in utility"
    unit = "certainty equivalents" if len(worths) > 1 else "certainty equivalent"
    if layout.start and not layout.utility.catastrophe.follows_last:
        unit += f", on top of the start of {words.number(layout.start)}"
    return texts, f" ({unit})"


def _chance_first(analysis: TreeAnalysis) -> str:
    (worth,), unit = _worth_texts(analysis, [analysis.value])
    lines = policy_lines(flipped(analysis.tree), _POLICY_STEPS) if analysis.tree.layout.hides else []
    policy = f": {policy_sentence(lines)}" if lines else ""
    return f"Chance moves first. The tree is worth {worth}{unit}{policy}."


def _ranking(analysis: TreeAnalysis) -> list[int]:
    """The root's options, the best first."""
    return [int(i) for i in np.argsort(-analysis.sense * analysis.options, kind="stable")]


def _decision_first(analysis: TreeAnalysis) -> str:
    best = analysis.best
    choose = f"Choose {words.listed(map(words.named, best), 'or')}"
    runner_up = next((i for i in _ranking(analysis) if analysis.labels[i] not in best), None)
    if runner_up is None:
        (worth,), unit = _worth_texts(analysis, [analysis.value])
        opening = f"All {len(best)} options tie" if len(best) > 1 else choose
        return f"{opening}: worth {worth}{unit}."
    (first, second), unit = _worth_texts(analysis, [analysis.value, analysis.options[runner_up]])
    return f"{choose}: {first} against {second} for {words.named(analysis.labels[runner_up])}{unit}."


def choice(analysis: TreeAnalysis) -> str:
    """The verdict's opening, which needs only the fold. It says so if floating point has run out of digits."""
    notice = precision.tree_notice(analysis.tree.layout)
    sentence = _decision_first(analysis) if analysis.tree.decides else _chance_first(analysis)
    return f"{sentence} {precision.as_sentence(notice)}" if notice else sentence


def _price_text(analysis: TreeAnalysis, gain: Estimate, price: Estimate | None) -> str:
    """A price, followed by the gain in utility where that is another figure."""
    if analysis.tree.layout.utility is None or not gain.value:
        return words.figure(price or gain)
    if price is None:
        return f"{words.figure(gain)} in utility"
    return f"{words.figure(price)} ({words.figure(gain)} in utility)"


def evpi_text(analysis: TreeAnalysis) -> str:
    return _price_text(analysis, analysis.evpi, analysis.price(analysis.tree.beliefs))


def verdict(analysis: TreeAnalysis) -> str:
    sentences = [choice(analysis)]
    for label, price in analysis.test_prices.items():
        if price.value:
            sentences.append(f"Pay at most {words.figure(price)} for {words.named(label)}.")
        else:
            sentences.append(f"Pay nothing for {words.named(label)}.")
    if analysis.is_uncertain:
        sentences.append(f"Knowing the real odds is worth {evpi_text(analysis)}.")
    return " ".join(sentences)


def choice_figures(analysis: TreeAnalysis) -> dict[str, float | Estimate]:
    """The numbers behind `choice`, for every option."""
    if analysis.tree.decides:
        options = analysis.options
        worths = {words.named(analysis.labels[i]): float(options[i]) for i in _ranking(analysis)}
    else:
        worths = {"the tree": analysis.value}
    equivalents = analysis.equivalents(list(worths.values()))
    if equivalents:
        what = "certainty equivalent"
    else:
        what = "expected utility" if analysis.tree.layout.utility else "worth"
    numbers = equivalents or worths.values()
    return {f"the {what} of {subject}": number for subject, number in zip(worths, numbers, strict=True)}


def information_figures(analysis: TreeAnalysis) -> dict[str, float | Estimate]:
    """The numbers that `verdict` adds to `choice`."""
    figures: dict[str, float | Estimate] = {
        f"the most to pay for {words.named(label)}": price for label, price in analysis.test_prices.items()
    }
    if analysis.is_uncertain:
        price = analysis.price(analysis.tree.beliefs)
        if price is not None:
            figures["EVPI"] = price
        if analysis.tree.layout.utility:
            figures["EVPI in utility"] = analysis.evpi
    return figures


def _option_lines(analysis: TreeAnalysis) -> list[str]:
    texts = words.numbers(analysis.options, exact=True)
    if equivalents := analysis.equivalents(analysis.options.tolist()):
        pairs = zip(words.numbers(equivalents), texts, strict=True)
        texts = [f"{equivalent} for certain ({utility} in utility)" for equivalent, utility in pairs]
    elif analysis.tree.layout.utility:
        texts = [f"{text} in utility" for text in texts]
    if analysis.is_uncertain and analysis.tree.decides:
        shares = words.percents(analysis.probability_best)
        texts = [f"{text}, really best {share}" for text, share in zip(texts, shares, strict=True)]
    return [f"{label}: {text}" for label, text in zip(analysis.labels, texts, strict=True)]


def _information_line(analysis: TreeAnalysis, subject: str, trials: tuple[int, ...]) -> str:
    def worth(size: int | None) -> str:
        price = analysis.price(analysis.subjects[subject], size)
        return _price_text(analysis, analysis.gain(subject, size), price)

    parts = [f"its real odds {worth(None)}"]
    parts += [f"{words.counted(size, 'more trial')} {worth(size)}" for size in trials]
    if subject in analysis.tree.beliefs:
        text = _price_text(analysis, analysis.clairvoyance(subject), analysis.clairvoyance_price(subject))
        parts.append(f"its first draw {text}")
    return f"Worth of finding out about {subject}: {'; '.join(parts)}"


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    """A line for each option, and one for each belief or study that one could find out about."""
    analysis = analyse_tree(scenario, name)
    lines = _option_lines(analysis)
    if analysis.tree.averages:
        lines += [_information_line(analysis, subject, trials) for subject in analysis.subjects]
    return lines
