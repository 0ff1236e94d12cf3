"""A search's settings: the time that a look takes, and the stop curve as numbers."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.information.worth import ConstantGain
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Toggle, typed_number
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.searches.method import MethodSettings
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.searches import edits as search_edits


class SearchPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.form = Form(document)
        self.form.choice(
            "Tree",
            "tree",
            lambda: {name: name for name in document.scenario.trees},
            "Its first branches are the alternatives",
        )
        self.form.field("Seconds a look", "seconds_per_look")
        self.approximate = Toggle(
            "1992 method",
            lambda on: document.adjust(approximate=on or None),
            "The rule judges by event curves at steps of 0.05, and eq. 10",
        )
        self.constant = ConstantGain(document, "Constant gain of")
        self.points = Grid("Stop curve", 5)
        self.points.edited.connect(lambda index, column, text: self._set(text, "stop_value", index, column))
        self.add = button(
            "Add point",
            lambda: document.edit("add a point", search_edits.add_point(document.scenario, document.name)),
        )
        self.remove = button("Remove", self._remove, "Remove the selected point")
        self.beliefs = BeliefsInUse(document)
        self.lay_out(
            self.form, self.points, row(self.add, self.remove), self.approximate, self.constant, self.beliefs
        )

    def refresh(self) -> None:
        super().refresh()
        search = self.document.scenario.searches[self.document.name]
        self.form.refresh()
        self.constant.refresh()
        self.approximate.setChecked(MethodSettings.saved(self.document.view.settings).approximate)
        self.points.show_rows(["Time", "Stop value"], search.stop_value, [0, 1])
        self.remove.setEnabled(len(search.stop_value) > 1)
        self.beliefs.show_tree(search.tree)

    def _set(self, text: str, *path: str | int) -> None:
        self.document.edit(
            "change the search", [put(("searches", self.document.name, *path), typed_number(text))]
        )

    def _remove(self) -> None:
        self.document.edit(
            "remove a point",
            [Edit("remove", ("searches", self.document.name, "stop_value", self.points.currentRow()))],
        )
