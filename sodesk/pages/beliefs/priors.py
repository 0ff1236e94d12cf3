"""Prior, likelihood and posterior in one picture, and other priors that the same data draw together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np
import scipy
from pydantic import Field

from sodesk import words
from sodesk.core import limits
from sodesk.core.beliefs.record import Record
from sodesk.core.distributions.distribution import CENTRAL_95, Distribution
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.text import SMALL_PIXELS
from sodesk.drawing.theme import Colour
from sodesk.pages.beliefs.shared import BeliefPage
from sodesk.pages.beliefs.timeline import along
from sodesk.pages.charts.curves import Overlay, Profile, density_scene, view_range
from sodesk.pages.page import Picture, Table
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.beliefs.evidence import fairness_of
from sodesk.results.beliefs.priors import Learner, course_of
from sodesk.results.figures import NoFigure
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.models import Scenario

UPDATE = "Prior × likelihood gives the posterior"
MEETING = "Several priors, as the data grow"
OWN = "your prior"
LETTERS = "ABCDEF"
"""The names of the other priors."""
LEAST_GUESS = 0.001
_USUAL_LEANS = np.array([-1.5, 1.5])
"""The other priors start this far from the belief's own, in log odds: 18% and 82% about 50%."""
_FEWEST_TRIALS = 10
_MEETING_KEY = "Lines: the estimate under each prior. Bands: its 95% credible interval."


class PriorsSettings(Settings):
    followed: Whole | None = None
    """The outcome, by its position. None is the first of two, or else the one furthest from fair."""
    guesses: (
        Annotated[
            tuple[Annotated[float, Field(ge=LEAST_GUESS, le=1 - LEAST_GUESS)], ...],
            Field(min_length=1, max_length=len(LETTERS)),
        ]
        | None
    ) = None
    """The means of the other priors."""
    strength: Annotated[int, Field(ge=1, le=limits.NEXT_TRIALS)] = 20
    """The trials that each of them counts as."""
    first: Whole | None = None
    """How many observations are taken in. None is all of them."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PriorsPage(BeliefPage):
    followed: int
    guesses: tuple[float, ...]
    trials: int
    """In all."""


def _update_scene(
    subject: str, outcome: str, prior: Distribution, likelihood: Distribution | None, posterior: Distribution
) -> Scene:
    overlays = [Overlay("prior", prior, "soft")]
    if likelihood is not None:
        overlays.append(Overlay("likelihood", likelihood, "ink", DOTTED))
    held = [posterior, likelihood] if likelihood else [posterior]
    interval = posterior.quantile(CENTRAL_95)
    scene = density_scene(
        subject,
        Profile(posterior, *view_range(held, whole=(0.0, 1.0))),
        "accent",
        title=f"true probability of {outcome}",
        shade=interval,
        mean_text=f"posterior: {words.rate(posterior.mean, interval)}",
        overlays=overlays,
        percent=True,
    )
    return replace(scene, legend="Dashed: prior. Dotted: likelihood, scaled to area 1. Solid: posterior.")


def _meeting_scene(subject: str, learners: Mapping[str, Learner], record: Record, so_far: int) -> Scene:
    total = record.counts.sum()
    x = Axis(float(along(0, True)), float(along(max(total, _FEWEST_TRIALS), True)), "observations", log=True)
    cursor = float(along(so_far, True))
    marks: list[Mark] = []
    handles = [Handle(cursor, 1, key="now")]
    for index, (name, learner) in enumerate(learners.items()):
        colour: Colour = index - 1 if index else "accent"
        course = course_of(learner, record)
        places = along(course.trials, True)
        lower, upper = course.bands.T
        start = course.means[0]
        marks += [
            Area(np.append(places, places[::-1]), np.append(lower, upper[::-1]), colour, 0.09, key=name),
            Curve(places, course.means, colour, 2 if index else 2.5, DASHED if index else "solid", key=name),
            Label(x.low, start, name, colour, (0, 1), (10, -5), SMALL_PIXELS, bold=True, backed=True),
        ]
        if index:
            handles.append(Handle(x.low, start, colour, key=f"guess {index - 1}"))
    marks.append(Curve([cursor, cursor], [0, 1], "ink", 1))
    y = Axis(0, 1, "estimate and 95% credible interval", percent=True)
    return Scene(subject, [*marks, *handles], x, y, (14, 14, 16, 0))


def _usual_guesses(mean: float) -> tuple[float, ...]:
    guesses = scipy.special.expit(scipy.special.logit(mean) + _USUAL_LEANS)
    return tuple(guesses.round(2).clip(0.01, 0.99).tolist())


def _verdict(
    subject: str, outcome: str, trials: int, seen: float, own: tuple[Distribution, ...], gaps: list[float]
) -> str:
    """`own` is the belief's prior and posterior, and `gaps` how far apart all the priors' estimates were and are."""
    prior, posterior = own
    interval = posterior.quantile(CENTRAL_95)
    before = words.rate(prior.mean, prior.quantile(CENTRAL_95))
    was, now = (words.number(float(f"{100 * gap:.2g}")) for gap in gaps)
    if not trials:
        return (
            f"With no data on {subject}, the posterior is the prior: {before} for {outcome}.\n"
            f"The priors' estimates are {was} percentage points apart. Add observations to see them meet."
        )
    return (
        f"For {subject}, the data take the estimate of {outcome} from {before} to "
        f"{words.rate(posterior.mean, interval)}.\n"
        f"After {words.counted(trials, 'observation')} the likelihood peaks at {words.rate(seen / trials, interval)}. "
        f"Priors whose estimates began {was} percentage points apart are now {now} apart."
    )


def make(scenario: Scenario, name: str, settings: PriorsSettings) -> PriorsPage:
    compiled = compile_belief(scenario, name)
    size = len(compiled.outcomes)
    if compiled.prior.log_marginal_likelihood(compiled.counts) == -np.inf:
        raise NoFigure("the prior explains these observations only by a change, and this page assumes none")
    usual = fairness_of(compiled).suspect if size > 2 else 0
    followed = usual if settings.followed is None else min(settings.followed, size - 1)
    total = int(compiled.counts.sum())
    trials = total if settings.first is None else min(settings.first, total)
    counts = compiled.record.counts_at(np.array([trials]))[0]

    learners = {OWN: Learner.own(compiled.prior, followed)}
    guesses = _usual_guesses(compiled.prior.mean[followed]) if settings.guesses is None else settings.guesses
    for letter, guess in zip(LETTERS, guesses, strict=False):
        rival = Learner.beta(settings.strength * guess, settings.strength * (1 - guess), size, followed)
        learners[f"{letter}: expects {words.precise(100 * guess, 3)}%"] = rival
    priors = [each.after(np.zeros(size)) for each in learners.values()]
    posteriors = [each.after(counts) for each in learners.values()]
    likelihood = Learner.beta(1, 1, size, followed).after(counts) if trials else None
    gaps = [float(np.ptp([each.mean for each in stage])) for stage in (priors, posteriors)]

    rows = []
    for label, prior, posterior in zip(learners, priors, posteriors, strict=True):
        interval = posterior.quantile(CENTRAL_95)
        rows.append(
            [
                label,
                words.percent(prior.mean),
                words.rate(posterior.mean, interval),
                words.rate_span(interval),
            ]
        )
    outcome = words.named(compiled.outcomes[followed])
    subject = f"{name} {followed}"
    update = partial(_update_scene, subject, outcome, priors[0], likelihood, posteriors[0])
    meeting = partial(_meeting_scene, subject, learners, compiled.record, trials)
    return PriorsPage(
        verdict=_verdict(
            words.named(name), outcome, trials, counts[followed], (priors[0], posteriors[0]), gaps
        ),
        figures={
            "observations": trials,
            f"the prior estimate for {outcome}": priors[0].mean,
            f"the posterior estimate for {outcome}": posteriors[0].mean,
            "the gap between the priors' estimates now": gaps[1],
        },
        remarks={"change": "This page pools all the observations, as if nothing changed."}
        if compiled.change
        else {},
        tables={MEETING: Table(["Prior", "Estimate before", "Estimate now", "95% credible interval"], rows)},
        pictures={
            UPDATE: Picture(update, (424, 380)),
            MEETING: Picture(meeting, (424, 380), key=_MEETING_KEY),
        },
        outcomes=compiled.outcomes,
        followed=followed,
        guesses=guesses,
        trials=total,
    )


PRIORS = PageType(
    "priors",
    "Prior and data",
    PriorsSettings,
    make,
    about="How do the prior and the data share the say, and does the prior still matter?",
    method=(
        "The posterior is the prior times the likelihood, scaled to area 1. The likelihood is that of the outcome "
        "against all the others, p^k (1 - p)^(m - k); under a mixture of three or more outcomes, the others' counts "
        "reweight the components too. The other priors are beta distributions with the means and the strength that "
        "you give. Within a batch of observations, its outcomes are taken to come evenly."
    ),
    under_more=True,
    manual="evidence",
)
