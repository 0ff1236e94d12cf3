"""The view of the best plan, on which it is also carried out."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QLayout

from sodesk.drawing.trees.drawing import LEAST_WIDTH
from sodesk.gui.plans.fitted import FittedView
from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.gui.widgets.inputs import Choice, MenuButton
from sodesk.gui.widgets.layout import button, column, holding, primary, row, text_label
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.plan import GOALS, HIDDEN, MOVES, PLAN, STATUS, TREE, PlanPage, PlanSettings
from sodesk.scenario.edits import Edit
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.compile import compile_plan

_Offers = list[tuple[str, Callable[[], object]]]
_NOW_PIXELS = 110
"""From the left edge, where the present stands once the past no longer fits."""


class PlanView(FittedView[PlanSettings, PlanPage]):
    """The menus do not wait for the page, so that an action can be ended while a large plan is worked out again."""

    TYPE = PLAN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tree = TreeCanvas(workspace, TREE)
        self.add_canvas(TREE, self.tree)
        self.moves = self.add_canvas(MOVES)
        self.goals = self.add_grid(GOALS, most_rows=4, wide_first=True)
        self.status = self.add_remark(STATUS, text_label(soft=True))
        self.hidden = self.add_canvas(HIDDEN)
        self.beside = Choice(
            "The picture beside the plan", lambda i: self.document.adjust(moves=bool(i) or None)
        )
        self._caption = text_label("What each first move may truly be worth", soft=True)
        side = holding(column(self._caption, self.beside, (self.hidden, 1), (self.moves, 1), self.goals))
        side.setMinimumWidth(220)
        self.setLayout(column((row((self.tree, 3), (side, 1)), 1), self.status, self._buttons()))
        self.setFocusProxy(self.tree)
        self._revealed: object = None
        self.fit_to(self.tree)

    def _buttons(self) -> QLayout:
        self.action = Choice("The action to start", lambda _: None)
        self.start = button(
            "Start",
            lambda: self._edit("start an action", plan_edits.start, self.action.currentText()),
            "Carry the plan out: start this action, and then record its outcome",
        )
        self.outcome = MenuButton("Record the outcome", self._outcomes)
        self.seen = MenuButton("Report a fact", self._facts)
        self.seen.setToolTip("Say what you can see. Once only one outcome fits the facts, it is recorded.")
        self.cancel = button(
            "Cancel",
            lambda: self._edit("take back the start", plan_edits.start, None),
            "The action was not started after all",
        )
        self.again = button(
            "Start over",
            lambda: self._edit("start over", plan_edits.start_over),
            "Go back to the start. The beliefs keep any observations that were added to them.",
        )
        self.copy = button("Copy as a tree", self._copy, "Add a decision tree with every choice from here on")
        self.controls.setLayout(row(self.copy))
        self._before = holding(row("Action", self.action, primary(self.start)))
        self._during = holding(row(primary(self.outcome), self.cancel))
        return row(self._before, self._during, self.seen, self.again, None, self.tree.tools)

    def show_controls(self) -> None:
        plan = self.document.scenario.plans[self.document.name]
        self._before.setVisible(not plan.started)
        self._during.setVisible(bool(plan.started))
        self.seen.setVisible(bool(plan.started or plan.hidden))
        self.again.setEnabled(bool(plan.history or plan.seen or plan.absent))
        self.copy.setVisible(not plan.hidden)
        self._caption.setVisible(not plan.hidden)
        self.beside.setVisible(bool(plan.hidden))
        self.beside.show_options(["Hidden facts", "First moves"], int(self.settings.moves))

    def show_page(self, page: PlanPage, glide: bool) -> None:
        super().show_page(page, glide)
        # An interim page lacks the picture of the moves, and the old one keeps the place.
        self.moves.setVisible(HIDDEN not in page.pictures)
        self.action.show_text(page.actions, page.best_move)
        self.start.setEnabled(bool(page.actions))
        done = len(self.document.scenario.plans[self.document.name].history)
        if done and not self.tree.path and self._revealed != (self.document.name, done):
            QTimer.singleShot(0, self, self._reveal_future)  # after the canvas has turned to the root
        self._revealed = self.document.name, done

    def _reveal_future(self) -> None:
        """A long past scrolls away to the left."""
        arrangement = self.tree.arrangement
        now = [node for node in arrangement.nodes if node.past][-1:] or [arrangement.root]
        x, _ = arrangement.place_of(now[0])
        at_left, _ = self.tree.place_at(QPointF(_NOW_PIXELS, 0))
        self.tree.pan((at_left - x) * LEAST_WIDTH, 0)

    def _edit(self, text: str, make: Callable[..., list[Edit]], *arguments: object) -> None:
        self.document.edit(text, lambda: make(self.document.scenario, self.document.name, *arguments))

    def _copy(self) -> None:
        """On the worker, since it needs every node of the plan."""
        document = self.document

        def add(made: Future[tuple[str, list[Edit]]]) -> None:
            document.create("trees", lambda _: made.result())

        self.workspace.worker.request(partial(plan_edits.as_tree, document.committed, document.name), add)

    def _outcomes(self) -> _Offers:
        plan = compile_plan(self.document.scenario, self.document.name)
        labels = plan.still_possible(plan.model.started) if plan.model.started else []
        record = partial(self._edit, "record an outcome", plan_edits.record)
        return [(label or "as expected", partial(record, label)) for label in labels]

    def _facts(self) -> _Offers:
        facts = compile_plan(self.document.scenario, self.document.name).world.facts
        report = partial(self._edit, "report a fact", plan_edits.report)
        return [
            *((fact, partial(report, fact, True)) for fact in facts),
            *((f"not {fact}", partial(report, fact, False)) for fact in facts),
        ]
