"""A domain's rules and actions, applied to whole arrays of situations.

A set of facts is a row of 64-bit words. A pattern is the situation that each start has led to, if that start is still
possible. Many states of knowledge share a pattern, and differ only in its probabilities.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sodesk.core.numbers import Flags, Floats
from sodesk.core.plans.domain import Action, Domain

Words = NDArray[np.uint64]


class Patterns(NamedTuple):
    situations: Words
    """By [pattern, start, word]."""
    possible: Flags
    """By [pattern, start]."""


class Draw(NamedTuple):
    belief: str
    outcome: int
    where: Flags
    """By [pattern, start]."""


class Move(NamedTuple):
    """An action that ends in an outcome of one name. The arrays are by [pattern, start]."""

    label: str
    after: Patterns
    gain: Floats
    """The outcome's payoff, plus the change in what stopping would collect."""
    draws: list[Draw]


class ArrayDomain:
    def __init__(self, domain: Domain, facts: int) -> None:
        """`facts` has all that any situation at the start holds."""
        self._domain = domain
        self._width = (
            facts | domain.facts_made | domain.facts_used | domain.facts_removed
        ).bit_length() // 64 + 1

    def words(self, facts: int) -> Words:
        return np.frombuffer(facts.to_bytes(8 * self._width, "little"), dtype="<u8")

    def _meets(self, facts: Words, needs: int, unless: int = 0) -> Flags:
        if needs & unless:
            return np.zeros(facts.shape[:-1], dtype=bool)
        return np.asarray((facts & self.words(needs | unless) == self.words(needs)).all(axis=-1))

    def facts(self, situations: Words) -> Words:
        """With all that the rules derive."""
        facts = situations
        while True:
            before = facts
            for needs, gives in self._domain.rules:
                facts = np.where(self._meets(facts, needs)[..., None], facts | self.words(gives), facts)
            if facts is before or np.array_equal(facts, before):
                return facts

    def collected(self, facts: Words) -> Floats:
        total = np.zeros(facts.shape[:-1])
        for wanted, value in self._domain.goals:
            total += value * self._meets(facts, wanted)
        return total

    def allows(self, facts: Words, action: Action) -> Flags:
        return self._meets(facts, action.needs, action.unless)

    def is_open(self, patterns: Patterns) -> Flags:
        """By pattern: some action may be allowed, and may gain something."""
        facts = self.facts(patterns.situations)
        can_act = np.zeros_like(patterns.possible)
        for action in self._domain.actions.values():
            can_act |= self.allows(facts, action)
        can_gain = np.full_like(patterns.possible, self._domain.has_paying_action)
        for wanted, value in self._domain.goals:
            can_gain |= np.where(self._meets(facts, wanted), value < 0, value > 0)
        return np.asarray(
            (can_act & patterns.possible).any(axis=1) & (can_gain & patterns.possible).any(axis=1)
        )

    def moves(self, patterns: Patterns, facts: Words, action: Action) -> Iterator[Move]:
        """One for each name that its outcome can have. `facts` are those of the patterns' situations."""
        unmatched = patterns.possible
        cases = []
        for case in action.all_cases:
            matched = unmatched & self._meets(facts, case.when, case.unless)
            unmatched = unmatched & ~matched
            cases.append((case, matched))
        collected = self.collected(facts)
        for label in action.labels:
            situations = patterns.situations
            possible = np.zeros_like(patterns.possible)
            payoff = np.zeros(possible.shape)
            draws = []
            for case, matched in cases:
                for outcome, effect in enumerate(case.effects):
                    if effect.label != label or not matched.any():
                        continue
                    possible |= matched
                    payoff[matched] = effect.value
                    if effect.add or effect.remove:
                        changed = patterns.situations & ~self.words(effect.remove) | self.words(effect.add)
                        situations = np.where(matched[..., None], changed, situations)
                    if case.belief:
                        draws.append(Draw(case.belief, outcome, matched))
            if situations is not patterns.situations:
                payoff += np.where(possible, self.collected(self.facts(situations)) - collected, 0)
            if possible.any():
                yield Move(label, Patterns(situations, possible), payoff, draws)
