"""A run's part of the JSON."""

from functools import partial
from itertools import compress

from sodesk.core.numbers import Estimate
from sodesk.results.figures import Figures, NoFigure
from sodesk.results.runs.run import Ending, analyse_run
from sodesk.scenario.models import Scenario


def _ending_figures(ending: Ending) -> Figures:
    return {
        "mean": ending.mean,
        "sd": ending.sd,
        "utility": ending.utility,
        "p_lower": ending.p_lower,
        "p_quit": ending.p_quit,
        "trials_played": ending.trials_played,
    }


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    """A run has no figure that depends on the sample sizes in `trials`."""
    analysis = analyse_run(scenario, name)
    labels = analysis.labels

    def udp(option: int) -> Figures:
        return _ending_figures(analysis.udp[option])

    def ndp(option: int) -> Figures:
        return _ending_figures(analysis.ndp[option])

    def switching() -> Estimate:
        if not analysis.run.model.switching:
            raise NoFigure("switching is not asked for")
        return analysis.switching()

    def next_options() -> list[str]:
        switching()
        if analysis.rules.is_over:
            return []
        return list(compress(labels, analysis.run.switching().first_moves))

    return {
        "options": {
            label: {"udp": partial(udp, i), "ndp": partial(ndp, i)} for i, label in enumerate(labels)
        },
        "best": {
            "udp": lambda: [labels[i] for i in analysis.best],
            "ndp": lambda: [labels[i] for i in analysis.first_order_best],
        },
        "evpi": lambda: analysis.evpi,
        "switching": switching,
        "next": next_options,
    }
