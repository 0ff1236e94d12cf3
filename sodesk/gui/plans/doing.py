"""The page of the best plan, on which it is also carried out."""

from collections.abc import Callable
from functools import partial

from sodesk import words
from sodesk.core.plans.domain import STOP
from sodesk.core.progress import report
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.drawing import TreeDrawing
from sodesk.gui.trees.building import sparks_in
from sodesk.gui.trees.view import TreeView
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, MenuButton
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.pictures import moves_scene
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.results.plans.plan import analyse_plan
from sodesk.results.plans.worlds import Contingencies, contingencies
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.compile import compile_plan

_Offers = list[tuple[str, Callable[[], object]]]


class DoingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.tree, self.moves, self.goals = (
            TreeView(document, "The plan"),
            Canvas("What each first move is worth"),
            Grid("Goals", 4, True),
        )
        self.action = Choice("Action", lambda _: None)
        self.start = button(
            "Start it", lambda: self._edit("start an action", plan_edits.start, self.action.currentText())
        )
        self.outcome, self.seen = (
            MenuButton("It ended", self._outcomes),
            MenuButton("I see that", self._facts),
        )
        self.cancel = button("Not started", lambda: self._edit("take back the start", plan_edits.start, None))
        self.again = button(
            "Start over",
            lambda: document.edit(
                "start over", [put((*document.path, key), None) for key in ("history", "started")]
            ),
            "Forget the history; what it taught is kept",
        )
        self.copy = button(
            "Copy as tree", lambda: document.create("trees", partial(plan_edits.as_tree, name=document.name))
        )
        self._before, self._during = (
            holding(row("Do", self.action, self.start)),
            holding(row(self.outcome, self.seen, self.cancel)),
        )
        self.status = text_label(soft=True)
        side = holding(
            column(
                text_label("What each first move may really be worth", soft=True), (self.moves, 1), self.goals
            )
        )
        side.setFixedWidth(220)
        self.setLayout(
            column(
                (row((self.tree, 1), side), 1),
                self.status,
                row(self._before, self._during, self.again, self.copy, None, self.tree.tools),
            )
        )
        self.setFocusProxy(self.tree)

    def _edit(self, text: str, make: Callable[..., list[Edit]], *arguments: object) -> None:
        self.document.edit(text, lambda: make(self.document.scenario, self.document.name, *arguments))

    def _outcomes(self) -> _Offers:
        plan = compile_plan(self.document.scenario, self.document.name)
        effects = plan.still_possible(plan.model.started) if plan.model.started else []
        return [
            (
                effect.label or "as expected",
                partial(self._edit, "record an outcome", plan_edits.record, effect.label),
            )
            for effect in effects
        ]

    def _facts(self) -> _Offers:
        facts = compile_plan(self.document.scenario, self.document.name).world.facts
        return [
            (
                f"{'' if holds else 'not '}{fact}",
                partial(self._edit, "report a fact", plan_edits.report, fact, holds),
            )
            for holds in (True, False)
            for fact in facts
        ]

    def draw(self, glide: bool) -> None:
        document, analysis = self.document, analyse_plan(self.document.scenario, self.document.name)
        plan, started = analysis.plan, analysis.plan.model.started
        self._before.setVisible(not started)
        self._during.setVisible(bool(started))
        self.again.setEnabled(bool(plan.history))
        facts = ", ".join(plan.world.names(plan.world.domain.facts(plan.situation))) or "nothing holds"
        now = f"Before {words.named(started.action)}: {facts}." if started else f"Now: {facts}."
        left = (
            f" Still possible: {words.listed((each.label for each in plan.still_possible(started)), 'or', 8)}."
            if started and (started.seen or started.absent)
            else ""
        )
        self.status.setText(
            now + left + "".join(f"  ⚠ {text[0].upper()}{text[1:]}" for text in plan_warnings(plan)[:1])
        )

        def compute() -> tuple[Contingencies, str, Scene | None]:
            found = contingencies(analysis, False, True), analysis.advice()
            report(0.5, (*found, None))
            return *found, moves_scene(plan.name, analysis)

        def show(found: tuple[Contingencies, str, Scene | None]) -> None:
            self.tree.show_drawing(
                TreeDrawing(
                    self.tree.arrange(found[0]),
                    self.tree.spot if self.tree.path else None,
                    sparks_in(document, analysis.problem.beliefs),
                )
            )
            self.workspace.verdict.setText(found[1])
            self.moves.show_scene(found[2], glide) if found[2] else None
            self.goals.show_rows(
                ["Goal", "Chance"],
                list(zip(analysis.goal_labels, map(words.percent, analysis.goals), strict=True)),
            )
            self.action.show_text(
                [label for label in analysis.tree.labels if label != STOP], analysis.tree.best[0]
            )
            self.start.setEnabled(bool(self.action.count()))

        self.workspace.later(compute, show, self.tree, self.moves)


class FirstOrderPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.trees = [
            TreeView(self.document, name)
            for name in ("Learning as it goes", "First order: the odds taken as known")
        ]
        for i, tree in enumerate(self.trees):
            tree.prefix = f"order {2 - i} "
        headed = (
            (column(row((text_label(tree.accessibleName(), bold=True), 1), tree.tools), (tree, 1)), 1)
            for tree in self.trees
        )
        self.setLayout(column(*headed))

    def draw(self, glide: bool) -> None:
        analysis = analyse_plan(self.document.scenario, self.document.name)

        def show(found: tuple[str, list[Contingencies]]) -> None:
            self.workspace.verdict.setText(found[0])
            for tree, source in zip(self.trees, found[1], strict=True):
                tree.show_drawing(TreeDrawing(tree.arrange(source), tree.spot if tree.path else None))

        self.workspace.later(
            lambda: (
                analysis.first_order_verdict(),
                [contingencies(analysis, naive) for naive in (False, True)],
            ),
            show,
            *self.trees,
        )
