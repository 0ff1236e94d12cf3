"""Footnote 16 of Myers (1992): does looking one trial ahead solve the bandit?"""

import numpy as np

from sodesk import words
from sodesk.core.numbers import gain_over
from sodesk.core.runs.switching import Play, Policy
from sodesk.results.figures import NoFigure
from sodesk.results.runs.run import RunAnalysis

NAMES: dict[Policy, str] = {
    "best": "The best policy",
    "one ahead": "Eq. 24: one trial ahead",
    "greedy": "Greedy: the best mean",
}


def plays_of(analysis: RunAnalysis) -> dict[str, Play]:
    analysis.switching()  # which says why, if it cannot be done
    if analysis.run.options[0].rules.is_over:
        raise NoFigure("this run ends before its first trial, so there is nothing to play")
    return {name: analysis.run.switching(policy) for policy, name in NAMES.items()}


def next_move(analysis: RunAnalysis, play: Play) -> str:
    return words.listed((words.named(analysis.labels[i]) for i in np.flatnonzero(play.first_moves)), "or")


def table(analysis: RunAnalysis) -> tuple[list[str], list[list[str]]]:
    scores = [words.numbers(play.scores) for play in plays_of(analysis).values()]
    headings = ["Next trial", "Then playing best", "Eq. 24's score", "Mean of one trial"]
    return headings, [list(cells) for cells in zip(analysis.labels, *scores, strict=True)]


def verdict(analysis: RunAnalysis) -> str:
    best, ahead, greedy = plays_of(analysis).values()
    values = np.array([ahead.value, greedy.value])
    shortfalls = gain_over(values, np.full(2, best.value), 2 * best.errors.max())
    first, second = map(words.number, shortfalls.tolist())
    unit = " in utility" if any(analysis.run.utility_names) else ""
    return (
        f"Play {next_move(analysis, best)} next. The best policy is worth {words.number(best.value)}{unit}; "
        f"eq. 24's rule falls short by {first}, and greedy play by {second}."
    )
