"""Where a search stands, given the looks that have been taken."""

from dataclasses import replace

from sodesk.core.cache import by_identity, cached_property
from sodesk.core.numbers import Estimate, tied, within
from sodesk.core.searches.advice import Advice, advise
from sodesk.core.searches.myopic import Turn
from sodesk.core.searches.search import Search, leaders_among
from sodesk.core.searches.simulation import simulated_look
from sodesk.results.searches.policies import Method, SearchPolicies
from sodesk.results.trees import tree as trees
from sodesk.scenario.models import Scenario
from sodesk.scenario.searches.compile import CompiledSearch, compile_search

_NEGLIGIBLE_ERROR = 1e-4
"""In standard deviations. Tables leave less error than this in a clear stop; more means that rougher ones look."""

_policies_of = by_identity(16)(SearchPolicies)


class SearchAnalysis:
    """`turns`, `remaining` and `advice` count higher as better. The rest is signed as the tree's values are.

    The leaders, and the gains over them, exist only if `remaining.may_stop`.
    """

    def __init__(self, compiled: CompiledSearch, method: Method) -> None:
        self.compiled = compiled
        self.method = method
        self.tree = trees.analysis_of(compiled.tree)
        self.labels = self.tree.labels
        self.sense = self.tree.sense
        stop_points = tuple(map(tuple, compiled.stop_points.tolist()))
        lengths = None if compiled.own_lengths is None else tuple(compiled.own_lengths.tolist())
        self.policies = _policies_of(
            self.tree, compiled.seconds_per_look, stop_points, lengths, compiled.must_look
        )
        self._looks = [(i, self.sense * value) for i, value in compiled.revealed.items()]

    @cached_property
    def turns(self) -> list[Turn]:
        """One before each look so far, with the worth of that look; and then the rule's, now."""
        rule = self.policies.rule(self.method)
        candidates = [*self.compiled.revealed, None]
        return [rule.turn(dict(self._looks[:i]), candidate) for i, candidate in enumerate(candidates)]

    @cached_property
    def remaining(self) -> Search:
        return self.policies.search.after(dict(self._looks))

    @cached_property
    def advice(self) -> Advice:
        return advise(self.remaining) if self._looks else self.policies.advice

    @property
    def leaders(self) -> list[str]:
        """The alternatives that are the best to take now."""
        return [self.labels[i] for i in leaders_among(self.remaining.blind_values)]

    @property
    def lead(self) -> Estimate:
        """What the leaders are worth."""
        return (
            within(self.remaining.blind_value, self.compiled.tree.problem.option_sampling_error) * self.sense
        )

    @property
    def gain(self) -> Estimate:
        """What searching on gains over stopping, net of its cost, by the best policy that is found."""
        net = self.advice.outlook.net
        gain = replace(net, value=net.value - self.remaining.blind_value)
        return gain + within(0.0, self.lead.error) if gain.value else gain

    @property
    def most_gain(self) -> float | None:
        """In a search that is too big to solve, what no policy gains more than. It is 0 if no look can pay."""
        ceiling = self.advice.ceiling
        if ceiling is None:
            return None
        lead = self.remaining.blind_value
        return 0.0 if ceiling < lead or tied(ceiling, lead) else ceiling - lead

    @property
    def is_gain_rough(self) -> bool:
        """Its error is more than a clear stop would have."""
        spread = max(each.sd for each in self.remaining.distributions)
        return self.gain.error > _NEGLIGIBLE_ERROR * spread > 0

    def next_look(self, by_rule: bool) -> int | None:
        """By the 1992 rule or by the best policy. None if that stops."""
        if by_rule:
            now = self.turns[-1]
            return now.candidate if now.goes_on else None
        return next(iter(self.advice.first_looks), None)

    def simulated_look(self, alternative: int) -> float:
        """What a look at it shows in the seed's world."""
        distribution = self.policies.search.distributions[alternative]
        return self.sense * simulated_look(distribution, self.compiled.seed, alternative)

    @cached_property
    def is_simulated(self) -> bool:
        """Whether every look so far would come again from the seed, so that forgetting them loses nothing."""
        return all(value == self.simulated_look(i) for i, value in self.compiled.revealed.items())


@by_identity(8)
def _analysis(scenario: Scenario, name: str, approximate: bool, constant: float | None) -> SearchAnalysis:
    return SearchAnalysis(compile_search(scenario, name), Method(approximate, constant))


def analyse_search(scenario: Scenario, name: str, method: Method = Method()) -> SearchAnalysis:
    return _analysis(scenario, name, *method)
