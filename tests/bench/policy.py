"""The best policy against backward induction in NumPy, and the cusp's surface."""

import math
from functools import cache

import numpy as np

import sodesk
from sodesk.scenario.runs.compile import compile_run
from tests.bench import FRAME, Row, drag, forget_run_tables, median_time, python, slide

COST = 0.1


def two_coins(trials):
    coin = {"outcomes": ["win", "lose"], "values": [1, -1]}
    bank = {"upper": "50 + 0.2 * x", "lower": "0.2 * x - 50", "fall_at": -15, "recover_at": 15}
    options = [{"label": name, "belief": name} for name in "ab"]
    run = {"trials": trials, "utility": "bank", "switch_cost": COST, "options": options}
    return {"format": 1, "beliefs": {"a": coin, "b": coin}, "utilities": {"bank": bank}, "runs": {"r": run}}


def ours(trials):
    forget_run_tables()
    return compile_run(sodesk.from_dict(two_coins(trials)), "r").switching().value


def recursion(trials):
    """Written for this one problem. Both last options share a state's entry."""

    @cache
    def values(a_wins, a_losses, b_wins, b_losses, fallen):
        """Of playing a and of playing b."""
        x = a_wins - a_losses + b_wins - b_losses
        up = fallen and x + 1 < 15
        down = fallen or x - 1 <= -15
        p = (a_wins + 1) / (a_wins + a_losses + 2)
        q = (b_wins + 1) / (b_wins + b_losses + 2)
        if a_wins + a_losses + b_wins + b_losses == trials - 1:
            win = 0.2 * (x + 1) + (-50 if up else 50)
            loss = 0.2 * (x - 1) + (-50 if down else 50)
            return p * win + (1 - p) * loss, q * win + (1 - q) * loss
        stay, switch = values(a_wins + 1, a_losses, b_wins, b_losses, up)
        with_a = p * max(stay, switch - COST)
        stay, switch = values(a_wins, a_losses + 1, b_wins, b_losses, down)
        with_a += (1 - p) * max(stay, switch - COST)
        switch, stay = values(a_wins, a_losses, b_wins + 1, b_losses, up)
        with_b = q * max(stay, switch - COST)
        switch, stay = values(a_wins, a_losses, b_wins, b_losses + 1, down)
        return with_a, with_b + (1 - q) * max(stay, switch - COST)

    return max(values(0, 0, 0, 0, False))


def induction(trials):
    """Written for this one problem. A block holds the states with so many plays of each coin.

    Its array is by [last coin, fallen, wins of a, wins of b].
    """
    wins = np.arange(trials + 1)
    totals = np.add.outer(wins, wins)
    chances = [(wins[: n + 1] + 1) / (n + 2) for n in range(trials)]

    def on_arrival(block, played):
        """From the values by the surface that one is on, to those by the surface that one comes from."""
        x = 2 * totals[: block.shape[2], : block.shape[3]] - played
        np.copyto(block[:, 0], block[:, 1], where=x <= -15)
        np.copyto(block[:, 1], block[:, 0], where=x >= 15)
        return block

    ends = np.array([50, -50])[:, None, None] + np.zeros((2, 1, 1, 1))
    later = [on_arrival(ends + 0.2 * (2 * totals[: n + 1, : trials - n + 1] - trials), trials) for n in wins]
    for played in reversed(range(trials)):
        blocks = []
        for n in range(played + 1):
            after_a = later[n + 1][0]
            after_b = later[n][1]
            worths = np.empty((2, 2, n + 1, played - n + 1))
            worths[0] = after_a[:, :-1] + chances[n][:, None] * (after_a[:, 1:] - after_a[:, :-1])
            worths[1] = after_b[..., :-1] + chances[played - n] * (after_b[..., 1:] - after_b[..., :-1])
            blocks.append(on_arrival(np.maximum(worths, worths[::-1] - COST), played))
        later = blocks
    return later[0][:, 0].max()


def rows(user):
    what = "The policy for two uncertain coins, a two-way catastrophe and a switching cost"
    play = f"import sodesk; sodesk.evaluate(sodesk.from_dict({two_coins(100)})).page('runs.r', 'play')"
    megabytes = python(play).megabytes
    seconds = median_time(lambda _: ours(100), 3)
    yield Row(f"{what}, 100 trials", seconds, 1, note=f"{megabytes:.0f} MB when kept to play against")
    assert megabytes < 1000 or math.isnan(megabytes)

    assert math.isclose(ours(100), induction(100))
    theirs = median_time(lambda _: induction(100), 3)
    yield Row(
        "The same, beside a script",
        seconds,
        None,
        "backward induction in NumPy, for this problem alone",
        theirs,
        2,
    )
    answers = []
    theirs = median_time(lambda _: answers.append(recursion(70)), 1)
    assert math.isclose(ours(70), answers[0])
    yield Row(
        "The same, 70 trials", median_time(lambda _: ours(70), 5), None, "a memoised recursion", theirs, 30
    )

    user.open("the-fall")
    page = user.select("mood").page
    yield Row("Turn the cusp, with six runs on it", drag(user, page.surface, None, (2, 1)), FRAME)
    yield Row("Open the cusp's fold", slide(user, page.cusp.split, 40), FRAME)
