"""Choose the utility of a run, an option or a tree."""

from collections.abc import Callable

from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Path
from sodesk.scenario.utilities import edits as utility_edits

_NEW = object()


def add_utility_choice(
    form: Form, document: Document, path: Callable[[], Path], without: str | Callable[[], str]
) -> None:
    """`without` is what choosing none means."""

    def choose(value: object) -> list[Edit]:
        name, edits = utility_edits.create(document.scenario) if value is _NEW else (value, [])
        return [*edits, put((*path(), "utility"), name)]

    def options() -> dict[object, str]:
        none = without() if callable(without) else without
        return {None: none, **{name: name for name in document.scenario.utilities}, _NEW: "make a new one"}

    form.choice(
        "Utility",
        "utility",
        options,
        "What each final total is really worth to you: your attitude to risk, or a point of ruin",
        choose,
    )
