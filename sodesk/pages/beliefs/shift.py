"""What is said when the observations look as if the true probabilities changed."""

import math

import numpy as np

from sodesk import words
from sodesk.core.numbers import TINY
from sodesk.pages.beliefs.factors import MODERATE, STRONG, factor_text
from sodesk.results.beliefs.evidence import Shift, shift_of
from sodesk.scenario.beliefs.compile import CompiledBelief

POOLED = "The estimate pools the observations before and after, so it may fit neither."
_UNLIKE = 0.001
"""The two sides must also differ at this level. Data that fit the prior badly, as those of a fair die of
twenty faces fit the flat one, can have a high Bayes factor with no difference to show for it."""
_HINTED = 0.05
"""The same, for a hint of a change."""


def evident_shift(compiled: CompiledBelief) -> Shift | None:
    """The likeliest single change, if the evidence for one is strong."""
    shift = shift_of(compiled.prior, compiled.record)
    return shift if shift and shift.log_bayes_factor >= STRONG and shift.p_value < _UNLIKE else None


def shift_sentence(compiled: CompiledBelief) -> str:
    """Where the data look changed, and in which outcome most. Empty if they do not."""
    shift = evident_shift(compiled)
    if shift is None:
        return ""
    shares = np.array([shift.before / shift.before.sum(), shift.after / shift.after.sum()])
    moves = np.abs(shares[1] - shares[0])
    pooled = compiled.counts / compiled.counts.sum()
    surprises = moves**2 / (pooled * (1 - pooled)).clip(TINY)
    moved = 0 if len(moves) == 2 else int(surprises.argmax())
    before, after = (words.rate(share, np.array([0, moves[moved]])) for share in shares[:, moved].tolist())
    is_finite = math.isfinite(shift.log_bayes_factor)
    weight = f" (Bayes factor {factor_text(shift.log_bayes_factor)})" if is_finite else ""
    place = f"about {words.counted(shift.before.sum(), 'observation')}"
    if shift.entries != shift.before.sum():
        place += f" (entry {shift.entries:,})"
    may_be_sorted = compiled.entries > 2 * len(moves) and compiled.record.is_sorted
    return (
        f"The data look {'sorted, or else ' if may_be_sorted else ''}changed after {place}: "
        f"the share of {words.named(compiled.outcomes[moved])} goes from {before} to {after}{weight}."
    )


def steady_sentence(compiled: CompiledBelief) -> str:
    """For data with no `evident_shift`. Empty if their order can say nothing of a change."""
    shift = None if compiled.prior.is_known else shift_of(compiled.prior, compiled.record)
    if shift is None:
        return ""
    if shift.p_value < (_HINTED if shift.log_bayes_factor >= MODERATE else _UNLIKE):
        place = words.counted(shift.before.sum(), "observation")
        return f"There is a hint of a change after about {place}, but luck could explain it."
    return "The data show no sign of a change, though a small or recent one could go unseen."


def change_remark(compiled: CompiledBelief) -> str:
    """`shift_sentence`, and what the estimate makes of a change. Empty if there is nothing to say."""
    shift = shift_sentence(compiled)
    if compiled.change and not compiled.prior.is_known:
        chance = f"{words.precise(100 * compiled.change, 3)}%"
        allowance = (
            f"The estimate allows a {chance} chance of a change after each entry, so recent ones count most."
        )
        return f"{shift} {allowance}".lstrip()
    return f"{shift} {POOLED}" if shift else ""
