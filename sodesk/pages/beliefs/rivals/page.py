"""For the same data and the same bets, what do the rival theories of probability say, choose and win?"""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from sodesk.core import limits
from sodesk.core.beliefs.rivals import FREQUENCY, INTERVAL, SECOND_ORDER
from sodesk.core.numbers import decimals_at
from sodesk.pages.beliefs.rivals import pictures, texts
from sodesk.pages.beliefs.shared import BeliefPage, GroupSettings
from sodesk.pages.page import Figures, Picture
from sodesk.pages.settings import Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_groups
from sodesk.results.beliefs.rivals import Contest, World
from sodesk.scenario.models import Scenario

OPINIONS = "What each theory says"
RUNNING = "Winnings, bet by bet"
BY_TRUTH = "Who wins, by the true probability"
TABLE = "The four theories"
EXPLANATION = (
    "An outcome came k times in m trials. The share observed is k/m. The first-order probability is today's estimate, "
    "taken as certain, so no trial moves it. The interval runs from k/(m+s) to (k+s)/(m+s), and bets only at a price "
    "outside it. The second-order belief bets by its mean, which each trial moves."
)
_SIZE = (280, 340)

Probability = Annotated[float, Field(ge=0, le=1)]
_OPINIONS_KEY = (
    "● one probability. Bar: an interval. Curve: the whole belief. Dashed line: the ticket's price."
)


class RivalsSettings(GroupSettings):
    counted: Whole = 0
    """The outcome or the group that is bet on, by its position."""
    price: Probability | None = None
    """Of a ticket, as a share of its payoff. None makes the bet a close call."""
    bets: Annotated[int, Field(ge=1, le=limits.RIVAL_BETS)] = 20
    caution: Annotated[float, Field(gt=0, le=limits.COUNT)] = 2
    """The interval's s."""
    learning: bool = True
    """Each trial is seen before the next bet."""
    world: World = "belief"
    truth: Probability | None = None
    """The true probability, in the worlds where it is given. None is today's estimate."""
    held_range: tuple[Probability, Probability] | None = None
    """That of the probability axes during a drag."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RivalsPage(BeliefPage):
    contest: Contest


def _near_estimate(analysis: BeliefAnalysis, outcome: int, deviations: float = 0.0) -> float:
    """A round probability, so many standard deviations above the estimate."""
    event = analysis.events[outcome]
    return min(
        max(round(event.mean + deviations * event.sd, max(decimals_at(event.sd or event.mean, 1), 2)), 0), 1
    )


def _close_call(analysis: BeliefAnalysis, outcome: int) -> float:
    """Half a standard deviation from the estimate, away from even odds: near enough for the theories to differ."""
    return _near_estimate(analysis, outcome, 0.5 if analysis.belief.mean[outcome] > 0.5 else -0.5)


def _opinion_figures(contest: Contest) -> Figures:
    figures = {
        "the lower end of the interval": contest.opinions[INTERVAL, 0],
        "the upper end of the interval": contest.opinions[INTERVAL, 1],
        f"the probability of {texts.event_of(contest)}": contest.opinions[SECOND_ORDER, 0],
        "the number of bets": contest.bets,
    }
    if contest.evidence.trials:
        figures["the share observed"] = contest.opinions[FREQUENCY, 0]
    return figures


def make(scenario: Scenario, name: str, settings: RivalsSettings) -> RivalsPage:
    analysis = analyse_groups(scenario, name, settings.groups)
    outcome = min(settings.counted, len(analysis.outcomes) - 1)
    contest = Contest(
        analysis,
        outcome,
        price=_close_call(analysis, outcome) if settings.price is None else settings.price,
        bets=settings.bets,
        caution=settings.caution,
        learning=settings.learning,
        world=settings.world,
        truth=_near_estimate(analysis, outcome) if settings.truth is None else settings.truth,
    )
    ends = settings.held_range or pictures.probability_range(contest)
    winnings = zip(texts.NAMES, texts.mean_winnings(contest).tolist(), strict=True)
    return RivalsPage(
        verdict=texts.verdict(contest),
        figures={f"the mean winnings of {theory}": mean for theory, mean in winnings},
        more_figures=partial(_opinion_figures, contest),
        tables={TABLE: texts.table(contest)},
        pictures={
            OPINIONS: Picture(
                partial(pictures.opinions_scene, name, contest, ends), _SIZE, key=_OPINIONS_KEY
            ),
            RUNNING: Picture(partial(pictures.running_scene, name, contest), _SIZE),
            BY_TRUTH: Picture(partial(pictures.by_truth_scene, name, contest, ends), _SIZE),
        },
        outcomes=analysis.outcomes,
        contest=contest,
    )


RIVALS = PageType(
    "rivals",
    "Other theories",
    RivalsSettings,
    make,
    about="What would other theories of probability say, and who would win money?",
    method=(
        "These are the rivals of sections 1.2, 1.4 and 1.9 of Myers (1992). All four get the same data and the same "
        "tickets, and see whether the outcome came in each trial, whether or not they bet. With no data k/m does not "
        "bet. The winnings are exact: they are summed over every count that the trials can give. Where the true "
        "probability is drawn from the belief itself, betting by its mean is the best that can be done, by "
        "construction. At one true probability any of the four may win, as the last picture shows. For one bet the "
        "first-order probability and the second-order belief always agree."
    ),
    under_more=True,
    manual="evidence",
)
