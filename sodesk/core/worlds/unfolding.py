"""Unfold a tree with amounts, and write each edge's probability and reward in terms of moments.

In a world, a path's probability L is the product of its branches'. One who has come along it, and knows K, gives a
further branch p the probability E[L p | K] / E[L | K], and its payoff f the mean E[L p f | K] / E[L p | K]. That is how
later decisions learn. Factors of L that are independent of p or f cancel, and what is left splits into moments.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import cached_property
from sodesk.core.collector import collector_paused
from sodesk.core.graph.shape import END, Shape
from sodesk.core.graph.totals import Ledger, Tally
from sodesk.core.graph.unfold import unfold
from sodesk.core.numbers import TINY, Flags, Floats, Ints, TooBigError, clean_sum
from sodesk.core.progress import checkpoint
from sodesk.core.utilities.utility import Catastrophe, Utility
from sodesk.core.worlds.expressions import Algebra, Expression, Operand, sources_of, terms_of
from sodesk.core.worlds.moments import Product
from sodesk.core.worlds.sources import Sources, joined


@dataclass(frozen=True, eq=False)
class AmountTree:
    """A tree's shape with its formulas. The lists are by branch."""

    shape: Shape
    fixed: Floats
    """The shape's fixed probabilities, by row. Those that are formulas in the sources are not used."""
    drawn: Mapping[str, Belief]
    """The beliefs that its nodes draw from, known ones too."""
    sources: Sources
    algebra: Algebra
    probabilities: Sequence[Expression | None]
    """None where it is the same in every world."""
    payoffs: Sequence[Operand | None]
    criteria: Mapping[str, Sequence[Operand | None]]
    """Each criterion's own payoffs, unweighted."""
    start: float
    sense: int
    utility: Utility | None
    ruin: float = np.nan
    """What a total counts as where the utility is not finite."""
    told: Expression | None = None
    """The probability of something that was seen before the root."""


class _Trail(NamedTuple):
    """What a path has gathered that can still matter."""

    evidence: Product = frozenset()
    """The probabilities of its branches."""
    payoffs: tuple[Operand, ...] = ()
    """Under a utility only."""

    def key(self) -> "_Trail":
        return self


def _times(product: Product, factors: Iterable[Expression]) -> Product:
    powers = Counter(dict(product))
    powers.update(factors)
    return frozenset(powers.items())


class _Trails:
    """The `Memory` of a tree with amounts. Sources are *linked* if some path may make one tell of the other."""

    def __init__(self, tree: AmountTree) -> None:
        self._tree = tree
        self.opening = _Trail(frozenset([(tree.told, 1)])) if tree.told else _Trail()
        evidence = filter(None, [*tree.probabilities, tree.told])
        self._links = joined([*tree.sources.ties.values(), *(each.sources for each in evidence)])
        self._followed = 0
        shape = tree.shape
        self._ahead: list[frozenset[str]] = [frozenset()] * (len(shape.kinds) + 1)
        """By node, the sources linked with any formula there or after it. The last entry is for `END`."""
        columns = [tree.probabilities, tree.payoffs, *tree.criteria.values()]
        for node in reversed(range(len(shape.kinds))):
            branches = range(shape.first_branch[node], shape.first_branch[node + 1])
            own = self.linked(column[branch] for column in columns for branch in branches)
            self._ahead[node] = own.union(*(self._ahead[shape.children[branch]] for branch in branches))

    def linked(self, operands: Iterable[Operand | None]) -> frozenset[str]:
        return frozenset().union(*{self._links[name] for name in sources_of(operands)})

    def bearing_on(self, evidence: Product, names: frozenset[str]) -> Product:
        """The part of the evidence that tells of these sources, which include all that are linked with them."""
        return frozenset(each for each in evidence if each[0].sources <= names)

    def taking(self, trail: _Trail, branch: int) -> _Trail:
        """With nothing forgotten."""
        tree = self._tree
        probability = tree.probabilities[branch]
        payoff = tree.payoffs[branch]
        evidence = _times(trail.evidence, [probability]) if probability else trail.evidence
        if tree.utility is None or payoff is None:
            return _Trail(evidence, trail.payoffs)
        payoffs = (*trail.payoffs, payoff)
        if tree.utility.catastrophe == Catastrophe():  # the order does not matter, so more paths can merge
            sure = reduce(clean_sum, (each for each in payoffs if not isinstance(each, Expression)), 0.0)
            uncertain = [each for each in payoffs if isinstance(each, Expression)]
            payoffs = (*sorted(uncertain, key=lambda each: each.number), sure)
        return _Trail(evidence, payoffs)

    def after(self, trail: _Trail, branch: int) -> _Trail:
        self._followed += 1
        if self._followed > limits.AMOUNT_BRANCHES:
            raise TooBigError(
                f"with its amounts it unfolds into more than {limits.AMOUNT_BRANCHES:,} branches"
            )
        return self.kept(trail, branch)

    def kept(self, trail: _Trail, branch: int) -> _Trail:
        """Without the evidence that tells of nothing ahead."""
        evidence, payoffs = self.taking(trail, branch)
        needed = self._ahead[self._tree.shape.children[branch]] | self.linked(payoffs)
        return _Trail(self.bearing_on(evidence, needed), payoffs)

    def has_halted(self, trail: _Trail) -> bool:
        """Never in all worlds alike: a fall that halts holds the total still, in the worlds where it happens."""
        return False


class _Ending:
    """A path's final total and its utility, as functions of its payoffs in their order."""

    def __init__(self, utility: Utility, start: float, ruin: float) -> None:
        self._utility = utility
        self._start = start
        self._ruin = ruin

    def _standing(self, payoffs: Sequence[Any]) -> tuple[Any, Any]:
        """The position, and whether it is on the lower surface."""
        if self._utility.catastrophe == Catastrophe():
            return sum(payoffs, self._start), False
        ledger = Ledger(self._utility.catastrophe, self._start)
        tally = ledger.opening
        for payoff in payoffs:
            pairs = zip(tally, ledger.add(tally, payoff), strict=True)
            tally = Tally(*(np.where(ledger.has_halted(tally), old, new) for old, new in pairs))
        return ledger.position(tally), tally.fallen

    def position(self, *payoffs: Any) -> Any:
        return self._standing(payoffs)[0]

    def utility(self, *payoffs: Any) -> Any:
        position, fallen = self._standing(payoffs)
        utilities = self._utility(np.asarray(position, dtype=float), np.asarray(fallen))
        return np.where(np.isnan(utilities), self._ruin, utilities)

    def unless_halted(self, payoff: Any, *earlier: Any) -> Any:
        """The payoff, or 0 where the earlier ones have ended the path."""
        return np.where(self._standing(earlier)[1], 0.0, payoff)


class _Ratios:
    """Numbers the moments, and the ratios of their products. The first of each is the constant 1."""

    def __init__(self, sources: Sources, trails: _Trails) -> None:
        self._sources = sources
        self._trails = trails
        self.moments: dict[Product, int] = {frozenset(): 0}
        self.fractions: dict[tuple[frozenset[int], frozenset[int]], int] = {(frozenset(), frozenset()): 0}
        self._known: dict[tuple[Product, frozenset[Expression]], int] = {}

    def _split(self, product: Product) -> frozenset[int]:
        """Into independent moments."""
        groups = joined(self._sources.tied_to(factor.sources) for factor, _ in product)
        parts = defaultdict(list)
        for factor, power in sorted(product, key=lambda each: each[0].number):
            parts[groups[min(factor.sources)]].append((factor, power))
        return frozenset(
            self.moments.setdefault(frozenset(part), len(self.moments)) for part in parts.values()
        )

    def mean_of(self, factors: frozenset[Expression], evidence: Product) -> int:
        """The ratio that is the mean of the factors' product, given the evidence."""
        evidence = self._trails.bearing_on(evidence, self._trails.linked(factors))
        if (evidence, factors) not in self._known:
            above = self._split(_times(evidence, factors))
            below = self._split(evidence)
            number = self.fractions.setdefault((above - below, below - above), len(self.fractions))
            self._known[evidence, factors] = number
        return self._known[evidence, factors]


def _padded(lists: Sequence[frozenset[int]]) -> Ints:
    """By [place, list], filled up with 0."""
    table = np.zeros((max(1, *map(len, lists)), len(lists)), dtype=int)
    for column, members in enumerate(lists):
        table[: len(members), column] = sorted(members)
    return table


class AmountUnfolding:
    """Raises TooBigError and UnalikeError. Paths share a state if they agree in their evidence, too."""

    @collector_paused()
    def __init__(self, tree: AmountTree) -> None:
        self.tree = tree
        trails = _Trails(tree)
        unfolding = unfold(tree.shape, trails)
        assert unfolding.merging
        structure = unfolding.structure
        self.branch = unfolding.branch
        """By edge, the branch of the shape that it came from."""
        branches = self.branch.tolist()
        self._trails = [trails.opening] * len(structure.kind)
        """By state."""
        for state in reversed(range(1, structure.root)):
            entry = unfolding.merging.entry[state]
            self._trails[state] = trails.kept(self._trails[structure.parent[entry]], branches[entry])
        before = [self._trails[state] for state in structure.parent.tolist()]
        self._taken = list(map(trails.taking, before, branches))
        """By edge, the trail with its own branch."""

        ratios = _Ratios(tree.sources, trails)
        row = structure.row.copy()
        rows: dict[int, int] = {}
        for edge, branch in enumerate(branches):
            if probability := tree.probabilities[branch]:
                ratio = ratios.mean_of(frozenset([probability]), before[edge].evidence)
                row[edge] = rows.setdefault(ratio, structure.rows + len(rows))
        self.plain_rows = structure.probabilities(
            tree.fixed[:, None],
            {
                name: tree.drawn[name].predictive(each.seen)[..., None]
                for name, each in structure.draws.items()
            },
        )[:, 0]
        """The first rows of the probabilities, which are the same in every world."""
        self.probability_ratios = np.array(list(rows), dtype=int)
        """Those that make up the other rows."""
        self.structure = replace(structure, row=row, rows=structure.rows + len(rows))

        self.positions, self.rewards = self._positions_and_rewards()
        """By edge. Added up along a path, the positions give its final total."""
        by_account: dict[str | None, Sequence[Operand | None]] = {None: self.rewards}
        for name, payoffs in tree.criteria.items():
            by_account[name] = self._until_halt([payoffs[branch] for branch in branches], before)
        entries = {name: self._entries(ratios, operands) for name, operands in by_account.items()}
        size = (len(branches), len(ratios.fractions))
        self.coefficients = {name: scipy.sparse.csr_array(each, size) for name, each in entries.items()}
        """Of the rewards under None, and of each criterion, by [edge, ratio]."""
        self.products = list(ratios.moments)
        """By the number of the moment."""
        self._above = _padded([above for above, _ in ratios.fractions])
        self._below = _padded([below for _, below in ratios.fractions])

    def _positions_and_rewards(self) -> tuple[list[Operand], list[Operand]]:
        tree = self.tree
        algebra = tree.algebra
        branches = self.branch.tolist()
        if tree.utility is None:
            positions = [tree.payoffs[branch] or 0.0 for branch in branches]
            root = self.structure.edges(self.structure.root)
            positions[root] = [algebra.add(each, tree.start) for each in positions[root]]
            return positions, positions if tree.sense > 0 else list(map(algebra.negate, positions))
        ending = _Ending(tree.utility, tree.start, tree.ruin)
        positions = [0.0] * len(branches)
        rewards: list[Operand] = [0.0] * len(branches)
        for edge, branch in enumerate(branches):
            if tree.shape.children[branch] == END:
                positions[edge] = algebra.apply(ending.position, *self._taken[edge].payoffs)
                rewards[edge] = algebra.apply(ending.utility, *self._taken[edge].payoffs)
        return positions, rewards

    def _until_halt(self, payoffs: list[Operand | None], before: Sequence[_Trail]) -> list[Operand | None]:
        """A criterion's payoffs by edge, which count for nothing in the worlds where a fall has halted the path."""
        tree = self.tree
        if tree.utility is None or not tree.utility.catastrophe.halts:
            return payoffs
        counted = _Ending(tree.utility, tree.start, tree.ruin).unless_halted
        return [
            payoff and tree.algebra.apply(counted, payoff, *trail.payoffs)
            for payoff, trail in zip(payoffs, before, strict=True)
        ]

    def _entries(
        self, ratios: _Ratios, operands: Sequence[Operand | None]
    ) -> tuple[Floats, tuple[Ints, Ints]]:
        """Of a sparse matrix that turns the ratios into the mean of each edge's operand."""
        entries = [(0.0, 0, 0)]
        for edge, operand in enumerate(operands):
            checkpoint()
            for factors, coefficient in terms_of(operand).items() if operand else ():
                entries.append((coefficient, edge, ratios.mean_of(factors, self._taken[edge].evidence)))
        coefficients, edges, columns = map(np.array, zip(*entries, strict=True))
        return np.nan_to_num(coefficients), (edges, columns)

    @cached_property
    def used(self) -> tuple[str, ...]:
        """The sources that any edge depends on."""
        tree = self.tree
        return tree.sources.in_order(
            sources_of(chain([tree.told], tree.probabilities, tree.payoffs, *tree.criteria.values()))
        )

    @cached_property
    def possible_ends(self) -> list[int]:
        """The edges that end a path which some choice may lead to."""
        structure = self.structure
        possible = np.append(np.sign(self.plain_rows), np.ones(len(self.probability_ratios)))[structure.row]
        with np.errstate(over="ignore", invalid="ignore"):  # of the number of paths
            is_reached = structure.reach(possible)[structure.parent] != 0
        return [int(edge) for edge in np.flatnonzero(is_reached & (possible > 0) & (structure.child == 0))]

    @cached_property
    def is_likelihood(self) -> Flags:
        """By moment: it is a product of probabilities alone, and so is never negative."""
        probabilities = set(self.tree.probabilities)
        return np.array([all(factor in probabilities for factor, _ in each) for each in self.products])

    @cached_property
    def cost(self) -> int:
        """The time to make and to fold one world from its moments, in steps of the fold."""
        return int(3 * len(self.branch) + self._above.size + self._below.size + self.coefficients[None].nnz)

    @np.errstate(over="ignore")
    def ratios(self, moments: Floats) -> Floats:
        """By [ratio, world], from moments by [moment, world]. They are 0 on a path that cannot be taken."""
        above = reduce(np.multiply, (moments[numbers] for numbers in self._above))
        below = reduce(np.multiply, (moments[numbers] for numbers in self._below))
        return np.asarray(above / np.maximum(below, TINY))

    def evidence_at(self, state: int) -> Product:
        """The factors of the probability of reaching the state that tell of anything ahead."""
        return self._trails[state].evidence

    def draws_of(self, belief: str) -> tuple[Ints, Ints]:
        """The edges of its first draw on a path; and those with the edges after them that it still bears on."""
        size = self.tree.sources.beliefs[belief].size
        draws = [self.tree.algebra.source(belief, outcome, is_draw=True) for outcome in range(size)]
        counts = np.array(
            [sum(power for each, power in trail.evidence if each in draws) for trail in self._taken]
        )
        is_draw = np.array([self.tree.probabilities[branch] in draws for branch in self.branch.tolist()])
        return np.flatnonzero(is_draw & (counts == 1)), np.flatnonzero(counts)
