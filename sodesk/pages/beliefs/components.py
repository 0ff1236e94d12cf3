"""The components of a mixture by name, with their probabilities."""

from sodesk import words
from sodesk.pages.page import Table
from sodesk.results.beliefs.evidence import component_weights
from sodesk.scenario.beliefs.prior_edits import kind_of
from sodesk.scenario.models import Scenario
from sodesk.scenario.models.beliefs import Urn

COMPONENTS = "The components of the prior"
_KINDS = {"prior": "weights", "known": "known", "interval": "between"}
_MOST_NUMBERS = 6


def component_name(component: Urn) -> str:
    """Its own name, or else what it says, such as "known 0.5, 0.5"."""
    kind = kind_of(component)
    if component.name or kind == "flat":
        return component.name or "flat"
    if kind == "constraints":
        return f"under {words.counted(len(component.constraints or ()), 'constraint')}"
    given = getattr(component, kind)
    texts = [each if isinstance(each, str) else words.precise(each, 3) for each in given[:_MOST_NUMBERS]]
    if len(given) > _MOST_NUMBERS:
        texts.append("…")
    return f"{_KINDS[kind]} {(' and ' if kind == 'interval' else ', ').join(texts)}"


def component_tables(scenario: Scenario, name: str) -> dict[str, Table]:
    """One table for a mixture whose probabilities hold still, and otherwise none."""
    weights = component_weights(scenario, name)
    if weights is None:
        return {}
    names = map(component_name, scenario.beliefs[name].mixture or ())
    rows = zip(names, map(words.percent, weights.before), map(words.percent, weights.now), strict=True)
    return {COMPONENTS: Table(["Component", "Prior probability", "Probability now"], list(rows))}
