"""The page of the best policy, and of how each option may turn out."""

from typing import NamedTuple

from PySide6.QtWidgets import QListWidget

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Toggle
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.trees import policy_text as policy
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.trees.pictures import cumulative_scene, risk_scene
from sodesk.results.trees.risk import Risks, risks_of
from sodesk.scenario.trees.compile import compile_tree


class _Shown(NamedTuple):
    risks: Risks
    scene: Scene
    lines: list[tuple[int, str]]
    dominance: str


class PolicyPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.steps, self.risk = QListWidget(), Canvas("The risk profiles")
        self.steps.setAccessibleName("The best policy")
        self.steps.setFixedWidth(240)
        self.steps.setWordWrap(True)
        self.table, self.dominance = Grid("The options", 4), text_label()
        self.cumulative = Toggle("Cumulative", lambda on: self.document.adjust(cumulative=on or None))
        left = column(text_label("The best policy", bold=True), self.steps)
        right = column(
            row((text_label("How each option may end", bold=True), 1), self.cumulative),
            (self.risk, 1),
            self.dominance,
        )
        self.setLayout(column((row(left, (right, 1)), 1), self.table))

    def draw(self, glide: bool) -> None:
        scenario, name, cumulative = (
            self.document.scenario,
            self.document.name,
            self.document.view.setting("cumulative", False),
        )
        tree = compile_tree(scenario, name)
        self.cumulative.setChecked(cumulative)

        def compute() -> _Shown:
            risks, source = risks_of(tree), flipped(tree) if tree.layout.hides else outline_of(scenario, name)
            return _Shown(
                risks,
                (cumulative_scene if cumulative else risk_scene)(f"{name} {cumulative}", risks),
                policy.policy_lines(source.sprout),
                risks.dominance_text(),
            )

        def show(found: _Shown) -> None:
            risks, scene, lines, dominance = found
            self.workspace.verdict.setText(policy.policy_verdict(tree, lines))
            self.steps.clear()
            self.steps.addItems(["    " * min(depth, 6) + text for depth, text in lines])
            self.risk.show_scene(scene, glide)
            self.dominance.setText(dominance)
            self.table.show_rows(*risks.table(), coloured=True)

        self.workspace.later(compute, show, self.risk)
