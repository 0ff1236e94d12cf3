"""What is said of chance nodes that are one event."""

from collections.abc import Mapping
from typing import NamedTuple

from sodesk import words
from sodesk.scenario.trees.copies import copies_in, group_name
from sodesk.scenario.trees.edits import CHANCE, Place
from sodesk.scenario.trees.events.edits import link_again, linkable, same_event
from sodesk.scenario.trees.names import node_name
from sodesk.scenario.variables.formulas import variables_of

TURNED_ROUND = (
    "A test hints at this event, so it is now drawn first, hidden, with the test's probabilities given each outcome."
    " “As the decider sees it” shows the tree as it was."
)
_MOST_OFFERS = 40
"""In the menu of nodes to link to, nearest the root first."""


class Links(NamedTuple):
    """How a chance node is linked to others, and how it could be. At most one field is set."""

    text: str = ""
    can_link_again: bool = False
    offers: Mapping[str, str] = {}
    """The nodes that it could be linked to, each with its text."""


def _link_text(place: Place) -> str:
    """How the selected node is linked to others. It is empty if it is not."""
    copies = copies_in(place.tree, variables_of(place.scenario))
    others = len(place.copies) - 1
    tested = len(same_event(place)) - len(place.copies)
    sentences = []
    if others:
        mark = group_name(copies.numbers[place.key])
        sentences.append(
            f"The same event as {words.counted(others, 'other node')}, marked {mark}. They share their probabilities."
        )
    if tested > 0:
        sentences.append(
            f"By Bayes' rule it is {'also ' if others else ''}the event of {words.counted(tested, 'node')}"
            " with other probabilities."
        )
    return " ".join(sentences)


def _offer_text(place: Place, key: str) -> str:
    """Another node, with the probabilities that a link to it would bring."""
    probabilities = words.listed(f"{branch.label} {branch.p}" for branch in place.tree.nodes[key].branches)
    return f"{node_name(place.tree, key)}: {probabilities}"


def links_of(place: Place) -> Links:
    if place.node is None or place.node.key != CHANCE:
        return Links()
    if text := _link_text(place):
        return Links(text)
    if link_again(place):
        return Links(can_link_again=True)
    return Links(offers={key: _offer_text(place, key) for key in linkable(place)[:_MOST_OFFERS]})


def shared_edit_text(place: Place) -> str:
    """Said after a probability is typed on this branch. It is empty if no other node changes."""
    others = len(place.followers) - 1
    if not others:
        return ""
    return f"The probability changed at {words.counted(others, 'linked node')} too. For one alone, undo and unlink it."
