"""What a belief is compared on and with which others, as asked for or by default."""

from sodesk.pages.settings import Settings
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.results.beliefs.comparison import (
    Measure,
    MeasureKind,
)
from sodesk.results.figures import NoFigure
from sodesk.scenario.beliefs.peers import MOST_USUAL, peers_of, usual_rivals
from sodesk.scenario.models import Scenario

MOST_CONTRASTED = MOST_USUAL
"""With more rivals, the table leaves out differences and ratios."""


class CompareSettings(Settings):
    rivals: tuple[str, ...] | None = None
    """The other beliefs. Without it, those that have the same outcomes."""
    measure: MeasureKind | None = None
    event: tuple[str, ...] = ()
    """The outcomes whose probability is compared. Without any, the one that the page Estimate speaks of."""
    lowest: bool = False
    """Whether less is better."""


def candidates(scenario: Scenario, name: str, measure: Measure) -> list[str]:
    """The other beliefs that have the measure, with its peers first."""
    own = scenario.beliefs[name]
    others = [
        other for other, belief in scenario.beliefs.items() if other != name and measure.fits(belief, own)
    ]
    return list(dict.fromkeys([*peers_of(scenario, name, others), *others]))


def _shared_outcomes(scenario: Scenario, name: str) -> list[str]:
    """Those of its outcomes that some other belief has."""
    others = {
        outcome for other, belief in scenario.beliefs.items() if other != name for outcome in belief.outcomes
    }
    return [outcome for outcome in scenario.beliefs[name].outcomes if outcome in others]


def measure_kinds(scenario: Scenario, name: str) -> list[MeasureKind]:
    """Those on which it can be compared with some other belief."""
    own = scenario.beliefs[name]
    kinds: list[MeasureKind] = ["probability"] if _shared_outcomes(scenario, name) else []
    for measure in (Measure("payoff"), Measure("average outcome")):
        others = (belief for other, belief in scenario.beliefs.items() if other != name)
        if measure.fits(own, own) and any(measure.fits(belief, own) for belief in others):
            kinds.append(measure.kind)
    return kinds


def _usual_kind(scenario: Scenario, name: str, kinds: list[MeasureKind]) -> MeasureKind:
    """The payoff, unless a probability says the same more plainly."""
    if "payoff" not in kinds:
        return kinds[0]
    own = scenario.beliefs[name]
    twins = (belief for belief in scenario.beliefs.values() if set(belief.outcomes) == set(own.outcomes))
    is_a_rate = len(own.outcomes) == 2 and all(belief.values in (None, own.values) for belief in twins)
    return kinds[0] if is_a_rate else "payoff"


def chosen_measure(scenario: Scenario, name: str, settings: CompareSettings) -> Measure:
    analysis = analyse_belief(scenario, name)
    kinds = measure_kinds(scenario, name)
    if not kinds:
        raise NoFigure(
            "there is no other belief with one of these outcomes, or with payoffs, to compare it with"
        )
    kind = settings.measure if settings.measure in kinds else _usual_kind(scenario, name, kinds)
    if kind != "probability":
        return Measure(kind)
    shared = _shared_outcomes(scenario, name)
    focus = analysis.outcomes[analysis.focus]
    event = tuple(outcome for outcome in shared if outcome in settings.event)
    return Measure(kind, event or (focus if focus in shared else shared[0],))


def chosen_rivals(
    scenario: Scenario, name: str, offered: list[str], wanted: tuple[str, ...] | None
) -> list[str]:
    if not offered:
        raise NoFigure("no other belief has all of these outcomes")
    ticked = set(wanted or ())
    chosen = [other for other in offered if other in ticked]
    return chosen or usual_rivals(scenario, name, offered)
