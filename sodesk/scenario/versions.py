"""Two versions of a scenario: the observations that one adds, and keeping one in little room beside the other."""

from dataclasses import dataclass
from itertools import compress, count
from operator import ne

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models import Belief, Observation, Scenario

Entries = tuple[Observation, ...]

_LONG = 1000
"""A list with fewer entries is kept whole: it takes under 8 kB, and its cached results stay valid."""


def _common_start(first: Entries, second: Entries) -> int:
    """How many entries they begin with in common."""
    shorter = min(len(first), len(second))
    if first is second or first[:shorter] == second[:shorter]:
        return shorter
    return next(compress(count(), map(ne, first, second)))


def added_observations(before: Scenario, after: Scenario) -> dict[str, Entries]:
    """By belief, the entries that follow those it had. A renamed or copied belief has gained none."""
    known_lists = {id(belief.observations) for belief in before.beliefs.values()}
    added = {}
    for name, belief in after.beliefs.items():
        old = before.beliefs[name].observations if name in before.beliefs else ()
        new = belief.observations
        if id(new) not in known_lists and len(new) > len(old) and new[: len(old)] == old:
            added[name] = new[len(old) :]
    return added


@dataclass(frozen=True)
class _Splice:
    """One list as a change to another: `other[:start] + entries + other[stop:]`."""

    start: int
    stop: int
    entries: Entries

    @classmethod
    def between(cls, other: Entries, wanted: Entries) -> "_Splice":
        start = _common_start(other, wanted)
        common_end = _common_start(other[start:][::-1], wanted[start:][::-1])
        return cls(start, len(other) - common_end, wanted[start : len(wanted) - common_end])

    def applied_to(self, other: Entries) -> Entries:
        if self.start == self.stop and not self.entries:
            return other
        return other[: self.start] + self.entries + other[self.stop :]


def _with_observations(belief: Belief, entries: Entries) -> Belief:
    return belief.model_copy(update={"observations": entries})


def _with_beliefs(scenario: Scenario, beliefs: dict[str, Belief]) -> Scenario:
    if not beliefs:
        return scenario
    return scenario.model_copy(update={"beliefs": FrozenDict({**scenario.beliefs, **beliefs})})


class KeptVersion:
    """A scenario that takes its long lists of observations from a neighbouring version, and holds only the difference.

    Lists that the two have in common are left out too, or each step of a history would keep some old list alive.
    """

    def __init__(self, scenario: Scenario, neighbour: Scenario) -> None:
        self._splices = {
            name: _Splice.between(neighbour.beliefs[name].observations, belief.observations)
            for name, belief in scenario.beliefs.items()
            if len(belief.observations) >= _LONG and name in neighbour.beliefs
        }
        self._unchanged = {
            name for name in self._splices if scenario.beliefs[name] is neighbour.beliefs[name]
        }
        emptied = {name: _with_observations(scenario.beliefs[name], ()) for name in self._splices}
        self._rest = _with_beliefs(scenario, emptied)

    def restored(self, neighbour: Scenario) -> Scenario:
        """`neighbour` must equal the one that it was kept beside."""
        beliefs = {}
        for name, splice in self._splices.items():
            theirs = neighbour.beliefs[name]
            if name in self._unchanged:
                beliefs[name] = theirs
            else:
                entries = splice.applied_to(theirs.observations)
                beliefs[name] = _with_observations(self._rest.beliefs[name], entries)
        return _with_beliefs(self._rest, beliefs)
