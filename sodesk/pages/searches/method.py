"""What the pages of a search share: the settings of the 1992 rule, and the names of the ways of searching."""

from sodesk.pages.settings import Real, Settings
from sodesk.results.searches.policies import Method, SearchPolicies

NO_LOOK = "No look"
RULE = "The 1992 rule"
BEST = "The best policy"


class MethodSettings(Settings):
    approximate: bool = False
    """The 1992 rule judges by event curves at steps of 0.05, and eq. 10."""
    constant: Real = 0.0
    """Unless it is 0, the rule counts this gain whenever a look would change the choice."""

    @property
    def method(self) -> Method:
        return Method(self.approximate, self.constant or None)


def name_of_best(policies: SearchPolicies) -> str:
    """Of the best way of searching that could be computed."""
    return "The best in a fixed order" if policies.is_too_big else BEST
