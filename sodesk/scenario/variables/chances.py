"""A belief's true probability in a formula: chance('coin', 'heads')."""

import re
from collections.abc import Callable

from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.models import Scenario

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_CALL = re.compile(rf"(\bchance\s*\(\s*{_QUOTED}\s*,\s*{_QUOTED}\s*\))")


def _quoted(name: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", name) + "'"


class Chance(str):
    """It counts among a formula's names, like a variable or an amount. Its text is the call, in one spelling."""

    belief: str
    outcome: str

    def __new__(cls, belief: str, outcome: str) -> "Chance":
        chance = super().__new__(cls, f"chance({_quoted(belief)}, {_quoted(outcome)})")
        chance.belief = belief
        chance.outcome = outcome
        return chance


def rewritten(text: str, chance: Callable[[Chance], str] = str, rest: Callable[[str], str] = str) -> str:
    """The formula with each of its chances, and each stretch between them, passed through a function."""
    pieces = _CALL.split(text)
    for i, piece in enumerate(pieces):
        if i % 2:
            names = [re.sub(r"\\(.)", r"\1", each[1:-1]) for each in re.findall(_QUOTED, piece)]
            pieces[i] = chance(Chance(*names))
        else:
            pieces[i] = rest(piece)
    return "".join(pieces)


def check_chance(scenario: Scenario, chance: Chance, path: Path) -> None:
    if chance.belief not in scenario.beliefs:
        raise Fault(path, unknown("belief", chance.belief, scenario.beliefs))
    outcomes = scenario.beliefs[chance.belief].outcomes
    if chance.outcome not in outcomes:
        raise Fault(
            path, f"in the belief {quote(chance.belief)}, {unknown('outcome', chance.outcome, outcomes)}"
        )
