"""The page "Play": play a run by hand against hidden true probabilities, and compare with the best policy."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Annotated

import numpy as np
from pydantic import Field

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import Floats
from sodesk.core.runs.policy.game import Advice, Game
from sodesk.numerals import Numeral
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.runs.measures import EXPECTED_UTILITY, catastrophe_name, unit_of
from sodesk.pages.runs.options import named_options
from sodesk.pages.runs.play_picture import game_axes, game_scene
from sodesk.pages.runs.policy import trials_left
from sodesk.pages.runs.switching import may_switch
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.runs.policy import Match, match_of
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Run, Scenario
from sodesk.units import NO_UNIT

OWN_PICTURE = "Your run"
BEST_PICTURE = "The best policy, on the same luck"
OPTIONS_TABLE = "What you have seen"
_MOST_OUTCOMES = 3
"""That a cell of the table lists."""


class PlaySettings(Settings):
    luck: Whole = 0
    """The seed of the true probabilities, the outcomes and the length."""
    moves: tuple[Whole, ...] = ()
    """The index of the option that was taken on each trial so far."""
    hints: bool = False
    stride: Annotated[int, Field(ge=1, le=limits.RUN_TRIALS)] = 1
    """The trials that one click plays."""

    def moves_in(self, run: Run) -> tuple[int, ...]:
        """Up to any whose option is gone."""
        return tuple(takewhile(lambda move: move < len(run.options), self.moves))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PlayPage(Page):
    is_over: bool


class _Narrator:
    """The sentences about one match."""

    def __init__(self, scenario: Scenario, analysis: RunAnalysis, match: Match) -> None:
        self._analysis = analysis
        self._match = match
        self._game = match.own
        self._unit = unit_of(analysis)
        self.score_unit = NO_UNIT if analysis.has_utility else self._unit
        self._outcomes = [scenario.beliefs[option.belief].outcomes for option in analysis.run.model.options]

    def _named(self, option: int) -> str:
        return named_options(self._analysis, [option])

    def _best_of(self, advice: Advice) -> str:
        return named_options(self._analysis, np.flatnonzero(advice.is_best).tolist())

    def _last_trial(self) -> str:
        game = self._game
        if not game.turns:
            return "The true probabilities have been drawn from your beliefs, and stay hidden until the end."
        turn = game.turns[-1]
        outcome = words.named(self._outcomes[turn.option][turn.outcome])
        sentence = f"On trial {len(game.turns):,}, {self._named(turn.option)} gave {outcome}"
        if turn.after.fallen != game.standings[-2].fallen:
            sentence += ", and you fell" if turn.after.fallen else ", and you recovered"
        sentence += "."
        if game.score:
            what = (
                "your score is" if self._analysis.run.options[0].scores_each else "rewards and costs come to"
            )
            sentence += f" So far {what} {self.score_unit.number(game.score)}."
        return sentence

    def during(self, advice: Advice, hints: bool) -> str:
        analysis = self._analysis
        standing = self._game.standings[-1]
        where = self._unit.threshold(standing.position)
        if standing.fallen:
            where += f", in {catastrophe_name(analysis)},"
        left = trials_left(analysis, analysis.rules.trials - len(self._game.turns))
        detail = self._last_trial()
        if hints:
            detail += f" The best policy would take {self._best_of(advice)}."
        return f"You are at {where} with {left}. What next?\n{detail}"

    def _fall(self) -> str:
        falls = np.flatnonzero(np.diff([int(each.fallen) for each in self._game.standings]) > 0)
        if not len(falls):
            return ""
        return f"You fell into {catastrophe_name(self._analysis)} on trial {falls[0] + 1:,}."

    def _judgement(self, best: Game) -> str:
        """Of the choices, by what could be known when they were made."""
        game = self._game
        losses = game.losses
        if not any(losses):
            return "Every choice was a best one, given what you knew."
        t = int(np.argmax(losses))
        turn = game.turns[t]
        measure = EXPECTED_UTILITY if self._analysis.has_utility else "expected value"
        unit = self.score_unit.within(self._analysis.policy_error)
        opening = "You were lucky: your" if game.score >= best.score else "Your"
        return (
            f"{opening} choices gave up {unit.number(sum(losses))} in {measure}. "
            f"The costliest was {self._named(turn.option)} on trial {t + 1:,}: "
            f"at {self._unit.threshold(game.standings[t].position)}, {self._best_of(turn.advice)} "
            f"was better by {unit.number(losses[t])}."
        )

    def afterwards(self, best: Game) -> str:
        own_text, best_text = self.score_unit.numbers([self._game.score, best.score])
        if own_text == best_text:
            headline = f"You scored {own_text}, as the best policy did on the same luck."
        else:
            headline = f"You scored {own_text}; the best policy scored {best_text} on the same luck."
        return f"{headline}\n{f'{self._fall()} {self._judgement(best)}'.lstrip()}"

    def _by_outcome(self, option: int, probabilities: Floats) -> str:
        """The likeliest few, by what was believed before the run."""
        likeliest = np.argsort(-self._analysis.run.options[option].belief.mean, kind="stable")
        shown = np.sort(likeliest[:_MOST_OUTCOMES])
        text = ", ".join(f"{self._outcomes[option][i]} {words.percent(probabilities[i])}" for i in shown)
        parts = dict(zip(self._outcomes[option], probabilities.tolist(), strict=True))
        return Numeral(text if len(shown) == len(likeliest) else f"{text}, …", parts=parts, is_percent=True)

    def table(self) -> Table:
        options = self._analysis.run.options
        counts = {option.belief: np.zeros(option.belief.size) for option in options}
        played = [0] * len(options)
        for turn in self._game.turns:
            counts[options[turn.option].belief][turn.outcome] += 1
            played[turn.option] += 1
        rows = []
        for i, (label, option) in enumerate(zip(self._analysis.labels, options, strict=True)):
            is_revealed = self._match.best is not None or option.belief.is_known
            truth = self._by_outcome(i, self._match.luck.probabilities[i]) if is_revealed else "hidden"
            estimate = self._by_outcome(i, option.belief.predictive(counts[option.belief]))
            rows.append([label, words.fixed(played[i], 0), estimate, truth])
        return Table(["Option", "Played", "Your estimate now", "True probabilities"], rows, coloured=True)


def make(scenario: Scenario, name: str, settings: PlaySettings) -> PlayPage:
    analysis = analyse_run(scenario, name)
    match = match_of(analysis, settings.luck, settings.moves_in(analysis.run.model))
    narrator = _Narrator(scenario, analysis, match)
    games = {OWN_PICTURE: match.own}
    figures = {"your score": match.own.score}
    if match.best:
        verdict = narrator.afterwards(match.best)
        games[BEST_PICTURE] = match.best
        figures["the score of the best policy"] = match.best.score
        figures["the expected utility that your choices gave up"] = sum(match.own.losses)
    else:
        assert match.own.advice
        verdict = narrator.during(match.own.advice, settings.hints)
    draw = partial(game_scene, analysis, game_axes(analysis, list(games.values())))
    size = (854 // len(games), 400)
    return PlayPage(
        verdict=verdict,
        figures=figures,
        unit=narrator.score_unit,
        tables={OPTIONS_TABLE: narrator.table()},
        pictures={title: Picture(partial(draw, title, game), size) for title, game in games.items()},
        is_over=match.best is not None,
    )


PLAY = PageType(
    "play",
    "Play",
    PlaySettings,
    make,
    about="Can you do as well as the best policy, choosing trial by trial?",
    method=(
        "The luck number seeds one draw of the true probabilities from each belief, of the run's length, and of one uniform "
        "number for each trial, which decides the outcome of whichever option is taken. The best policy, found by backward "
        "induction, sees only its own outcomes. A choice gives up the difference between its expected utility and the best "
        "option's, with the best policy played afterwards. That judges it by what could be known, and not by how it turned out."
    ),
    applies=may_switch,
)
