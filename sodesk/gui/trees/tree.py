"""The view of the Tree page, on which a tree is built."""

from functools import partial

from PySide6.QtGui import QPalette

from sodesk.gui.trees.editor import TreeEditor
from sodesk.gui.trees.inspector import Inspector
from sodesk.gui.widgets.inputs import Toggle
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.trees.at_means import MEANS
from sodesk.pages.trees.tree import FLIPPED, OPTIONS, OPTIONS_WIDTH, THE_TREE, TREE, TreePage, TreeSettings

_BUTTONS = {
    "Decision": "□ Decision",
    "Chance": "○ Chance",
    "End": "◁ End",
    "Add branch": "Add branch",
    "Delete branch": "Delete",
}
"""By the editor's command."""
_TIPS = {
    "Decision": "The selected branch leads to a choice of yours",
    "Chance": "The selected branch leads to an uncertain event",
    "End": "The selected branch ends the path",
    "Add branch": "Add an option or an outcome to the selected node",
    "Delete branch": "Delete the selected branch, and all that follows it",
}


class TreeView(PageView[TreeSettings, TreePage]):
    TYPE = TREE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tree = TreeEditor(workspace)
        self.add_canvas(THE_TREE, self.tree)
        self.options = self.add_canvas(OPTIONS)
        self.buttons = {}
        for command, text in _BUTTONS.items():
            tip = f"{_TIPS[command]} (key {self.tree.commands[command].shortcut().toString()})"
            self.buttons[command] = button(text, partial(self._run, command), tip)
        self.more = button("Edit", lambda: None, "Every command for the selected branch")
        self.more.setMenu(self.tree.menu)
        self.flip = Toggle("As the decider sees it", self._flip, "Hidden nodes come last, by Bayes' rule")
        self.flip.clicked.connect(lambda: self.tree.setFocus())
        self.at_means = Toggle(
            "Fold at the means", self._fold_at_means, "Treat every amount as sure to be its mean"
        )
        self.means = text_label()
        self._means = holding(row((self.means, 1), tools(self.at_means)))
        self.warning = text_label()
        self.warning.setForegroundRole(QPalette.ColorRole.BrightText)
        self.evpi = text_label(bold=True)
        self.caption = text_label(soft=True)
        self._key = text_label(pixels=SMALL_TEXT, soft=True)
        self._side = holding(column(self.caption, (self.options, 1), self.evpi))
        self._side.setFixedWidth(OPTIONS_WIDTH)
        self.setLayout(
            column(
                tools(row(*self.buttons.values(), self.more, None, self.tree.tools)),
                (row((self.tree, 1), self._side), 1),
                self.warning,
                self._means,
                row((tools(self._key), 1), self.flip),
            )
        )
        for part in (self._side, self.warning, self._means, self.flip):
            part.hide()
        self.inspector = Inspector(self.document, self.tree)
        self.controls.setLayout(column(self.inspector))
        self.setFocusProxy(self.tree)

    def _run(self, command: str) -> None:
        self.tree.setFocus()
        self.tree.commands[command].trigger()

    def _flip(self, is_on: bool) -> None:
        self.document.adjust(flipped=is_on or None)

    def _fold_at_means(self, is_on: bool) -> None:
        self.document.adjust(True, **{"at means": is_on or None})

    def _is_flipped(self) -> bool:
        """Only a computed page knows whether the tree can be flipped. Until there is one, the setting is believed."""
        page = self.shown
        if page and page.place.name == self.document.name and not page.can_flip:
            return False
        return self.settings.flipped

    def show_controls(self) -> None:
        is_flipped = self._is_flipped()
        self.flip.setChecked(is_flipped)
        self.tree.prefix = FLIPPED if is_flipped else ""
        self.inspector.setVisible(not is_flipped)
        self.tree.commands.refresh()
        for command, each in self.buttons.items():
            each.setEnabled(self.tree.commands[command].isEnabled())
        if not is_flipped:
            self.inspector.show_selection()

    def show_page(self, page: TreePage, glide: bool) -> None:
        if bool(self.tree.prefix) != self._is_flipped():
            self.show_controls()
        self._key.setText(page.key)
        self.flip.setVisible(page.can_flip)
        self.caption.setText(page.caption)
        self._side.setVisible(bool(page.caption))
        self.warning.setText(page.remarks["warning"])
        self.warning.setVisible(bool(page.remarks["warning"]))
        self.means.setText(page.remarks.get(MEANS, ""))
        self.at_means.setChecked(page.is_at_means)
        self._means.setVisible(page.is_at_means or bool(self.means.text()))
        self.evpi.setText(page.remarks.get("EVPI", ""))
        scene = page.pictures[THE_TREE].scene
        if scene is not self.tree.scene:  # an interim page may have brought it
            self.tree.show_scene(scene)
        if OPTIONS in page.pictures:  # an interim page leaves the old picture there, dimmed
            self.options.show_scene(page.pictures[OPTIONS].scene, glide)
        self.tree.commands.refresh()
        self.inspector.show_page(page)
