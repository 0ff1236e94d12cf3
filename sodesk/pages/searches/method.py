"""What the pages of a search share: the settings of the one-step rule, the names of the ways of searching, and the unit."""

from sodesk.pages.settings import Real, Settings
from sodesk.pages.trees.measure import unit_of_worths
from sodesk.results.searches.policies import Method, SearchPolicies
from sodesk.results.searches.search import SearchAnalysis
from sodesk.units import Unit

NO_LOOK = "Without looking"
RULE = "The one-step rule"
BEST = "The best policy"


class MethodSettings(Settings):
    approximate: bool = False
    """The rule judges as the program of 1992 did: by event curves at steps of 0.05, and eq. 10."""
    constant: Real = 0.0
    """Unless it is 0, the rule counts this gain whenever a look would change the choice."""

    @property
    def method(self) -> Method:
        return Method(self.approximate, self.constant or None)


def name_of_best(policies: SearchPolicies) -> str:
    """Of the best way of searching that could be computed."""
    return "The best in a fixed order" if policies.is_too_big else BEST


def unit_of(analysis: SearchAnalysis) -> Unit:
    """The tree's. Under a utility, the values and the costs of looks are utilities, which have none."""
    return unit_of_worths(analysis.compiled.tree)


def measure_of(analysis: SearchAnalysis) -> str:
    return "expected utility" if analysis.compiled.tree.layout.utility else "expected value"
