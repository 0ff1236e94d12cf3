"""The pages of runs, in the order of their tabs."""

from sodesk.drawing.scene import Scene
from sodesk.pages.page import Table
from sodesk.pages.runs.advice import AS_CERTAIN
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.bandit import BANDIT
from sodesk.pages.runs.histograms import endings_scene
from sodesk.pages.runs.notices import notices
from sodesk.pages.runs.outcome import OUTCOME, options_table
from sodesk.pages.runs.over_time import OVER_TIME
from sodesk.pages.runs.play import PLAY
from sodesk.pages.runs.policy import POLICY
from sodesk.pages.runs.preference_map import PREFERENCE_MAP
from sodesk.pages.runs.switching import SWITCHING, agents_verdict, evpi_sentence
from sodesk.pages.types import ItemKind
from sodesk.results.runs.run import analyse_run
from sodesk.scenario.models import Scenario


def _option_lines(table: Table) -> list[str]:
    lines = []
    for label, *cells in table.rows:
        parts = (f"{heading.lower()} {cell}" for heading, cell in zip(table.headings[1:], cells, strict=True))
        lines.append(f"{label}: {'; '.join(parts)}")
    return lines


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    """A line for each option, and then what switching or information is worth."""
    analysis = analyse_run(scenario, name)
    lines = _option_lines(options_table(analysis))
    if analysis.is_uncertain:
        lines.append(f"{AS_CERTAIN}:")
        lines += [f"  {line}" for line in _option_lines(options_table(analysis, as_certain=True))]
    if analysis.run.model.switching:
        lines += agents_verdict(analysis).splitlines()
    elif len(analysis.labels) > 1:
        lines.append(evpi_sentence(analysis, analysis.evpi))
    return lines


def thumbnail(scenario: Scenario, name: str) -> Scene:
    analysis = analyse_run(scenario, name)
    return endings_scene(name, analysis, position_axis(analysis))


KIND = ItemKind(
    [OUTCOME, OVER_TIME, PREFERENCE_MAP, SWITCHING, POLICY, PLAY, BANDIT], details, thumbnail, notices=notices
)
