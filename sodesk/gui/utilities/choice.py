"""Choose the utility of a run, an option or a tree."""

from collections.abc import Callable
from typing import NamedTuple

from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.results.utilities.presets import new_utility
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.faults import Path
from sodesk.scenario.utilities import edits as utility_edits
from sodesk.scenario.utilities import shapes


class _New(NamedTuple):
    """Unlike a string, it cannot be taken for the name of a utility."""

    preset: str


_NEW: dict[object, str] = {
    _New(shapes.EXPONENTIAL): "new: cautious (risk tolerance)",
    _New(utility_edits.RUIN): "new: ruin at a threshold",
    _New(utility_edits.TWO_WAY): "new: catastrophe with recovery",
    _New(utility_edits.CUSP): "new: cusp, a curve that folds",
    _New(shapes.LINEAR): "new: neutral, to shape yourself",
}


def add_utility_choice(
    form: Form,
    document: Document,
    path: Callable[[], Path],
    without: str | Callable[[], str],
    prepare: Callable[[], list[Edit]] = list,
    restore: Callable[[], list[Edit]] = list,
) -> None:
    """`without` is what choosing none means.

    `prepare` gives the edits that the item needs before it can take a utility, and `restore` those for giving it up.
    """

    def choose(value: object) -> list[Edit]:
        edits = restore() if value is None else prepare()
        if isinstance(value, _New):
            return edits + new_utility(apply(document.scenario, edits), path(), value.preset)
        return [*edits, put((*path(), "utility"), value)]

    def options() -> dict[object, str]:
        none = without() if callable(without) else without
        return {None: none, **{name: name for name in document.scenario.utilities}, **_NEW}

    form.choice(
        "Utility",
        "utility",
        options,
        "What each final total is really worth to you: your attitude to risk, or a point of ruin or catastrophe",
        choose,
    )
