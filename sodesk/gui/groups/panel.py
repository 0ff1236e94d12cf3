"""A group's settings: its members, and the outcomes that they share."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt

from sodesk.core.numbers import Floats
from sodesk.gui.groups.workspace import marked_member
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import MenuButton
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario import edits, items
from sodesk.scenario.faults import Fault
from sodesk.scenario.groups import edits as group_edits
from sodesk.scenario.groups.compile import compile_group
from sodesk.scenario.models import Scenario

_MOST_OFFERED = 30
"""Beliefs that the menu lists one by one."""


class _Seen(NamedTuple):
    """Numbers of trials, as texts."""

    by_member: dict[str, str]
    by_outcome: dict[str, str]
    is_at_fault: bool = False


def _seen_in(scenario: Scenario, name: str) -> _Seen:
    try:
        group = compile_group(scenario, name)
    except Fault:
        return _Seen({}, {}, is_at_fault=True)

    def texts(names: Sequence[str], counts: Floats) -> dict[str, str]:
        return {each: f"{count:,.0f}" for each, count in zip(names, counts.tolist(), strict=True)}

    return _Seen(
        texts(group.members, group.counts.sum(axis=1)), texts(group.outcomes, group.counts.sum(axis=0))
    )


class GroupPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._counter = Worker(self)
        self._seen = _Seen({}, {})
        self._counted: tuple[str, str] | None = None
        """The document's token and the name of the group that `_seen` is about."""
        self.members = Grid("Members", 7, wide_first=True)
        self.members.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a series differs at its ends
        self.members.chosen.connect(lambda index: self.document.adjust(member=self._members[index]))
        self.members.edited.connect(self._rename_member)
        self.add = MenuButton("Add", self._offers)
        self.add.setAccessibleName("Add a member")
        self.remove = button(
            "Remove", self._remove, "Take the selected member out of the group. Its belief stays"
        )
        self.visit = button("Open", self._visit, "Go to the selected member's own pages")
        self.outcomes = Grid("Outcomes", 6, wide_first=True)
        self.outcomes.edited.connect(self._rename_outcome)
        self.add_outcome = button("Add outcome", self._add_outcome, "Give every member one more outcome")
        self._members_section = Section(
            "Members", self.members, row(self.add, self.remove, self.visit), is_open=True
        )
        self._outcomes_section = Section("Outcomes", self.outcomes, row(self.add_outcome, None))
        self.lay_out(workspace.controls, self._members_section, self._outcomes_section)

    @property
    def _members(self) -> tuple[str, ...]:
        return self.document.scenario.groups[self.document.name].members

    def refresh(self) -> None:
        """The names are always the document's, since they are edited by their rows. Only the counts may lag."""
        super().refresh()
        document = self.document
        if self._counted != (document.token, document.name):
            self._counted = (document.token, document.name)
            self._seen = _Seen({}, {})
        if not self._counter.request(partial(_seen_in, document.scenario, document.name), self._take):
            self._show_tables()

    def _take(self, outcome: Future[_Seen]) -> None:
        self._seen = outcome.result()
        if self.document.section == "groups":  # or another item has been selected meanwhile
            self._show_tables()

    def _show_tables(self) -> None:
        document = self.document
        members = self._members
        self._members_section.set_title(f"Members ({len(members):,})")
        rows = [(member, self._seen.by_member.get(member, "")) for member in members]
        self.members.show_rows(["Member", "Trials"], rows, editable=[0])
        marked = marked_member(document)
        if marked is not None and self.members.currentRow() != members.index(marked):
            self.members.show_current(members.index(marked))
        self.remove.setEnabled(marked is not None)
        self.visit.setEnabled(marked in document.scenario.beliefs)
        first = document.scenario.beliefs.get(members[0]) if members else None
        shared = first.outcomes if first and not self._seen.is_at_fault else ()
        outcomes = [(outcome, self._seen.by_outcome.get(outcome, "")) for outcome in shared]
        self._outcomes_section.setVisible(bool(outcomes))
        self.outcomes.show_rows(["Outcome", "Seen"], outcomes, editable=[0], coloured=True)

    def _offers(self) -> Iterator[tuple[str, Callable[[], object]]]:
        others = group_edits.candidates(self.document.scenario, self.document.name)
        yield "A new member", self._add_new
        if len(others) > 1:
            yield f"All {len(others):,} beliefs with these outcomes", partial(self._add, others)
        for other in others[-_MOST_OFFERED:]:
            yield other, partial(self._add, [other])

    def _add(self, members: list[str]) -> None:
        if self.document.edit("add to the group", group_edits.add_members(self.document.name, members)):
            self.document.adjust(member=members[-1])

    def _add_new(self) -> None:
        document = self.document
        if document.edit(
            "add a member", lambda: group_edits.add_new_member(document.scenario, document.name)
        ):
            document.adjust(member=self._members[-1])

    def _remove(self) -> None:
        index = self.members.currentRow()
        self.document.edit(
            f"remove {self._members[index]}", group_edits.remove_member(self.document.name, index)
        )

    def _visit(self) -> None:
        self.document.select(f"beliefs.{marked_member(self.document)}")

    def _rename_member(self, index: int, column: int, new: str) -> None:
        """One that names no belief is pointed at another."""
        document = self.document
        old = self._members[index]
        if old in document.scenario.beliefs:
            document.edit(f"rename {old}", lambda: items.rename(document.scenario, "beliefs", old, new))
        else:
            document.edit("change a member", [edits.put((*document.path, "members", index), new)])
        document.adjust(member=self._members[index])

    def _rename_outcome(self, index: int, column: int, new: str) -> None:
        document = self.document
        document.edit(
            "rename an outcome",
            lambda: group_edits.rename_outcome(document.scenario, document.name, index, new),
        )

    def _add_outcome(self) -> None:
        document = self.document
        document.edit("add an outcome", lambda: group_edits.add_outcome(document.scenario, document.name))
