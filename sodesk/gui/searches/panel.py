"""A search's settings: the time that a look takes, and its cost as numbers."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.information.worth import ConstantGain
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Toggle, typed_number
from sodesk.gui.widgets.layout import button, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.searches.method import MethodSettings
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.searches import edits as search_edits
from sodesk.units import NO_UNIT, Unit


class SearchPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.form = Form(document)
        self.form.choice(
            "Tree",
            "tree",
            lambda: {name: name for name in document.scenario.trees},
            "The branches of this tree's first decision are the alternatives",
        )
        self.form.field("Time per look", "seconds_per_look", "In seconds, days or any other unit of time")
        self.form.toggle(
            "Choose only after a look",
            "must_look",
            "An alternative cannot be chosen unseen, unless its value is certain",
        )
        self.times = Grid("The time of each look", 6, wide_first=True)
        self.times.edited.connect(self._set_time)
        self.same_times = button(
            "All the usual time",
            lambda: document.edit("give all looks the usual time", [put((*document.path, "times"), None)]),
        )
        about_times = text_label(
            "Blank is the time per look. One that takes twice that costs as much as two.", soft=True
        )
        self.of_tree = Form(document, lambda: ("trees", document.scenario.searches[document.name].tree))
        self.of_tree.unit()
        self.approximate = Toggle(
            "Judge by rough curves",
            lambda on: document.adjust(approximate=on or None),
            "The rule sees each alternative as the dashed curve, as the program of 1992 did",
        )
        self.constant = ConstantGain(document, "Fixed gain of")
        self.constant.setToolTip(
            "The rule counts this gain whenever a look would change the choice, by however little"
        )
        self.points = Grid("The cost of a look", 5)
        self.points.edited.connect(self._set_point)
        self.add = button(
            "Add a point",
            lambda: document.edit("add a point", search_edits.add_point(document.scenario, document.name)),
        )
        self.remove = button("Remove", self._remove, "Remove the selected point")
        self.beliefs = BeliefsInUse(document)
        self.beliefs.heading.hide()
        about_rule = text_label("It weighs only the next look, and only at the top rival.", soft=True)
        self.lay_out(
            Section("The search", self.form, is_open=True),
            Section("What a look costs", self.of_tree, self.points, row(self.add, self.remove), is_open=True),
            Section("Each look's own time", about_times, self.times, row(self.same_times)),
            Section("The one-step rule", about_rule, self.approximate, self.constant),
            Section("Add an observation", self.beliefs),
        )

    def refresh(self) -> None:
        super().refresh()
        search = self.document.scenario.searches[self.document.name]
        self.form.refresh()
        tree = self.document.scenario.trees.get(search.tree)
        self.of_tree.setVisible(tree is not None)
        if tree:
            self.of_tree.refresh()
        unit = Unit(tree.unit) if tree and not tree.utility else NO_UNIT
        self.constant.refresh()
        self.approximate.setChecked(MethodSettings.saved(self.document.view.settings).approximate)
        self.points.show_rows(["At time", unit.titled("Cost")], search.stop_value, [0, 1])
        self.remove.setEnabled(len(search.stop_value) > 1)
        times = {each.label: each.time for each in search.times}
        self.times.show_rows(
            ["Look at", "Takes"], [[label, times.get(label, "")] for label in self._labels], [1]
        )
        self.same_times.setEnabled(bool(times))
        self.beliefs.show_tree(search.tree)

    @property
    def _labels(self) -> list[str]:
        """Of the alternatives, read from the model so that a time can be put right while the search is at fault."""
        scenario = self.document.scenario
        tree = scenario.trees.get(scenario.searches[self.document.name].tree)
        root = tree.nodes.get(tree.root) if tree else None
        return [branch.label for branch in root.branches] if root else []

    def _set_time(self, index: int, column: int, text: str) -> None:
        document = self.document
        time = typed_number(text) if text.strip() else None
        edits = search_edits.set_time(document.scenario, document.name, self._labels[index], time)
        document.edit("change the time of a look", edits)

    def _set_point(self, index: int, column: int, text: str) -> None:
        document = self.document
        value = typed_number(text, document.unit if column else "")
        document.edit(
            "change the cost of a look", [put((*document.path, "stop_value", index, column), value)]
        )

    def _remove(self) -> None:
        self.document.edit(
            "remove a point",
            [Edit("remove", ("searches", self.document.name, "stop_value", self.points.currentRow()))],
        )
