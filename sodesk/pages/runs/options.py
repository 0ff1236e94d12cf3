"""What the pages of a run share: the option that is looked at, and how options are named."""

from collections.abc import Iterable

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats, is_best
from sodesk.pages.settings import Settings
from sodesk.results.runs.run import RunAnalysis
from sodesk.scenario.models import Run, Scenario


class OptionSettings(Settings):
    option: int = 0
    """The index of the option that is looked at. One past the end stands for the last."""

    def option_in(self, run: Run) -> int:
        return min(abs(self.option), len(run.options) - 1)


def has_choice(scenario: Scenario, name: str) -> bool:
    return len(scenario.runs[name].options) > 1


def close_call(analysis: RunAnalysis, scores: Floats, rounding: Floats) -> str:
    """Names the options, if sampled beliefs cannot tell which has the highest of these scores. It has no full stop."""
    contenders = is_best(scores, rounding + analysis.policy_error)
    if contenders.sum() == is_best(scores, rounding).sum():
        return ""
    return f"{named_options(analysis, np.flatnonzero(contenders).tolist(), 'and')} are too close to call"


def named_options(analysis: RunAnalysis, options: Iterable[int], joiner: str = "or") -> str:
    return words.listed((words.named(analysis.labels[i]) for i in options), joiner)
