"""The pictures of a belief over time, of the next trials, and of the two estimators."""

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, SOLID, Area, Backdrop, Bars, Curve, Dots, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Scene, round_up, rounded_range
from sodesk.results.beliefs import estimators
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.results.beliefs.history import Forecast, History
from sodesk.scenario.cache import by_identity


def along(trials: Floats | float, log: bool) -> Floats:
    """Where a number of trials lies on the timeline. On a logarithmic one, 0 stands a little before 1."""
    return np.log10(np.maximum(trials, 0.5)) if log else np.asarray(trials)


@by_identity(4)
def _bands(history: History, analysis: BeliefAnalysis, log: bool) -> tuple[Backdrop, Axis, Axis]:
    x, marks = along(history.trials, log), list[Mark]()
    # The first few trials' wide band need not fit, where it would flatten all the rest.
    later = history.bands[x >= x[0] + 0.1 * (x[-1] - x[0])]
    truths = [] if analysis.truth is None else analysis.truth[history.shown].tolist()
    low, high = rounded_range(min([later.min(), *truths]), max([later.max(), *truths]))
    low, high = (0, 1) if high - low > 0.5 else (max(low, 0), min(high, 1))
    y = Axis(low, high, "probability, with its 95% band")
    for column, i in enumerate(history.shown):
        band, colour = history.bands[:, column], analysis.colours[i]
        marks += [
            Area(np.append(x, x[::-1]), np.append(band[:, 0], band[::-1, 1]), colour, 0.1),
            *(
                Curve(x, edge, colour, 1, opacity=0.45, key=f"{analysis.outcomes[i]}, {level}")
                for edge, level in zip(band.T, ("2.5%", "97.5%"), strict=True)
            ),
            Curve(x, history.means[:, i], colour, key=analysis.outcomes[i]),
            Label(
                x[-1],
                history.means[-1, i],
                analysis.outcomes[i],
                colour,
                (0, 0.5),
                (5, 0),
                bold=True,
                width=62,
            ),
        ]
        marks += [Curve([x[0], x[-1]], [truths[column]] * 2, colour, 1.2, DASHED)] if truths else []
    return Backdrop(marks), Axis(x[0], max(x[-1], x[0] + 1), "observations", whole=True, log=log), y


def timeline_scene(
    subject: str, history: History, analysis: BeliefAnalysis, trials: float, log: bool
) -> Scene:
    bands, x, y = _bands(history, analysis, log)
    now = float(along(trials, log))
    cursor = [Curve([now] * 2, [y.low, y.high], "ink", 1, key="now"), Handle(now, y.high, key="now")]
    return Scene(f"{subject} {log}", [bands, *cursor], x, y, (10, 14, 70, 0))


def forecast_scene(subject: str, forecast: Forecast) -> Scene:
    ours, theirs, colour = (
        forecast.second_order,
        forecast.first_order,
        forecast.analysis.colours[forecast.outcome],
    )
    ends = np.array([forecast.central(chances, 1e-4) for chances in (ours, theirs)])
    low, high = (0, forecast.trials) if forecast.trials <= 50 else (ends.min(), ends.max())
    k = np.arange(low, high + 1)
    top = round_up(1.12 * max(ours.max(), theirs.max()), (1, 1.5, 2, 3, 5, 7, 10))
    beside = int(np.clip(forecast.central(ours, 0.05)[int(theirs.argmax() < (low + high) / 2)], low, high))
    marks: list[Mark] = [
        Bars(k * 1.0, ours[k], 1.0, colour, key="with doubt"),
        Curve(k * 1.0, theirs[k], "ink", 1.5, DASHED, key="first order"),
        *([Dots(k * 1.0, theirs[k], "ink", 3, key="first order")] if len(k) < 70 else []),
        Label(
            float(theirs.argmax()),
            theirs.max(),
            "if the odds were certain (first order)",
            "ink",
            (0.5, 1),
            (0, -7),
            backed=True,
        ),
        Label(
            beside,
            ours[beside],
            "with your doubt",
            colour,
            (float(beside < theirs.argmax()), 1),
            (0, -7),
            bold=True,
            backed=True,
        ),
    ]

    def read_off(x: float, y: float) -> str:
        i = round(x)
        return (
            f"{i:,} times: {words.percent(ours[i])}\nfirst order: {words.percent(theirs[i])}"
            if low <= i <= high
            else ""
        )

    title = (
        f"times {words.named(forecast.analysis.outcomes[forecast.outcome])} in the next {forecast.trials:,}"
    )
    return Scene(
        f"{subject} {forecast.trials}",
        marks,
        Axis(low - 0.5, high + 0.5, title, whole=True),
        Axis(0, top, "probability"),
        read_off=read_off,
    )


def estimators_scene(n: int, seed: int | None) -> Scene:
    """The paper's figure 4. With a seed, its simulations are laid over the exact curves."""

    def with_gap(distances: Floats) -> Floats:
        return np.vstack([distances, distances[0] - distances[1]])

    exact = with_gap(estimators.exact(n))
    m, marks = np.arange(exact.shape[1]) * 1.0, list[Mark]()
    for i, (name, at) in enumerate((("k/m", 4), ("(k+1)/(m+n)", 40), ("how much nearer", 60))):
        colour = (4, 0, "soft")[i]
        marks.append(Curve(m, exact[i], colour, 2, SOLID if i else DASHED, key=name))
        marks += (
            []
            if seed is None
            else [Dots(m, with_gap(estimators.simulated(n, seed))[i], colour, 2.5, key=name)]
        )
        marks.append(
            Label(
                at,
                exact[i, at],
                name,
                colour,
                (0.5, 0) if i == 1 else (0, 1),
                (4, 12) if i == 1 else (6, -5),
                bold=True,
            )
        )

    def read_off(x: float, y: float) -> str:
        i = round(x)
        return (
            f"m = {i}\nk/m is off by {exact[0, i]:.4f}\n(k+1)/(m+n) by {exact[1, i]:.4f}"
            if 0 <= i < len(m)
            else ""
        )

    y = Axis(*rounded_range(min(0, exact.min()), exact.max()), "mean distance from the real probability")
    return Scene("estimators", marks, Axis(0, m[-1], "trials, m", whole=True), y, read_off=read_off)
