"""What a search offers before any look, under each way of searching."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.information import linear_forms
from sodesk.core.numbers import Floats, within
from sodesk.core.searches import bounds
from sodesk.core.searches.advice import Advice, advise, deadlines
from sodesk.core.searches.method1992 import ending_problems, guessed_distributions
from sodesk.core.searches.myopic import MyopicRule
from sodesk.core.searches.optimal import optimal
from sodesk.core.searches.search import Outlook, Search
from sodesk.core.utilities.utility import Utility
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.scenario.trees.compile import CompiledTree


class Method(NamedTuple):
    """How the 1992 rule judges a look."""

    approximate: bool = False
    """By event curves and eq. 10, as the program of 1992 did."""
    constant: float | None = None
    """The gain whenever a look changes the choice, if only being right counts."""


class UnderDeadline(NamedTuple):
    """What a search gives if it may take only so long."""

    slots: float
    """The time allowed, in looks of the usual length."""
    by_rule: Outlook
    by_best: Outlook
    """By the best policy or, in a search that is too big, by the best that is found."""


@by_identity(4)
def guesses_of(tree: CompiledTree) -> list[Distribution]:
    """What the 1992 method takes the alternatives to be. Higher is better."""
    # Under any utility, even the identity, a path's payoffs are gathered on its last edge.
    layout = replace(tree.layout, utility=tree.layout.utility or Utility())
    endings = ending_problems(replace(tree, layout=layout).problem)
    return guessed_distributions(
        {
            value: linear_forms.option_distributions(each, choose_again=False)
            for value, each in endings.items()
        }
    )


class SearchPolicies:
    """What a search offers before any look. Taking looks does not change it.

    `search`, `rule` and `advice` count higher as better. The rest is signed as the tree's values are.
    """

    def __init__(
        self,
        tree: TreeAnalysis,
        seconds_per_look: float,
        stop_points: tuple[tuple[float, ...], ...],
        own_lengths: tuple[float, ...] | None,
        must_look: bool,
    ) -> None:
        self.tree = tree
        self._seconds_per_look = seconds_per_look
        self._stop_points = np.array(stop_points)
        self._own_lengths = None if own_lengths is None else np.array(own_lengths)
        self._must_look = must_look
        self._rules: dict[Method, MyopicRule] = {}
        self._rule_outlooks: dict[Method, Outlook] = {}

    @cached_property
    def search(self) -> Search:
        means = self.tree.tree.problem.options
        return Search(
            means,
            self.tree.revealed_distributions,
            self._seconds_per_look,
            self._stop_points,
            self._own_lengths,
            self._must_look,
        )

    @property
    def blind(self) -> Outlook | None:
        """What choosing with no look gives, if anything can be chosen so."""
        search = self.search
        return self.signed(Outlook.without_looking(search.blind_value)) if search.may_stop else None

    def signed(self, outlook: Outlook) -> Outlook:
        """In the tree's own sign, and with any error of sampled beliefs."""
        error = within(0.0, self.tree.tree.problem.option_sampling_error)
        return outlook._replace(
            best=(outlook.best + error) * self.tree.sense, net=(outlook.net + error) * self.tree.sense
        )

    def rule(self, method: Method = Method()) -> MyopicRule:
        if method not in self._rules:
            rule = MyopicRule(self.search, method.constant)
            self._rules[method] = rule.guessing(guesses_of(self.tree.tree)) if method.approximate else rule
        return self._rules[method]

    def by_rule(self, method: Method = Method()) -> Outlook:
        if method not in self._rule_outlooks:
            self._rule_outlooks[method] = self.signed(self.rule(method).outlook())
        return self._rule_outlooks[method]

    def by_rules_own_account(self, method: Method) -> Outlook | None:
        """What a rule that misjudges the unseen leader believes it gets. None if it does not misjudge it."""
        rule = self.rule(method)
        if not rule.leader_bias:
            return None
        return self.signed(replace(rule, leader_bias=0).outlook())

    @cached_property
    def advice(self) -> Advice:
        return advise(self.search)

    @property
    def is_too_big(self) -> bool:
        """Then the best policy is only bounded."""
        return self.advice.ceiling is not None

    @property
    def net_bounds(self) -> Floats:
        """The ends between which the best policy's net lies, in a search that is too big."""
        assert self.advice.ceiling is not None
        floor = max(self.advice.outlook.net.value, self.tree.sense * self.by_rule().net.value)
        return np.sort(self.tree.sense * np.array([floor, max(floor, self.advice.ceiling)]))

    def deadlines(self, method: Method) -> list[float]:
        return deadlines(self.search, method.constant)

    def under_deadlines(self, method: Method) -> Iterator[UnderDeadline]:
        """For each of `deadlines` in turn. Each may take seconds. A policy that meets one meets the later ones too."""
        found: list[Outlook] = []
        best_policy = bounds.floor if self.is_too_big else optimal
        for slots in self.deadlines(method):
            by_rule = self.rule(method).limited_to(slots).outlook()
            found.append(best_policy(replace(self.search, deadline=slots)).outlook)
            by_best = max(found, key=lambda each: each.net.value) if self.is_too_big else found[-1]
            yield UnderDeadline(slots, self.signed(by_rule), self.signed(by_best))
