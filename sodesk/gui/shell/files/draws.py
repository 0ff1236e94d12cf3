"""Turn the random draws of a SilverDecisions file into amounts, as one undo step."""

from functools import partial

from sodesk.gui.workspace.document import Document
from sodesk.scenario.amounts import draws
from sodesk.words import counted


def has_draws(document: Document) -> bool:
    return document.source.draws is not None and draws.has_draws(document.source.draws, document.committed)


def turn_draws_into_amounts(document: Document) -> None:
    assert document.source.draws
    before = document.committed
    edits = partial(draws.turn_into_amounts, document.source.draws, before)
    if document.edit("turn random draws into amounts", edits, document.view.selected):
        made = counted(len(document.committed.amounts) - len(before.amounts), "amount")
        document.refused.emit(
            f"Made {made}. The figures are now means over all that can be drawn, and not those of one draw."
        )
