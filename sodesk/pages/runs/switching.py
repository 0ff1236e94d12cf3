"""The page "Living with it": the price of not being free to switch."""

from functools import partial

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.page import Page, Picture
from sodesk.pages.precision import as_sentence
from sodesk.pages.runs.options import named_options
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.runs.agents import Agents, agents_of
from sodesk.results.runs.run import RunAnalysis, analyse_run
from sodesk.scenario.models import Scenario

AGENTS_PICTURE = "What each agent can expect"
_COMMITS = "must commit"


def evpi_sentence(evpi: Estimate) -> str:
    return f"Knowing the real odds first is worth {words.figure(evpi)}."


def agents_verdict(analysis: RunAnalysis) -> str:
    agents = agents_of(analysis)
    best = named_options(analysis, analysis.best)
    sentences = [f"Committing to {best} is worth {words.figure(agents.committed)}."]
    if agents.cost_of_committing is None:
        sentences.append(as_sentence(agents.why_no_switching))
    else:
        cost = words.figure(agents.cost_of_committing)
        sentences.append(f"Living with that decision, and not being free to switch, costs {cost}.")
    if agents.evpi is not None:
        sentences.append(evpi_sentence(agents.evpi))
    return " ".join(sentences)


def _scene(subject: str, agents: Agents) -> Scene:
    utilities: dict[str, Estimate | None] = {}
    if agents.first_order is not None:
        utilities["commits on the first-order answer, at worst"] = agents.first_order
    utilities[_COMMITS] = agents.committed
    utilities["may switch after each trial"] = agents.switching
    utilities["learns the real odds, then commits"] = agents.informed
    base = agents.committed.value
    bars = []
    for i, (conduct, utility) in enumerate(utilities.items()):
        name = f"An agent who {conduct}"
        if utility is None:
            bars.append(Bar(name, "not computed", base, None, "soft"))
        else:
            bars.append(
                Bar(name, words.figure(utility), base, utility.value, "ink" if conduct == _COMMITS else i)
            )
    return bars_scene(subject, bars, "expected utility", base)


def make(scenario: Scenario, name: str, settings: Settings) -> Page:
    analysis = analyse_run(scenario, name)
    agents = agents_of(analysis)
    figures = {
        "the worth of committing": agents.committed,
        "the cost of not switching": agents.cost_of_committing,
        "EVPI": agents.evpi,
    }
    return Page(
        verdict=agents_verdict(analysis),
        figures={what: figure for what, figure in figures.items() if figure is not None},
        pictures={AGENTS_PICTURE: Picture(partial(_scene, name, agents))},
    )


SWITCHING = PageType(
    "switching", "Living with it", Settings, make, about="The price of not being free to switch"
)
