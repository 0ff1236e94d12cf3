"""Footnote 16 of Myers (1992): does looking one trial ahead solve the bandit?"""

from typing import NamedTuple

from sodesk.core.runs.switching import Play
from sodesk.results.runs.policy import require_play
from sodesk.results.runs.run import RunAnalysis


class Plays(NamedTuple):
    best: Play
    one_ahead: Play
    greedy: Play


def plays_of(analysis: RunAnalysis) -> Plays:
    """Raises NoFigure or TooBigError if the run cannot be played so."""
    require_play(analysis)
    run = analysis.run
    return Plays(run.switching("best"), run.switching("one ahead"), run.switching("greedy"))
