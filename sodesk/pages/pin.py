"""What has changed on a page since the scenario was pinned."""

import re
from dataclasses import replace

from sodesk import words
from sodesk.core.numbers import Estimate, tied
from sodesk.pages.page import Blocked, Page
from sodesk.units import NO_UNIT, Unit

ABSENT = "This item was added after the pin, so there is nothing to compare it with."
_NO_STEP = "within its error"
_MOST_CHANGES = 6
_SCALED_FROM = 1e6
_TRAILING_ZEROS = re.compile(r"(\.\d*[1-9])0+$|\.0+$")
_NUMBER = re.compile(
    r"[-+<>≈]?[A-Z]{0,3}[$¢-¥₠-₿]?\d([\d,./]*\d)?(e[-+]?\d+)?%?( ± [\d,.]*\d(e[-+]?\d+)?)?( (m|million|bn|tn)\b)?|s\b"
)
"""A figure in a sentence, or the plural that goes with one."""
_PROBABILITY = re.compile(
    r"(the|that) ((pooled|helped|group's mean|true) )?(probability|chance|share) (of|that|for) "
    r"|the (prior|posterior) estimate for “|the (lower|upper) 95% limit for “"
)
"""How the name of a figure that is a probability begins."""


def is_probability(figure_name: str) -> bool:
    return bool(_PROBABILITY.match(figure_name))


def _wording(verdict: str) -> list[str]:
    """Its words and the names that it quotes, without its figures."""
    parts = re.split("(“.*?”)", verdict)
    return [part if part.startswith("“") else _NUMBER.sub("", part) for part in parts]


def _change(name: str, old: Estimate, new: Estimate, unit: Unit) -> str:
    """A probability is given as a percentage, and its change in points."""
    if not is_probability(name):
        before, after, step = _change_texts(old, new, unit)
        return f"{name} {before} → {after} [{step}]"
    old, new = (replace(each, value=100 * each.value, error=100 * each.error) for each in (old, new))
    before, after, step = _change_texts(old, new, NO_UNIT)
    return f"{name} {before}% → {after}% [{step if step == _NO_STEP else f'{step} points'}]"


def _change_texts(old: Estimate, new: Estimate, unit: Unit) -> tuple[str, str, str]:
    """Before, after, and the step between them."""
    before, after = unit.numbers([old.value, new.value])
    while not unit.name and re.search(r"\.\d+0$", before) and re.search(r"\.\d+0$", after):
        before = before[:-1]
        after = after[:-1]
    gap = new.value - old.value
    error = old.error + new.error
    if abs(gap) <= error:
        return before, after, _NO_STEP
    if old.sampled or new.sampled:
        step = unit.figure(Estimate(gap, error, sampled=True))
    elif unit.name or abs(gap) >= _SCALED_FROM:
        step = unit.number(gap)
    else:
        shown = 0 if "e" in after else len(after.split()[0].partition(".")[2])
        step = _TRAILING_ZEROS.sub(r"\1", words.fixed(gap, max(shown, words.decimals_at(gap, 2))))
    return before, after, f"{'+' if gap > 0 else ''}{step}"


def _estimate(figure: float | Estimate) -> Estimate:
    return figure if isinstance(figure, Estimate) else Estimate(float(figure))


def _what_was_said(pinned: Page, now: Page) -> str:
    """One line of the old verdict: its headline, unless that still stands."""
    if isinstance(pinned, Blocked):
        return pinned.problem
    line = pinned.detail if pinned.detail and pinned.headline == now.headline else pinned.headline
    return line if line.endswith(".") else f"{line}."


def compared(pinned: Page, now: Page) -> str:
    """Each figure that has moved, as "old → new [change]", and the old verdict if it said something else."""
    changes = []
    for name, figure in now.figures.items():
        if name in pinned.figures:
            old = _estimate(pinned.figures[name])
            new = _estimate(figure)
            if not tied(old.value, new.value):
                changes.append(_change(name, old, new, now.unit))
    sentences = []
    if changes:
        sentences.append(f"Since the pin: {'; '.join(changes[:_MOST_CHANGES])}.")
    says_otherwise = _wording(pinned.verdict) != _wording(now.verdict)
    if says_otherwise or (not changes and pinned.verdict != now.verdict):
        sentences.insert(0, f"When pinned: {_what_was_said(pinned, now)}")
    return " ".join(sentences) or "Pinned. Change something, and the pinned curves stay in grey, to compare."
