"""The pages of trees, in the order of their tabs."""

from sodesk.pages.information.information import INFORMATION
from sodesk.pages.information.regions import REGIONS
from sodesk.pages.information.sample_size import SAMPLE_SIZE
from sodesk.pages.information.stopping import stopping_type
from sodesk.pages.trees.fold_back import FOLD_BACK
from sodesk.pages.trees.policy import POLICY
from sodesk.pages.trees.sensitivity.page import SENSITIVITY
from sodesk.pages.trees.tree import TREE, thumbnail
from sodesk.pages.trees.verdict import choice, details
from sodesk.pages.types import ItemKind
from sodesk.results.trees.tree import analysis_of

STOPPING = stopping_type(lambda tree: choice(analysis_of(tree)))

KIND = ItemKind(
    pages=[TREE, FOLD_BACK, POLICY, SENSITIVITY, INFORMATION, REGIONS, SAMPLE_SIZE, STOPPING],
    details=details,
    thumbnail=thumbnail,
)
