"""The pages of beliefs, in the order of their tabs."""

from sodesk.drawing.scene import Scene
from sodesk.pages.beliefs.calculus import CALCULUS
from sodesk.pages.beliefs.compare.page import COMPARE
from sodesk.pages.beliefs.estimate import ESTIMATE
from sodesk.pages.beliefs.estimators import ESTIMATORS
from sodesk.pages.beliefs.fair import FAIR
from sodesk.pages.beliefs.hidden_die import HIDDEN_DIE
from sodesk.pages.beliefs.how_many import HOW_MANY
from sodesk.pages.beliefs.pictures.density import belief_scene
from sodesk.pages.beliefs.predict import PREDICT
from sodesk.pages.beliefs.prior import PRIOR
from sodesk.pages.beliefs.priors import PRIORS
from sodesk.pages.beliefs.rivals.page import RIVALS
from sodesk.pages.beliefs.sentences import details
from sodesk.pages.beliefs.timeline import TIMELINE
from sodesk.pages.types import ItemKind
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.scenario.models import Scenario


def thumbnail(scenario: Scenario, name: str) -> Scene:
    return belief_scene(name, analyse_belief(scenario, name))


KIND = ItemKind(
    [
        ESTIMATE,
        PRIOR,
        FAIR,
        COMPARE,
        TIMELINE,
        PREDICT,
        PRIORS,
        HOW_MANY,
        HIDDEN_DIE,
        CALCULUS,
        ESTIMATORS,
        RIVALS,
    ],
    details,
    thumbnail,
)
