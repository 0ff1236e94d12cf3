"""The Tree workspace."""

from sodesk.analysis import words
from sodesk.analysis.trees import TreeAnalysis, analyse_tree
from sodesk.gui.document import Document
from sodesk.gui.jobs import Jobs
from sodesk.gui.widgets import column, holding, row, text_label
from sodesk.gui.workspace import Workspace
from sodesk.pictures.canvas import Canvas
from sodesk.pictures.scene import Scene
from sodesk.pictures.trees import options_scene, tree_scene


class TreeWorkspace(Workspace):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.tree, self.options = Canvas("The tree"), Canvas("What each option is really worth")
        self.tree.clicked.connect(self._toggle)
        self.evpi = text_label(bold=True)
        key = "□ you choose   ○ chance   ✓ best.   A node shows its path's worth; click it to fold it."
        caption = text_label(
            "What each option may really be worth, and its chance of being the best", soft=True
        )
        self._side = holding(column(caption, (self.options, 1), self.evpi))
        self._side.setFixedWidth(270)
        self.body.setLayout(row((column((self.tree, 1), text_label(key, 11, soft=True)), 1), self._side))

    def draw(self, glide: bool) -> None:
        document = self.document
        analysis, subject = analyse_tree(document.scenario, document.name), document.name
        self.tree.show_scene(tree_scene(subject, analysis, document.view.setting("toggled", [])))
        self.verdict.setText(analysis.choice())
        self._side.setVisible(analysis.is_uncertain)
        if analysis.is_uncertain:
            self.evpi.setText("Worth of knowing the real odds (EVPI): …")
            self.later(
                lambda: _information(subject, analysis), lambda found: self._show(*found, glide), self.options
            )

    def _show(self, scene: Scene, verdict: str, evpi: str, glide: bool) -> None:
        self.options.show_scene(scene, glide)
        self.verdict.setText(verdict)
        self.evpi.setText(f"Worth of knowing the real odds (EVPI): {evpi}")

    def _toggle(self, key: str) -> None:
        toggled = {*map(str, self.document.view.setting("toggled", []))} ^ {key}
        self.document.adjust(toggled=sorted(toggled) or None)


def _information(subject: str, analysis: TreeAnalysis) -> tuple[Scene, str, str]:
    return options_scene(subject, analysis), analysis.verdict(), words.figure(analysis.evpi)
