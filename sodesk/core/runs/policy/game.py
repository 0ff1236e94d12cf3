"""A run played trial by trial against hidden true probabilities, by hand or by the best policy."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.dice import draw_die, throw_die
from sodesk.core.numbers import Flags, Floats, Ints, is_best
from sodesk.core.runs.option import Option
from sodesk.core.runs.policy.induction import Induction
from sodesk.core.runs.policy.states import Move, Problem, states_of_run
from sodesk.core.utilities.utility import Standing


class Luck(NamedTuple):
    """All that is left to chance in one run. Whoever takes an option on a trial gets the same outcome."""

    probabilities: list[Floats]
    """By option, the true ones."""
    outcomes: list[Ints]
    """By option, what it would give on each trial."""
    trials: int
    """After which the run ends, if nothing has ended it."""


def draw_luck(options: Sequence[Option], seed: int) -> Luck:
    """Each belief's true probabilities are drawn from it, and the length is drawn given that it is not 0.

    One uniform number for each trial decides the outcome of every option.
    """
    beliefs = Problem(options).beliefs
    truths = {belief: draw_die(belief, seed * limits.RUN_OPTIONS + i) for i, belief in enumerate(beliefs)}
    probabilities = [truths[option.belief] for option in options]
    lengths = options[0].length.exactly[1:]
    trials = 1 + int(throw_die(lengths / lengths.sum(), seed, 0, 1)[0])
    return Luck(probabilities, [throw_die(each, seed, 1, trials) for each in probabilities], trials)


class Advice(NamedTuple):
    """For one trial, by option."""

    values: Floats
    """The expected utility of taking it, less any cost of switching to it, and playing the best policy afterwards."""
    is_best: Flags

    def loss(self, option: int) -> float:
        """What taking it gives up."""
        return 0.0 if self.is_best[option] else float(self.values.max() - self.values[option])


class Turn(NamedTuple):
    option: int
    outcome: int
    after: Standing
    advice: Advice
    """As it was before the trial."""


class Game(NamedTuple):
    start: Standing
    turns: list[Turn]
    score: float
    """The utility so far, with rewards and costs. That of the final position counts once the game is over."""
    advice: Advice | None
    """For the next trial. None if the game is over."""

    @property
    def standings(self) -> list[Standing]:
        """At the start, and after each trial."""
        return [self.start, *(turn.after for turn in self.turns)]

    @property
    def losses(self) -> list[float]:
        """By turn. The mean of their sum, over all luck, is how far this way of playing falls short of the best."""
        return [turn.advice.loss(turn.option) for turn in self.turns]


class BestPolicy:
    """So that any way of playing can be followed, it keeps V for every few trials, and works out Q from those anew.

    The run must not be over, and its utility must be finite wherever it can end.
    """

    def __init__(self, options: Sequence[Option], sampling_error: float = 0.0) -> None:
        """Options whose values lie within the `sampling_error` of each other count as equally good."""
        problem = Problem(options)
        rules = problem.rules
        self._problem = problem
        self._states = states_of_run(options)
        induction = Induction(self._states, rules.start)
        self._induction = induction
        trials = self._states.trials
        sizes = self._states.lattice.sizes
        # The V that are kept take sum(sizes) / stride, and the Q between two of them stride * options * max(sizes).
        self._stride = math.ceil(math.sqrt(sum(sizes) / (len(options) * max(sizes))))
        layers = zip(reversed(range(trials)), induction.best_layers(), strict=True)
        self._kept = {t: induction.best_values(layer) for t, layer in layers if t % self._stride == 0}
        self._latest: dict[int, Floats] = {}
        """Q in the layers before one of those."""
        self._met: dict[tuple[int, int], Floats] = {}
        """By trial and state, Q by [option, surface]. Each move replays the game so far."""
        self._error = float(induction.errors[:, int(rules.standing.fallen)].max()) + sampling_error

    def _option_values(self, t: int, state: int) -> Floats:
        if (t, state) not in self._met:
            layers = self._latest  # another thread may replace them
            if t not in layers:
                end = min(t - t % self._stride + self._stride, self._states.trials)
                known = (end, self._kept[end]) if end in self._kept else None
                found = self._induction.best_layers(known)
                layers = dict(zip(range(end - 1, t - 1, -1), found, strict=False))
                self._latest = layers
            self._met[t, state] = layers[t][..., state].copy()
        return self._met[t, state]

    def _advice(self, t: int, state: int, fallen: bool, last: int | None) -> Advice:
        values = self._option_values(t, state)[:, int(fallen)].copy()
        if last is not None:
            values[np.arange(len(values)) != last] -= self._problem.options[0].switch_cost
        return Advice(values, is_best(values, self._error))

    def _state_after(self, t: int, state: int, move: Move) -> int:
        children = self._states.child(move, t)
        return int(children.start + state if isinstance(children, slice) else children[state])

    def _play(self, luck: Luck, choose: Callable[[int, Advice, int | None], int | None]) -> Game:
        """`choose` is given the trial, the advice and the last option. It gives None to leave the game there."""
        options = self._problem.options
        rules = self._problem.rules
        standing = rules.standing
        # Sums are kept apart from the start, whose size would otherwise round every one of them.
        origin = rules.start if rules.adds else 0.0
        from_origin = np.array([rules.start - origin])
        turns: list[Turn] = []
        score = 0.0
        state = 0
        last = None
        for t in range(luck.trials):
            advice = self._advice(t, state, standing.fallen, last)
            index = choose(t, advice, last)
            if index is None:
                return Game(rules.standing, turns, score, advice)
            option = options[index]
            outcome = int(luck.outcomes[index][t])
            from_origin = rules.moved(from_origin, option.rules.values[outcome])
            position = rules.tidy(origin + from_origin)
            fallen = rules.fallen_at(position, standing.fallen)
            standing = Standing(float(position[0]), bool(fallen[0]))
            turns.append(Turn(index, outcome, standing, advice))
            score += option.reward
            if last not in (None, index):
                score -= option.switch_cost
            is_cut_short = rules.catastrophe.halted(standing) or rules.quits_at(standing.position)
            is_over = is_cut_short or option.rules.stops[outcome] or t + 1 == luck.trials
            if is_over or option.scores_each:
                score += float(option.capped(position, fallen)[0])
            if is_over:
                break
            state = self._state_after(t, state, Move(index, outcome))
            last = index
        return Game(rules.standing, turns, score, None)

    def follow(self, luck: Luck, moves: Sequence[int]) -> Game:
        """The game of someone who takes these options in turn. Any that come after its end are left out."""
        return self._play(luck, lambda t, advice, last: moves[t] if t < len(moves) else None)

    def play(self, luck: Luck) -> Game:
        """Its own game. Among options that tie it keeps to the last, or else takes the first."""

        def choose(t: int, advice: Advice, last: int | None) -> int:
            return last if last is not None and advice.is_best[last] else int(advice.is_best.argmax())

        return self._play(luck, choose)
