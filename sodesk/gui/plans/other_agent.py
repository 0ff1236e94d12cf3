"""The view on which another agent is watched."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker

from sodesk.gui.plans.candidates import Candidates
from sodesk.gui.widgets.inputs import MenuButton, Slider
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.other_agent import (
    GOAL,
    JOINT,
    NEXT_ACTION,
    OTHER_AGENT,
    THINKS,
    WATCHED,
    OtherAgentPage,
    OtherAgentSettings,
)
from sodesk.scenario.edits import moved, put
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.compile import compile_plan

_NOTCHES = 30
"""Of the slider, for each factor of ten."""
_LEAST_CARE = 0.001
_CARELESS = 0.1
"""Care times payoff at which an agent acts almost at random. With large payoffs, the slider reaches down to it."""
_MOST_CARE = 10


def _notch(care: float) -> int:
    return round(_NOTCHES * math.log10(care))


class OtherAgentView(PageView[OtherAgentSettings, OtherAgentPage]):
    TYPE = OTHER_AGENT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.goals = self.add_canvas(GOAL)
        self.next = self.add_canvas(NEXT_ACTION)
        self.seen = self.add_remark(WATCHED, text_label(soft=True))
        self.did = MenuButton("Record their action", self._moves)
        self.back = button("Take back", self._take_back, "Forget the last action watched")
        self.care = Slider("How careful they are", self._slide, lambda: document.commit("change their care"))
        self.care.setRange(_notch(_LEAST_CARE), _notch(_MOST_CARE))
        self.form = Form(document)
        self.form.field(
            "Care",
            "care",
            "At 0 they act at random. The higher it is, the more surely they take their best action.",
        )
        self.form.setFixedWidth(130)
        controls = row(self.did, self.back, "   Careless", (self.care, 1), "careful   ", self.form)
        self.thinks = self.add_canvas(THINKS)
        self.joint = self.add_grid(JOINT, most_rows=5, wide_first=True)
        self.candidates = Candidates(document)
        pictures = row(
            (column((self.thinks, 1), (self.goals, 1)), 3), (column((self.next, 1), self.joint), 2)
        )
        self.setLayout(column((pictures, 1), self.seen, controls))
        self.controls.setLayout(column(Section("What they may think", self.candidates, is_open=True)))

    def show_controls(self) -> None:
        self.form.refresh()
        self.candidates.refresh()
        self.back.setEnabled(bool(self.document.scenario.plans[self.document.name].watched))

    def show_page(self, page: OtherAgentPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.did.setEnabled(page.may_act)
        least = min(_LEAST_CARE, _CARELESS / (page.largest_payoff or 1))
        with QSignalBlocker(self.care):
            self.care.setMinimum(_notch(least))
        self.care.show_value(_notch(max(page.care, least)))

    def _slide(self, notch: int) -> None:
        document = self.document
        care = float(f"{10 ** (notch / _NOTCHES):.2g}")
        document.preview([moved(document.committed, (*document.path, "care"), care)])

    def _take_back(self) -> None:
        document = self.document
        earlier = document.scenario.plans[document.name].watched[:-1]
        document.edit("take back an action", [put((*document.path, "watched"), earlier or None)])

    def _watch(self, action: str, outcome: str) -> None:
        document = self.document
        document.edit("watch an action", plan_edits.watch(document.scenario, document.name, action, outcome))

    def _moves(self) -> list[tuple[str, Callable[[], object]]]:
        """They come from the scenario and not from the page, which may be an action behind."""
        plan = compile_plan(self.document.scenario, self.document.name)
        if len(plan.watched) == plan.world.horizon:
            return []
        return [
            (action.ending(effect), partial(self._watch, action.name, effect.label))
            for action in plan.world.domain.possible(plan.world.after(plan.watched))
            for effect in action.effects
        ]
