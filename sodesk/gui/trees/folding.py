"""The page that folds a tree back one node at a time."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from sodesk.drawing.trees.drawing import TreeDrawing
from sodesk.gui.trees.view import TreeView
from sodesk.gui.widgets.inputs import Slider
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.trees import policy_text as policy
from sodesk.pages.trees.outline import outline_of
from sodesk.results.trees.tree import analyse_tree


class FoldingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tree = TreeView(self.document, "The tree, part folded")
        self.tree.clicked.connect(self._go_to_selected)
        self.slider, self.count = Slider("Step", self._go), text_label(soft=True)
        self.count.setWordWrap(False)
        self.count.setMinimumWidth(110)
        self.back, self.next = (
            button("◀ Back", lambda: self._go(self.slider.value() - 1), "Key B"),
            button("Next ▶", lambda: self._go(self.slider.value() + 1), "Key N"),
        )
        for key, target in (("B", self.back), ("N", self.next)):
            QShortcut(QKeySequence(key), self, target.click).setContext(Qt.ShortcutContext.WindowShortcut)
        self.setLayout(
            column((self.tree, 1), row(self.back, self.next, (self.slider, 1), self.count, self.tree.tools))
        )

    def _go(self, step: int) -> None:
        self.document.adjust(False, step=step or None)

    def _go_to_selected(self) -> None:
        if self.tree.spot in (order := policy.folding_order(self.tree.plan.root)):
            self._go(order.index(self.tree.spot) + 1)

    def draw(self, glide: bool) -> None:
        analysis = analyse_tree(self.document.scenario, self.document.name)
        _ = analysis.value  # a fault or a limit stops the page here
        plan = self.tree.arrange(outline_of(self.document.scenario, self.document.name))
        order = policy.folding_order(plan.root)
        step = min(abs(self.document.view.setting("step", 0)), len(order))
        spot = order[step - 1] if step else None
        self.tree.show_drawing(TreeDrawing(plan, spot, None, set(map(id, order[step:]))))
        text = policy.arithmetic(spot, analysis.tree) if spot else policy.ends_text(analysis.tree)
        self.workspace.verdict.setText(text)
        self.slider.show_value(step, len(order))
        self.count.setText(f"Step {step} of {len(order)}")
        self.back.setEnabled(step > 0)
        self.next.setEnabled(step < len(order))
