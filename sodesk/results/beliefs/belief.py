"""What are the odds, and how sure am I?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, Interval
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import Floats, is_best
from sodesk.results.figures import Figures, NoFigure, once
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario

CENTRAL_95 = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class BeliefAnalysis:
    """A belief after some counts, about its own outcomes or about groups of them."""

    outcomes: tuple[str, ...]
    prior: Belief
    seen: Floats
    """The counts of the belief's own outcomes."""
    values: Floats | None = None
    secret: Floats | None = None
    """The hidden die's real odds, once they are revealed."""
    groups: Floats | None = None
    """Each row marks the belief's own outcomes that make up one of `outcomes`."""

    def after(self, seen: Floats) -> "BeliefAnalysis":
        return replace(self, seen=seen)

    def grouped(self, names: Sequence[str]) -> "BeliefAnalysis":
        """Outcomes that are given one name become one outcome. Those with no name are "other"."""
        given = [name or "other" for name in (*names, *[""] * len(self.outcomes))][: len(self.outcomes)]
        distinct = tuple(dict.fromkeys(given))
        if len(distinct) < 2:
            return self
        groups = np.array([[name == group for name in given] for group in distinct], dtype=float)
        return replace(self, outcomes=distinct, values=None, groups=groups)

    def like(self, model: "BeliefAnalysis", own: Sequence[str]) -> "BeliefAnalysis":
        """Ordered and grouped as another, whose own outcomes are `own`. Outcomes match by name, or else by position."""
        if len(own) != len(self.outcomes):
            raise NoFigure("beliefs can be compared only if they have as many outcomes")
        order = [own.index(name) for name in self.outcomes] if set(own) == set(self.outcomes) else slice(None)
        return replace(self, outcomes=model.outcomes, groups=model.members[:, order])

    @property
    def members(self) -> Floats:
        return np.eye(len(self.seen)) if self.groups is None else self.groups

    @once
    def colours(self) -> list[int]:
        """A group has the colour of its first outcome."""
        return list(self.members.argmax(axis=1).tolist())

    @once
    def counts(self) -> Floats:
        return self.members @ self.seen

    @once
    def belief(self) -> Belief:
        belief = self.prior.updated(self.seen)
        return belief if self.groups is None else belief.grouped(self.groups)

    @property
    def naive(self) -> Floats | None:
        """k/m."""
        return self.counts / self.seen.sum() if self.seen.any() else None

    @property
    def truth(self) -> Floats | None:
        return None if self.secret is None else self.members @ self.secret

    @once
    def events(self) -> list[Distribution]:
        """By outcome, the distribution of its real probability."""
        return [self.belief.event(i) for i in range(len(self.outcomes))]

    @once
    def intervals(self) -> Floats:
        return np.array([event.quantile(CENTRAL_95) for event in self.events])

    @once
    def expectation(self) -> Distribution | None:
        return None if self.values is None else self.belief.expectation(self.values)

    @once
    def expectation_interval(self) -> Floats:
        return self.expectation.quantile(CENTRAL_95) if self.expectation else np.empty(0)

    @once
    def mean_texts(self) -> list[str]:
        return words.probabilities(self.belief.mean, words.decimals_for(float(np.diff(self.intervals).max())))

    def interval_text(self, outcome: int) -> str:
        return words.span(self.intervals[outcome], 2)

    @property
    def mean_name(self) -> str:
        first = self.prior.parts[0]
        flat = len(self.prior.parts) == 1 and isinstance(first, Dirichlet) and (first.weights == 1).all()
        return "(k+1)/(m+n)" if flat and len(self.outcomes) == len(self.seen) else "mean"

    @property
    def focus(self) -> int:
        """The outcome that the verdict speaks of."""
        return 0 if len(self.outcomes) == 2 else int(is_best(self.belief.mean).argmax())

    def figures(self, trials: tuple[int, ...]) -> Figures:
        figures: Figures = {
            "outcomes": list(self.outcomes),
            "counts": self.counts.astype(np.int64),
            "mean": lambda: self.belief.mean,
            "variance": lambda: [event.variance for event in self.events],
            "interval95": lambda: self.intervals,
        }
        if line := self.expectation:
            figures["expectation"] = {
                "mean": line.mean,
                "sd": line.sd,
                "interval95": lambda: self.expectation_interval,
            }
        return figures

    def verdict(self, opening: str = "") -> str:
        outcome, total = self.focus, self.seen.sum()
        opening = opening or (
            f"After {words.counted(total, 'observation')}" if total else "With nothing observed"
        )
        chance = (
            f"the next is {words.named(self.outcomes[outcome])} with probability {self.mean_texts[outcome]}"
        )
        doubt = "" if self.belief.is_known else f" (95%: {self.interval_text(outcome)})"
        return f"{opening}, {chance}{doubt}.{self._what_it_cannot_learn()}"

    def _what_it_cannot_learn(self) -> str:
        """Section 9 of Myers (1992): observations only sharpen a belief where it already has some mass."""
        parts = self.prior.updated(self.seen).parts
        if self.belief.is_known:
            return " It can no longer learn: its odds are taken as known."
        if self.belief.is_discrete:
            return f" It can learn only which of its {len(parts)} urns is the real one."
        if any(isinstance(part, Dirichlet) for part in parts) or (
            self.events[0].low,
            self.events[0].high,
        ) == (0, 1):
            return ""
        low, high, naive = self.events[0].low, self.events[0].high, self.naive
        pressed = (
            naive is not None
            and not low <= naive[0] <= high
            and any(isinstance(part, Interval) for part in parts)
        )
        data = f", though the data say {words.number(naive[0])}" if pressed and naive is not None else ""
        return f" It cannot learn beyond {low:g} to {high:g}{data}."

    def truth_verdict(self) -> str:
        if (truth := self.truth) is None:
            return self.verdict()
        inside = (self.intervals[:, 0] <= truth) & (truth <= self.intervals[:, 1])
        i = self.focus
        real = f"The real probability of {words.named(self.outcomes[i])} is {words.number(truth[i])}"
        ours = f"{'inside' if inside[i] else 'outside'} the 95% interval, {self.interval_text(i)}"
        rest = (
            f" Of the {len(truth)} intervals, {inside.sum()} hold their real value." if len(truth) > 2 else ""
        )
        return f"{real}: {ours}, after {words.counted(self.seen.sum(), 'throw')}.{rest}"

    @property
    def expectation_text(self) -> str:
        """The mean, with enough digits to lie inside its interval."""
        return words.centre(self.expectation.mean, self.expectation_interval) if self.expectation else ""

    def expectation_verdict(self) -> str:
        if self.expectation is None:
            return "Give each outcome a value, to see what one trial is worth."
        worth = f"One trial is worth {self.expectation_text} on average"
        if self.expectation.low == self.expectation.high:
            return f"{worth}, and that is certain."
        return f"{worth}; its real worth may be {words.span(self.expectation_interval)} (95%)."

    def details(self, trials: tuple[int, ...]) -> list[str]:
        lines = [
            f"{name}: {self.mean_texts[i]} (95%: {self.interval_text(i)}), seen {words.counted(self.counts[i], 'time')}"
            for i, name in enumerate(self.outcomes)
        ]
        return lines + ([self.expectation_verdict()] if self.expectation else [])


_shared_analysis = by_identity(256)(BeliefAnalysis)


def analysis_of(compiled: CompiledBelief) -> BeliefAnalysis:
    """Cached by its small parts, so that the cache keeps no long list of observations alive."""
    secret = compiled.secret if compiled.revealed else None
    return _shared_analysis(compiled.outcomes, compiled.prior, compiled.counts, compiled.values, secret)


def analyse_belief(scenario: Scenario, name: str) -> BeliefAnalysis:
    return analysis_of(compile_belief(scenario, name))


@by_identity(16)
def grouped(analysis: BeliefAnalysis, names: tuple[str, ...]) -> BeliefAnalysis:
    return analysis.grouped(names)
