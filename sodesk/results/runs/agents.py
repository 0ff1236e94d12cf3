"""What each kind of agent can expect from a run."""

from contextlib import suppress
from dataclasses import dataclass

from sodesk.core.cache import by_identity
from sodesk.core.numbers import Estimate, TooBigError
from sodesk.results.figures import NoFigure
from sodesk.results.runs.run import RunAnalysis


@dataclass
class Agents:
    """Expected utilities, and the gaps between them. A figure that cannot be computed is None."""

    committed: Estimate
    """Of the agent who must keep to one option."""
    first_order: Estimate | None
    """Of one who commits on the first-order answer, at worst. None if that answer chooses rightly."""
    switching: Estimate | None = None
    """Of one who may switch after each trial."""
    cost_of_committing: Estimate | None = None
    why_no_switching: str = ""
    """The message of the exception that stood in the way of those two."""
    informed: Estimate | None = None
    """Of one who learns the true probabilities, and then commits."""
    evpi: Estimate | None = None


@by_identity(16)
def agents_of(analysis: RunAnalysis) -> Agents:
    agents = Agents(analysis.best_utility, analysis.first_order_worst)
    try:
        agents.switching = analysis.switching()
        agents.cost_of_committing = analysis.cost_of_committing()
    except (NoFigure, TooBigError) as error:
        agents.why_no_switching = str(error)
    with suppress(TooBigError):
        agents.evpi = analysis.evpi
        agents.informed = analysis.evpi + agents.committed
    return agents
