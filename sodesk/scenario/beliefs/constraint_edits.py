"""The edits that set a prior's constraints: by a sentence, or by dragging one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sodesk.core.beliefs.constrained import entropy
from sodesk.core.numbers import Floats, decimals_at
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.beliefs.constraints.compile import numbers_of
from sodesk.scenario.beliefs.constraints.reading import Reader, UnreadableError
from sodesk.scenario.beliefs.constraints.sentences import sides_of, tidy
from sodesk.scenario.beliefs.prior_edits import ComponentEditor
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Number
from sodesk.scenario.models.beliefs import Constraint
from sodesk.scenario.variables.formulas import variables_of

_LEAST_SHARE = 0.001
"""The nearest that a drag goes to an edge of the simplex."""


@dataclass(frozen=True, eq=False)
class ConstraintEditor:
    component: ComponentEditor

    @property
    def path(self) -> Path:
        return (*self.component.path, "constraints")

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return self.component.constraints

    @property
    def numbers(self) -> list[entropy.Constraint]:
        size = len(self.component.belief.outcomes)
        variables = variables_of(self.component.scenario)
        return [numbers_of(each, size, variables, (*self.path, i)) for i, each in enumerate(self.constraints)]

    def _replace(self, index: int, new: list[dict[str, object]]) -> list[Edit]:
        """An index just past the end adds them. Any other kind of prior gives way."""
        return self.component.set_kind(
            "constraints", [*self.constraints[:index], *new, *self.constraints[index + 1 :]]
        )

    def say(self, index: int, text: str, read_number: Callable[[str], Number]) -> list[Edit]:
        """Put a typed sentence in place of one constraint. Refused if it cannot hold with the others."""
        scenario = self.component.scenario
        try:
            said = Reader(self.component.belief, scenario.variables, read_number).read(text)
        except UnreadableError as error:
            raise Fault(self.path, str(error)) from None
        edits = self._replace(index, said)
        compile_belief(apply(scenario, edits), self.component.name)
        return edits

    def remove(self, index: int) -> list[Edit]:
        return self._replace(index, [])

    def move(self, index: int, key: str, through: Floats) -> list[Edit]:
        """Make one of its `LEVELS` pass through these probabilities. A comparison turns, and any other slides."""
        through = through.clip(_LEAST_SHARE) / through.clip(_LEAST_SHARE).sum()
        constraint = self.constraints[index]
        if sides := sides_of(constraint):
            first, second, _ = sides
            factor = tidy(float(f"{through[first].sum() / through[second].sum():.2g}"))
            return [put((*self.path, index, "sum", outcome), -factor) for outcome in second]
        coefficients = np.array(self.numbers[index].coefficients)
        level = round(float(coefficients @ through), decimals_at(float(np.ptp(coefficients)), digits=3))
        return [put((*self.path, index, key), tidy(level))]

    def bound(self, outcome: int, key: str, level: float) -> list[Edit]:
        """Add a bound on one outcome's probability."""
        size = len(self.component.belief.outcomes)
        new: dict[str, object] = {
            "sum": [int(i == outcome) for i in range(size)],
            key: tidy(round(float(np.clip(level, 0, 1)), 2)),
        }
        return self._replace(len(self.constraints), [new])
