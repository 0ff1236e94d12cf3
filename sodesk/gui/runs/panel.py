"""A run's settings, and those of one of its options."""

from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.utilities.choice import add_utility_choice
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.runs.options import OptionSettings
from sodesk.scenario.edits import put
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs import edits as run_edits


def chosen_option(document: Document) -> int:
    """The index of the option that the panel edits and the pages show."""
    return OptionSettings.saved(document.view.settings).option_in(document.scenario.runs[document.name])


class RunPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        form = Form(document)
        self.form = form
        form.field("Trials", "trials")
        form.field("Start", "start")
        form.choice(
            "On the",
            "starts_on",
            {"upper": "upper curve", "lower": "lower curve"},
            "Matters only between the two thresholds",
        )
        form.choice(
            "Values",
            "steps",
            {"add": "are added", "multiply": "are factors"},
            setter=lambda steps: run_edits.set_steps(document.scenario, document.name, steps),
        )
        add_utility_choice(form, document, lambda: document.path, "the position")
        form.field("Quit at", "quit_at", "The run ends on reaching this position", "never")
        form.field(
            "Uncertainty", "doubt", "1 is as believed; 0 takes every mean as certain; 2 doubles each spread"
        )
        self.option = Choice("Option", lambda i: document.adjust(option=i or None))
        self.add = button("Add", self._add)
        self.remove = button("Remove", lambda: document.edit("remove an option", [put(self._path(), None)]))
        own = Form(document, self._path)
        self.own = own
        own.text("Label", "label", setter=lambda text: run_edits.relabel(*self._chosen(), text))
        own.choice(
            "Belief",
            "belief",
            lambda: {name: name for name in document.scenario.beliefs},
            setter=lambda name: run_edits.set_belief(*self._chosen(), name),
        )
        add_utility_choice(own, document, self._path, "the run's")
        own.names("Ends on", "stop_on", "Outcomes that end the run, with commas between")
        self.values = Grid("Values", 4)
        self.values.edited.connect(self._set_value)
        self._own = holding(column(own, self.values))
        self.beliefs = BeliefsInUse(document)
        heading = row((text_label("Options", bold=True), 1), self.add, self.remove)
        self.lay_out(form, heading, self.option, self._own, self.beliefs)

    def _path(self) -> Path:
        return (*self.document.path, "options", chosen_option(self.document))

    def _chosen(self) -> tuple[Scenario, str, int]:
        return self.document.scenario, self.document.name, chosen_option(self.document)

    def _set_value(self, outcome: int, _: int, text: str) -> None:
        value = typed_number(text or "0")
        self.document.edit("set a value", run_edits.set_value(*self._chosen(), outcome, value))

    def _add(self) -> None:
        document = self.document
        document.edit("add an option", run_edits.add_option(document.scenario, document.name))
        document.adjust(option=len(document.scenario.runs[document.name].options) - 1)

    def refresh(self) -> None:
        super().refresh()
        scenario, name, index = self._chosen()
        run = scenario.runs[name]
        used = {run.utility, *(option.utility for option in run.options)}
        self.form.refresh(
            starts_on=any(each.fall_at is not None for key, each in scenario.utilities.items() if key in used)
        )
        if self.document.is_previewing:
            return
        self.option.show_options([option.label for option in run.options], index)
        self.remove.setEnabled(len(run.options) > 1)
        self._own.setVisible(bool(run.options))
        self.beliefs.show_beliefs({option.belief for option in run.options})
        if run.options:
            option = run.options[index]
            outcomes = scenario.beliefs[option.belief].outcomes if option.belief in scenario.beliefs else ()
            values = [*run_edits.values_of(scenario, option), *[""] * len(outcomes)]
            self.own.refresh()
            self.values.show_rows(["Outcome", "Value"], list(zip(outcomes, values, strict=False)), [1], True)
