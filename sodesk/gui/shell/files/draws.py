"""Turn the random draws of a SilverDecisions file into amounts, as one undo step."""

from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault
from sodesk.words import counted

_CONVERTED = ("variables", "amounts", "trees")


def _edits(document: Document) -> list[Edit]:
    """Its notes, which list the saved draws that were used, are replaced only if they are as they came."""
    opened = document.source.scenario
    now = document.committed
    if any(now.section(key) != opened.section(key) for key in _CONVERTED):
        raise Fault(
            (),
            "its trees or variables have been edited; undo that or open the file again, and then turn its draws into amounts",
        )
    keys = (*_CONVERTED, "notes") if now.notes == opened.notes else _CONVERTED
    return [put((key,), getattr(document.source.with_amounts, key) or None) for key in keys]


def has_draws(document: Document) -> bool:
    converted = document.source.with_amounts
    return converted is not None and not converted.amounts.keys() <= document.committed.amounts.keys()


def turn_draws_into_amounts(document: Document) -> None:
    if document.edit("turn random draws into amounts", lambda: _edits(document), document.view.selected):
        made = counted(len(document.committed.amounts), "amount")
        document.refused.emit(
            f"Made {made}. The figures are now means over all that can be drawn, and not those of one draw."
        )
