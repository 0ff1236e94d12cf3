"""What are the odds, and how sure am I?"""

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import Figures, once
from sodesk.core.belief import Belief
from sodesk.core.line import Line
from sodesk.core.numbers import Floats, is_best
from sodesk.core.parts import Dirichlet
from sodesk.scenario.beliefs import CompiledBelief, compile_belief
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario

CENTRAL_95 = (0.025, 0.975)


class BeliefAnalysis:
    def __init__(
        self, outcomes: tuple[str, ...], prior: Belief, counts: Floats, values: Floats | None
    ) -> None:
        self.outcomes, self.prior, self.counts, self.values = outcomes, prior, counts, values
        self.belief = prior.updated(counts)

    @once
    def events(self) -> list[Line]:
        """By outcome, the distribution of its real probability."""
        return [self.belief.event(i) for i in range(len(self.outcomes))]

    @once
    def intervals(self) -> Floats:
        return np.array([event.quantile(CENTRAL_95) for event in self.events])

    @once
    def expectation(self) -> Line | None:
        return None if self.values is None else self.belief.expectation(self.values)

    @once
    def expectation_interval(self) -> Floats:
        return self.expectation.quantile(CENTRAL_95) if self.expectation else np.empty(0)

    @once
    def decimals(self) -> int:
        return words.decimals_for(float(np.diff(self.intervals).max()))

    @once
    def mean_texts(self) -> list[str]:
        return words.probabilities(self.belief.mean, self.decimals)

    def interval_text(self, outcome: int) -> str:
        return words.span(self.intervals[outcome], self.decimals)

    @property
    def flat_prior(self) -> bool:
        first = self.prior.parts[0]
        return (
            len(self.prior.parts) == 1 and isinstance(first, Dirichlet) and bool((first.weights == 1).all())
        )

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

    def verdict(self) -> str:
        outcome = 0 if len(self.outcomes) == 2 else int(is_best(self.belief.mean).argmax())
        total = self.counts.sum()
        after = f"After {words.counted(total, 'observation')}" if total else "With nothing observed"
        chance = (
            f"the next is {words.named(self.outcomes[outcome])} with probability {self.mean_texts[outcome]}"
        )
        if self.belief.is_known:
            return f"{after}, {chance}. The odds are taken as known, so no observation can move them."
        return f"{after}, {chance} (95%: {self.interval_text(outcome)})."

    @property
    def expectation_text(self) -> str:
        """The mean, with enough digits to lie inside its interval."""
        mean, width = (
            (self.expectation.mean, float(np.ptp(self.expectation_interval))) if self.expectation else (0, 0)
        )
        return (
            words.number(mean)
            if width > abs(mean) / 20 or not width
            else words.fixed(mean, words.decimals_at(width, 2))
        )

    def expectation_verdict(self) -> str:
        if self.expectation is None:
            return "Give each outcome a value, to see what one trial is worth."
        if self.expectation.low == self.expectation.high:
            return (
                f"One trial is worth {words.number(self.expectation.mean)} on average, and that is certain."
            )
        mean = self.expectation_text
        return f"One trial is worth {mean} on average; its real worth may be {words.span(self.expectation_interval)} (95%)."

    def details(self, trials: tuple[int, ...]) -> list[str]:
        lines = [
            f"{name}: {self.mean_texts[i]} (95%: {self.interval_text(i)}), seen {words.counted(self.counts[i], 'time')}"
            for i, name in enumerate(self.outcomes)
        ]
        return lines + ([self.expectation_verdict()] if self.expectation else [])


@by_identity(256)
def analysis_of(compiled: CompiledBelief) -> BeliefAnalysis:
    return BeliefAnalysis(compiled.outcomes, compiled.prior, compiled.counts, compiled.values)


def analyse_belief(scenario: Scenario, name: str) -> BeliefAnalysis:
    return analysis_of(compile_belief(scenario, name))
