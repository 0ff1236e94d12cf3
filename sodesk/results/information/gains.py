"""What information adds to a tree's expected value, or to its expected utility.

These functions are the one route to each figure: the JSON and every page call them, and so share their caches.
A `rough` figure is the full one unless it is sampled, and then comes from fewer points.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from sodesk.core.cache import by_identity, by_name
from sodesk.core.graph.problem import Problem, roughened
from sodesk.core.information import perfect
from sodesk.core.information.clairvoyance import of_first_draw
from sodesk.core.information.perfect import PerfectInformation
from sodesk.core.information.samples.evsi import evsi
from sodesk.core.numbers import Estimate
from sodesk.results.figures import NoFigure
from sodesk.scenario.amounts.compile import CompiledAmount
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree

EVERYTHING = "everything"
"""The name under which all the beliefs together are a subject. Saved views hold it."""
_FEW_BELIEFS = 3
"""Up to so many beliefs, all of them together are the default subject. With more, that is slow."""


def averaged(tree: CompiledTree) -> Problem:
    """The tree's problem. Raises NoFigure if its rule does not average over chance."""
    if not tree.averages:
        raise NoFigure(f"the rule {tree.model.rule} ignores probabilities, so information has no value")
    return tree.problem


def beliefs_and_studies(tree: CompiledTree) -> dict[str, Sequence[str]]:
    """The members of each thing that one could find out about, by its name: a belief, an amount or a study."""
    singles = [*tree.uncertainty.beliefs, *tree.uncertainty.amounts] if tree.uncertainty else tree.beliefs
    return {**{name: [name] for name in singles}, **tree.model.studies}


def amounts_among(tree: CompiledTree, members: Iterable[str]) -> list[CompiledAmount]:
    amounts = tree.uncertainty.amounts if tree.uncertainty else {}
    return [amounts[name] for name in members if name in amounts]


def unmeasurable(tree: CompiledTree, members: Iterable[str]) -> list[str]:
    """The amounts among them that have no `noise`."""
    return [amount.name for amount in amounts_among(tree, members) if amount.noise is None]


def variables_among(tree: CompiledTree, members: Iterable[str]) -> list[str]:
    return [name for name in members if tree.uncertainty and name in tree.uncertainty.sources.variables]


def possible_members(scenario: Scenario, tree: CompiledTree) -> list[str]:
    """What a study of the tree could list: its beliefs and amounts, and the variables of those that look like probabilities."""
    if not tree.uncertainty:
        return list(tree.beliefs)
    variables = []
    for name in scenario.variables:
        with suppress(Fault):  # it depends on something that the tree does not use
            if tree.variables.unknowns_in(name) and 0 <= tree.variables.number(name, ()) <= 1:
                variables.append(name)
    return [*tree.uncertainty.beliefs, *tree.uncertainty.amounts, *variables]


def subject_name(name: str) -> str:
    """The name of a belief or a study, kept apart from `EVERYTHING`."""
    return f"{name} " if name == EVERYTHING else name


def subjects_of(tree: CompiledTree) -> dict[str, tuple[str, ...]]:
    """The uncertain members of each belief, amount and study that has any and, if there are several, of `EVERYTHING`.

    The first is the default subject of a page.
    """
    problem = averaged(tree)
    subjects = {}
    for name, members in beliefs_and_studies(tree).items():
        if uncertain := problem.uncertain(members):
            subjects[subject_name(name)] = uncertain
    whole = problem.unknowns
    if len(whole) < 2:
        return subjects
    if len(whole) <= _FEW_BELIEFS or tree.uncertainty:
        return {EVERYTHING: whole, **subjects}
    return {**subjects, EVERYTHING: whole}


def knowable_subjects(tree: CompiledTree) -> dict[str, tuple[str, ...]]:
    """Those that have an EVPPI: all but the studies that list a variable."""
    return {
        name: members for name, members in subjects_of(tree).items() if not variables_among(tree, members)
    }


def testable_subjects(tree: CompiledTree) -> dict[str, tuple[str, ...]]:
    """Those that a study could be of. With amounts, the user's own studies come first, and what has no noise last."""
    subjects = subjects_of(tree)
    if not tree.uncertainty:
        return subjects
    subjects.pop(EVERYTHING, None)
    order = sorted(
        subjects, key=lambda name: (bool(unmeasurable(tree, subjects[name])), name not in tree.model.studies)
    )
    return {name: subjects[name] for name in order}


@by_identity(1024)
def _by_roughness(problem: Problem, names: tuple[str, ...], shares: bool) -> dict[bool, PerfectInformation]:
    """What `_perfect_information` has found for these arguments."""
    return {}


def _perfect_information(
    problem: Problem, names: tuple[str, ...], shares: bool, rough: bool = False
) -> PerfectInformation:
    known = _by_roughness(problem, names, shares)
    if rough not in known:
        known[rough] = perfect.evppi(roughened(problem) if rough else problem, names, shares=shares)
        if not known[rough].gain.sampled:
            known[not rough] = known[rough]
    return known[rough]


_evsi = by_identity(1024)(evsi)
_probability_wrong = by_identity(256)(perfect.probability_wrong)


def gain(
    tree: CompiledTree, beliefs: Collection[str], trials: int | None = None, *, rough: bool = False
) -> Estimate:
    """The EVSI of so many more trials of each of the beliefs or, without `trials`, their EVPPI."""
    problem = averaged(tree)
    names = problem.uncertain(beliefs)
    if trials is not None:
        if lacking := unmeasurable(tree, beliefs):
            raise NoFigure(
                f"{quote(lacking[0])} has no noise, the error of one measurement, so it cannot be measured"
            )
        found = _evsi(roughened(problem) if rough else problem, names, trials)
        return _at_most(found, gain(tree, names, rough=rough)) if tree.uncertainty else found
    # The EVPI is always shown with `probability_best`, so one set of worlds serves both.
    is_whole = names == problem.unknowns
    found = _perfect_information(problem, names, tree.decides and is_whole, rough).gain
    if not tree.uncertainty or is_whole:
        return found
    evpi = gain(tree, problem.unknowns, rough=True)
    if found.value < evpi.value - evpi.error:  # so the full EVPI need not be waited for
        return found
    return _at_most(found, gain(tree, problem.unknowns, rough=rough))


def _at_most(gain: Estimate, ceiling: Estimate) -> Estimate:
    """Knowing less is never worth more, whatever the luck of sampling. The larger of the two errors still covers."""
    if gain.value <= ceiling.value:
        return gain
    return replace(ceiling, error=max(gain.error, ceiling.error))


def probability_best(tree: CompiledTree, beliefs: Iterable[str]) -> list[Estimate]:
    """By option, the probability that it is best once the beliefs' true probabilities are known. Ties are shared."""
    if not tree.decides:
        raise NoFigure("the tree starts with a chance node, so no option is best")
    problem = averaged(tree)
    return _perfect_information(problem, problem.uncertain(beliefs), shares=True).probability_best()


def probability_wrong(tree: CompiledTree, beliefs: Iterable[str], *, rough: bool = False) -> Estimate:
    """The probability that another option is better than today's, once the beliefs' true probabilities are known."""
    problem = averaged(tree)
    return _probability_wrong(roughened(problem) if rough else problem, problem.uncertain(beliefs))


@by_name
def _clairvoyance(belief: str, problem: Problem) -> Estimate:
    return of_first_draw(problem, belief)


def clairvoyance(tree: CompiledTree, belief: str) -> Estimate:
    """The gain from foreseeing the belief's first draw."""
    return _clairvoyance(belief, averaged(tree))
