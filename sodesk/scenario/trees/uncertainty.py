"""Compile what is uncertain in a tree's formulas: amounts, and the true probabilities of beliefs."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from sodesk.core.amounts.joint import JointAmounts
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.worlds.checks import clipped, departure, divisors_of, survey
from sodesk.core.worlds.expressions import Algebra, Expression, Operand, Traced, operand_of
from sodesk.core.worlds.sources import Sources
from sodesk.core.worlds.unfolding import AmountTree, AmountUnfolding
from sodesk.scenario import models
from sodesk.scenario.amounts.compile import CompiledAmount, compile_amount, joint_of
from sodesk.scenario.amounts.means import at_means
from sodesk.scenario.beliefs.compile import SUM_TOLERANCE, CompiledBelief, compile_belief
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.references import linked
from sodesk.scenario.trees import failures
from sodesk.scenario.trees.layout import Layout
from sodesk.scenario.trees.nodes import is_rest
from sodesk.scenario.trees.payoffs import terms_of, weighted_sum
from sodesk.scenario.utilities.compile import not_finite
from sodesk.scenario.variables.chances import Chance, check_chance
from sodesk.scenario.variables.finding import names_in_nodes
from sodesk.scenario.variables.formulas import Variables, variables_of

_ROUNDING = 1e-12
"""Probabilities that are never further from a distribution are used as they are."""


def _formulas_at(node: models.Node) -> Iterator[tuple[Path, str]]:
    """Each with its path within the node."""
    for i, branch in enumerate(node.branches):
        given: dict[Path, Any] = {("p",): branch.p, ("value",): branch.value}
        if isinstance(branch.value, dict):
            given.update({("value", criterion): each for criterion, each in branch.value.items()})
        yield from (((node.key, i, *key), each) for key, each in given.items() if isinstance(each, str))


def _studied(model: models.Tree, scenario: models.Scenario) -> list[str]:
    """The members of its studies that are not beliefs."""
    members = (member for members in model.studies.values() for member in members)
    return [member for member in dict.fromkeys(members) if member not in scenario.beliefs]


def unknowns_of(scenario: models.Scenario, name: str) -> frozenset[str]:
    """The amounts and `Chance`s in a tree's branches and in its studies. It compiles nothing."""
    model = scenario.trees[name]
    variables = variables_of(scenario)
    studied = map(variables.unknowns_in, _studied(model, scenario))
    return variables.unknowns_behind(names_in_nodes(name, model.nodes)).union(*studied)


def variables_at_means(scenario: models.Scenario, name: str) -> Variables:
    """With the tree's unknowns held at their means. Raises Fault."""
    unknowns = unknowns_of(scenario, name)
    variables = variables_of(scenario)
    try:
        return at_means(scenario, unknowns, ("trees", name, "studies"))
    except Fault:  # a wrong `Chance` is better reported at the branch that has it
        for key, node in scenario.trees[name].nodes.items():
            for path, formula in _formulas_at(node):
                for each in sorted(variables.unknowns_in(formula)):
                    if isinstance(each, Chance):
                        check_chance(scenario, each, ("trees", name, "nodes", key, *path))
        raise


class _Checked(NamedTuple):
    probabilities: dict[str, list[Operand]]
    """By chance node whose probabilities are uncertain, and then by branch."""
    notices: list[str]


class Uncertainty:
    """A tree's formulas as expressions in their sources. Its properties raise Fault for what the worlds show."""

    def __init__(
        self,
        name: str,
        nodes: Mapping[str, models.Node],
        studied: tuple[str, ...],
        variables: Variables,
        beliefs: tuple[CompiledBelief, ...],
        amounts: tuple[CompiledAmount, ...],
        joint: JointAmounts,
    ) -> None:
        """`studied` are the variables that studies list, and `variables` has the unknowns at their means."""
        self._with_beliefs = partial(
            Uncertainty, name, nodes, studied, variables, amounts=amounts, joint=joint
        )
        self._path = ("trees", name)
        self._nodes = nodes
        self._variables = variables
        self.beliefs = {each.name: each for each in beliefs}
        """Those that are drawn, or that a formula or a study names."""
        self.amounts = {each.name: each for each in amounts}
        """Those that a formula or a study names, and those that are correlated with them."""
        self._algebra = algebra = Algebra()
        uncertain = {each.name: each.belief for each in beliefs if not each.belief.is_known}
        given: dict[str, Any] = {amount: Traced(algebra, algebra.source(amount)) for amount in self.amounts}
        for belief in uncertain:
            for i, outcome in enumerate(self.beliefs[belief].outcomes):
                given[Chance(belief, outcome)] = Traced(algebra, algebra.source(belief, i))
        self._evaluate = variables.following(given)
        trials = {member: self._operand(member, (*self._path, "studies")) for member in studied}
        self.sources = Sources(
            amount_names=tuple(self.amounts),
            joint=joint,
            noises={each.name: each.noise for each in amounts if each.noise is not None},
            beliefs=uncertain,
            variables={member: each for member, each in trials.items() if isinstance(each, Expression)},
        )

    def with_belief(self, belief: CompiledBelief) -> "Uncertainty":
        """As it would be if that belief had other observations."""
        return self._with_beliefs(tuple({**self.beliefs, belief.name: belief}.values()))

    def _operand(self, formula: float | str, path: Path) -> Operand:
        try:
            return operand_of(self._evaluate(formula))
        except ValueError as error:
            raise Fault(path, str(error)) from None

    def _given_probabilities(self, key: str) -> list[Operand]:
        """As they were typed, with what the others leave of 1 for "#"."""
        algebra = self._algebra
        path = (*self._path, "nodes", key, "chance")
        typed = {
            i: self._operand(branch.p, (*path, i, "p"))
            for i, branch in enumerate(self._nodes[key].branches)
            if branch.p is not None and not is_rest(branch.p)
        }
        width = len(self._nodes[key].branches)
        rest: Operand = 1.0
        for each in typed.values():
            rest = algebra.subtract(rest, each)
        share = algebra.divide(rest, float(max(width - len(typed), 1)))
        return [typed.get(i, share) for i in range(width)]

    def _rescaled(self, given: list[Operand]) -> list[Operand]:
        algebra = self._algebra
        within = [algebra.apply(clipped, each) for each in given]
        total: Operand = 0.0
        for each in within:
            total = algebra.add(total, each)
        return [algebra.apply(np.divide, each, total) for each in within]

    def _uncertain_formulas(self) -> Iterator[tuple[Path, str, Expression]]:
        for key, node in self._nodes.items():
            for within, formula in _formulas_at(node):
                path = (*self._path, "nodes", key, *within)
                if self._variables.unknowns_in(formula) and isinstance(
                    found := self._operand(formula, path), Expression
                ):
                    yield path, formula, found

    def _departure(self, probabilities: list[Operand]) -> Expression:
        """Of some that are not all numbers."""
        return cast(Expression, self._algebra.apply(departure, SUM_TOLERANCE, *probabilities))

    def _check_divisors(self, formula: str, payoff: Expression, path: Path) -> None:
        for divisor in divisors_of(payoff):
            root = cast(Expression, self._algebra.apply(np.sqrt, divisor))  # not finite where it is negative
            failures.check_divisor(formula, divisor, survey(self.sources, [root])[root].not_finite, path)

    @cached_property
    def _checked(self) -> _Checked:
        """One survey of the worlds serves the payoffs, the nodes' probabilities and the studies' variables."""
        payoffs = []
        given: dict[str, list[Operand]] = {}
        for path, formula, expression in self._uncertain_formulas():
            _, _, _, key, _, _, field, *_ = map(str, path)
            if field == "p" and key not in given:
                given[key] = self._given_probabilities(key)
            elif field == "value" and not expression.is_multilinear:
                payoffs.append((path, formula, expression))
        nodes = {key: self._departure(each) for key, each in given.items()}
        trials = {
            member: self._departure([each, self._algebra.subtract(1.0, each)])
            for member, each in self.sources.variables.items()
        }
        surveys = survey(self.sources, [*(each for _, _, each in payoffs), *nodes.values(), *trials.values()])

        for path, formula, each in payoffs:
            self._check_divisors(formula, each, path)
        notices = [
            failures.check_payoff(formula, each, surveys[each], path) for path, formula, each in payoffs
        ]
        for key, each in nodes.items():
            failure = "its probabilities leave 0 to 1, or do not add up to 1,"
            notices.append(
                failures.check_probability(failure, each, surveys[each], (*self._path, "nodes", key))
            )
            if surveys[each].not_finite or surveys[each].highest > _ROUNDING:
                given[key] = self._rescaled(given[key])
        for member, each in trials.items():
            failure = f"the probability {quote(member)}, which a study makes trials of, is outside 0 to 1"
            notices.append(failures.check_probability(failure, each, surveys[each], (*self._path, "studies")))
        return _Checked(given, list(filter(None, notices)))

    def check(self) -> None:
        """Raises Fault for a formula that is not finite, or a probability that is impossible, in too many worlds."""
        _ = self._checked

    @property
    def notices(self) -> list[str]:
        """What was repaired, in the rarest worlds."""
        return self._checked.notices

    def is_uncertain_event(self, key: str) -> bool:
        """Whether the node's probabilities are formulas in the sources."""
        return key in self._checked.probabilities

    def _probabilities(self, layout: Layout) -> Iterator[Expression | None]:
        for key, node in layout.nodes.items():
            if node.belief is not None and node.belief in self.sources.beliefs:
                yield from (self._algebra.source(node.belief, each, is_draw=True) for each in node.outcomes)
            else:
                operands = self._checked.probabilities.get(key, [1.0] * len(node.children))
                yield from (each if isinstance(each, Expression) else None for each in operands)

    def _payoffs(self, layout: Layout, weights: Mapping[str, float]) -> list[Operand | None]:
        by_branch = (
            terms_of(branch.value, weights) for key in layout.nodes for branch in self._nodes[key].branches
        )
        return [operand_of(weighted_sum(terms, self._evaluate)) if terms else None for terms in by_branch]

    def unfolded(self, layout: Layout, weights: Mapping[str, float]) -> AmountUnfolding:
        """`layout` is the tree at the means, and `weights` are those of its criteria. Raises as AmountUnfolding does."""
        self.check()
        tree = AmountTree(
            shape=layout.shape,
            fixed=layout.fixed,
            drawn={name: self.beliefs[name].belief for name in layout.learns},
            sources=self.sources,
            algebra=self._algebra,
            probabilities=list(self._probabilities(layout)),
            payoffs=self._payoffs(layout, weights),
            criteria={name: self._payoffs(layout, {name: 1}) for name in weights},
            start=layout.start,
            sense=layout.sense,
            utility=layout.utility,
        )
        return AmountUnfolding(tree)

    def check_utility(self, unfolding: AmountUnfolding, name: str) -> list[str]:
        """It must be finite, and have a finite mean, wherever any choice may lead. Returns any notices."""
        uncertain = []
        for edge in unfolding.possible_ends:
            utility = unfolding.rewards[edge]
            if isinstance(utility, Expression):
                uncertain.append(utility)
            elif np.isnan(utility):
                raise not_finite(name, cast(float, unfolding.positions[edge]), self._path)
        surveys = survey(self.sources, uncertain)
        unlimited = {key for key, each in self.amounts.items() if np.isinf(each.prior.high - each.prior.low)}
        notices = (
            failures.check_utility(name, each.sources & unlimited, found, self._path[1])
            for each, found in surveys.items()
        )
        return list(set(filter(None, notices)))

    def explain(self, fault: Fault) -> Fault:
        """A fault of the tree at the means is better told with its share of the worlds, if it has one."""
        try:
            self.check()
        except Fault as better:
            if better.path[:4] == fault.path[:4]:
                return better
        return fault


_uncertainty = by_identity(16)(Uncertainty)


def uncertainty_of(
    scenario: models.Scenario, name: str, variables: Variables, drawn: Iterable[str]
) -> Uncertainty | None:
    """None if no formula or study of the tree depends on anything uncertain. `variables` are at their means."""
    unknowns = unknowns_of(scenario, name)
    if not unknowns:
        return None
    model = scenario.trees[name]
    named = {each.belief for each in unknowns if isinstance(each, Chance)}
    names = {
        other for each in unknowns if not isinstance(each, Chance) for other in linked(scenario, each)[0]
    }
    if not names and all(compile_belief(scenario, each).belief.is_known for each in named):
        return None
    named.update(drawn, *model.studies.values())
    beliefs = tuple(compile_belief(scenario, each) for each in scenario.beliefs if each in named)
    amounts = tuple(compile_amount(scenario, each) for each in scenario.amounts if each in names)
    studied = tuple(member for member in _studied(model, scenario) if member in scenario.variables)
    joint = joint_of(scenario, [each.name for each in amounts])
    return _uncertainty(name, model.nodes, studied, variables, beliefs, amounts, joint)
