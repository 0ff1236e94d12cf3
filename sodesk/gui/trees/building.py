"""The page on which a tree is built and folded."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from PySide6.QtGui import QPalette

from sodesk.core.beliefs.belief import Belief
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats, TooBigError
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.drawing import Sparks, TreeDrawing
from sodesk.gui.trees.editing import TreeEditor
from sodesk.gui.trees.inspector import Inspector
from sodesk.gui.widgets.inputs import Toggle
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.outline import in_words, outline_of
from sodesk.pages.trees.pictures import options_scene, spark_of
from sodesk.pages.types import why_not
from sodesk.results.beliefs.belief import analyse_belief
from sodesk.results.information.prices import offered_tests
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.faults import Fault

_BUTTONS = {
    "Decision": "□ Decision",
    "Chance": "○ Chance",
    "End": "◁ End",
    "Add branch": "Add branch",
    "Delete branch": "Delete",
}
_KEY = "A node shows its whole path's {}. Click a text and type to change it. Double-click a node to fold it."


def sparks_in(document: Document, before_any_draw: Mapping[str, Belief] | None = None) -> Sparks:
    """A plan gives `before_any_draw`: its beliefs given the facts reported, which the first draw then supersedes."""
    scenario = document.scenario

    def sparks(belief: str, drawn: tuple[int, ...]) -> list[Floats]:
        if before_any_draw and not drawn:
            return spark_of(before_any_draw[belief], ())
        with suppress(Fault, KeyError):
            return spark_of(analyse_belief(scenario, belief).belief, drawn)
        return []

    return sparks


class BuildingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.tree, self.options = TreeEditor(document), Canvas("What each option is really worth")
        self.buttons = {
            name: button(
                text,
                partial(self._run, name),
                f"{name} (key {self.tree.commands[name].shortcut().toString()})",
            )
            for name, text in _BUTTONS.items()
        }
        self.more = button("More", lambda: None)
        self.more.setMenu(self.tree.menu)
        self.flip = Toggle(
            "As the decider sees it",
            lambda on: document.adjust(flipped=on or None),
            "Turned round by Bayes' rule",
        )
        self.flip.clicked.connect(lambda: self.tree.setFocus())
        self.warning, self.evpi, self.caption = text_label(), text_label(bold=True), text_label(soft=True)
        self.warning.setForegroundRole(QPalette.ColorRole.BrightText)
        self._key = text_label(pixels=11, soft=True)
        self._side = holding(column(self.caption, (self.options, 1), self.evpi))
        self._side.setFixedWidth(250)
        above = tools(row(*self.buttons.values(), self.more, None, self.tree.tools))
        self.setLayout(
            column(
                above,
                (row((self.tree, 1), self._side), 1),
                self.warning,
                row((tools(self._key), 1), self.flip),
            )
        )
        self.inspector = Inspector(document, self.tree)
        self.controls.setLayout(column(self.inspector))
        self.setFocusProxy(self.tree)

    def _run(self, command: str) -> None:
        self.tree.setFocus()
        self.tree.commands[command].trigger()

    def draw(self, glide: bool) -> None:
        document, tree = self.document, self.tree
        scenario, name = document.scenario, document.name
        outline = outline_of(scenario, name)
        self._key.setText(_KEY.format("expected utility" if outline.model.utility else "worth"))
        can_flip = outline.tree is not None and outline.tree.layout.hides
        self.flip.setVisible(can_flip)
        self.flip.setChecked(can_flip and document.view.setting("flipped", False))
        tree.prefix = "flipped " * self.flip.isChecked()
        plan = tree.arrange(flipped(outline.tree) if outline.tree and tree.prefix else outline)
        spot = tree.spot
        tree.show_drawing(TreeDrawing(plan, spot, sparks_in(document)))
        tree.commands.refresh()
        for key, each in self.buttons.items():
            each.setEnabled(tree.commands[key].isEnabled())
        self.inspector.setVisible(not tree.prefix)
        self.inspector.refresh(outline) if not tree.prefix else None
        self.warning.setText(spot.warning or next(iter(outline.hints.values()), ""))
        self.warning.setVisible(bool(self.warning.text()))
        try:
            analysis = analyse_tree(scenario, name)
            self.workspace.verdict.setText(analysis.choice())
        except (Fault, TooBigError) as error:  # the tree stays on show, to be mended
            self.workspace.verdict.setText(
                f"⚠ {in_words(scenario, error) if isinstance(error, Fault) else why_not(error)}"
            )
            self._side.hide()
            return
        self._side.setVisible(analysis.is_uncertain)
        if not analysis.is_uncertain:
            if offered_tests(analysis.tree):
                self.workspace.later(analysis.verdict, self.workspace.verdict.setText)
            return
        while spot.parent and (tree.prefix or spot.kind == Kind.END or not spot.possible):
            spot = spot.parent
        at, decides = None if tree.prefix or not spot.parent else spot, analysis.tree.decides
        self.caption.setText(
            f"What it may really be worth at {spot.route}"
            if at or not decides
            else "What each option may really be worth, and its chance of being the best"
        )
        self.evpi.setText("Worth of knowing the real odds (EVPI): …")

        def show(found: tuple[Scene, str, str]) -> None:
            self.options.show_scene(found[0], glide)
            self.workspace.verdict.setText(found[1])
            self.evpi.setText(f"Worth of knowing the real odds (EVPI): {found[2]}")

        self.workspace.later(
            lambda: (
                options_scene(name, analysis, outline, at),
                analysis.verdict(),
                analysis.evpi_text(),
            ),
            show,
            self.options,
        )
