"""Expected utilities as a reader can take them in: as amounts wherever there are such, and as risks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.results.runs.run import Ending, RunAnalysis
from sodesk.units import NO_UNIT, Unit

CERTAINTY_EQUIVALENT = "certainty equivalent"
EXPECTED_UTILITY = "expected utility"
_SURE_DIGITS = 10
"""Beyond these, two sums over a long run may differ by rounding alone."""


def unit_of(analysis: RunAnalysis) -> Unit:
    return Unit(analysis.run.model.unit)


def total_name(analysis: RunAnalysis) -> str:
    """What the utility judges."""
    follows_last = all(option.rules.catastrophe.follows_last for option in analysis.run.options)
    return "latest payoff" if follows_last else "total"


def length_text(analysis: RunAnalysis) -> str:
    """As "100 trials", "1 or 40 trials" or "an average of 9.2 trials"."""
    length = analysis.run.length
    if length.is_fixed:
        return words.counted(length.longest, "trial")
    if len(length.possible) == 2:
        return f"{length.possible[0]:,} or {words.counted(length.longest, 'trial')}"
    return f"an average of {words.number(length.mean)} trials"


def setting_of(analysis: RunAnalysis) -> str:
    """As "100 trials from $500". A start of 0 goes without saying."""
    rules = analysis.rules
    trials = length_text(analysis)
    return f"{trials} from {unit_of(analysis).given(rules.start)}" if rules.start else trials


def texts_of(figures: Sequence[Estimate], unit: Unit, digits: int = _SURE_DIGITS) -> list[str]:
    """With their errors, or with up to so many `digits` to tell them apart."""
    if not figures:
        return []
    exact_texts = unit.numbers([float(f"{figure.value:.{digits}g}") for figure in figures])
    texts = [unit.figure(figure) for figure in figures]
    return [
        text if "±" in text or figure.sampled else unit.numeral(exact, figure.value)
        for figure, text, exact in zip(figures, texts, exact_texts, strict=True)
    ]


@dataclass(frozen=True)
class Measured:
    """Some expected utilities, all in one measure."""

    name: str
    unit: Unit
    figures: Sequence[Estimate]

    @property
    def with_article(self) -> str:
        return f"{'a' if self.name == CERTAINTY_EQUIVALENT else 'an'} {self.name}"

    @property
    def texts(self) -> list[str]:
        return texts_of(self.figures, self.unit)


def _measured(
    analysis: RunAnalysis, utilities: Sequence[Estimate], equivalents: Iterable[Estimate | None]
) -> Measured:
    """`equivalents` are computed only until one is missing."""
    found = []
    for equivalent in equivalents:
        if equivalent is None:
            return Measured(EXPECTED_UTILITY, NO_UNIT, utilities)
        found.append(equivalent)
    return Measured(CERTAINTY_EQUIVALENT, unit_of(analysis), found)


def measured(analysis: RunAnalysis, utilities: Sequence[Estimate]) -> Measured:
    """With no utility they are expected values. Under one they are certainty equivalents, if each has one."""
    if not analysis.has_utility:
        return Measured("expected value", unit_of(analysis), utilities)
    return _measured(analysis, utilities, map(analysis.certainty_equivalent, utilities))


def measured_endings(analysis: RunAnalysis, endings: Sequence[Ending]) -> Measured:
    """As `measured`. Certainty equivalents under different utilities would not rank the options."""
    utilities = [ending.utility for ending in endings]
    if not analysis.has_utility:
        return measured(analysis, utilities)
    if len({ending.option.utility for ending in endings}) > 1:
        return Measured(EXPECTED_UTILITY, NO_UNIT, utilities)
    return _measured(analysis, utilities, [ending.certainty_equivalent for ending in endings])


def gap_text(analysis: RunAnalysis, base: float, gap: Estimate) -> str:
    """How far the expected utility `base + gap` is from `base`: "$12", or "$12 after allowing for risk".

    The second is a difference of certainty equivalents.
    """
    if not analysis.has_utility:
        return unit_of(analysis).figure(gap)
    ends = measured(analysis, [Estimate(base), Estimate(base) + gap])
    if ends.name == EXPECTED_UTILITY:
        return f"{NO_UNIT.figure(gap)} in {EXPECTED_UTILITY}"
    before, after = ends.figures
    step = Estimate(abs(after.value - before.value), after.error, gap.sampled)
    return f"{ends.unit.figure(step)} after allowing for risk"


def catastrophe_name(analysis: RunAnalysis) -> str:
    """It is ruin if every fall ends the run."""
    catastrophes = [option.rules.catastrophe for option in analysis.run.options]
    return "ruin" if all(each.halts for each in catastrophes if each.fall) else "catastrophe"


def risk_name(analysis: RunAnalysis) -> str:
    """For the probability of ending on the lower curve. Where one can recover, that is not the risk of falling."""
    catastrophes = [option.rules.catastrophe for option in analysis.run.options]
    may_recover = any(each.recover and not each.halts for each in catastrophes)
    return "risk of ending in catastrophe" if may_recover else f"risk of {catastrophe_name(analysis)}"
