"""The page Policy and risk: what to do, and how each option may turn out."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from sodesk import words
from sodesk.core.numbers import Estimate, within
from sodesk.pages.information.subjects import mean_name
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.measure import unit_of_equivalents, unit_of_worths
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.trees.payoff_text import unit_of
from sodesk.pages.trees.policy_text import PolicyLine, policy_lines, policy_sentence
from sodesk.pages.trees.risk_pictures import cumulative_scene, ends_axis, risk_scene
from sodesk.pages.trees.verdict import close_call
from sodesk.pages.types import PageType
from sodesk.results.trees.criteria import criteria_of
from sodesk.results.trees.risk import Dominance, Risks, risks_of
from sodesk.results.trees.tree import analysis_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import compile_tree
from sodesk.scenario.trees.criteria import ONLY_COSTS
from sodesk.units import Unit

STEPS = "The best policy"
OPTIONS = "The options"
CRITERIA = "The criteria"
PROFILES = "The risk profiles"
_BEATS = {
    "always": "always does at least as well as",
    "first order": "is better, whatever your attitude to risk, than",
    "second order": "is better, for anyone who avoids risk, than",
}
_MOST_SENTENCES = 3
_DEEPEST_INDENT = 6
_TELLING_SHARE = 0.25
"""Of the variance. Far ends that make less of it are an ordinary tail."""
_KEY = "Heights are probabilities. Each option is followed by the best later choices."


class PolicySettings(Settings):
    cumulative: bool = False
    """Draw each option's probability of a total or less, in one picture."""


def _headline(risks: Risks, lines: list[PolicyLine]) -> str:
    analysis = analysis_of(risks.tree)
    if analysis.close_rivals:
        return f"{close_call(analysis)}."
    if lines:
        return f"The best policy: {policy_sentence(lines)}."
    if risks.reaches_a_decision:
        return "The first decisions come too late to list. The tree ticks the best branch of each."
    return f"There is nothing to decide in {words.named(risks.tree.name)}."


def _later_close_calls(risks: Risks) -> str:
    problem = risks.tree.problem
    if not problem.is_sampled:
        return ""
    is_reached = problem.graph.reach(problem.shares(problem.policy)) > 0
    is_reached[problem.graph.root] = False
    if not is_reached[problem.graph.parent[problem.close_calls]].any():
        return ""
    return (
        "Some later choices are too close to call: their options differ by less than the error of sampling."
    )


def _means(risks: Risks) -> list[Estimate]:
    """By option, with the error of sampled beliefs. Without a utility, that is the one that the fold has found."""
    errors = risks.errors
    if any(errors) and risks.tree.layout.utility is None:
        analysis = analysis_of(risks.tree)
        folded = analysis.option_estimates if risks.tree.decides else [analysis.value_estimate]
        errors = [
            each.error if len(own.ends) > 1 else 0.0 for each, own in zip(folded, risks.profiles, strict=True)
        ]
    return [within(summary.mean, error) for summary, error in zip(risks.summaries, errors, strict=True)]


def _outlook(risks: Risks) -> str:
    """How the best policy may end. Of options that tie, it follows the first."""
    tree = risks.tree
    best = risks.labels.index(analysis_of(tree).best[0]) if tree.decides else 0
    unit = Unit(tree.model.unit, risks.errors[best])
    mean, deviation, lowest, highest = risks.summaries[best]
    total = f"With {words.named(risks.labels[best])}, the final total" if tree.decides else "The final total"
    if len(risks.profiles[best].ends) == 1:
        return f"{total} is {unit.number(mean)} for certain."
    texts = [unit.number(each) for each in (mean, lowest, highest)]
    if len(set(texts)) < len(texts):
        texts = unit.numbers([mean, lowest, highest])
    if unit.error:
        texts[0] = unit.figure(_means(risks)[best])
    spread = "with 95% probability" if risks.is_sampled else "can be"
    return (
        f"{total} is {texts[0]} on average, and {spread} from {texts[1]} to {texts[2]}"
        f" (standard deviation {unit.number(deviation)}).{_far_ends(risks, best, unit)}"
    )


def _far_ends(risks: Risks, option: int, unit: Unit) -> str:
    """A disaster or a windfall that is too rare to show in the central 95%, and too far out to draw."""
    ends, probabilities = risks.profiles[option]
    _, deviation, lowest, highest = risks.summaries[option]
    drawn = ends_axis(risks, [risks.profiles[option]])
    sentences = ""
    for is_far in (ends < drawn.low, ends > drawn.high):
        chance = probabilities[is_far].sum()
        if chance:
            mean = ends[is_far] @ probabilities[is_far] / chance
            if chance * (mean - (lowest + highest) / 2) ** 2 > _TELLING_SHARE * deviation**2:
                about = unit.number(float(f"{mean:.3g}"))
                sentences += f" With probability {words.percent(chance)}, it is about {about}."
    return sentences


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
        return "These pictures use the probabilities. The tree's goal ignores them, and counts even a branch that cannot happen."
    if len(risks.labels) < 2:
        return ""
    if utility and utility.catastrophe.fall:
        return "With a catastrophe the final total alone does not decide, so dominance is not judged."
    found = " ".join(dominance_sentences(risks))
    if not found:
        verb = "clearly dominates" if risks.is_sampled or any(risks.errors) else "dominates"
        return f"No option {verb} another, so your attitude to risk may matter."
    return (
        f"{found} That is judged from a sample, which may miss the far tails." if risks.is_sampled else found
    )


def _equivalent_texts(risks: Risks) -> list[str]:
    equivalents = risks.certainty_equivalents
    found = [each for each in equivalents if each is not None]
    unit = unit_of_equivalents(risks.tree, risks.expected_utilities)
    texts = iter(unit.numbers(found) if found else ())
    return ["–" if each is None else next(texts) for each in equivalents]


def _texts(risks: Risks, unit: Unit, amounts: Sequence[float]) -> list[str]:
    """Sampled ones get no digits beyond the usual, since those would tell apart only the luck of sampling."""
    return list(map(unit.number, amounts)) if risks.is_sampled else unit.numbers(amounts)


def criteria_table(risks: Risks) -> Table:
    """Each option's mean total of each criterion."""
    tree = risks.tree
    columns = [risks.labels]
    for name, means in criteria_of(tree).means.items():
        shown = means[:-1] if tree.decides else means[-1:]
        unit = unit_of(tree.model, name).within(max(each.error for each in shown))
        columns.append(unit.numbers([each.value for each in shown]))
    headings = ["Option", *(f"Mean {name}" for name in tree.weights)]
    return Table(headings, [list(row) for row in zip(*columns, strict=True)], coloured=True)


def options_table(risks: Risks) -> Table:
    """Its amounts are final totals, and so include the start."""
    unit = Unit(risks.tree.model.unit, max(risks.errors))
    headings = ["Option", mean_name(risks.tree).capitalize(), "Standard deviation", "Lowest", "Highest"]
    means, *others = zip(*risks.summaries, strict=True)
    mean_texts = list(map(unit.figure, _means(risks))) if unit.error else unit.numbers(means)
    columns = [risks.labels, mean_texts, *(_texts(risks, unit, column) for column in others)]
    if risks.is_sampled:
        headings[3:] = ["1 in 40 below", "1 in 40 above"]
    if risks.tree.layout.utility:
        headings += ["Expected utility" if risks.tree.averages else "Utility", "Certainty equivalent"]
        columns += [
            unit_of_worths(risks.tree).numbers(risks.expected_utilities),
            _equivalent_texts(risks),
        ]
    return Table(headings, [list(row) for row in zip(*columns, strict=True)], coloured=True)


def _figures(risks: Risks) -> Figures:
    figures = {}
    labels = map(words.named, risks.labels)
    for label, mean, summary, error in zip(labels, _means(risks), risks.summaries, risks.errors, strict=True):
        figures[f"the mean of {label}"] = mean.or_exact
        figures[f"the standard deviation of {label}"] = within(summary.standard_deviation, error).or_exact
    return figures


def _start_remark(risks: Risks) -> str:
    start = risks.tree.layout.start
    if not start:
        return ""
    return f"The amounts here are final totals, from a start of {Unit(risks.tree.model.unit).number(start)}."


def make(scenario: Scenario, name: str, settings: PolicySettings) -> Page:
    tree = compile_tree(scenario, name)
    risks = risks_of(tree)
    lines = policy_lines(flipped(tree) if tree.layout.hides else outline_of(scenario, name))
    steps = [["    " * min(line.depth, _DEEPEST_INDENT) + line.text] for line in lines]
    draw = cumulative_scene if settings.cumulative else risk_scene
    tables = {STEPS: Table(["Step"], steps), OPTIONS: options_table(risks)}
    if tree.weights and tree.model.criteria != ONLY_COSTS:
        tables[CRITERIA] = criteria_table(risks)
    return Page(
        verdict=f"{_headline(risks, lines)}\n{_outlook(risks)}",
        figures=_figures(risks),
        unit=Unit(tree.model.unit),
        remarks={
            "dominance": f"{dominance_text(risks)} {_later_close_calls(risks)}".strip(),
            "start": _start_remark(risks),
        },
        tables=tables,
        pictures={
            PROFILES: Picture(partial(draw, f"{name} {settings.cumulative}", risks), (608, 360), key=_KEY)
        },
    )


POLICY = PageType(
    "policy",
    "Policy and risk",
    PolicySettings,
    make,
    about="What to do at each step, and how each option may turn out",
    method=(
        "The policy is the best branch of each decision that it can reach, from folding the tree back. An "
        "option's risk profile is the probability of each final total, if later choices follow that policy; "
        "more than 4,000 different totals are merged with their neighbours. Options are compared by "
        "deterministic dominance, and by stochastic dominance of the first and the second order."
    ),
    method_with={
        "amounts": (
            "With amounts, their values are sampled, and every path is followed with its exact probability "
            "in each sample."
        ),
    },
    released_title="Policy",
)
