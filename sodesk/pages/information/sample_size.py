"""The page Plan a study: what is the best size of a study?"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.information.samples.sizes import round_sizes
from sodesk.core.progress import report
from sodesk.pages.information.pictures.sample_size import Terms, purchase_scene
from sodesk.pages.information.subjects import Subject, SubjectPage, has_unknowns, mean_name, require_subject
from sodesk.pages.page import Figures, Picture, Table
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.information.gains import (
    EVERYTHING,
    amounts_among,
    possible_members,
    unmeasurable,
    variables_among,
)
from sodesk.results.information.prices import price
from sodesk.results.information.revealed import equivalents_of
from sodesk.results.information.sample_size import Advice, AfterOneTrial, Purchase, after_one_trial, purchase
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.units import NO_UNIT, Unit

CURVES = "Worth against cost"
ONE_TRIAL = "One trial"
SIZES = "Some sizes"
"""The titles of the picture and of the tables. A tree with amounts has the second table."""
_MOST_LISTED = 12
"""Beliefs in the table of one trial."""
_TABLED_SIZES = 5
_CEILING = "the worth of the true probabilities"
"""A lesson may quote the ceiling by this name, whatever the study is of."""
_OF_BELIEFS = Terms()
_OF_AMOUNT = Terms("measurement", "measurement", "it exactly")
_OF_AMOUNTS = Terms("measurement", "measurement", "them exactly")
_OF_MIXED = Terms(truth="all that it tells of")


class SampleSizeSettings(Settings):
    subject: str = ""
    """The belief or study, or "everything", whose trials are bought."""
    sample: Whole = 0
    """The most trials that are drawn, or 0 for a range that suits the advice. The advice covers every size."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SampleSizePage(SubjectPage):
    amounts: list[str]
    """Those that the study measures."""
    members: list[str]
    """All that a study of this tree could list."""


def _terms_of(tree: CompiledTree, members: tuple[str, ...]) -> Terms:
    amounts = amounts_among(tree, members)
    if len(amounts) == len(members):
        return _OF_AMOUNTS if len(members) > 1 else _OF_AMOUNT
    return _OF_MIXED if amounts or variables_among(tree, members) else _OF_BELIEFS


def _advice_text(advice: Advice, of: str, unit: Unit, noun: str) -> str:
    search = advice.search
    largest = round_sizes()[-1]
    if search.cannot_pay:
        return f"Buy no {noun}s {of}.\nNo study of any size would repay its cost."
    if not search.pays and search.tried[-1] == largest:
        return (
            f"No study {of} with up to {largest:,} {noun}s clearly repays its cost.\n"
            f"Larger ones cannot be computed, and may net up to {unit.number(advice.at_most)}."
        )
    if not search.pays:
        return (
            f"Too close to call: no study {of} clearly repays its cost.\n"
            f"None can net more than {unit.number(advice.at_most)}."
        )
    about = "" if search.is_exact else "about "
    text = (
        f"Buy {about}{words.counted(advice.trials, noun)} {of}, for a net gain of {unit.figure(advice.net)}.\n"
        f"The value of that sample (EVSI) is {unit.figure(advice.worth)}, and it costs {unit.number(advice.cost)}."
    )
    if advice.trials == largest:
        return f"{text} More might be better still."
    return text


def purchase_verdict(
    found: Purchase, subject: str, is_several: bool, unit: Unit = NO_UNIT, terms: Terms = _OF_BELIEFS
) -> str:
    """`unit` is that of the figures."""
    if subject == EVERYTHING:
        of = "of every belief"
    elif is_several:
        of = f"of each in {words.named(subject)}"
    else:
        of = f"of {words.named(subject)}"
    if found.advice:
        return _advice_text(found.advice, of, unit, terms.observation)
    ceiling = found.ceiling
    if found.fixed_cost and ceiling.value + ceiling.error <= found.fixed_cost:
        return (
            f"Buy no {terms.observation}s {of}.\nEven knowing {terms.truth}, which is worth {unit.figure(ceiling)}, "
            f"would not repay the fixed cost of {unit.number(found.fixed_cost)}."
        )
    worth = unit.figure(found.gains[-1]) + (" in utility" if found.in_utility else "")
    headline = f"{words.counted(found.sizes[-1], terms.observation)} {of} would be worth {worth}."
    if ceiling.value > ceiling.error:
        share = words.percent(min(1, found.gains[-1].value / ceiling.value))
        detail = f"That value of a sample (EVSI) is {share} of the value of knowing {terms.truth}."
    else:
        detail = f"Even knowing {terms.truth} is worth {unit.figure(ceiling) if ceiling.error else 'nothing'} here."
    if found.in_utility:
        return f"{headline}\n{detail} Under this utility no price can be put on it."
    if ceiling.value:
        detail += " Enter a cost per trial to find the best size."
    return f"{headline}\n{detail}"


def _observation_sentence(tree: CompiledTree, beliefs: tuple[str, ...]) -> str:
    if amounts := amounts_among(tree, beliefs):
        errors = [
            f"{Unit(each.model.unit).given(each.noise or 0)} for {words.named(each.name)}" for each in amounts
        ]
        return f"One measurement's error has a standard deviation of {words.listed(errors)}."
    if len(beliefs) > 1 or variables_among(tree, beliefs):
        return "One observation, or trial, is one more case whose outcome you see."
    belief = (tree.uncertainty.beliefs if tree.uncertainty else tree.beliefs)[beliefs[0]]
    outcomes = words.listed(map(words.named, belief.outcomes), "or")
    return f"One observation, or trial, is one more case seen to be {outcomes}."


def _figures(found: Purchase, terms: Terms) -> Figures:
    ceiling = {_CEILING if terms == _OF_BELIEFS else f"the worth of knowing {terms.truth}": found.ceiling}
    advice = found.advice
    if advice is None:
        return {f"the worth of {words.counted(found.sizes[-1], 'trial')}": found.gains[-1], **ceiling}
    if not advice.search.pays:
        return {"trials to buy": 0, **ceiling}
    return {
        "trials to buy": advice.trials,
        "the net gain": advice.net,
        "the worth of the trials": advice.worth,
        "the cost of the trials": advice.cost,
        **ceiling,
    }


def _as_equivalents(tree: CompiledTree, after: AfterOneTrial) -> AfterOneTrial | None:
    """With certainty equivalents for its values, and their differences for its gains, if each has one."""
    values = equivalents_of(tree, after.values)
    gains = values - equivalents_of(tree, after.values - after.gains)
    return None if np.isnan(gains).any() else after._replace(values=values, gains=gains)


def _one_trial_table(tree: CompiledTree, beliefs: tuple[str, ...]) -> Table:
    afters = {name: after_one_trial(tree, name) for name in beliefs[:_MOST_LISTED]}
    unit = Unit(tree.model.unit)
    measure = mean_name(tree).capitalize()
    error = tree.problem.sampled_belief_error.error
    if tree.layout.utility:
        sure = {name: found for name, after in afters.items() if (found := _as_equivalents(tree, after))}
        if len(sure) == len(afters):
            measure = "Certainty equivalent"
            afters = sure
            if error:
                ends = equivalents_of(tree, tree.problem.value + np.array([-error, error]))
                error = float(np.nan_to_num(np.ptp(ends))) / 2
        else:
            measure = "Expected utility"
            unit = NO_UNIT
    unit = unit.within(error)
    posteriors = [tree.beliefs[name].belief for name in afters]
    values = iter(unit.numbers(np.concatenate([after.values for after in afters.values()])))
    rate_error = max(float(each.mean_errors.max()) for each in posteriors)
    rates = iter(words.rates(np.concatenate([each.mean for each in posteriors]), rate_error))
    rows = []
    for name, after in afters.items():
        for i, outcome in enumerate(tree.beliefs[name].outcomes):
            best = [tree.labels[option] for option in np.flatnonzero(after.is_best[:, i])]
            rows.append(
                [
                    f"{name}: {outcome}" if len(beliefs) > 1 else outcome,
                    next(rates),
                    words.listed(best, "or") if tree.decides else "–",
                    next(values),
                    unit.number(after.gains[i]),
                ]
            )
    return Table(["If one trial shows", "Probability", "Then choose", measure, "Gain from switching"], rows)


def _sizes_table(found: Purchase, unit: Unit, terms: Terms) -> Table:
    """A few of the sizes that are drawn, with the best among them."""
    best = found.advice.trials if found.advice and found.advice.search.pays else None
    wanted = [*found.sizes[-1] / 3.0 ** np.arange(_TABLED_SIZES - bool(best)), *([best] if best else [])]
    shown = np.unique([1 + np.abs(found.sizes[1:] - size).argmin() for size in wanted])
    columns = {
        f"{terms.trial.capitalize()}s": [words.fixed(found.sizes[i], 0) for i in shown],
        "Value of the sample": [unit.figure(found.gains[i]) for i in shown],
    }
    if found.ceiling.value > found.ceiling.error:
        shares = (min(1, found.gains[i].value / found.ceiling.value) for i in shown)
        columns["Share of knowing"] = list(map(words.percent, shares))
    if found.costs.any():
        columns["Cost"] = [unit.number(found.costs[i]) for i in shown]
        columns["Net gain"] = [unit.figure(replace(found.gains[i], value=found.net[i])) for i in shown]
    return Table(list(columns), [list(row) for row in zip(*columns.values(), strict=True)])


def _unmeasured_verdict(tree: CompiledTree, subject: Subject, lacking: list[str]) -> str:
    worth = price(tree, subject.beliefs)
    headline = f"To plan a study, enter how far one measurement of {words.listed(map(words.named, lacking))} may be off."
    detail = "That is the standard deviation of its error, such as the spread between customers or samples."
    if worth is None:
        return f"{headline}\n{detail}"
    most = Unit(tree.model.unit).figure(worth * tree.costs.decisions)
    return f"{headline}\n{detail} No study of {words.named(subject.name)} can be worth more than {most}."


def _make(scenario: Scenario, name: str, settings: SampleSizeSettings) -> SampleSizePage:
    tree = compile_tree(scenario, name)
    subject = require_subject(tree, settings.subject)
    members = subject.beliefs
    page = partial(
        SampleSizePage,
        subject=subject,
        amounts=[amount.name for amount in amounts_among(tree, members)],
        members=possible_members(scenario, tree),
    )
    if lacking := unmeasurable(tree, members):
        return page(verdict=_unmeasured_verdict(tree, subject, lacking))
    terms = _terms_of(tree, members)

    def page_of(found: Purchase) -> SampleSizePage:
        unit = NO_UNIT if found.in_utility else Unit(tree.model.unit)
        verdict = purchase_verdict(found, subject.name, len(members) > 1, unit, terms)
        if tree.uncertainty:
            tables = {SIZES: _sizes_table(found, unit, terms)}
        else:
            tables = {ONE_TRIAL: _one_trial_table(tree, members)}
        return page(
            verdict=f"{verdict} {_observation_sentence(tree, members)}",
            figures=_figures(found, terms),
            more_figures=lambda: {_CEILING: found.ceiling},
            tables=tables,
            pictures={CURVES: Picture(partial(purchase_scene, name, found, unit, terms), (854, 360))},
        )

    most = min(settings.sample, limits.SAMPLE_TRIALS) or None
    if tree.uncertainty:
        report(0.0, page_of(purchase(tree, members, most, rough=True)))
    return page_of(purchase(tree, members, most))


SAMPLE_SIZE = PageType(
    "sample-size",
    "Plan a study",
    SampleSizeSettings,
    _make,
    about="How many observations are worth buying before you choose?",
    manual="information",
    method=(
        "The value of a sample (EVSI) is the mean gain from choosing again after seeing it: eq. 24 of Myers "
        "(1992), for any number of trials, times the number of decisions that benefit. It is a sum over the "
        "sample's counts where those can be listed, and is otherwise integrated, or sampled and shown with "
        "its ±. The best size is found by branch and bound over all sizes up to a billion, whatever range "
        "is drawn. The table gives eq. 24 term by term, for one trial and one decision."
    ),
    method_with={
        "utility": "Under a utility the costs are taken from the start, and the tree is valued again.",
        "amounts": (
            "With uncertain amounts, a measurement is the amount plus a normal error, and a trial of a "
            "variable succeeds with that probability. The study's data update everything that they bear on "
            "by Bayes' rule, on a grid of the true values, before the tree is folded."
        ),
    },
    released_title="Trials to buy",
    applies=has_unknowns,
)
