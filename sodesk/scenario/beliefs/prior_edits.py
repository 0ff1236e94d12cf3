"""The edits that set a prior. They act on one component: the belief's only one, or one of its mixture."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.elicit import beta_between
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats
from sodesk.scenario.beliefs.compile import PRIOR_KINDS, by_outcome
from sodesk.scenario.beliefs.constraints.compile import ConflictError, constrained
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Belief, Number, Prior, Scenario
from sodesk.scenario.models.beliefs import Constraint
from sodesk.scenario.variables.formulas import variables_of

_LEAST = 0.001
"""The nearest that a drag takes a probability to 0."""


def _tidy(numbers: Floats, digits: int) -> list[float]:
    """To so many significant digits, with whole numbers as integers, as a person would type them."""
    rounded = (float(f"{number:.{digits}g}") for number in numbers)
    return [int(number) if number % 1 == 0 else number for number in rounded]


def _with_share(shares: Floats, outcome: int, share: float) -> Floats:
    """Give one outcome a share, and the rest to the others in the proportions that they had."""
    others = shares.astype(float) if np.delete(shares, outcome).any() else np.ones(len(shares))
    others[outcome] = 0
    result = others / others.sum() * (1 - share)
    result[outcome] = share
    return np.asarray(result)


def kind_of(model: Prior) -> str:
    """The one of `PRIOR_KINDS` that it has, or "flat"."""
    if model.constraints is not None:  # even if there are none yet
        return "constraints"
    return next((kind for kind in PRIOR_KINDS if getattr(model, kind, None)), "flat")


@dataclass(frozen=True, eq=False)
class ComponentEditor:
    """One component of a belief's prior, as it is written. Its methods give the edits that change it."""

    scenario: Scenario
    name: str
    index: int = 0
    """In the mixture, if there is one. Past its end, it is the last."""

    @property
    def belief(self) -> Belief:
        return self.scenario.beliefs[self.name]

    @property
    def position(self) -> int:
        """`index`, within the mixture."""
        return min(self.index, len(self.belief.mixture) - 1) if self.belief.mixture else 0

    @property
    def path(self) -> Path:
        own = ("beliefs", self.name)
        return (*own, "mixture", self.position) if self.belief.mixture else own

    @property
    def model(self) -> Prior:
        return self.belief.mixture[self.position] if self.belief.mixture else self.belief

    @property
    def kind(self) -> str:
        return kind_of(self.model)

    @property
    def can_be_constrained(self) -> bool:
        return 2 <= len(self.belief.outcomes) <= limits.CONSTRAINED_OUTCOMES

    @property
    def given(self) -> tuple[Number, ...]:
        """Its numbers or formulas. Any that are missing are 1, as all are in a flat prior."""
        size = 2 if self.kind == "interval" else len(self.belief.outcomes)
        own = () if self.kind == "constraints" else getattr(self.model, self.kind, ())
        return (*own, *[1] * size)[:size]

    @cached_property
    def numbers(self) -> Floats:
        return by_outcome(self.given, len(self.given), variables_of(self.scenario), self.path)

    @property
    def mean(self) -> Floats:
        if self.model.constraints:
            with suppress(ConflictError):
                size = len(self.belief.outcomes)
                return constrained(self.model.constraints, size, variables_of(self.scenario), self.path).mean
        numbers = self.numbers.clip(0)
        if self.kind == "interval":
            return np.array([numbers.mean(), 1 - numbers.mean()])
        if not numbers.any():
            numbers = np.ones(len(numbers))
        return np.asarray(numbers / numbers.sum())

    @property
    def _open_mean(self) -> Floats:
        """With no outcome ruled out, since no weight may be 0."""
        return np.where(self.mean == 0, _LEAST, self.mean)

    def set_kind(self, kind: str, numbers: object) -> list[Edit]:
        """Make it of this kind, and of no other."""
        keys = [key for key in PRIOR_KINDS if key != "mixture"]
        return [put((*self.path, key), numbers if key == kind else None) for key in keys]

    def become(self, kind: str) -> list[Edit]:
        """Change kind, keeping the mean where that can be done."""
        size = len(self.belief.outcomes)
        if kind == self.kind:
            return []
        if kind == "interval" and size != 2:
            raise Fault(self.path, "an interval needs exactly two outcomes")
        try:
            mean = self.mean
        except Fault:
            mean = np.full(size, 1 / size)
        ends = (mean[0] + np.array([-0.25, 0.25])).clip(0, 1).round(3)
        made = {
            "prior": _tidy(size * mean.clip(_LEAST), 4),
            "known": _tidy(mean, 12),
            "interval": _tidy(ends, 3),
            "constraints": self.constraints,
        }
        return self.set_kind(kind, made.get(kind))

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        """Its own. An interval is one constraint, and no other kind has any."""
        if self.kind == "interval":
            return (Constraint(sum=(1, 0), at_least=self.given[0], at_most=self.given[1]),)
        return self.model.constraints or ()

    def set_number(self, index: int, given: Number) -> list[Edit]:
        """A known probability takes its share from the others."""
        numbers: list[Number] = list(self.given)
        if self.kind == "known":
            share = variables_of(self.scenario).number(given, self.path)
            if not 0 <= share <= 1:
                raise Fault(self.path, "a probability must be from 0 to 1, or a percentage such as 30%")
            numbers = [*_tidy(_with_share(self.mean, index, share), 12)]
        numbers[index] = given
        return self.set_kind("prior" if self.kind == "flat" else self.kind, numbers)

    def move_mean(self, mean: Floats) -> list[Edit]:
        """To three digits, keeping the confidence."""
        shares = mean.clip(_LEAST / len(mean))
        shares = np.array(_tidy(shares / shares.sum(), 3))
        shares[shares.argmax()] += 1 - shares.sum()
        if self.kind == "known":
            return self.set_kind("known", _tidy(shares, 10))
        return self.set_kind("prior", _tidy((shares * self.numbers.sum()).clip(limits.SMALLEST_WEIGHT), 7))

    def move_probability(self, outcome: int, to: float) -> list[Edit]:
        return self.move_mean(_with_share(self.mean, outcome, float(np.clip(to, 0, 1 - _LEAST))))

    def move_end(self, end: int, to: float) -> list[Edit]:
        """`end` is 0 for an interval's lower end, and 1 for its upper. It stops short of the other."""
        to = min(to, self.numbers[1] - _LEAST) if end == 0 else max(to, self.numbers[0] + _LEAST)
        return self.set_number(end, round(float(np.clip(to, 0, 1)), 3))

    def set_confidence(self, trials: Number) -> list[Edit]:
        """Make the weights add up to this: the prior is then as sure as so many trials."""
        total = variables_of(self.scenario).number(trials, self.path)
        if total <= 0:
            raise Fault(self.path, "the prior must count as more than 0 trials")
        return self.set_kind("prior", _tidy(self._open_mean * total, 7))

    def say(self, outcome: int, low: Number, high: Number, percent: Number) -> list[Edit]:
        """The outcome's probability is between `low` and `high`, so many percent sure."""
        start, end, sure = variables_of(self.scenario).numbers([low, high, percent], self.path).tolist()
        if not 0 <= start < end <= 1 or (start, end) == (0, 1):
            raise Fault(
                self.path,
                "give a lower and a higher probability, such as 20% and 50%, that rule something out",
            )
        if not 1 <= sure < 100:
            raise Fault(self.path, "how sure you are must be a percentage, from 1 to below 100")
        try:
            own, rest = beta_between(start, end, sure / 100)
        except ValueError as error:
            raise Fault(self.path, str(error)) from None
        total = own + rest
        return self.set_kind("prior", _tidy(_with_share(self._open_mean, outcome, own / total) * total, 6))

    def add_component(self) -> list[Edit]:
        """A plain prior becomes the first component of a mixture."""
        path = ("beliefs", self.name)
        size = len(self.belief.outcomes)
        own = (
            {}
            if self.kind == "flat"
            else {self.kind: self.model.constraints if self.kind == "constraints" else self.given}
        )
        new = {"prior": [1] * size} if self.kind == "known" else {"known": [f"1/{size}"] * size}
        components = self.belief.mixture or [{"weight": 1, **own}]
        edits = [put((*path, key), None) for key in PRIOR_KINDS]
        edits.append(put((*path, "mixture"), (*components, {"weight": 1, **new})))
        return edits

    def remove_component(self) -> list[Edit]:
        """A mixture of one is a plain prior again."""
        path = ("beliefs", self.name)
        components = self.belief.mixture or ()
        if len(components) > 2:
            return [Edit("remove", self.path)]
        if len(components) < 2:
            return [put((*path, "mixture"), None)]
        left = components[1 - self.position]
        return [put((*path, key), getattr(left, key, None)) for key in PRIOR_KINDS]
