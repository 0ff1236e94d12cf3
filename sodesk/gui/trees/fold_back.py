"""The view of the page that folds a tree back one node at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.gui.widgets.inputs import Slider
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.trees.at_means import MEANS
from sodesk.pages.trees.fold_back import FOLD_BACK, PART_FOLDED, FoldBackPage, FoldBackSettings


class FoldBackView(PageView[FoldBackSettings, FoldBackPage]):
    TYPE = FOLD_BACK

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tree = TreeCanvas(workspace, PART_FOLDED)
        self.add_canvas(PART_FOLDED, self.tree)
        self.tree.clicked.connect(self._go_to_selected)
        self.slider = Slider("Step", self._go)
        self.count = text_label(soft=True)
        self.count.setWordWrap(False)
        self.count.setMinimumWidth(110)
        self.back = button("◀ Back", partial(self._go_by, -1), "The step before (key B)")
        self.next = button("Next ▶", partial(self._go_by, 1), "Fold the next node (key N)")
        for key, target in (("B", self.back), ("N", self.next)):
            QShortcut(QKeySequence(key), self, target.click).setContext(Qt.ShortcutContext.WindowShortcut)
        self.setLayout(
            column(
                (self.tree, 1),
                self.add_remark(MEANS),
                tools(row(self.back, self.next, (self.slider, 1), self.count, self.tree.tools)),
            )
        )

    @property
    def _steps(self) -> int:
        return len(self.shown.order) if self.shown else 0

    def _go(self, step: int) -> None:
        self.document.adjust(False, step=step or None)

    def _go_by(self, steps: int) -> None:
        self._go(self.settings.step_among(self._steps) + steps)

    def _go_to_selected(self) -> None:
        if self.shown and self.tree.node in self.shown.order:
            self._go(self.shown.order.index(self.tree.node) + 1)

    def show_controls(self) -> None:
        step = self.settings.step_among(self._steps)
        self.slider.show_value(step, self._steps)
        self.count.setText(f"Step {step} of {self._steps}")
        self.back.setEnabled(step > 0)
        self.next.setEnabled(step < self._steps)

    def show_page(self, page: FoldBackPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.show_controls()
