"""Duplicate, group or delete the items that are selected in the list, as one undo step."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from sodesk.gui.shell.outline import Outline
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario import items
from sodesk.scenario.edits import free_name
from sodesk.scenario.groups import edits as group_edits
from sodesk.scenario.references import ItemPath
from sodesk.words import counted

_MOST_NAMED = 5


def _subject(chosen: Sequence[ItemPath]) -> str:
    return chosen[0][1] if len(chosen) == 1 else counted(len(chosen), "item")


def _still_needed(chosen: Sequence[ItemPath], users: list[str]) -> str:
    named = ", ".join(f"“{name}”" for name in users[:_MOST_NAMED])
    if len(users) > _MOST_NAMED:
        named += f" and {len(users) - _MOST_NAMED:,} more"
    if len(chosen) == 1:
        return f"“{chosen[0][1]}” was in use by {named}. Undo brings it back."
    return f"Some of the deleted items were in use by {named}. Undo brings them back."


class ItemCommands:
    def __init__(self, document: Document, outline: Outline, say: Callable[[str], None]) -> None:
        self._document = document
        self._outline = outline
        self._say = say
        self._worker = Worker(document)

    def duplicate(self) -> None:
        """The copy of the item on show takes its place, on the same page, and all the copies are selected."""
        document = self._document
        chosen = self._outline.chosen()
        copies = items.duplicate(document.committed, chosen)
        addresses = {item: f"{item[0]}.{name}" for item, name in copies.names.items()}
        shown = document.path if document.path in addresses else chosen[0]
        settings = document.view.items.get(".".join(shown), {})
        if document.edit(f"duplicate {_subject(chosen)}", copies.edits, addresses[shown]):
            document.view = document.view.with_settings(**settings)
            document.changed.emit(False)
            self._outline.highlight(list(addresses.values()))

    def _chosen_beliefs(self) -> list[str]:
        return [name for section, name in self._outline.chosen() if section == "beliefs"]

    def can_group(self) -> bool:
        return len(self._chosen_beliefs()) > 1

    def group(self) -> None:
        scenario = self._document.committed
        name = free_name("group", scenario.groups)
        members = self._chosen_beliefs()
        self._document.edit(
            f"add {name}", lambda: group_edits.create(scenario, name, members), f"groups.{name}"
        )

    def delete(self) -> None:
        document = self._document
        scenario = document.committed
        chosen = self._outline.chosen()
        document.edit(
            f"delete {_subject(chosen)}", items.delete(scenario, chosen), self._nearest_kept(chosen)
        )
        after = document.committed

        def warn(users: Future[list[str]]) -> None:
            if users.result() and document.committed is after:
                self._say(_still_needed(chosen, users.result()))

        self._worker.request(partial(items.left_wanting, scenario, chosen), warn)

    def _nearest_kept(self, chosen: Sequence[ItemPath]) -> str:
        """The address of the next of its kind after the first that goes, or of the last before it, or of the overview."""
        section, first = chosen[0]
        gone = set(chosen)
        names = list(self._document.committed.section(section))
        place = names.index(first)
        nearest_first = [*names[place:], *reversed(names[:place])]
        return next((f"{section}.{name}" for name in nearest_first if (section, name) not in gone), "")
