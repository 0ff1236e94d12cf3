"""A student's own data: a step's observations, measurements and variables, drawn afresh from a seed."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sodesk.core.beliefs.dice import die_like
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.groups.posterior import GroupPosterior, group_posterior
from sodesk.core.numbers import Floats
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.edits import Edit, put, value_at
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.groups.compile import CompiledGroup, compile_group
from sodesk.scenario.models import Observation, Scenario
from sodesk.scenario.variables.formulas import variables_of

FIRST_THROWS = 30
"""For a belief that has no observations, where a step has nothing else to draw."""
_FEWEST_VALUES = 30
"""Of a variable, which takes the roundest numbers that give its range so many."""
_DIGITS_OF_NOISE = 2
"""A measurement is rounded as its noise would be, to so many significant digits."""


@by_identity(32)
def _posterior_of(group: CompiledGroup) -> GroupPosterior:
    return group_posterior(group.counts)


@dataclass(frozen=True)
class OwnData:
    """Each draw depends only on the seed and on what is drawn. So steps that share data in the lesson share them here."""

    seed: str
    states: Sequence[Scenario]
    """The scenario at each step of the lesson."""
    ranges: Mapping[str, tuple[float, float]]

    def edits(self, state: Scenario, items: Sequence[Path], *, may_begin: bool) -> list[Edit]:
        """For these items of one of the states. With `may_begin`, beliefs get first throws if nothing else is drawn."""
        edits = [edit for section, name in items for edit in self._edits_of(state, section, str(name))]
        if edits or not may_begin:
            return edits
        beliefs = [str(name) for section, name in items if section == "beliefs"]
        return [
            put(("beliefs", name, "observations"), self._lot(state, name, ("",) * FIRST_THROWS, 0))
            for name in beliefs
            if not compile_belief(state, name).prior.is_known
        ]

    def _edits_of(self, state: Scenario, section: str | int, name: str) -> Iterator[Edit]:
        path = (section, name)
        if section == "variables" and name in self.ranges:
            yield put(path, self._value(name, state.variables[name]))
        elif section == "beliefs" and compile_belief(state, name).counts.any():
            yield put((*path, "observations"), self._observations(state, name))
            if state.beliefs[name].secret:
                yield put((*path, "secret"), None)
        elif section == "amounts" and state.amounts[name].observations:
            yield put((*path, "observations"), self._measurements(state, name))

    def _generator(self, *what: object) -> np.random.Generator:
        digest = hashlib.sha256(repr((self.seed, *what)).encode(errors="replace")).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def _value(self, name: str, given: object) -> float:
        low, high = sorted(self.ranges[name])
        if low == high:
            return low
        power = math.floor(math.log10((high - low) / _FEWEST_VALUES))
        if low % 1 == 0 and high % 1 == 0 and high - low > 1:
            power = max(power, 0)  # it may be a count
        drawn = self._generator("variable", name, given).uniform(low, high)
        value = min(max(round(drawn, -power), low), high)
        return int(value) if value % 1 == 0 else value

    def _observations(self, state: Scenario, name: str) -> list[Observation]:
        """What each step adds is drawn by itself, so that it follows what the student had before."""
        path = ("beliefs", name, "observations")
        entries = state.beliefs[name].observations
        others = (value_at(each, path) or () for each in self.states)
        cuts = sorted({0, len(entries), *(len(each) for each in others if entries[: len(each)] == each)})
        return [
            entry
            for start, end in pairwise(cuts)
            for entry in self._lot(state, name, entries[start:end], start)
        ]

    def _lot(
        self, state: Scenario, name: str, entries: Sequence[Observation], start: int
    ) -> list[Observation]:
        """As many single trials, and batches of the same sizes, from a die that might have given the lesson's own."""
        belief = compile_belief(state, name)
        generator = self._generator("belief", name, start)
        counts = belief.record.between(start, min(start + len(entries), belief.entries)).counts
        die = die_like(belief.prior, counts, generator, self._weights_from_group(belief))
        faces = generator.choice(len(die), len(entries), p=die).tolist()
        lot: list[Observation] = [belief.outcomes[face] for face in faces]
        for i, entry in enumerate(entries):
            if not isinstance(entry, str):
                batch = generator.multinomial(sum(entry.values()), die).tolist()
                lot[i] = {outcome: n for outcome, n in zip(belief.outcomes, batch, strict=True) if n}
        return lot

    @cached_property
    def _groups(self) -> dict[str, CompiledGroup]:
        """By member, as the lesson last has them. One with a fault is left out."""
        groups: dict[str, CompiledGroup] = {}
        for state in self.states:
            for name in state.groups:
                with suppress(Fault):
                    group = compile_group(state, name)
                    groups |= dict.fromkeys(group.members, group)
        return groups

    def _weights_from_group(self, belief: CompiledBelief) -> Floats | None:
        """k E[m | k] for a group's member, with one k for them all that is drawn from its posterior.

        Drawn near their own shares alone, members would carry their luck as a true difference, and never look alike.
        """
        group = self._groups.get(belief.name)
        if group is None or set(group.outcomes) != set(belief.outcomes):
            return None
        posterior = _posterior_of(group)
        node = self._generator("group", group.name).choice(len(posterior.weights), p=posterior.weights)
        mean = posterior.given.mean[node, [group.outcomes.index(each) for each in belief.outcomes]]
        return np.asarray(posterior.concentrations[node] * mean)

    def _measurements(self, state: Scenario, name: str) -> list[object]:
        """Of a true value that is drawn from the posterior, each with the amount's noise."""
        from sodesk.scenario.amounts.compile import compile_amount  # its mathematics is slow to load

        amount = compile_amount(state, name)
        assert amount.noise
        generator = self._generator("amount", name)
        truth = amount.posterior.at_scores(generator.standard_normal(1))[0]
        measurements: list[object] = []
        for given in amount.model.observations:
            count = variables_of(state).number(given.get("count", 1), ()) if isinstance(given, dict) else 1
            error = amount.noise / math.sqrt(count)
            mean = round(generator.normal(truth, error), _DIGITS_OF_NOISE - 1 - math.floor(math.log10(error)))
            measurements.append({**given, "mean": mean} if isinstance(given, dict) else mean)
        return measurements
