"""The controls for what one action does: its objects, its cases and their outcomes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sodesk.core.plans.domain import DONE
from sodesk.files.labels import names_text
from sodesk.gui.plans.outcomes import Outcomes
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.widgets.numbers import shown_value, typed_number
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.records import Column, Derived, Records
from sodesk.pages.plans.describe import DescribeSettings
from sodesk.scenario.action_types import beliefs_named, formula_keys, keys_used
from sodesk.scenario.edits import Edit, put, value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Action, Behaviour, Case
from sodesk.scenario.plans import describing

_COLUMNS = {
    "Makes true": Column("add"),
    "Makes false": Column("remove"),
    "Payoff": Column("value", is_amount=True),
}


def _case_text(case: Case) -> str:
    parts = [
        f"{word} {names_text(facts)}"
        for word, facts in (("when", case.when), ("unless", case.unless))
        if facts
    ]
    return ", ".join(parts) or "in a case with no condition yet"


class ActionEditor(QWidget):
    """Of the selected action. The plan must have one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.objects = Records(document, "For each", {}, self._name_object, 6)
        self.objects.chosen.connect(lambda index: document.adjust(object=index or None))
        heading = text_label("What it does", bold=True)
        self.case = Choice("The case that is shown", self._choose_case)
        self.case.setToolTip(
            "An action can behave differently where some facts hold. The first case that fits applies."
        )
        self.own = Form(document, self._path)
        self.own.choice("The outcome is", "belief", self._beliefs, setter=self._set_belief)
        self.when = Form(document, self._path)
        self.when.names("When", "when", "The case applies where all of these facts hold, seen or not")
        self.unless = Form(document, self._path)
        self.unless.names("Unless", "unless", "It does not apply where any of these holds")
        self.earlier = button("Move up", self._move_up, "The first case that fits applies")
        self.delete = button("Delete the case", self._delete_case)
        self._condition = holding(row((self.when, 1), (self.unless, 1), self.earlier, self.delete))
        self.effects = Outcomes(document, "Outcome", _COLUMNS, self._name_certain)
        title = row(heading, (self.case, 1), (self.own, 1))
        heading.setWordWrap(False)
        self.setLayout(column(self.objects, title, self._condition, self.effects))

    @property
    def _settings(self) -> DescribeSettings:
        return DescribeSettings.saved(self._document.view.settings)

    @property
    def _key(self) -> str:
        names = list(self._document.scenario.plans[self._document.name].actions)
        return names[min(abs(self._settings.action), len(names) - 1)]

    @property
    def _action_path(self) -> Path:
        return (*self._document.path, "actions", self._key)

    @property
    def _action(self) -> Action:
        return self._document.scenario.plans[self._document.name].actions[self._key]

    @property
    def _case(self) -> int:
        """Counted from 1, with 0 for the action's own behaviour."""
        return min(abs(self._settings.case), len(self._action.cases))

    def _path(self) -> Path:
        return (*self._action_path, "cases", self._case - 1) if self._case else self._action_path

    @property
    def _behaviour(self) -> Behaviour:
        behaviour: Behaviour = value_at(self._document.scenario, self._path())
        return behaviour

    @property
    def _object_keys(self) -> list[str]:
        given = (key for each in self._action.objects for key in each)
        return list(dict.fromkeys([*keys_used(self._key, self._action), *given]))

    def refresh(self) -> None:
        action = self._action
        usual = "in any other case" if action.cases else "in every case"
        self.case.show_options([usual, *map(_case_text, action.cases), "add a case…"], self._case)
        self._condition.setVisible(bool(self._case))
        self.earlier.setEnabled(self._case > 1)
        for form in (self.own, self.when, self.unless):
            form.refresh()
        self._show_objects()
        self._show_effects()

    def _show_objects(self) -> None:
        keys = self._object_keys
        self.objects.setVisible(bool(keys))
        if keys:
            first, *others = keys
            self.objects.heading = f"For each {{{first}}}"
            self.objects.columns = {
                f"{{{key}}}": Derived(partial(self._object_text, key), partial(self._set_object, key))
                for key in others
            }
            self.objects.show_records(
                [(self._object_text(first, i), (), None) for i in range(len(self._action.objects))]
            )

    def _show_effects(self) -> None:
        scenario = self._document.scenario
        action = self._action
        behaviour = self._behaviour
        path = self._path()
        belief = describing.belief_for(action, behaviour, abs(self._settings.object))
        if belief and belief in scenario.beliefs:
            self.effects.beliefs = [
                belief,
                *(name for _, name, _ in beliefs_named(action) if name in scenario.beliefs),
            ]
            self.effects.heading = "Outcome" if belief == behaviour.belief else f"Outcome of {belief}"
            outcomes = scenario.beliefs[belief].outcomes
            self.effects.show_records(
                [(each, (*path, "outcomes", each), behaviour.outcomes.get(each)) for each in outcomes]
            )
        else:
            self.effects.beliefs = ()
            self.effects.heading = "Outcome"
            self.effects.show_records([(behaviour.outcome or DONE, path, behaviour)], can_add=False)

    def _object_text(self, key: str, index: int) -> str:
        return shown_value(self._action.objects[index].get(key))

    def _set_object(self, key: str, index: int, text: str) -> list[Edit]:
        document = self._document
        value = (
            typed_number(text, document.unit) if text and key in formula_keys(self._action) else text or None
        )
        return describing.set_object(document.scenario, document.name, self._key, index, key, value)

    def _name_object(self, index: int, text: str) -> list[Edit]:
        objects = self._action.objects
        if text:
            return self._set_object(self._object_keys[0], index, text)
        return [put((*self._action_path, "for"), [*objects[:index], *objects[index + 1 :]] or None)]

    def _name_certain(self, text: str) -> list[Edit]:
        return describing.name_certain(self._document.scenario, self._path(), text)

    def _choose_case(self, index: int) -> None:
        document = self._document
        if index > len(self._action.cases):
            document.edit("add a case", [Edit("extend", (*self._action_path, "cases"), [{}])])
            self.when["when"].setFocus()
        document.adjust(case=index or None)

    def _delete_case(self) -> None:
        cases = [each for i, each in enumerate(self._action.cases, start=1) if i != self._case]
        self._document.edit("delete a case", [put((*self._action_path, "cases"), cases or None)])
        self._document.adjust(case=None)

    def _move_up(self) -> None:
        cases = list(self._action.cases)
        index = self._case - 1
        cases.insert(index - 1, cases.pop(index))
        self._document.edit("move a case", [put((*self._action_path, "cases"), cases)])
        self._document.adjust(case=index)

    def _beliefs(self) -> dict[object, str]:
        beliefs = self._document.scenario.beliefs
        offered: dict[object, str] = {None: "certain", **{name: f"uncertain: {name}" for name in beliefs}}
        own = self._behaviour.belief
        if self._action.objects and own and own not in beliefs:
            offered[own] = "uncertain: each object's own belief"
        offered[describing.NEW] = "uncertain: a new belief"
        if self._action.objects:
            offered[describing.NEW_FOR_EACH] = "uncertain: a new belief for each object"
        return offered

    def _set_belief(self, belief: object) -> list[Edit]:
        return describing.set_belief(self._document.scenario, self._path(), belief)
