"""The Policy page: what to do, and how each option may turn out."""

from functools import partial
from itertools import islice

from sodesk import words
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.trees.policy_text import PolicyLine, policy_lines, policy_sentence
from sodesk.pages.trees.risk_pictures import cumulative_scene, risk_scene
from sodesk.pages.types import PageType
from sodesk.results.trees.risk import Dominance, Risks, risks_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import compile_tree

STEPS = "The best policy"
OPTIONS = "The options"
PROFILES = "The risk profiles"
_BEATS = {
    "always": "always does at least as well as",
    "first order": "is better, under any rising utility, than",
    "second order": "is better, for anyone who avoids risk, than",
}
_MOST_SENTENCES = 3
_DEEPEST_INDENT = 6


class PolicySettings(Settings):
    cumulative: bool = False
    """Draw each option's probability of a total or less, in one picture."""


def _verdict(risks: Risks, lines: list[PolicyLine]) -> str:
    if lines:
        return f"The best policy: {policy_sentence(lines)}."
    if risks.reaches_a_decision:
        return (
            "The first decisions come after too many draws to list. The tree ticks the best branch of each."
        )
    return "There is nothing to decide."


def _dominance_sentence(risks: Risks, found: Dominance) -> str:
    winner = words.named(risks.labels[found.winner])
    loser = words.named(risks.labels[found.loser])
    # Someone with another utility might choose otherwise later on, and do better with the loser.
    proviso = ", with its later choices as they are" if risks.chooses_again(found.loser) else ""
    return f"{winner} {_BEATS[found.order]} {loser}{proviso}."


def dominance_sentences(risks: Risks) -> list[str]:
    return [_dominance_sentence(risks, found) for found in islice(risks.dominated(), _MOST_SENTENCES)]


def dominance_text(risks: Risks) -> str:
    utility = risks.tree.layout.utility
    if not risks.tree.averages:
        return "These profiles use the probabilities. The rule ignores them, and counts even a branch that cannot happen."
    if len(risks.labels) < 2:
        return ""
    if utility and utility.catastrophe.fall:
        return "With a catastrophe the end alone does not decide, so dominance is not judged."
    return " ".join(dominance_sentences(risks)) or "No option dominates another."


def options_table(risks: Risks) -> Table:
    headings = ["Option", "Mean", "Spread", "Lowest", "Highest"]
    rows = [
        [label, *map(words.number, summary)]
        for label, summary in zip(risks.labels, risks.summaries, strict=True)
    ]
    if risks.tree.layout.utility:
        headings += ["Utility", "Sure value"]
        in_utility = zip(rows, risks.expected_utilities, risks.certainty_equivalents, strict=True)
        for row, worth, equivalent in in_utility:
            row += [words.number(worth), "–" if equivalent is None else words.number(equivalent)]
    return Table(headings, rows, coloured=True)


def _figures(risks: Risks) -> dict[str, float]:
    summaries = dict(zip(map(words.named, risks.labels), risks.summaries, strict=True))
    means = {f"the mean of {label}": summary.mean for label, summary in summaries.items()}
    deviations = {f"the spread of {label}": each.standard_deviation for label, each in summaries.items()}
    return means | deviations


def make(scenario: Scenario, name: str, settings: PolicySettings) -> Page:
    tree = compile_tree(scenario, name)
    risks = risks_of(tree)
    lines = policy_lines(flipped(tree) if tree.layout.hides else outline_of(scenario, name))
    steps = [["    " * min(line.depth, _DEEPEST_INDENT) + line.text] for line in lines]
    draw = cumulative_scene if settings.cumulative else risk_scene
    return Page(
        verdict=_verdict(risks, lines),
        figures=_figures(risks),
        remarks={"dominance": dominance_text(risks)},
        tables={STEPS: Table(["Step"], steps), OPTIONS: options_table(risks)},
        pictures={PROFILES: Picture(partial(draw, f"{name} {settings.cumulative}", risks), (608, 360))},
    )


POLICY = PageType("policy", "Policy", PolicySettings, make, about="What to do, and how it may end")
