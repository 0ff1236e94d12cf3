"""The pages of trees, in the order of their tabs."""

from sodesk.pages.trees.fold_back import FOLD_BACK
from sodesk.pages.trees.policy import POLICY
from sodesk.pages.trees.sensitivity.page import SENSITIVITY
from sodesk.pages.trees.tree import TREE, thumbnail
from sodesk.pages.trees.verdict import details
from sodesk.pages.types import ItemKind

KIND = ItemKind(pages=[TREE, FOLD_BACK, POLICY, SENSITIVITY], details=details, thumbnail=thumbnail)
