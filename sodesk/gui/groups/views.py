"""The views of a group's pages."""

from typing import TypeVar

from PySide6.QtWidgets import QWidget

from sodesk.gui.widgets.inputs import Choice, Toggle
from sodesk.gui.widgets.layout import button, column, primary, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.beliefs.fair import OUTCOMES
from sodesk.pages.groups import alike, fair, helped, new_member, pooled
from sodesk.pages.groups.pictures import is_ranked
from sodesk.pages.groups.shared import GroupPage, MemberSettings, OutcomeSettings
from sodesk.pages.page import Page
from sodesk.pages.settings import Settings
from sodesk.scenario.groups.edits import belief_like

S = TypeVar("S", bound=OutcomeSettings)


class _GroupView(PageView[S, GroupPage]):
    """One picture with its legend, and the choice of the outcome."""

    def __init__(self, workspace: Workspace, title: str) -> None:
        super().__init__(workspace)
        self._title = title
        self.canvas = self.add_canvas(title)
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self.outcome = Choice("Outcome", lambda i: self.document.adjust(outcome=self.outcome.itemText(i)))
        self._parts = column((self.canvas, 1), self.legend)
        self._settings = column(row("Outcome", (self.outcome, 1)))
        self.setLayout(self._parts)
        self.controls.setLayout(self._settings)

    def _add_below(self, widget: QWidget) -> None:
        self._parts.addWidget(widget)

    def show_page(self, page: GroupPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.legend.setText(page.pictures[self._title].scene.legend)
        self.outcome.show_options(page.analysis.outcomes, page.outcome)


class _ForestView(_GroupView[MemberSettings]):
    """A click on a row marks its member."""

    def __init__(self, workspace: Workspace, title: str) -> None:
        super().__init__(workspace, title)
        self.ranked = Toggle("Sort by estimate", lambda on: self.document.adjust(ranked=on))
        self._settings.addWidget(self.ranked)
        self.canvas.pointed.connect(self._mark)

    def show_controls(self) -> None:
        members = self.document.scenario.groups[self.document.name].members
        self.ranked.setChecked(is_ranked(self.settings, len(members)))

    def _mark(self, x: float, y: float) -> None:
        if self.shown and 0 <= -y < len(self.shown.rows):
            self.document.adjust(member=self.shown.rows[int(-y)])


class AlikeView(_ForestView):
    TYPE = alike.ALIKE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, alike.PICTURE)


class HelpedView(_ForestView):
    TYPE = helped.HELPED

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, helped.PICTURE)
        self.table = self.add_grid(helped.TABLE, 8, wide_first=True)
        self._add_below(tools(Section("Each member in figures", self.table)))


class PooledView(_GroupView[OutcomeSettings]):
    TYPE = pooled.POOLED

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, pooled.PICTURE)
        self._add_below(self.add_grid(pooled.TABLE, 6))


class FairView(PageView[Settings, Page]):
    TYPE = fair.FAIR

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        remarks = (self.add_remark("pooling"), self.add_remark("outcome"))
        why = self.add_remark("why", text_label(soft=True))
        self.setLayout(column((self.add_canvas(OUTCOMES), 1), *remarks, why))


class NewMemberView(_GroupView[OutcomeSettings]):
    TYPE = new_member.NEW_MEMBER

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, new_member.PICTURE)
        self.make = primary(
            button("A new one like these", self._make, "Make a belief that starts from this prior")
        )
        self._add_below(tools(row(self.make, None)))

    def _make(self) -> None:
        if self.shown:
            prior = self.shown.analysis.posterior.new_prior()
            self.document.create(
                "beliefs", lambda scenario: belief_like(scenario, self.document.name, *prior)
            )
