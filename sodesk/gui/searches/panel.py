"""A search's settings: the time that a look takes, and the stop curve as numbers."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.widgets import Field, Grid, button, row, typed_number
from sodesk.gui.workspace import Panel, Workspace
from sodesk.scenario import search_edits
from sodesk.scenario.edits import Edit, put


class SearchPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.seconds = Field("Seconds a look", lambda text: self._set(text, "seconds_per_look"))
        self.points = Grid("Stop curve", 5)
        self.points.edited.connect(lambda index, column, text: self._set(text, "stop_value", index, column))
        self.add = button(
            "Add point",
            lambda: document.edit("add a point", search_edits.add_point(document.scenario, document.name)),
        )
        self.remove = button("Remove", self._remove, "Remove the selected point")
        self.beliefs = BeliefsInUse(document)
        self.lay_out(
            row("Seconds a look", self.seconds), self.points, row(self.add, self.remove), self.beliefs
        )

    def refresh(self) -> None:
        super().refresh()
        search = self.document.scenario.searches[self.document.name]
        self.seconds.show_value(search.seconds_per_look)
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
