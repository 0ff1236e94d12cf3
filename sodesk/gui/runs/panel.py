"""A run's settings, and those of one of its options."""

from sodesk import words
from sodesk.gui.beliefs.in_use import BeliefsInUse
from sodesk.gui.runs.lengths import Lengths
from sodesk.gui.utilities.choice import add_utility_choice
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.runs.options import OptionSettings
from sodesk.scenario.edits import put
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs import edits as run_edits
from sodesk.units import Unit


def chosen_option(document: Document) -> int:
    """The index of the option that the panel edits and the pages show."""
    return OptionSettings.saved(document.view.settings).option_in(document.scenario.runs[document.name])


class RunPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.form = self._essentials()
        self.rules = self._rules()
        self.own = self._option_form()
        self.lengths = Lengths(document)
        self.scoring = self._scoring()
        self.reward = Form(document, self._path)
        self.reward.field(
            "Reward", "reward", "Utility that this option earns for each trial played. A cost is negative."
        )
        self.option = Choice("Option", lambda i: document.adjust(option=i or None))
        self.values = Grid("Payoffs", 6)
        self.values.edited.connect(self._set_value)
        self.add = button("Add an option", self._add)
        self.remove = button("Remove", lambda: document.edit("remove an option", [put(self._path(), None)]))
        self.beliefs = BeliefsInUse(document)
        self.beliefs.heading.hide()
        self.lay_out(
            Section("The run", self.form, is_open=True),
            Section("Each option's payoffs", self.option, self.values, self.reward, is_open=True),
            Section("Edit or add options", self.own, row(self.add, self.remove)),
            Section("Unknown length", self.lengths),
            Section("Scoring and switching", self.scoring),
            Section("More rules", self.rules),
            Section("Add an observation", self.beliefs),
        )

    def _essentials(self) -> Form:
        document = self.document
        form = Form(document)
        form.field("Trials", "trials", "How many times the chosen option is played, such as days or bets")
        form.field("Start", "start", "The total before the first trial", is_amount=True)
        form.unit()
        add_utility_choice(form, document, lambda: document.path, self._without_utility)
        return form

    def _without_utility(self) -> str:
        options = self.document.scenario.runs[self.document.name].options
        return "each option's own" if any(option.utility for option in options) else "none (neutral to risk)"

    def _rules(self) -> Form:
        document = self.document
        form = Form(document)
        form.choice(
            "Payoffs",
            "steps",
            {"add": "add to the total", "multiply": "multiply the total"},
            setter=lambda steps: run_edits.set_steps(document.scenario, document.name, steps),
        )
        form.field(
            "Quit at", "quit_at", "The run ends as soon as the total is this high", "never", is_amount=True
        )
        form.choice(
            "Begin",
            "starts_on",
            {"upper": "normally", "lower": "in catastrophe"},
            "Matters only for a start that is between the catastrophe and recovery",
        )
        form.field(
            "Uncertainty ×",
            "doubt",
            "1 is as believed, 0 treats each estimate as certain, and 2 doubles each standard deviation",
        )
        return form

    def _scoring(self) -> Form:
        form = Form(self.document)
        form.choice(
            "Score",
            "score",
            {"end": "at the end", "each": "after each trial"},
            "Whether the final total is judged, or the utilities after every trial are added up",
        )
        form.field(
            "Switching costs", "switch_cost", "Utility that is paid for taking another option than last time"
        )
        form.toggle(
            "Report on switching too", "switching", "In reports and results. The Switching page always does."
        )
        return form

    def _option_form(self) -> Form:
        document = self.document
        form = Form(document, self._path)
        form.text("Label", "label", setter=lambda text: run_edits.relabel(*self._chosen(), text))
        form.choice(
            "Belief",
            "belief",
            lambda: {name: name for name in document.scenario.beliefs},
            "What gives this option's outcomes their probabilities",
            setter=lambda name: run_edits.set_belief(*self._chosen(), name),
        )
        add_utility_choice(form, document, self._path, "the same as the run's")
        form.names("Ends on", "stop_on", "Outcomes that end the run, with commas between", hint="no outcome")
        return form

    def _path(self) -> Path:
        return (*self.document.path, "options", chosen_option(self.document))

    def _chosen(self) -> tuple[Scenario, str, int]:
        return self.document.scenario, self.document.name, chosen_option(self.document)

    def _set_value(self, outcome: int, _: int, text: str) -> None:
        value = typed_number(text or "0", self.document.unit)
        edits = run_edits.set_value(*self._chosen(), outcome, value)
        self.document.edit("set a payoff", edits + self.document.unit_edits(text))

    def _add(self) -> None:
        document = self.document
        document.edit("add an option", run_edits.add_option(document.scenario, document.name))
        document.adjust(option=len(document.scenario.runs[document.name].options) - 1)

    def refresh(self) -> None:
        super().refresh()
        scenario, name, index = self._chosen()
        run = scenario.runs[name]
        used = {run.utility, *(option.utility for option in run.options)}
        self.form.refresh()
        if isinstance(run.trials, dict):
            self.form["trials"].show_value(words.listed(run.trials, "or"))
        self.lengths.refresh()
        self.scoring.refresh()
        self.rules.refresh(
            starts_on=any(each.may_fall for key, each in scenario.utilities.items() if key in used)
        )
        if self.document.is_previewing:
            return
        self.option.show_options([option.label for option in run.options], index)
        self.remove.setEnabled(len(run.options) > 1)
        self.own.setVisible(bool(run.options))
        self.values.setVisible(bool(run.options))
        self.reward.setVisible(bool(run.options))
        self.beliefs.show_beliefs({option.belief for option in run.options})
        if run.options:
            option = run.options[index]
            outcomes = scenario.beliefs[option.belief].outcomes if option.belief in scenario.beliefs else ()
            values = [*run_edits.values_of(scenario, option), *[""] * len(outcomes)]
            self.own.refresh()
            self.reward.refresh()
            heading = "Factor" if run.steps == "multiply" else Unit(run.unit).brief.titled("Payoff")
            self.values.show_rows(["Outcome", heading], list(zip(outcomes, values, strict=False)), [1], True)
